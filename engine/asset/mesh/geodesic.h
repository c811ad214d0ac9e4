/* A sphere of even triangles, which is as round as one of rings with half as many. It has no UVs.
 */
#pragma once
#include "asset/mesh/geometry.h"

/* An icosahedron with each edge cut into `frequency` parts, at most 31, in the unit cube. */
OrrGeometry orr_geodesic_build(int frequency);

/* The farthest that it is from the true sphere. */
static inline float orr_geodesic_error(int frequency) {
    return 0.146F / (float)(frequency * frequency);
}
