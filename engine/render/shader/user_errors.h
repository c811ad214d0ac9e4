/* What to tell the author of a shader that did not compile. */
#pragma once
#include "asset/glsl.h"

typedef enum OrrEntryPoint { ORR_ENTRY_SURFACE, ORR_ENTRY_VERTEX, ORR_ENTRY_EFFECT } OrrEntryPoint;

/* `log` is the driver's, as orr_shader_source_explain left it. Only its first error is told, since
 * the rest mostly follow from that. */
void orr_user_errors_explain(const OrrGlsl *glsl, OrrEntryPoint entry, const char *log,
                             OrrError *err);
