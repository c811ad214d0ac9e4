/* Private to asset/. Tangents by the rule of MikkTSpace, which glTF names and bakers use. */
#pragma once
#include "asset/mesh/geometry.h"

/* For an unfinished geometry that has normals and no tangents. A vertex that needs two, as on the
 * seam of a mirrored image, becomes two vertices. */
void orr_geometry_make_tangents(OrrGeometry *geometry);
