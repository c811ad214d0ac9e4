/* A light's sphere is narrowed to what lies in a slice, then to what lies in a row of that, and
 * the columns follow from its outline (Persson, "Practical Clustered Shading", 2013). */
#include "render/lighting/clusters.h"

#include <stdlib.h>
#include <string.h>

enum { MIN_TILE = 8, MAX_TILES_ACROSS = 96, MAX_SLICES = 64, MANY_LIGHTS = 128 };

typedef struct Range {
    int first, last;
} Range;

typedef struct Binning {
    OrrClusters *clusters;
    const OrrClusterDesc *desc;
    float depths[MAX_SLICES + 1]; /* Where the slices meet. */
    float tile_slopes[2];         /* A tile's width and height, one metre away. */
    size_t total;
} Binning;

static int cell_at(float place, int count) {
    return place >= (float)count ? count - 1 : place > 0 ? (int)place : 0;
}

static int slice_at(const OrrClusters *clusters, float depth) {
    return cell_at(log2f(depth) * clusters->slice_factor + clusters->slice_shift,
                   clusters->counts[2]);
}

/* The columns (axis 0) or rows (axis 1) that a sphere covers within a slice. */
static Range tiles_covered(const Binning *binning, const OrrLightBound *sphere, int axis,
                           int slice) {
    float x = sphere->at[axis], r = sphere->radius, span[2];
    float near = binning->depths[slice], far = binning->depths[slice + 1];
    orr_frustum_span(binning->desc->frustum, sphere->at, r, axis, span);
    float low = span[0], high = span[1];
    if (!binning->desc->frustum->is_parallel) {
        low = ORR_MAX(low, (x - r) / (x < r ? near : far));
        high = ORR_MIN(high, (x + r) / (x > -r ? near : far));
    }
    float edge = binning->desc->frustum->slopes[axis], step = binning->tile_slopes[axis];
    int count = binning->clusters->counts[axis];
    if (high < -edge || low > edge)
        return (Range){0, -1};
    return (Range){cell_at((low + edge) / step, count), cell_at((high + edge) / step, count)};
}

/* Shrinks a sphere around what it has beyond a plane, which is `gap` along `normal` from its
 * centre. With no gap it stays as it is. */
static void cut(OrrLightBound *sphere, float normal_y, float normal_z, float gap) {
    if (gap <= 0)
        return;
    sphere->at[1] += normal_y * gap;
    sphere->at[2] += normal_z * gap;
    sphere->radius = sqrtf(ORR_MAX(sphere->radius * sphere->radius - gap * gap, 0));
}

static void cut_to_row(const Binning *binning, OrrLightBound *sphere, int row) {
    float slope = (float)row * binning->tile_slopes[1] - binning->desc->frustum->slopes[1];
    float side = 1;
    if (binning->desc->frustum->is_parallel)
        return;
    if (sphere->at[1] > slope * sphere->at[2]) { /* Above the row's floor, so try its ceiling. */
        slope += binning->tile_slopes[1];
        side = -1;
    }
    float y = side / sqrtf(1 + slope * slope), z = -slope * y;
    cut(sphere, y, z, -(y * sphere->at[1] + z * sphere->at[2]));
}

static void bin_light(Binning *binning, uint32_t light) {
    OrrClusters *clusters = binning->clusters;
    OrrLightBound whole = binning->desc->bounds[light];
    int first = slice_at(clusters, ORR_MAX(whole.at[2] - whole.radius, binning->depths[0]));
    int last = slice_at(clusters, whole.at[2] + whole.radius);
    for (int slice = first; slice <= last; slice++) {
        OrrLightBound in_slice = whole;
        cut(&in_slice, 0, 1, binning->depths[slice] - whole.at[2]);
        cut(&in_slice, 0, -1, whole.at[2] - binning->depths[slice + 1]);
        Range rows = tiles_covered(binning, &in_slice, 1, slice);
        for (int row = rows.first; row <= rows.last; row++) {
            OrrLightBound in_row = in_slice;
            cut_to_row(binning, &in_row, row);
            Range columns = tiles_covered(binning, &in_row, 0, slice);
            if (columns.last < columns.first)
                continue;
            int cell = (slice * clusters->counts[1] + row) * clusters->counts[0] + columns.first;
            uint32_t count = (uint32_t)(columns.last - columns.first + 1);
            ORR_PUSH(clusters->spans, (OrrClusterSpan){light, (uint32_t)cell, count});
            binning->total += count;
        }
    }
}

/* The slices share out only the depths that lights reach. */
static void lay_out_slices(Binning *binning, int slices) {
    const OrrClusterDesc *desc = binning->desc;
    OrrClusters *clusters = binning->clusters;
    float near = desc->frustum->far, far = 0;
    for (size_t i = 0; i < desc->count; i++) {
        near = ORR_MIN(near, desc->bounds[i].at[2] - desc->bounds[i].radius);
        far = ORR_MAX(far, desc->bounds[i].at[2] + desc->bounds[i].radius);
    }
    near = ORR_MAX(near, desc->frustum->near);
    far = ORR_MAX(ORR_MIN(far, desc->frustum->far), near * 1.1F);
    float start = log2f(ORR_MAX(near, far / 256)); /* The first slice also takes what is nearer. */
    clusters->counts[2] = slices;
    clusters->slice_factor = (float)slices / (log2f(far) - start);
    clusters->slice_shift = -start * clusters->slice_factor;
    binning->depths[0] = near;
    for (int i = 1; i <= slices; i++)
        binning->depths[i] = exp2f(start + (float)i / clusters->slice_factor);
}

/* Finds every light's spans in a grid, or fails if that is over the budget. */
static bool try_grid(Binning *binning, int tile, int slices) {
    const OrrClusterDesc *desc = binning->desc;
    OrrClusters *clusters = binning->clusters;
    const int pixels[2] = {desc->width, desc->height};
    clusters->tile = tile;
    clusters->cells.count = (size_t)slices;
    for (int axis = 0; axis < 2; axis++) {
        clusters->counts[axis] = (pixels[axis] + tile - 1) / tile;
        clusters->cells.count *= (size_t)clusters->counts[axis];
        binning->tile_slopes[axis] =
            2 * desc->frustum->slopes[axis] * (float)tile / (float)pixels[axis];
    }
    lay_out_slices(binning, slices);
    clusters->spans.count = binning->total = 0;
    for (uint32_t i = 0; i < desc->count && binning->total <= desc->budget; i++)
        bin_light(binning, i);
    return binning->total <= desc->budget && clusters->cells.count <= desc->budget;
}

static void fill_lists(OrrClusters *clusters, size_t total, uint32_t first_light) {
    ORR_RESERVE(clusters->cells, clusters->cells.count);
    ORR_RESERVE(clusters->lights, total);
    clusters->lights.count = total;
    OrrClusterCell *cells = clusters->cells.items;
    const OrrClusterSpan *spans = clusters->spans.items;
    memset(cells, 0, clusters->cells.count * sizeof *cells);
    for (size_t i = 0; i < clusters->spans.count; i++)
        for (uint32_t j = 0; j < spans[i].count; j++)
            cells[spans[i].first + j].end++;
    uint32_t begin = clusters->longest_list = 0;
    for (size_t i = 0; i < clusters->cells.count; i++) {
        uint32_t count = cells[i].end;
        cells[i] = (OrrClusterCell){begin, begin};
        begin += count;
        clusters->longest_list = ORR_MAX(clusters->longest_list, count);
    }
    for (size_t i = 0; i < clusters->spans.count; i++)
        for (uint32_t j = 0; j < spans[i].count; j++)
            clusters->lights.items[cells[spans[i].first + j].end++] = first_light + spans[i].light;
}

void orr_clusters_build(OrrClusters *clusters, const OrrClusterDesc *desc) {
    Binning binning = {.clusters = clusters, .desc = desc};
    int tile = MIN_TILE, slices = desc->count > MANY_LIGHTS ? MAX_SLICES : MAX_SLICES / 2;
    while (tile * MAX_TILES_ACROSS < ORR_MAX(desc->width, desc->height))
        tile += MIN_TILE;
    while (!try_grid(&binning, tile, slices)) {
        tile *= 2;
        slices = ORR_MAX(slices / 2, 1);
    }
    fill_lists(clusters, binning.total, desc->first_light);
}

void orr_clusters_free(OrrClusters *clusters) {
    free(clusters->cells.items);
    free(clusters->lights.items);
    free(clusters->spans.items);
    *clusters = (OrrClusters){0};
}
