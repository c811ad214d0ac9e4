/* Makes a primitive of each part of an OBJ file. */
#include "asset/mesh/polygon.h"
#include "asset/obj/parts.h"
#include "core/hash.h"

#include <cglm/cglm.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* For all of a file's faces. It is about a second, or one concave face of 25,000 corners. */
#define MAX_CUTTING_STEPS 400000000ULL

typedef struct Vertex {
    uint32_t position;
    float uv[2], normal[3];
} Vertex;

typedef struct Builder {
    OrrObj *obj;
    OrrPolygon polygon;
    OrrMap smooth_slots; /* By position and smoothing group: an index in `smooth`, plus 1. */
    ORR_ARRAY(OrrObjVector) smooth;
    float color_range; /* 1 or 255. */

    /* Of the part in hand. */
    OrrMap known; /* By the hash of a vertex: its index plus 1. */
    ORR_ARRAY(Vertex) vertices;
    ORR_ARRAY(uint32_t) indices;
    ORR_ARRAY(uint32_t) outline; /* The vertex of each corner of the element in hand. */
    bool has_uvs, has_colors, lacks_normals;
} Builder;

static const float *written_normal(const OrrObj *obj, const OrrObjCorner *corner) {
    uint32_t index = corner->indices[ORR_OBJ_NORMAL];
    if (index == ORR_MODEL_NONE || glm_vec3_eq(obj->lists[ORR_OBJ_NORMAL].items[index].values, 0))
        return NULL;
    return obj->lists[ORR_OBJ_NORMAL].items[index].values;
}

static void load_polygon(Builder *builder, const OrrObjElement *face) {
    const OrrObj *obj = builder->obj;
    builder->polygon.corners.count = 0;
    for (uint32_t i = 0; i < face->corner_count; i++) {
        uint32_t index = obj->corners.items[face->first_corner + i].indices[ORR_OBJ_POSITION];
        const float *p = obj->lists[ORR_OBJ_POSITION].items[index].values;
        ORR_PUSH(builder->polygon.corners, (OrrPolygonCorner){.position = {p[0], p[1], p[2]}});
    }
}

static uint64_t smooth_key(const OrrObjElement *face, const OrrObjCorner *corner) {
    return (uint64_t)face->smoothing << 32 | corner->indices[ORR_OBJ_POSITION];
}

static double angle_at(const OrrPolygon *polygon, size_t index) {
    const OrrPolygonCorner *corners = polygon->corners.items;
    size_t count = polygon->corners.count;
    double ab = 0, aa = 0, bb = 0;
    for (int i = 0; i < 3; i++) {
        double a = corners[(index + 1) % count].position[i] - corners[index].position[i];
        double b = corners[(index + count - 1) % count].position[i] - corners[index].position[i];
        ab += a * b, aa += a * a, bb += b * b;
    }
    return atan2(sqrt(fmax(aa * bb - ab * ab, 0)), ab);
}

/* Sums are kept for the whole file, so that no crease shows where the material changes. */
static bool add_to_smoothing(Builder *builder, const OrrObjElement *face, OrrError *err) {
    const OrrObjCorner *corners = builder->obj->corners.items + face->first_corner;
    bool is_needed = false;
    for (uint32_t i = 0; face->smoothing && i < face->corner_count; i++)
        is_needed |= !written_normal(builder->obj, &corners[i]);
    if (!is_needed)
        return true;
    double normal[3];
    load_polygon(builder, face);
    orr_polygon_normal(&builder->polygon, normal);
    for (uint32_t i = 0; i < face->corner_count; i++) {
        uint64_t *slot = orr_map_at(&builder->smooth_slots, smooth_key(face, &corners[i]));
        if (!*slot) {
            if (!orr_model_spend(builder->obj->source, 1, sizeof(OrrObjVector), err))
                return false;
            ORR_PUSH(builder->smooth, (OrrObjVector){0});
            *slot = builder->smooth.count;
        }
        double angle = angle_at(&builder->polygon, i);
        for (int axis = 0; axis < 3; axis++)
            builder->smooth.items[*slot - 1].values[axis] += (float)(normal[axis] * angle);
    }
    return true;
}

/* `flat` is the face's own normal, or zero. */
static Vertex vertex_at(Builder *builder, const OrrObjElement *element, const OrrObjCorner *corner,
                        const double flat[3]) {
    const OrrObj *obj = builder->obj;
    Vertex vertex = {.position = corner->indices[ORR_OBJ_POSITION]};
    builder->has_colors |=
        vertex.position < obj->colors.count && obj->colors.items[vertex.position].values[3] > 0;
    if (corner->indices[ORR_OBJ_UV] != ORR_MODEL_NONE) {
        const float *uv = obj->lists[ORR_OBJ_UV].items[corner->indices[ORR_OBJ_UV]].values;
        vertex.uv[0] = uv[0];
        vertex.uv[1] = 1 - uv[1]; /* OBJ's v runs up the image. */
        builder->has_uvs = true;
    }
    const float *written = written_normal(obj, corner);
    if (written) {
        memcpy(vertex.normal, written, sizeof vertex.normal);
        return vertex;
    }
    builder->lacks_normals = true;
    uint64_t slot = orr_map_get(&builder->smooth_slots, smooth_key(element, corner));
    if (slot)
        memcpy(vertex.normal, builder->smooth.items[slot - 1].values, sizeof vertex.normal);
    if (!orr_normalize(vertex.normal, 3))
        for (int i = 0; i < 3; i++)
            vertex.normal[i] = (float)flat[i];
    if (glm_vec3_eq(vertex.normal, 0))
        vertex.normal[1] = 1;
    return vertex;
}

static bool add_outline(Builder *builder, const OrrObjElement *element, const double flat[3],
                        OrrError *err) {
    enum { VERTEX_SIZE = sizeof(float[3 + 3 + 2 + 4 + 4]) };
    const OrrObjCorner *corners = builder->obj->corners.items + element->first_corner;
    builder->outline.count = 0;
    for (uint32_t i = 0; i < element->corner_count; i++) {
        Vertex vertex = vertex_at(builder, element, &corners[i], flat);
        uint64_t *known = orr_map_at(&builder->known, orr_hash_bytes(0, &vertex, sizeof vertex));
        if (!*known) {
            if (!orr_model_spend(builder->obj->source, 1, VERTEX_SIZE, err))
                return false;
            ORR_PUSH(builder->vertices, vertex);
            *known = builder->vertices.count;
        }
        ORR_PUSH(builder->outline, (uint32_t)*known - 1);
    }
    return true;
}

static bool add_element(Builder *builder, const OrrObjElement *element, OrrDrawMode mode,
                        OrrError *err) {
    OrrPolygon *polygon = &builder->polygon;
    double flat[3] = {0};
    if (!orr_model_spend(builder->obj->source, element->corner_count, sizeof(uint32_t[3]), err))
        return false;
    if (mode == ORR_DRAW_TRIANGLES) {
        load_polygon(builder, element);
        orr_polygon_normal(polygon, flat);
        if (!orr_polygon_cut(polygon, MAX_CUTTING_STEPS))
            return ORR_FAIL(err, ORR_ERROR_LIMIT,
                            "its concave faces have too many corners (%u here): export triangles",
                            element->corner_count);
    }
    if (!add_outline(builder, element, flat, err))
        return false;
    const uint32_t *outline = builder->outline.items;
    for (size_t i = 0; mode == ORR_DRAW_TRIANGLES && i < polygon->triangles.count; i++)
        ORR_PUSH(builder->indices, outline[polygon->triangles.items[i]]);
    for (size_t i = 0; mode != ORR_DRAW_TRIANGLES && i < element->corner_count; i++) {
        if (mode == ORR_DRAW_LINES && i >= 2)
            ORR_PUSH(builder->indices, outline[i - 1]);
        ORR_PUSH(builder->indices, outline[i]);
    }
    return true;
}

static void color_of(const Builder *builder, uint32_t position, float out[4]) {
    const OrrObj *obj = builder->obj;
    const float *written = position < obj->colors.count ? obj->colors.items[position].values : NULL;
    for (int i = 0; i < 4; i++)
        out[i] = written && written[3] > 0 && i < 3
                     ? orr_srgb_to_linear(ORR_CLAMP(written[i] / builder->color_range, 0, 1))
                     : 1;
}

static OrrGeometry take_geometry(Builder *builder, OrrDrawMode mode) {
    size_t count = builder->vertices.count;
    OrrGeometry geometry = {
        .mode = mode,
        .vertex_count = (uint32_t)count,
        .index_count = (uint32_t)builder->indices.count,
        .positions = orr_alloc(count, sizeof *geometry.positions),
        .normals = orr_alloc(count, sizeof *geometry.normals),
        .uvs = builder->has_uvs ? orr_alloc(count, sizeof *geometry.uvs) : NULL,
        .colors = builder->has_colors ? orr_alloc(count, sizeof *geometry.colors) : NULL,
        .indices = orr_realloc(builder->indices.items, builder->indices.count, sizeof(uint32_t)),
    };
    memset(&builder->indices, 0, sizeof builder->indices);
    for (size_t v = 0; v < count; v++) {
        const Vertex *vertex = &builder->vertices.items[v];
        memcpy(geometry.positions[v],
               builder->obj->lists[ORR_OBJ_POSITION].items[vertex->position].values,
               sizeof *geometry.positions);
        memcpy(geometry.normals[v], vertex->normal, sizeof vertex->normal);
        if (geometry.uvs)
            memcpy(geometry.uvs[v], vertex->uv, sizeof vertex->uv);
        if (geometry.colors)
            color_of(builder, vertex->position, geometry.colors[v]);
    }
    orr_geometry_finish(&geometry);
    return geometry;
}

static bool make_primitive(Builder *builder, const OrrObjPart *part, OrrModelPrimitive *out,
                           OrrError *err) {
    const OrrObj *obj = builder->obj;
    orr_map_free(&builder->known); /* Clearing a large map for each small part would be slow. */
    builder->vertices.count = 0;
    builder->has_uvs = builder->has_colors = builder->lacks_normals = false;
    for (uint32_t i = part->first_element; i != ORR_MODEL_NONE; i = obj->elements.items[i].next) {
        if (!add_element(builder, &obj->elements.items[i], part->mode, err))
            return ORR_FAIL_IN(err, "%s:%u", obj->source->name, obj->elements.items[i].line);
    }
    const char *material = obj->materials.items[part->material].text;
    if (material && !orr_model_spend(obj->source, 1, strlen(material), err))
        return false;
    *out = (OrrModelPrimitive){
        .name = material && *material ? orr_strdup(material) : NULL,
        .geometry = take_geometry(builder, part->mode),
        .material = part->material,
        .is_unlit = part->mode != ORR_DRAW_TRIANGLES && builder->lacks_normals,
    };
    return true;
}

/* Gives each node that has parts a mesh, with room for them and none counted yet. */
static void lay_out_meshes(const OrrObj *obj) {
    OrrModel *model = obj->model;
    for (size_t i = 0; i < obj->parts.count; i++) {
        OrrModelNode *node = &model->nodes.items[obj->parts.items[i].node];
        if (node->mesh == ORR_MODEL_NONE) {
            node->mesh = (uint32_t)model->meshes.count;
            ORR_PUSH(model->meshes, (OrrModelMesh){0});
        }
        model->meshes.items[node->mesh].primitive_count++;
        ORR_PUSH(model->primitives, (OrrModelPrimitive){0});
    }
    for (uint32_t i = 0, total = 0; i < model->meshes.count; i++) {
        model->meshes.items[i].first_primitive = total;
        total += model->meshes.items[i].primitive_count;
        model->meshes.items[i].primitive_count = 0;
    }
}

static float color_range_of(const OrrObj *obj) {
    for (size_t i = 0; i < obj->colors.count; i++)
        for (int c = 0; c < 3; c++)
            if (obj->colors.items[i].values[c] >= 2)
                return 255;
    return 1;
}

bool orr_obj_make_meshes(OrrObj *obj, OrrError *err) {
    OrrModel *model = obj->model;
    Builder builder = {.obj = obj, .color_range = color_range_of(obj)};
    bool ok = orr_model_spend(obj->source, obj->parts.count,
                              sizeof(OrrModelPrimitive) + sizeof(OrrModelNode), err);
    if (ok)
        lay_out_meshes(obj);
    for (size_t i = 0; ok && i < obj->elements.count; i++)
        ok = add_to_smoothing(&builder, &obj->elements.items[i], err);
    for (size_t i = 0; ok && i < obj->parts.count; i++) {
        const OrrObjPart *part = &obj->parts.items[i];
        OrrModelMesh *mesh = &model->meshes.items[model->nodes.items[part->node].mesh];
        uint32_t index = mesh->first_primitive + mesh->primitive_count++;
        ok = make_primitive(&builder, part, &model->primitives.items[index], err);
    }
    orr_polygon_free(&builder.polygon);
    orr_map_free(&builder.smooth_slots);
    orr_map_free(&builder.known);
    free(builder.smooth.items);
    free(builder.vertices.items);
    free(builder.indices.items);
    free(builder.outline.items);
    return ok;
}
