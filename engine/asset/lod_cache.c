#include "asset/lod_cache.h"
#include "core/hash.h"
#include "core/text.h"
#include "platform/files.h"

#include <meshoptimizer.h>
#include <stdio.h>
#include <string.h>

enum { VERSION = 2 }; /* Raise it with any change to how levels are made or measured. */
enum { SLOTS = 256 }; /* A key replaces whatever had its slot, so the folder stops growing. */
enum { ARRAYS = 7 };
#define MAX_FILE (32 * ORR_MB)

/* The arrays follow it. */
typedef struct Header {
    uint64_t checksum; /* Of the key, and all that follows. */
    uint32_t vertex_count, index_count;
    float errors[2];
} Header;

typedef struct Arrays {
    void *data[ARRAYS];
    size_t sizes[ARRAYS], total; /* In bytes. An array that is missing has none. */
} Arrays;

/* Those of `g`, were it to have these counts. */
static Arrays arrays_of(const OrrGeometry *g, size_t vertices, size_t indices) {
    Arrays arrays = {
        .data = {g->positions, g->normals, g->uvs, g->tangents, g->colors, g->uvs2, g->indices}};
    static const size_t words[ARRAYS] = {3, 3, 2, 4, 4, 2, 1};
    for (size_t i = 0; i < ARRAYS; i++) {
        size_t count = i == ARRAYS - 1 ? indices : vertices;
        arrays.total += arrays.sizes[i] = arrays.data[i] ? count * words[i] * sizeof(float) : 0;
    }
    return arrays;
}

static bool path_of(uint64_t key, OrrPath *path) {
    char name[32];
    snprintf(name, sizeof name, "level-%u", (unsigned)(key % SLOTS));
    return orr_path_cache(path) && orr_path_join(path, path->text, name);
}

static uint64_t checksum(uint64_t key, const void *file, size_t size) {
    return orr_hash_bytes(key, (const char *)file + sizeof key, size - sizeof key);
}

uint64_t orr_lod_cache_key(const OrrAsset *mesh, uint32_t level) {
    const OrrGeometry *g = &mesh->geometry;
    Arrays arrays = arrays_of(g, g->vertex_count, g->index_count);
    uint64_t key = orr_hash_mix(VERSION, MESHOPTIMIZER_VERSION);
    for (size_t i = 0; i < ARRAYS; i++)
        key = arrays.sizes[i] ? orr_hash_bytes(key, arrays.data[i], arrays.sizes[i]) : key + 1;
    return key + level; /* So that the levels of one mesh never share a slot. */
}

static bool unpack(OrrBytes file, uint64_t key, const OrrGeometry *like, OrrAsset *level) {
    Header header;
    if (file.size < sizeof header)
        return false;
    memcpy(&header, file.data, sizeof header);
    Arrays arrays = arrays_of(like, header.vertex_count, header.index_count);
    if (file.size != sizeof header + arrays.total ||
        header.checksum != checksum(key, file.data, file.size))
        return false;
    void *to[ARRAYS] = {0};
    for (size_t i = 0, at = sizeof header; i < ARRAYS; at += arrays.sizes[i++])
        if (arrays.data[i])
            to[i] = memcpy(orr_alloc(arrays.sizes[i], 1), file.data + at, arrays.sizes[i]);
    level->geometry = (OrrGeometry){.vertex_count = header.vertex_count,
                                    .index_count = header.index_count,
                                    .positions = to[0],
                                    .normals = to[1],
                                    .uvs = to[2],
                                    .tangents = to[3],
                                    .colors = to[4],
                                    .uvs2 = to[5],
                                    .indices = to[6]};
    orr_geometry_finish(&level->geometry);
    memcpy(level->errors, header.errors, sizeof header.errors);
    return true;
}

bool orr_lod_cache_read(uint64_t key, const OrrGeometry *like, OrrAsset *level) {
    OrrPath path;
    OrrBytes file = {0};
    OrrError ignored;
    bool ok = path_of(key, &path) && orr_file_read(path.text, MAX_FILE, &file, &ignored) &&
              unpack(file, key, like, level);
    orr_bytes_free(&file);
    return ok;
}

void orr_lod_cache_write(uint64_t key, const OrrAsset *level) {
    const OrrGeometry *g = &level->geometry;
    Header header = {0, g->vertex_count, g->index_count, {level->errors[0], level->errors[1]}};
    Arrays arrays = arrays_of(g, g->vertex_count, g->index_count);
    OrrPath path;
    if (sizeof header + arrays.total > MAX_FILE || !path_of(key, &path) ||
        orr_file_kind(path.text) == ORR_FILE_SPECIAL)
        return;
    OrrText file = {0};
    orr_text_add(&file, (const char *)&header, sizeof header);
    for (size_t i = 0; i < ARRAYS; i++)
        if (arrays.data[i])
            orr_text_add(&file, arrays.data[i], arrays.sizes[i]);
    header.checksum = checksum(key, file.data, file.length);
    memcpy(file.data, &header, sizeof header);
    OrrError ignored; /* A cache that cannot be written costs only time. */
    orr_file_write(path.text, file.data, file.length, &ignored);
    orr_text_free(&file);
}
