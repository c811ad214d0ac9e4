/* An array texture that a pass draws into and a later one reads. */
#pragma once
#include "render/frame.h"

typedef struct OrrCanvasDesc {
    GLenum format; /* Of colour or of depth. */
    int width, height, layers;
} OrrCanvasDesc;

/* Zeroed is empty. */
typedef struct OrrCanvas {
    OrrCanvasDesc desc;
    GLuint texture, framebuffer, empty_vertex_array;
} OrrCanvas;

/* Makes it anew unless it is as described. Its texture is filtered linearly, and is clamped. */
bool orr_canvas_fit(OrrDevice *device, OrrCanvas *canvas, OrrCanvasDesc desc, OrrError *err);
/* Draws to all of a colour canvas from now on, an output of the shader to each layer. */
void orr_canvas_begin(OrrDevice *device, const OrrCanvas *canvas);
/* Clears one layer of a depth canvas, and draws to it from now on. */
void orr_canvas_begin_depth(OrrDevice *device, const OrrCanvas *canvas, int layer);
/* Covers the viewport with a shader that reads the canvas at `unit`. */
bool orr_canvas_spread(const OrrCanvas *canvas, const OrrFrame *frame, OrrUnit unit,
                       OrrShader shader, OrrFeatures features, OrrError *err);
void orr_canvas_free(OrrDevice *device, OrrCanvas *canvas);
