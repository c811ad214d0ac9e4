/* Cuts the view into tiles and slices of depth, and lists the lights that reach each cell. */
#pragma once
#include "core/memory.h"
#include "render/geometry/frustum.h"

typedef struct OrrLightBound {
    float at[3]; /* As orr_frustum_locate gives it. */
    float radius;
} OrrLightBound;

/* Cells in a row that one light reaches. */
typedef struct OrrClusterSpan {
    uint32_t light, first, count;
} OrrClusterSpan;

typedef struct OrrClusterCell {
    uint32_t begin, end; /* In `lights`. */
} OrrClusterCell;

/* Zeroed is empty. */
typedef struct OrrClusters {
    int counts[3];                   /* Columns from the left, rows from the bottom, and slices. */
    int tile;                        /* In pixels. */
    float slice_factor, slice_shift; /* A depth's slice is log2(depth) * factor + shift. */
    ORR_ARRAY(OrrClusterCell) cells; /* By slice, row and column. */
    ORR_ARRAY(uint32_t) lights;      /* Each cell's are in rising order. */
    ORR_ARRAY(OrrClusterSpan) spans;
    uint32_t longest_list;
} OrrClusters;

typedef struct OrrClusterDesc {
    const OrrFrustum *frustum;
    int width, height;
    const OrrLightBound *bounds; /* At least one, and all touching the frustum. */
    size_t count;
    uint32_t first_light; /* The number that the first is listed by. */
    size_t budget; /* At least `count`. Cells are made coarser until they and the lists fit it. */
} OrrClusterDesc;

void orr_clusters_build(OrrClusters *clusters, const OrrClusterDesc *desc);
void orr_clusters_free(OrrClusters *clusters);
