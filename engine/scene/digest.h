/* A hash of what a world means, whatever indices and ids it happens to use. An entity stands for
 * its place in the order of creation, and an asset for its contents. */
#pragma once
#include "asset/store.h"
#include "world/world.h"

typedef struct OrrDigest {
    uint64_t hash;
    OrrWorld *world;
    OrrAssets *assets;
    uint32_t *ranks; /* By entity index, from 1. */
} OrrDigest;

/* Hashes every entity and setting. More may be added before `end`, which returns the hash. */
OrrDigest orr_digest_begin(OrrWorld *world, OrrAssets *assets);
uint64_t orr_digest_end(OrrDigest *digest);

void orr_digest_integer(OrrDigest *digest, uint64_t value);
void orr_digest_number(OrrDigest *digest, double value);
void orr_digest_bytes(OrrDigest *digest, const void *bytes, size_t size);
void orr_digest_string(OrrDigest *digest, const char *string);
void orr_digest_entity(OrrDigest *digest, OrrEntity entity); /* All stale ones are alike. */
void orr_digest_asset(OrrDigest *digest, OrrAssetId id);
