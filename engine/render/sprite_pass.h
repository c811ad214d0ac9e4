/* Draws the picture's sprites, one list at a time. */
#pragma once
#include "core/sort.h"
#include "render/frame.h"

/* Zeroed is empty. */
typedef struct OrrSpritePass {
    OrrSortList seen; /* The lists in view, from back to front, keyed by their negated depth. */
    OrrSortList order, spare;
    OrrGpuTexture sprites;
} OrrSpritePass;

void orr_sprite_pass_gather(OrrSpritePass *pass, const OrrFrame *frame);
/* Draws one of `seen`, in a pass of its own over the colours of `scene`, whose depth it reads. */
void orr_sprite_pass_draw(OrrSpritePass *pass, const OrrFrame *frame, size_t place,
                          OrrGpuPassDesc scene);
void orr_sprite_pass_free(OrrGpu *gpu, OrrSpritePass *pass);
