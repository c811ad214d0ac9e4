/* Joins a scene's surface shader to the engine's. It comes last, so that its macros and its
 * mistakes stay its own, and whatever names of ours it declares again are given a prefix. */
#pragma once
#include "asset/glsl.h"
#include "render/shader_source.h"

#define ORR_OWN_PREFIX "own_"

/* `reserved` holds more names of ours, as declarations. `is_renamed` is set for each uniform. */
bool orr_own_source_append(OrrShaderSource *source, const OrrGlsl *glsl, const char *reserved,
                           bool is_renamed[ORR_MAX_UNIFORMS], OrrError *err);
