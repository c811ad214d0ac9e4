/* Through Fontconfig, on Linux and macOS. */
#include "platform/fonts.h"
#include "platform/library.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>

/* clang-format off */
#define FONTCONFIG(X)                                                                              \
    X(FcInitLoadConfigAndFonts) X(FcConfigDestroy) X(FcNameParse) X(FcPatternDestroy)             \
    X(FcConfigSubstitute) X(FcFontSort) X(FcFontSetDestroy) X(FcPatternGetCharSet)                \
    X(FcPatternGetString) X(FcPatternGetInteger) X(FcPatternGetBool) X(FcCharSetHasChar)
/* clang-format on */

struct OrrSystemFonts {
    struct {
        FONTCONFIG(ORR_LIBRARY_MEMBER)
    } fc;
    FcConfig *config;
    FcFontSet *set;
};

OrrSystemFonts *orr_system_fonts_open(size_t *count) {
    OrrSystemFonts *fonts = orr_alloc(1, sizeof *fonts);
    *count = 0;
    if (!ORR_LIBRARY_BIND(&fonts->fc, FONTCONFIG, "fontconfig", 1, &(OrrError){0}) ||
        !(fonts->config = fonts->fc.FcInitLoadConfigAndFonts()))
        return fonts;
    FcPattern *wanted = fonts->fc.FcNameParse((const FcChar8 *)"sans-serif:regular:roman");
    fonts->fc.FcConfigSubstitute(fonts->config, wanted, FcMatchPattern);
    fonts->set = fonts->fc.FcFontSort(fonts->config, wanted, FcFalse, NULL, &(FcResult){0});
    fonts->fc.FcPatternDestroy(wanted);
    *count = fonts->set ? (size_t)fonts->set->nfont : 0;
    return fonts;
}

void orr_system_fonts_close(OrrSystemFonts *fonts) {
    if (fonts->set)
        fonts->fc.FcFontSetDestroy(fonts->set);
    if (fonts->config)
        fonts->fc.FcConfigDestroy(fonts->config);
    free(fonts);
}

/* A font that has both colours and outlines keeps its shapes in layers, which are not drawn. */
bool orr_system_font_may_have(const OrrSystemFonts *fonts, size_t number, uint32_t code_point,
                              OrrGlyphForms forms) {
    FcPattern *font = fonts->set->fonts[number];
    FcCharSet *letters;
    FcBool has_colors = FcFalse, has_outlines = FcFalse;
    if (fonts->fc.FcPatternGetCharSet(font, FC_CHARSET, 0, &letters) != FcResultMatch ||
        !fonts->fc.FcCharSetHasChar(letters, code_point))
        return false;
    fonts->fc.FcPatternGetBool(font, FC_COLOR, 0, &has_colors);
    fonts->fc.FcPatternGetBool(font, FC_OUTLINE, 0, &has_outlines);
    return has_colors != has_outlines && forms & (has_outlines ? ORR_OUTLINES : ORR_PICTURES);
}

bool orr_system_font_file(const OrrSystemFonts *fonts, size_t number, OrrPath *path, int *index) {
    FcChar8 *file;
    *index = 0;
    fonts->fc.FcPatternGetInteger(fonts->set->fonts[number], FC_INDEX, 0, index);
    return fonts->fc.FcPatternGetString(fonts->set->fonts[number], FC_FILE, 0, &file) ==
               FcResultMatch &&
           orr_path_join(path, ".", (const char *)file);
}
