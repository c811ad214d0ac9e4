/* Finds the bytes behind glTF's URIs, buffers and buffer views, compressed or not. */
#include "asset/gltf/reader.h"
#include "core/text.h"

#include <ctype.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

/* A % that starts no escape stays, since exporters often write names as they are. */
static OrrBytes unescape(const char *text) {
    OrrBytes out = {orr_alloc(strlen(text) + 1, 1), 0};
    for (; *text; text++) {
        bool is_escape =
            text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        out.data[out.size++] =
            (uint8_t)(is_escape ? strtol((char[]){text[1], text[2], '\0'}, NULL, 16) : text[0]);
        text += is_escape ? 2 : 0;
    }
    return out;
}

/* Each is 1 more than its value. The URL-safe digits count too. */
static void fill_base64_digits(uint8_t digits[256]) {
    const char *all = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int i = 0; i < 64; i++)
        digits[(uint8_t)all[i]] = (uint8_t)(i + 1);
    digits['-'] = digits['+'];
    digits['_'] = digits['/'];
}

static bool decode_base64_in_place(OrrBytes *bytes) {
    uint8_t digits[256] = {0}, *data = bytes->data;
    size_t size = 0, i = 0;
    fill_base64_digits(digits);
    for (; i + 4 <= bytes->size; i += 4, size += 3) {
        uint32_t group = 0, lacking = 0;
        for (size_t d = 0; d < 4; d++) {
            lacking |= digits[data[i + d]] - 1U;
            group = group << 6 | (digits[data[i + d]] - 1U);
        }
        if (lacking > 63)
            break;
        for (size_t b = 0; b < 3; b++)
            data[size + b] = (uint8_t)(group >> (16 - 8 * b));
    }
    for (uint32_t bits = 0, bit_count = 0; i < bytes->size && data[i] != '='; i++) {
        if (!digits[data[i]] && isspace(data[i]))
            continue;
        if (!digits[data[i]])
            return false;
        bits = bits << 6 | (digits[data[i]] - 1U);
        if ((bit_count += 6) >= 8)
            data[size++] = (uint8_t)(bits >> (bit_count -= 8));
    }
    data[bytes->size = size] = '\0';
    return true;
}

static bool read_data_uri(OrrGltf *gltf, const char *uri, OrrBytes *out) {
    static const char mark[] = ";base64,";
    size_t head = strcspn(uri, ",") + 1, mark_size = sizeof mark - 1;
    if (uri[head - 1] != ',')
        return orr_gltf_fail(gltf, "its data URI has no comma");
    size_t number = uri[head] == '#' ? strtoul(uri + head + 1, NULL, 10) : SIZE_MAX;
    *out = number < gltf->payloads.count ? orr_bytes_copy(gltf->payloads.items[number])
                                         : unescape(uri + head);
    if (head < mark_size || orr_compare_any_case(uri + head - mark_size, mark, mark_size) != 0 ||
        decode_base64_in_place(out))
        return true;
    orr_bytes_free(out);
    return orr_gltf_fail(gltf, "its data URI is not valid base64");
}

static bool read_file(OrrGltf *gltf, const char *uri, OrrBytes *out, OrrError *loss) {
    OrrBytes name = unescape(uri);
    OrrError cause;
    bool ok = strlen((char *)name.data) == name.size
                  ? orr_model_read_beside(gltf->source, (char *)name.data, out, &cause)
                  : ORR_FAIL(&cause, ORR_ERROR_FORMAT, "a name cannot hold %%00");
    if (!ok && cause.code == ORR_ERROR_NOT_FOUND && strcmp((char *)name.data, uri) != 0)
        ok = orr_model_read_beside(gltf->source, uri, out, &(OrrError){0}); /* Never escaped. */
    if (ok) {
        gltf->read_bytes += out->size;
        gltf->passing_bytes += out->size;
        ok = orr_gltf_spend(gltf, out->size, 1);
    } else if (loss && (cause.code == ORR_ERROR_NOT_FOUND || cause.code == ORR_ERROR_SYSTEM)) {
        *loss = cause;
    } else {
        orr_error_prefix(&cause, "'%.200s'", (char *)name.data);
        orr_gltf_refuse(gltf, &cause);
    }
    if (!ok)
        orr_bytes_free(out);
    orr_bytes_free(&name);
    return ok;
}

bool orr_gltf_read_uri(OrrGltf *gltf, const char *uri, OrrBytes *out, OrrError *loss) {
    *out = (OrrBytes){0};
    if (gltf->failed)
        return false;
    if (orr_compare_any_case(uri, "data:", 5) == 0)
        return read_data_uri(gltf, uri, out);
    if (gltf->source->is_converted && loss) {
        bool ok = orr_model_find_file(gltf->source, "", uri, out, NULL, loss);
        gltf->passing_bytes += out->size;
        return ok;
    }
    if (!strstr(uri, "://"))
        return read_file(gltf, uri, out, loss);
    OrrError cause;
    orr_error_set(&cause, ORR_ERROR_DENIED,
                  "'%.200s' is not allowed: a model may name only files and data URIs", uri);
    return orr_gltf_refuse(gltf, &cause);
}

static void load_buffer(OrrGltf *gltf, uint32_t index, OrrGltfSpan *buffer) {
    const json_t *object = orr_gltf_enter(gltf, "buffers", index);
    const char *uri = orr_gltf_string(gltf, object, "uri", NULL);
    buffer->size = orr_gltf_integer(gltf, object, "byteLength", 0);
    if (!orr_gltf_require(gltf, object, "byteLength") ||
        (uri && !orr_gltf_read_uri(gltf, uri, &buffer->owned, NULL)))
        return;
    OrrBytes bytes = uri || index > 0 ? buffer->owned : gltf->binary;
    if (!bytes.data)
        orr_gltf_fail(gltf, "it has no 'uri', and is not a .glb file's binary chunk");
    else if (bytes.size + 3 < buffer->size) /* Some count padding that they do not write. */
        orr_gltf_fail(gltf, "'%.200s' is cut off: it has %zu of its %zu bytes",
                      uri && orr_compare_any_case(uri, "data:", 5) != 0 ? uri : "the data",
                      bytes.size, buffer->size);
    else
        buffer->data = bytes.data;
    buffer->size = ORR_MIN(buffer->size, bytes.size);
}

/* The bytes that an object's `buffer`, `byteOffset` and `byteLength` stand for. */
static bool find_range(OrrGltf *gltf, const json_t *object, OrrGltfSpan *out) {
    uint32_t index = orr_gltf_index(gltf, object, "buffer", "buffers");
    size_t offset = orr_gltf_integer(gltf, object, "byteOffset", 0);
    size_t size = orr_gltf_integer(gltf, object, "byteLength", 0);
    if (!orr_gltf_require(gltf, object, "buffer") || !orr_gltf_require(gltf, object, "byteLength"))
        return false;
    OrrGltfSpan *buffer = &gltf->buffers[index];
    OrrGltfPlace place = gltf->place;
    if (!buffer->data)
        load_buffer(gltf, index, buffer);
    gltf->place = place;
    if (gltf->failed)
        return false;
    if (offset > buffer->size || size > buffer->size - offset)
        return orr_gltf_fail(gltf, "it ends at byte %zu of buffers[%u], which has %zu",
                             offset + size, index, buffer->size);
    out->data = buffer->data + offset;
    out->size = size;
    return true;
}

enum { ATTRIBUTES, TRIANGLES, INDICES };
enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL };

/* The extension's rules. The decoders assert them rather than check them. */
static bool is_decodable(uint32_t mode, uint32_t filter, size_t count, size_t stride) {
    if (mode == TRIANGLES || mode == INDICES)
        return filter == NO_FILTER && (stride == 2 || stride == 4) &&
               (mode == INDICES || count % 3 == 0);
    if (mode != ATTRIBUTES || filter == ORR_MODEL_NONE || !stride || stride % 4 || stride > 256)
        return false;
    return filter == OCTAHEDRAL ? stride <= 8 : filter != QUATERNION || stride == 8;
}

static void decompress(OrrGltf *gltf, const json_t *object, size_t size, OrrGltfSpan *view) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const unfilters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};
    uint32_t mode = orr_gltf_choice(gltf, object, "mode", modes);
    uint32_t filter = json_object_get(object, "filter")
                          ? orr_gltf_choice(gltf, object, "filter", filters)
                          : NO_FILTER;
    size_t count = orr_gltf_integer(gltf, object, "count", 0);
    size_t stride = orr_gltf_integer(gltf, object, "byteStride", 0);
    OrrGltfSpan packed = {0};
    if (!is_decodable(mode, filter, count, stride) || count == 0 || count * stride != size) {
        orr_gltf_fail(gltf, "the mode, filter, stride and count of its compression do not agree");
        return;
    }
    if (!find_range(gltf, object, &packed) || !(view->owned.data = orr_gltf_alloc(gltf, size, 1)))
        return;
    if (decoders[mode](view->owned.data, count, stride, packed.data, packed.size) != 0) {
        orr_gltf_fail(gltf, "its compressed data is damaged");
        return;
    }
    if (filter != NO_FILTER)
        unfilters[filter](view->owned.data, count, stride);
    gltf->passing_bytes += size;
    view->data = view->owned.data;
    view->size = size;
}

static void load_view(OrrGltf *gltf, uint32_t index, OrrGltfSpan *view) {
    const json_t *object = orr_gltf_enter(gltf, "bufferViews", index);
    const json_t *compression = orr_gltf_extension(gltf, object, "EXT_meshopt_compression");
    view->stride = orr_gltf_integer(gltf, object, "byteStride", 0);
    if (view->stride > 256)
        orr_gltf_fail(gltf, "a 'byteStride' of %zu is too large", view->stride);
    else if (compression)
        decompress(gltf, compression, orr_gltf_integer(gltf, object, "byteLength", 0), view);
    else
        find_range(gltf, object, view);
}

const OrrGltfSpan *orr_gltf_view(OrrGltf *gltf, const json_t *object) {
    uint32_t index = orr_gltf_index(gltf, object, "bufferView", "bufferViews");
    if (!orr_gltf_require(gltf, object, "bufferView"))
        return NULL;
    OrrGltfPlace place = gltf->place;
    if (!gltf->views[index].data)
        load_view(gltf, index, &gltf->views[index]);
    gltf->is_fatal |= gltf->failed;
    gltf->place = place;
    return gltf->failed ? NULL : &gltf->views[index];
}
