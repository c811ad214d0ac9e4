#include "asset/model_loader.h"
#include "asset/convert/assimp.h"
#include "asset/gltf/gltf.h"
#include "asset/obj/obj.h"
#include "asset/scan/scan.h"
#include "asset/store.h"
#include "core/hash.h"
#include "core/text.h"

#include <string.h>

enum { MAX_NAMED_FILES = 20000 };

static const struct {
    const char *ending;
    OrrModelReader *read;
} readers[] = {{".gltf", orr_gltf_read}, {".glb", orr_gltf_read}, {".vrm", orr_gltf_read},
               {".obj", orr_obj_read},   {".stl", orr_stl_read},  {".ply", orr_ply_read}};

OrrModelReader *orr_model_reader_for(const char *path) {
    for (size_t i = 0; i < ORR_COUNT(readers); i++)
        if (orr_ends_with_any_case(path, readers[i].ending))
            return readers[i].read;
    return orr_assimp_reads(path) ? orr_gltf_read : NULL;
}

typedef struct Reading {
    const OrrRoots *roots;
    OrrAsset *asset; /* Its hash takes in each file that is asked for. */
} Reading;

typedef struct Spelling {
    char *part;
    size_t length;
    bool is_exact;
    const char *wanted;
} Spelling;

static void respell(void *user, const char *name) {
    Spelling *spelling = user;
    if (spelling->is_exact || strlen(name) != spelling->length ||
        orr_compare_any_case(name, spelling->wanted, spelling->length) != 0)
        return;
    spelling->is_exact = strncmp(name, spelling->wanted, spelling->length) == 0;
    memcpy(spelling->part, name, spelling->length);
}

/* A model that was written on Windows or macOS may name its files in the wrong case. */
static bool find_in_any_case(const OrrRoots *roots, const char *from, const char *name,
                             OrrPath *out, OrrError *err) {
    if (orr_roots_find(roots, from, name, out, err))
        return true;
    if (err->code != ORR_ERROR_NOT_FOUND || orr_path_root_length(name) || roots->pack)
        return false;
    OrrPath folder, spelt = {""};
    orr_path_folder(&folder, from);
    for (size_t at = 0;; at++) {
        Spelling spelling = {spelt.text + at, strcspn(name + at, "/\\"), .wanted = name + at};
        memcpy(spelling.part, spelling.wanted, spelling.length);
        if (orr_roots_contain(roots, folder.text))
            orr_folder_list(folder.text, respell, &spelling);
        at += spelling.length;
        if (!name[at])
            return strcmp(spelt.text, name) != 0 &&
                   orr_roots_find(roots, from, spelt.text, out, &(OrrError){0});
        OrrPath next;
        if (!orr_path_join(&next, folder.text, spelling.part) || !orr_path_real(&folder, next.text))
            return false;
        spelt.text[at] = '/';
    }
}

static bool read_named(void *user, const char *name, OrrBytes *out, OrrError *err) {
    const Reading *reading = user;
    OrrAsset *asset = reading->asset;
    OrrPath path;
    *out = (OrrBytes){0};
    if (asset->named_files.count >= MAX_NAMED_FILES)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "a model may name at most %d files", MAX_NAMED_FILES);
    bool found = find_in_any_case(reading->roots, asset->path, name, &path, err);
    bool ok = found && orr_roots_read(reading->roots, path.text, ORR_MAX_ASSET_FILE, out, err);
    ORR_PUSH(
        asset->named_files,
        (OrrNamedFile){orr_strdup(name), found ? orr_strdup(path.text) : NULL,
                       ok && reading->roots->keeps_files ? orr_bytes_copy(*out) : (OrrBytes){0}});
    asset->hash =
        ok ? orr_hash_bytes(asset->hash, out->data, out->size) : orr_hash_mix(asset->hash, 0);
    return ok;
}

/* Asks for the same files again, which is far quicker than decoding them. */
static bool is_unchanged(const OrrRoots *roots, const OrrAsset *current, uint64_t own_hash) {
    Reading reading = {roots, orr_asset_create(current->kind, current->name)};
    reading.asset->path = orr_strdup(current->path);
    reading.asset->hash = own_hash;
    for (size_t i = 0; i < current->named_files.count; i++) {
        OrrBytes bytes;
        OrrError ignored;
        read_named(&reading, current->named_files.items[i].name, &bytes, &ignored);
        orr_bytes_free(&bytes);
    }
    bool is_same = reading.asset->hash == current->hash;
    for (size_t i = 0; is_same && i < current->named_files.count; i++) { /* These are watched. */
        const char *path = current->named_files.items[i].path;
        const char *found = reading.asset->named_files.items[i].path;
        is_same = !path || (found && strcmp(path, found) == 0);
    }
    orr_asset_release(reading.asset);
    return is_same;
}

static OrrAsset *add_part(OrrAsset *owner, const OrrAssetKind *kind, size_t number) {
    OrrText name = {0};
    orr_text_printf(&name, "%s#%s%zu", owner->name, kind == ORR_ASSET_MESH ? "mesh" : "image",
                    number + 1);
    OrrAsset *part = orr_asset_create(kind, name.data);
    part->hash = orr_hash_mix(owner->hash, owner->parts.count);
    part->pins = 1; /* Its owner, like a snapshot, is no reason to keep a copy on the GPU. */
    ORR_PUSH(owner->parts, part);
    orr_text_free(&name);
    return part;
}

/* Takes the model. What the reader spent and no part holds is counted as the model's own. */
static void take_apart(OrrAsset *asset, OrrModel *model, size_t spent) {
    size_t in_parts = 0;
    for (size_t i = 0; i < model->primitives.count; i++) {
        OrrAsset *part = add_part(asset, ORR_ASSET_MESH, i);
        part->geometry = model->primitives.items[i].geometry;
        model->primitives.items[i].geometry = (OrrGeometry){0};
        in_parts += part->size = orr_geometry_size(&part->geometry);
    }
    for (size_t i = 0; i < model->images.count; i++) {
        if (!model->images.items[i].pixels) {
            ORR_PUSH(asset->parts, NULL);
            continue;
        }
        OrrAsset *part = add_part(asset, ORR_ASSET_TEXTURE, i);
        part->image = model->images.items[i];
        model->images.items[i] = (OrrImage){0};
        in_parts += part->size = orr_image_size(&part->image);
    }
    asset->size = spent - ORR_MIN(in_parts, spent);
    asset->model = orr_alloc(1, sizeof *model);
    *asset->model = *model;
    *model = (OrrModel){0};
}

/* A mesh has no materials, which is what the other warnings are of. */
static void take_warnings(OrrAsset *asset, const OrrModel *model) {
    OrrText text = {0};
    for (size_t i = 0; asset->kind == ORR_ASSET_MODEL && i < model->warnings.count; i++)
        ORR_PUSH(asset->warnings, orr_strdup(model->warnings.items[i]));
    if (!model->flaw_count)
        return;
    orr_text_put(&text, model->first_flaw);
    if (model->flaw_count > 1)
        orr_text_printf(&text, " (the first of %zu flaws)", model->flaw_count);
    ORR_PUSH(asset->warnings, text.data);
}

static bool decode(Reading *reading, OrrModelReader *read, OrrBytes file, size_t room,
                   OrrError *err) {
    OrrAsset *asset = reading->asset;
    OrrModelSource source = {.name = asset->name,
                             .bytes = file,
                             .room = room,
                             .read = read_named,
                             .user = reading,
                             .is_converted = orr_assimp_reads(asset->path)};
    OrrModel model = {0};
    bool ok = read(&source, &model, err) && orr_model_check_entities(&model, err);
    if (ok)
        take_warnings(asset, &model);
    if (ok && asset->kind == ORR_ASSET_MODEL) {
        take_apart(asset, &model, room - source.room);
    } else if (ok) {
        ok = orr_model_flatten(&source, &model, &asset->geometry, err);
        asset->size = orr_geometry_size(&asset->geometry);
    }
    orr_model_free(&model);
    return ok;
}

/* A bad save of an image must not take the last good one away. */
static bool check_losses(const OrrAsset *current, const OrrAsset *next, OrrError *err) {
    if (!current || !current->model || current->own_hash != next->own_hash ||
        next->model->losses.count <= current->model->losses.count)
        return true;
    size_t i = 0;
    while (i < current->model->losses.count &&
           strcmp(current->model->losses.items[i], next->model->losses.items[i]) == 0)
        i++;
    return ORR_FAIL(err, ORR_ERROR_FORMAT, "%s", next->model->losses.items[i]);
}

bool orr_model_file_read(const OrrRoots *roots, const OrrAssetKind *kind, const char *path,
                         const char *name, const OrrAsset *current, size_t room, OrrAsset **out,
                         OrrError *err) {
    OrrModelReader *read = orr_model_reader_for(path);
    OrrBytes file;
    *out = NULL;
    if (!read)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "a model must be " ORR_MODEL_FORMATS);
    if (!orr_roots_read(roots, path, ORR_MAX_ASSET_FILE, &file, err))
        return false;
    bool ok = true;
    uint64_t hash = orr_hash_bytes(0, file.data, file.size);
    if (!current || !is_unchanged(roots, current, hash)) {
        Reading reading = {roots, orr_asset_create(kind, name)};
        reading.asset->path = orr_strdup(path);
        reading.asset->hash = reading.asset->own_hash = hash;
        ok = roots->pack || orr_assimp_convert(path, &file, room, err);
        if (roots->keeps_files)
            reading.asset->file = orr_bytes_copy(file);
        ok = ok && decode(&reading, read, file, room, err) &&
             check_losses(current, reading.asset, err);
        if (ok)
            *out = reading.asset;
        else
            orr_asset_release(reading.asset);
    }
    orr_bytes_free(&file);
    return ok;
}
