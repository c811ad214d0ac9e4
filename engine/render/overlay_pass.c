#include "render/overlay_pass.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

enum { TAB_SPACES = 4, MAX_GLYPH_EMS = 3 /* No glyph reaches further from its pen. */ };

static const float max_pixels = 1e6F; /* Beyond it, floats lose fractions of a pixel. */

static void begin_drawing(OrrDevice *device, GLuint *vertex_array) {
    const GladGLContext *gl = &device->gl;
    if (!*vertex_array)
        *vertex_array = orr_gl_create(device, ORR_GL_VERTEX_ARRAY);
    gl->BindVertexArray(*vertex_array);
    gl->Disable(GL_CULL_FACE);
    gl->DepthMask(GL_FALSE);
    gl->Enable(GL_BLEND);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

bool orr_overlay_pass_draw_lines(OrrOverlayPass *pass, const OrrFrame *frame, OrrError *err) {
    OrrDevice *device = frame->device;
    const size_t stride = sizeof(OrrOverlayLine);
    for (size_t i = 0; i < ORR_COUNT(frame->picture->overlays); i++) {
        const OrrOverlay *overlay = frame->picture->overlays[i];
        if (!overlay || overlay->lines.used == 0)
            continue;
        if (!orr_programs_use(device, frame->programs, ORR_SHADER_LINE, 0, err))
            return false;
        begin_drawing(device, &pass->line_array);
        orr_stream_write(device, &pass->line_stream, GL_ARRAY_BUFFER, overlay->lines.base,
                         overlay->lines.used);
        orr_gl_attribute(device, 0, 3, stride, offsetof(OrrOverlayLine, from), 1);
        orr_gl_attribute(device, 1, 3, stride, offsetof(OrrOverlayLine, to), 1);
        orr_gl_attribute(device, 2, 4, stride, offsetof(OrrOverlayLine, color), 1);
        orr_gl_draw(device, GL_LINES, 2, overlay->lines.used / stride);
    }
    return true;
}

static void flush_quads(OrrOverlayPass *pass, OrrDevice *device) {
    if (pass->quads.count == 0)
        return;
    orr_stream_write(device, &pass->quad_stream, GL_ARRAY_BUFFER, pass->quads.items,
                     pass->quads.count * sizeof(OrrQuad));
    orr_gl_attribute(device, 0, 4, sizeof(OrrQuad), offsetof(OrrQuad, box), 1);
    orr_gl_attribute(device, 1, 4, sizeof(OrrQuad), offsetof(OrrQuad, color), 1);
    orr_gl_attribute(device, 2, 4, sizeof(OrrQuad), offsetof(OrrQuad, glyph), 1);
    orr_gl_attribute(device, 3, 1, sizeof(OrrQuad), offsetof(OrrQuad, shape), 1);
    orr_gl_bind_texture(device, ORR_UNIT_IMAGE, GL_TEXTURE_2D, pass->glyphs.atlas);
    orr_gl_draw(device, GL_TRIANGLE_STRIP, 4, pass->quads.count);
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

static void add_glyph(OrrOverlayPass *pass, OrrDevice *device, const OrrOverlayItem *item,
                      OrrGlyphDesc desc, float x, float baseline) {
    float zoom = fmaxf(item->size / ORR_MAX_GLYPH_SIZE, 1);
    float pen = roundf(x * ORR_GLYPH_STEPS) / ORR_GLYPH_STEPS;
    desc.size = (int)lrintf(item->size / zoom * ORR_GLYPH_STEPS);
    desc.shift = item->size < 48 ? (int)((pen - floorf(pen)) * ORR_GLYPH_STEPS) : 0;
    OrrGlyph glyph;
    while (!orr_glyphs_get(device, &pass->glyphs, desc, &glyph)) {
        flush_quads(pass, device);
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
                             const OrrOverlayItem *item, const OrrFont *font, const char *at,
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
            add_glyph(pass, frame->device, item, desc, x, baseline);
        x += orr_font_advance(font, desc.index) * item->size;
        before = desc.index;
    }
}

static bool add_text(OrrOverlayPass *pass, const OrrFrame *frame, const OrrOverlay *overlay,
                     const OrrOverlayItem *item, OrrError *err) {
    if (!(item->size >= 0.5F && item->size <= max_pixels) || item->text_length == 0)
        return true;
    const OrrFont *font = orr_glyphs_font(frame->device, &pass->glyphs, item->is_fixed_width, err);
    if (!font)
        return false;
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
    return true;
}

bool orr_overlay_pass_draw_items(OrrOverlayPass *pass, const OrrFrame *frame, bool is_opaque,
                                 OrrError *err) {
    OrrDevice *device = frame->device;
    pass->quads.count = 0;
    for (size_t i = 0; i < ORR_COUNT(frame->picture->overlays); i++) {
        const OrrOverlay *overlay = frame->picture->overlays[i];
        if (!overlay || overlay->items.used == 0)
            continue;
        if (!orr_programs_use(device, frame->programs, ORR_SHADER_QUAD,
                              is_opaque ? 0 : ORR_FEATURE(LINEAR_BLEND), err))
            return false;
        begin_drawing(device, &pass->quad_array);
        device->gl.Disable(GL_DEPTH_TEST);
        if (is_opaque)
            device->gl.Disable(GL_FRAMEBUFFER_SRGB);
        const OrrOverlayItem *items = (const OrrOverlayItem *)overlay->items.base;
        for (size_t j = 0; j < overlay->items.used / sizeof *items; j++) {
            if (items[j].kind == ORR_OVERLAY_PANEL)
                add_panel(pass, &items[j]);
            else if (!add_text(pass, frame, overlay, &items[j], err))
                return false;
        }
    }
    flush_quads(pass, device);
    return true;
}

void orr_overlay_pass_free(OrrDevice *device, OrrOverlayPass *pass) {
    orr_glyphs_free(device, &pass->glyphs);
    orr_stream_free(device, &pass->line_stream);
    orr_stream_free(device, &pass->quad_stream);
    orr_gl_delete(device, ORR_GL_VERTEX_ARRAY, &pass->line_array);
    orr_gl_delete(device, ORR_GL_VERTEX_ARRAY, &pass->quad_array);
    free(pass->quads.items);
    *pass = (OrrOverlayPass){0};
}
