/* The faces that a mesh shows cover a cell if they wind round its middle, and their outline keeps
 * out of it. Each edge adds a signed hash of itself to the cells that it touches, so an edge
 * between two of them cancels out, and only the outline is left. */
#include "render/geometry/occluders.h"
#include "core/hash.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    MIN_CELL = 8,
    MOST_COLUMNS = 160,
    SKY_TRIANGLES = 30000, /* The sky costs as much as about so many. */
    BUDGET = 600000,       /* Of cells visited, */
    TRIANGLE_COST = 12,    /* and a triangle counts as so many. */
};

static const double margin = 0.05; /* Of a cell, for the driver's rounding. */

typedef struct OrrCoverCell {
    uint32_t outline;
    int32_t winding; /* More than that of the cell to its left. */
    float nearness;  /* The least. */
} Cell;

typedef struct OrrCoverVertex {
    float at[3]; /* As orr_frustum_locate gives it. */
    double x, y; /* In cells. */
    float nearness;
} Vertex;

typedef struct Raster {
    OrrOccluders *occluders;
    const OrrFrame *frame;
    int low[2], high[2]; /* The cells that the mesh may touch. */
    bool is_double_sided;
    long budget;
} Raster;

static float nearness_of(const OrrFrustum *frustum, float depth) {
    return frustum->is_parallel ? -depth : 1 / depth;
}

static int cell_at(double place, int low, int high) {
    return place >= high ? high : place > low ? (int)place : low;
}

/* The cells that a sphere may touch. */
static void find_cells(const OrrOccluders *occluders, const OrrFrame *frame, const float at[3],
                       float radius, int low[2], int high[2]) {
    OrrGpuRect rect = orr_sphere_rect(frame, at, radius, 1);
    low[0] = rect.x / occluders->cell;
    low[1] = rect.y / occluders->cell;
    high[0] = (rect.x + rect.width - 1) / occluders->cell;
    high[1] = (rect.y + rect.height - 1) / occluders->cell;
}

static void project(const Raster *raster, Vertex *vertex) {
    const OrrFrustum *frustum = &raster->frame->frustum;
    const OrrPicture *picture = raster->frame->picture;
    double half = 0.5 / raster->occluders->cell;
    double unit =
        picture->height / (double)(orr_frustum_spread(frustum, vertex->at[2]) * frustum->slopes[1]);
    vertex->x = (vertex->at[0] * unit + picture->width) * half;
    vertex->y = (vertex->at[1] * unit + picture->height) * half;
    vertex->nearness = nearness_of(frustum, vertex->at[2]);
}

static void add_edge(Raster *raster, const Vertex *from, const Vertex *to) {
    bool rises = from->y < to->y || (from->y == to->y && from->x < to->x);
    const Vertex *a = rises ? from : to, *b = rises ? to : from;
    const int *low = raster->low, *high = raster->high;
    if (b->y < low[1] - margin || a->y > high[1] + 1 + margin || (a->x == b->x && a->y == b->y))
        return;
    uint64_t bits[4];
    memcpy(bits, (double[]){a->x, a->y, b->x, b->y}, sizeof bits);
    uint32_t hash =
        (uint32_t)orr_hash_mix(orr_hash_mix(bits[0] * 3 + bits[1], bits[2]), bits[3]) | 1;
    double slope = b->y > a->y ? (b->x - a->x) / (b->y - a->y) : 0;
    for (int row = cell_at(a->y - margin, low[1], high[1]),
             top = cell_at(b->y + margin, low[1], high[1]);
         row <= top; row++) {
        Cell *cells =
            &raster->occluders->cover.items[(size_t)row * (size_t)raster->occluders->columns];
        double start = a->x + slope * ORR_MAX(row - margin - a->y, 0);
        double end = b->x + slope * ORR_MIN(row + 1 + margin - b->y, 0);
        double left = ORR_MIN(start, end) - margin, right = ORR_MAX(start, end) + margin;
        if (right >= low[0] && left <= high[0] + 1)
            for (int i = cell_at(left, low[0], high[0]); i <= cell_at(right, low[0], high[0]); i++)
                cells[i].outline += rises ? hash : -hash;
        double beyond = a->x + slope * (row + 0.5 - a->y) + 0.5;
        if (a->y <= row + 0.5 && b->y > row + 0.5 && beyond < high[0] + 1)
            cells[cell_at(beyond, low[0], high[0])].winding += rises ? -1 : 1;
    }
}

/* One that faces the eye goes anticlockwise. */
static void add_triangle(Raster *raster, const Vertex *a, const Vertex *b, const Vertex *c) {
    double area = (b->x - a->x) * (c->y - a->y) - (c->x - a->x) * (b->y - a->y);
    if (area < 0 && raster->is_double_sided) {
        ORR_SWAP(b, c);
        area = -area;
    }
    if (!(area > 0))
        return;
    add_edge(raster, a, b);
    add_edge(raster, b, c);
    add_edge(raster, c, a);
    const int *low = raster->low, *high = raster->high;
    int left = cell_at(ORR_MIN(a->x, ORR_MIN(b->x, c->x)) - margin, low[0], high[0]);
    int right = cell_at(ORR_MAX(a->x, ORR_MAX(b->x, c->x)) + margin, low[0], high[0]);
    int bottom = cell_at(ORR_MIN(a->y, ORR_MIN(b->y, c->y)) - margin, low[1], high[1]);
    int top = cell_at(ORR_MAX(a->y, ORR_MAX(b->y, c->y)) + margin, low[1], high[1]);
    double to_b = (double)b->nearness - a->nearness, to_c = (double)c->nearness - a->nearness;
    double across = (to_b * (c->y - a->y) - to_c * (b->y - a->y)) / area;
    double up = (to_c * (b->x - a->x) - to_b * (c->x - a->x)) / area;
    double first = a->nearness + across * (0.5 - a->x) + up * (0.5 - a->y) -
                   (fabs(across) + fabs(up)) * (0.5 + margin);
    float least = ORR_MIN(a->nearness, ORR_MIN(b->nearness, c->nearness));
    raster->budget -= (long)(right - left + 1) * (top - bottom + 1);
    for (int row = bottom; row <= top; row++) {
        Cell *cells =
            &raster->occluders->cover.items[(size_t)row * (size_t)raster->occluders->columns];
        for (int i = left; i <= right; i++) {
            float own = (float)(first + up * row + across * i);
            cells[i].nearness = ORR_MIN(cells[i].nearness, ORR_MAX(own, least));
        }
    }
}

/* Cuts away what is before the near plane. */
static void add_clipped(Raster *raster, const Vertex *const corners[3]) {
    float near = raster->frame->frustum.near * 1.01F;
    Vertex cuts[2];
    const Vertex *kept[4];
    int count = 0, cut_count = 0;
    for (int i = 0; i < 3; i++) {
        const Vertex *from = corners[i], *to = corners[(i + 1) % 3];
        bool is_kept = from->at[2] > near;
        if (is_kept)
            kept[count++] = from;
        if (is_kept == (to->at[2] > near))
            continue;
        const float *in = (is_kept ? from : to)->at, *out = (is_kept ? to : from)->at;
        double share = ((double)in[2] - near) / ((double)in[2] - out[2]);
        Vertex *cut = &cuts[cut_count++];
        *cut = (Vertex){{(float)(in[0] + ((double)out[0] - in[0]) * share),
                         (float)(in[1] + ((double)out[1] - in[1]) * share), near}};
        project(raster, cut);
        kept[count++] = cut;
    }
    for (int i = 2; i < count; i++)
        add_triangle(raster, kept[0], kept[i - 1], kept[i]);
}

/* Adds what the mesh at hand covers, unless it is so vast that the driver's clipping, which is in
 * floats, may be out by more than the margin where it is nearest. */
static void merge(const Raster *raster, float radius) {
    const OrrOccluders *occluders = raster->occluders;
    const OrrFrustum *frustum = &raster->frame->frustum;
    const int *low = raster->low, *high = raster->high;
    float farthest = nearness_of(frustum, frustum->far * 0.99F), nearest = farthest;
    for (int row = low[1]; row <= high[1]; row++) {
        Cell *cells = &occluders->cover.items[(size_t)row * (size_t)occluders->columns];
        for (int i = low[0], winding = 0; i <= high[0]; i++) {
            winding += cells[i].winding;
            if (winding <= 0 || cells[i].outline || !(cells[i].nearness > farthest))
                cells[i].nearness = -INFINITY;
            nearest = ORR_MAX(nearest, cells[i].nearness);
        }
    }
    double cells_per_metre =
        occluders->rows * (frustum->is_parallel ? 1.0 : nearest) / (2 * frustum->slopes[1]);
    for (int row = low[1]; radius * 4 * FLT_EPSILON * cells_per_metre < margin && row <= high[1];
         row++)
        for (int i = row * occluders->columns + low[0]; i <= row * occluders->columns + high[0];
             i++)
            occluders->nearness.items[i] =
                ORR_MAX(occluders->nearness.items[i], occluders->cover.items[i].nearness);
}

static void add_mesh(Raster *raster, const OrrBatch *batch, uint32_t entity) {
    OrrOccluders *occluders = raster->occluders;
    const OrrFrustum *frustum = &raster->frame->frustum;
    const OrrGeometry *geometry = &batch->mesh->geometry;
    const int *low = raster->low, *high = raster->high;
    for (int row = low[1]; row <= high[1]; row++)
        for (int i = low[0]; i <= high[0]; i++)
            occluders->cover.items[row * occluders->columns + i] = (Cell){.nearness = INFINITY};
    ORR_RESERVE(occluders->vertices, geometry->vertex_count);
    Vertex *vertices = occluders->vertices.items;
    OrrMatrix placing =
        orr_frustum_locating(frustum, &raster->frame->picture->world->matrices[entity]);
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        orr_matrix_point(&placing, geometry->positions[i], vertices[i].at);
        project(raster, &vertices[i]);
    }
    raster->is_double_sided = batch->defines.DOUBLE_SIDED;
    int second = batch->is_mirrored ? 2 : 1;
    for (const uint32_t *at = geometry->indices; at < geometry->indices + geometry->index_count;
         at += 3) {
        if (raster->budget < 0)
            return;
        add_clipped(raster, (const Vertex *const[]){&vertices[at[0]], &vertices[at[second]],
                                                    &vertices[at[3 - second]]});
    }
    merge(raster, raster->frame->proxies->list.items[entity].sphere.radius);
}

bool orr_occluders_draw(OrrOccluders *occluders, const OrrBatches *seen, const OrrFrame *frame,
                        bool has_sky) {
    const OrrPicture *picture = frame->picture;
    int cell = occluders->cell =
        ORR_MAX(ORR_MAX(picture->width, picture->height) / MOST_COLUMNS, MIN_CELL);
    occluders->columns = (picture->width + cell - 1) / cell;
    occluders->rows = (picture->height + cell - 1) / cell;
    ORR_RESERVE(occluders->nearness,
                occluders->nearness.count = (size_t)occluders->columns * (size_t)occluders->rows);
    ORR_RESERVE(occluders->cover, occluders->nearness.count);
    for (size_t i = 0; i < occluders->nearness.count; i++)
        occluders->nearness.items[i] = -INFINITY;
    uint64_t all = has_sky ? SKY_TRIANGLES : 0;
    for (size_t i = 0; i < seen->list.count; i++)
        all += (uint64_t)seen->list.items[i].mesh->geometry.index_count / 3 *
               seen->list.items[i].count;
    Raster raster = {occluders, frame, .budget = BUDGET};
    for (size_t number = 0; number < seen->opaque_count; number++) {
        const OrrBatch *batch = &seen->list.items[number];
        const OrrDefines *defines = &batch->defines;
        const OrrGeometry *geometry = &batch->mesh->geometry;
        long triangles = ORR_MAX(geometry->index_count / 3, geometry->vertex_count / 3);
        if (defines->ALPHA_MASK || defines->SKINNED || defines->MORPHED ||
            (uint64_t)triangles * 3 > all || !orr_batch_is_plain(batch, frame))
            continue;
        for (uint32_t i = batch->first;
             i < batch->first + batch->count && raster.budget > triangles * TRIANGLE_COST; i++) {
            const OrrProxy *proxy = &frame->proxies->list.items[seen->instances.items[i]];
            float at[3];
            orr_frustum_locate(&frame->frustum, proxy->sphere.centre, at);
            if (proxy->is_billboard ||
                proxy->sphere.radius <
                    0.4F * orr_frustum_spread(&frame->frustum, at[2]) * frame->frustum.slopes[1])
                continue;
            find_cells(occluders, frame, at, proxy->sphere.radius, raster.low, raster.high);
            raster.budget -=
                triangles * TRIANGLE_COST +
                (long)(raster.high[0] - raster.low[0] + 1) * (raster.high[1] - raster.low[1] + 1);
            add_mesh(&raster, batch, seen->instances.items[i]);
        }
    }
    return raster.budget < BUDGET;
}

static bool is_hidden(const OrrOccluders *occluders, const OrrFrame *frame, uint32_t entity) {
    const OrrSphere *sphere = &frame->proxies->list.items[entity].sphere;
    float at[3];
    int low[2], high[2];
    orr_frustum_locate(&frame->frustum, sphere->centre, at);
    float depth = at[2] - sphere->radius - 1e-3F * fabsf(at[2]),
          nearness = nearness_of(&frame->frustum, depth);
    if (!(depth > frame->frustum.near))
        return false;
    find_cells(occluders, frame, at, sphere->radius, low, high);
    for (int row = low[1]; row <= high[1]; row++)
        for (int i = low[0]; i <= high[0]; i++)
            if (!(occluders->nearness.items[row * occluders->columns + i] > nearness))
                return false;
    return true;
}

void orr_occluders_cull(const OrrOccluders *occluders, const OrrFrame *frame,
                        const OrrBatches *seen, OrrBatches *out) {
    out->list.count = out->instances.count = out->opaque_count = 0;
    for (size_t number = 0; number < seen->list.count; number++) {
        OrrBatch batch = seen->list.items[number];
        const uint32_t *entities = &seen->instances.items[batch.first];
        bool may_hide = orr_batch_is_plain(&batch, frame);
        batch.first = (uint32_t)out->instances.count;
        for (uint32_t i = 0; i < batch.count; i++)
            if (!may_hide || !is_hidden(occluders, frame, entities[i]))
                ORR_PUSH(out->instances, entities[i]);
        if (!(batch.count = (uint32_t)out->instances.count - batch.first))
            continue;
        ORR_PUSH(out->list, batch);
        out->opaque_count += number < seen->opaque_count;
    }
}

OrrGpuRect orr_occluders_gap(const OrrOccluders *occluders) {
    int left = occluders->columns, bottom = occluders->rows, right = 0, top = 0,
        cell = occluders->cell;
    for (int row = 0; row < occluders->rows; row++) {
        for (int i = 0; i < occluders->columns; i++) {
            if (occluders->nearness.items[row * occluders->columns + i] > -INFINITY)
                continue;
            left = ORR_MIN(left, i);
            right = ORR_MAX(right, i + 1);
            bottom = ORR_MIN(bottom, row);
            top = row + 1;
        }
    }
    return top ? (OrrGpuRect){left * cell, bottom * cell, (right - left) * cell,
                              (top - bottom) * cell}
               : (OrrGpuRect){0};
}

void orr_occluders_free(OrrOccluders *occluders) {
    free(occluders->nearness.items);
    free(occluders->cover.items);
    free(occluders->vertices.items);
}
