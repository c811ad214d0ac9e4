/* The sRGB curve from tables, for loops over many colours. */
#pragma once
#include "core/math.h"

enum { ORR_SRGB_STEPS = 255 * 4 };

typedef struct OrrSrgbTables {
    float linear[ORR_SRGB_STEPS + 2];
    uint16_t word_of_byte[256]; /* Words are linear, from 0 to 65535. */
    uint8_t byte_of_word[65536];
} OrrSrgbTables;

void orr_srgb_tables_init(OrrSrgbTables *tables);

/* Within a millionth of orr_srgb_to_linear. */
static inline float orr_srgb_decode(const OrrSrgbTables *tables, float value) {
    if (ORR_UNLIKELY(!(value >= 0 && value <= 1)))
        return orr_srgb_to_linear(value);
    float place = value * ORR_SRGB_STEPS;
    int step = (int)place;
    const float *ends = &tables->linear[step];
    return ends[0] + (ends[1] - ends[0]) * (place - (float)step);
}
