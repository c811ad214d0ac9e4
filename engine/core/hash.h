/* A 64-bit hash that is the same in every run. Good for tables and change detection, and not
 * cryptographic. */
#pragma once
#include "core/base.h"

static inline uint64_t orr_hash_mix(uint64_t hash, uint64_t value) {
    uint64_t x = (hash ^ value) * 0x9E3779B97F4A7C15ULL + 0x632BE59BD9B4E019ULL;
    x = (x ^ (x >> 32)) * 0xD6E8FEB86659FD93ULL;
    return x ^ (x >> 29);
}

uint64_t orr_hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t orr_hash_string(uint64_t hash, const char *string);
