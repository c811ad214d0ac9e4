/* A primitive takes only the vertices that it draws, so primitives that share large accessors stay
 * small, and bounds are those of what is seen. */
#include "asset/gltf/reader.h"
#include "asset/mesh/mend.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN };
enum { MAX_JOINT_SETS = 4, PRIMITIVE_BYTES = 1024 };

typedef struct Builder {
    OrrGltf *gltf;
    const json_t *primitive, *attributes, *draco;
    OrrGltfAccessor decoded; /* The last that was asked of `draco`. */
    uint32_t file_vertex_count;
    bool has_lost_one;
    OrrGeometry *geometry;
    ORR_ARRAY(uint32_t) picks;  /* The file's vertex for each of the geometry's. */
    ORR_ARRAY(uint32_t) places; /* The reverse, from 1. All zero between primitives. */
} Builder;

/* How long a list of `count` indices is once expanded, with so many `corners` to a shape. */
static size_t expanded_count(uint32_t mode, size_t corners, size_t count) {
    if (count < corners || mode == POINTS || mode == LINES || mode == TRIANGLES)
        return count - count % corners;
    return corners * (mode == LINE_LOOP ? count : count - corners + 1);
}

/* Which of the file's `count` indices is corner `i` of the expanded list. */
static uint32_t source_of(uint32_t mode, uint32_t i, uint32_t count) {
    uint32_t triangle = i / 3, corner = i % 3;
    switch (mode) {
    case LINE_LOOP:
    case LINE_STRIP:
        return (i / 2 + i % 2) % count;
    case TRIANGLE_STRIP: /* Every other triangle is turned over, so that all face one way. */
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    case TRIANGLE_FAN:
        return corner == 2 ? 0 : triangle + 1 + corner;
    default:
        return i;
    }
}

static bool fit_places(Builder *builder) {
    size_t old = builder->places.count, wanted = builder->file_vertex_count;
    if (wanted <= old)
        return true;
    if (!orr_gltf_spend(builder->gltf, wanted - old, sizeof(uint32_t)))
        return false;
    ORR_RESERVE(builder->places, wanted);
    memset(builder->places.items + old, 0, (wanted - old) * sizeof(uint32_t));
    builder->places.count = wanted;
    return true;
}

static bool read_indices(Builder *builder) {
    OrrGltf *gltf = builder->gltf;
    OrrGeometry *geometry = builder->geometry;
    uint32_t mode = orr_gltf_integer(gltf, builder->primitive, "mode", TRIANGLES);
    const OrrGltfAccessor *indices =
        builder->draco ? NULL : orr_gltf_accessor(gltf, builder->primitive, "indices", 1, 1);
    if (builder->draco) {
        builder->decoded = orr_gltf_draco_indices(gltf, builder->draco);
        indices = builder->decoded.count && mode >= TRIANGLES ? &builder->decoded : NULL;
        mode = indices ? TRIANGLES : POINTS;
    }
    uint32_t count = indices ? indices->count : builder->file_vertex_count;
    if (mode > TRIANGLE_FAN)
        return orr_gltf_fail(gltf, "%u is not a primitive's 'mode'", mode);
    if (indices && !orr_gltf_is_unsigned(indices))
        return orr_gltf_fail(gltf, "'indices' must be unsigned integers");
    geometry->mode = mode == POINTS     ? ORR_DRAW_POINTS
                     : mode < TRIANGLES ? ORR_DRAW_LINES
                                        : ORR_DRAW_TRIANGLES;
    size_t expanded = expanded_count(mode, 3 - geometry->mode, count);
    geometry->indices = orr_gltf_alloc(gltf, expanded, sizeof(uint32_t));
    if (!geometry->indices || !fit_places(builder))
        return false;
    geometry->index_count = (uint32_t)expanded;
    builder->picks.count = 0;
    for (uint32_t i = 0; i < geometry->index_count; i++) {
        uint32_t at = source_of(mode, i, count);
        uint32_t vertex = indices ? orr_gltf_get_index(indices, at) : at;
        if (vertex >= builder->file_vertex_count) {
            geometry->indices[i] = UINT32_MAX; /* For orr_geometry_mend. */
            continue;
        }
        if (!builder->places.items[vertex]) {
            ORR_PUSH(builder->picks, vertex);
            builder->places.items[vertex] = (uint32_t)builder->picks.count;
        }
        geometry->indices[i] = builder->places.items[vertex] - 1;
    }
    for (size_t i = 0; i < builder->picks.count; i++)
        builder->places.items[builder->picks.items[i]] = 0;
    geometry->vertex_count = (uint32_t)builder->picks.count;
    return true;
}

static const OrrGltfAccessor *find_accessor(Builder *builder, const json_t *holder,
                                            const char *name, uint32_t least, uint32_t most) {
    OrrGltfAccessor *decoded = &builder->decoded;
    if (!builder->draco || holder != builder->attributes ||
        !orr_gltf_draco_attribute(builder->gltf, builder->primitive, builder->draco, name, decoded))
        return orr_gltf_accessor(builder->gltf, holder, name, least, most);
    if (decoded->width < least || decoded->width > most)
        orr_gltf_fail(builder->gltf, "'%s' needs elements of %u numbers, and has %u", name, most,
                      decoded->width);
    return builder->gltf->failed ? NULL : decoded;
}

/* One that has more elements than there are positions does no harm. */
static const OrrGltfAccessor *find_attribute(Builder *builder, const json_t *holder,
                                             const char *name, uint32_t least, uint32_t most) {
    if (builder->gltf->failed)
        return NULL;
    const OrrGltfAccessor *accessor = find_accessor(builder, holder, name, least, most);
    if (accessor && accessor->count < builder->file_vertex_count)
        orr_gltf_fail(builder->gltf, "'%s' has %u elements, and 'POSITION' has %u", name,
                      accessor->count, builder->file_vertex_count);
    bool has_failed = builder->gltf->failed;
    orr_gltf_forgive(builder->gltf, "that attribute is left out");
    return has_failed ? NULL : accessor;
}

/* `most` floats for each vertex, or NULL. Those that the file lacks are 1. */
static void *read_attribute(Builder *builder, const char *name, uint32_t least, uint32_t most) {
    const OrrGltfAccessor *accessor =
        find_attribute(builder, builder->attributes, name, least, most);
    size_t count = builder->picks.count;
    float *values = accessor ? orr_gltf_alloc(builder->gltf, count, most * sizeof(float)) : NULL;
    if (!values)
        return NULL;
    for (size_t i = 0; accessor->width < most && i < count * most; i++)
        values[i] = 1;
    OrrGltfAccessor read = *accessor;
    read.is_normalized |= strcmp(name, "COLOR_0") == 0; /* Whether or not it says so. */
    orr_gltf_copy_floats(&read, builder->picks.items, count, values, most);
    return values;
}

/* Takes the place of the vertex's weakest joint, if it is stronger. */
static void offer_joint(Builder *builder, size_t vertex, float joint, float weight) {
    float *weights = builder->geometry->weights[vertex];
    int weakest = 0;
    for (int i = 1; i < 4; i++)
        weakest = weights[i] < weights[weakest] ? i : weakest;
    if (weight <= weights[weakest])
        return;
    if (!isfinite(weight) || !(joint >= 0 && joint < ORR_MAX_JOINTS)) {
        orr_model_note_flaw(
            builder->gltf->model,
            "meshes[%zu]: a vertex gives joint %g a weight of %g, which is left out",
            builder->gltf->place.index, joint, weight);
        return;
    }
    weights[weakest] = weight;
    builder->geometry->joints[vertex][weakest] = (uint16_t)joint;
}

static bool read_joint_set(Builder *builder, int set) {
    OrrGltf *gltf = builder->gltf;
    OrrGeometry *geometry = builder->geometry;
    char names[2][24];
    snprintf(names[0], sizeof names[0], "JOINTS_%d", set);
    snprintf(names[1], sizeof names[1], "WEIGHTS_%d", set);
    float *joints = read_attribute(builder, names[0], 4, 4);
    float *weights = read_attribute(builder, names[1], 4, 4);
    if (!joints != !weights)
        orr_model_note_flaw(gltf->model,
                            "meshes[%zu]: '%s' and '%s' must come together, so one is left out",
                            gltf->place.index, names[0], names[1]);
    if (joints && weights && set == 0) {
        geometry->joints = orr_gltf_alloc(gltf, geometry->vertex_count, sizeof *geometry->joints);
        geometry->weights = orr_gltf_alloc(gltf, geometry->vertex_count, sizeof *geometry->weights);
    }
    bool found = joints && weights && geometry->joints && geometry->weights;
    for (size_t i = 0; found && i < builder->picks.count * 4 && !gltf->failed; i++)
        offer_joint(builder, i / 4, joints[i], weights[i]);
    free(joints);
    free(weights);
    return found;
}

static void read_joints(Builder *builder) {
    OrrGeometry *geometry = builder->geometry;
    for (int set = 0; set < MAX_JOINT_SETS && read_joint_set(builder, set);)
        set++;
    for (size_t v = 0; geometry->weights && v < geometry->vertex_count; v++) {
        float *weights = geometry->weights[v];
        double sum = (double)weights[0] + weights[1] + weights[2] + weights[3];
        for (int i = 0; i < 4; i++)
            weights[i] = sum > 0 ? (float)(weights[i] / sum) : (float)(i == 0);
    }
}

/* One attribute of every target. NULL if none has it, unless it is required. */
static void *read_target_layer(Builder *builder, const json_t *targets, const char *name,
                               bool is_required) {
    OrrGltf *gltf = builder->gltf;
    size_t count = builder->picks.count, all = count * json_array_size(targets);
    float(*layer)[3] = is_required ? orr_gltf_alloc(gltf, all, sizeof *layer) : NULL;
    for (size_t i = 0; i < json_array_size(targets); i++) {
        const OrrGltfAccessor *accessor =
            find_attribute(builder, json_array_get(targets, i), name, 3, 3);
        if (accessor && !layer)
            layer = orr_gltf_alloc(gltf, all, sizeof *layer);
        if (accessor && layer)
            orr_gltf_copy_floats(accessor, builder->picks.items, count,
                                 (float *)(layer + i * count), 3);
    }
    return layer;
}

static void read_targets(Builder *builder, const json_t *targets) {
    OrrGeometry *geometry = builder->geometry;
    if (json_array_size(targets) == 0 ||
        !orr_gltf_spend(builder->gltf, json_array_size(targets), sizeof(OrrBox)))
        return;
    geometry->target_count = (uint32_t)json_array_size(targets);
    geometry->target_positions = read_target_layer(builder, targets, "POSITION", true);
    if (geometry->normals)
        geometry->target_normals = read_target_layer(builder, targets, "NORMAL", false);
    if (geometry->tangents)
        geometry->target_tangents = read_target_layer(builder, targets, "TANGENT", false);
}

static bool has_bumps_on_second_uvs(OrrGltf *gltf, uint32_t material) {
    const json_t *object = json_array_get(orr_gltf_array(gltf, gltf->root, "materials"), material);
    const json_t *map = json_object_get(object, "normalTexture");
    const json_t *own = json_object_get(
        json_object_get(json_object_get(map, "extensions"), "KHR_texture_transform"), "texCoord");
    return json_number_value(own ? own : json_object_get(map, "texCoord")) == 1;
}

static bool has_plain_material(OrrGltf *gltf, const OrrModelPrimitive *primitive) {
    const json_t *object =
        json_array_get(json_object_get(gltf->root, "materials"), primitive->material);
    const json_t *extensions = json_object_get(object, "extensions");
    return !primitive->variant_materials && !json_object_get(object, "normalTexture") &&
           !json_object_get(extensions, "KHR_materials_clearcoat") &&
           !json_object_get(extensions, "KHR_materials_anisotropy");
}

/* Pays first for all that orr_geometry_make_flat and orr_geometry_finish will add. */
static void finish(OrrGltf *gltf, OrrGeometry *geometry, uint32_t material) {
    bool is_flat = !geometry->normals && geometry->mode == ORR_DRAW_TRIANGLES;
    OrrGeometry finished = *geometry;
    if (is_flat) {
        finished.vertex_count = geometry->index_count;
        finished.target_normals = geometry->target_positions;
    }
    size_t added = (geometry->normals ? 0 : sizeof *geometry->normals) +
                   (geometry->tangents ? 0 : sizeof *geometry->tangents) +
                   (geometry->uvs ? 0 : sizeof *geometry->uvs);
    if (!orr_gltf_spend(gltf,
                        is_flat ? orr_geometry_size(&finished) : geometry->vertex_count * added, 1))
        return;
    if (is_flat)
        orr_geometry_make_flat(geometry);
    /* Tangents are made from the UVs that the normal map lies on. */
    bool swaps = geometry->uvs && geometry->uvs2 && has_bumps_on_second_uvs(gltf, material);
    size_t unsplit = geometry->vertex_count;
    if (swaps)
        ORR_SWAP(geometry->uvs, geometry->uvs2);
    orr_geometry_finish(geometry);
    if (swaps)
        ORR_SWAP(geometry->uvs, geometry->uvs2);
    orr_gltf_spend(gltf, geometry->vertex_count - unsplit,
                   orr_geometry_size(geometry) / geometry->vertex_count);
    orr_gltf_spend(gltf, geometry->joint_count, sizeof(OrrBox));
}

static void read_vertices(Builder *builder) {
    OrrGeometry *geometry = builder->geometry;
    geometry->positions = read_attribute(builder, "POSITION", 3, 3);
    geometry->normals = read_attribute(builder, "NORMAL", 3, 3);
    if (geometry->normals) /* Without them, the specification says to ignore tangents. */
        geometry->tangents = read_attribute(builder, "TANGENT", 4, 4);
    geometry->uvs = read_attribute(builder, "TEXCOORD_0", 2, 2);
    geometry->uvs2 = read_attribute(builder, "TEXCOORD_1", 2, 2);
    geometry->colors = read_attribute(builder, "COLOR_0", 3, 4);
    /* assimp passes them on as the file has them, which is in sRGB. */
    for (size_t i = 0;
         builder->gltf->source->is_converted && geometry->colors && i < builder->picks.count; i++)
        for (int c = 0; c < 3; c++)
            geometry->colors[i][c] = orr_srgb_to_linear(geometry->colors[i][c]);
    read_joints(builder);
}

static void read_geometry(Builder *builder, const json_t *targets, OrrModelPrimitive *primitive) {
    OrrGltf *gltf = builder->gltf;
    OrrGeometry *geometry = builder->geometry = &primitive->geometry;
    if (!read_indices(builder) || !geometry->index_count)
        return;
    read_vertices(builder);
    read_targets(builder, targets);
    const char *flaw = gltf->failed ? NULL : orr_geometry_mend(geometry);
    if (flaw && !geometry->index_count)
        orr_gltf_fail(gltf, "%.*s", (int)strcspn(flaw, ","), flaw);
    else if (flaw)
        orr_model_note_flaw(gltf->model, "meshes[%zu]: %s", gltf->place.index, flaw);
    primitive->is_unlit = !geometry->normals && geometry->mode != ORR_DRAW_TRIANGLES;
    geometry->has_plain_material = has_plain_material(gltf, primitive);
    finish(gltf, geometry, primitive->material);
}

static void read_variant_materials(OrrGltf *gltf, const json_t *object,
                                   OrrModelPrimitive *primitive) {
    const json_t *mappings = orr_gltf_array(
        gltf, orr_gltf_extension(gltf, object, "KHR_materials_variants"), "mappings");
    size_t count = gltf->model->variants.count;
    uint32_t *materials = mappings ? orr_gltf_alloc(gltf, count, sizeof *materials) : NULL;
    primitive->variant_materials = materials;
    for (size_t i = 0; materials && i < count; i++)
        materials[i] = primitive->material;
    for (size_t i = 0; materials && i < json_array_size(mappings); i++) {
        const json_t *mapping = json_array_get(mappings, i);
        const json_t *variants = orr_gltf_array(gltf, mapping, "variants");
        uint32_t material = orr_gltf_index(gltf, mapping, "material", "materials");
        for (size_t v = 0; v < json_array_size(variants); v++) {
            uint32_t variant =
                orr_gltf_index_of(gltf, json_array_get(variants, v), "variants", "variants");
            if (variant < count)
                materials[variant] = material;
        }
    }
}

static void read_primitive(Builder *builder, const json_t *object, OrrModelMesh *mesh) {
    OrrGltf *gltf = builder->gltf;
    OrrModelPrimitive primitive = {.material =
                                       orr_gltf_index(gltf, object, "material", "materials")};
    read_variant_materials(gltf, object, &primitive);
    orr_gltf_forgive(gltf, "it has the default material");
    const json_t *targets = orr_gltf_array(gltf, object, "targets");
    builder->primitive = object;
    builder->attributes = orr_gltf_object(gltf, object, "attributes");
    builder->draco = orr_gltf_draco_of(gltf, object);
    const OrrGltfAccessor *positions =
        find_accessor(builder, builder->attributes, "POSITION", 3, 3);
    if (json_array_size(targets) > ORR_MAX_MORPH_TARGETS)
        orr_gltf_fail(gltf, "it has %zu morph targets, and the limit is %d",
                      json_array_size(targets), ORR_MAX_MORPH_TARGETS);
    if (orr_gltf_require(gltf, object, "attributes"))
        mesh->target_count = ORR_MAX(mesh->target_count, (uint32_t)json_array_size(targets));
    /* With no positions, the specification says to skip it. */
    if (positions && positions->count && orr_gltf_spend(gltf, 1, PRIMITIVE_BYTES)) {
        builder->file_vertex_count = positions->count;
        read_geometry(builder, targets, &primitive);
    }
    builder->geometry = NULL;
    if (gltf->failed || primitive.geometry.index_count == 0) {
        orr_geometry_free(&primitive.geometry);
        free(primitive.variant_materials);
        builder->has_lost_one |= orr_gltf_forgive(gltf, "that primitive is left out");
        return;
    }
    ORR_PUSH(gltf->model->primitives, primitive);
    mesh->primitive_count++;
}

static void read_variant_names(OrrGltf *gltf) {
    uint32_t count = orr_gltf_count(gltf, "variants");
    for (uint32_t i = 0; i < count && orr_gltf_spend(gltf, 1, PRIMITIVE_BYTES); i++) {
        char *name = orr_gltf_name(orr_gltf_enter(gltf, "variants", i)), number[16];
        orr_gltf_forgive(gltf, "it goes by its number");
        snprintf(number, sizeof number, "%u", i + 1);
        ORR_PUSH(gltf->model->variants, name ? name : orr_strdup(number));
    }
}

/* Exporters agree on this place for them, though the specification only mentions it. */
static void read_target_names(const json_t *object, OrrModelMesh *mesh) {
    const json_t *names = json_object_get(json_object_get(object, "extras"), "targetNames");
    if (mesh->target_count == 0 || json_array_size(names) != mesh->target_count)
        return;
    mesh->target_names = orr_alloc(mesh->target_count, sizeof *mesh->target_names);
    for (size_t i = 0; i < mesh->target_count; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        mesh->target_names[i] = name ? orr_strdup(name) : NULL;
    }
}

void orr_gltf_read_meshes(OrrGltf *gltf) {
    Builder builder = {.gltf = gltf};
    uint32_t count = orr_gltf_count(gltf, "meshes");
    read_variant_names(gltf);
    for (uint32_t i = 0; i < count && !gltf->failed; i++) {
        const json_t *object = orr_gltf_enter(gltf, "meshes", i);
        const json_t *primitives = orr_gltf_array(gltf, object, "primitives");
        OrrModelMesh mesh = {.first_primitive = (uint32_t)gltf->model->primitives.count};
        orr_gltf_require(gltf, object, "primitives");
        builder.has_lost_one |= orr_gltf_forgive(gltf, "that mesh is left out");
        for (size_t p = 0; p < json_array_size(primitives) && !gltf->failed; p++)
            read_primitive(&builder, json_array_get(primitives, p), &mesh);
        read_target_names(object, &mesh);
        ORR_PUSH(gltf->model->meshes, mesh);
    }
    gltf->place = (OrrGltfPlace){0};
    if (builder.has_lost_one && !gltf->model->primitives.count)
        orr_gltf_refuse(gltf, &gltf->last_flaw);
    free(builder.picks.items);
    free(builder.places.items);
}
