#include "asset/scan/ply_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool fail_at(const OrrPlyFile *file, OrrSpan word, const char *cause, OrrError *err) {
    return ORR_FAIL(err, ORR_ERROR_FORMAT, "%s:%u: '%.*s' %s", file->source->name,
                    orr_span_line((const char *)file->source->bytes.data, word.at),
                    ORR_SPAN_SHOWN(word), cause);
}

static bool read_type(const OrrPlyFile *file, OrrSpan word, OrrPlyType *out, OrrError *err) {
    static const struct {
        const char *name, *other_name;
        OrrPlyType type;
    } types[] = {{"char", "int8", {1, true}},           {"uchar", "uint8", {1}},
                 {"short", "int16", {2, true}},         {"ushort", "uint16", {2}},
                 {"int", "int32", {4, true}},           {"uint", "uint32", {4}},
                 {"float", "float32", {4, true, true}}, {"double", "float64", {8, true, true}}};
    for (size_t i = 0; i < ORR_COUNT(types); i++) {
        *out = types[i].type;
        if (orr_span_is(word, types[i].name) || orr_span_is(word, types[i].other_name))
            return true;
    }
    return fail_at(file, word, "is not a type", err);
}

static bool read_whole(OrrSpan word, double *out) {
    bool is_negative = word.at < word.end && *word.at == '-';
    const char *at = word.at + is_negative;
    for (*out = 0; at < word.end && *at >= '0' && *at <= '9' && *out < 1e15; at++)
        *out = *out * 10 + (*at - '0');
    *out *= is_negative ? -1 : 1;
    return at == word.end && at > word.at + is_negative;
}

static bool read_element(OrrPlyFile *file, OrrSpan line, OrrError *err) {
    OrrSpan name = orr_span_token(&line), number = orr_span_token(&line);
    double count;
    if (!read_whole(number, &count) || count < 0 || count >= UINT32_MAX)
        return fail_at(file, number, "is not a count", err);
    ORR_PUSH(file->elements, (OrrPlyElement){name, (uint32_t)count, file->properties.count});
    return file->elements.count <= ORR_PLY_MOST_ELEMENTS ||
           ORR_FAIL(err, ORR_ERROR_LIMIT, "it is over the limit of %d kinds of element",
                    ORR_PLY_MOST_ELEMENTS);
}

static bool read_property(OrrPlyFile *file, OrrSpan line, OrrError *err) {
    OrrPlyProperty property = {0};
    OrrSpan word = orr_span_token(&line);
    bool is_list = orr_span_is(word, "list");
    if (!file->elements.count)
        return fail_at(file, word, "comes before any element", err);
    if ((is_list && !read_type(file, orr_span_token(&line), &property.count_type, err)) ||
        !read_type(file, is_list ? orr_span_token(&line) : word, &property.type, err))
        return false;
    property.name = orr_span_token(&line);
    ORR_PUSH(file->properties, property);
    file->elements.items[file->elements.count - 1].property_count++;
    return file->properties.count <= ORR_PLY_MOST_PROPERTIES ||
           ORR_FAIL(err, ORR_ERROR_LIMIT, "it is over the limit of %d properties",
                    ORR_PLY_MOST_PROPERTIES);
}

/* Binary data may start with any byte, so a line ends as the first one does. */
static OrrSpan next_line(OrrPlyFile *file, char ending) {
    const char *end = memchr(file->rest.at, ending, (size_t)(file->rest.end - file->rest.at));
    OrrSpan line = {file->rest.at, end ? end : file->rest.end};
    file->rest.at = end ? end + 1 : file->rest.end;
    return line;
}

/* So that no count is believed which the file is too short for. */
static bool check_length(const OrrPlyFile *file, OrrError *err) {
    uint64_t least = 0;
    for (size_t i = 0; i < file->elements.count; i++) {
        const OrrPlyElement *element = &file->elements.items[i];
        for (size_t p = 0; p < element->property_count; p++) {
            const OrrPlyProperty *property = &file->properties.items[element->first_property + p];
            OrrPlyType first = property->count_type.size ? property->count_type : property->type;
            least += (uint64_t)element->count * (file->is_text ? 2 : first.size);
        }
    }
    return least <= (uint64_t)(file->rest.end - file->rest.at) + file->is_text ||
           ORR_FAIL(err, ORR_ERROR_FORMAT,
                    "the file is cut off: it is too short for what its header lists");
}

bool orr_ply_open(OrrPlyFile *file, const OrrModelSource *source, OrrError *err) {
    const char *text = (const char *)source->bytes.data;
    size_t size = source->bytes.size, mark = size >= 3 && !memcmp(text, "\xEF\xBB\xBF", 3) ? 3 : 0;
    *file = (OrrPlyFile){source, {text + mark, text + size}, .is_text = true};
    if (!orr_span_is(orr_span_token(&file->rest), "ply"))
        return ORR_FAIL(err, ORR_ERROR_FORMAT,
                        size ? "it is not PLY, which starts with 'ply'" : "the file is empty");
    const char *after = file->rest.at;
    char ending = file->rest.end - after > 1 && after[0] == '\r' && after[1] != '\n' ? '\r' : '\n';
    while (!orr_span_is_empty(file->rest)) {
        OrrSpan line = next_line(file, ending), keyword = orr_span_token(&line);
        if (orr_span_is(keyword, "end_header"))
            return check_length(file, err);
        if (orr_span_is_empty(file->rest))
            break;
        if ((orr_span_is(keyword, "element") && !read_element(file, line, err)) ||
            (orr_span_is(keyword, "property") && !read_property(file, line, err)))
            return false;
        OrrSpan word = orr_span_token(&line);
        if (orr_span_is(keyword, "comment") && orr_span_is(word, "TextureFile") &&
            !file->texture.at)
            file->texture = orr_span_trim(line);
        if (!orr_span_is(keyword, "format"))
            continue;
        file->is_text = orr_span_is(word, "ascii");
        file->is_big_endian = orr_span_is(word, "binary_big_endian");
        if (!file->is_text && !file->is_big_endian && !orr_span_is(word, "binary_little_endian"))
            return fail_at(file, word, "is not a format of PLY", err);
    }
    return ORR_FAIL(err, ORR_ERROR_FORMAT, "the file is cut off in its header");
}

static bool next_word(OrrPlyFile *file, OrrPlyType type, double *out, OrrError *err) {
    OrrSpan word = orr_span_token(&file->rest);
    float number;
    if (!type.is_float && read_whole(word, out))
        return true;
    if (orr_span_is_empty(word))
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "the file is cut off");
    if (!orr_span_float(word, &number))
        return fail_at(file, word, "is not a number", err);
    *out = type.size == sizeof(double) && isfinite(number) ? strtod(word.at, NULL) : number;
    return true;
}

bool orr_ply_end_row(OrrPlyFile *file) {
    OrrSpan extra = {file->rest.at, file->rest.at};
    while (file->is_text && extra.end < file->rest.end && *extra.end != '\n' && *extra.end != '\r')
        extra.end++;
    file->rest.at = extra.end;
    return orr_span_is_empty(orr_span_trim(extra));
}

bool orr_ply_next(OrrPlyFile *file, OrrPlyType type, double *out, OrrError *err) {
    if (file->is_text)
        return next_word(file, type, out, err);
    if (file->rest.end - file->rest.at < type.size)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "the file is cut off");
    const uint8_t *at = (const uint8_t *)file->rest.at;
    union {
        uint64_t bits;
        float single;
        double wide;
    } value = {0};
    file->rest.at += type.size;
    for (int i = 0; i < type.size; i++)
        value.bits = value.bits << 8 | at[file->is_big_endian ? i : type.size - 1 - i];
    if (type.is_float)
        *out = type.size == sizeof(float) ? value.single : value.wide;
    else
        *out =
            (double)value.bits - (type.is_signed && at[file->is_big_endian ? 0 : type.size - 1] >> 7
                                      ? (double)(1ULL << 8 * type.size)
                                      : 0);
    return true;
}

void orr_ply_close(OrrPlyFile *file) {
    free(file->elements.items);
    free(file->properties.items);
}
