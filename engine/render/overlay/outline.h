/* The selection outline: a line round some of the meshes, whatever stands in front of them. */
#pragma once
#include "render/geometry/draw_list.h"

/* Zeroed is empty. */
typedef struct OrrOutline {
    OrrGpuTexture mask;
    ORR_ARRAY(bool) members; /* By entity index. */
} OrrOutline;

/* Draws the picture's `outlined` on the resolved picture. With none, it gives back its memory. */
void orr_outline_draw(OrrOutline *outline, OrrDrawList *casters, const OrrFrame *frame,
                      const OrrGpuTexture *picture);
void orr_outline_free(OrrGpu *gpu, OrrOutline *outline);
