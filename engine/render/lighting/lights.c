#include "render/lighting/lights.h"
#include "render/shader/pass.h"
#include "scene/components/components.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CLUSTER_ENTRIES = 1 << 21 };

/* These keep squares and sums finite. */
static const float max_intensity = 1e18F, max_reach = 1e9F, min_range = 1e-6F;

static bool is_bounded(const OrrLight *light) {
    return light->type != ORR_LIGHT_DIRECTIONAL && light->range > 0 && light->range < max_reach;
}

/* Floating-point sums depend on their order, so it is that of creation, unbounded lights first. */
static void put_in_order(OrrLights *lights, const OrrWorld *world, OrrComponentList list) {
    const OrrLight *all = list.items;
    lights->order.count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        uint64_t serial = world->nodes[list.owners[i]].serial;
        if (all[i].intensity > 0)
            ORR_PUSH(lights->order, (OrrSortItem){(uint64_t)is_bounded(&all[i]) << 63 | serial, i});
    }
    orr_sort(&lights->order, &lights->spare);
}

static void find_back(const OrrMatrix *matrix, vec3 back) {
    vec3 right, up;
    orr_matrix_column(matrix, 2, back);
    if (orr_all_finite(back, 3) && orr_normalize(back, 3))
        return;
    orr_matrix_column(matrix, 0, right);
    orr_matrix_column(matrix, 1, up);
    glm_vec3_cross(right, up, back);
    if (!orr_all_finite(back, 3) || !orr_normalize(back, 3))
        glm_vec3_copy((vec3){0, 0, 1}, back);
}

/* Adds a point or spot light's place and shape. False if it lights nothing in view. */
static bool place_light(OrrLights *lights, OrrFrame *frame, const OrrLight *light,
                        const OrrMatrix *matrix, OrrGpuLight *out) {
    vec3 centre, back;
    OrrLightBound bound = {.radius = ORR_MAX(light->range, min_range)};
    orr_matrix_column(matrix, 3, centre);
    glm_vec3_sub(centre, frame->frustum.eye, out->place);
    if (!(glm_vec3_norm(out->place) < max_reach))
        return false;
    out->inverse_range2 = is_bounded(light) ? 1 / (bound.radius * bound.radius) : 0;
    out->cone[3] = 1;
    if (light->type == ORR_LIGHT_SPOT) {
        float outer = cosf(glm_rad(light->outer_angle));
        float sharpness = 1 / fmaxf(cosf(glm_rad(light->inner_angle)) - outer, 0.001F);
        find_back(matrix, back);
        glm_vec3_scale(back, sharpness, out->cone);
        out->cone[3] = -outer * sharpness;
        if (outer > 0.5F) { /* The sphere through the tip and the rim is the smaller. */
            bound.radius /= 2 * outer;
            glm_vec3_muladds(back, -bound.radius, centre);
        }
    }
    if (is_bounded(light)) {
        bound.radius *= 1.001F; /* For rounding. */
        orr_frustum_locate(&frame->frustum, centre, bound.at);
        if (!orr_frustum_touches(&frame->frustum, bound.at, bound.radius))
            return false;
        ORR_PUSH(lights->bounds, bound);
    }
    frame->lighting.SPOT_LIGHTS |= light->type == ORR_LIGHT_SPOT;
    return true;
}

static void add_shadows(OrrLights *lights, OrrFrame *frame, const OrrLight *light,
                        const OrrMatrix *matrix, OrrGpuLight *out) {
    vec3 back;
    find_back(matrix, back);
    int maps = orr_shadows_add(&lights->shadows, frame, light, out->place, back);
    out->shadow_maps = (float)maps;
    frame->lighting.SHADOWS |= maps != 0;
    frame->lighting.CASCADES |= maps && light->type == ORR_LIGHT_DIRECTIONAL;
    frame->lighting.LOCAL_SHADOWS |= maps && light->type != ORR_LIGHT_DIRECTIONAL;
}

static void add_light(OrrLights *lights, OrrFrame *frame, const OrrLight *light,
                      const OrrMatrix *matrix) {
    OrrGpuLight out = {.inverse_range2 = -1};
    for (int i = 0; i < 3; i++)
        out.color[i] =
            orr_srgb_decode(frame->srgb, light->color[i]) * fminf(light->intensity, max_intensity);
    if (light->type != ORR_LIGHT_DIRECTIONAL) {
        if (!place_light(lights, frame, light, matrix, &out))
            return;
    } else if (light->shadows || frame->lighting.SUN) {
        find_back(matrix, out.place);
    } else {
        frame->lighting.SUN = true;
        find_back(matrix, frame->block.to_sun);
        glm_vec3_copy(out.color, frame->block.sun_color);
        return;
    }
    if (light->shadows)
        add_shadows(lights, frame, light, matrix, &out);
    ORR_PUSH(lights->list, out);
}

static void collect(OrrLights *lights, OrrFrame *frame) {
    const OrrWorld *world = frame->picture->world;
    OrrComponentList list = orr_component_list(world, ORR_COMPONENT_LIGHT);
    const OrrLight *all = list.items;
    put_in_order(lights, world, list);
    lights->list.count = lights->bounds.count = 0;
    for (size_t i = 0; i < lights->order.count && lights->list.count <= ORR_MAX_LIGHTS_IN_VIEW;
         i++) {
        uint32_t item = lights->order.items[i].value;
        add_light(lights, frame, &all[item], &world->matrices[list.owners[item]]);
    }
    if (lights->list.count <= ORR_MAX_LIGHTS_IN_VIEW)
        return;
    lights->list.count--;
    lights->bounds.count -= lights->bounds.count > 0;
    if (!lights->has_warned)
        orr_log(frame->log, ORR_LOG_WARNING,
                "more than %d lights are in view; the newest are left out", ORR_MAX_LIGHTS_IN_VIEW);
    lights->has_warned = true;
}

static void prepare_clusters(OrrLights *lights, OrrFrame *frame) {
    OrrClusters *clusters = &lights->clusters;
    OrrClusterDesc desc = {
        .frustum = &frame->frustum,
        .width = frame->picture->width,
        .height = frame->picture->height,
        .bounds = lights->bounds.items,
        .count = lights->bounds.count,
        .first_light = (uint32_t)frame->block.unbounded_light_count,
        .budget = (size_t)ORR_MIN(orr_gpu_info(frame->gpu)->max_buffer_texels, MAX_CLUSTER_ENTRIES),
    };
    orr_clusters_build(clusters, &desc);
    orr_frame_share(frame, "cluster_cells", &lights->cell_texture);
    orr_frame_share(frame, "cluster_lights", &lights->index_texture);
    orr_gpu_texel_buffer_stream(frame->gpu, &lights->cell_texture, ORR_GPU_RG32UI,
                                clusters->cells.items,
                                clusters->cells.count * sizeof(OrrClusterCell));
    orr_gpu_texel_buffer_stream(frame->gpu, &lights->index_texture, ORR_GPU_R32UI,
                                clusters->lights.items, clusters->lights.count * sizeof(uint32_t));
    for (int i = 0; i < 3; i++)
        frame->block.cluster_counts[i] = clusters->counts[i];
    frame->block.tiles_per_pixel = 1 / (float)clusters->tile;
    frame->block.slice_from_log_depth[0] = clusters->slice_factor;
    frame->block.slice_from_log_depth[1] = clusters->slice_shift;
    frame->lighting.CLUSTERED_LIGHTS = true;
}

/* The rows of the shadow maps follow the lights, which saves the shaders a sampler. */
static void upload_list(OrrLights *lights, OrrFrame *frame) {
    _Static_assert(sizeof(OrrGpuLight) == sizeof(float[3][4]), "a map takes a light's room");
    size_t count = lights->list.count + (size_t)lights->shadows.count;
    ORR_RESERVE(lights->list, count);
    for (size_t i = lights->list.count; i < count; i++)
        memcpy(&lights->list.items[i], lights->shadows.views[i - lights->list.count].rows,
               sizeof(OrrGpuLight));
    orr_frame_share(frame, "lights", &lights->list_texture);
    orr_gpu_texel_buffer_stream(frame->gpu, &lights->list_texture, ORR_GPU_RGBA32F,
                                lights->list.items, count * sizeof(OrrGpuLight));
}

void orr_lights_prepare(OrrLights *lights, OrrFrame *frame) {
    collect(lights, frame);
    if (lights->list.count == 0)
        return;
    frame->block.light_count = (int32_t)lights->list.count;
    upload_list(lights, frame);
    frame->block.unbounded_light_count = (int32_t)(lights->list.count - lights->bounds.count);
    if (frame->block.unbounded_light_count)
        frame->lighting.UNBOUNDED_LIGHTS = true;
    if (lights->bounds.count)
        prepare_clusters(lights, frame);
}

void orr_lights_free(OrrGpu *gpu, OrrLights *lights) {
    orr_gpu_texture_free(gpu, &lights->list_texture);
    orr_gpu_texture_free(gpu, &lights->cell_texture);
    orr_gpu_texture_free(gpu, &lights->index_texture);
    orr_gpu_texture_free(gpu, &lights->shadows.maps);
    orr_clusters_free(&lights->clusters);
    free(lights->order.items);
    free(lights->spare.items);
    free(lights->list.items);
    free(lights->bounds.items);
    *lights = (OrrLights){0};
}
