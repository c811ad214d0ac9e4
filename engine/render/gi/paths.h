/* Path tracing: the light that comes along a ray, after any number of bounces. */
#pragma once
#include "render/gi/ray_lights.h"
#include "render/gi/sky_table.h"

/* Zeroed is empty. */
typedef struct OrrTracer {
    OrrRayScene scene;
    OrrRayLights lights;
    OrrSkyTable sky;
    OrrLanes fog_light;
    float fog_density, fog_falloff;
    float brightest; /* That a path may bring, since so rare a one would show as a blotch. */
} OrrTracer;

/* The radiance is `direct + albedo * later`. The parts are kept apart since the last is much the
 * noisiest. All are 0 if the ray meets nothing. */
typedef struct OrrPathLight {
    OrrLanes direct, albedo, later;
    float distance; /* Or infinity. */
} OrrPathLight;

/* Returns the hash of all that paths can tell. */
uint64_t orr_tracer_update(OrrTracer *tracer, const OrrFrame *frame);
void orr_tracer_free(OrrGpu *gpu, OrrTracer *tracer);

/* `cosine` is the ray's with the matt surface that it leaves, if that aims at lamps too; or 0. */
OrrPathLight orr_trace_path(const OrrTracer *tracer, const OrrRay *ray, float cosine,
                            uint64_t *random);
/* What the Light components give a surface: exactly, unless there are many. */
OrrLanes orr_trace_lights(const OrrTracer *tracer, const OrrRaySurface *surface, uint64_t *random);
