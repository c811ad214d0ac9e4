/* What fixtures need of meshes: their hulls, and their triangles, which stay in the assets. */
#pragma once
#include "features/physics/dynamics/space.h"

/* A mesh's box, with no side of 0. */
OrrAffine orr_mesh_box(const OrrGeometry *geometry);
/* Its inverse. */
OrrAffine orr_mesh_normalizer(const OrrGeometry *geometry);
/* The caller frees it. */
OrrHull *orr_hull_build(const OrrBullet *bullet, const OrrGeometry *geometry);

/* The fixture as one convex shape. If it has no memory for a hull, that is its box. */
const OrrConvex *orr_fixture_convex(OrrSpace *space, OrrFixture *fixture);
void orr_fixture_release_hull(OrrSpace *space, OrrFixture *fixture);

/* It may end the walk by returning false. */
typedef bool (*OrrPieceVisitor)(void *user, const OrrConvex *piece);
/* Visits the fixture itself or, of one that has triangles, those that the box may meet. It ends
 * when no work is left. */
void orr_fixture_walk(OrrSpace *space, OrrFixture *fixture, const OrrSweptBox *swept,
                      OrrPieceVisitor visit, void *user);

/* As orr_bullet_nearest, and it counts the work. */
OrrProximity orr_nearest(OrrWorkspace *tools, const OrrConvex *a, const OrrConvex *b);
