#include "text/line_breaks.h"

#include <uchar.h>

static bool is_among(uint32_t code_point, const char32_t *letters) {
    while (*letters && *letters != code_point)
        letters++;
    return *letters;
}

/* Chinese and Japanese have no spaces, and break nearly anywhere. So do emoji. */
static bool is_ideographic(uint32_t c) {
    return (c >= 0x2E80 && c < 0xA000) || (c >= 0xF900 && c < 0xFB00) ||
           (c >= 0xFF01 && c < 0xFFA0) || (c >= 0x1F300 && c < 0x40000);
}

bool orr_is_breaking_space(uint32_t code_point) {
    return code_point == ' ' || code_point == '\t' || code_point == 0x3000 ||
           (code_point >= 0x2000 && code_point <= 0x200B && code_point != 0x2007);
}

bool orr_may_break_between(uint32_t before, uint32_t after) {
    static const char32_t closers[] =
        U"!),.:;?]}»’”…、。〉》」』】〕〜・ー々ゝゞヽヾ！），．：；？］｝"
        U"ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ";
    static const char32_t openers[] = U"([{«‘“〈《「『【〔（［｛\u200D";
    if (orr_is_breaking_space(after) || is_among(after, closers) || is_among(before, openers))
        return false;
    return orr_is_breaking_space(before) || is_ideographic(before) || is_ideographic(after) ||
           (is_among(before, U"-‐–—") && (after < '0' || after > '9'));
}
