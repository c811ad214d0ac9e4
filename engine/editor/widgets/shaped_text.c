#include "editor/widgets/shaped_text.h"
#include "core/hash.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_IMAGES = 2048 };

static const float height_in_ems = 1.164F; /* Of the built-in fonts. */

static const OrrTextLayout *lay_out(OrrShapedText *shaped, OrrLineDesc desc) {
    static const OrrTextLayout nothing = {0};
    OrrFace *face =
        orr_fonts_builtin(orr_typesetter_fonts(shaped->typesetter), desc.font, &(OrrError){0});
    return face ? orr_typeset(shaped->typesetter,
                              &(OrrLayoutDesc){desc.text, (size_t)(desc.end - desc.text), face})
                : &nothing;
}

float orr_shaped_text_width(OrrShapedText *shaped, OrrLineDesc desc) {
    return lay_out(shaped, desc)->width * desc.height / height_in_ems;
}

static OrrShapedImage make_image(OrrShapedText *shaped, OrrFace *face, OrrGlyphDesc desc) {
    OrrGlyphImage *glyph = &shaped->pixels;
    orr_face_rasterise(face, desc, glyph);
    if (!glyph->width)
        return (OrrShapedImage){0};
    for (size_t i = 0; i < (size_t)glyph->width * (size_t)glyph->height; i++) {
        uint8_t *pixel = &glyph->pixels.items[4 * i];
        for (int part = 0; part < 3; part++)
            pixel[part] = pixel[3] ? (uint8_t)ORR_MIN(pixel[part] * 255 / pixel[3], 255) : 255;
    }
    return (OrrShapedImage){orr_renderer_add_image(shaped->renderer, glyph->width, glyph->height,
                                                   glyph->pixels.items, false),
                            (float)glyph->left,
                            (float)glyph->top,
                            (float)glyph->width,
                            (float)glyph->height,
                            glyph->has_colors};
}

void orr_shaped_text_place(OrrShapedText *shaped, OrrLineDesc desc) {
    const OrrTextLayout *layout = lay_out(shaped, desc);
    float em = desc.height / height_in_ems, top = (desc.height - ORR_LINE_HEIGHT * em) / 2;
    shaped->line.count = 0;
    for (size_t i = 0; i < layout->glyphs.count; i++) {
        const OrrPlacedGlyph *placed = &layout->glyphs.items[i];
        float pen = roundf(placed->x * em * 2) / 2;
        OrrGlyphDesc glyph = {placed->index, em, pen - floorf(pen)};
        uint64_t *place = orr_map_at(
            &shaped->by_glyph, orr_hash_bytes(orr_face_id(placed->face), &glyph, sizeof glyph));
        if (!*place) {
            ORR_PUSH(shaped->glyphs, make_image(shaped, placed->face, glyph));
            *place = shaped->glyphs.count;
        }
        OrrShapedImage image = shaped->glyphs.items[*place - 1];
        image.x += floorf(pen);
        image.y += ceilf(top + placed->y * em);
        if (image.image)
            ORR_PUSH(shaped->line, image);
    }
}

static void forget_images(OrrShapedText *shaped) {
    while (shaped->glyphs.count)
        orr_renderer_remove_image(shaped->renderer,
                                  shaped->glyphs.items[--shaped->glyphs.count].image);
    orr_map_clear(&shaped->by_glyph);
}

void orr_shaped_text_trim(OrrShapedText *shaped) {
    if (shaped->glyphs.count > MOST_IMAGES)
        forget_images(shaped);
}

void orr_shaped_text_free(OrrShapedText *shaped) {
    forget_images(shaped);
    orr_typesetter_destroy(shaped->typesetter);
    orr_map_free(&shaped->by_glyph);
    free(shaped->glyphs.items);
    free(shaped->line.items);
    free(shaped->pixels.pixels.items);
}
