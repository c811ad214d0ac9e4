#include "text/fonts.h"
#include "core/map.h"
#include "core/text.h"
#include "platform/files.h"
#include "text/fallback.h"

#include <stdlib.h>

struct OrrFonts {
    const char *data_dir;
    const OrrLog *log;
    OrrBytes files[ORR_BUILTIN_FONT_COUNT];
    OrrFace *builtins[ORR_BUILTIN_FONT_COUNT];
    OrrFallback *fallback;
    ORR_ARRAY(OrrFace *) found;
    OrrMap emoji, by_letter; /* A place in `found`, from 1. */
    OrrMap warned;           /* By script. */
    uint64_t files_read;
};

OrrFonts *orr_fonts_create(const char *data_dir, const OrrLog *log) {
    OrrFonts *fonts = orr_alloc(1, sizeof *fonts);
    *fonts = (OrrFonts){data_dir, log};
    return fonts;
}

void orr_fonts_destroy(OrrFonts *fonts) {
    for (int i = 0; i < ORR_BUILTIN_FONT_COUNT; i++) {
        orr_face_close(fonts->builtins[i]);
        orr_bytes_free(&fonts->files[i]);
    }
    orr_fallback_destroy(fonts->fallback);
    free((void *)fonts->found.items);
    orr_map_free(&fonts->by_letter);
    orr_map_free(&fonts->emoji);
    orr_map_free(&fonts->warned);
    free(fonts);
}

OrrFace *orr_fonts_builtin(OrrFonts *fonts, OrrBuiltinFont which, OrrError *err) {
    static const char *const names[] = {"fonts/DejaVuSans.ttf", "fonts/DejaVuSans-Bold.ttf",
                                        "fonts/DejaVuSansMono.ttf"};
    if (fonts->builtins[which])
        return fonts->builtins[which];
    OrrPath path = {""};
    orr_path_join(&path, fonts->data_dir, names[which]);
    orr_bytes_free(&fonts->files[which]);
    if (orr_file_read(path.text, ORR_MAX_FONT_MB * ORR_MB, &fonts->files[which], err) &&
        (fonts->builtins[which] = orr_face_open(fonts->files[which], 0, which + 1, err)))
        fonts->files_read++;
    else
        orr_error_prefix(err, "font '%s'", path.text);
    return fonts->builtins[which];
}

static OrrFace *search_system(OrrFonts *fonts, uint32_t code_point, OrrGlyphForms forms) {
    fonts->files_read += !fonts->fallback;
    fonts->fallback = fonts->fallback ? fonts->fallback : orr_fallback_create();
    return orr_fallback_find(fonts->fallback, code_point, forms, &fonts->files_read);
}

/* Our own font has some emoji, but with no colour. */
static bool is_emoji(uint32_t code_point) {
    return code_point >= 0x1F300 && code_point < 0x1FB00;
}

/* Returns its place in `found`, from 1. */
static uint64_t remember(OrrFonts *fonts, OrrFace *face) {
    ORR_PUSH(fonts->found, face);
    return fonts->found.count;
}

OrrFace *orr_fonts_emoji(OrrFonts *fonts, uint32_t code_point) {
    uint64_t *place = orr_map_at(&fonts->emoji, code_point + 1);
    if (!*place)
        *place = remember(fonts, search_system(fonts, code_point, ORR_PICTURES));
    return fonts->found.items[*place - 1];
}

static OrrFace *search(OrrFonts *fonts, uint32_t code_point, bool needs_outlines) {
    OrrFace *own = orr_fonts_builtin(fonts, ORR_BUILTIN_SANS, &(OrrError){0});
    OrrFace *found =
        is_emoji(code_point) && !needs_outlines ? orr_fonts_emoji(fonts, code_point) : NULL;
    if (found)
        return found;
    if (own && orr_face_has(own, code_point))
        return own;
    return search_system(fonts, code_point, ORR_OUTLINES | (needs_outlines ? 0 : ORR_PICTURES));
}

OrrFace *orr_fonts_choose(OrrFonts *fonts, OrrFace *first, uint32_t code_point,
                          bool needs_outlines) {
    bool is_usable = first != fonts->builtins[ORR_BUILTIN_SANS] || !is_emoji(code_point);
    if (is_usable && orr_face_has(first, code_point) &&
        (!needs_outlines || orr_face_has_outlines(first)))
        return first;
    uint64_t *place = orr_map_at(&fonts->by_letter, (uint64_t)code_point << 1 | needs_outlines);
    if (!*place)
        *place = remember(fonts, search(fonts, code_point, needs_outlines));
    return fonts->found.items[*place - 1];
}

void orr_fonts_warn_of_missing(OrrFonts *fonts, OrrFace *first, const char *text, size_t length,
                               bool needs_outlines) {
    bool has_warned = false;
    for (const char *at = text, *end = text + length; at < end;) {
        const char *letter = at;
        uint32_t code_point = orr_utf8_next(&at, end);
        if (code_point < 0xA0 || orr_fonts_choose(fonts, first, code_point, needs_outlines))
            continue;
        OrrLetterClass class = orr_face_classify(first, code_point);
        if (class.is_joined || (*orr_map_at(&fonts->warned, class.script))++ || has_warned)
            continue;
        has_warned = true;
        orr_log(
            fonts->log, ORR_LOG_WARNING,
            "orrery: warning: no font has the letter '%.*s' (U+%04X)%s, so it is drawn as a box; "
            "install a font that has, or name one with `font`",
            (int)(at - letter), letter, code_point, needs_outlines ? " as an outline" : "");
    }
}

uint64_t orr_fonts_files_read(const OrrFonts *fonts) {
    return fonts->files_read;
}
