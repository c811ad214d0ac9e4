#include "core/random.h"

static uint64_t rotate(uint64_t value, int count) {
    return value << count | value >> (64 - count);
}

uint64_t orr_random_bits(OrrRandom *random) {
    uint64_t *s = random->words, result = rotate(s[1] * 5, 7) * 9;
    uint64_t c = s[2] ^ s[0], d = s[3] ^ s[1];
    *random = (OrrRandom){{s[0] ^ d, s[1] ^ c, c ^ s[1] << 17, rotate(d, 45)}};
    return result;
}

OrrRandom orr_random_seeded(uint64_t first, uint64_t second) {
    OrrRandom random = {{first, 0xFF, second, 0}};
    for (int i = 0; i < 16; i++)
        orr_random_bits(&random);
    return random;
}

double orr_random_unit(OrrRandom *random) {
    return (double)(orr_random_bits(random) >> 11) * 0x1p-53;
}

uint64_t orr_random_reduce(OrrRandom *random, uint64_t bits, uint64_t most) {
    uint64_t mask = most ? UINT64_MAX >> __builtin_clzll(most) : 0;
    while ((bits & mask) > most)
        bits = orr_random_bits(random);
    return bits & mask;
}
