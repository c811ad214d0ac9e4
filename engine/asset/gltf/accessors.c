/* glTF is little-endian, like every machine that the engine runs on. Nothing here needs its data
 * to be aligned. */
#include "asset/gltf/reader.h"

#include <math.h>
#include <string.h>

/* By OrrGltfComponent, from ORR_GLTF_BYTE on. */
static const struct {
    size_t size;
    float most; /* What stands for 1 in a normalised accessor. */
} components[] = {
    {1, INT8_MAX},
    {1, UINT8_MAX},
    {2, INT16_MAX},
    {2, UINT16_MAX},
    {0}, /* glTF has no signed int. */
    {4, (float)UINT32_MAX},
    {sizeof(float)},
};

size_t orr_gltf_component_size(OrrGltfComponent component) {
    uint32_t row = (uint32_t)component - ORR_GLTF_BYTE;
    return row < ORR_COUNT(components) ? components[row].size : 0;
}

static bool is_unsigned(OrrGltfComponent component) {
    return component == ORR_GLTF_UNSIGNED_BYTE || component == ORR_GLTF_UNSIGNED_SHORT ||
           component == ORR_GLTF_UNSIGNED_INT;
}

bool orr_gltf_is_unsigned(const OrrGltfAccessor *accessor) {
    return is_unsigned(accessor->component) && !accessor->is_normalized;
}

static uint32_t unsigned_at(const uint8_t *data, OrrGltfComponent component, size_t index) {
    if (component <= ORR_GLTF_UNSIGNED_BYTE)
        return data[index];
    if (component <= ORR_GLTF_UNSIGNED_SHORT)
        return data[index * 2] | (uint32_t)data[index * 2 + 1] << 8;
    uint32_t value;
    memcpy(&value, data + index * 4, sizeof value);
    return value;
}

static float float_at(const OrrGltfAccessor *accessor, const uint8_t *element, size_t index) {
    uint32_t bits = unsigned_at(element, accessor->component, index);
    float most = components[accessor->component - ORR_GLTF_BYTE].most;
    float value = accessor->component == ORR_GLTF_BYTE    ? (float)(int8_t)bits
                  : accessor->component == ORR_GLTF_SHORT ? (float)(int16_t)bits
                                                          : (float)bits;
    return accessor->is_normalized ? fmaxf(value / most, -1) : value;
}

/* Where `count` elements start in the object's view. With no `stride` they must be packed. */
static const uint8_t *find_elements(OrrGltf *gltf, const json_t *object, size_t count, size_t size,
                                    size_t *stride) {
    size_t offset = orr_gltf_integer(gltf, object, "byteOffset", 0);
    const OrrGltfSpan *view = orr_gltf_view(gltf, object);
    if (!view)
        return NULL;
    size_t step = stride && view->stride ? view->stride : size;
    size_t end = offset + (count - 1) * step + size;
    if (step < size)
        orr_gltf_fail(gltf, "its elements have %zu bytes, and its view's stride is %zu", size,
                      step);
    else if (end > view->size)
        orr_gltf_fail(gltf, "its %zu elements end at byte %zu of a buffer view that has %zu", count,
                      end, view->size);
    if (stride)
        *stride = step;
    return gltf->failed ? NULL : view->data + offset;
}

static void load_sparse(OrrGltf *gltf, const json_t *sparse, OrrGltfAccessor *accessor) {
    const json_t *indices = orr_gltf_object(gltf, sparse, "indices");
    uint32_t count = accessor->sparse_count = orr_gltf_integer(gltf, sparse, "count", 0);
    OrrGltfComponent component = accessor->sparse_component =
        orr_gltf_integer(gltf, indices, "componentType", 0);
    if (count == 0 || count > accessor->count)
        orr_gltf_fail(gltf, "it has %u elements, and says that %u are sparse", accessor->count,
                      count);
    if (!is_unsigned(component))
        orr_gltf_fail(gltf, "its sparse indices must be unsigned integers");
    if (!orr_gltf_spend(gltf, count, 1)) /* For the time that checking them takes. */
        return;
    accessor->sparse_indices =
        find_elements(gltf, indices, count, orr_gltf_component_size(component), NULL);
    accessor->sparse_values =
        find_elements(gltf, orr_gltf_object(gltf, sparse, "values"), count,
                      orr_gltf_component_size(accessor->component) * accessor->width, NULL);
    for (uint32_t i = 0, least = 0; i < count && !gltf->failed; i++) {
        uint32_t index = unsigned_at(accessor->sparse_indices, component, i);
        if (index < least || index >= accessor->count)
            orr_gltf_fail(gltf, "its sparse indices must increase, and stay below %u",
                          accessor->count);
        least = index + 1;
    }
}

static void load_accessor(OrrGltf *gltf, uint32_t index, OrrGltfAccessor *accessor) {
    /* Nothing that is read may be a MAT2 or a MAT3, whose columns are padded. */
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const uint32_t widths[] = {1, 2, 3, 4, 16};
    const json_t *object = orr_gltf_enter(gltf, "accessors", index);
    const json_t *sparse = orr_gltf_object(gltf, object, "sparse");
    uint32_t type = orr_gltf_choice(gltf, object, "type", types);
    *accessor = (OrrGltfAccessor){.index = index,
                                  .count = orr_gltf_integer(gltf, object, "count", 0),
                                  .width = type < ORR_COUNT(widths) ? widths[type] : 0,
                                  .component = orr_gltf_integer(gltf, object, "componentType", 0),
                                  .is_normalized = orr_gltf_bool(gltf, object, "normalized")};
    size_t size = orr_gltf_component_size(accessor->component) * accessor->width;
    if (size == 0)
        orr_gltf_fail(gltf, "its '%s' is missing or cannot be used",
                      accessor->width ? "componentType" : "type");
    if (accessor->count == 0)
        orr_gltf_fail(gltf, "its 'count' must be at least 1");
    if (json_object_get(object, "bufferView") && !gltf->failed)
        accessor->data = find_elements(gltf, object, accessor->count, size, &accessor->stride);
    if (sparse)
        load_sparse(gltf, sparse, accessor);
}

OrrGltfAccessor *orr_gltf_accessor(OrrGltf *gltf, const json_t *object, const char *key,
                                   uint32_t least, uint32_t most) {
    uint32_t index = orr_gltf_index(gltf, object, key, "accessors");
    if (index == ORR_MODEL_NONE || gltf->failed)
        return NULL;
    OrrGltfAccessor *accessor = &gltf->accessors[index];
    OrrGltfPlace place = gltf->place;
    if (accessor->count == 0)
        load_accessor(gltf, index, accessor);
    if (gltf->failed)
        accessor->count = 0;
    gltf->place = place;
    if (accessor->width < least || accessor->width > most)
        orr_gltf_fail(gltf, "'%s' needs elements of %u numbers, and those of accessors[%u] have %u",
                      key, most, index, accessor->width);
    return gltf->failed ? NULL : accessor;
}

/* NULL for an element of zeros. */
static const uint8_t *element_at(const OrrGltfAccessor *accessor, uint32_t element) {
    for (uint32_t low = 0, high = accessor->sparse_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        uint32_t index = unsigned_at(accessor->sparse_indices, accessor->sparse_component, middle);
        if (index == element)
            return accessor->sparse_values +
                   middle * accessor->width * orr_gltf_component_size(accessor->component);
        if (index < element)
            low = (uint32_t)middle + 1;
        else
            high = (uint32_t)middle;
    }
    return accessor->data ? accessor->data + element * accessor->stride : NULL;
}

void orr_gltf_copy_floats(const OrrGltfAccessor *accessor, const uint32_t *picks, size_t count,
                          float *out, size_t stride) {
    for (uint32_t i = 0; i < count; i++, out += stride) {
        const uint8_t *element = element_at(accessor, picks ? picks[i] : i);
        for (size_t part = 0; part < accessor->width; part++) {
            if (element && accessor->component == ORR_GLTF_FLOAT)
                memcpy(&out[part], element + part * sizeof(float), sizeof(float));
            else
                out[part] = element ? float_at(accessor, element, part) : 0;
        }
    }
}

bool orr_gltf_get_floats(OrrGltf *gltf, const OrrGltfAccessor *accessor, const uint32_t *picks,
                         size_t count, float *out, size_t stride) {
    orr_gltf_copy_floats(accessor, picks, count, out, stride);
    for (uint32_t i = 0; i < count; i++)
        if (!orr_all_finite(out + i * stride, accessor->width))
            return orr_gltf_fail(gltf, "element %u of accessors[%u] is not a finite number",
                                 picks ? picks[i] : i, accessor->index);
    return true;
}

uint32_t orr_gltf_get_index(const OrrGltfAccessor *accessor, uint32_t element) {
    const uint8_t *data = element_at(accessor, element);
    return data ? unsigned_at(data, accessor->component, 0) : 0;
}
