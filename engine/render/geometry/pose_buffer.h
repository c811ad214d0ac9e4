/* One picture's poses, for shaders/mesh/pose.glsl. In texels of four integers, a pose is:
 *
 *   a header: how many targets have weight, and how far after a target's positions its normals
 *     and its tangents are, or 0 if it has none;
 *   for each such target: where its positions start, and the bits of its weight;
 *   for each joint: the bits of its matrix's three rows. */
#pragma once
#include "render/frame.h"
#include "scene/skinning/pose.h"

/* Zeroed is empty. */
typedef struct OrrPoseBuffer {
    OrrPoses poses;
    ORR_ARRAY(uint32_t) starts; /* The first texel of each of `poses.list`. */
    ORR_ARRAY(uint32_t) words;
    OrrGpuTexture texture;
} OrrPoseBuffer;

/* Poses the world's meshes, and shares the result with the frame's passes. */
bool orr_pose_buffer_prepare(OrrPoseBuffer *buffer, OrrFrame *frame, OrrError *err);
void orr_pose_buffer_free(OrrGpu *gpu, OrrPoseBuffer *buffer);
