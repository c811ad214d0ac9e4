#include "render/gi/paths.h"

enum { MOST_BOUNCES = 48, FEW_LIGHTS = 12 };

uint64_t orr_tracer_update(OrrTracer *tracer, const OrrFrame *frame) {
    if (orr_ray_scene_update(&tracer->scene, frame))
        orr_ray_lights_find_lamps(&tracer->lights, &tracer->scene);
    orr_ray_lights_update(&tracer->lights, frame);
    orr_sky_table_update(&tracer->sky, frame);
    tracer->brightest = 24 / fmaxf(frame->block.exposure, 1e-12F);
    tracer->fog_light = orr_lanes_of(frame->block.fog_color) / fmaxf(frame->block.exposure, 1e-4F);
    tracer->fog_density = frame->block.fog_density;
    tracer->fog_falloff = frame->block.fog_falloff;
    uint64_t hash =
        orr_hash_bytes(tracer->scene.hash, frame->block.fog_color, sizeof frame->block.fog_color);
    hash =
        orr_hash_bytes(hash, (float[]){tracer->fog_density, tracer->fog_falloff}, sizeof(float[2]));
    return orr_hash_mix(orr_hash_mix(hash, tracer->lights.hash), tracer->sky.hash);
}

void orr_tracer_free(OrrGpu *gpu, OrrTracer *tracer) {
    orr_ray_scene_free(&tracer->scene);
    orr_ray_lights_free(&tracer->lights);
    orr_sky_table_free(gpu, &tracer->sky);
}

/* Resampled importance sampling (Talbot, 2005): of all that is offered, one gets a shadow ray. */
typedef struct Choice {
    const OrrRaySurface *surface;
    OrrLightSample chosen;
    OrrLanes sure; /* What needs none. */
    float total, share;
    bool is_of_light;
} Choice;

static inline void offer(Choice *choice, OrrLightSample sample, bool is_of_light) {
    float weight = orr_lanes_sum(sample.light);
    if (!(weight > 0) || orr_lanes_dot(sample.direction, choice->surface->face) <= 0)
        return;
    if (is_of_light && !(sample.has_shadows && choice->surface->instance->receives)) {
        choice->sure += sample.light;
        return;
    }
    float chance = weight / (choice->total += weight);
    if (choice->share < chance || chance >= 1) {
        choice->chosen = sample;
        choice->is_of_light = is_of_light;
        choice->share /= chance;
    } else {
        choice->share = (choice->share - chance) / (1 - chance);
    }
}

static OrrLanes settle(const OrrTracer *tracer, const Choice *choice) {
    OrrRay ray = {choice->surface->position, choice->chosen.direction, choice->chosen.distance};
    if (!(choice->total > 0) || orr_ray_is_blocked(&tracer->scene, &ray, choice->is_of_light))
        return choice->sure;
    return choice->sure +
           choice->chosen.light * (choice->total / orr_lanes_sum(choice->chosen.light));
}

static void offer_lights(const OrrTracer *tracer, Choice *choice, uint64_t *random) {
    size_t all = tracer->lights.lights.count, count = ORR_MIN(all, FEW_LIGHTS);
    for (size_t i = 0; i < count; i++) {
        const OrrGpuLight *light =
            &tracer->lights.lights.items[all > count ? orr_hash_mix(0, ++*random) % all : i];
        OrrLightSample sample =
            orr_sample_light(light, choice->surface->position, choice->surface->normal);
        sample.light *= (float)all / (float)count;
        offer(choice, sample, true);
    }
}

OrrLanes orr_trace_lights(const OrrTracer *tracer, const OrrRaySurface *surface, uint64_t *random) {
    OrrLanes sum = {0};
    bool has_many = tracer->lights.lights.count > (size_t)FEW_LIGHTS * 4;
    for (size_t i = 0; i < (has_many ? 4 : tracer->lights.lights.count); i++) {
        Choice choice = {surface, .share = has_many ? orr_random_pair(random).u : 0};
        if (has_many)
            offer_lights(tracer, &choice, random);
        else
            offer(&choice,
                  orr_sample_light(&tracer->lights.lights.items[i], surface->position,
                                   surface->normal),
                  true);
        sum += settle(tracer, &choice);
    }
    return has_many ? sum / 4 : sum;
}

/* Next event estimation: of the lights, the lamps and the sky's peaks together. */
static OrrLanes aim_at_light(const OrrTracer *tracer, const OrrRaySurface *surface, float share,
                             uint64_t *random) {
    Choice choice = {surface, .share = share};
    offer_lights(tracer, &choice, random);
    if (tracer->lights.lamps.count)
        offer(&choice,
              orr_sample_lamps(&tracer->lights, &tracer->scene, surface->position, surface->normal,
                               orr_random_pair(random), random),
              false);
    if (tracer->sky.peaks.count) {
        OrrLightSample peak = {.distance = 1e30F};
        peak.light = orr_sky_sample_peaks(&tracer->sky, orr_random_pair(random), &peak.direction);
        peak.light *= orr_lanes_dot(peak.direction, surface->normal) / (float)ORR_PI;
        offer(&choice, peak, false);
    }
    return settle(tracer, &choice);
}

static OrrLanes limited(OrrLanes light, float most) {
    float peak = orr_lanes_peak(light);
    return peak <= most ? light : peak < INFINITY ? light * (most / peak) : orr_lanes(0);
}

OrrPathLight orr_trace_path(const OrrTracer *tracer, const OrrRay *ray, float cosine,
                            uint64_t *random) {
    OrrPathLight path = {.distance = INFINITY};
    OrrLanes carried = orr_lanes(1); /* Beyond the first surface. */
    OrrRay next = *ray;
    OrrRayHit hit;
    for (int bounce = 0; bounce < MOST_BOUNCES; bounce++) {
        if (!orr_ray_find_hit(&tracer->scene, &next, &hit)) {
            if (bounce)
                path.later += carried * orr_sky_base(&tracer->sky, next.direction);
            break;
        }
        OrrRaySurface surface = orr_ray_surface(&tracer->scene, &next, &hit);
        OrrSample2 chances = orr_random_pair(random);
        OrrLanes light = surface.emitted;
        if (cosine > 0 && hit.instance->lamp_area > 0)
            light *=
                orr_lamp_share_by_chance(hit.instance, hit.at.distance,
                                         -cosine * orr_lanes_dot(next.direction, surface.face));
        if (!surface.is_mirror && orr_lanes_sum(surface.albedo) > 0)
            light += surface.albedo * aim_at_light(tracer, &surface, chances.u, random);
        if (bounce) {
            path.later += carried * light;
            carried *= surface.albedo;
        } else {
            path = (OrrPathLight){limited(light, tracer->brightest), surface.albedo,
                                  .distance = hit.at.distance};
        }
        float survival = orr_lanes_peak(carried * path.albedo) * 1.25F; /* Russian roulette. */
        if (!(chances.v < survival))
            break;
        carried /= ORR_MIN(survival, 1);
        OrrSample2 pair = orr_random_pair(random);
        OrrLanes direction =
            surface.is_mirror ? orr_reflect(next.direction,
                                            orr_microfacet(surface.normal, surface.roughness, pair))
                              : orr_cosine_direction(surface.normal, pair);
        next = (OrrRay){surface.position, orr_above(direction, surface.face), 1e30F};
        cosine = surface.is_mirror ? 0 : orr_lanes_dot(next.direction, surface.normal);
    }
    path.later = limited(path.later, tracer->brightest / (orr_lanes_peak(path.albedo) + 1e-3F));
    return path;
}
