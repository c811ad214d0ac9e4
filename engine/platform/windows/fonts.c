/* The fonts that come with Windows, which between them have nearly every script. */
#include "platform/fonts.h"
#include "platform/windows/win32.h"

#include <stdlib.h>

static const struct {
    const char *file;
    uint32_t first, last; /* What it is worth reading for. */
} known[] = {{"segoeui.ttf", 0, 0x2FFF},        {"arial.ttf", 0, 0xFEFF},
             {"Nirmala.ttf", 0x900, 0xDFF},     {"Nirmala.ttc", 0x900, 0xDFF},
             {"LeelawUI.ttf", 0xE00, 0x1A1F},   {"YuGothR.ttc", 0x3040, 0x30FF},
             {"malgun.ttf", 0xAC00, 0xD7FF},    {"msyh.ttc", 0x2E80, 0xFFEF},
             {"YuGothR.ttc", 0x2E80, 0x2FFFF},  {"msgothic.ttc", 0x2E80, 0xFFEF},
             {"simsun.ttc", 0x2E80, 0xFFEF},    {"malgun.ttf", 0x1100, 0x318F},
             {"seguisym.ttf", 0x2000, 0x1FFFF}, {"seguiemj.ttf", 0x2000, 0x1FFFF},
             {"ebrima.ttf", 0x700, 0x1FFFF},    {"gadugi.ttf", 0x13A0, 0x18FF},
             {"mmrtext.ttf", 0x1000, 0x109F},   {"himalaya.ttf", 0xF00, 0xFFF},
             {"monbaiti.ttf", 0x1800, 0x18AF},  {"mvboli.ttf", 0x780, 0x7BF},
             {"seguihis.ttf", 0x700, 0x1FFFF},  {"simsunb.ttf", 0x20000, 0x2FFFF}};

struct OrrSystemFonts {
    OrrPath folder;
};

OrrSystemFonts *orr_system_fonts_open(size_t *count) {
    OrrSystemFonts *fonts = orr_alloc(1, sizeof *fonts);
    OrrWidePath windows;
    bool is_found = GetWindowsDirectoryW(windows.text, ORR_PATH_MAX) &&
                    orr_narrow_path(&fonts->folder, windows.text) &&
                    orr_path_join(&fonts->folder, fonts->folder.text, "Fonts");
    *count = is_found ? ORR_COUNT(known) : 0;
    return fonts;
}

void orr_system_fonts_close(OrrSystemFonts *fonts) {
    free(fonts);
}

bool orr_system_font_may_have(ORR_UNUSED const OrrSystemFonts *fonts, size_t number,
                              uint32_t code_point, OrrGlyphForms forms) {
    return forms & ORR_OUTLINES && code_point >= known[number].first &&
           code_point <= known[number].last;
}

bool orr_system_font_file(const OrrSystemFonts *fonts, size_t number, OrrPath *path, int *index) {
    *index = 0;
    return orr_path_join(path, fonts->folder.text, known[number].file);
}
