/* The screen: a view's picture at some place, with flat triangles over and around it. It takes no
 * memory until it is first drawn. */
#pragma once
#include "core/error.h"

typedef struct OrrRenderer OrrRenderer;
struct OrrImage;
struct OrrRenderView;

/* A texture for the screen's triangles. Zero means none. */
typedef uint32_t OrrScreenImage;

/* `pixels` are sRGB with straight alpha, top row first. Mipmaps keep it smooth down to an eighth of
 * its size. */
OrrScreenImage orr_renderer_add_image(OrrRenderer *renderer, int width, int height,
                                      const uint8_t *pixels, bool has_mipmaps);
void orr_renderer_remove_image(OrrRenderer *renderer, OrrScreenImage image);

typedef struct OrrScreenVertex {
    float position[2]; /* Pixels from the top left. */
    float uv[2];
    uint8_t color[4];
} OrrScreenVertex;

/* Triangles that share an image and a clip rectangle. */
typedef struct OrrScreenRun {
    OrrScreenImage image;
    int left, top, right, bottom;
    uint32_t first_index, index_count;
    uint32_t first_vertex; /* Added to each index. */
} OrrScreenRun;

typedef struct OrrScreenDesc {
    int width, height;
    const struct OrrRenderView *view; /* Or NULL. */
    int picture_left, picture_top;
    float background[4];
    const OrrScreenVertex *vertices;
    const uint16_t *indices;
    const OrrScreenRun *runs;
    size_t vertex_count, index_count, run_count;
} OrrScreenDesc;

/* While it is held, only a new picture in its view is worth drawing the screen for. */
void orr_renderer_hold_screen(OrrRenderer *renderer, bool is_held);
/* It draws nothing if all is as it was. */
bool orr_renderer_draw_screen(OrrRenderer *renderer, const OrrScreenDesc *desc, OrrError *err);
/* Goes up whenever it is drawn. */
uint64_t orr_renderer_screen_version(const OrrRenderer *renderer);
/* As orr_render_view_present and orr_render_view_read. */
void orr_renderer_present_screen(OrrRenderer *renderer, int window_width, int window_height);
bool orr_renderer_read_screen(OrrRenderer *renderer, struct OrrImage *out, OrrError *err);
