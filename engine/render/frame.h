/* What the passes of one picture share. */
#pragma once
#include "render/geometry/frustum.h"
#include "render/renderer.h"
#include "render/resources/srgb.h"
#include "render/shader/programs.h"
#include "scene/components/components.h"

/* The uniform block of shaders/lib/frame.glsl, in std140 layout. */
typedef struct OrrFrameBlock {
    float clip_from_relative[4][4];
    float eye[3], exposure;
    float ray_right[3], far_z;
    float ray_up[3], ambient;
    float ray_forward[3];
    int32_t unbounded_light_count;
    float to_sun[3], environment_scale;
    float sun_color[3], sky_scale;
    float environment_turn[2], picture_size[2];
    int32_t cluster_counts[3];
    float tiles_per_pixel;
    float slice_from_log_depth[2];
    int32_t light_count;
    float bloom;
    float fog_color[3], fog_density;
    float fog_start, background_gap, padding[2];
} OrrFrameBlock;

enum { ORR_MAX_FRAME_INPUTS = 16 };

typedef struct OrrFrame {
    /* Shared by every view. */
    OrrGpu *gpu;
    OrrJobs *jobs;
    OrrPrograms *programs;
    struct OrrUserShaders *user_shaders;
    struct OrrResourceCache *cache;
    const OrrSrgbTables *srgb;
    OrrGpuBuffer *block_buffer;

    /* Shared by the views of one world. */
    const struct OrrPoseBuffer *poses;
    const struct OrrProxies *proxies;
    const OrrEnvironment *environment;
    const OrrLog *log;
    OrrRenderStats *stats;

    const OrrPicture *picture;
    OrrFrustum frustum;
    OrrFrameBlock block;
    OrrGpuInput inputs[ORR_MAX_FRAME_INPUTS]; /* For every pass, such as the lights. */
    OrrDefines lighting, display;             /* What lit materials need, beside their own. */
    OrrDefines effects;                       /* What all materials need. */
    /* If not NULL, batches hold the meshes in here that have all of `caster_flags`, instead of
     * those in view, and draw only depth. */
    const OrrVolume *casters;
    uint32_t caster_flags; /* OrrShadowFlags */
    /* If not NULL, casters are instead those in view that it marks by entity. */
    const bool *outlined;
} OrrFrame;
