#include "asset/store.h"
#include "asset/load.h"
#include "asset/model_loader.h"
#include "core/hash.h"
#include "core/map.h"
#include "core/suggest.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

static const char *const builtin_names[ORR_FIRST_LOADED_ASSET] = {
    "none", "cube", "sphere", "monkey", "plane", "cylinder", "cone", "torus", "default", "sky"};

/* The part that is in the simulation. */
typedef struct Table {
    size_t bytes, count;             /* Of the versions below, */
    size_t swept_bytes, swept_count; /* and as the last sweep left them. */
    OrrAssetId end, first_free;      /* No id below `first_free` is free. */
    uint64_t epoch, accepted_epoch;  /* Of the lookups: now, and at the last reload. */
    OrrAsset *versions[];
} Table;

struct OrrAssets {
    const OrrRoots *roots;
    const OrrLog *log;
    const OrrDrafts *drafts;
    OrrTypesetter *typesetter;
    OrrArena arena;
    Table *table;
    ORR_ARRAY(const OrrAssetKind *) kinds;
    OrrMap ids; /* By key_of. It is made again from the table after a restore or a sweep. */
    OrrAsset *builtins[ORR_FIRST_LOADED_ASSET];
    bool builtin_failed[ORR_FIRST_LOADED_ASSET];
    OrrPack aliases;
    OrrLookups lookups; /* Not in use while it has no roots. */
    uint64_t retry_round, disk_reads, revision;
    bool has_failures, has_losses;
    OrrMap files_read; /* By the hash of a path. */
};

static uint64_t key_of(const OrrAssetKind *kind, const char *path_or_name) {
    return orr_hash_string((uintptr_t)kind, path_or_name);
}

static void index_version(OrrAssets *assets, OrrAssetId id) {
    const OrrAsset *version = assets->table->versions[id];
    *orr_map_at(&assets->ids,
                key_of(version->kind, version->path ? version->path : version->name)) = id;
}

/* Repointed links can bring two ids to one file. The older then has the name. */
static void index_all(OrrAssets *assets) {
    orr_map_clear(&assets->ids);
    for (OrrAssetId id = assets->table->end; id-- > ORR_FIRST_LOADED_ASSET;)
        if (assets->table->versions[id])
            index_version(assets, id);
}

static bool fit_table(OrrAssets *assets, OrrAssetId end) {
    return orr_arena_fit(&assets->arena, sizeof(Table) + end * sizeof(OrrAsset *));
}

OrrAssets *orr_assets_create(const OrrRoots *roots, const OrrLog *log, OrrError *err) {
    OrrAssets *assets = orr_alloc(1, sizeof *assets);
    assets->roots = roots;
    assets->log = log;
    assets->retry_round = ORR_ALWAYS_RETRY;
    size_t reserve = sizeof(Table) + (ORR_FIRST_LOADED_ASSET + ORR_MAX_ASSETS) * sizeof(OrrAsset *);
    if (!orr_arena_init(&assets->arena, reserve, err) ||
        !(fit_table(assets, ORR_FIRST_LOADED_ASSET) ||
          ORR_FAIL(err, ORR_ERROR_LIMIT, "the system is out of memory"))) {
        orr_arena_free(&assets->arena);
        free(assets);
        return NULL;
    }
    assets->table = (Table *)assets->arena.base;
    assets->table->end = assets->table->first_free = ORR_FIRST_LOADED_ASSET;
    return assets;
}

void orr_assets_add_kind(OrrAssets *assets, const OrrAssetKind *kind) {
    ORR_PUSH(assets->kinds, kind);
}

const OrrAssetKind *orr_assets_kind(const OrrAssets *assets, size_t number) {
    static const OrrAssetKind *const built_in[] = {ORR_ASSET_TEXTURE,     ORR_ASSET_MESH,
                                                   ORR_ASSET_ENVIRONMENT, ORR_ASSET_TEXT,
                                                   ORR_ASSET_MODEL,       ORR_ASSET_FONT};
    if (number < ORR_COUNT(built_in))
        return built_in[number];
    number -= ORR_COUNT(built_in);
    return number < assets->kinds.count ? assets->kinds.items[number] : NULL;
}

OrrTypesetter *orr_assets_typesetter(OrrAssets *assets) {
    if (!assets->typesetter)
        assets->typesetter = orr_typesetter_create(assets->roots->data.text, assets->log);
    return assets->typesetter;
}

OrrFace *orr_assets_face(OrrAssets *assets, OrrAssetId font, OrrBuiltinFont otherwise,
                         OrrError *err) {
    const OrrAsset *asset = orr_assets_get(assets, font);
    return asset && asset->kind == ORR_ASSET_FONT
               ? asset->data
               : orr_fonts_builtin(orr_typesetter_fonts(orr_assets_typesetter(assets)), otherwise,
                                   err);
}

void orr_assets_use_drafts(OrrAssets *assets, const OrrDrafts *drafts) {
    assets->drafts = drafts;
}

void orr_assets_cache_lookups(OrrAssets *assets) {
    assets->lookups.roots = assets->roots;
}

uint64_t orr_assets_retry_failures(OrrAssets *assets, uint64_t round) {
    uint64_t old = assets->retry_round;
    assets->retry_round = round;
    return old;
}

bool orr_assets_have_failures(const OrrAssets *assets) {
    return assets->has_failures;
}

void orr_assets_destroy(OrrAssets *assets) {
    if (!assets)
        return;
    orr_assets_begin_restore(assets);
    for (size_t i = 0; i < ORR_COUNT(assets->builtins); i++)
        orr_asset_release(assets->builtins[i]);
    orr_map_free(&assets->ids);
    free((void *)assets->kinds.items);
    orr_map_free(&assets->files_read);
    orr_pack_free(&assets->aliases);
    orr_typesetter_destroy(assets->typesetter);
    orr_lookups_free(&assets->lookups);
    orr_arena_free(&assets->arena);
    free(assets);
}

void orr_assets_list_arenas(OrrAssets *assets, OrrArenaList *list) {
    orr_arena_list_add(list, &assets->arena);
}

static bool make_builtin(OrrAssets *assets, OrrAssetId id, OrrError *err) {
    if (id == ORR_SKY_ENVIRONMENT) {
        assets->builtins[id] = orr_asset_create(ORR_ASSET_ENVIRONMENT, builtin_names[id]);
        return true;
    }
    if (id == ORR_DEFAULT_ENVIRONMENT) {
        OrrPath path = {""};
        orr_path_join(&path, assets->roots->assets.text, "environments/default.hdr");
        return orr_asset_read(&(OrrRoots){0}, ORR_ASSET_ENVIRONMENT, path.text, builtin_names[id],
                              NULL, ORR_MAX_ASSET_BYTES, &assets->builtins[id], err);
    }
    OrrGeometry geometry = {0};
    if (!orr_primitive_build((OrrPrimitive)(id - 1), assets->roots->data.text, &geometry, err))
        return false;
    OrrAsset *asset = assets->builtins[id] = orr_asset_create(ORR_ASSET_MESH, builtin_names[id]);
    asset->geometry = geometry;
    asset->hash = id;
    asset->size = orr_geometry_size(&geometry);
    return true;
}

OrrAsset *orr_assets_get(OrrAssets *assets, OrrAssetId id) {
    if (id >= ORR_FIRST_LOADED_ASSET)
        return id < assets->table->end ? assets->table->versions[id] : NULL;
    if (ORR_UNLIKELY(id && !assets->builtins[id] && !assets->builtin_failed[id])) {
        OrrError err;
        if ((assets->builtin_failed[id] = !make_builtin(assets, id, &err)))
            orr_log(assets->log, ORR_LOG_ERROR, "orrery: the built-in '%s' is unusable: %s",
                    builtin_names[id], err.message);
    }
    return assets->builtins[id];
}

const char *orr_builtin_asset_name(OrrAssetId id) {
    return id < ORR_FIRST_LOADED_ASSET ? builtin_names[id] : "";
}

const char *orr_assets_name(OrrAssets *assets, OrrAssetId id) {
    if (id < ORR_FIRST_LOADED_ASSET)
        return builtin_names[id];
    const OrrAsset *version = orr_assets_get(assets, id);
    return version ? version->name : builtin_names[0];
}

static size_t room_left(const OrrAssets *assets) {
    return ORR_MAX_ASSET_BYTES - ORR_MIN(assets->table->bytes, ORR_MAX_ASSET_BYTES);
}

bool orr_assets_check_room(const OrrAssets *assets, size_t size, OrrError *err) {
    return orr_asset_fits(size, room_left(assets), err);
}

static void note_file(OrrAssets *assets, const char *path) {
    if (path)
        *orr_map_at(&assets->files_read, orr_hash_string(0, path)) = true;
}

bool orr_assets_have_read(const OrrAssets *assets, const char *path) {
    return orr_map_get(&assets->files_read, orr_hash_string(0, path));
}

static void put(OrrAssets *assets, OrrAssetId id, OrrAsset *version) {
    note_file(assets, version ? version->path : NULL);
    for (size_t i = 0; version && i < version->named_files.count; i++)
        note_file(assets, version->named_files.items[i].path);
    Table *table = assets->table;
    OrrAsset *old = table->versions[id];
    assets->revision += old && version && old != version;
    table->versions[id] = version ? orr_asset_retain(version) : NULL;
    table->bytes += (version ? version->size : 0) - (old ? old->size : 0);
    table->count += (size_t)(version != NULL) - (old != NULL);
    orr_asset_release(old);
}

OrrAssetId orr_assets_find_part(const OrrAssets *assets, const OrrAsset *model, size_t part) {
    const OrrAsset *version = model->parts.items[part];
    return version ? orr_assets_find_named(assets, version->kind, version->name) : 0;
}

static void put_with_parts(OrrAssets *assets, OrrAssetId id, OrrAsset *version) {
    put(assets, id, version);
    for (size_t i = 0; version && i < version->parts.count; i++) {
        OrrAssetId part = orr_assets_find_part(assets, version, i);
        if (part)
            put(assets, part, version->parts.items[i]);
    }
}

void orr_assets_replace(OrrAssets *assets, OrrAssetId id, OrrAsset *version) {
    const OrrAsset *old = assets->table->versions[id];
    OrrText name = {0};
    for (size_t i = 0; i < version->parts.count; i++) {
        OrrAsset *part = version->parts.items[i];
        if (!part)
            continue;
        orr_text_clear(&name);
        orr_text_printf(&name, "%s%s", old->name, strrchr(part->name, '#'));
        OrrAssetId place = orr_assets_find_named(assets, part->kind, name.data);
        if (place)
            put(assets, place, part);
    }
    orr_text_free(&name);
    assets->revision++;
    put(assets, id, version);
}

/* Takes the caller's reference. */
static bool add(OrrAssets *assets, OrrAsset *version, OrrAssetId *out, OrrError *err) {
    Table *table = assets->table;
    while (table->first_free < table->end && table->versions[table->first_free])
        table->first_free++;
    bool ok =
        orr_assets_check_room(assets, version->size, err) &&
        ((table->count < ORR_MAX_ASSETS && fit_table(assets, table->first_free + 1)) ||
         ORR_FAIL(err, ORR_ERROR_LIMIT, "the scene is at its limit of %d assets", ORR_MAX_ASSETS));
    if (ok) {
        *out = table->first_free++;
        table->end = ORR_MAX(table->end, table->first_free);
        put_with_parts(assets, *out, version);
        index_version(assets, *out);
    }
    orr_asset_release(version);
    return ok;
}

static bool add_once(OrrAssets *assets, OrrAsset *version, OrrAssetId *out, OrrError *err) {
    *out = orr_assets_find_named(assets, version->kind, version->name);
    if (!*out)
        return add(assets, version, out, err);
    orr_asset_release(version);
    return true;
}

bool orr_assets_add_texture(OrrAssets *assets, OrrImage *image, OrrAssetId *out, OrrError *err) {
    return add_once(assets, orr_asset_from_image(image), out, err);
}

bool orr_assets_add_mesh(OrrAssets *assets, OrrGeometry *geometry, OrrAssetId *out, OrrError *err) {
    return add_once(assets, orr_asset_from_geometry(geometry), out, err);
}

bool orr_assets_add_bytes(OrrAssets *assets, const OrrAssetKind *kind, OrrBytes *file,
                          OrrAssetId *out, OrrError *err) {
    OrrAsset *version =
        orr_asset_named_by_hash(kind, kind->name, orr_hash_bytes(0, file->data, file->size));
    bool ok = orr_assets_find_named(assets, kind, version->name) ||
              kind->decode(version, file, room_left(assets), err);
    orr_bytes_free(file);
    if (!ok)
        orr_asset_release(version);
    return ok && add_once(assets, version, out, err);
}

OrrAssetId orr_assets_find_named(const OrrAssets *assets, const OrrAssetKind *kind,
                                 const char *name) {
    return (OrrAssetId)orr_map_get(&assets->ids, key_of(kind, name));
}

OrrAssetId orr_assets_find_text(const OrrAssets *assets, const char *path) {
    return orr_assets_find_named(assets, ORR_ASSET_TEXT, path);
}

bool orr_assets_add_text(OrrAssets *assets, const char *name, const char *text, OrrAssetId *out,
                         OrrError *err) {
    OrrPath path;
    if (!orr_path_join(&path, assets->roots->scene.text, name))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the path is too long");
    OrrAsset *version = orr_asset_from_text(path.text, name, text);
    version->is_generated = true;
    if (!(*out = orr_assets_find_text(assets, path.text)))
        return add(assets, version, out, err);
    put(assets, *out, version);
    orr_asset_release(version);
    return true;
}

/* Those that a reload brought are added when the model is next asked for. */
static bool add_parts(OrrAssets *assets, const OrrAsset *model, OrrError *err) {
    OrrAssetId id;
    for (size_t i = 0; i < model->parts.count; i++)
        if (model->parts.items[i] && !orr_assets_find_part(assets, model, i) &&
            !add(assets, orr_asset_retain(model->parts.items[i]), &id, err))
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
    size_t room = room_left(assets) + (old ? old->size : 0);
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
        if (strcmp(name, builtin_names[*out]) == 0)
            return true;
        orr_suggest_offer(&suggestion, builtin_names[*out]);
    }
    orr_error_set(err, ORR_ERROR_NOT_FOUND, "there is no such shape");
    orr_suggest_append(&suggestion, err);
    return false;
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
               add(assets, version, out, err));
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
        if (strcmp(name, builtin_names[environments[i]]) == 0) {
            *out = environments[i];
            return true;
        }
    }
    if (kind == ORR_ASSET_MESH ? find_mesh(assets, from, name, out, err)
                               : find_file(assets, kind, from, name, out, err) &&
                                     add_parts(assets, assets->table->versions[*out], err))
        return true;
    orr_error_prefix(err, "%s '%s'", kind->name, name);
    return false;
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
        orr_error_prefix(err, "%s '%s'", kind->name, name);
        return false;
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
           add(assets, version, out, err);
}

bool orr_assets_want_sweep(const OrrAssets *assets) {
    const Table *table = assets->table;
    size_t spare = ORR_MIN(table->swept_bytes / 2 + 8 * ORR_MB, room_left(assets));
    return table->bytes > table->swept_bytes + spare ||
           table->count > table->swept_count + table->swept_count / 2 + 128;
}

void orr_assets_put_off_sweep(OrrAssets *assets) {
    assets->table->swept_bytes = assets->table->bytes;
    assets->table->swept_count = assets->table->count;
}

void orr_assets_sweep(OrrAssets *assets, bool (*is_used)(void *user, OrrAssetId id), void *user) {
    Table *table = assets->table;
    bool *is_part = orr_alloc(table->end, sizeof *is_part);
    for (OrrAssetId id = ORR_FIRST_LOADED_ASSET; id < table->end; id++) {
        const OrrAsset *version = table->versions[id];
        size_t count = version && version->model && is_used(user, id) ? version->parts.count : 0;
        for (size_t i = 0; i < count; i++)
            is_part[orr_assets_find_part(assets, version, i)] = true;
    }
    for (OrrAssetId id = ORR_FIRST_LOADED_ASSET; id < table->end; id++)
        if (table->versions[id] && table->versions[id]->kind != ORR_ASSET_TEXT &&
            !(table->versions[id]->kind->stays_loaded && table->versions[id]->path) &&
            !is_part[id] && !is_used(user, id))
            put(assets, id, NULL);
    free(is_part);
    table->first_free = ORR_FIRST_LOADED_ASSET;
    orr_assets_put_off_sweep(assets);
    index_all(assets);
}

void orr_assets_remove(OrrAssets *assets, OrrAssetId id) {
    Table *table = assets->table;
    *orr_map_at(&assets->ids, key_of(table->versions[id]->kind, table->versions[id]->name)) = 0;
    put(assets, id, NULL);
    table->first_free = ORR_MIN(table->first_free, id);
    if (assets->ids.count > 2 * table->count + 1024) /* The map keeps the key. */
        index_all(assets);
}

OrrAssetId orr_assets_end(const OrrAssets *assets) {
    return assets->table->end;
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

static bool is_loaded(const void *assets, const OrrAssetKind *kind, const char *path) {
    return orr_assets_find_named(assets, kind, path);
}

bool orr_assets_look_again(OrrAssets *assets, OrrLookupScope scope, OrrMoves *moves,
                           bool *matters) {
    OrrLookupContext context = {is_loaded, assets, scope};
    uint64_t accepted = assets->table->accepted_epoch;
    orr_lookups_refresh(&assets->lookups, &context);
    bool differs = accepted != assets->lookups.epoch || moves->paths.count;
    *matters = differs && orr_lookups_compare(&assets->lookups, accepted, &context, moves);
    return differs;
}

void orr_assets_accept_lookups(OrrAssets *assets) {
    assets->table->epoch = assets->table->accepted_epoch = assets->lookups.epoch;
    index_all(assets);
}

uint64_t orr_assets_lookup_epoch(const OrrAssets *assets) {
    return assets->table->epoch;
}

void orr_assets_refresh(OrrAssets *assets) {
    for (OrrAssetId id = ORR_FIRST_LOADED_ASSET; id < assets->table->end; id++) {
        const OrrAsset *old = assets->table->versions[id];
        OrrAsset *version;
        if (old && old->path && !old->is_generated &&
            orr_assets_read_again(assets, id, &version, &(OrrError){0}) && version) {
            orr_assets_replace(assets, id, version);
            orr_asset_release(version);
        }
    }
}

uint64_t orr_assets_revision(const OrrAssets *assets) {
    return assets->revision;
}

uint64_t orr_assets_disk_reads(const OrrAssets *assets) {
    return assets->disk_reads;
}

bool orr_assets_have_losses(const OrrAssets *assets) {
    return assets->has_losses;
}

OrrAssetPins orr_assets_pin(const OrrAssets *assets) {
    OrrAssetPins pins = {0};
    for (OrrAssetId id = ORR_FIRST_LOADED_ASSET; id < assets->table->end; id++)
        if (assets->table->versions[id])
            ORR_PUSH(pins, orr_asset_retain(assets->table->versions[id]));
    for (size_t i = 0; i < pins.count; i++)
        pins.items[i]->pins++;
    return pins;
}

void orr_assets_unpin(OrrAssetPins *pins) {
    for (size_t i = 0; i < pins->count; i++) {
        pins->items[i]->pins--;
        orr_asset_release(pins->items[i]);
    }
    free(pins->items);
    *pins = (OrrAssetPins){0};
}

void orr_assets_begin_restore(OrrAssets *assets) {
    for (OrrAssetId id = ORR_FIRST_LOADED_ASSET; id < assets->table->end; id++)
        orr_asset_release(assets->table->versions[id]);
}

void orr_assets_end_restore(OrrAssets *assets) {
    assets->revision++;
    for (OrrAssetId id = ORR_FIRST_LOADED_ASSET; id < assets->table->end; id++)
        if (assets->table->versions[id])
            orr_asset_retain(assets->table->versions[id]);
    index_all(assets);
}
