#include "render/overlay/overlay_pass.h"
#include "render/resources/cache.h"
#include "render/shader/pass.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_GLYPH_EMS = 3 /* No glyph reaches further from its pen. */ };

static const float max_pixels = 1e6F; /* Beyond it, floats lose fractions of a pixel. */

#define INSTANCED(buffer, Type, member, floats)                                                    \
    { buffer, offsetof(Type, member), sizeof(Type), floats, 1 }

void orr_overlay_pass_draw_lines(OrrOverlayPass *pass, const OrrFrame *frame,
                                 const OrrGpuTexture *color, const OrrGpuTexture *depth) {
    OrrGpuBuffer *lines = &pass->line_buffer;
    OrrVariant variant = {"overlay/line",
                          {.ORTHOGRAPHIC = frame->effects.ORTHOGRAPHIC,
                           .UPSCALED = depth->desc.height != color->desc.height ||
                                       depth->desc.width != color->desc.width}};
    for (size_t i = 0; i < ORR_COUNT(frame->picture->overlays); i++) {
        const OrrOverlay *overlay = frame->picture->overlays[i];
        if (!overlay || overlay->lines.used == 0)
            continue;
        orr_gpu_buffer_stream(frame->gpu, lines, overlay->lines.base, overlay->lines.used);
        orr_pass_begin(frame, (OrrGpuPassDesc){"lines",
                                               {{color}},
                                               {variant.defines.UPSCALED ? NULL : depth},
                                               .inputs = {{"scene_depth", depth}},
                                               .is_encoded = variant.defines.UPSCALED});
        OrrGpuDraw draw = {.state = {.depth = ORR_GPU_DEPTH_TEST, .blend = ORR_GPU_OVER},
                           .attributes = {INSTANCED(lines, OrrOverlayLine, from, 3),
                                          INSTANCED(lines, OrrOverlayLine, to, 3),
                                          INSTANCED(lines, OrrOverlayLine, color, 4)},
                           .primitive = ORR_GPU_LINES,
                           .count = 2,
                           .instances = (uint32_t)(overlay->lines.used / sizeof(OrrOverlayLine))};
        orr_pass_draw(frame, variant, draw);
    }
}

static void flush_quads(OrrOverlayPass *pass, const OrrFrame *frame) {
    OrrGpuBuffer *quads = &pass->quad_buffer;
    if (pass->quads.count == 0)
        return;
    orr_gpu_buffer_stream(frame->gpu, quads, pass->quads.items,
                          pass->quads.count * sizeof(OrrQuad));
    OrrVariant variant = {"overlay/quad", frame->effects};
    OrrGpuInput image = {"image"};
    if ((variant.defines.TEXTURED = pass->image != NULL))
        image.texture = orr_cache_premultiplied(frame, pass->image, &(const float *){NULL});
    OrrGpuDraw draw = {
        .program = orr_programs_get(frame->programs, &variant),
        .inputs = {&image, 1},
        .state.blend = ORR_GPU_OVER,
        .attributes = {INSTANCED(quads, OrrQuad, box, 4), INSTANCED(quads, OrrQuad, color, 4),
                       INSTANCED(quads, OrrQuad, glyph, 4), INSTANCED(quads, OrrQuad, shape, 1)},
        .primitive = ORR_GPU_TRIANGLE_STRIP,
        .count = 4,
        .instances = (uint32_t)pass->quads.count};
    orr_gpu_draw(frame->gpu, &draw);
    pass->quads.count = 0;
}

static void add_quad(OrrOverlayPass *pass, const OrrFrame *frame, OrrAsset *image, OrrQuad quad) {
    if (pass->image != image)
        flush_quads(pass, frame);
    pass->image = image;
    ORR_PUSH(pass->quads, quad);
}

static void add_image(OrrOverlayPass *pass, const OrrFrame *frame, const OrrOverlayItem *item) {
    OrrAsset *image = orr_assets_get(frame->picture->assets, item->asset);
    OrrQuad quad = {.box = {item->x, item->y, item->x + item->width, item->y + item->height},
                    .shape = fmodf(item->size, 360) * (float)ORR_PI / 180};
    memcpy(quad.color, item->color, sizeof quad.color);
    if (image && image->kind == ORR_ASSET_TEXTURE && item->width != 0 && item->height != 0)
        add_quad(pass, frame, image, quad);
}

static void add_panel(OrrOverlayPass *pass, const OrrFrame *frame, const OrrOverlayItem *item) {
    if (!(item->width > 0 && item->height > 0))
        return;
    OrrQuad quad = {.box = {item->x, item->y, item->x + item->width, item->y + item->height}};
    for (int i = 0; i < 4; i++)
        quad.box[i] = fminf(fmaxf(quad.box[i], -max_pixels), max_pixels);
    float side = fminf(quad.box[2] - quad.box[0], quad.box[3] - quad.box[1]);
    quad.shape = fminf(fmaxf(item->size, 0), side / 2);
    memcpy(quad.color, item->color, sizeof quad.color);
    add_quad(pass, frame, NULL, quad);
}

static float in_steps(float pixels) {
    return roundf(pixels * ORR_GLYPH_STEPS) / ORR_GLYPH_STEPS;
}

static void add_glyph(OrrOverlayPass *pass, const OrrFrame *frame, const OrrOverlayItem *item,
                      const OrrPlacedGlyph *placed, bool is_outline) {
    float pen = in_steps(item->x + placed->x * item->size);
    pen = item->size < 48 ? pen : roundf(pen);
    float baseline = roundf(item->y + placed->y * item->size), margin = item->size * MAX_GLYPH_EMS;
    if (!(pen > -margin && pen < (float)frame->picture->width + margin && baseline > -margin &&
          baseline < (float)frame->picture->height + margin))
        return;
    float zoom = fmaxf(item->size / ORR_MAX_GLYPH_SIZE, 1), size = in_steps(item->size / zoom);
    OrrGlyphDesc desc = {placed->index, size, pen - floorf(pen), is_outline ? 0.5F + size / 20 : 0};
    OrrGlyph glyph;
    while (!orr_glyphs_get(frame->gpu, &pass->glyphs, placed->face, desc, &glyph)) {
        flush_quads(pass, frame);
        orr_glyphs_empty(&pass->glyphs);
    }
    if (glyph.width == 0)
        return;
    float left = floorf(pen) + (float)glyph.left * zoom, top = baseline + (float)glyph.top * zoom;
    float width = (float)glyph.width, height = (float)glyph.height;
    OrrQuad quad = {.box = {left, top, left + width * zoom, top + height * zoom},
                    .glyph = {(float)glyph.atlas_x, (float)glyph.atlas_y, width, height},
                    .shape = (glyph.has_colors ? -1.0F : 1.0F) / zoom};
    memcpy(quad.color, is_outline ? item->outline : item->color, sizeof quad.color);
    quad.color[3] *= is_outline ? item->color[3] : 1;
    add_quad(pass, frame, NULL, quad);
}

static void add_text(OrrOverlayPass *pass, const OrrFrame *frame, const OrrOverlay *overlay,
                     const OrrOverlayItem *item) {
    if (!(item->size >= 0.5F && item->size <= max_pixels) || item->text_length == 0)
        return;
    OrrError err;
    OrrAssets *assets = frame->picture->assets;
    OrrFace *face = orr_assets_face(
        assets, item->asset, item->is_fixed_width ? ORR_BUILTIN_MONO : ORR_BUILTIN_SANS, &err);
    if (!face) {
        orr_gpu_fail(frame->gpu, &err);
        return;
    }
    OrrLayoutDesc desc =
        orr_overlay_layout_desc(item, (const char *)overlay->text.base + item->text_start, face);
    const OrrTextLayout *layout = orr_typeset(orr_assets_typesetter(assets), &desc);
    for (int is_outline = item->outline[3] > 0; is_outline >= 0; is_outline--)
        for (size_t i = 0; i < layout->glyphs.count; i++)
            add_glyph(pass, frame, item, &layout->glyphs.items[i], is_outline);
}

static void zoom(OrrOverlayItem *item, float factor) {
    enum { LARGEST_TEXT = 1000 };
    item->x *= factor, item->y *= factor;
    item->width *= factor, item->height *= factor;
    if (item->kind != ORR_OVERLAY_IMAGE)
        item->size *= factor;
    if (item->kind == ORR_OVERLAY_TEXT)
        item->size = ORR_CLAMP(item->size, 1, LARGEST_TEXT);
}

void orr_overlay_pass_draw_items(OrrOverlayPass *pass, const OrrFrame *frame,
                                 const OrrGpuTexture *picture, bool is_opaque) {
    OrrFrame flat = *frame;
    flat.effects = (OrrDefines){.LINEAR_BLEND = !is_opaque};
    orr_pass_begin(&flat, (OrrGpuPassDesc){"the overlay",
                                           {{picture}},
                                           .inputs = {{"glyph_atlas", &pass->glyphs.atlas}},
                                           .is_encoded = is_opaque});
    for (size_t i = 0; i < ORR_COUNT(flat.picture->overlays); i++) {
        const OrrOverlay *overlay = flat.picture->overlays[i];
        for (size_t j = 0; overlay && j < overlay->items.used / sizeof(OrrOverlayItem); j++) {
            OrrOverlayItem item = ((const OrrOverlayItem *)overlay->items.base)[j];
            if (i == 0 && flat.picture->overlay_zoom > 0)
                zoom(&item, flat.picture->overlay_zoom);
            if (item.kind == ORR_OVERLAY_PANEL)
                add_panel(pass, &flat, &item);
            else if (item.kind == ORR_OVERLAY_IMAGE)
                add_image(pass, &flat, &item);
            else
                add_text(pass, &flat, overlay, &item);
        }
    }
    flush_quads(pass, &flat);
}

void orr_overlay_pass_free(OrrGpu *gpu, OrrOverlayPass *pass) {
    orr_glyphs_free(gpu, &pass->glyphs);
    orr_gpu_buffer_free(gpu, &pass->line_buffer);
    orr_gpu_buffer_free(gpu, &pass->quad_buffer);
    free(pass->quads.items);
}
