#include "net/datablocks/catalog.h"
#include "asset/glsl.h"
#include "core/hash.h"
#include "net/datablocks/generated.h"
#include "scene/document/document.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void orr_datablock_release(OrrDatablock *block) {
    if (--block->references)
        return;
    for (size_t i = 0; i < block->files.count; i++) {
        free(block->files.items[i].name);
        orr_bytes_free(&block->files.items[i].bytes);
    }
    free(block->files.items);
    free(block->name);
    free(block);
}

/* It takes the bytes. */
static void add_file(OrrDatablock *block, const char *name, OrrBytes bytes) {
    OrrServedFile file = {orr_strdup(name), .bytes = bytes};
    orr_content_hash(bytes.data, bytes.size, file.hash);
    ORR_PUSH(block->files, file);
}

static void add_files(OrrDatablock *block, const OrrAsset *asset) {
    add_file(block, asset->name, orr_bytes_copy(asset->file.data ? asset->file : asset->bytes));
    for (size_t i = 0; i < asset->named_files.count; i++) {
        const OrrNamedFile *named = &asset->named_files.items[i];
        OrrPath name; /* Where the model will look for it, whatever links or case led to it here. */
        if (named->bytes.data && orr_pack_join(&name, asset->name, named->name))
            add_file(block, name.text, orr_bytes_copy(named->bytes));
    }
}

static OrrDatablock *make_block(const OrrAssets *assets, const OrrAsset *asset,
                                OrrBlockSource source, uint32_t number, uint64_t revision) {
    OrrDatablock *block = orr_alloc(1, sizeof *block);
    *block = (OrrDatablock){
        number, 1, revision, asset->hash, asset->kind, source, .name = orr_strdup(asset->name)};
    while (orr_assets_kind(assets, block->kind_number) != block->kind)
        block->kind_number++;
    if (block->source == ORR_BLOCK_FILES)
        add_files(block, asset);
    else if (block->source == ORR_BLOCK_GENERATED)
        add_file(block, "", orr_generated_pack(asset));
    else if (block->source == ORR_BLOCK_ALIAS)
        add_file(block, "", orr_bytes_copy(asset->bytes));
    return block;
}

typedef struct Scan {
    OrrCatalog *catalog;
    const OrrAssets *assets;
    OrrMap places; /* By kind and name: a block's place, plus one. */
    OrrMap needed; /* By number. */
    bool has_news;
} Scan;

static uint64_t key_of(const OrrAssetKind *kind, OrrBlockSource source, const char *name) {
    return orr_hash_string((uintptr_t)kind + source, name);
}

static uint32_t need_from(Scan *scan, const OrrAsset *asset, OrrBlockSource source) {
    OrrCatalog *catalog = scan->catalog;
    uint64_t *place = orr_map_at(&scan->places, key_of(asset->kind, source, asset->name));
    OrrDatablock *old = *place ? catalog->blocks.items[*place - 1] : NULL;
    uint32_t number = old ? old->number : ORR_FIRST_LOADED_ASSET + catalog->next_number++;
    if ((*orr_map_at(&scan->needed, number))++ || (old && old->hash == asset->hash))
        return number;
    OrrDatablock *block = make_block(scan->assets, asset, source, number, catalog->revision + 1);
    scan->has_news = true;
    if (old) {
        catalog->blocks.items[*place - 1] = block;
        orr_datablock_release(old);
    } else {
        ORR_PUSH(catalog->blocks, block);
        *place = catalog->blocks.count;
    }
    return number;
}

static uint32_t need(Scan *scan, const OrrAsset *asset) {
    return need_from(scan, asset,
                     asset->path                ? ORR_BLOCK_FILES
                     : strchr(asset->name, '#') ? ORR_BLOCK_PART
                                                : ORR_BLOCK_GENERATED);
}

static bool is_file_needed(const Scan *scan, const char *name) {
    const OrrAssetKind *kind;
    for (size_t i = 0; (kind = orr_assets_kind(scan->assets, i)); i++) {
        uint64_t place = orr_map_get(&scan->places, key_of(kind, ORR_BLOCK_FILES, name));
        if (place && orr_map_get(&scan->needed, scan->catalog->blocks.items[place - 1]->number))
            return true;
    }
    return false;
}

static void scan_aliases(Scan *scan, const OrrAssets *assets) {
    const OrrPack *aliases = orr_assets_aliases(assets);
    for (size_t i = 0; i < aliases->files.count; i++) {
        const OrrPackedFile *alias = &aliases->files.items[i];
        const char *name = (const char *)alias->bytes.data;
        if (is_file_needed(scan, name))
            need_from(scan,
                      &(OrrAsset){ORR_ASSET_TEXT, alias->path, .hash = orr_hash_string(0, name),
                                  .bytes = alias->bytes},
                      ORR_BLOCK_ALIAS);
    }
}

/* A text goes out only as a shader or a template, so the server's scripts and data never do. */
static bool is_served(const OrrAsset *asset) {
    return asset && (asset->kind != ORR_ASSET_TEXT || asset->glsl ||
                     (asset->document && !asset->document->is_scene));
}

static bool is_withheld(const OrrCatalog *catalog, OrrAssetId id) {
    return id < catalog->is_withheld.count && catalog->is_withheld.items[id];
}

/* A part comes in its model's file, so they go out together or not at all. */
static void withhold_as_one(OrrCatalog *catalog, OrrAssets *scene, OrrAssetId id) {
    const OrrAsset *model = orr_assets_get(scene, id);
    bool *withheld = catalog->is_withheld.items;
    for (size_t i = 0; withheld[id] && i < model->parts.count; i++) {
        OrrAssetId part = orr_assets_find_part(scene, model, i);
        withheld[id] = !part || withheld[part];
    }
    for (size_t i = 0; !withheld[id] && i < model->parts.count; i++)
        withheld[orr_assets_find_part(scene, model, i)] = false;
}

void orr_catalog_withhold(OrrCatalog *catalog, OrrAssets *scene, OrrAssetUse use,
                          bool reviews_all) {
    bool has_changed = false;
    bool has_prepared = false;
    while (catalog->is_withheld.count < orr_assets_end(scene)) {
        ORR_PUSH(catalog->is_withheld, false);
        ORR_PUSH(catalog->reviewed, 0);
    }
    for (OrrAssetId id = ORR_FIRST_LOADED_ASSET; id < orr_assets_end(scene); id++) {
        const OrrAsset *asset = orr_assets_get(scene, id);
        bool *withheld = &catalog->is_withheld.items[id];
        bool is_due = reviews_all || (asset && catalog->reviewed.items[id] != asset->hash);
        if (!is_due && !*withheld)
            continue;
        if (is_due && !has_prepared)
            use.before_review(use.user);
        has_prepared |= is_due;
        catalog->reviewed.items[id] = asset ? asset->hash : 0;
        *withheld = asset && !use.is_used(use.user, id);
        has_changed |= is_due || !*withheld;
    }
    for (OrrAssetCursor at = {0}; has_changed && orr_assets_next(scene, &at);)
        withhold_as_one(catalog, scene, at.id);
    if (has_changed)
        catalog->stores_hash = 0;
}

static void scan_scene(Scan *scan, OrrAssets *scene) {
    OrrCatalog *catalog = scan->catalog;
    for (OrrAssetId id = 0; id < orr_assets_end(scene); id++) {
        const OrrAsset *asset = id < ORR_FIRST_LOADED_ASSET || is_withheld(catalog, id)
                                    ? NULL
                                    : orr_assets_get(scene, id);
        if (asset && asset->glsl)
            orr_glsl_get(scene, id, &(OrrError){0}); /* It may include other files by now. */
        for (size_t i = 0; asset && asset->glsl && i < asset->glsl->files.count; i++)
            if (orr_assets_get(scene, asset->glsl->files.items[i].id))
                need(scan, orr_assets_get(scene, asset->glsl->files.items[i].id));
        uint32_t number = is_served(asset) ? need(scan, asset) : 0;
        if (id == catalog->numbers.count)
            ORR_PUSH(catalog->numbers, 0);
        catalog->has_renumbered |=
            catalog->numbers.items[id] && catalog->numbers.items[id] != number;
        catalog->numbers.items[id] = number;
    }
}

static uint64_t hash_store(uint64_t hash, OrrAssets *assets) {
    for (OrrAssetId id = ORR_FIRST_LOADED_ASSET; assets && id < orr_assets_end(assets); id++) {
        const OrrAsset *asset = orr_assets_get(assets, id);
        hash = orr_hash_mix(hash, asset ? asset->hash + (uintptr_t)asset + is_served(asset) : 0);
    }
    return orr_hash_mix(hash, assets ? orr_assets_aliases(assets)->bytes : 0);
}

/* By contents, since the store is made anew whenever any file may have changed. */
static void note_script(OrrCatalog *catalog, OrrAssets *client) {
    uint64_t hash = orr_hash_string(1, catalog->client_script.text);
    for (OrrAssetCursor at = {0}; client && orr_assets_next(client, &at);)
        hash = orr_hash_mix(orr_hash_string(hash, at.asset->name), at.asset->hash);
    if (hash != catalog->script_hash)
        catalog->script_revision = catalog->revision;
    catalog->script_hash = hash;
}

void orr_catalog_update(OrrCatalog *catalog, OrrAssets *scene, OrrAssets *client,
                        const char *client_script) {
    uint64_t hash = hash_store(hash_store(orr_hash_string(1, client_script), scene), client);
    catalog->has_renumbered = false;
    if (hash == catalog->stores_hash)
        return;
    catalog->stores_hash = hash;
    Scan scan = {catalog, scene,
                 .has_news =
                     !catalog->revision || strcmp(client_script, catalog->client_script.text) != 0};
    snprintf(catalog->client_script.text, sizeof catalog->client_script.text, "%s", client_script);
    for (size_t i = 0; i < catalog->blocks.count; i++) {
        const OrrDatablock *block = catalog->blocks.items[i];
        *orr_map_at(&scan.places, key_of(block->kind, block->source, block->name)) = i + 1;
    }
    scan_scene(&scan, scene);
    for (OrrAssetCursor at = {0}; client && orr_assets_next(client, &at);)
        need(&scan, at.asset);
    if (client)
        scan_aliases(&scan, client);
    scan_aliases(&scan, scene);
    size_t kept = 0;
    for (size_t i = 0; i < catalog->blocks.count; i++) {
        if (orr_map_get(&scan.needed, catalog->blocks.items[i]->number))
            catalog->blocks.items[kept++] = catalog->blocks.items[i];
        else
            orr_datablock_release(catalog->blocks.items[i]);
    }
    catalog->revision += scan.has_news || kept < catalog->blocks.count;
    catalog->blocks.count = kept;
    note_script(catalog, client);
    orr_map_free(&scan.places);
    orr_map_free(&scan.needed);
}

void orr_catalog_free(OrrCatalog *catalog) {
    for (size_t i = 0; i < catalog->blocks.count; i++)
        orr_datablock_release(catalog->blocks.items[i]);
    free(catalog->blocks.items);
    free(catalog->numbers.items);
    free(catalog->is_withheld.items);
    free(catalog->reviewed.items);
}

uint32_t orr_catalog_number(const OrrCatalog *catalog, OrrAssetId id) {
    return id < ORR_FIRST_LOADED_ASSET   ? id
           : id < catalog->numbers.count ? catalog->numbers.items[id]
                                         : 0;
}
