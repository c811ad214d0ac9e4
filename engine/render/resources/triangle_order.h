/* A blended mesh is drawn with its triangles sorted from back to front, along the nearest of the 26
 * directions to a cube's faces, edges and corners. Those are its *orders*, numbered from 1. */
#pragma once
#include "asset/mesh/geometry.h"

enum { ORR_TRIANGLE_ORDERS = 27 };

/* For a view in that direction, in the mesh's own space. */
uint8_t orr_triangle_order_along(const float way[3]);
/* The geometry's indices in that order. The caller frees them. */
uint32_t *orr_triangles_sort(const OrrGeometry *geometry, uint8_t order);
