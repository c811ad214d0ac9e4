#include "render/resources/ribbon.h"
#include "core/memory.h"

#include <string.h>

OrrGeometry orr_ribbon_of(const OrrGeometry *lines) {
    static const uint32_t corners[] = {0, 2, 1, 1, 2, 3};
    uint32_t count = lines->index_count * 2;
    OrrGeometry out = {.vertex_count = count,
                       .index_count = lines->index_count * 3,
                       .positions = orr_alloc(count, sizeof *out.positions),
                       .normals = orr_alloc(count, sizeof *out.normals),
                       .uvs = orr_alloc(count, sizeof *out.uvs),
                       .colors = lines->colors ? orr_alloc(count, sizeof *out.colors) : NULL,
                       .indices = orr_alloc(lines->index_count, 3 * sizeof *out.indices)};
    for (uint32_t v = 0; v < count; v++) {
        uint32_t own = lines->indices[v / 2], other = lines->indices[v / 2 ^ 1];
        memcpy(out.positions[v], lines->positions[own], sizeof out.positions[v]);
        memcpy(out.normals[v], lines->positions[other], sizeof out.normals[v]);
        out.uvs[v][0] = v & 1 ? 1 : -1;
        out.uvs[v][1] = v & 2 ? 1 : -1;
        if (lines->colors)
            memcpy(out.colors[v], lines->colors[own], sizeof out.colors[v]);
    }
    for (uint32_t i = 0; i < out.index_count; i++)
        out.indices[i] = i / 6 * 4 + corners[i % 6];
    return out;
}
