/* From a grid's noisy sums to its light. A recursive filter runs along rows and columns, as in
 * Gastal and Oliveira's domain transform (2011): it costs the same at any width, and never steps
 * over an edge. The fewer paths there are, the wider it is. */
#pragma once
#include "render/gi/gather.h"

/* What meshes do to the light from all around. */
typedef struct OrrSurfelLight {
    OrrLanes open;               /* The share that the matt lobe still gets, and last the glossy. */
    OrrLanes bounced, reflected; /* What each gets besides. */
} OrrSurfelLight;

/* Room to work in. Zeroed is empty. */
typedef struct OrrDenoiser {
    ORR_ARRAY(OrrSums) sums;
    ORR_ARRAY(OrrLanes) links; /* Two for each surfel: to its left, and below. */
} OrrDenoiser;

void orr_denoise(OrrDenoiser *denoiser, const OrrSurfelGrid *grid, OrrJobs *jobs,
                 OrrSurfelLight *out);
void orr_denoiser_free(OrrDenoiser *denoiser);
