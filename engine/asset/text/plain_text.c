#include "asset/text/plain_text.h"
#include "core/text.h"

typedef struct Reader {
    const char *at, *end;
    bool is_wide, is_big_endian;
} Reader;

static uint32_t peek_unit(const Reader *reader) {
    const uint8_t *pair = (const uint8_t *)reader->at;
    if (reader->end - reader->at < 2) /* Tools that know no UTF-16 add a one-byte line end. */
        return reader->at < reader->end && pair[0] == '\n' ? '\n' : ORR_UTF8_INVALID;
    return (uint32_t)pair[!reader->is_big_endian] << 8 | pair[reader->is_big_endian];
}

static uint32_t next_wide(Reader *reader) {
    uint32_t code = peek_unit(reader);
    reader->at += ORR_MIN(reader->end - reader->at, 2);
    if (code < 0xD800 || code >= 0xE000)
        return code;
    uint32_t low = peek_unit(reader);
    if (code >= 0xDC00 || low < 0xDC00 || low >= 0xE000)
        return ORR_UTF8_INVALID;
    reader->at += 2;
    return 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
}

/* Windows-1252 is Latin-1 with punctuation and a few letters where that has unused controls. */
static uint32_t from_windows_1252(uint8_t byte) {
    static const uint16_t codes[32] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    return byte >= 0x80 && byte < 0xA0 ? codes[byte - 0x80] : byte;
}

static uint32_t next(Reader *reader) {
    if (reader->is_wide)
        return next_wide(reader);
    const char *start = reader->at;
    uint32_t code = orr_utf8_next(&reader->at, reader->end);
    return reader->at - start == 1 ? from_windows_1252((uint8_t)*start) : code;
}

static Reader detect(OrrBytes file) {
    Reader reader = {.at = (const char *)file.data, .end = (const char *)file.data + file.size};
    if (file.size < 2)
        return reader;
    const uint8_t *head = file.data;
    bool little = (head[0] == 0xFF && head[1] == 0xFE) || (head[0] && !head[1]);
    reader.is_big_endian = (head[0] == 0xFE && head[1] == 0xFF) || (!head[0] && head[1]);
    reader.is_wide = little || reader.is_big_endian;
    return reader;
}

/* Most of most files: ASCII, which is kept as it is. */
static void copy_plain_run(Reader *reader, OrrText *text) {
    const char *at = reader->at;
    while (at < reader->end && (uint8_t)*at < 0x80 && *at != '\r')
        at++;
    orr_text_add(text, reader->at, (size_t)(at - reader->at));
    reader->at = at;
}

OrrBytes orr_plain_text_decode(OrrBytes file) {
    Reader reader = detect(file);
    OrrText text = {0};
    orr_text_add(&text, "", 0);
    for (uint32_t previous = 0; reader.at < reader.end;) {
        uint32_t code = next(&reader);
        bool is_mark = code == 0xFEFF && text.length == 0;
        if (!is_mark && !(code == '\n' && previous == '\r'))
            orr_utf8_add(&text, code == '\r' ? '\n' : code);
        previous = code;
        if (!reader.is_wide && code != '\r')
            copy_plain_run(&reader, &text);
    }
    return (OrrBytes){(uint8_t *)text.data, text.length};
}
