#include "render/resources/srgb.h"

#include <math.h>

void orr_srgb_tables_init(OrrSrgbTables *tables) {
    for (int i = 0; i <= ORR_SRGB_STEPS + 1; i++)
        tables->linear[i] = orr_srgb_to_linear((float)ORR_MIN(i, ORR_SRGB_STEPS) / ORR_SRGB_STEPS);
    int word = 0;
    for (int byte = 0; byte < 256; byte++) {
        tables->word_of_byte[byte] =
            (uint16_t)lrintf(orr_srgb_to_linear((float)byte / 255) * 65535);
        float limit = orr_srgb_to_linear(((float)byte + 0.5F) / 255) * 65535;
        for (; word < 65536 && (byte == 255 || (float)word < limit); word++)
            tables->byte_of_word[word] = (uint8_t)byte;
    }
}
