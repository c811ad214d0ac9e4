/* What the passes of one picture share. */
#pragma once
#include "render/copies.h"
#include "render/frustum.h"
#include "render/pose_buffer.h"
#include "render/programs.h"
#include "render/shapes.h"

/* The uniform block of shaders/frame.glsl, in std140 layout. */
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
    float fog_start, backdrop_gap, padding[2];
} OrrFrameBlock;

typedef struct OrrFrame {
    OrrDevice *device;
    OrrPrograms *programs;
    struct OrrOwnShaders *own_shaders;
    OrrCopies *copies;
    const OrrPoseBuffer *poses;
    const OrrShapes *shapes;
    const OrrSrgbTables *srgb;
    const OrrPicture *picture;
    const OrrEnvironment *environment;
    OrrFrustum frustum;
    OrrFrameBlock block;
    OrrStream *block_stream;
    OrrFeatures lighting, display; /* What lit materials need, beside their own features. */
    OrrFeatures effects;           /* What all materials need. */
    /* If not NULL, batches hold the meshes in here that have all of `caster_flags`, instead of
     * those in view, and draw only depth. */
    const OrrVolume *casters;
    uint32_t caster_flags; /* OrrShadowFlags */
    const bool
        *outlined; /* If not NULL, casters are instead those in view that it marks by entity. */
} OrrFrame;

/* Makes the frame's block the one that shaders read. */
static inline void orr_frame_bind(const OrrFrame *frame) {
    orr_stream_write(frame->device, frame->block_stream, GL_UNIFORM_BUFFER, &frame->block,
                     sizeof frame->block);
    frame->device->gl.BindBufferBase(GL_UNIFORM_BUFFER, ORR_FRAME_BINDING,
                                     frame->block_stream->buffer);
}
