/* A thick line as the GPU draws it: a quad for each piece, which shaders/mesh/stroke.glsl widens.
 */
#pragma once
#include "asset/mesh/geometry.h"

/* The caller frees it. */
OrrGeometry orr_ribbon_of(const OrrGeometry *lines);
