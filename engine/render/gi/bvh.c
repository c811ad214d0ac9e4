/* Splits by the surface area heuristic, in bins (Wald, 2007). */
#include "render/gi/bvh.h"

#include <float.h>

enum { BINS = 12, DEEPEST_CHOSEN = 30 }; /* Deeper down it halves, which bounds a walk's stack. */

typedef struct Span {
    OrrLanes min, max;
    size_t first, count;
} Span;

static const Span nothing = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

static void grow(Span *span, OrrLanes min, OrrLanes max, size_t count) {
    span->min = orr_lanes_min(span->min, min);
    span->max = orr_lanes_max(span->max, max);
    span->count += count;
}

static float area_of(const Span *span) {
    OrrLanes size = span->max - span->min;
    return span->count ? size[0] * size[1] + size[1] * size[2] + size[2] * size[0] : 0;
}

static Span span_of(const OrrBvhItem *items, size_t first, size_t count) {
    Span span = nothing;
    span.first = first;
    for (size_t i = first; i < first + count; i++)
        grow(&span, items[i].min, items[i].max, 1);
    return span;
}

typedef struct Bins {
    OrrLanes start, scale;
} Bins;

static OrrLaneMask bins_of(const Bins *bins, const OrrBvhItem *item) {
    OrrLanes place =
        orr_lanes_max((item->min + item->max - bins->start) * bins->scale, orr_lanes(0));
    return __builtin_convertvector(orr_lanes_min(place, orr_lanes(BINS - 1)), OrrLaneMask);
}

/* The cost of the best cut, and the first bin beyond it. */
static float best_cut(const Span bins[BINS], int *cut) {
    float costs[BINS], least = INFINITY;
    Span side = nothing;
    for (int i = BINS - 1; i > 0; i--) {
        grow(&side, bins[i].min, bins[i].max, bins[i].count);
        costs[i] = side.count ? area_of(&side) * (float)side.count : INFINITY;
    }
    side = nothing;
    for (int i = 1; i < BINS; i++) {
        grow(&side, bins[i - 1].min, bins[i - 1].max, bins[i - 1].count);
        float cost = costs[i] + area_of(&side) * (float)side.count;
        if (side.count && cost < least) {
            least = cost;
            *cut = i;
        }
    }
    return least;
}

/* Returns how many it has moved to the front. */
static size_t partition(OrrBvhItem *items, size_t count) {
    Span centres = nothing, bins[3][BINS];
    for (size_t i = 0; i < count; i++)
        grow(&centres, items[i].min + items[i].max, items[i].min + items[i].max, 1);
    Bins layout = {centres.min, BINS / (centres.max - centres.min + 1e-30F)};
    for (int i = 0; i < 3 * BINS; i++)
        bins[i / BINS][i % BINS] = nothing;
    for (size_t i = 0; i < count; i++) {
        OrrLaneMask places = bins_of(&layout, &items[i]);
        for (int axis = 0; axis < 3; axis++)
            grow(&bins[axis][places[axis]], items[i].min, items[i].max, 1);
    }
    int cuts[3] = {0}, best = 0;
    float costs[3];
    for (int axis = 0; axis < 3; axis++) {
        costs[axis] = best_cut(bins[axis], &cuts[axis]);
        best = costs[axis] < costs[best] ? axis : best;
    }
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        OrrBvhItem item = items[i];
        if (bins_of(&layout, &item)[best] < cuts[best]) {
            items[i] = items[below];
            items[below++] = item;
        }
    }
    return below;
}

/* Which of them to split next, or -1. */
static int widest(const Span *spans, int count, size_t leaf_size) {
    int found = -1;
    for (int i = 0; i < count; i++)
        if (spans[i].count > leaf_size &&
            (found < 0 || area_of(&spans[i]) * (float)spans[i].count >
                              area_of(&spans[found]) * (float)spans[found].count))
            found = i;
    return found;
}

static int32_t build(OrrWideBvh *bvh, const OrrBvhDesc *desc, Span whole, int depth) {
    Span spans[4] = {whole, nothing, nothing, nothing};
    for (int count = 1, at; count < 4 && (at = widest(spans, count, desc->leaf_size)) >= 0;
         count++) {
        Span span = spans[at];
        size_t below = depth < DEEPEST_CHOSEN && span.count > 2 * desc->leaf_size
                           ? partition(desc->items + span.first, span.count)
                           : 0;
        below = below ? below : span.count / 2;
        spans[at] = span_of(desc->items, span.first, below);
        spans[count] = span_of(desc->items, span.first + below, span.count - below);
    }
    OrrWideNode node = {0};
    size_t place = bvh->nodes.count;
    ORR_PUSH(bvh->nodes, node);
    for (int i = 0; i < 4; i++) {
        for (int axis = 0; axis < 3; axis++) {
            node.bounds[0][axis][i] = spans[i].count ? spans[i].min[axis] : INFINITY;
            node.bounds[1][axis][i] = spans[i].count ? spans[i].max[axis] : -INFINITY;
        }
        if (spans[i].count > desc->leaf_size)
            node.children[i] = build(bvh, desc, spans[i], depth + 1);
        else if (spans[i].count)
            node.children[i] =
                ~(int32_t)desc->make_leaf(desc->user, desc->items + spans[i].first, spans[i].count);
    }
    bvh->nodes.items[place] = node;
    return (int32_t)place;
}

void orr_wide_bvh_build(OrrWideBvh *bvh, const OrrBvhDesc *desc) {
    bvh->nodes.count = 0;
    build(bvh, desc, span_of(desc->items, 0, desc->count), 0);
}
