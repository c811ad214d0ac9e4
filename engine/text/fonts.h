/* The fonts that text can be set in: the engine's own, and behind them the system's. */
#pragma once
#include "core/log.h"
#include "text/face.h"

typedef enum OrrBuiltinFont {
    ORR_BUILTIN_SANS,
    ORR_BUILTIN_BOLD,
    ORR_BUILTIN_MONO,
    ORR_BUILTIN_FONT_COUNT
} OrrBuiltinFont;

typedef struct OrrFonts OrrFonts;

/* Nothing is loaded until it is needed. `data_dir` holds fonts/. It and `log` must outlive them. */
OrrFonts *orr_fonts_create(const char *data_dir, const OrrLog *log);
void orr_fonts_destroy(OrrFonts *fonts);

OrrFace *orr_fonts_builtin(OrrFonts *fonts, OrrBuiltinFont which, OrrError *err);
/* `first` if it has the letter, else the engine's font or one of the system's; else NULL. */
OrrFace *orr_fonts_choose(OrrFonts *fonts, OrrFace *first, uint32_t code_point,
                          bool needs_outlines);
/* One of the system's that has it as a picture, or NULL. */
OrrFace *orr_fonts_emoji(OrrFonts *fonts, uint32_t code_point);
/* Warns if the text has a letter that is in no font: once for each script. */
void orr_fonts_warn_of_missing(OrrFonts *fonts, OrrFace *first, const char *text, size_t length,
                               bool needs_outlines);
/* Goes up with work that is slow, but is done only once. */
uint64_t orr_fonts_files_read(const OrrFonts *fonts);
