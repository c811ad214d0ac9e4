/* Draws what render/screen.h describes. */
#pragma once
#include "render/screen.h"
#include "render/shader/programs.h"
#include "render/target.h"

/* Zeroed is empty. */
typedef struct OrrScreenPass {
    OrrRenderTarget target;
    OrrGpuBuffer vertices, indices;
    ORR_ARRAY(OrrGpuTexture) images; /* By OrrScreenImage, less 1. An empty one is free. */
} OrrScreenPass;

OrrScreenImage orr_screen_pass_add_image(OrrGpu *gpu, OrrScreenPass *pass, int width, int height,
                                         const uint8_t *pixels, bool has_mipmaps);
void orr_screen_pass_draw(OrrScreenPass *pass, OrrPrograms *programs, const OrrGpuTexture *picture,
                          const OrrScreenDesc *desc);
void orr_screen_pass_free(OrrGpu *gpu, OrrScreenPass *pass);
