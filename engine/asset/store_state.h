/* Private to the files that implement asset/store.h. */
#pragma once
#include "asset/store.h"
#include "core/map.h"

/* The part that is in the simulation. */
typedef struct OrrAssetTable {
    size_t bytes, count;             /* Of the versions below, */
    size_t swept_bytes, swept_count; /* and as the last sweep left them. */
    OrrAssetId end, first_free;      /* No id below `first_free` is free. */
    uint64_t epoch, accepted_epoch;  /* Of the lookups: now, and at the last reload. */
    OrrAsset *versions[];
} OrrAssetTable;

struct OrrAssets {
    const OrrRoots *roots;
    const OrrLog *log;
    const OrrDrafts *drafts;
    OrrTypesetter *typesetter;
    OrrArena arena;
    OrrAssetTable *table;
    ORR_ARRAY(const OrrAssetKind *) kinds;
    OrrMap ids; /* By kind, and path or name. It is made again from the table after a restore or a
                   sweep. */
    OrrAsset *builtins[ORR_FIRST_LOADED_ASSET];
    bool builtin_failed[ORR_FIRST_LOADED_ASSET];
    OrrPack aliases;
    OrrLookups lookups; /* Not in use while it has no roots. */
    uint64_t retry_round, disk_reads, revision;
    bool has_failures, has_losses;
    OrrMap files_read; /* By the hash of a path. */
};

size_t orr_assets_room_left(const OrrAssets *assets);
/* Takes the caller's reference. */
bool orr_assets_add(OrrAssets *assets, OrrAsset *version, OrrAssetId *out, OrrError *err);
