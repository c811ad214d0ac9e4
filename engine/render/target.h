/* Where pictures are drawn: 8-bit sRGB, so that blending and antialiasing work in linear light,
 * with premultiplied alpha, and a float depth that is 1 at the near plane and 0 at the far. */
#pragma once
#include "render/device.h"

/* Zeroed is empty. */
typedef struct OrrTarget {
    int width, height, samples;
    GLuint framebuffer, color; /* The finished picture. */
    GLuint multisampled_framebuffer, multisampled_color;
    GLuint depth;
    uint8_t background[4]; /* As given, with straight alpha. */
} OrrTarget;

/* Binds the target, at the picture's size, and clears it to an sRGB colour. */
bool orr_target_begin(OrrDevice *device, OrrTarget *target, const OrrPicture *picture,
                      const float background[4], OrrError *err);
/* Averages the samples. What is drawn afterwards goes straight to the picture. */
void orr_target_resolve(OrrDevice *device, OrrTarget *target);
void orr_target_present(OrrDevice *device, const OrrTarget *target, int window_width,
                        int window_height);
bool orr_target_read(OrrDevice *device, const OrrTarget *target, OrrImage *out, OrrError *err);
void orr_target_free(OrrDevice *device, OrrTarget *target);
