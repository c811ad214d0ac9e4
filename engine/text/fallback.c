#include "text/fallback.h"
#include "core/hash.h"
#include "platform/files.h"
#include "platform/library.h"

#include <fontconfig/fontconfig.h>
#include <stdlib.h>

/* clang-format off */
#define FONTCONFIG(X)                                                                              \
    X(FcInitLoadConfigAndFonts) X(FcConfigDestroy) X(FcNameParse) X(FcPatternDestroy)             \
    X(FcConfigSubstitute) X(FcFontSort) X(FcFontSetDestroy) X(FcPatternGetCharSet)                \
    X(FcPatternGetString) X(FcPatternGetInteger) X(FcPatternGetBool) X(FcCharSetHasChar)
/* clang-format on */

typedef struct Candidate {
    OrrBytes file;
    OrrFace *face;
    bool has_been_read;
} Candidate;

struct OrrFallback {
    struct {
        FONTCONFIG(ORR_LIBRARY_MEMBER)
    } fc;
    FcConfig *config;
    FcFontSet *fonts; /* The likest to a plain sans serif first. */
    Candidate *candidates;
};

OrrFallback *orr_fallback_create(void) {
    OrrFallback *fallback = orr_alloc(1, sizeof *fallback);
    if (!ORR_LIBRARY_BIND(&fallback->fc, FONTCONFIG, "fontconfig", 1, &(OrrError){0}) ||
        !(fallback->config = fallback->fc.FcInitLoadConfigAndFonts()))
        return fallback;
    FcPattern *wanted = fallback->fc.FcNameParse((const FcChar8 *)"sans-serif:regular:roman");
    fallback->fc.FcConfigSubstitute(fallback->config, wanted, FcMatchPattern);
    fallback->fonts =
        fallback->fc.FcFontSort(fallback->config, wanted, FcFalse, NULL, &(FcResult){0});
    fallback->fc.FcPatternDestroy(wanted);
    if (fallback->fonts)
        fallback->candidates = orr_alloc((size_t)fallback->fonts->nfont + 1, sizeof(Candidate));
    return fallback;
}

void orr_fallback_destroy(OrrFallback *fallback) {
    if (fallback && fallback->fonts) {
        for (int i = 0; i < fallback->fonts->nfont; i++) {
            orr_face_close(fallback->candidates[i].face);
            orr_bytes_free(&fallback->candidates[i].file);
        }
        free(fallback->candidates);
        fallback->fc.FcFontSetDestroy(fallback->fonts);
    }
    if (fallback && fallback->config)
        fallback->fc.FcConfigDestroy(fallback->config);
    free(fallback);
}

/* A font that has both colours and outlines keeps its shapes in layers, which are not drawn. */
static bool may_have(const OrrFallback *fallback, FcPattern *font, uint32_t code_point,
                     OrrGlyphForms forms) {
    FcCharSet *letters;
    FcBool has_colors = FcFalse, has_outlines = FcFalse;
    if (fallback->fc.FcPatternGetCharSet(font, FC_CHARSET, 0, &letters) != FcResultMatch ||
        !fallback->fc.FcCharSetHasChar(letters, code_point))
        return false;
    fallback->fc.FcPatternGetBool(font, FC_COLOR, 0, &has_colors);
    fallback->fc.FcPatternGetBool(font, FC_OUTLINE, 0, &has_outlines);
    return has_colors != has_outlines && forms & (has_outlines ? ORR_OUTLINES : ORR_PICTURES);
}

static void read_font(const OrrFallback *fallback, FcPattern *font, Candidate *out) {
    FcChar8 *path;
    int index = 0;
    OrrError ignored;
    out->has_been_read = true;
    fallback->fc.FcPatternGetInteger(font, FC_INDEX, 0, &index);
    if (fallback->fc.FcPatternGetString(font, FC_FILE, 0, &path) == FcResultMatch &&
        orr_file_read((const char *)path, ORR_MAX_FONT_MB * ORR_MB, &out->file, &ignored))
        out->face = orr_face_open(out->file, index,
                                  orr_hash_string((uint64_t)index, (const char *)path), &ignored);
}

OrrFace *orr_fallback_find(OrrFallback *fallback, uint32_t code_point, OrrGlyphForms forms,
                           uint64_t *files_read) {
    for (int i = 0; fallback->fonts && i < fallback->fonts->nfont; i++) {
        Candidate *candidate = &fallback->candidates[i];
        if (!may_have(fallback, fallback->fonts->fonts[i], code_point, forms))
            continue;
        *files_read += !candidate->has_been_read;
        if (!candidate->has_been_read)
            read_font(fallback, fallback->fonts->fonts[i], candidate);
        if (candidate->face && orr_face_has(candidate->face, code_point))
            return candidate->face;
    }
    return NULL;
}
