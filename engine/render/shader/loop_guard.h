/* Ends a surface shader's endless loops, which no driver can be asked to interrupt. Each loop in
 * its text is made to count its rounds, by shaders/lib/loop_guard.glsl. A pixel that passes the
 * limit tells the others and us, through atomic counters. Without those, each pixel runs up to the
 * limit.
 */
#pragma once
#include "asset/glsl.h"
#include "gpu/gpu.h"

/* Half of the rounds after which llvmpipe silently ends every loop. */
#define ORR_MAX_LOOP_ROUNDS 32768

/* Adds the directives that turn on shaders/lib/loop_guard.glsl, if the text has a loop. */
void orr_loop_guard_add_preamble(const OrrGpuInfo *gpu, const char *text, OrrText *out);
bool orr_loop_guard_is_needed(const char *text);
/* Where a `for` or `while` has its bracket in a macro, and so cannot be guarded; or NULL. */
const char *orr_loop_guard_find_hidden(const char *text);
/* Adds the text with its loops guarded. Each line stays where it was. */
void orr_loop_guard_rewrite(const char *text, OrrText *out);

/* The counters are where one program tells of a runaway loop. An empty buffer never does. */
void orr_loop_counters_reset(OrrGpu *gpu, OrrGpuBuffer *counters);
/* Gives the line in the text, from 0, of a loop that was ended. It waits for the driver. */
bool orr_loop_counters_read(OrrGpu *gpu, const OrrGpuBuffer *counters, size_t *line);
