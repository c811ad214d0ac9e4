#include "text/fallback.h"
#include "core/hash.h"

#include <stdlib.h>

typedef struct Candidate {
    OrrBytes file;
    OrrFace *face;
    bool has_been_read;
} Candidate;

struct OrrFallback {
    OrrSystemFonts *fonts;
    Candidate *candidates;
    size_t count;
};

OrrFallback *orr_fallback_create(void) {
    OrrFallback *fallback = orr_alloc(1, sizeof *fallback);
    fallback->fonts = orr_system_fonts_open(&fallback->count);
    fallback->candidates = orr_alloc(fallback->count + 1, sizeof(Candidate));
    return fallback;
}

void orr_fallback_destroy(OrrFallback *fallback) {
    if (!fallback)
        return;
    for (size_t i = 0; i < fallback->count; i++) {
        orr_face_close(fallback->candidates[i].face);
        orr_bytes_free(&fallback->candidates[i].file);
    }
    orr_system_fonts_close(fallback->fonts);
    free(fallback->candidates);
    free(fallback);
}

static void read_font(const OrrFallback *fallback, size_t number, Candidate *out) {
    OrrPath path;
    int index;
    OrrError ignored;
    out->has_been_read = true;
    if (orr_system_font_file(fallback->fonts, number, &path, &index) &&
        orr_file_read(path.text, ORR_MAX_FONT_MB * ORR_MB, &out->file, &ignored))
        out->face =
            orr_face_open(out->file, index, orr_hash_string((uint64_t)index, path.text), &ignored);
}

OrrFace *orr_fallback_find(OrrFallback *fallback, uint32_t code_point, OrrGlyphForms forms,
                           uint64_t *files_read) {
    for (size_t i = 0; i < fallback->count; i++) {
        Candidate *candidate = &fallback->candidates[i];
        if (!orr_system_font_may_have(fallback->fonts, i, code_point, forms))
            continue;
        *files_read += !candidate->has_been_read;
        if (!candidate->has_been_read)
            read_font(fallback, i, candidate);
        if (candidate->face && orr_face_has(candidate->face, code_point))
            return candidate->face;
    }
    return NULL;
}
