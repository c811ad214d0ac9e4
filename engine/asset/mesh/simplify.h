/* Meshes with fewer triangles, by meshoptimizer. */
#pragma once
#include "asset/mesh/geometry.h"

/* Makes a finished mesh of about `triangles` from some of the vertices of a triangle mesh, leaving
 * out any skin and morph targets. False if it cannot lose a third of its triangles. */
bool orr_geometry_simplify(const OrrGeometry *geometry, size_t triangles, OrrGeometry *out);
