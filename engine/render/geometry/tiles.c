#include "render/geometry/tiles.h"
#include "render/shader/pass.h"

#include <stdlib.h>
#include <string.h>

enum { GRID = 64, MIN_TILE = 32, BORDER = 2, MOST_INSTANCES = 4096, MOST_TRIANGLES = 50000 };

typedef struct Mask {
    uint64_t rows[GRID]; /* A bit for each tile. */
    int tile;            /* In pixels. */
    uint32_t budget;     /* Of triangles. Beyond it, a mesh counts as its bounding sphere. */
} Mask;

static void mark(Mask *mask, int left, int bottom, int right, int top) {
    for (int row = bottom; row <= top; row++)
        mask->rows[row] |= ~0ULL << left & ~0ULL >> (GRID - 1 - right);
}

static uint8_t tile_at(float pixel, int size, int tile) {
    return (uint8_t)(fminf(fmaxf(pixel, 0), (float)size - 1) / (float)tile);
}

/* Of an instance that is wholly ahead of the eye. */
static void mark_triangles(Mask *mask, const OrrFrame *frame, const OrrGeometry *geometry,
                           uint32_t entity) {
    const OrrFrustum *frustum = &frame->frustum;
    const int size[] = {frame->picture->width, frame->picture->height};
    uint8_t(*spans)[4] = orr_alloc(geometry->vertex_count, sizeof *spans);
    OrrMatrix placing = orr_frustum_locating(frustum, &frame->picture->world->matrices[entity]);
    for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        float at[3];
        orr_matrix_point(&placing, geometry->positions[vertex], at);
        float unit = (float)size[1] / (2 * orr_frustum_spread(frustum, at[2]) * frustum->slopes[1]);
        for (int i = 0; i < 2; i++) {
            float pixel = at[i] * unit + (float)size[i] / 2;
            spans[vertex][i] = tile_at(pixel - BORDER, size[i], mask->tile);
            spans[vertex][i + 2] = tile_at(pixel + BORDER, size[i], mask->tile);
        }
    }
    for (const uint32_t *at = geometry->indices; at < geometry->indices + geometry->index_count;
         at += 3) {
        const uint8_t *a = spans[at[0]], *b = spans[at[1]], *c = spans[at[2]];
        mark(mask, ORR_MIN(a[0], ORR_MIN(b[0], c[0])), ORR_MIN(a[1], ORR_MIN(b[1], c[1])),
             ORR_MAX(a[2], ORR_MAX(b[2], c[2])), ORR_MAX(a[3], ORR_MAX(b[3], c[3])));
    }
    free(spans);
}

static void mark_rect(Mask *mask, OrrGpuRect rect) {
    int tile = mask->tile;
    mark(mask, rect.x / tile, rect.y / tile, (rect.x + rect.width - 1) / tile,
         (rect.y + rect.height - 1) / tile);
}

/* False if it may be anywhere. */
static bool mark_batch(Mask *mask, const OrrBatches *batches, const OrrFrame *frame,
                       const OrrBatch *batch) {
    const OrrGeometry *geometry = &batch->mesh->geometry;
    const OrrDefines *defines = &batch->defines;
    uint32_t end = batch->first + batch->count,
             cost = ORR_MAX(geometry->vertex_count, geometry->index_count / 3);
    bool is_rigid = geometry->mode == ORR_DRAW_TRIANGLES && !defines->SKINNED && !defines->MORPHED;
    if (end > MOST_INSTANCES || defines->USER_VERTEX || defines->POINTS || defines->STROKED)
        return false;
    for (uint32_t i = batch->first; i < end; i++) {
        const OrrProxy *proxy = &frame->proxies->list.items[batches->instances.items[i]];
        float at[3];
        orr_frustum_locate(&frame->frustum, proxy->sphere.centre, at);
        if (!frame->frustum.is_parallel && !(at[2] > proxy->sphere.radius * 1.01F))
            return false;
        OrrGpuRect rect = orr_sphere_rect(frame, at, proxy->sphere.radius, BORDER);
        if (is_rigid && !proxy->is_billboard && rect.height > 3 * mask->tile &&
            cost <= mask->budget) {
            mask->budget -= cost;
            mark_triangles(mask, frame, geometry, batches->instances.items[i]);
        } else {
            mark_rect(mask, rect);
        }
    }
    return true;
}

static void mark_sprites(Mask *mask, const OrrFrame *frame) {
    const OrrSpriteLists *lists = frame->picture->sprites;
    for (size_t i = 0; lists && i < lists->count; i++) {
        float middle[3], at[3], radius = orr_sprite_list_sphere(&lists->items[i], middle);
        orr_frustum_locate(&frame->frustum, middle, at);
        if (orr_frustum_touches(&frame->frustum, at, radius))
            mark_rect(mask, orr_sphere_rect(frame, at, radius, BORDER));
    }
}

/* Takes the first run of tiles out of a row, and out of those after it that hold all of it. */
static OrrGpuRect take_rect(Mask *mask, int row) {
    uint64_t bits = mask->rows[row], run = bits & ~(bits + (bits & -bits));
    int end = row;
    while (end < GRID && (mask->rows[end] & run) == run)
        mask->rows[end++] &= ~run;
    return (OrrGpuRect){__builtin_ctzll(run) * mask->tile, row * mask->tile,
                        __builtin_popcountll(run) * mask->tile, (end - row) * mask->tile};
}

static void upload(OrrTiles *tiles, const OrrFrame *frame) {
    float width = (float)frame->picture->width, height = (float)frame->picture->height;
    float(*places)[4] =
        orr_gpu_buffer_map(frame->gpu, &tiles->places, tiles->rects.count * sizeof *places);
    tiles->share = 0;
    for (size_t i = 0; places && i < tiles->rects.count; i++) {
        OrrGpuRect rect = tiles->rects.items[i];
        const float place[] = {(float)rect.x / width, (float)rect.y / height,
                               (float)(rect.x + rect.width) / width,
                               (float)(rect.y + rect.height) / height};
        memcpy(places[i], place, sizeof place);
        tiles->share += (place[2] - place[0]) * (place[3] - place[1]);
    }
    if (places)
        orr_gpu_buffer_unmap(frame->gpu, &tiles->places);
}

void orr_tiles_find(OrrTiles *tiles, const OrrBatches *batches, const OrrFrame *frame,
                    bool is_of_lit) {
    OrrGpuRect whole = {0, 0, frame->picture->width, frame->picture->height};
    Mask mask = {
        {1}, MIN_TILE, MOST_TRIANGLES}; /* With one tile, so that a draw has an instance. */
    while (mask.tile * GRID < ORR_MAX(whole.width, whole.height))
        mask.tile *= 2;
    bool is_all = !batches;
    for (size_t i = 0; !is_all && i < batches->list.count; i++)
        if (!(is_of_lit && batches->list.items[i].defines.UNLIT))
            is_all = !mark_batch(&mask, batches, frame, &batches->list.items[i]);
    if (!is_all)
        mark_sprites(&mask, frame);
    tiles->rects.count = 0;
    if (is_all)
        ORR_PUSH(tiles->rects, whole);
    for (int row = 0; !is_all && row < GRID; row++)
        while (mask.rows[row])
            ORR_PUSH(tiles->rects, orr_rect_meet(take_rect(&mask, row), whole));
    upload(tiles, frame);
}

void orr_tiles_draw(const OrrTiles *tiles, const OrrFrame *frame, OrrVariant shader) {
    shader.defines.TILED = true;
    orr_pass_draw(frame, shader,
                  (OrrGpuDraw){.primitive = ORR_GPU_TRIANGLE_STRIP,
                               .count = 4,
                               .instances = (uint32_t)tiles->rects.count,
                               .attributes = {{&tiles->places, 0, sizeof(float[4]), 4, 1}}});
}

void orr_tiles_free(OrrGpu *gpu, OrrTiles *tiles) {
    free(tiles->rects.items);
    orr_gpu_buffer_free(gpu, &tiles->places);
}
