/* Contact manifolds by clipping: the faces with which two convex shapes meet. */
#pragma once
#include "features/physics/geometry/convex.h"

enum { ORR_MOST_CLIPPED = 2 * ORR_FACE_POINTS };

/* `nearest` gives one point or more, of those that are nearer than `reach`. Returns how many.
 * `*is_on_face` says whether they are on a face of the second shape, rather than an edge. */
int orr_faces_clip(const OrrConvex *a, const OrrConvex *b, const OrrProximity *nearest,
                   double reach, OrrProximity out[ORR_MOST_CLIPPED], bool *is_on_face);
/* Moves to the front the five or fewer that span the most, and returns how many those are. */
int orr_manifold_reduce(OrrProximity *points, int count);
