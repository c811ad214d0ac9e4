/* One file may have both a `vertex` and a `surface`, and each stage of a program refuses some of
 * what the other allows, such as derivatives. So each gets only its own functions. */
#pragma once
#include "asset/glsl.h"
#include "gpu/gpu.h"

/* The text with the other stage's functions turned to spaces. The caller frees it. */
char *orr_stage_text(const OrrGlsl *glsl, OrrGpuStage stage);
