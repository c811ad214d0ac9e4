#include "asset/scan/scan.h"
#include "asset/mesh/mend.h"

#include <stdlib.h>
#include <string.h>

enum { POINT_PIXELS = 2 };

/* The most that normals, tangents and the vertices that they split can add. */
static bool pay_to_finish(OrrModelSource *source, const OrrGeometry *geometry, OrrError *err) {
    OrrGeometry largest = *geometry;
    largest.vertex_count = ORR_MAX(geometry->index_count, geometry->vertex_count);
    return orr_model_spend(source, orr_geometry_size(&largest), 1, err);
}

static void add_node(OrrModel *model, OrrGeometry *geometry) {
    OrrModelMaterial material = orr_model_default_material();
    OrrModelNode node = orr_model_default_node();
    for (int i = 0; i < 3 && !geometry->colors; i++)
        material.color[i] = 0.6F;
    material.metallic = 0;
    material.roughness = 0.6F;
    material.double_sided = true;
    node.mesh = 0;
    ORR_PUSH(model->materials, material);
    ORR_PUSH(model->primitives,
             (OrrModelPrimitive){.geometry = *geometry, .is_unlit = geometry->thickness > 0});
    ORR_PUSH(model->meshes, (OrrModelMesh){.primitive_count = 1});
    ORR_PUSH(model->nodes, node);
    model->scene_node_count = 1;
    *geometry = (OrrGeometry){0};
}

bool orr_scan_finish(OrrModelSource *source, OrrModel *model, OrrGeometry *geometry,
                     bool is_faceted, OrrError *err) {
    if (geometry->mode != ORR_DRAW_TRIANGLES) {
        geometry->thickness = POINT_PIXELS;
        free(geometry->normals);
        free(geometry->uvs);
        geometry->normals = NULL;
        geometry->uvs = NULL;
    }
    const char *flaw = orr_geometry_mend(geometry);
    size_t room = source->room;
    if (geometry->index_count == 0)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "%.*s", flaw ? (int)strcspn(flaw, ",") : 99,
                        flaw ? flaw : "it has no vertices");
    if (!pay_to_finish(source, geometry, err))
        return false;
    if (flaw)
        orr_model_note_flaw(model, "%s", flaw);
    if (geometry->mode == ORR_DRAW_TRIANGLES && !geometry->normals && !is_faceted)
        orr_geometry_make_creased(geometry);
    orr_geometry_finish(geometry); /* Facets share no vertices, so its normals are flat for them. */
    source->room = room - ORR_MIN(orr_geometry_size(geometry), room);
    add_node(model, geometry);
    return true;
}
