/* What to tell the author of a surface shader that did not compile. */
#pragma once
#include "asset/glsl.h"

/* `log` is the driver's, as orr_shader_source_explain left it. Only its first error is told, since
 * the rest mostly follow from that. */
void orr_user_errors_explain(const OrrGlsl *glsl, const char *log, OrrError *err);
