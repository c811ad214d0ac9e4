#include "render/geometry/pose_buffer.h"
#include "render/shader/pass.h"

#include <stdlib.h>
#include <string.h>

enum { WORDS = 4, MAX_TEXELS = 1 << 24 /* An instance holds its pose's start as a float. */ };

static void add(OrrPoseBuffer *buffer, const void *bytes, size_t size) {
    size_t count = buffer->words.count + size / sizeof(uint32_t);
    ORR_RESERVE(buffer->words, count);
    memcpy(buffer->words.items + buffer->words.count, bytes, size);
    buffer->words.count = count;
}

static void add_pose(OrrPoseBuffer *buffer, const OrrPose *pose, const OrrGeometry *geometry) {
    size_t header = buffer->words.count;
    uint32_t layer = geometry->target_count * geometry->vertex_count;
    uint32_t normals = geometry->target_normals ? layer : 0;
    add(buffer, (uint32_t[WORDS]){0, normals, geometry->target_tangents ? normals + layer : 0},
        sizeof(uint32_t[WORDS]));
    for (uint32_t i = 0; i < pose->weight_count; i++) {
        uint32_t target[WORDS] = {i * geometry->vertex_count};
        float weight = buffer->poses.weights.items[pose->first_weight + i];
        if (weight == 0)
            continue;
        memcpy(&target[1], &weight, sizeof weight);
        add(buffer, target, sizeof target);
        buffer->words.items[header]++;
    }
    for (uint32_t i = 0; i < pose->joint_count; i++)
        add(buffer, buffer->poses.joints.items[pose->first_joint + i].rows, sizeof(float[3][4]));
}

bool orr_pose_buffer_prepare(OrrPoseBuffer *buffer, OrrFrame *frame, OrrError *err) {
    const OrrPicture *picture = frame->picture;
    const OrrPoses *poses = &buffer->poses;
    orr_poses_build(&buffer->poses, (OrrWorld *)picture->world, picture->assets);
    if (!poses->list.count)
        return true;
    ORR_RESERVE(buffer->starts, poses->list.count);
    buffer->words.count = 0;
    for (size_t i = 0; i < poses->list.count; i++) {
        const OrrPose *pose = &poses->list.items[i];
        const OrrMesh *mesh =
            orr_component_get(picture->world, (OrrEntity){pose->entity, 0}, ORR_COMPONENT_MESH);
        buffer->starts.items[i] = (uint32_t)(buffer->words.count / WORDS);
        add_pose(buffer, pose, &orr_assets_get(picture->assets, mesh->source)->geometry);
    }
    size_t most = (size_t)ORR_MIN(orr_gpu_info(frame->gpu)->max_buffer_texels, MAX_TEXELS);
    if (buffer->words.count / WORDS >= most)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "over the limit of %zu joints in a scene", most / 3);
    orr_frame_share(frame, "poses", &buffer->texture);
    orr_gpu_texel_buffer_stream(frame->gpu, &buffer->texture, ORR_GPU_RGBA32I, buffer->words.items,
                                buffer->words.count * sizeof(uint32_t));
    return true;
}

void orr_pose_buffer_free(OrrGpu *gpu, OrrPoseBuffer *buffer) {
    orr_poses_free(&buffer->poses);
    free(buffer->starts.items);
    free(buffer->words.items);
    orr_gpu_texture_free(gpu, &buffer->texture);
}
