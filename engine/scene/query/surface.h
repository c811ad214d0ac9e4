/* What a material's maps hold at a point of a mesh, as the shaders would read it from close by. */
#pragma once
#include "asset/image/image.h"
#include "asset/mesh/geometry.h"
#include "core/lanes.h"
#include "scene/components/material_parts.h"

typedef struct OrrSurfacePoint {
    const OrrGeometry *geometry;
    const uint32_t *corners; /* Of its triangle. */
    float weights[3];
} OrrSurfacePoint;

/* From 0 to 1, as stored, so perhaps sRGB. `image` is the slot's; with none, it is all 1. */
OrrLanes orr_surface_texel(const OrrSurfacePoint *point, OrrMaterialParts material,
                           OrrTextureSlot slot, const OrrImage *image);
/* Linear, or all 1. */
OrrLanes orr_surface_vertex_color(const OrrSurfacePoint *point);
float orr_surface_alpha(const OrrSurfacePoint *point, OrrMaterialParts material,
                        const OrrImage *color_map);
