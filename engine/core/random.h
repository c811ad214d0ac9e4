/* Random numbers by xoshiro256** (Blackman and Vigna). Seeding and scaling follow Lua 5.4, so that
 * a seeded script draws what it would in the stock interpreter. */
#pragma once
#include "core/base.h"

typedef struct OrrRandom {
    uint64_t words[4];
} OrrRandom;

OrrRandom orr_random_seeded(uint64_t first, uint64_t second);
uint64_t orr_random_bits(OrrRandom *random);
double orr_random_unit(OrrRandom *random); /* In [0, 1). */
/* In [0, most], starting from `bits`, which the caller has just drawn. */
uint64_t orr_random_reduce(OrrRandom *random, uint64_t bits, uint64_t most);
