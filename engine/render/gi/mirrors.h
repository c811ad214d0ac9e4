/* Sharp reflections. Each texel of a G-buffer has its own ray, and its own shadow rays. The rest of
 * the light on what those meet comes from a coarser grid of surfels that lie in the mirror. */
#pragma once
#include "render/gi/denoise.h"

/* The one that is seen in a surfel, or none. `pixel` is a texel's size for each metre of depth. */
OrrSurfel orr_mirrored_surfel(const OrrTracer *tracer, const OrrSurfel *mirror, float pixel);

typedef struct OrrMirrorDesc {
    const OrrTracer *tracer;
    const OrrGBuffer *gbuffer;
    const OrrSurfelGrid *mirrored;
    const OrrSurfelLight *mirrored_light, *light; /* The second is of the grid on the mirrors. */
    bool is_antialiased;
} OrrMirrorDesc;

/* For each texel: the light of the meshes in its mirror, and then how far they hide the sky. */
void orr_mirrors_trace(const OrrMirrorDesc *desc, OrrJobs *jobs, OrrLanes *out);
