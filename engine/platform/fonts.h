/* The system's fonts, the likest to a plain sans serif first. */
#pragma once
#include "platform/files.h"

typedef enum OrrGlyphForms { ORR_OUTLINES = 1, ORR_PICTURES = 2 } OrrGlyphForms;

typedef struct OrrSystemFonts OrrSystemFonts;

/* It may take a while, and may find none. */
OrrSystemFonts *orr_system_fonts_open(size_t *count);
void orr_system_fonts_close(OrrSystemFonts *fonts);
/* It reads no font, so true may be only a guess. */
bool orr_system_font_may_have(const OrrSystemFonts *fonts, size_t number, uint32_t code_point,
                              OrrGlyphForms forms);
/* `*index` is its place in that file. */
bool orr_system_font_file(const OrrSystemFonts *fonts, size_t number, OrrPath *path, int *index);
