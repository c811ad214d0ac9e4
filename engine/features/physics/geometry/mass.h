/* Volumes, centres of mass and moments of inertia. */
#pragma once
#include "features/physics/geometry/convex.h"

OrrMoments orr_convex_moments(const OrrConvex *shape);
void orr_moments_add(OrrMoments *sum, const OrrMoments *part);
/* Of the tetrahedron between a triangle and the origin. */
OrrMoments orr_tetrahedron_moments(OrrVector a, OrrVector b, OrrVector c);
