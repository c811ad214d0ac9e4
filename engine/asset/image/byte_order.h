/* Private to asset/. Unsigned numbers of up to four bytes, as files store them. */
#pragma once
#include "core/base.h"

static inline uint32_t orr_big_endian(const uint8_t *bytes, int count) {
    uint32_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

static inline uint32_t orr_little_endian(const uint8_t *bytes, int count) {
    uint32_t value = 0;
    for (int i = count - 1; i >= 0; i--)
        value = value << 8 | bytes[i];
    return value;
}
