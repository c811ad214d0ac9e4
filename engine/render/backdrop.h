/* What is seen through glass: the radiance of all else, with mipmaps to blur it by. */
#pragma once
#include "render/device.h"

/* Zeroed is empty. */
typedef struct OrrBackdrop {
    int width, height;
    GLuint framebuffer, color, depth;
} OrrBackdrop;

/* Clears it and draws to it. */
void orr_backdrop_begin(OrrDevice *device, OrrBackdrop *backdrop, int width, int height,
                        const float radiance[4]);
/* Binds it to its unit. */
void orr_backdrop_end(OrrDevice *device, const OrrBackdrop *backdrop);
void orr_backdrop_free(OrrDevice *device, OrrBackdrop *backdrop);
