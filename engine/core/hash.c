#include "core/hash.h"

#include <string.h>

uint64_t orr_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *at = bytes;
    uint64_t word = 0;
    hash = orr_hash_mix(hash, size);
    for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = orr_hash_mix(hash, word);
    }
    word = 0;
    if (size)
        memcpy(&word, at, size);
    return orr_hash_mix(hash, word);
}

uint64_t orr_hash_string(uint64_t hash, const char *string) {
    return orr_hash_bytes(hash, string, strlen(string));
}
