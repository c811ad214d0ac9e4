/* Reads STL, as text or binary. Its normals are often zero or wrong, so the winding decides. */
#include "asset/image/byte_order.h"
#include "asset/scan/scan.h"
#include "asset/text/span.h"
#include "core/text.h"

#include <string.h>

enum { TITLE_SIZE = 80, HEADER_SIZE = 84, FACET_SIZE = 50, CORNERS_AT = 12, ATTRIBUTE_AT = 48 };

/* Binary files often start with "solid" too. */
static bool is_text(OrrBytes file) {
    if (file.size >= HEADER_SIZE &&
        file.size - HEADER_SIZE ==
            (uint64_t)orr_little_endian(file.data + TITLE_SIZE, 4) * FACET_SIZE)
        return false;
    return !memchr(file.data, 0, ORR_MIN(file.size, HEADER_SIZE + FACET_SIZE));
}

static bool allocate(OrrModelSource *source, OrrGeometry *geometry, size_t count, OrrError *err) {
    if (!orr_model_spend(source, count, sizeof *geometry->positions + sizeof *geometry->indices,
                         err))
        return false;
    geometry->vertex_count = geometry->index_count = (uint32_t)count;
    geometry->positions = orr_alloc(count, sizeof *geometry->positions);
    geometry->indices = orr_alloc(count, sizeof *geometry->indices);
    for (uint32_t i = 0; i < count; i++)
        geometry->indices[i] = i;
    return true;
}

/* Five bits for each of red, green and blue. In Magics's files, which name a colour in the title,
 * red is lowest and the top bit asks for that colour. In VisCAM's, blue is, and the bit marks a
 * colour. */
static bool read_colors(OrrModelSource *source, OrrGeometry *geometry, OrrError *err) {
    const uint8_t *file = source->bytes.data;
    const uint8_t *usual = (const uint8_t *)orr_find_bytes(file, TITLE_SIZE - 4, "COLOR=", 6);
    size_t count = geometry->vertex_count / 3, marked = 0;
    uint32_t all_bits = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = orr_little_endian(file + HEADER_SIZE + i * FACET_SIZE + ATTRIBUTE_AT, 2);
        marked += bits >> 15;
        all_bits |= bits;
    }
    if (!usual && marked < count)
        return true;
    if (!orr_model_spend(source, count * 3, sizeof *geometry->colors, err))
        return false;
    geometry->colors = orr_alloc(count * 3, sizeof *geometry->colors);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = orr_little_endian(file + HEADER_SIZE + i * FACET_SIZE + ATTRIBUTE_AT, 2);
        float color[4] = {[3] = 1};
        for (int c = 0; c < 3; c++)
            color[c] = orr_srgb_to_linear(usual && (bits >> 15 || !all_bits)
                                              ? (float)usual[6 + c] / 255
                                              : (float)(bits >> 5 * (usual ? c : 2 - c) & 31) / 31);
        for (size_t corner = 0; corner < 3; corner++)
            memcpy(geometry->colors[i * 3 + corner], color, sizeof color);
    }
    return true;
}

static bool read_binary(OrrModelSource *source, OrrGeometry *geometry, OrrError *err) {
    OrrBytes file = source->bytes;
    if (file.size < HEADER_SIZE)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "the file is cut off in its header");
    size_t count = orr_little_endian(file.data + TITLE_SIZE, 4),
           held = (file.size - HEADER_SIZE) / FACET_SIZE;
    if (count > held)
        return ORR_FAIL(err, ORR_ERROR_FORMAT,
                        "the file is cut off, or is not STL: it has %zu of its %zu triangles", held,
                        count);
    count = count ? count : held; /* What writes to a pipe cannot go back to fill it in. */
    if (!allocate(source, geometry, count * 3, err))
        return false;
    for (size_t i = 0; i < count; i++)
        memcpy(geometry->positions + i * 3, file.data + HEADER_SIZE + i * FACET_SIZE + CORNERS_AT,
               sizeof(float[3][3]));
    return !count || read_colors(source, geometry, err);
}

static bool fail_at(const OrrModelSource *source, OrrSpan word, const char *cause, OrrError *err) {
    return ORR_FAIL(err, ORR_ERROR_FORMAT, "%s:%u: %s", source->name,
                    orr_span_line((const char *)source->bytes.data, word.at), cause);
}

static bool read_corner(const OrrModelSource *source, OrrSpan *rest, float out[3], OrrError *err) {
    for (int i = 0; i < 3; i++) {
        OrrSpan word = orr_span_token(rest);
        if (!orr_span_float(word, &out[i]))
            return fail_at(
                source, word,
                rest->at == rest->end ? "the file is cut off" : "a vertex needs 3 numbers", err);
    }
    return true;
}

/* With no `out` it only counts corners. A loop of more than three is a fan. */
static bool read_facets(OrrModelSource *source, float (*out)[3], size_t *count, OrrError *err) {
    OrrSpan rest = {(char *)source->bytes.data, (char *)source->bytes.data + source->bytes.size},
            word;
    float triangle[3][3];
    size_t corners = 0;
    bool is_open = true, is_named = false; /* A solid's name may be any words. */
    for (*count = 0; !orr_span_is_empty(word = orr_span_token(&rest));) {
        if (orr_span_is(word, "vertex") && !is_named) {
            if (!read_corner(source, &rest, triangle[ORR_MIN(corners, 2)], err))
                return false;
            if (++corners >= 3 && out)
                memcpy(out + *count, triangle, sizeof triangle);
            *count += corners >= 3 ? 3 : 0;
            if (corners >= 3)
                memcpy(triangle[1], triangle[2], sizeof *triangle);
        } else if (orr_span_is(word, "endsolid")) {
            rest.at += strcspn(rest.at, "\r\n");
        } else if (orr_span_is(word, "facet") || orr_span_is(word, "endfacet")) {
            is_open = orr_span_is(word, "facet");
            is_named = !is_open;
            corners = 0;
        } else {
            is_named |= !*count && !corners && orr_span_is(word, "solid");
        }
    }
    if (*count == 0 && !corners)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "it has no facets: is it an STL file?");
    return !is_open || fail_at(source, word, "the file is cut off", err);
}

bool orr_stl_read(OrrModelSource *source, OrrModel *model, OrrError *err) {
    OrrGeometry geometry = {0};
    size_t count;
    if (source->bytes.size == 0)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "the file is empty");
    bool ok = is_text(source->bytes) ? read_facets(source, NULL, &count, err) &&
                                           allocate(source, &geometry, count, err) &&
                                           read_facets(source, geometry.positions, &count, err)
                                     : read_binary(source, &geometry, err);
    if (ok && is_text(source->bytes) && !orr_find_any_case((char *)source->bytes.data, "endsolid"))
        orr_model_note_flaw(model, "it has no 'endsolid', so it may be cut off");
    ok = ok && orr_scan_finish(source, model, &geometry, true, err);
    orr_geometry_free(&geometry);
    return ok;
}
