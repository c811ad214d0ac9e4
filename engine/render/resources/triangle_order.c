#include "render/resources/triangle_order.h"
#include "core/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

uint8_t orr_triangle_order_along(const float way[3]) {
    float least = 0.414F * fmaxf(fmaxf(fabsf(way[0]), fabsf(way[1])), fabsf(way[2]));
    int order = 0;
    for (int i = 0; i < 3; i++)
        order = order * 3 + 1 + (way[i] > least) - (way[i] < -least);
    return (uint8_t)(order + 1);
}

uint32_t *orr_triangles_sort(const OrrGeometry *geometry, uint8_t order) {
    const int way[3] = {(order - 1) / 9 - 1, (order - 1) / 3 % 3 - 1, (order - 1) % 3 - 1};
    uint32_t *indices = orr_alloc(geometry->index_count, sizeof *indices);
    OrrSortList triangles = {0}, spare = {0};
    for (uint32_t first = 0; first < geometry->index_count; first += 3) {
        float depth = 0;
        for (uint32_t i = 0; i < 9; i++)
            depth +=
                geometry->positions[geometry->indices[first + i / 3]][i % 3] * (float)way[i % 3];
        ORR_PUSH(triangles, (OrrSortItem){orr_sort_key(-depth), first});
    }
    orr_sort(&triangles, &spare);
    for (size_t i = 0; i < triangles.count; i++)
        memcpy(indices + i * 3, geometry->indices + triangles.items[i].value, 3 * sizeof *indices);
    free(triangles.items);
    free(spare.items);
    return indices;
}
