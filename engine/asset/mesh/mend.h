/* Makes what a file says of a mesh usable. */
#pragma once
#include "asset/mesh/geometry.h"

/* For an unfinished geometry. It drops each triangle, line or point that has a position which is
 * not finite or an index out of range, and the vertices that are then unused. It replaces other
 * numbers that are not finite, and gives directions a length of 1. Returns the worst that it found,
 * as a static text, or NULL. */
const char *orr_geometry_mend(OrrGeometry *geometry);
/* Gives triangles with no normals smooth ones, but keeps the faces beside a crease flat. That may
 * add a vertex for each index. */
void orr_geometry_make_creased(OrrGeometry *geometry);
