/* What the passes of one picture share. */
#pragma once
#include "render/geometry/frustum.h"
#include "render/governor.h"
#include "render/renderer.h"
#include "render/resources/srgb.h"
#include "render/shader/background.h"
#include "scene/components/components.h"

enum { ORR_MAIN_LIGHTS = 4, ORR_MAX_CASCADES = 6 };

typedef struct OrrGpuLight {
    float place[3];       /* Relative to the eye, or the direction to a directional light. */
    float inverse_range2; /* 0 for no limit, and -1 for a directional light. */
    float color[3];       /* Times its intensity. */
    float shadow_depth;   /* Of its maps' near plane, or of the middle of its cascades. */
    float cone[4]; /* dot(cone.xyz, direction to the light) + cone.w is 0 to 1 across the edge. */
    float shadow_right[3]; /* Its maps' x axis, over their slope. */
    float shadow_maps;     /* The first one's index times 8, plus their number. */
} OrrGpuLight;

/* From a place along a directional light's axes, each gives x and y by `scale` and `offset`, and z
 * by `depth_scale`: all from -1 to 1 within its map. */
typedef struct OrrCascades {
    struct OrrCascade {
        float offset[2], scale, depth_scale;
    } list[ORR_MAX_CASCADES];
} OrrCascades;

/* The uniform block of shaders/lib/frame_members.glsl, in std140 layout. */
typedef struct OrrFrameBlock {
    float clip_from_relative[4][4];
    float eye[3], exposure;
    float ray_right[3], far_z;
    float ray_up[3], ambient;
    float ray_forward[3];
    int32_t unbounded_light_count;
    float environment_turn[2], environment_scale, sky_scale;
    float picture_size[2], slice_from_log_depth[2];
    int32_t cluster_counts[3];
    float tiles_per_pixel;
    float fog_color[3], fog_density;
    float fog_falloff, background_gap, bloom, time;
    float shadow_side, max_taps, occlusion_size[2];
    OrrGpuLight main_lights[ORR_MAIN_LIGHTS];
    OrrCascades cascades;
} OrrFrameBlock;

enum { ORR_MAX_FRAME_INPUTS = 20 };

typedef struct OrrFrame {
    /* Shared by every view. */
    OrrGpu *gpu;
    OrrJobs *jobs;
    OrrPrograms *programs;
    struct OrrUserShaders *user_shaders;
    struct OrrResourceCache *cache;
    const OrrSrgbTables *srgb;
    OrrGpuBuffer *block_buffer;
    struct OrrOverlayPass *overlay;

    /* Shared by the views of one world. */
    const struct OrrPoseBuffer *poses;
    const struct OrrProxies *proxies;
    uint64_t number; /* Goes up whenever the world is drawn. */
    const OrrEnvironment *environment;
    const OrrLog *log;
    OrrRenderStats *stats;

    const OrrPicture *picture;       /* At the size at which its scene is drawn. */
    float scale;                     /* That size over its whole one. */
    const OrrMaterialShader *effect; /* Or NULL. */
    OrrQuality quality;
    OrrBackground *background; /* NULL unless the view is a window's. */
    bool may_wait;             /* For shaders and levels of detail. */
    OrrPatience patience;      /* With meshes' shaders, and in a trial with all. */
    bool is_trial;             /* It is drawn again another way, if any shader is not ready. */
    bool is_still;             /* It is a window's, in which nothing has changed for a while. */
    int sample, sample_count;  /* Which it is of the jittered pictures that make one. */
    uint64_t environment_hash;
    uint32_t sun; /* The entity whose light comes through the physical sky, or 0. */
    float sun_tint[3];
    OrrGpuRect scissor; /* Unless it is zeroed, meshes outside this need not be drawn. */
    OrrFrustum frustum;
    OrrFrameBlock block;
    OrrGpuInput inputs[ORR_MAX_FRAME_INPUTS]; /* For every pass, such as the lights. */
    OrrDefines lighting, display;             /* What lit materials need, beside their own. */
    OrrDefines effects;                       /* What all materials need. */
    /* If not NULL, batches hold the meshes in here that have all of `caster_flags`, instead of
     * those in view, and draw only depth. */
    const OrrVolume *casters;
    uint32_t caster_flags;     /* OrrShadowFlags */
    bool culls_back_of_solids; /* The view is from outside every closed mesh. */
    /* If not NULL, casters are instead those in view that it marks by entity. */
    const bool *outlined;
} OrrFrame;
