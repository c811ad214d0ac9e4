/* Passes of a frame, which are given its uniform block and its shared inputs. */
#pragma once
#include "render/frame.h"

/* The shared input of this name, or else an unused one. */
OrrGpuInput *orr_frame_find(OrrFrame *frame, const char *name);
/* Lets the frame's later passes read the texture by this name, in place of any that had it. */
void orr_frame_share(OrrFrame *frame, const char *name, const OrrGpuTexture *texture);
/* The frame must last as long as the pass. */
void orr_pass_begin(const OrrFrame *frame, OrrGpuPassDesc desc);
/* Covers the pass's viewport with a shader. */
void orr_pass_draw_full_screen(const OrrFrame *frame, OrrVariant shader, OrrGpuState state);
/* Whether the draw can be made with this variant at once. If not, the frame may not wait, and the
 * variant is compiled meanwhile. `user` may be NULL. */
bool orr_pass_has_shader(const OrrFrame *frame, const OrrVariant *variant, const OrrGlsl *user,
                         const OrrGpuDraw *draw);
const OrrGpuProgram *orr_pass_program(const OrrFrame *frame, const OrrVariant *variant,
                                      const OrrGpuDraw *draw);
/* Any draw, with a shader of the engine's own. */
void orr_pass_draw(const OrrFrame *frame, OrrVariant shader, OrrGpuDraw draw);
