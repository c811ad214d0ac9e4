#include "net/datablocks/generated.h"

#include <string.h>
#include <zlib.h>

/* These counts come first, and then each array, deflated. Numbers are little-endian. */
typedef struct Header {
    uint32_t counts[2];                            /* Width and height, or vertices and indices. */
    uint8_t has_colors, mode, is_dynamic, origins; /* The last are two flags that its name has. */
    float thickness;
} Header;

typedef struct Array {
    void **items;
    uint64_t size;
} Array;

enum { MOST_ARRAYS = 6, DEFLATE_RATIO = 1032 }; /* Deflate can do no better than that. */

static size_t list_arrays(OrrAsset *asset, Header header, Array out[MOST_ARRAYS]) {
    OrrGeometry *mesh = &asset->geometry;
    uint64_t first = header.counts[0], second = header.counts[1];
    if (asset->kind == ORR_ASSET_TEXTURE) {
        out[0] = (Array){(void **)&asset->image.pixels, first * second * 4};
        return 1;
    }
    out[0] = (Array){(void **)&mesh->indices, second * sizeof *mesh->indices};
    out[1] = (Array){(void **)&mesh->positions, first * sizeof *mesh->positions};
    size_t count = 2;
    if (header.mode == ORR_DRAW_TRIANGLES) {
        out[count++] = (Array){(void **)&mesh->normals, first * sizeof *mesh->normals};
        out[count++] = (Array){(void **)&mesh->uvs, first * sizeof *mesh->uvs};
        out[count++] = (Array){(void **)&mesh->tangents, first * sizeof *mesh->tangents};
    }
    if (header.has_colors)
        out[count++] = (Array){(void **)&mesh->colors, first * sizeof *mesh->colors};
    return count;
}

OrrBytes orr_generated_pack(const OrrAsset *asset) {
    const OrrGeometry *mesh = &asset->geometry;
    if (asset->kind->stays_loaded)
        return orr_bytes_copy(asset->bytes);
    Header header = asset->kind == ORR_ASSET_TEXTURE
                        ? (Header){.counts = {asset->image.width, asset->image.height}}
                        : (Header){{mesh->vertex_count, mesh->index_count},
                                   mesh->colors != NULL,
                                   (uint8_t)mesh->mode,
                                   mesh->is_dynamic,
                                   (uint8_t)(mesh->was_given_normals << 1 | mesh->lacked_indices),
                                   .thickness = mesh->thickness};
    Array arrays[MOST_ARRAYS];
    size_t count = list_arrays((OrrAsset *)asset, header, arrays), room = sizeof header;
    for (size_t i = 0; i < count; i++)
        room += compressBound(arrays[i].size);
    OrrBytes packed = {memcpy(orr_alloc(room + 1, 1), &header, sizeof header), sizeof header};
    for (size_t i = 0; i < count; i++) {
        uLongf size = room - packed.size;
        compress2(packed.data + packed.size, &size, *arrays[i].items, arrays[i].size, Z_BEST_SPEED);
        packed.size += size;
    }
    packed.data = orr_realloc(packed.data, packed.size + 1, 1);
    return packed;
}

static bool inflate_arrays(const OrrAssets *assets, OrrAsset *asset, Header header, OrrBytes rest,
                           OrrError *err) {
    Array arrays[MOST_ARRAYS];
    size_t count = list_arrays(asset, header, arrays), total = 0;
    for (size_t i = 0; i < count; i++) {
        uLongf size = arrays[i].size, used = rest.size;
        if (size / DEFLATE_RATIO > rest.size || !orr_assets_check_room(assets, total += size, err))
            return false;
        *arrays[i].items = orr_alloc(size + 1, 1);
        if (uncompress2(*arrays[i].items, &size, rest.data, &used) != Z_OK ||
            size != arrays[i].size ||
            (i > 0 && !orr_all_finite(*arrays[i].items, size / sizeof(float))))
            return false;
        rest = (OrrBytes){rest.data + used, rest.size - used};
    }
    return rest.size == 0;
}

static bool has_sound_counts(const OrrAssetKind *kind, Header header) {
    uint64_t first = header.counts[0], second = header.counts[1];
    if (kind == ORR_ASSET_TEXTURE)
        return first && second && first <= ORR_MAX_IMAGE_SIDE && second <= ORR_MAX_IMAGE_SIDE &&
               first * second <= ORR_MAX_IMAGE_PIXELS;
    if (kind != ORR_ASSET_MESH || header.mode > ORR_DRAW_POINTS || second % (3 - header.mode))
        return false;
    return header.mode == ORR_DRAW_TRIANGLES
               ? first && second && header.thickness == 0
               : header.thickness > 0 && header.thickness <= ORR_MAX_THICKNESS &&
                     (header.mode == ORR_DRAW_LINES || first == second);
}

bool orr_generated_unpack(OrrAssets *assets, const OrrAssetKind *kind, OrrBytes packed,
                          OrrAssetId *out, OrrError *err) {
    Header header = {0};
    OrrAsset read = {.kind = kind};
    if (kind->stays_loaded && packed.size) {
        OrrBytes file = orr_bytes_copy(packed);
        return orr_assets_add_bytes(assets, kind, &file, out, err);
    }
    orr_error_set(err, ORR_ERROR_FORMAT, "its contents are damaged");
    if (packed.size > sizeof header)
        memcpy(&header, packed.data, sizeof header);
    bool ok =
        has_sound_counts(kind, header) &&
        inflate_arrays(assets, &read, header,
                       (OrrBytes){packed.data + sizeof header, packed.size - sizeof header}, err);
    for (uint32_t i = 0; ok && read.geometry.indices && i < header.counts[1]; i++)
        ok = read.geometry.indices[i] < header.counts[0];
    if (ok && kind == ORR_ASSET_TEXTURE) {
        read.image.width = header.counts[0];
        read.image.height = header.counts[1];
        return orr_assets_add_texture(assets, &read.image, out, err);
    }
    if (ok) {
        read.geometry.vertex_count = header.counts[0];
        read.geometry.index_count = header.counts[1];
        read.geometry.mode = header.mode;
        read.geometry.is_dynamic = header.is_dynamic;
        read.geometry.was_given_normals = header.origins & 2;
        read.geometry.lacked_indices = header.origins & 1;
        read.geometry.thickness = header.thickness;
        orr_geometry_finish(&read.geometry);
        return orr_assets_add_mesh(assets, &read.geometry, out, err);
    }
    orr_image_free(&read.image);
    orr_geometry_free(&read.geometry);
    return false;
}
