/* KHR_draco_mesh_compression. All of a file's streams are decoded together, by another program. */
#include "asset/convert/convert.h"
#include "asset/convert/draco_format.h"
#include "asset/gltf/reader.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct Batch {
    OrrText streams;
    ORR_ARRAY(OrrGltfSpan *) views;
    size_t declared; /* Bytes, by the accessors' counts. */
} Batch;

/* What it says of itself. No data lies behind it. */
static const json_t *declared_accessor(OrrGltf *gltf, const json_t *holder, const char *key) {
    const json_t *index = json_object_get(holder, key);
    double number = json_is_number(index) ? json_number_value(index) : -1;
    return json_array_get(json_object_get(gltf->root, "accessors"),
                          number >= 0 && number < UINT32_MAX ? (size_t)number : SIZE_MAX);
}

const json_t *orr_gltf_draco_of(OrrGltf *gltf, const json_t *primitive) {
    const json_t *positions =
        declared_accessor(gltf, json_object_get(primitive, "attributes"), "POSITION");
    return json_object_get(positions, "bufferView")
               ? NULL
               : orr_gltf_extension(gltf, primitive, "KHR_draco_mesh_compression");
}

static void add_stream(OrrGltf *gltf, const json_t *primitive, Batch *batch) {
    const json_t *draco = orr_gltf_draco_of(gltf, primitive);
    OrrGltfSpan *view = draco ? (OrrGltfSpan *)orr_gltf_view(gltf, draco) : NULL;
    if (!view || view->decoded)
        return;
    const json_t *attributes = json_object_get(primitive, "attributes");
    size_t vertices =
        orr_gltf_integer(gltf, declared_accessor(gltf, attributes, "POSITION"), "count", 0);
    size_t indices =
        orr_gltf_integer(gltf, declared_accessor(gltf, primitive, "indices"), "count", 0);
    size_t size =
        (vertices * ORR_MIN(json_object_size(attributes), 64) * 4 + indices) * sizeof(float);
    if (!orr_gltf_spend(gltf, size + view->size, 1))
        return;
    gltf->passing_bytes += size + view->size;
    batch->declared += size;
    view->decoded = view->data; /* For now, only a mark. */
    ORR_PUSH(batch->views, view);
    orr_text_add(&batch->streams, (const char *)&(uint32_t){(uint32_t)view->size},
                 sizeof(uint32_t));
    orr_text_add(&batch->streams, (const char *)view->data, view->size);
}

/* Copies the head at `*at`, if that is given, and steps over `size` bytes. */
static bool take(const uint8_t **at, const uint8_t *end, void *head, uint64_t size) {
    if (size > (uint64_t)(end - *at))
        return false;
    if (head)
        memcpy(head, *at, size);
    *at += size;
    return true;
}

static uint64_t element_size(const OrrDracoAttribute *attribute) {
    return (uint64_t)attribute->width * orr_gltf_component_size(attribute->component);
}

static bool check_mesh(const uint8_t **at, const uint8_t *end) {
    OrrDracoMesh mesh;
    OrrDracoAttribute attribute;
    bool ok = take(at, end, &mesh, sizeof mesh) && take(at, end, NULL, mesh.index_count * 4ULL);
    for (uint32_t i = 0; ok && i < mesh.attribute_count; i++)
        ok = take(at, end, &attribute, sizeof attribute) && attribute.width <= 255 &&
             element_size(&attribute) &&
             take(at, end, NULL, element_size(&attribute) * mesh.vertex_count);
    return ok;
}

static void decode(OrrGltf *gltf, const Batch *batch) {
    static const OrrConverter converter = {"decode-draco"};
    OrrError cause;
    /* Some encoders leave the counts as they were before compression. */
    size_t most =
        ORR_MIN(4 * batch->declared + 4 * ORR_MB, batch->declared + orr_gltf_budget(gltf));
    gltf->place = (OrrGltfPlace){0};
    if (!orr_convert(&converter, (OrrBytes){(uint8_t *)batch->streams.data, batch->streams.length},
                     ".drc", most, &gltf->draco, &cause)) {
        orr_gltf_refuse(gltf, &cause);
        return;
    }
    const uint8_t *at = gltf->draco.data;
    for (size_t i = 0; i < batch->views.count && !gltf->failed; i++) {
        batch->views.items[i]->decoded = at;
        if (!check_mesh(&at, gltf->draco.data + gltf->draco.size))
            orr_gltf_fail(gltf, "its compressed data is damaged");
    }
}

void orr_gltf_decode_draco(OrrGltf *gltf) {
    Batch batch = {0};
    for (uint32_t i = 0; i < orr_gltf_count(gltf, "meshes") && !gltf->failed; i++) {
        const json_t *primitives =
            orr_gltf_array(gltf, orr_gltf_enter(gltf, "meshes", i), "primitives");
        for (size_t p = 0; p < json_array_size(primitives) && !gltf->is_fatal; p++) {
            gltf->failed = false;
            add_stream(gltf, json_array_get(primitives, p), &batch);
        }
        gltf->failed = gltf->is_fatal; /* Any other fault is met again, with its primitive. */
    }
    if (batch.views.count && !gltf->failed)
        decode(gltf, &batch);
    orr_text_free(&batch.streams);
    free((void *)batch.views.items);
}

/* Returns what follows the head. */
static const uint8_t *open_mesh(OrrGltf *gltf, const json_t *draco, OrrDracoMesh *out) {
    const OrrGltfSpan *view = orr_gltf_view(gltf, draco);
    *out = (OrrDracoMesh){0};
    if (view && view->decoded)
        memcpy(out, view->decoded, sizeof *out);
    if (out->attribute_count)
        return view->decoded + sizeof *out;
    orr_gltf_fail(gltf, "its compressed data is damaged");
    return NULL;
}

OrrGltfAccessor orr_gltf_draco_indices(OrrGltf *gltf, const json_t *draco) {
    OrrDracoMesh mesh;
    const uint8_t *data = open_mesh(gltf, draco, &mesh);
    return (OrrGltfAccessor){.count = mesh.index_count,
                             .width = 1,
                             .component = ORR_GLTF_UNSIGNED_INT,
                             .data = data,
                             .stride = sizeof(uint32_t)};
}

bool orr_gltf_draco_attribute(OrrGltf *gltf, const json_t *primitive, const json_t *draco,
                              const char *name, OrrGltfAccessor *out) {
    OrrDracoMesh mesh;
    uint32_t id =
        orr_gltf_integer(gltf, orr_gltf_object(gltf, draco, "attributes"), name, ORR_MODEL_NONE);
    const json_t *declared =
        declared_accessor(gltf, json_object_get(primitive, "attributes"), name);
    const uint8_t *at = open_mesh(gltf, draco, &mesh);
    if (!at || id == ORR_MODEL_NONE)
        return false;
    at += (size_t)mesh.index_count * sizeof(uint32_t);
    for (uint32_t i = 0; i < mesh.attribute_count; i++) {
        OrrDracoAttribute attribute;
        memcpy(&attribute, at, sizeof attribute);
        *out = (OrrGltfAccessor){.count = mesh.vertex_count,
                                 .width = attribute.width,
                                 .component = attribute.component,
                                 .is_normalized =
                                     json_is_true(json_object_get(declared, "normalized")),
                                 .data = at + sizeof attribute,
                                 .stride = element_size(&attribute)};
        if (attribute.id == id)
            return true;
        at = out->data + out->stride * out->count;
    }
    return orr_gltf_fail(gltf, "its compressed data has no '%s'", name);
}
