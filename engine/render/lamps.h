/* Glowing meshes cut into a few lamps of equal power, so that their light need not be found by
 * chance. Only an even glow on a rigid, opaque mesh can be cut: shaders/finish.glsl knows which. */
#pragma once
#include "render/batches.h"

enum { ORR_MAX_LAMPS = 64 };

/* A piece of a surface. */
typedef struct OrrLamp {
    float position[3]; /* Relative to the eye. */
    float area;
    float normal[3];
    float radiance[3];
} OrrLamp;

/* Cuts `count` lamps from what `frame` has gathered. Returns the power of each, as its area times
 * the sum of its radiance, or 0 if nothing glows. */
float orr_lamps_cut(const OrrBatches *casters, const OrrFrame *frame, OrrLamp *lamps, int count);
