#include "render/shader/source.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INCLUDE_DEPTH = 16, MAX_FILES = 256 };

static bool expand(OrrShaderSource *source, const OrrShaderFiles *folder, const char *name,
                   int depth, OrrSourceLine *at, OrrError *err) {
    const OrrShaderFile *file = orr_shader_files_find(folder, name);
    if (depth > MAX_INCLUDE_DEPTH || source->files.count >= MAX_FILES)
        return ORR_FAIL(err, ORR_ERROR_CYCLE, "too many includes: does '%s' include itself?", name);
    if (!file)
        return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "shader '%s': no such file", name);
    ORR_PUSH(source->files, orr_strdup(file->path));
    OrrSourceLine here = {(uint32_t)source->files.count - 1, 0};
    const char *line = (const char *)file->text.data;
    bool ok = true;
    while (ok && *line) {
        size_t length = strcspn(line, "\n");
        char included[ORR_MAX_INCLUDE_NAME];
        here.number++;
        *at = here;
        ok = orr_glsl_read_include(line, included, err);
        if (included[0]) {
            ok = expand(source, folder, included, depth + 1, at, err);
        } else {
            orr_text_add(&source->text, line, length);
            orr_text_put(&source->text, "\n");
            ORR_PUSH(source->lines, here);
        }
        line += length + (line[length] != '\0');
    }
    return ok;
}

bool orr_shader_source_load(OrrShaderSource *source, const OrrShaderFiles *folder, const char *name,
                            const char *preamble, OrrError *err) {
    orr_text_put(&source->text, preamble);
    for (const char *c = preamble; *c; c++)
        if (*c == '\n')
            ORR_PUSH(source->lines, (OrrSourceLine){0, 1});
    OrrSourceLine at = {0};
    if (expand(source, folder, name, 0, &at, err))
        return true;
    if (at.number)
        orr_error_prefix(err, "%s:%u", source->files.items[at.file], at.number);
    return false;
}

/* Drivers write "0:12(5): ", "0(12) : " or "ERROR: 0:12: ". Returns the line, or 0, and steps past
 * the position. */
static size_t read_position(const char **text) {
    const char *at = *text;
    at += strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ: ");
    if (at[0] != '0' || (at[1] != ':' && at[1] != '('))
        return 0;
    char *end = NULL;
    size_t line = strtoul(at + 2, &end, 10);
    end += strspn(end, "0123456789()");
    *text = end + strspn(end, ": ");
    return line;
}

void orr_shader_source_explain(const OrrShaderSource *source, const char *log, OrrText *out) {
    while (*log) {
        size_t line = read_position(&log);
        size_t length = strcspn(log, "\n");
        if (length && out->length)
            orr_text_put(out, "\n");
        if (line) {
            OrrSourceLine from = source->lines.items[ORR_MIN(line, source->lines.count) - 1];
            orr_text_printf(out, "%s:%u: ", source->files.items[from.file], from.number);
        }
        orr_text_add(out, log, length);
        log += length + (log[length] != '\0');
    }
}

void orr_shader_source_free(OrrShaderSource *source) {
    orr_strings_free(&source->files);
    free(source->lines.items);
    orr_text_free(&source->text);
    *source = (OrrShaderSource){0};
}
