/* Meshes from a script's own triangles, points and lines. */
#include "api/mesh_data.h"

enum { POSITIONS, INDICES, NORMALS, UVS, COLORS, NAME, SIZE = NAME, WIDTH };
enum { PLAIN_POSITIONS, PLAIN_COLORS, PLAIN_THICKNESS, PLAIN_NAME };

static const OrrField vector_item = ORR_FIELD("vector", VEC3, "A vector.");

#define ARRAY(array_name, item_field, array_flags, text)                                           \
    ORR_FIELD(array_name, LIST, text, .flags = (array_flags), .item = (item_field))
#define POSITIONS_FIELD(flags)                                                                     \
    ARRAY("positions", &vector_item, flags,                                                        \
          "A vector for each vertex, or a flat list of three numbers each.")
#define COLORS_FIELD                                                                               \
    ARRAY("colors", &(const OrrField){.type = ORR_TYPE_COLOR}, ORR_FIELD_OPTIONAL,                 \
          "One for each vertex, or a flat list of r, g and b. They multiply the material's.")
#define TRIANGLE_FIELDS(flags)                                                                     \
    POSITIONS_FIELD(flags),                                                                        \
        ARRAY(                                                                                     \
            "indices", &(const OrrField){.type = ORR_TYPE_INT}, ORR_FIELD_OPTIONAL,                \
            "Three vertices for each triangle, anticlockwise from the front. They count from 1, "  \
            "or from 0 if one is 0. With none, every three vertices make one."),                   \
        ARRAY("normals", &vector_item, ORR_FIELD_OPTIONAL,                                         \
              "One for each vertex. With none, it is smooth where triangles share a vertex."),     \
        ARRAY("uvs", &(const OrrField){.type = ORR_TYPE_FLOAT}, ORR_FIELD_OPTIONAL,                \
              "Two numbers for each vertex, flat or in pairs. (0, 0) is a map's top left."),       \
        COLORS_FIELD
#define THICKNESS(field_name, ...)                                                                 \
    ORR_FIELD(field_name, FLOAT, __VA_ARGS__, .unit = "pixels", ORR_RANGE(0.01, ORR_MAX_THICKNESS))
#define DATA_PARAM(data_type, text) ORR_FIELD("data", RECORD, text, .object = &(data_type))

static const OrrField fields[] = {TRIANGLE_FIELDS(0), ORR_NAME_PARAM};

const OrrObjectType orr_mesh_data_type = {
    .name = "MeshData",
    .doc = "The table that CreateMesh takes.",
    .example = "CreateMesh{ positions = {0, 0, 0,  1, 0, 0,  0, 1, 0} }",
    .see = "CreateMesh",
    ORR_FIELDS(fields),
};

static OrrMeshArrays arrays_of(const OrrValue *data) {
    return (OrrMeshArrays){data[POSITIONS], data[INDICES], data[NORMALS], data[UVS], data[COLORS]};
}

ORR_BINDING(create_mesh) {
    const OrrValue *data = args[0].list.items;
    OrrMeshArrays arrays = arrays_of(data);
    OrrAssetId mesh;
    orr_call_sweep_assets(call);
    return orr_api_make_mesh(call, &arrays, &(OrrGeometry){0}, &mesh, err) &&
           orr_api_create_shape(call, mesh, args[1].type ? &args[1] : &data[NAME], err);
}

const OrrFunction orr_api_create_mesh = {
    .name = "CreateMesh",
    .call = create_mesh,
    .doc = "Makes an entity from your own triangles. Equal meshes are stored and drawn as one.",
    .example = "CreateMesh{\n  positions = { {0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0} },\n"
               "  indices = {1, 2, 3,  1, 3, 4},\n"
               "  colors = {\"#ff0000\", \"#00ff00\", \"#0000ff\", \"#ffffff\"},\n}",
    .see = "MeshData UpdateMesh Mesh",
    .params = {DATA_PARAM(orr_mesh_data_type, "Its vertices and triangles."), ORR_NAME_PARAM},
    .results = {ORR_NEW_ENTITY},
};

static void blend_if_translucent(OrrWorld *world, OrrEntity entity, const OrrValue *colors) {
    for (size_t i = 0; colors->type && i < colors->list.count; i++) {
        OrrMaterial *material = colors->list.items[i].vec[3] < 1
                                    ? orr_component_edit(world, entity, ORR_COMPONENT_MATERIAL)
                                    : NULL;
        if (material && material->alpha_mode == ORR_ALPHA_OPAQUE)
            material->alpha_mode = ORR_ALPHA_BLEND;
    }
}

static bool create_plain(OrrCall *call, const OrrValue *args, OrrDrawMode mode, OrrError *err) {
    const OrrValue *data = args[0].list.items, *colors = &data[PLAIN_COLORS];
    OrrAssetId mesh;
    orr_call_sweep_assets(call);
    if (!orr_api_make_mesh(call, &(OrrMeshArrays){data[PLAIN_POSITIONS], .colors = *colors},
                           &(OrrGeometry){mode, .thickness = data[PLAIN_THICKNESS].f32}, &mesh,
                           err) ||
        !orr_api_create_shape(call, mesh, args[1].type ? &args[1] : &data[PLAIN_NAME], err))
        return false;
    OrrMaterial *material =
        orr_component_edit(call->world, call->results[0].entity, ORR_COMPONENT_MATERIAL);
    material->unlit = true;
    blend_if_translucent(call->world, call->results[0].entity, colors);
    return true;
}

static const OrrField points_fields[] = {POSITIONS_FIELD(0), COLORS_FIELD,
                                         THICKNESS("size", "Across each.", ORR_DEFAULT(.f32 = 4)),
                                         ORR_NAME_PARAM};

const OrrObjectType orr_points_data_type = {
    .name = "PointsData",
    .doc = "The table that CreatePoints takes.",
    .example = "CreatePoints{ positions = {0, 0, 0,  1, 1, 0}, size = 12 }",
    .see = "CreatePoints",
    ORR_FIELDS(points_fields),
};

ORR_BINDING(create_points) {
    return create_plain(call, args, ORR_DRAW_POINTS, err);
}

const OrrFunction orr_api_create_points = {
    .name = "CreatePoints",
    .call = create_points,
    .doc = "Makes a point cloud: one unlit entity, and one draw, for any number of round dots.",
    .example = "local positions = {}\nfor i = 1, 5000 do\n"
               "  positions[i] = Vec3(math.sin(i), i / 2500, math.cos(i)) * (1 - i / 5000)\nend\n"
               "CreatePoints{ positions = positions, size = 3 }:SetColor(\"orange\")",
    .see = "PointsData UpdateMesh CreateLine",
    .params = {DATA_PARAM(orr_points_data_type, "Its points."), ORR_NAME_PARAM},
    .results = {ORR_NEW_ENTITY},
};

static const OrrField line_fields[] = {POSITIONS_FIELD(0), COLORS_FIELD,
                                       THICKNESS("width", "Of the line.", ORR_DEFAULT(.f32 = 2)),
                                       ORR_NAME_PARAM};

const OrrObjectType orr_line_data_type = {
    .name = "LineData",
    .doc = "The table that CreateLine takes.",
    .example = "CreateLine{ positions = {0, 0, 0,  1, 1, 0}, colors = {\"red\", \"blue\"} }",
    .see = "CreateLine",
    ORR_FIELDS(line_fields),
};

ORR_BINDING(create_line) {
    return create_plain(call, args, ORR_DRAW_LINES, err);
}

const OrrFunction orr_api_create_line = {
    .name = "CreateLine",
    .call = create_line,
    .doc = "Makes an unlit entity that is a line through some points, with round joints and ends.",
    .example = "CreateLine{ positions = { {-1, 0, 0}, {0, 1, 0}, {1, 0, 0} }, width = 6 }",
    .see = "LineData UpdateMesh DrawLine",
    .params = {DATA_PARAM(orr_line_data_type, "Its points, in order."), ORR_NAME_PARAM},
    .results = {ORR_NEW_ENTITY},
};

static const OrrField change_fields[] = {
    TRIANGLE_FIELDS(ORR_FIELD_OPTIONAL),
    THICKNESS("size", "For points.", .flags = ORR_FIELD_OPTIONAL),
    THICKNESS("width", "For a line.", .flags = ORR_FIELD_OPTIONAL)};

const OrrObjectType orr_mesh_change_type = {
    .name = "MeshChange",
    .doc = "The table that UpdateMesh takes. What it leaves out stays as it is.",
    .example = "CreateLine{ positions = {0, 0, 0,  1, 1, 0} }:UpdateMesh{ width = 8 }",
    .see = "UpdateMesh",
    ORR_FIELDS(change_fields),
};

static bool check_change(const OrrGeometry *geometry, const OrrValue *data, OrrError *err) {
    static const char *const modes[] = {"triangles", "a line", "points"};
    if (geometry->joints || geometry->target_count)
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "a mesh with a skin or morph targets cannot be updated");
    for (int i = INDICES; i <= WIDTH; i++) {
        OrrDrawMode mode = i == SIZE    ? ORR_DRAW_POINTS
                           : i == WIDTH ? ORR_DRAW_LINES
                                        : ORR_DRAW_TRIANGLES;
        if (data[i].type && i != COLORS && mode != geometry->mode)
            return ORR_FAIL(err, ORR_ERROR_VALUE, "field '%s' is for %s, not for %s",
                            change_fields[i].name, modes[mode], modes[geometry->mode]);
    }
    return true;
}

ORR_BINDING(update_mesh) {
    const OrrValue *data = args[1].list.items;
    orr_api_derive(call);
    const OrrMesh *mesh = orr_component_get(call->world, args[0].entity, ORR_COMPONENT_MESH);
    OrrAssetId old = mesh ? mesh->source : 0;
    const OrrAsset *asset = orr_assets_get(orr_call_assets(call), old);
    if (mesh && mesh->is_derived)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "its mesh is made from its Text; set that instead");
    if (!asset)
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "the entity has no Mesh; a model's meshes are on its descendants");
    OrrGeometry base = asset->geometry;
    OrrMeshArrays arrays = arrays_of(data);
    OrrValue made = {.type = ORR_TYPE_MESH};
    if (!check_change(&base, data, err))
        return false;
    if (base.mode != ORR_DRAW_TRIANGLES) { /* A model's own are thin, and may have more arrays. */
        base.thickness = data[SIZE].type      ? data[SIZE].f32
                         : data[WIDTH].type   ? data[WIDTH].f32
                         : base.thickness > 0 ? base.thickness
                                              : 1;
        base.normals = NULL;
        base.lacked_uvs = true;
        base.lacked_indices |= base.mode == ORR_DRAW_POINTS;
    }
    orr_call_sweep_assets(call);
    if (!orr_api_make_mesh(call, &arrays, &base, &made.asset, err) ||
        !orr_field_set(call->world, args[0].entity, ORR_COMPONENT_MESH, orr_mesh_source_field,
                       &made, err))
        return false;
    if (base.mode != ORR_DRAW_TRIANGLES)
        blend_if_translucent(call->world, args[0].entity, &data[COLORS]);
    if (base.is_dynamic)
        orr_call_release_mesh(call, old);
    return true;
}

const OrrFunction orr_api_update_mesh = {
    .name = "UpdateMesh",
    .call = update_mesh,
    .doc = "Replaces some arrays of an entity's mesh, points or line, in every frame if need be. "
           "Normals that were never given follow the positions. Other entities keep the old mesh.",
    .example =
        "local flag = CreateMesh{ positions = {0, 0, 0,  1, 0, 0,  0, 1, 0} }\n"
        "function Update()\n"
        "  flag:UpdateMesh{ positions = {0, 0, 0,  1, math.sin(GetTime()), 0,  0, 1, 0} }\nend",
    .see = "MeshChange CreateMesh CreatePoints CreateLine",
    .params = {ORR_ENTITY_PARAM("An entity with a Mesh."),
               DATA_PARAM(orr_mesh_change_type, "The new arrays.")},
};
