/* Virtual point lights: emissive meshes cut into a few pieces of equal power, so that their light
 * need not be found by chance. Only an even glow on a rigid, opaque mesh can be cut:
 * shaders/mesh/finish.glsl knows which. */
#pragma once
#include "render/geometry/batches.h"

enum { ORR_MAX_VIRTUAL_LIGHTS = 64 };

/* A piece of a surface. */
typedef struct OrrVirtualLight {
    float position[3]; /* Relative to the eye. */
    float area;
    float normal[3];
    float radiance[3];
} OrrVirtualLight;

/* Cuts `count` virtual lights from what `frame` has gathered. Returns the power of each, as its
 * area times the sum of its radiance, or 0 if nothing glows. */
float orr_virtual_lights_place(const OrrBatches *casters, const OrrFrame *frame,
                               OrrVirtualLight *vpls, int count);
