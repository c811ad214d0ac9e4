#include "render/lighting/lights.h"
#include "render/shader/pass.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum { DENSE_LIST = 32 }; /* Lights in one cluster, from which a depth prepass pays. */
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

OrrGpuLight orr_light_in_world(const OrrFrame *frame, const OrrLight *light, uint32_t entity) {
    const OrrMatrix *matrix = &frame->picture->world->matrices[entity];
    OrrGpuLight out = {.inverse_range2 = -1};
    for (int i = 0; i < 3; i++)
        out.color[i] = orr_srgb_decode(frame->srgb, light->color[i]) *
                       fminf(light->intensity, max_intensity) *
                       (entity == frame->sun ? frame->sun_tint[i] : 1);
    if (light->type == ORR_LIGHT_DIRECTIONAL) {
        find_back(matrix, out.place);
        return out;
    }
    float range = ORR_MAX(light->range, min_range);
    orr_matrix_column(matrix, 3, out.place);
    out.inverse_range2 = is_bounded(light) ? 1 / (range * range) : 0;
    out.cone[3] = 1;
    if (light->type == ORR_LIGHT_SPOT) {
        float outer = cosf(glm_rad(light->outer_angle));
        float sharpness = 1 / fmaxf(cosf(glm_rad(light->inner_angle)) - outer, 0.001F);
        find_back(matrix, out.cone);
        glm_vec3_scale(out.cone, sharpness, out.cone);
        out.cone[3] = -outer * sharpness;
    }
    return out;
}

/* In metres or, for a directional light, for each metre away. */
static float radius_of(const OrrLight *light) {
    return light->type == ORR_LIGHT_DIRECTIONAL ? tanf(glm_rad(fminf(light->radius, 80)))
                                                : light->radius;
}

/* Each of a picture's samples has the light at another place within its radius. */
static void jitter(const OrrFrame *frame, const OrrLight *light, float place[3]) {
    float turn = 2 * GLM_PIf * fmodf((float)frame->sample * 0.618034F, 1);
    float share = fmodf(0.5F + (float)frame->sample * 0.7548777F, 1),
          axes[3][3] = {{1}, {0, 1}, {0, 0, 1}};
    bool is_parallel = light->type == ORR_LIGHT_DIRECTIONAL;
    if (is_parallel)
        orr_depth_view_axes(place, axes);
    /* Points on this sphere are as spread, from any side, as those on a disc. */
    float radius = radius_of(light) * (is_parallel ? 1 : 0.866F),
          height = is_parallel ? 0 : 2 * share - 1;
    float ring = sqrtf(is_parallel ? share : 1 - height * height);
    const float parts[3] = {ring * cosf(turn), ring * sinf(turn), height};
    for (int i = 0; i < 3; i++)
        glm_vec3_muladds(axes[i], radius * parts[i], place);
    if (is_parallel)
        glm_vec3_normalize(place);
}

/* Puts a point or spot light's place relative to the eye. False if it lights nothing in view. */
static bool bound_light(const OrrFrame *frame, const OrrLight *light, OrrGpuLight *placed,
                        OrrLightBound *bound) {
    vec3 centre, back;
    *bound = (OrrLightBound){.radius = ORR_MAX(light->range, min_range)};
    glm_vec3_copy(placed->place, centre);
    glm_vec3_sub(centre, (float *)frame->frustum.eye, placed->place);
    if (!(glm_vec3_norm(placed->place) < max_reach))
        return false;
    float outer = light->type == ORR_LIGHT_SPOT ? cosf(glm_rad(light->outer_angle)) : 0;
    if (outer > 0.5F) { /* The sphere through the tip and the rim is the smaller. */
        bound->radius /= 2 * outer;
        glm_vec3_normalize_to(placed->cone, back);
        glm_vec3_muladds(back, -bound->radius, centre);
    }
    bound->radius *= 1.001F; /* For rounding. */
    orr_frustum_locate(&frame->frustum, centre, bound->at);
    return !is_bounded(light) || orr_frustum_touches(&frame->frustum, bound->at, bound->radius);
}

/* False if it lights nothing in view. */
static bool describe(OrrLights *lights, const OrrFrame *frame, const OrrLight *light,
                     uint32_t entity, OrrGpuLight *out, OrrLightBound *bound,
                     OrrCascades *cascades) {
    vec3 back;
    *out = orr_light_in_world(frame, light, entity);
    if (light->radius > 0 && frame->sample_count > 1)
        jitter(frame, light, out->place);
    if (!(light->intensity > 0) ||
        (light->type != ORR_LIGHT_DIRECTIONAL && !bound_light(frame, light, out, bound)))
        return false;
    if (light->shadows) {
        find_back(&frame->picture->world->matrices[entity], back);
        orr_shadows_add(&lights->shadows, frame, light, back, out, cascades);
    }
    return true;
}

/* What jitter leaves to the shaders. */
static float shaded_radius(const OrrFrame *frame, const OrrLight *light) {
    return radius_of(light) / sqrtf((float)frame->sample_count);
}

/* It stays one while it is dark or out of view, so that the shaders need not change. */
static void add_main_light(OrrLights *lights, OrrFrame *frame, const OrrLight *light,
                           uint32_t entity) {
    bool is_local = light->type != ORR_LIGHT_DIRECTIONAL;
    OrrGpuLight *out = &frame->block.main_lights[lights->main_count];
    lights->main_radii[lights->main_count] = shaded_radius(frame, light);
    frame->lighting.values[offsetof(OrrDefines, LIGHT0) + lights->main_count++] =
        ORR_LIGHT_IS_MAIN | (is_local ? ORR_LIGHT_IS_LOCAL : 0) |
        (light->type == ORR_LIGHT_SPOT ? ORR_LIGHT_HAS_CONE : 0) |
        (light->shadows ? ORR_LIGHT_HAS_SHADOWS : 0) |
        (light->shadows && orr_shadows_need_cube(light) ? ORR_LIGHT_HAS_CUBE : 0);
    frame->lighting.SHADOWS |= light->shadows;
    lights->has_main_cascades |= light->shadows && !is_local;
    if (!describe(lights, frame, light, entity, out, &(OrrLightBound){0}, &frame->block.cascades))
        *out = (OrrGpuLight){.place = {0, 1, 0}};
}

static void add_light(OrrLights *lights, OrrFrame *frame, const OrrLight *light, uint32_t entity) {
    bool has_cascades = light->shadows && light->type == ORR_LIGHT_DIRECTIONAL;
    frame->lighting.SIZED_LIGHTS |= light->radius > 0;
    if (lights->main_count < ORR_MAIN_LIGHTS &&
        (light->shadows || !is_bounded(light) || lights->are_few) &&
        !(has_cascades && lights->has_main_cascades)) {
        add_main_light(lights, frame, light, entity);
        return;
    }
    OrrGpuLight out;
    OrrLightBound bound;
    OrrCascades cascades;
    if (!describe(lights, frame, light, entity, &out, &bound, &cascades))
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
    ORR_PUSH(lights->radii, shaded_radius(frame, light));
}

static void collect(OrrLights *lights, OrrFrame *frame) {
    const OrrWorld *world = frame->picture->world;
    OrrComponentList list = orr_component_list(world, ORR_COMPONENT_LIGHT);
    const OrrLight *all = list.items;
    put_in_order(lights, world, list);
    lights->list.count = lights->bounds.count = lights->cascades.count = lights->radii.count = 0;
    lights->main_count = 0;
    lights->has_main_cascades = false;
    for (size_t i = 0; i < lights->order.count && lights->list.count <= ORR_MAX_LIGHTS_IN_VIEW;
         i++) {
        uint32_t item = lights->order.items[i].value;
        add_light(lights, frame, &all[item], list.owners[item]);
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
    frame->lighting.DENSE_LIGHTS = clusters->longest_list >= DENSE_LIST;
}

/* Cascades and then radii follow the lights, which saves the shaders a sampler. */
static void upload_list(OrrLights *lights, OrrFrame *frame) {
    size_t size = lights->list.count * sizeof(OrrGpuLight), end = size;
    for (size_t i = 0; i < lights->list.count; i++) {
        OrrGpuLight *light = &lights->list.items[i];
        if (light->inverse_range2 < 0 && light->shadow_maps > 0) {
            light->cone[0] = (float)end / sizeof(float[4]);
            end += sizeof(OrrCascades);
        }
    }
    size_t radii = frame->lighting.SIZED_LIGHTS ? lights->list.count * sizeof(float) : 0;
    ORR_RESERVE(lights->list, (end + radii) / sizeof(OrrGpuLight) + 2);
    if (end > size)
        memcpy(lights->list.items + lights->list.count, lights->cascades.items, end - size);
    if (radii)
        memcpy((char *)lights->list.items + end, lights->radii.items, radii);
    lights->first_radius = (float)end / sizeof(float[4]);
    end += (radii + sizeof(float[3])) / sizeof(float[4]) * sizeof(float[4]);
    orr_frame_share(frame, "lights", &lights->list_texture);
    orr_gpu_texel_buffer_stream(frame->gpu, &lights->list_texture, ORR_GPU_RGBA32F,
                                lights->list.items, end);
}

void orr_lights_prepare(OrrLights *lights, OrrFrame *frame) {
    collect(lights, frame);
    *orr_frame_find(frame, "main_radii") =
        (OrrGpuInput){"main_radii", .numbers = lights->main_radii};
    *orr_frame_find(frame, "first_radius") =
        (OrrGpuInput){"first_radius", .numbers = &lights->first_radius};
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
    free(lights->radii.items);
    free(lights->bounds.items);
    *lights = (OrrLights){0};
}
