/* What is seen through glass: the opaque scene's radiance, with mipmaps to blur it by. */
#pragma once
#include "render/device.h"

/* Zeroed is empty. */
typedef struct OrrBackdrop {
    int width, height;
    GLuint framebuffer, color, depth;
    GLint interrupted; /* The framebuffer that was being drawn to. */
} OrrBackdrop;

/* Clears it and draws to it. */
void orr_backdrop_begin(OrrDevice *device, OrrBackdrop *backdrop, int width, int height,
                        const float radiance[4]);
/* Binds it to its unit, and goes back to the framebuffer from before. */
void orr_backdrop_end(OrrDevice *device, OrrBackdrop *backdrop);
void orr_backdrop_free(OrrDevice *device, OrrBackdrop *backdrop);
