/* Draws what render/screen.h describes. */
#pragma once
#include "render/programs.h"
#include "render/screen.h"
#include "render/target.h"

/* Zeroed is empty. */
typedef struct OrrScreenPass {
    OrrTarget target;
    OrrStream vertices, indices;
    GLuint vertex_array;
} OrrScreenPass;

GLuint orr_screen_pass_add_image(OrrDevice *device, int width, int height, const uint8_t *pixels);
bool orr_screen_pass_draw(OrrDevice *device, OrrScreenPass *pass, OrrPrograms *programs,
                          const OrrTarget *picture, const OrrScreenDesc *desc, OrrError *err);
void orr_screen_pass_free(OrrDevice *device, OrrScreenPass *pass);
