/* The table of versions, by id. */
#include "asset/load.h"
#include "asset/store_state.h"
#include "core/hash.h"
#include "core/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const builtin_names[ORR_FIRST_LOADED_ASSET] = {
    "none", "cube", "sphere", "monkey", "plane", "cylinder", "cone", "torus", "default", "sky"};

static void index_version(OrrAssets *assets, OrrAssetId id) {
    const OrrAsset *version = assets->table->versions[id];
    *orr_map_at(&assets->ids,
                orr_asset_key(version->kind, version->path ? version->path : version->name)) = id;
}

/* Repointed links can bring two ids to one file. The older then has the name. */
static void index_all(OrrAssets *assets) {
    orr_map_clear(&assets->ids);
    for (OrrAssetId id = assets->table->end; id-- > ORR_FIRST_LOADED_ASSET;)
        if (assets->table->versions[id])
            index_version(assets, id);
}

static bool fit_table(OrrAssets *assets, OrrAssetId end) {
    return orr_arena_fit(&assets->arena, sizeof(OrrAssetTable) + end * sizeof(OrrAsset *));
}

OrrAssets *orr_assets_create(const OrrRoots *roots, const OrrLog *log, OrrError *err) {
    OrrAssets *assets = orr_alloc(1, sizeof *assets);
    assets->roots = roots;
    assets->log = log;
    assets->retry_round = ORR_ALWAYS_RETRY;
    size_t reserve =
        sizeof(OrrAssetTable) + (ORR_FIRST_LOADED_ASSET + ORR_MAX_ASSETS) * sizeof(OrrAsset *);
    if (!orr_arena_init(&assets->arena, reserve, err) ||
        !(fit_table(assets, ORR_FIRST_LOADED_ASSET) ||
          ORR_FAIL(err, ORR_ERROR_LIMIT, "the system is out of memory"))) {
        orr_arena_free(&assets->arena);
        free(assets);
        return NULL;
    }
    assets->table = (OrrAssetTable *)assets->arena.base;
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

bool orr_assets_next(const OrrAssets *assets, OrrAssetCursor *at) {
    for (at->id = ORR_MAX(at->id + 1, ORR_FIRST_LOADED_ASSET); at->id < assets->table->end;
         at->id++)
        if ((at->asset = assets->table->versions[at->id]))
            return true;
    return false;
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

size_t orr_assets_room_left(const OrrAssets *assets) {
    return ORR_MAX_ASSET_BYTES - ORR_MIN(assets->table->bytes, ORR_MAX_ASSET_BYTES);
}

bool orr_assets_check_room(const OrrAssets *assets, size_t size, OrrError *err) {
    return orr_asset_fits(size, orr_assets_room_left(assets), err);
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
    OrrAssetTable *table = assets->table;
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

/* Its parts take the places of those that are named after `owner`. */
static void put_with_parts(OrrAssets *assets, OrrAssetId id, OrrAsset *version, const char *owner) {
    OrrText name = {0};
    for (size_t i = 0; i < version->parts.count; i++) {
        OrrAsset *part = version->parts.items[i];
        if (!part)
            continue;
        orr_text_clear(&name);
        orr_text_printf(&name, "%s%s", owner, strrchr(part->name, '#'));
        OrrAssetId place = orr_assets_find_named(assets, part->kind, name.data);
        if (place)
            put(assets, place, part);
    }
    orr_text_free(&name);
    put(assets, id, version);
}

void orr_assets_replace(OrrAssets *assets, OrrAssetId id, OrrAsset *version) {
    assets->revision++;
    put_with_parts(assets, id, version, assets->table->versions[id]->name);
}

bool orr_assets_add(OrrAssets *assets, OrrAsset *version, OrrAssetId *out, OrrError *err) {
    OrrAssetTable *table = assets->table;
    while (table->first_free < table->end && table->versions[table->first_free])
        table->first_free++;
    bool ok =
        orr_assets_check_room(assets, version->size, err) &&
        ((table->count < ORR_MAX_ASSETS && fit_table(assets, table->first_free + 1)) ||
         ORR_FAIL(err, ORR_ERROR_LIMIT, "the scene is at its limit of %d assets", ORR_MAX_ASSETS));
    if (ok) {
        *out = table->first_free++;
        table->end = ORR_MAX(table->end, table->first_free);
        put_with_parts(assets, *out, version, version->name);
        index_version(assets, *out);
    }
    orr_asset_release(version);
    return ok;
}

static OrrAsset *named_by_hash(const OrrAssetKind *kind, uint64_t hash) {
    char name[64];
    snprintf(name, sizeof name, "%s:%016" PRIx64, kind->name, hash);
    OrrAsset *asset = orr_asset_create(kind, name);
    asset->hash = hash;
    return asset;
}

static bool add_once(OrrAssets *assets, OrrAsset *version, OrrAssetId *out, OrrError *err) {
    *out = orr_assets_find_named(assets, version->kind, version->name);
    if (!*out)
        return orr_assets_add(assets, version, out, err);
    orr_asset_release(version);
    return true;
}

bool orr_assets_add_texture(OrrAssets *assets, OrrImage *image, OrrAssetId *out, OrrError *err) {
    size_t size = orr_image_size(image);
    OrrAsset *version =
        named_by_hash(ORR_ASSET_TEXTURE, orr_hash_bytes(image->width, image->pixels, size));
    version->size = size;
    ORR_SWAP(version->image, *image);
    return add_once(assets, version, out, err);
}

bool orr_assets_add_mesh(OrrAssets *assets, OrrGeometry *geometry, OrrAssetId *out, OrrError *err) {
    const OrrGeometry *g = geometry;
    uint64_t hash =
        g->mode << 3 | g->is_dynamic << 2 | g->was_given_normals << 1 | g->lacked_indices;
    hash = orr_hash_bytes(hash, &g->thickness, sizeof g->thickness);
    hash = orr_hash_bytes(hash, g->indices, g->index_count * sizeof *g->indices);
    hash = orr_hash_bytes(hash, g->positions, g->vertex_count * sizeof *g->positions);
    hash = orr_hash_bytes(hash, g->normals, g->normals ? g->vertex_count * sizeof *g->normals : 0);
    hash = orr_hash_bytes(hash, g->uvs, g->uvs ? g->vertex_count * sizeof *g->uvs : 0);
    hash = orr_hash_bytes(hash, g->colors, g->colors ? g->vertex_count * sizeof *g->colors : 0);
    OrrAsset *version = named_by_hash(ORR_ASSET_MESH, hash);
    version->size = orr_geometry_size(geometry);
    ORR_SWAP(version->geometry, *geometry);
    return add_once(assets, version, out, err);
}

bool orr_assets_add_bytes(OrrAssets *assets, const OrrAssetKind *kind, OrrBytes *file,
                          OrrAssetId *out, OrrError *err) {
    OrrAsset *version = named_by_hash(kind, orr_hash_bytes(0, file->data, file->size));
    bool ok = orr_assets_find_named(assets, kind, version->name) ||
              kind->decode(version, file, orr_assets_room_left(assets), err);
    orr_bytes_free(file);
    if (!ok)
        orr_asset_release(version);
    return ok && add_once(assets, version, out, err);
}

OrrAssetId orr_assets_find_named(const OrrAssets *assets, const OrrAssetKind *kind,
                                 const char *name) {
    return (OrrAssetId)orr_map_get(&assets->ids, orr_asset_key(kind, name));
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
        return orr_assets_add(assets, version, out, err);
    put(assets, *out, version);
    orr_asset_release(version);
    return true;
}

bool orr_assets_want_sweep(const OrrAssets *assets) {
    const OrrAssetTable *table = assets->table;
    size_t spare = ORR_MIN(table->swept_bytes / 2 + 8 * ORR_MB, orr_assets_room_left(assets));
    return table->bytes > table->swept_bytes + spare ||
           table->count > table->swept_count + table->swept_count / 2 + 128;
}

void orr_assets_put_off_sweep(OrrAssets *assets) {
    assets->table->swept_bytes = assets->table->bytes;
    assets->table->swept_count = assets->table->count;
}

void orr_assets_sweep(OrrAssets *assets, bool (*is_used)(void *user, OrrAssetId id), void *user) {
    OrrAssetTable *table = assets->table;
    bool *is_part = orr_alloc(table->end, sizeof *is_part);
    for (OrrAssetCursor at = {0}; orr_assets_next(assets, &at);) {
        size_t count = at.asset->model && is_used(user, at.id) ? at.asset->parts.count : 0;
        for (size_t i = 0; i < count; i++)
            is_part[orr_assets_find_part(assets, at.asset, i)] = true;
    }
    for (OrrAssetCursor at = {0}; orr_assets_next(assets, &at);)
        if (at.asset->kind != ORR_ASSET_TEXT && !(at.asset->kind->stays_loaded && at.asset->path) &&
            !is_part[at.id] && !is_used(user, at.id))
            put(assets, at.id, NULL);
    free(is_part);
    table->first_free = ORR_FIRST_LOADED_ASSET;
    orr_assets_put_off_sweep(assets);
    index_all(assets);
}

void orr_assets_remove(OrrAssets *assets, OrrAssetId id) {
    OrrAssetTable *table = assets->table;
    *orr_map_at(&assets->ids, orr_asset_key(table->versions[id]->kind, table->versions[id]->name)) =
        0;
    put(assets, id, NULL);
    table->first_free = ORR_MIN(table->first_free, id);
    if (assets->ids.count > 2 * table->count + 1024) /* The map keeps the key. */
        index_all(assets);
}

OrrAssetId orr_assets_end(const OrrAssets *assets) {
    return assets->table->end;
}

void orr_assets_accept_lookups(OrrAssets *assets) {
    assets->table->epoch = assets->table->accepted_epoch = assets->lookups.epoch;
    index_all(assets);
}

uint64_t orr_assets_lookup_epoch(const OrrAssets *assets) {
    return assets->table->epoch;
}

uint64_t orr_assets_revision(const OrrAssets *assets) {
    return assets->revision;
}

OrrAssetPins orr_assets_pin(const OrrAssets *assets) {
    OrrAssetPins pins = {0};
    for (OrrAssetCursor at = {0}; orr_assets_next(assets, &at);)
        ORR_PUSH(pins, orr_asset_retain(at.asset));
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
    for (OrrAssetCursor at = {0}; orr_assets_next(assets, &at);)
        orr_asset_retain(at.asset);
    index_all(assets);
}
