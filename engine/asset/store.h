/* The assets that a simulation names, by id. Which version an id stands for is part of the
 * simulation, so it lives in an arena; the versions themselves are outside. */
#pragma once
#include "asset/asset.h"
#include "asset/drafts.h"
#include "asset/files/roots.h"
#include "asset/limits.h"
#include "asset/lookups.h"
#include "asset/mesh/primitives.h"
#include "core/arena.h"
#include "core/log.h"
#include "reflect/value.h"
#include "text/layout.h"

/* Built-in assets have fixed ids, and are made when first asked for. */
#define ORR_PRIMITIVE_ASSET(primitive) ((OrrAssetId)(primitive) + 1)
#define ORR_DEFAULT_ENVIRONMENT ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_COUNT)
#define ORR_SKY_ENVIRONMENT (ORR_DEFAULT_ENVIRONMENT + 1) /* Empty: the renderer makes it. */

typedef struct OrrAssets OrrAssets;

/* `roots` and `log` must outlive the store. */
OrrAssets *orr_assets_create(const OrrRoots *roots, const OrrLog *log, OrrError *err);
/* Kinds are numbered in the order added, after the built-in ones. Past the last, it gives NULL. */
void orr_assets_add_kind(OrrAssets *assets, const OrrAssetKind *kind);
const OrrAssetKind *orr_assets_kind(const OrrAssets *assets, size_t number);
/* From now on, a text that has a draft is read from that. They must outlive the store. */
void orr_assets_use_drafts(OrrAssets *assets, const OrrDrafts *drafts);
/* From now on, it remembers where names led; see asset/lookups.h. */
void orr_assets_cache_lookups(OrrAssets *assets);
/* A name that has failed is tried on the disk again, once, whenever `round` has gone up. It is
 * tried every time with ORR_ALWAYS_RETRY, as at first, and never with 0. Returns the old round. */
#define ORR_ALWAYS_RETRY UINT64_MAX
uint64_t orr_assets_retry_failures(OrrAssets *assets, uint64_t round);
bool orr_assets_have_failures(const OrrAssets *assets);
void orr_assets_destroy(OrrAssets *assets);
void orr_assets_list_arenas(OrrAssets *assets, OrrArenaList *list);

/* The version that an id stands for now, borrowed. NULL for 0, and for a built-in asset whose file
 * is missing, which is logged once. Not for use from the job pool's threads. */
OrrAsset *orr_assets_get(OrrAssets *assets, OrrAssetId id);
const char *orr_assets_name(OrrAssets *assets, OrrAssetId id); /* "none" for 0. */
const char *orr_builtin_asset_name(OrrAssetId id);             /* "" for any other. */

/* For all of the simulation's text. */
OrrTypesetter *orr_assets_typesetter(OrrAssets *assets);
OrrFace *orr_assets_face(OrrAssets *assets, OrrAssetId font, OrrBuiltinFont otherwise,
                         OrrError *err);

/* Finds an asset by a built-in name or by its path, as named in the file `from` (which may be
 * NULL). A file is read once. The error names the asset. */
bool orr_assets_load(OrrAssets *assets, const OrrAssetKind *kind, const char *from,
                     const char *name, OrrAssetId *out, OrrError *err);
/* If the roots keep files: the names that have led to a file of another name, as they do through a
 * link or out of the scene's folder. */
const OrrPack *orr_assets_aliases(const OrrAssets *assets);
/* The id of a loaded asset, or 0. One that has a file of its own goes by its absolute path. */
OrrAssetId orr_assets_find_named(const OrrAssets *assets, const OrrAssetKind *kind,
                                 const char *name);
/* The id of a text that has been loaded, by its absolute path; or 0. */
OrrAssetId orr_assets_find_text(const OrrAssets *assets, const char *path);
/* A text, by its absolute path, that is empty whenever there is no such file. */
bool orr_assets_load_optional(OrrAssets *assets, const char *path, OrrAssetId *out, OrrError *err);
/* The id of one of a loaded model's parts, or 0 if it has no such part. */
OrrAssetId orr_assets_find_part(const OrrAssets *assets, const OrrAsset *model, size_t part);
/* A text that the engine wrote, as if it were a file of that name in the scene's folder. */
bool orr_assets_add_text(OrrAssets *assets, const char *name, const char *text, OrrAssetId *out,
                         OrrError *err);
/* Both take the contents, even on failure. Equal contents get one id. */
bool orr_assets_add_texture(OrrAssets *assets, OrrImage *image, OrrAssetId *out, OrrError *err);
bool orr_assets_add_mesh(OrrAssets *assets, OrrGeometry *geometry, OrrAssetId *out, OrrError *err);
/* Likewise, from what a file of a kind that keeps its bytes would hold. */
bool orr_assets_add_bytes(OrrAssets *assets, const OrrAssetKind *kind, OrrBytes *file,
                          OrrAssetId *out, OrrError *err);
/* Fails if that many more bytes would be over the limit. */
bool orr_assets_check_room(const OrrAssets *assets, size_t size, OrrError *err);

/* Whether enough has been added since the last sweep to make another worth its cost. */
bool orr_assets_want_sweep(const OrrAssets *assets);
void orr_assets_put_off_sweep(OrrAssets *assets); /* What is there now is no reason for one. */
/* Drops what `is_used` denies. Texts stay, since they are what is watched for changes, and so do
 * files of a kind that stays loaded, and the parts of a model that stays. */
void orr_assets_sweep(OrrAssets *assets, bool (*is_used)(void *user, OrrAssetId id), void *user);

void orr_assets_remove(OrrAssets *assets, OrrAssetId id); /* One that has no file. */

/* The ids from ORR_FIRST_LOADED_ASSET up to this are the ones that can change. Some are free. */
#define ORR_FIRST_LOADED_ASSET (ORR_SKY_ENVIRONMENT + 1)
OrrAssetId orr_assets_end(const OrrAssets *assets);

/* Steps through those that are not free. Zeroed, it is before the first. */
typedef struct OrrAssetCursor {
    OrrAssetId id;
    OrrAsset *asset;
} OrrAssetCursor;
bool orr_assets_next(const OrrAssets *assets, OrrAssetCursor *at);

/* Reads an asset's file again. `*out` is a new version, which the caller releases, or NULL if the
 * file is as it was. The error names the asset. */
bool orr_assets_read_again(OrrAssets *assets, OrrAssetId id, OrrAsset **out, OrrError *err);
/* Likewise from another path, which a repointed link or the like has put in place of its own. */
bool orr_assets_read_moved(OrrAssets *assets, OrrAssetId id, const char *path, OrrAsset **out,
                           OrrError *err);
/* Looks names up again, within the scope. If the answers are not
 * those that the store last accepted, it adds to `moves`, and returns true; `*matters` is then
 * whether a script could tell. */
bool orr_assets_look_again(OrrAssets *assets, OrrLookupScope scope, OrrMoves *moves, bool *matters);
/* Goes by those answers from now on. Call it once the assets that moved have been replaced. */
void orr_assets_accept_lookups(OrrAssets *assets);
/* Changes whenever a name may have come to lead to another asset. */
uint64_t orr_assets_lookup_epoch(const OrrAssets *assets);
/* Retains it. A model's parts take the places of the old version's. */
void orr_assets_replace(OrrAssets *assets, OrrAssetId id, OrrAsset *version);
/* Both of those, for every file that can be read. Only for when no script is set up. */
void orr_assets_refresh(OrrAssets *assets);
/* Goes up whenever an id that is in use may have come to stand for another version. */
uint64_t orr_assets_revision(const OrrAssets *assets);
/* Goes up whenever the answer to a script depended on the disk, in a way that is not recorded. */
uint64_t orr_assets_disk_reads(const OrrAssets *assets);
/* Whether an asset has ever come from that file, by its real path. */
bool orr_assets_have_read(const OrrAssets *assets, const char *path);
/* Whether a model has ever been read without one of its images, which was logged as an error. */
bool orr_assets_have_losses(const OrrAssets *assets);

/* The versions that the store named at some moment, kept alive for a snapshot. */
typedef ORR_ARRAY(OrrAsset *) OrrAssetPins;

OrrAssetPins orr_assets_pin(const OrrAssets *assets);
void orr_assets_unpin(OrrAssetPins *pins);
/* Call these around restoring the store's arenas from a snapshot whose versions are pinned. */
void orr_assets_begin_restore(OrrAssets *assets);
void orr_assets_end_restore(OrrAssets *assets);
