#include "runtime/timeline/replay_file.h"
#include "asset/text/plain_text.h"
#include "core/suggest.h"
#include "platform/files.h"
#include "reflect/field.h"
#include "runtime/simulation/simulation.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "orrery replay "
#define UNFINISHED " unfinished"
#define BLANKS " \t"
#define MOST_BYTES (2 * ORR_RECORDING_BUDGET)
#define FARTHEST 1e30 /* So that sums of such numbers are finite. */

enum { LONGEST_SIDE = 1 << 16 };

typedef enum Kind { NAMES, FLOATS, SIZE, FLAG, TEXT } Kind;

/* A member of OrrFrameInput, which a line sets. */
typedef struct Control {
    const char *word;
    Kind kind;
    size_t offset, size;
    const OrrEnum *names; /* Of its bits. */
    double most;
} Control;

#define AT(member) offsetof(OrrFrameInput, member), sizeof((OrrFrameInput){0}.member)
#define PAD(number)                                                                                \
    {"pad" #number, NAMES, AT(devices.pads[(number)-1].buttons), .names = &orr_pad_button_enum}, { \
        "axes" #number, FLOATS, AT(devices.pads[(number)-1].axes), .most = 1                       \
    }

static const Control controls[] = {
    {"size", SIZE, offsetof(OrrFrameInput, width), .size = 2 * sizeof(int)},
    {"orbiting", FLAG, AT(orbit.is_touched), .names = NULL},
    {"orbit", FLOATS, offsetof(OrrFrameInput, orbit.target), 6 * sizeof(float), .most = FARTHEST},
    {"keys", NAMES, AT(devices.down), .names = &orr_key_enum},
    {"pressed", NAMES, AT(devices.pressed), .names = &orr_key_enum},
    {"released", NAMES, AT(devices.released), .names = &orr_key_enum},
    {"mouse", FLOATS, AT(devices.mouse), .most = FARTHEST},
    {"moved", FLOATS, AT(devices.mouse_moved), .most = FARTHEST},
    {"wheel", FLOATS, AT(devices.wheel), .most = FARTHEST},
    {"buttons", NAMES, AT(devices.buttons_down), .names = &orr_button_enum},
    {"pushed", NAMES, AT(devices.buttons_pressed), .names = &orr_button_enum},
    {"clicked", NAMES, AT(devices.buttons_clicked), .names = &orr_button_enum},
    {"text", TEXT, AT(devices.text), .names = NULL},
    PAD(1),
    PAD(2),
    PAD(3),
    PAD(4),
};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "sets of names are read as bytes");

/* Whatever could not stand in a line, or would be lost at its ends, becomes %XX. */
static void write_escaped(OrrText *out, const char *text, size_t length) {
    bool is_utf8 = !orr_plain_text_find_invalid(text, length);
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte < ' ' || byte == '%' || byte == 0x7F || (byte > 0x7F && !is_utf8) ||
            (byte == ' ' && (i == 0 || i + 1 == length)))
            orr_text_printf(out, "%%%02X", byte);
        else
            orr_text_add(out, text + i, 1);
    }
}

static void write_control(OrrText *out, const Control *control, const void *value) {
    orr_text_put(out, control->word);
    for (size_t i = 0; control->kind == NAMES && i < control->names->value_count; i++)
        if (((const uint8_t *)value)[i / 8] >> i % 8 & 1)
            orr_text_printf(out, " %s", control->names->values[i].name);
    for (size_t i = 0; control->kind == FLOATS && i < control->size / sizeof(float); i++) {
        orr_text_put(out, " ");
        orr_text_number(out, ((const float *)value)[i], true);
    }
    if (control->kind == SIZE)
        orr_text_printf(out, " %d %d", ((const int *)value)[0], ((const int *)value)[1]);
    if (control->kind == FLAG)
        orr_text_printf(out, " %d", *(const bool *)value);
    if (control->kind == TEXT) {
        orr_text_put(out, " ");
        write_escaped(out, value, strlen(value));
    }
    orr_text_put(out, "\n");
}

/* Of each control that is not as it would be anyway. */
static void write_changes(OrrText *out, const OrrFrameInput *last, const OrrFrameInput *next) {
    OrrFrameInput held = *last;
    held.devices = orr_input_held(&last->devices);
    for (const Control *at = controls; at < controls + ORR_COUNT(controls); at++)
        if (memcmp((char *)&held + at->offset, (const char *)next + at->offset, at->size) != 0)
            write_control(out, at, (const char *)next + at->offset);
}

static void write_frames(OrrText *out, int64_t *count, double dt) {
    if (!*count)
        return;
    orr_text_printf(out, "run %lld ", (long long)*count);
    orr_text_number(out, dt, false);
    orr_text_put(out, "\n");
    *count = 0;
}

/* Those up to the cursor's frame. */
static void write_lines(OrrText *out, const OrrCommandLog *log, OrrReplayCursor *cursor) {
    for (; cursor->line < log->lines.count; cursor->line++) {
        const OrrLoggedCommand *line = &log->lines.items[cursor->line];
        if (line->frame > cursor->frame)
            break;
        if (line->kind != ORR_LINE_LUA)
            continue;
        orr_text_put(out, "lua ");
        write_escaped(out, line->text, line->length);
        orr_text_put(out, "\n");
    }
}

static void write_saves(OrrText *out, const OrrSaves *saves, OrrReplayCursor *cursor) {
    for (; cursor->saves < saves->count; cursor->saves++) {
        const OrrSave *save = &saves->items[cursor->saves];
        if (!save->bytes.size)
            continue;
        orr_text_put(out, "data ");
        write_escaped(out, save->name, strlen(save->name));
        orr_text_put(out, "%00");
        write_escaped(out, (const char *)save->bytes.data, save->bytes.size);
        orr_text_put(out, "\n");
    }
}

void orr_replay_write_run(OrrText *out, const OrrRecording *run, const OrrSaves *saves,
                          OrrReplayCursor *cursor) {
    OrrFrameInput last = {.width = run->width, .height = run->height}, next;
    OrrText between = {0};
    int64_t count = 0;
    if (!cursor->has_started)
        orr_text_printf(out, "start %d %d\n", run->width, run->height);
    cursor->has_started = true;
    if (cursor->frame)
        orr_recording_get(run, cursor->frame, &last);
    write_lines(out, &run->lines, cursor);
    while (cursor->frame < orr_recording_newest(run)) {
        orr_recording_get(run, ++cursor->frame, &next);
        write_changes(&between, &last, &next);
        if (between.length || next.dt != last.dt)
            write_frames(out, &count, last.dt);
        orr_text_put(out, orr_text_string(&between));
        orr_text_clear(&between);
        write_lines(&between, &run->lines, cursor);
        last = next;
        count++;
    }
    write_frames(out, &count, last.dt);
    orr_text_put(out, orr_text_string(&between));
    orr_text_free(&between);
    write_saves(out, saves, cursor);
}

void orr_replay_write_start(OrrText *out, int64_t seed, bool is_finished) {
    orr_text_printf(out, MAGIC "%d%s\nseed %lld\n", ORR_REPLAY_FORMAT,
                    is_finished ? "" : UNFINISHED, (long long)seed);
}

void orr_replay_write_fingerprint(OrrText *out, const char *name, uint64_t hash) {
    orr_text_printf(out, "file %016llx ", (unsigned long long)hash);
    write_escaped(out, name, strlen(name));
    orr_text_put(out, "\n");
}

void orr_replay_write_end(OrrText *out) {
    orr_text_put(out, "end\n");
}

typedef struct Reader {
    OrrReplay *replay;
    char *rest; /* Of the line. */
    OrrFrameInput input;
    size_t bytes; /* Of the runs before the last. */
    bool is_unfinished, has_ended;
    OrrError *err;
} Reader;

/* Empty at the end of the line. */
static char *next_word(Reader *reader) {
    char *word = reader->rest, *end = word + strcspn(word, BLANKS);
    reader->rest = end + strspn(end, BLANKS);
    *end = '\0';
    return word;
}

static bool read_number(Reader *reader, double least, double most, double *out) {
    char *word = next_word(reader), *end;
    *out = strtod(word, &end);
    return (end > word && !*end && *out >= least && *out <= most) ||
           ORR_FAIL(reader->err, ORR_ERROR_FORMAT, "expected a number from %g to %g, not '%.40s'",
                    least, most, word);
}

static bool read_integer(Reader *reader, int64_t least, int64_t most, int64_t *out) {
    const char *word = next_word(reader);
    return orr_parse_integer(word, '\0', least, most, out) ||
           ORR_FAIL(reader->err, ORR_ERROR_FORMAT,
                    "expected a whole number from %lld to %lld, not '%.40s'", (long long)least,
                    (long long)most, word);
}

/* The rest of the line, which it unescapes in place. */
static bool read_escaped(Reader *reader, OrrString *out) {
    char *to = reader->rest, *from = to;
    out->text = to;
    for (reader->rest += strlen(from); *from; from++, to++) {
        if ((*to = *from) != '%')
            continue;
        if (!isxdigit((unsigned char)from[1]) || !isxdigit((unsigned char)from[2]))
            return ORR_FAIL(reader->err, ORR_ERROR_FORMAT, "a per cent sign is written as %%25");
        *to = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
        from += 2;
    }
    *to = '\0';
    out->length = (size_t)(to - out->text);
    return true;
}

static bool read_size(Reader *reader) {
    int64_t width, height;
    if (!read_integer(reader, 1, LONGEST_SIDE, &width) ||
        !read_integer(reader, 1, LONGEST_SIDE, &height))
        return false;
    reader->input.width = (int)width;
    reader->input.height = (int)height;
    return true;
}

static bool read_typed(Reader *reader) {
    OrrString text;
    return read_escaped(reader, &text) &&
           (!orr_plain_text_find_invalid(text.text, text.length) && strlen(text.text) == text.length
                ? orr_input_type(&reader->input.devices, text.text, text.length) == text.length ||
                      ORR_FAIL(reader->err, ORR_ERROR_LIMIT, "the limit is %d bytes a frame",
                               ORR_MOST_TYPED)
                : ORR_FAIL(reader->err, ORR_ERROR_FORMAT, "the text is not UTF-8"));
}

static bool read_control(Reader *reader, const Control *control) {
    void *value = memset((char *)&reader->input + control->offset, 0, control->size);
    uint32_t bit;
    double number;
    int64_t flag;
    switch (control->kind) {
    case NAMES:
        while (*reader->rest) {
            if (!orr_enum_find(control->names, next_word(reader), &bit, reader->err))
                return false;
            ((uint8_t *)value)[bit / 8] |= (uint8_t)(1U << bit % 8);
        }
        return true;
    case FLOATS:
        for (size_t i = 0; i < control->size / sizeof(float); i++) {
            if (!read_number(reader, -control->most, control->most, &number))
                return false;
            ((float *)value)[i] = (float)number;
        }
        return true;
    case FLAG:
        if (!read_integer(reader, 0, 1, &flag))
            return false;
        *(bool *)value = flag;
        return true;
    case SIZE:
        return read_size(reader);
    case TEXT:
        break;
    }
    return read_typed(reader);
}

static OrrRecording *last_run(const Reader *reader) {
    return &reader->replay->runs.items[reader->replay->runs.count - 1];
}

static bool check_room(const Reader *reader, size_t more) {
    return reader->bytes + orr_recording_bytes(last_run(reader)) + more <= MOST_BYTES ||
           ORR_FAIL(reader->err, ORR_ERROR_LIMIT, "the replay needs more than %zu MB of memory",
                    MOST_BYTES / ORR_MB);
}

static bool read_frames(Reader *reader) {
    int64_t count;
    if (!read_integer(reader, 1, INT32_MAX, &count) ||
        !read_number(reader, 0, ORR_LONGEST_FRAME, &reader->input.dt) ||
        !check_room(reader, (size_t)count * sizeof(OrrRecordedFrame)))
        return false;
    for (reader->replay->frame_count += count; count > 0; count--) {
        orr_recording_add(last_run(reader), &reader->input);
        reader->input.devices = orr_input_held(&reader->input.devices);
    }
    return true;
}

static bool read_lua(Reader *reader) {
    OrrRecording *run = last_run(reader);
    OrrString line;
    return read_escaped(reader, &line) && check_room(reader, line.length) &&
           (orr_recording_add_line(run, orr_recording_newest(run), line.text, line.length,
                                   ORR_LINE_LUA) ||
            ORR_FAIL(reader->err, ORR_ERROR_LIMIT, "the limit for lines of Lua is %zu MB",
                     ORR_COMMAND_LOG_BUDGET / ORR_MB));
}

static bool read_save(Reader *reader) {
    OrrString both;
    OrrSaves *saves = &last_run(reader)->saves;
    if (!read_escaped(reader, &both))
        return false;
    size_t skipped = strlen(both.text) + 1;
    if (skipped > ORR_MIN(both.length, ORR_MAX_SAVE_NAME + 1) || saves->count == ORR_MAX_SAVE_NAMES)
        return ORR_FAIL(reader->err, ORR_ERROR_FORMAT,
                        "expected one of up to %d names, %%00, and its data", ORR_MAX_SAVE_NAMES);
    return orr_saves_put(saves, both.text,
                         (OrrBytes){(uint8_t *)both.text + skipped, both.length - skipped});
}

static bool read_start(Reader *reader) {
    reader->input = (OrrFrameInput){0};
    if (reader->replay->runs.count)
        reader->bytes += orr_recording_bytes(last_run(reader)) + sizeof(OrrRecording);
    if (!read_size(reader))
        return false;
    ORR_PUSH(reader->replay->runs,
             (OrrRecording){.width = reader->input.width, .height = reader->input.height});
    return check_room(reader, 0);
}

static bool read_seed(Reader *reader) {
    return read_integer(reader, INT64_MIN, INT64_MAX, &reader->replay->seed);
}

static bool read_fingerprint(Reader *reader) {
    const char *hash = next_word(reader);
    OrrString name;
    if (strlen(hash) != 16 || hash[strspn(hash, "0123456789abcdef")] || !*reader->rest)
        return ORR_FAIL(reader->err, ORR_ERROR_FORMAT,
                        "expected 16 hexadecimal digits, and a name");
    if (!read_escaped(reader, &name))
        return false;
    ORR_PUSH(reader->replay->files,
             (OrrFingerprint){orr_strdup(name.text), strtoull(hash, NULL, 16)});
    return true;
}

static bool read_end(Reader *reader) {
    return reader->has_ended = true;
}

static bool read_header(Reader *reader) {
    int64_t format;
    if (strncmp(reader->rest, MAGIC, strlen(MAGIC)) != 0)
        return ORR_FAIL(reader->err, ORR_ERROR_FORMAT,
                        "this is no replay, which begins with '" MAGIC "%d'", ORR_REPLAY_FORMAT);
    reader->rest += strlen(MAGIC);
    if (!read_integer(reader, 1, INT32_MAX, &format))
        return false;
    if (format > ORR_REPLAY_FORMAT)
        return ORR_FAIL(
            reader->err, ORR_ERROR_FORMAT,
            "it is of format %lld, from a newer version of Orrery; this one reads format %d",
            (long long)format, ORR_REPLAY_FORMAT);
    if ((reader->is_unfinished =
             strncmp(reader->rest, &UNFINISHED[1], strlen(UNFINISHED) - 1) == 0))
        reader->rest += strlen(UNFINISHED) - 1;
    reader->rest += strspn(reader->rest, BLANKS);
    return true;
}

static bool read_line(Reader *reader) {
    static const struct {
        const char *word;
        bool (*read)(Reader *reader);
        bool needs_start;
    } verbs[] = {
        {"run", read_frames, true},   {"seed", read_seed, false}, {"file", read_fingerprint, false},
        {"start", read_start, false}, {"lua", read_lua, true},    {"data", read_save, true},
        {"end", read_end, true}};
    if (!*reader->rest || *reader->rest == '#') {
        reader->rest += strlen(reader->rest);
        return true;
    }
    OrrSuggestion suggestion = {.wrong = next_word(reader)};
    const char *word = suggestion.wrong;
    if (reader->has_ended)
        return ORR_FAIL(reader->err, ORR_ERROR_FORMAT, "'%.40s' comes after 'end'", word);
    for (size_t i = 0; i < ORR_COUNT(verbs) + ORR_COUNT(controls); i++) {
        const Control *control = i < ORR_COUNT(verbs) ? NULL : &controls[i - ORR_COUNT(verbs)];
        if (strcmp(word, control ? control->word : verbs[i].word) != 0)
            continue;
        if (!reader->replay->runs.count && (control || verbs[i].needs_start))
            return ORR_FAIL(reader->err, ORR_ERROR_FORMAT, "'%s' comes before 'start'", word);
        return control ? read_control(reader, control) : verbs[i].read(reader);
    }
    for (size_t i = 0; i < ORR_COUNT(verbs); i++)
        orr_suggest_offer(&suggestion, verbs[i].word);
    for (size_t i = 0; i < ORR_COUNT(controls); i++)
        orr_suggest_offer(&suggestion, controls[i].word);
    return ORR_FAIL_SUGGESTING(&suggestion, reader->err, ORR_ERROR_FORMAT, "unknown word '%.40s'",
                               word);
}

/* It cuts the text apart. `*number` is the line that it stops at. */
static bool read_lines(Reader *reader, OrrBytes text, int *number) {
    char *at = (char *)text.data, *end = at + text.size;
    do {
        char *stop = memchr(at, '\n', (size_t)(end - at));
        if (!stop && reader->is_unfinished)
            break; /* The run was killed as it wrote that. */
        *(stop = stop ? stop : end) = '\0';
        reader->rest = at + strspn(at, BLANKS);
        bool has_nul = at + strlen(at) < stop;
        if (++*number == 1 ? !read_header(reader) : !has_nul && !read_line(reader))
            return false;
        if (has_nul)
            return ORR_FAIL(reader->err, ORR_ERROR_FORMAT, "the line has a zero byte");
        if (*reader->rest)
            return ORR_FAIL(reader->err, ORR_ERROR_FORMAT, "unexpected '%.40s'", reader->rest);
        at = stop + 1;
    } while (at < end);
    return reader->has_ended || (reader->is_unfinished && reader->replay->runs.count) ||
           ORR_FAIL(reader->err, ORR_ERROR_FORMAT, "the file is cut off: it has no 'end'");
}

bool orr_replay_read(const char *path, OrrReplay *out, OrrError *err) {
    OrrBytes file = {0}, text;
    *out = (OrrReplay){.seed = 1};
    bool ok = orr_file_read(path, MOST_BYTES, &file, err) && orr_plain_text_read(file, &text, err);
    orr_bytes_free(&file);
    if (!ok)
        return ORR_FAIL_IN(err, "cannot read the replay '%s'", path);
    int line = 0;
    if (!(ok = read_lines(&(Reader){.replay = out, .err = err}, text, &line)))
        orr_error_prefix(err, "%s:%d", path, line);
    orr_bytes_free(&text);
    return ok;
}

void orr_replay_free(OrrReplay *replay) {
    for (size_t i = 0; i < replay->files.count; i++)
        free(replay->files.items[i].name);
    for (size_t i = 0; i < replay->runs.count; i++)
        orr_recording_free(&replay->runs.items[i]);
    free(replay->files.items);
    free(replay->runs.items);
    *replay = (OrrReplay){0};
}
