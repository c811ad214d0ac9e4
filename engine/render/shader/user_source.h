/* Joins a user's shader to the engine's. It comes last, so that its macros and its
 * mistakes stay its own. Each word in it that is a name of ours is given a prefix, so it can
 * neither clash with our shaders nor come to depend on them. */
#pragma once
#include "asset/glsl.h"
#include "render/shader/defines.h"
#include "render/shader/source.h"

/* A word that starts with it already gets it too, so taking it off once gives the author's word. */
#define ORR_USER_PREFIX "user_"

/* A variant's defines, with those that call the functions that it has and the variant needs. */
OrrDefines orr_user_source_defines(const OrrGlsl *glsl, OrrDefines defines);
/* To the stages that those call it from. `is_renamed` is set for each uniform. */
bool orr_user_source_append(OrrShaderSource sources[2], const OrrGlsl *glsl,
                            const OrrDefines *defines, bool is_renamed[ORR_MAX_UNIFORMS],
                            OrrError *err);
