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
static bool place_light(const OrrFrame *frame, const OrrLight *light, const OrrMatrix *matrix,
                        OrrGpuLight *out, OrrLightBound *bound) {
    vec3 centre, back;
    *bound = (OrrLightBound){.radius = ORR_MAX(light->range, min_range)};
    orr_matrix_column(matrix, 3, centre);
    glm_vec3_sub(centre, (float *)frame->frustum.eye, out->place);
    if (!(glm_vec3_norm(out->place) < max_reach))
        return false;
    out->inverse_range2 = is_bounded(light) ? 1 / (bound->radius * bound->radius) : 0;
    out->cone[3] = 1;
    if (light->type == ORR_LIGHT_SPOT) {
        float outer = cosf(glm_rad(light->outer_angle));
        float sharpness = 1 / fmaxf(cosf(glm_rad(light->inner_angle)) - outer, 0.001F);
        find_back(matrix, back);
        glm_vec3_scale(back, sharpness, out->cone);
        out->cone[3] = -outer * sharpness;
        if (outer > 0.5F) { /* The sphere through the tip and the rim is the smaller. */
            bound->radius /= 2 * outer;
            glm_vec3_muladds(back, -bound->radius, centre);
        }
    }
    bound->radius *= 1.001F; /* For rounding. */
    orr_frustum_locate(&frame->frustum, centre, bound->at);
    return !is_bounded(light) || orr_frustum_touches(&frame->frustum, bound->at, bound->radius);
}

/* False if it lights nothing in view. */
static bool describe(OrrLights *lights, const OrrFrame *frame, const OrrLight *light,
                     const OrrMatrix *matrix, OrrGpuLight *out, OrrLightBound *bound,
                     OrrCascades *cascades) {
    vec3 back;
    *out = (OrrGpuLight){.inverse_range2 = -1};
    if (light->type == ORR_LIGHT_DIRECTIONAL)
        find_back(matrix, out->place);
    else if (!place_light(frame, light, matrix, out, bound))
        return false;
    if (!(light->intensity > 0))
        return false;
    for (int i = 0; i < 3; i++)
        out->color[i] =
            orr_srgb_decode(frame->srgb, light->color[i]) * fminf(light->intensity, max_intensity);
    if (light->shadows) {
        find_back(matrix, back);
        orr_shadows_add(&lights->shadows, frame, light, back, out, cascades);
    }
    return true;
}

/* It stays one while it is dark or out of view, so that the shaders need not change. */
static void add_main_light(OrrLights *lights, OrrFrame *frame, const OrrLight *light,
                           const OrrMatrix *matrix) {
    bool is_local = light->type != ORR_LIGHT_DIRECTIONAL;
    OrrGpuLight *out = &frame->block.main_lights[lights->main_count];
    frame->lighting.values[offsetof(OrrDefines, LIGHT0) + lights->main_count++] =
        ORR_LIGHT_IS_MAIN | (is_local ? ORR_LIGHT_IS_LOCAL : 0) |
        (light->type == ORR_LIGHT_SPOT ? ORR_LIGHT_HAS_CONE : 0) |
        (light->shadows ? ORR_LIGHT_HAS_SHADOWS : 0) |
        (light->shadows && orr_shadows_need_cube(light) ? ORR_LIGHT_HAS_CUBE : 0);
    frame->lighting.SHADOWS |= light->shadows;
    lights->has_main_cascades |= light->shadows && !is_local;
    if (!describe(lights, frame, light, matrix, out, &(OrrLightBound){0}, &frame->block.cascades))
        *out = (OrrGpuLight){.place = {0, 1, 0}};
}

static void add_light(OrrLights *lights, OrrFrame *frame, const OrrLight *light,
                      const OrrMatrix *matrix) {
    bool has_cascades = light->shadows && light->type == ORR_LIGHT_DIRECTIONAL;
    if (lights->main_count < ORR_MAIN_LIGHTS && (light->shadows || !is_bounded(light)) &&
        !(has_cascades && lights->has_main_cascades)) {
        add_main_light(lights, frame, light, matrix);
        return;
    }
    OrrGpuLight out;
    OrrLightBound bound;
    OrrCascades cascades;
    if (!describe(lights, frame, light, matrix, &out, &bound, &cascades))
        return;
    if (is_bounded(light))
        ORR_PUSH(lights->bounds, bound);
    if (has_cascades && out.shadow_maps > 0)
        ORR_PUSH(lights->cascades, cascades);
    frame->lighting.SPOT_LIGHTS |= light->type == ORR_LIGHT_SPOT;
    frame->lighting.SHADOWS |= light->shadows;
    frame->lighting.CASCADES |= has_cascades;
    frame->lighting.LOCAL_SHADOWS |= light->shadows && !has_cascades;
    ORR_PUSH(lights->list, out);
}

static void collect(OrrLights *lights, OrrFrame *frame) {
    const OrrWorld *world = frame->picture->world;
    OrrComponentList list = orr_component_list(world, ORR_COMPONENT_LIGHT);
    const OrrLight *all = list.items;
    put_in_order(lights, world, list);
    lights->list.count = lights->bounds.count = lights->cascades.count = 0;
    lights->main_count = 0;
    lights->has_main_cascades = false;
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

/* Cascades follow the lights, which saves the shaders a sampler. */
static void upload_list(OrrLights *lights, OrrFrame *frame) {
    size_t size = lights->list.count * sizeof(OrrGpuLight), end = size;
    for (size_t i = 0; i < lights->list.count; i++) {
        OrrGpuLight *light = &lights->list.items[i];
        if (light->inverse_range2 < 0 && light->shadow_maps > 0) {
            light->cone[0] = (float)end / sizeof(float[4]);
            end += sizeof(OrrCascades);
        }
    }
    ORR_RESERVE(lights->list, end / sizeof(OrrGpuLight) + 1);
    if (end > size)
        memcpy(lights->list.items + lights->list.count, lights->cascades.items, end - size);
    orr_frame_share(frame, "lights", &lights->list_texture);
    orr_gpu_texel_buffer_stream(frame->gpu, &lights->list_texture, ORR_GPU_RGBA32F,
                                lights->list.items, end);
}

void orr_lights_prepare(OrrLights *lights, OrrFrame *frame) {
    collect(lights, frame);
    if (lights->list.count == 0)
        return;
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
    free(lights->cascades.items);
    free(lights->bounds.items);
    *lights = (OrrLights){0};
}
