/* The built-in shapes. Each is centred on the origin, and all but the monkey fit the unit cube. */
#pragma once
#include "asset/mesh/geometry.h"

typedef enum OrrPrimitive {
    ORR_PRIMITIVE_CUBE,
    ORR_PRIMITIVE_SPHERE,
    ORR_PRIMITIVE_MONKEY,
    ORR_PRIMITIVE_PLANE,
    ORR_PRIMITIVE_CYLINDER,
    ORR_PRIMITIVE_CONE,
    ORR_PRIMITIVE_TORUS,
    ORR_PRIMITIVE_COUNT,
} OrrPrimitive;

/* `data_dir` is the engine's own folder, whose assets/ holds the monkey. */
bool orr_primitive_build(OrrPrimitive primitive, const char *data_dir, OrrGeometry *out,
                         OrrError *err);

bool orr_primitive_is_round(OrrPrimitive primitive);
/* A round shape with fewer segments at each step, from 0. False once there is no coarser one. */
bool orr_primitive_build_coarser(OrrPrimitive primitive, size_t step, OrrGeometry *out);
/* Likewise, with twice the segments at each step. */
bool orr_primitive_build_finer(OrrPrimitive primitive, size_t step, OrrGeometry *out);
