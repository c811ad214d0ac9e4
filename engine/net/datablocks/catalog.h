/* A server's datablocks: the assets that clients need, each with a number that is never used again.
 * It follows the stores by comparing, so a reload and a rewind need tell it nothing. */
#pragma once
#include "asset/store.h"
#include "net/transport/protocol.h"

typedef struct OrrServedFile {
    char *name; /* Empty if it is generated. */
    OrrBytes bytes;
    uint8_t hash[ORR_HASH_BYTES];
} OrrServedFile;

/* One version of a datablock. It lasts while the catalog or a transfer holds it. */
typedef struct OrrDatablock {
    uint32_t number, references;
    uint64_t revision; /* The catalog's, when this version came. */
    uint64_t hash;     /* Of the asset. */
    const OrrAssetKind *kind;
    OrrBlockSource source;
    uint32_t kind_number;
    char *name;
    ORR_ARRAY(OrrServedFile) files;
} OrrDatablock;

void orr_datablock_release(OrrDatablock *block);

/* Zeroed is empty. */
typedef struct OrrCatalog {
    ORR_ARRAY(OrrDatablock *) blocks; /* By rising number. */
    ORR_ARRAY(uint32_t) numbers;      /* By the scene's OrrAssetId; 0 for one that is not served. */
    ORR_ARRAY(bool) is_withheld;      /* Likewise. */
    ORR_ARRAY(uint64_t) reviewed; /* Likewise: the hash of the version that was last asked about. */
    bool has_renumbered;          /* In the last update, an id came to stand for another. */
    uint32_t next_number;
    uint64_t revision, stores_hash;
    uint64_t script_revision, script_hash; /* Of the client script and the files that it names. */
    OrrPath client_script;
} OrrCatalog;

typedef struct OrrAssetUse {
    bool (*is_used)(void *user, OrrAssetId id);
    void (*before_review)(void *user);
    void *user;
} OrrAssetUse;

/* Withholds each new asset of the scene's that is not in use or, with `reviews_all`, each that is
 * not. It stops withholding those that are. */
void orr_catalog_withhold(OrrCatalog *catalog, OrrAssets *scene, OrrAssetUse use, bool reviews_all);
/* Of `scene` it takes all but scripts, data and what is withheld; of `client`, which may be NULL,
 * everything. */
void orr_catalog_update(OrrCatalog *catalog, OrrAssets *scene, OrrAssets *client,
                        const char *client_script);
void orr_catalog_free(OrrCatalog *catalog);

/* Built-in assets have their ids for numbers. */
uint32_t orr_catalog_number(const OrrCatalog *catalog, OrrAssetId id);
