#include "features/text/text_mesh.h"
#include "core/hash.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT = 8192, MOST_VERTICES = 8000000 };

/* In ems: half a pixel of a letter that fills a window. */
static const float tolerance = 0.0006F;

static const OrrGlyphMesh *mesh_of(OrrGlyphMeshes *glyphs, const OrrPlacedGlyph *glyph) {
    uint64_t *place =
        orr_map_at(&glyphs->by_glyph, orr_hash_bytes(orr_hash_mix(0, orr_face_id(glyph->face)),
                                                     &glyph->index, sizeof glyph->index));
    if (!*place) {
        orr_face_outline(glyph->face, glyph->index, tolerance, &glyphs->outline);
        ORR_PUSH(glyphs->list, orr_tessellate(&glyphs->outline));
        *place = glyphs->list.count;
    }
    return &glyphs->list.items[*place - 1];
}

typedef struct Builder {
    OrrGeometry *out;
    float size, depth;
    OrrFlatPoint pen; /* In ems. */
} Builder;

/* `side` is 1 for the front, and -1 for the back. */
static void add_vertex(const Builder *builder, OrrFlatPoint at, float side, const float normal[3]) {
    OrrGeometry *out = builder->out;
    uint32_t v = out->vertex_count++;
    const float position[] = {(builder->pen.x + at.x) * builder->size,
                              (builder->pen.y + at.y) * builder->size, side * builder->depth / 2};
    const float along[] = {normal[2] != 0 ? 1 : -normal[1], normal[0], 0, normal[2] < 0 ? -1 : 1};
    memcpy(out->positions[v], position, sizeof position);
    memcpy(out->normals[v], normal, sizeof out->normals[v]);
    memcpy(out->tangents[v], along, sizeof along);
}

static void add_cap(const Builder *builder, const OrrGlyphMesh *glyph, float side) {
    OrrGeometry *out = builder->out;
    for (size_t i = 0, count = glyph->corners.count; i < count; i++)
        out->indices[out->index_count++] =
            out->vertex_count + glyph->corners.items[side > 0 ? i : count - 1 - i];
    for (size_t i = 0; i < glyph->points.count; i++)
        add_vertex(builder, glyph->points.items[i], side, (float[]){0, 0, side});
}

static void add_wall(const Builder *builder, const OrrGlyphWall *wall) {
    static const uint32_t corners[] = {0, 1, 3, 0, 3, 2};
    OrrGeometry *out = builder->out;
    for (size_t i = 0; i < ORR_COUNT(corners); i++)
        out->indices[out->index_count++] = out->vertex_count + corners[i];
    for (int i = 0; i < 4; i++)
        add_vertex(builder, wall->ends[i / 2], i % 2 ? -1 : 1,
                   (float[]){wall->normals[i / 2].x, wall->normals[i / 2].y, 0});
}

/* One map covers all of the ink. */
static void spread_uvs(OrrGeometry *out) {
    const OrrBox *box = &out->bounds;
    for (uint32_t v = 0; v < out->vertex_count; v++) {
        out->uvs[v][0] =
            (out->positions[v][0] - box->min[0]) / ORR_MAX(box->max[0] - box->min[0], 1e-30F);
        out->uvs[v][1] =
            (box->max[1] - out->positions[v][1]) / ORR_MAX(box->max[1] - box->min[1], 1e-30F);
    }
}

bool orr_text_mesh_build(OrrGlyphMeshes *glyphs, const OrrTextLayout *layout, float size,
                         float depth, OrrGeometry *out, OrrError *err) {
    size_t vertices = 1, indices = 1, is_solid = depth > 0;
    if (glyphs->list.count > MOST_KEPT)
        orr_glyph_meshes_free(glyphs);
    for (size_t i = 0; i < layout->glyphs.count && vertices <= MOST_VERTICES; i++) {
        const OrrGlyphMesh *glyph = mesh_of(glyphs, &layout->glyphs.items[i]);
        vertices += glyph->points.count + is_solid * (glyph->points.count + 4 * glyph->walls.count);
        indices +=
            glyph->corners.count + is_solid * (glyph->corners.count + 6 * glyph->walls.count);
    }
    if (vertices > MOST_VERTICES || indices > (size_t)6 * MOST_VERTICES)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "its letters are over the limit of %d vertices",
                        MOST_VERTICES);
    *out = (OrrGeometry){.positions = orr_alloc(vertices, sizeof *out->positions),
                         .normals = orr_alloc(vertices, sizeof *out->normals),
                         .uvs = orr_alloc(vertices, sizeof *out->uvs),
                         .tangents = orr_alloc(vertices, sizeof *out->tangents),
                         .indices = orr_alloc(indices, sizeof *out->indices),
                         .is_dynamic = true};
    for (size_t i = 0; i < layout->glyphs.count; i++) {
        const OrrPlacedGlyph *placed = &layout->glyphs.items[i];
        const OrrGlyphMesh *glyph = mesh_of(glyphs, placed);
        Builder builder = {out, size, depth, {placed->x, layout->height / 2 - placed->y}};
        add_cap(&builder, glyph, 1);
        if (is_solid)
            add_cap(&builder, glyph, -1);
        for (size_t j = 0; is_solid && j < glyph->walls.count; j++)
            add_wall(&builder, &glyph->walls.items[j]);
    }
    orr_geometry_finish(out);
    spread_uvs(out);
    return true;
}

void orr_glyph_meshes_free(OrrGlyphMeshes *glyphs) {
    for (size_t i = 0; i < glyphs->list.count; i++)
        orr_glyph_mesh_free(&glyphs->list.items[i]);
    free(glyphs->list.items);
    free(glyphs->outline.items);
    orr_map_free(&glyphs->by_glyph);
    *glyphs = (OrrGlyphMeshes){0};
}
