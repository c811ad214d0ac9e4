#include "render/resources/cache.h"
#include "render/resources/brdf_table.h"
#include "render/resources/mipmaps.h"
#include "render/resources/ribbon.h"
#include "render/resources/triangle_order.h"

#include <stdlib.h>

typedef struct OrrCachedAsset {
    OrrAsset *asset;
    OrrGpuMesh mesh;
    OrrGpuTexture linear, srgb; /* A texture has a copy for each kind of map that it is. */
    OrrGpuTexture premultiplied;
    float solid_alpha;
    bool is_opaque;
    OrrGpuBuffer *sorted; /* By order, once one is needed. */
    OrrRadianceTexture light, sky;
    bool is_broken;
    OrrGpuTexture views[2]; /* What a camera saw, as data and as colour, */
    uint64_t view_picture;  /* in the frame of this number. */
} Entry;

static Entry *entry_of(OrrResourceCache *cache, OrrAsset *asset) {
    if (!asset->gpu_index) {
        Entry *entry = orr_alloc(1, sizeof *entry);
        entry->asset = orr_asset_retain(asset);
        ORR_PUSH(cache->assets, entry);
        asset->gpu_index = (uint32_t)cache->assets.count;
    }
    return cache->assets.items[asset->gpu_index - 1];
}

static void upload_morph_targets(OrrGpu *gpu, const OrrGeometry *geometry, OrrGpuTexture *table) {
    const void *layers[] = {geometry->target_positions, geometry->target_normals,
                            geometry->target_tangents};
    size_t size = sizeof(float[3]) * geometry->target_count * geometry->vertex_count;
    orr_gpu_buffer_store(gpu, &table->texels, NULL, size * (1 + !!layers[1] + !!layers[2]));
    for (size_t i = 0, filled = 0; i < ORR_COUNT(layers); i++)
        if (layers[i])
            orr_gpu_buffer_patch(gpu, &table->texels, size * filled++, layers[i], size);
    orr_gpu_texel_buffer_attach(gpu, table, ORR_GPU_RGB32F);
}

/* NULL if it has none. */
static float *joints_as_floats(const OrrGeometry *geometry) {
    float *joints = geometry->joints ? orr_alloc(geometry->vertex_count, sizeof(float[4])) : NULL;
    for (size_t vertex = 0; joints && vertex < geometry->vertex_count; vertex++)
        for (size_t i = 0; i < 4; i++)
            joints[vertex * 4 + i] = geometry->joints[vertex][i];
    return joints;
}

/* Attributes lie one after another, so that a pass fetches only those that it uses. */
static void upload_mesh(OrrGpu *gpu, const OrrGeometry *geometry, OrrGpuMesh *mesh) {
    float *joints = joints_as_floats(geometry);
    const void *arrays[] = {
        geometry->positions, geometry->normals, geometry->uvs, geometry->tangents,
        geometry->colors,    geometry->uvs2,    joints,        geometry->weights};
    const uint8_t floats[] = {3, 3, 2, 4, 4, 2, 4, 4};
    size_t column = geometry->vertex_count * sizeof(float), size = 0;
    for (size_t i = 0; i < ORR_COUNT(arrays); i++) {
        if (arrays[i])
            mesh->attributes[i] = (OrrGpuAttribute){&mesh->vertices, size, .floats = floats[i]};
        size += column * mesh->attributes[i].floats;
    }
    orr_gpu_buffer_store(gpu, &mesh->vertices, NULL, size);
    for (size_t i = 0; i < ORR_COUNT(arrays); i++)
        if (arrays[i])
            orr_gpu_buffer_patch(gpu, &mesh->vertices, mesh->attributes[i].offset, arrays[i],
                                 column * floats[i]);
    free(joints);
    mesh->index_count = geometry->index_count;
    mesh->is_solid = orr_geometry_is_solid(geometry);
    if (geometry->target_count)
        upload_morph_targets(gpu, geometry, &mesh->morph_targets);
    orr_gpu_buffer_store(gpu, &mesh->indices, geometry->indices,
                         geometry->index_count * sizeof(uint32_t));
}

const OrrGpuMesh *orr_cache_mesh(const OrrFrame *frame, OrrAsset *asset) {
    OrrGpuMesh *mesh = &entry_of(frame->cache, asset)->mesh;
    if (mesh->indices.id)
        return mesh;
    if (asset->geometry.thickness > 0 && asset->geometry.mode == ORR_DRAW_LINES) {
        OrrGeometry ribbon = orr_ribbon_of(&asset->geometry);
        upload_mesh(frame->gpu, &ribbon, mesh);
        orr_geometry_free(&ribbon);
    } else {
        upload_mesh(frame->gpu, &asset->geometry, mesh);
    }
    return mesh;
}

/* Levels that are too large for the driver are left out. */
static void upload_texture(const OrrFrame *frame, const OrrImage *image, bool is_srgb,
                           OrrGpuTexture *texture) {
    int levels = 0, skipped = 0;
    for (uint32_t side = ORR_MAX(image->width, image->height); side; side /= 2)
        ++*(side > (uint32_t)orr_gpu_info(frame->gpu)->max_texture_side ? &skipped : &levels);
    orr_gpu_texture_fit(
        frame->gpu, texture,
        (OrrGpuTextureDesc){"a texture", .format = is_srgb ? ORR_GPU_SRGBA8 : ORR_GPU_RGBA8,
                            .width = ORR_MAX((int)image->width >> skipped, 1),
                            .height = ORR_MAX((int)image->height >> skipped, 1), .levels = levels});
    OrrImage reduced = {0};
    for (int level = -skipped; level < levels; level++) {
        if (level > -skipped) {
            OrrImage next = orr_mipmap_halve(image, is_srgb ? frame->srgb : NULL, frame->jobs);
            orr_image_free(&reduced);
            reduced = next;
            image = &reduced;
        }
        if (level >= 0)
            orr_gpu_texture_write(frame->gpu, texture, (OrrGpuRegion){level}, image->pixels);
    }
    orr_image_free(&reduced);
}

bool orr_cache_shows_view(const OrrFrame *frame, OrrAsset *asset) {
    const Entry *entry = entry_of(frame->cache, asset);
    return entry->view_picture && entry->view_picture == frame->number;
}

OrrGpuTexture *orr_cache_view_textures(const OrrFrame *frame, OrrAsset *asset) {
    Entry *entry = entry_of(frame->cache, asset);
    entry->view_picture = frame->number;
    entry->is_opaque = true; /* Or else premultiplied already. */
    return entry->views;
}

const OrrGpuTexture *orr_cache_texture(const OrrFrame *frame, OrrAsset *asset, bool is_srgb) {
    Entry *entry = entry_of(frame->cache, asset);
    if (orr_cache_shows_view(frame, asset))
        return &entry->views[is_srgb];
    OrrGpuTexture *texture = is_srgb ? &entry->srgb : &entry->linear;
    if (!texture->id)
        upload_texture(frame, &asset->image, is_srgb, texture);
    return texture;
}

const OrrGpuTexture *orr_cache_premultiplied(const OrrFrame *frame, OrrAsset *asset,
                                             const float **solid_alpha) {
    Entry *entry = entry_of(frame->cache, asset);
    *solid_alpha = &entry->solid_alpha;
    if (!entry->premultiplied.id && !entry->is_opaque) {
        OrrImage image = orr_mipmap_premultiply(&asset->image, frame->srgb, &entry->solid_alpha);
        if (!(entry->is_opaque = !image.pixels))
            upload_texture(frame, &image, true, &entry->premultiplied);
        orr_image_free(&image);
    }
    return entry->is_opaque ? orr_cache_texture(frame, asset, true) : &entry->premultiplied;
}

const OrrGpuBuffer *orr_cache_sorted_indices(const OrrFrame *frame, OrrAsset *asset,
                                             uint8_t order) {
    Entry *entry = entry_of(frame->cache, asset);
    entry->sorted =
        entry->sorted ? entry->sorted : orr_alloc(ORR_TRIANGLE_ORDERS, sizeof *entry->sorted);
    OrrGpuBuffer *buffer = &entry->sorted[order - 1];
    if (!buffer->id) {
        uint32_t *indices = orr_triangles_sort(&asset->geometry, order);
        orr_gpu_buffer_store(frame->gpu, buffer, indices,
                             asset->geometry.index_count * sizeof *indices);
        free(indices);
    }
    return buffer;
}

const OrrRadianceTexture *orr_cache_environment(const OrrFrame *frame, OrrAsset *asset,
                                                bool as_sky) {
    Entry *entry = entry_of(frame->cache, asset);
    OrrRadianceTexture *wanted = as_sky ? &entry->sky : &entry->light;
    OrrError err;
    if (!wanted->texture.id && !entry->is_broken &&
        !(as_sky ? orr_environment_upload_sky(frame->gpu, asset, wanted, &err)
                 : orr_environment_upload_light(frame->gpu, frame->jobs, asset, wanted, &err))) {
        entry->is_broken = true;
        orr_log(frame->log, ORR_LOG_ERROR, "environment '%s': %s", asset->name, err.message);
        frame->stats->asset_errors++;
    }
    return wanted->texture.id ? wanted : NULL;
}

const OrrGpuTexture *orr_cache_brdf_table(const OrrFrame *frame, bool needs_sheen) {
    OrrResourceCache *cache = frame->cache;
    OrrGpuTextureDesc desc = {"a table", .format = ORR_GPU_RG16, .width = ORR_BRDF_TABLE_SIZE,
                              .height = 2 * ORR_BRDF_TABLE_SIZE};
    if (orr_gpu_texture_fit(frame->gpu, &cache->brdf_table, desc) ||
        (needs_sheen && !cache->table_has_sheen)) {
        OrrBrdfTable table = {0};
        orr_brdf_table_fill(table);
        if ((cache->table_has_sheen = needs_sheen))
            orr_brdf_table_fill_sheen(table);
        orr_gpu_texture_write(frame->gpu, &cache->brdf_table, (OrrGpuRegion){0}, table);
    }
    return &cache->brdf_table;
}

static void remove_entry(OrrGpu *gpu, OrrResourceCache *cache, size_t index) {
    Entry *entry = cache->assets.items[index];
    OrrGpuTexture *textures[] = {
        &entry->mesh.morph_targets, &entry->linear,      &entry->srgb,     &entry->premultiplied,
        &entry->light.texture,      &entry->sky.texture, &entry->views[0], &entry->views[1]};
    for (size_t i = 0; i < ORR_COUNT(textures); i++)
        orr_gpu_texture_free(gpu, textures[i]);
    orr_gpu_buffer_free(gpu, &entry->mesh.vertices);
    orr_gpu_buffer_free(gpu, &entry->mesh.indices);
    for (size_t i = 0; entry->sorted && i < ORR_TRIANGLE_ORDERS; i++)
        orr_gpu_buffer_free(gpu, &entry->sorted[i]);
    free(entry->sorted);
    cache->assets.items[index] = cache->assets.items[--cache->assets.count];
    cache->assets.items[index]->asset->gpu_index = (uint32_t)index + 1;
    entry->asset->gpu_index = 0;
    orr_asset_release(entry->asset);
    free(entry);
}

void orr_cache_sweep(OrrGpu *gpu, OrrResourceCache *cache) {
    for (size_t i = cache->assets.count; i-- > 0;) {
        const OrrAsset *asset = cache->assets.items[i]->asset;
        if (asset->references == asset->pins + 1)
            remove_entry(gpu, cache, i);
    }
}

void orr_cache_free(OrrGpu *gpu, OrrResourceCache *cache) {
    while (cache->assets.count)
        remove_entry(gpu, cache, cache->assets.count - 1);
    free((void *)cache->assets.items);
    orr_gpu_texture_free(gpu, &cache->brdf_table);
    *cache = (OrrResourceCache){0};
}
