#include "render/gi/ray_lights.h"
#include "render/lighting/lights.h"

#include <stdlib.h>

enum {
    CANDIDATES = 8,
    FEW_TRIANGLES = 64, /* A lamp with more shares its mesh's areas, however it is stretched. */
};

void orr_ray_lights_update(OrrRayLights *lights, const OrrFrame *frame) {
    const OrrWorld *world = frame->picture->world;
    OrrComponentList list = orr_component_list(world, ORR_COMPONENT_LIGHT);
    OrrSortList order = {0}, spare = {0};
    for (uint32_t i = 0; i < list.count; i++)
        ORR_PUSH(order, (OrrSortItem){world->nodes[list.owners[i]].serial, i});
    orr_sort(&order, &spare);
    lights->hash = lights->lights.count = 0;
    for (size_t i = 0; i < order.count; i++) {
        const OrrLight *light = (const OrrLight *)list.items + order.items[i].value;
        OrrGpuLight placed = orr_light_in_world(frame, light, list.owners[order.items[i].value]);
        placed.shadow_maps = light->shadows;
        if (!(orr_lanes_sum(orr_lanes_of(placed.color)) > 0 && orr_all_finite(placed.place, 3)))
            continue;
        ORR_PUSH(lights->lights, placed);
        lights->hash = orr_hash_bytes(lights->hash, &placed, sizeof placed);
    }
    free(order.items);
    free(spare.items);
}

static OrrLanes to_world(const OrrMatrix *matrix, OrrLanes local) {
    float point[3];
    orr_matrix_point(matrix, (float[]){local[0], local[1], local[2]}, point);
    return orr_lanes_of(point);
}

/* Returns its normal, as long as its area. */
static OrrLanes place_triangle(const OrrRayInstance *instance, size_t triangle,
                               OrrLanes corners[3]) {
    for (size_t i = 0; i < 3; i++)
        corners[i] =
            to_world(&instance->matrix, orr_triangle_corner(instance->geometry, triangle, i));
    return orr_lanes_cross(corners[1] - corners[0], corners[2] - corners[0]) / 2;
}

/* In proportion to its surface. */
static float size_of(const OrrMatrix *matrix) {
    return powf(fabsf(orr_matrix_determinant(matrix)), 2 / 3.0F);
}

void orr_ray_lights_find_lamps(OrrRayLights *lights, OrrRayScene *scene) {
    OrrMap first_of_mesh = {0};
    lights->lamps.count = lights->areas.count = 0;
    for (size_t i = 0; i < scene->instances.count; i++) {
        OrrRayInstance *instance = &scene->instances.items[i];
        size_t triangles = instance->geometry->index_count / 3;
        if (instance->is_unlit || instance->is_cut || !(orr_lanes_sum(instance->emitted) > 0))
            continue;
        struct OrrLamp lamp = {instance, .first_area = lights->areas.count};
        uint64_t *like = orr_map_at(&first_of_mesh, (uintptr_t)instance->mesh);
        if (*like && triangles > FEW_TRIANGLES) {
            const struct OrrLamp *first = &lights->lamps.items[*like - 1];
            lamp.first_area = first->first_area;
            instance->lamp_area = first->instance->lamp_area * size_of(&instance->matrix) /
                                  size_of(&first->instance->matrix);
        } else {
            double total = 0;
            for (size_t t = 0; t < triangles; t++) {
                OrrLanes corners[3], normal = place_triangle(instance, t, corners);
                ORR_PUSH(lights->areas, (float)(total += sqrtf(orr_lanes_dot(normal, normal))));
            }
            instance->lamp_area = (float)total;
        }
        if (!(instance->lamp_area > 0 && instance->lamp_area < INFINITY)) {
            instance->lamp_area = 0;
            continue;
        }
        lamp.centre = to_world(&instance->matrix,
                               (orr_triangle_corner(instance->geometry, 0, 0) +
                                orr_triangle_corner(instance->geometry, triangles / 2, 0)) /
                                   2);
        lamp.power = instance->lamp_area * orr_lanes_sum(instance->emitted);
        ORR_PUSH(lights->lamps, lamp);
        *like = *like ? *like : lights->lamps.count;
    }
    orr_map_free(&first_of_mesh);
}

void orr_ray_lights_free(OrrRayLights *lights) {
    free(lights->lights.items);
    free(lights->lamps.items);
    free(lights->areas.items);
    *lights = (OrrRayLights){0};
}

/* As shaders/mesh/lights.glsl has it. */
OrrLightSample orr_sample_light(const OrrGpuLight *light, OrrLanes position, OrrLanes normal) {
    OrrLightSample sample = {orr_lanes_of(light->color), orr_lanes_of(light->place), 1e30F,
                             light->shadow_maps > 0};
    if (light->inverse_range2 >= 0) {
        sample.direction -= position;
        float square = orr_lanes_dot(sample.direction, sample.direction) + 1e-30F;
        float reach = square * light->inverse_range2;
        sample.direction /= sample.distance = sqrtf(square);
        float inside = orr_lanes_dot(orr_lanes_of(light->cone), sample.direction) + light->cone[3];
        inside = ORR_CLAMP(inside, 0, 1);
        sample.light *= ORR_MAX(1 - reach * reach, 0) * inside * inside / square;
    }
    sample.light *= ORR_MAX(orr_lanes_dot(sample.direction, normal), 0) / (float)ORR_PI;
    return sample;
}

/* One of a few, by how bright it looks from there. `*weight` is one over its chance. */
static const struct OrrLamp *choose_lamp(const OrrRayLights *lights, OrrLanes position,
                                         float *share, uint64_t *random, float *weight) {
    size_t all = lights->lamps.count, count = ORR_MIN(all, CANDIDATES);
    const struct OrrLamp *lamps[CANDIDATES] = {lights->lamps.items};
    float totals[CANDIDATES] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) {
        lamps[i] = &lights->lamps.items[all > count ? orr_hash_mix(0, ++*random) % all : i];
        OrrLanes apart = lamps[i]->centre - position;
        totals[i] = total +=
            lamps[i]->power / (orr_lanes_dot(apart, apart) + lamps[i]->instance->lamp_area);
    }
    size_t at = orr_pick(totals, ORR_MAX(count, 1), share);
    *weight = total / (totals[at] - (at ? totals[at - 1] : 0)) * (float)all / (float)count;
    return lamps[at];
}

OrrLightSample orr_sample_lamps(const OrrRayLights *lights, const OrrRayScene *scene,
                                OrrLanes position, OrrLanes normal, OrrSample2 pair,
                                uint64_t *random) {
    float weight;
    const struct OrrLamp *lamp = choose_lamp(lights, position, &pair.u, random, &weight);
    const OrrRayInstance *instance = lamp->instance;
    const float *totals = lights->areas.items + lamp->first_area;
    size_t count = instance->geometry->index_count / 3, triangle = orr_pick(totals, count, &pair.u);
    weight *= totals[count - 1] / (totals[triangle] - (triangle ? totals[triangle - 1] : 0));
    float root = sqrtf(pair.u);
    OrrRayHit hit = {{0, root * pair.v, root * (1 - pair.v), (uint32_t)triangle}, instance};
    OrrLanes corners[3], face = place_triangle(instance, triangle, corners);
    OrrLanes apart =
        corners[0] * (1 - root) + corners[1] * hit.at.u + corners[2] * hit.at.v - position;
    float distance = sqrtf(orr_lanes_dot(apart, apart));
    OrrLightSample sample = {.direction = apart / distance, .has_shadows = true};
    float shown = -orr_lanes_dot(face, sample.direction),
          cosine = orr_lanes_dot(normal, sample.direction);
    shown = instance->is_double_sided                       ? fabsf(shown)
            : orr_matrix_determinant(&instance->matrix) < 0 ? -shown
                                                            : shown;
    if (!(shown > 0 && cosine > 0 && weight < INFINITY))
        return (OrrLightSample){0};
    float cosines = cosine * shown / sqrtf(orr_lanes_dot(face, face));
    sample.distance = distance * 0.999F;
    sample.light = orr_ray_emitted(scene, &hit) *
                   (weight * shown * cosine / ((float)ORR_PI * distance * distance) *
                    (1 - orr_lamp_share_by_chance(instance, distance, cosines)));
    return sample;
}
