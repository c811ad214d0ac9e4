/* Meshes from a script's own triangles. */
#include "api/modules.h"

#include <string.h>

enum { POSITIONS, INDICES, NORMALS, UVS, COLORS, NAME };

static const OrrField vector_item = {.name = "vector", .type = ORR_TYPE_VEC3, .doc = "A vector."};

static const OrrField fields[] = {
    [POSITIONS] = {.name = "positions",
                   .type = ORR_TYPE_LIST,
                   .item = &vector_item,
                   .doc = "A vector for each vertex, or a flat list of three numbers each."},
    [INDICES] = {.name = "indices",
                 .type = ORR_TYPE_LIST,
                 .flags = ORR_FIELD_OPTIONAL,
                 .item = &(const OrrField){.type = ORR_TYPE_INT},
                 .doc =
                     "Three vertices for each triangle, anticlockwise from the front. They count "
                     "from 1, or from 0 if one is 0. Absent: every three vertices make one."},
    [NORMALS] = {.name = "normals",
                 .type = ORR_TYPE_LIST,
                 .flags = ORR_FIELD_OPTIONAL,
                 .item = &vector_item,
                 .doc = "One for each vertex. Absent: smooth where triangles share a vertex."},
    [UVS] = {.name = "uvs",
             .type = ORR_TYPE_LIST,
             .flags = ORR_FIELD_OPTIONAL,
             .item = &(const OrrField){.type = ORR_TYPE_FLOAT},
             .doc = "Two numbers for each vertex, flat or in pairs. (0, 0) is a map's top left."},
    [COLORS] = {.name = "colors",
                .type = ORR_TYPE_LIST,
                .flags = ORR_FIELD_OPTIONAL,
                .item = &(const OrrField){.type = ORR_TYPE_COLOR},
                .doc = "One for each vertex, or a flat list of r, g and b. They multiply the "
                       "material's."},
    [NAME] = ORR_NAME_PARAM,
};

const OrrObjectType orr_mesh_data_type = {
    .name = "MeshData",
    .doc = "The table that CreateMesh takes.",
    .example = "CreateMesh{ positions = {0, 0, 0,  1, 0, 0,  0, 1, 0} }",
    .see = "CreateMesh",
    .fields = fields,
    .field_count = ORR_COUNT(fields),
};

static bool check_counts(const OrrValue *data, OrrError *err) {
    size_t vertices = data[POSITIONS].list.count;
    int corners = data[INDICES].type ? INDICES : POSITIONS;
    if (data[corners].list.count == 0 || data[corners].list.count % 3)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected three %s for each triangle, got %zu in all",
                        fields[corners].name, data[corners].list.count);
    for (int i = NORMALS; i <= COLORS; i++) {
        size_t each = i == UVS ? 2 : 1;
        if (data[i].type && data[i].list.count != vertices * each)
            return ORR_FAIL(err, ORR_ERROR_VALUE, "expected %s for %zu vertices, got them for %g",
                            fields[i].name, vertices, (double)data[i].list.count / (double)each);
    }
    return true;
}

static bool read_indices(const OrrValue *list, OrrGeometry *out, OrrError *err) {
    int64_t first = 1;
    for (size_t i = 0; i < list->list.count; i++)
        if (list->list.items[i].integer == 0)
            first = 0;
    out->index_count = list->type ? (uint32_t)list->list.count : out->vertex_count;
    out->indices = orr_alloc(out->index_count, sizeof *out->indices);
    for (uint32_t i = 0; i < out->index_count; i++) {
        int64_t index = list->type ? list->list.items[i].integer : i + first;
        if (index < first || index - first >= out->vertex_count)
            return ORR_FAIL(err, ORR_ERROR_VALUE,
                            "index %u is %lld, but the %u vertices are numbered from %lld", i + 1,
                            (long long)index, out->vertex_count, (long long)first);
        out->indices[i] = (uint32_t)(index - first);
    }
    return true;
}

/* The first `width` floats of every item, or NULL if the list is absent. */
static void *read_floats(const OrrValue *list, size_t width) {
    float *floats = list->type ? orr_alloc(list->list.count, width * sizeof *floats) : NULL;
    for (size_t i = 0; floats && i < list->list.count; i++)
        memcpy(floats + i * width, list->list.items[i].vec, width * sizeof *floats);
    return floats;
}

ORR_BINDING(create_mesh) {
    const OrrValue *data = args[0].list.items;
    if (!check_counts(data, err))
        return false;
    orr_call_sweep_assets(call);
    OrrGeometry geometry = {.vertex_count = (uint32_t)data[POSITIONS].list.count};
    if (!read_indices(&data[INDICES], &geometry, err)) {
        orr_geometry_free(&geometry);
        return false;
    }
    geometry.positions = read_floats(&data[POSITIONS], 3);
    geometry.normals = read_floats(&data[NORMALS], 3);
    geometry.uvs = read_floats(&data[UVS], 1);
    geometry.colors = read_floats(&data[COLORS], 4);
    for (uint32_t i = 0; i < geometry.vertex_count; i++) {
        if (geometry.normals && !orr_normalize(geometry.normals[i], 3))
            geometry.normals[i][1] = 1;
        for (int part = 0; geometry.colors && part < 3; part++)
            geometry.colors[i][part] = orr_srgb_to_linear(geometry.colors[i][part]);
    }
    orr_geometry_finish(&geometry);
    OrrAssetId mesh;
    return orr_assets_add_mesh(orr_call_assets(call), &geometry, &mesh, err) &&
           orr_api_create_shape(call, mesh, args[1].type ? &args[1] : &data[NAME], err);
}

const OrrFunction orr_api_create_mesh = {
    .name = "CreateMesh",
    .call = create_mesh,
    .doc = "Makes an entity from your own triangles. Equal meshes are stored and drawn as one.",
    .example = "CreateMesh{\n  positions = { {0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0} },\n"
               "  indices = {1, 2, 3,  1, 3, 4},\n"
               "  colors = {\"#ff0000\", \"#00ff00\", \"#0000ff\", \"#ffffff\"},\n}",
    .see = "MeshData Mesh",
    .params = {{.name = "data",
                .type = ORR_TYPE_RECORD,
                .object = &orr_mesh_data_type,
                .doc = "Its vertices and triangles."},
               ORR_NAME_PARAM},
    .results = {ORR_NEW_ENTITY},
};
