#include "asset/gltf/gltf.h"
#include "asset/gltf/reader.h"
#include "asset/image/byte_order.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    JSON_FLAGS = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, /* A string then ends at its NUL. */
    MAX_JSON_VALUES = 8000000,
    JSON_VALUE_BYTES = 256, /* What the parser keeps for an object, its costliest value. */
};

static uint32_t word_at(const uint8_t *bytes) {
    return orr_little_endian(bytes, 4);
}

static bool open_container(OrrGltf *gltf, OrrBytes *text) {
    OrrBytes file = gltf->source->bytes;
    if (file.size < HEADER_SIZE + CHUNK_HEADER_SIZE)
        return orr_gltf_fail(gltf, "the file is cut off in its header");
    if (word_at(file.data + 4) != 2)
        return orr_gltf_fail(gltf, "it is version %u of glTF, and only 2 can be read",
                             word_at(file.data + 4));
    size_t size = word_at(file.data + 8);
    if (size > file.size)
        return orr_gltf_fail(gltf, "the file is cut off: it has %zu of its %zu bytes", file.size,
                             size);
    if (size < HEADER_SIZE + CHUNK_HEADER_SIZE || memcmp(file.data + 16, "JSON", 4) != 0)
        return orr_gltf_fail(gltf, "its first chunk is not JSON");
    for (size_t at = HEADER_SIZE; at + CHUNK_HEADER_SIZE <= size;) {
        OrrBytes chunk = {file.data + at + CHUNK_HEADER_SIZE, word_at(file.data + at)};
        if (chunk.size > size - at - CHUNK_HEADER_SIZE)
            return orr_gltf_fail(gltf, "the chunk at byte %zu runs past the end of the file", at);
        if (at == HEADER_SIZE)
            *text = chunk;
        else if (!gltf->binary.data && memcmp(file.data + at + 4, "BIN", 4) == 0)
            gltf->binary = chunk;
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    return true;
}

/* The parser cannot be stopped part-way, so what it will build is estimated first. */
static bool check_json_size(OrrGltf *gltf, OrrBytes text) {
    size_t values = 0, most = ORR_MIN(gltf->source->room / JSON_VALUE_BYTES, MAX_JSON_VALUES);
    for (size_t i = 0; i < text.size; i++)
        values += text.data[i] == ',' || text.data[i] == '[' || text.data[i] == '{';
    if (values <= most)
        return true;
    OrrError cause;
    orr_error_set(&cause, ORR_ERROR_LIMIT, "it is too large: its JSON has over %zu values", most);
    return orr_gltf_refuse(gltf, &cause);
}

/* Browsers put up with names that are no Unicode, and with a NUL in a key. The parser does not. */
static void parse_with_plain_letters(OrrGltf *gltf, OrrBytes text) {
    OrrBytes copy = orr_bytes_copy(text);
    for (const char *at = (char *)copy.data, *end = at + copy.size; at < end;) {
        char *start = (char *)at;
        bool is_escape = at[0] == '\\' && end - at > 5;
        if (is_escape &&
            (!memcmp(at, "\\u0000", 6) || (at[1] == 'u' && (at[2] | 32) == 'd' && at[3] > '7')))
            memcpy(start + 2, (const char[]){'f', 'f', 'f', 'd'}, 4);
        if (is_escape)
            at += 2;
        else if (orr_utf8_next(&at, end) == ORR_UTF8_INVALID && at == start + 1)
            *start = '?';
    }
    if ((gltf->root = json_loadb((const char *)copy.data, copy.size, JSON_FLAGS, NULL)))
        orr_model_note_flaw(gltf->model, "some of its text is not valid Unicode");
    orr_bytes_free(&copy);
}

static OrrText without_payloads(OrrGltf *gltf, OrrBytes text) {
    static const char mark[] = ";base64,";
    enum { WORTH_IT = 256 };
    OrrText rest = {0};
    const char *at = (const char *)text.data, *end = at + text.size, *copied = at;
    while ((at = orr_find_bytes(at, (size_t)(end - at), mark, strlen(mark)))) {
        const char *start = at + strlen(mark);
        if (!(at = memchr(start, '"', (size_t)(end - start))))
            break;
        size_t size = (size_t)(at - start);
        if (size < WORTH_IT || memchr(start, '\\', size) || memchr(start, '%', size) ||
            memchr(start, '\n', size))
            continue;
        orr_text_add(&rest, copied, (size_t)(start - copied));
        orr_text_printf(&rest, "#%zu", gltf->payloads.count);
        ORR_PUSH(gltf->payloads, (OrrBytes){(uint8_t *)start, size});
        copied = at;
    }
    orr_text_add(&rest, copied, (size_t)(end - copied));
    return rest;
}

static bool parse_json(OrrGltf *gltf, OrrBytes text) {
    if (!check_json_size(gltf, text))
        return false;
    json_error_t fault;
    gltf->root = json_loadb((const char *)text.data, text.size, JSON_FLAGS, &fault);
    if (!gltf->root && json_error_code(&fault) != json_error_premature_end_of_input)
        parse_with_plain_letters(gltf, text);
    if (!gltf->root)
        return orr_gltf_fail(gltf, "line %d: %s: %s", fault.line,
                             json_error_code(&fault) == json_error_premature_end_of_input
                                 ? "the file is cut off"
                                 : "it is not glTF",
                             fault.text);
    return true;
}

static bool parse(OrrGltf *gltf) {
    OrrBytes text = gltf->source->bytes;
    if (text.size >= 4 && memcmp(text.data, "glTF", 4) == 0 && !open_container(gltf, &text))
        return false;
    if (text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0)
        text = (OrrBytes){text.data + 3, text.size - 3};
    while (text.size && text.data[text.size - 1] == '\0') /* Some exporters pad with these. */
        text.size--;
    if (text.size == 0)
        return orr_gltf_fail(gltf, "the file is empty");
    OrrText rest = without_payloads(gltf, text);
    bool ok = parse_json(gltf, (OrrBytes){(uint8_t *)rest.data, rest.length});
    orr_text_free(&rest);
    return ok;
}

static void check_version(OrrGltf *gltf) {
    const json_t *asset = orr_gltf_object(gltf, gltf->root, "asset");
    const json_t *stated = json_object_get(asset, "version");
    const char *version = !json_is_number(stated) ? orr_gltf_string(gltf, asset, "version", NULL)
                          : json_number_value(stated) == 2 ? "2.0"
                                                           : "1.0";
    const char *least = orr_gltf_string(gltf, asset, "minVersion", "2.0");
    if (!version)
        orr_gltf_fail(gltf, "it is not glTF: it has no 'asset' with a 'version'");
    else if (strncmp(version, "2.", 2) != 0 || strcmp(least, "2.0") != 0)
        orr_gltf_fail(gltf, "it needs version %.20s of glTF, and only 2.0 can be read",
                      strcmp(least, "2.0") != 0 ? least : version);
}

static void make_tables(OrrGltf *gltf) {
    gltf->buffers = orr_gltf_alloc(gltf, orr_gltf_count(gltf, "buffers"), sizeof *gltf->buffers);
    gltf->views = orr_gltf_alloc(gltf, orr_gltf_count(gltf, "bufferViews"), sizeof *gltf->views);
    gltf->images = orr_gltf_alloc(gltf, orr_gltf_count(gltf, "images"), sizeof *gltf->images);
    gltf->accessors =
        orr_gltf_alloc(gltf, orr_gltf_count(gltf, "accessors"), sizeof *gltf->accessors);
}

static void free_spans(OrrGltf *gltf, OrrGltfSpan *spans, const char *list) {
    for (uint32_t i = spans ? orr_gltf_count(gltf, list) : 0; i-- > 0;)
        orr_bytes_free(&spans[i].owned);
    free(spans);
}

bool orr_gltf_read(OrrModelSource *source, OrrModel *model, OrrError *err) {
    static void (*const steps[])(OrrGltf *) = {
        check_version,           orr_gltf_check_extensions, make_tables,
        orr_gltf_decode_draco,   orr_gltf_read_meshes,      orr_gltf_read_lights_and_cameras,
        orr_gltf_read_nodes,     orr_gltf_read_skins,       orr_gltf_read_animations,
        orr_gltf_read_materials, /* Last, since images are the slowest to refuse. */
    };
    OrrGltf gltf = {.source = source, .model = model, .err = err, .read_bytes = source->bytes.size};
    parse(&gltf);
    for (size_t i = 0; i < ORR_COUNT(steps) && !gltf.failed; i++) {
        gltf.place = (OrrGltfPlace){0};
        steps[i](&gltf);
    }
    free_spans(&gltf, gltf.buffers, "buffers");
    free_spans(&gltf, gltf.views, "bufferViews");
    free_spans(&gltf, gltf.images, "images");
    source->room += gltf.failed ? 0 : gltf.passing_bytes;
    orr_bytes_free(&gltf.draco);
    free(gltf.payloads.items);
    free(gltf.accessors);
    free(gltf.node_places);
    json_decref(gltf.root);
    return !gltf.failed;
}
