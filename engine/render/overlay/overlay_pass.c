#include "render/overlay/overlay_pass.h"
#include "core/text.h"
#include "render/shader/pass.h"

#include <stdlib.h>
#include <string.h>

enum { TAB_SPACES = 4, MAX_GLYPH_EMS = 3 /* No glyph reaches further from its pen. */ };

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
        OrrGpuDraw draw = {.program = orr_programs_get(frame->programs, &variant),
                           .state = {.depth = ORR_GPU_DEPTH_TEST, .blend = ORR_GPU_OVER},
                           .attributes = {INSTANCED(lines, OrrOverlayLine, from, 3),
                                          INSTANCED(lines, OrrOverlayLine, to, 3),
                                          INSTANCED(lines, OrrOverlayLine, color, 4)},
                           .primitive = ORR_GPU_LINES,
                           .count = 2,
                           .instances = (uint32_t)(overlay->lines.used / sizeof(OrrOverlayLine))};
        orr_gpu_draw(frame->gpu, &draw);
    }
}

static void flush_quads(OrrOverlayPass *pass, const OrrFrame *frame) {
    OrrGpuBuffer *quads = &pass->quad_buffer;
    if (pass->quads.count == 0)
        return;
    orr_gpu_buffer_stream(frame->gpu, quads, pass->quads.items,
                          pass->quads.count * sizeof(OrrQuad));
    OrrGpuDraw draw = {
        .program = orr_programs_get(frame->programs, &(OrrVariant){"overlay/quad", frame->effects}),
        .state.blend = ORR_GPU_OVER,
        .attributes = {INSTANCED(quads, OrrQuad, box, 4), INSTANCED(quads, OrrQuad, color, 4),
                       INSTANCED(quads, OrrQuad, glyph, 4), INSTANCED(quads, OrrQuad, shape, 1)},
        .primitive = ORR_GPU_TRIANGLE_STRIP,
        .count = 4,
        .instances = (uint32_t)pass->quads.count};
    orr_gpu_draw(frame->gpu, &draw);
    pass->quads.count = 0;
}

static void add_panel(OrrOverlayPass *pass, const OrrOverlayItem *item) {
    if (!(item->width > 0 && item->height > 0))
        return;
    OrrQuad quad = {.box = {item->x, item->y, item->x + item->width, item->y + item->height}};
    for (int i = 0; i < 4; i++)
        quad.box[i] = fminf(fmaxf(quad.box[i], -max_pixels), max_pixels);
    float side = fminf(quad.box[2] - quad.box[0], quad.box[3] - quad.box[1]);
    quad.shape = fminf(fmaxf(item->size, 0), side / 2);
    memcpy(quad.color, item->color, sizeof quad.color);
    ORR_PUSH(pass->quads, quad);
}

static void add_glyph(OrrOverlayPass *pass, const OrrFrame *frame, const OrrOverlayItem *item,
                      OrrGlyphDesc desc, float x, float baseline) {
    float zoom = fmaxf(item->size / ORR_MAX_GLYPH_SIZE, 1);
    float pen = roundf(x * ORR_GLYPH_STEPS) / ORR_GLYPH_STEPS;
    desc.size = (int)lrintf(item->size / zoom * ORR_GLYPH_STEPS);
    desc.shift = item->size < 48 ? (int)((pen - floorf(pen)) * ORR_GLYPH_STEPS) : 0;
    OrrGlyph glyph;
    while (!orr_glyphs_get(frame->gpu, &pass->glyphs, desc, &glyph)) {
        flush_quads(pass, frame);
        orr_glyphs_empty(&pass->glyphs);
    }
    if (glyph.width == 0)
        return;
    float left = floorf(pen) + (float)glyph.left * zoom;
    float top = roundf(baseline) + (float)glyph.top * zoom;
    float width = (float)glyph.width, height = (float)glyph.height;
    OrrQuad quad = {.box = {left, top, left + width * zoom, top + height * zoom},
                    .glyph = {(float)glyph.atlas_x, (float)glyph.atlas_y, width, height},
                    .shape = 1 / zoom};
    memcpy(quad.color, item->color, sizeof quad.color);
    ORR_PUSH(pass->quads, quad);
}

static void add_line_of_text(OrrOverlayPass *pass, const OrrFrame *frame,
                             const OrrOverlayItem *item, const OrrGlyphFont *font, const char *at,
                             const char *end, float baseline) {
    float margin = item->size * MAX_GLYPH_EMS, x = item->x;
    float tab = orr_font_advance(font, orr_font_glyph(font, ' ')) * TAB_SPACES * item->size;
    int before = 0;
    while (at < end && x < (float)frame->picture->width + margin) {
        uint32_t code_point = orr_utf8_next(&at, end);
        if (code_point == '\t')
            x = item->x + (floorf((x - item->x) / tab + 0.01F) + 1) * tab;
        if (code_point < ' ') {
            before = 0;
            continue;
        }
        OrrGlyphDesc desc = {.font = font, .index = orr_font_glyph(font, code_point)};
        x += orr_font_kerning(font, before, desc.index) * item->size;
        if (x > -margin)
            add_glyph(pass, frame, item, desc, x, baseline);
        x += orr_font_advance(font, desc.index) * item->size;
        before = desc.index;
    }
}

static void add_text(OrrOverlayPass *pass, const OrrFrame *frame, const OrrOverlay *overlay,
                     const OrrOverlayItem *item) {
    if (!(item->size >= 0.5F && item->size <= max_pixels) || item->text_length == 0)
        return;
    OrrError err;
    const OrrGlyphFont *font = orr_glyphs_font(&pass->glyphs, item->is_fixed_width, &err);
    if (!font) {
        orr_gpu_fail(frame->gpu, &err);
        return;
    }
    const char *at = (const char *)overlay->text.base + item->text_start;
    const char *end = at + item->text_length;
    float margin = item->size * MAX_GLYPH_EMS;
    float baseline = item->y + orr_font_baseline(font) * item->size;
    while (at < end && baseline < (float)frame->picture->height + margin) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        if (baseline > -margin)
            add_line_of_text(pass, frame, item, font, at, newline ? newline : end, baseline);
        at = newline ? newline + 1 : end;
        baseline += ORR_OVERLAY_LINE_HEIGHT * item->size;
    }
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
            const OrrOverlayItem *item = (const OrrOverlayItem *)overlay->items.base + j;
            if (item->kind == ORR_OVERLAY_PANEL)
                add_panel(pass, item);
            else
                add_text(pass, &flat, overlay, item);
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
