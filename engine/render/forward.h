/* The forward pass: opaque meshes, the sky behind them, then blended meshes. With glass in view, it
 * first draws all but the glass into the transmission buffer. */
#pragma once
#include "render/geometry/draw_list.h"
#include "render/geometry/occluders.h"
#include "render/sprite_pass.h"

/* Zeroed is empty. */
typedef struct OrrForwardPass {
    OrrDrawList meshes;   /* Those in view. */
    OrrDrawList unhidden; /* Those of them that the occluders leave. */
    OrrOccluders occluders;
    const OrrGpuTexture *sky; /* Or NULL. */
    /* The radiance of what is seen through glass, with mipmaps to blur it by. */
    OrrGpuTexture transmission, transmission_depth, glass_depth;
    OrrSpritePass sprites;
} OrrForwardPass;

/* `outputs` need no inputs. */
void orr_forward_draw(OrrForwardPass *pass, const OrrFrame *frame, OrrGpuPassDesc outputs);
void orr_forward_free(OrrGpu *gpu, OrrForwardPass *pass);
