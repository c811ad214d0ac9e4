/* Finds the file that a name leads to, and reads it into the store. */
#include "asset/load.h"
#include "asset/model_loader.h"
#include "asset/store_state.h"
#include "core/hash.h"
#include "core/suggest.h"

#include <string.h>

void orr_assets_use_drafts(OrrAssets *assets, const OrrDrafts *drafts) {
    assets->drafts = drafts;
}

void orr_assets_cache_lookups(OrrAssets *assets) {
    assets->lookups.roots = assets->roots;
    assets->lookups.loaded = &assets->ids;
}

uint64_t orr_assets_retry_failures(OrrAssets *assets, uint64_t round) {
    uint64_t old = assets->retry_round;
    assets->retry_round = round;
    return old;
}

bool orr_assets_have_failures(const OrrAssets *assets) {
    return assets->has_failures;
}

/* Those that a reload brought are added when the model is next asked for. */
static bool add_parts(OrrAssets *assets, const OrrAsset *model, OrrError *err) {
    OrrAssetId id;
    for (size_t i = 0; i < model->parts.count; i++)
        if (model->parts.items[i] && !orr_assets_find_part(assets, model, i) &&
            !orr_assets_add(assets, orr_asset_retain(model->parts.items[i]), &id, err))
            return false;
    return true;
}

static const char *draft_of(const OrrAssets *assets, const OrrAssetKind *kind, const char *path) {
    return kind == ORR_ASSET_TEXT && assets->drafts ? orr_drafts_get(assets->drafts, path) : NULL;
}

static OrrAsset *text_unless_same(const char *path, const char *name, const char *text,
                                  const OrrAsset *old) {
    bool is_same = old && old->hash == orr_hash_bytes(0, text, strlen(text));
    return is_same ? NULL : orr_asset_from_text(path, name, text);
}

static bool read_version(OrrAssets *assets, const OrrAssetKind *kind, const char *path,
                         const char *name, const OrrAsset *old, OrrAsset **out, OrrError *err) {
    const char *draft = draft_of(assets, kind, path);
    if (draft) {
        *out = text_unless_same(path, name, draft, old);
        return true;
    }
    size_t room = orr_assets_room_left(assets) + (old ? old->size : 0);
    for (size_t i = 0; old && i < old->parts.count; i++)
        room += orr_assets_find_part(assets, old, i) ? old->parts.items[i]->size : 0;
    if (!(kind->decode ? orr_asset_read : orr_model_file_read)(assets->roots, kind, path, name, old,
                                                               room, out, err))
        return false;
    const OrrModel *model = *out ? (*out)->model : NULL;
    for (size_t i = 0; *out && i < (*out)->warnings.count; i++)
        orr_log(assets->log, ORR_LOG_WARNING, "orrery: warning: %s '%s': %s", kind->name, name,
                (*out)->warnings.items[i]);
    for (size_t i = 0; model && i < model->losses.count; i++)
        orr_log(assets->log, ORR_LOG_ERROR, "orrery: model '%s' is shown without %s", name,
                model->losses.items[i]);
    assets->has_losses |= model && model->losses.count;
    return true;
}

static bool find_shape(const char *name, OrrAssetId *out, OrrError *err) {
    OrrSuggestion suggestion = {.wrong = name};
    for (*out = 1; *out < ORR_DEFAULT_ENVIRONMENT; ++*out) {
        if (strcmp(name, orr_builtin_asset_name(*out)) == 0)
            return true;
        orr_suggest_offer(&suggestion, orr_builtin_asset_name(*out));
    }
    return ORR_FAIL_SUGGESTING(&suggestion, err, ORR_ERROR_NOT_FOUND, "there is no such shape");
}

static void note_alias(OrrAssets *assets, const char *from, const char *name, const char *path) {
    const char *own = orr_roots_short_name(assets->roots, path);
    OrrPath beside, plain;
    if (orr_pack_join(&beside, orr_roots_short_name(assets->roots, from), name) &&
        strcmp(beside.text, own) != 0 &&
        !(orr_pack_join(&plain, "", name) && strcmp(plain.text, own) == 0))
        orr_pack_alias(&assets->aliases, beside.text, own);
}

const OrrPack *orr_assets_aliases(const OrrAssets *assets) {
    return &assets->aliases;
}

/* False if only the disk can tell. Otherwise `*out` is 0 for a failure. */
static bool recall(OrrAssets *assets, OrrQuery query, OrrAssetId *out, OrrError *err) {
    OrrLookupResult *known = orr_lookups_get(&assets->lookups, query, assets->table->epoch);
    if (!known)
        return false;
    if ((*out = known->path ? orr_assets_find_named(assets, query.kind, known->path) : 0))
        return true;
    bool is_trusted = assets->retry_round <= known->checked;
    if (assets->retry_round != ORR_ALWAYS_RETRY)
        known->checked = ORR_MAX(known->checked, assets->retry_round);
    if (known->code && is_trusted)
        orr_error_set(err, known->code, "%s", known->message);
    return known->code && is_trusted;
}

/* Whether files alone are to blame, so that reading them again would fail in the same way. */
static bool is_lasting(const OrrAssets *assets, const OrrError *err) {
    return !assets->roots->pack && err->code != ORR_ERROR_LIMIT;
}

static bool find_on_disk(OrrAssets *assets, OrrQuery query, OrrAssetId *out, OrrError *err) {
    OrrPath path;
    OrrAsset *version;
    bool found = orr_roots_find(assets->roots, query.from, query.name, &path, err);
    bool was_loaded = found && (*out = orr_assets_find_named(assets, query.kind, path.text));
    bool ok = was_loaded ||
              (found &&
               read_version(assets, query.kind, path.text,
                            orr_roots_short_name(assets->roots, path.text), NULL, &version, err) &&
               orr_assets_add(assets, version, out, err));
    bool is_failure = !found || (!ok && is_lasting(assets, err));
    bool is_recorded =
        !assets->lookups.roots || orr_lookups_put(&assets->lookups, query, found ? path.text : NULL,
                                                  is_failure ? err : NULL, &assets->table->epoch);
    assets->has_failures |= is_failure;
    assets->disk_reads += !is_recorded || !(was_loaded || is_failure);
    return ok;
}

static bool find_file(OrrAssets *assets, const OrrAssetKind *kind, const char *from,
                      const char *name, OrrAssetId *out, OrrError *err) {
    OrrQuery query = {kind, from, name};
    if (recall(assets, query, out, err) ? !*out : !find_on_disk(assets, query, out, err))
        return false;
    if (from && assets->roots->keeps_files)
        note_alias(assets, from, name, assets->table->versions[*out]->path);
    return true;
}

static bool find_mesh(OrrAssets *assets, const char *from, const char *name, OrrAssetId *out,
                      OrrError *err) {
    if ((*out = orr_assets_find_named(assets, ORR_ASSET_MESH, name)))
        return true;
    return strchr(name, '.') ? find_file(assets, ORR_ASSET_MESH, from, name, out, err)
                             : find_shape(name, out, err);
}

bool orr_assets_load(OrrAssets *assets, const OrrAssetKind *kind, const char *from,
                     const char *name, OrrAssetId *out, OrrError *err) {
    static const OrrAssetId environments[] = {0, ORR_DEFAULT_ENVIRONMENT, ORR_SKY_ENVIRONMENT};
    for (size_t i = 0; kind == ORR_ASSET_ENVIRONMENT && i < ORR_COUNT(environments); i++) {
        if (strcmp(name, orr_builtin_asset_name(environments[i])) == 0) {
            *out = environments[i];
            return true;
        }
    }
    if (kind == ORR_ASSET_MESH ? find_mesh(assets, from, name, out, err)
                               : find_file(assets, kind, from, name, out, err) &&
                                     add_parts(assets, assets->table->versions[*out], err))
        return true;
    return ORR_FAIL_IN(err, "%s '%s'", kind->name, name);
}

/* `*out` is NULL if the text is that of `old`. */
static bool read_checked(OrrAssets *assets, const OrrAssetKind *kind, const char *path,
                         const char *name, bool is_optional, const OrrAsset *old, OrrAsset **out,
                         OrrError *err) {
    const char *draft = draft_of(assets, kind, path);
    OrrPath real; /* Found again, since the file may have become a link that leads out. */
    *out = NULL;
    if ((draft || is_optional) && orr_file_kind(path) == ORR_FILE_MISSING) {
        orr_roots_note_look(assets->roots, path);
        *out = text_unless_same(path, name, draft ? draft : "", old);
    } else if (!orr_roots_find(assets->roots, NULL, path, &real, err) ||
               !read_version(assets, kind, path, name, old, out, err)) {
        return ORR_FAIL_IN(err, "%s '%s'", kind->name, name);
    }
    if (*out)
        (*out)->is_optional = is_optional;
    return true;
}

bool orr_assets_load_optional(OrrAssets *assets, const char *path, OrrAssetId *out, OrrError *err) {
    OrrAsset *version;
    if ((*out = orr_assets_find_text(assets, path)))
        return true;
    return read_checked(assets, ORR_ASSET_TEXT, path, orr_roots_short_name(assets->roots, path),
                        true, NULL, &version, err) &&
           orr_assets_add(assets, version, out, err);
}

bool orr_assets_read_again(OrrAssets *assets, OrrAssetId id, OrrAsset **out, OrrError *err) {
    const OrrAsset *old = assets->table->versions[id];
    return read_checked(assets, old->kind, old->path, old->name, old->is_optional, old, out, err);
}

bool orr_assets_read_moved(OrrAssets *assets, OrrAssetId id, const char *path, OrrAsset **out,
                           OrrError *err) {
    const OrrAsset *old = assets->table->versions[id];
    return read_checked(assets, old->kind, path, orr_roots_short_name(assets->roots, path),
                        old->is_optional, NULL, out, err);
}

bool orr_assets_look_again(OrrAssets *assets, OrrLookupScope scope, OrrMoves *moves,
                           bool *matters) {
    uint64_t accepted = assets->table->accepted_epoch;
    orr_lookups_refresh(&assets->lookups, &scope);
    bool differs = accepted != assets->lookups.epoch || moves->paths.count;
    *matters = differs && orr_lookups_compare(&assets->lookups, accepted, moves);
    return differs;
}

void orr_assets_refresh(OrrAssets *assets) {
    for (OrrAssetCursor at = {0}; orr_assets_next(assets, &at);) {
        OrrAsset *version;
        if (at.asset->path && !at.asset->is_generated &&
            orr_assets_read_again(assets, at.id, &version, &(OrrError){0}) && version) {
            orr_assets_replace(assets, at.id, version);
            orr_asset_release(version);
        }
    }
}

uint64_t orr_assets_disk_reads(const OrrAssets *assets) {
    return assets->disk_reads;
}

bool orr_assets_have_losses(const OrrAssets *assets) {
    return assets->has_losses;
}
