#include "asset/glsl.h"
#include "core/hash.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INCLUDE_DEPTH = 16, MAX_FILES = 256 };

/* What follows the directive, or NULL if the line is not that one. */
static const char *after_directive(const char *line, const char *name) {
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (strncmp(line, name, strlen(name)) != 0)
        return NULL;
    line += strlen(name);
    return line + strspn(line, " \t");
}

bool orr_glsl_read_include(const char *line, char name[ORR_MAX_INCLUDE_NAME], OrrError *err) {
    name[0] = '\0';
    line = after_directive(line, "include");
    if (!line)
        return true;
    size_t length = *line == '"' ? strcspn(line + 1, "\"\n") : 0;
    if (length == 0 || length >= ORR_MAX_INCLUDE_NAME || line[length + 1] != '"')
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "expected #include \"file\"");
    memcpy(name, line + 1, length);
    name[length] = '\0';
    return true;
}

OrrGlslToken orr_glsl_token_at(const char *at, bool skips_directives) {
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if ((at[0] == '#' && skips_directives) || (at[0] == '/' && at[1] == '/')) {
            while (*at && (*at != '\n' || at[-1] == '\\'))
                at++;
        } else {
            size_t length = strspn(at, ORR_GLSL_LETTERS);
            return (OrrGlslToken){at, length ? length : *at != '\0'};
        }
    }
}

bool orr_glsl_is_word(OrrGlslToken token) {
    return token.length && *token.text > '9' && strchr(ORR_GLSL_LETTERS, *token.text);
}

bool orr_glsl_token_is(OrrGlslToken token, const char *text) {
    return strlen(text) == token.length && memcmp(token.text, text, token.length) == 0;
}

bool orr_glsl_next_name(OrrGlslScan *scan) {
    OrrGlslToken previous = {"", 0};
    for (OrrGlslToken token; (token = orr_glsl_token_at(scan->at, true)).length; previous = token) {
        scan->at = token.text + token.length;
        scan->depth += (strchr("([{", *token.text) != NULL) - (strchr(")]}", *token.text) != NULL);
        if (scan->depth != 0)
            continue;
        if (orr_glsl_token_is(token, ";") || orr_glsl_token_is(token, "}") ||
            orr_glsl_token_is(token, "uniform")) {
            scan->is_uniform = token.length > 1;
            continue;
        }
        char next = *orr_glsl_token_at(scan->at, true).text;
        if (!orr_glsl_is_word(token) || !next || !strchr("([{=;,", next) ||
            orr_glsl_token_is(token, "layout") ||
            !(orr_glsl_is_word(previous) || orr_glsl_token_is(previous, ",") ||
              orr_glsl_token_is(previous, "}")))
            continue;
        scan->name = token;
        scan->type = orr_glsl_is_word(previous) ? previous : scan->type;
        scan->is_array = next == '[';
        return true;
    }
    return false;
}

uint32_t orr_uniform_key(const char *name) {
    return (uint32_t)orr_hash_string(0, name) >> 1 | 1;
}

/* From `= 1.5`, `= true` or `= vec3(1, 2, 3)`. As in GLSL, one number fills a vector. */
static void read_initial(const char *at, float out[4]) {
    at += strspn(at, " \t\n");
    if (*at++ != '=')
        return;
    OrrGlslToken first = orr_glsl_token_at(at, true);
    bool is_vector = strncmp(first.text, "vec", 3) == 0;
    out[0] = (float)orr_glsl_token_is(first, "true");
    at = is_vector ? first.text + first.length : at;
    for (int i = 0; i < (is_vector ? 4 : 1); i++) {
        char *end;
        float number = strtof(at += strspn(at, "(,f \t\n"), &end);
        out[i] = end > at ? number : out[0];
        at = end;
    }
}

static bool add_uniform(OrrGlsl *glsl, const OrrGlslScan *scan, OrrError *err) {
    static const char *const types[] = {"float", "vec2", "vec3",     "vec4",
                                        "int",   "bool", "sampler2D"};
    OrrGlslUniform uniform = {0};
    while (uniform.type < ORR_COUNT(types) && !orr_glsl_token_is(scan->type, types[uniform.type]))
        uniform.type++;
    if (uniform.type == ORR_COUNT(types) || scan->is_array)
        return ORR_FAIL(err, ORR_ERROR_FORMAT,
                        "a uniform must be one float, vec2, vec3, vec4, int, bool or sampler2D");
    if (scan->name.length >= sizeof uniform.name)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "a uniform's name is over the limit of %d letters",
                        ORR_MAX_GLSL_NAME - 1);
    memcpy(uniform.name, scan->name.text, scan->name.length);
    uniform.key = orr_uniform_key(uniform.name);
    read_initial(scan->name.text + scan->name.length, uniform.initial);
    int textures = uniform.type == ORR_UNIFORM_TEXTURE;
    for (size_t i = 0; i < glsl->uniforms.count; i++)
        textures += glsl->uniforms.items[i].type == ORR_UNIFORM_TEXTURE;
    if (glsl->uniforms.count == ORR_MAX_UNIFORMS || textures > ORR_MAX_UNIFORM_TEXTURES)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "over the limit of %d uniforms, %d of them textures",
                        ORR_MAX_UNIFORMS, ORR_MAX_UNIFORM_TEXTURES);
    ORR_PUSH(glsl->uniforms, uniform);
    return true;
}

OrrSourceLine orr_glsl_line_at(const OrrGlsl *glsl, const char *place) {
    size_t line = 0;
    for (const char *at = orr_text_string(&glsl->text); at < place; at++)
        line += *at == '\n';
    return line < glsl->lines.count ? glsl->lines.items[line] : (OrrSourceLine){0, 1};
}

/* Finds the uniforms and the entry points. A surface shader may have a `vertex` or a `Vertex` for
 * ends of its own. On failure, `at` is the line to blame. */
static bool read_declarations(OrrGlsl *glsl, OrrSourceLine *at, OrrError *err) {
    bool declares_vertex = false, takes_vertex = false, declares_type = false;
    for (OrrGlslScan scan = {.at = orr_text_string(&glsl->text)}; orr_glsl_next_name(&scan);) {
        if (scan.is_uniform && !add_uniform(glsl, &scan, err)) {
            *at = orr_glsl_line_at(glsl, scan.name.text);
            return false;
        }
        glsl->has_surface |= orr_glsl_token_is(scan.name, "surface");
        glsl->has_effect |= orr_glsl_token_is(scan.name, "effect");
        declares_type |= orr_glsl_token_is(scan.name, "Vertex");
        if (!orr_glsl_token_is(scan.name, "vertex"))
            continue;
        declares_vertex = true;
        takes_vertex |=
            orr_find_bytes(scan.at, strcspn(scan.at, ");"), "Vertex", strlen("Vertex")) != NULL;
    }
    glsl->has_vertex = declares_vertex && (!glsl->has_surface || (takes_vertex && !declares_type));
    return true;
}

static bool ends_in_comment(const char *line, bool is_in_comment) {
    for (; *line && *line != '\n' && (is_in_comment || strncmp(line, "//", 2) != 0); line++) {
        if (strncmp(line, is_in_comment ? "*/" : "/*", 2) == 0) {
            is_in_comment = !is_in_comment;
            line++;
        }
    }
    return is_in_comment;
}

static bool read_directive(const char *line, char included[ORR_MAX_INCLUDE_NAME], OrrError *err) {
    if (after_directive(line, "version"))
        return ORR_FAIL(err, ORR_ERROR_FORMAT,
                        "remove the #version line: this file becomes part of a GLSL 4.10 shader, "
                        "which calls its `void surface(inout Surface s)`");
    return orr_glsl_read_include(line, included, err);
}

/* A file is included once, however often it is asked for. */
static bool expand(OrrGlsl *glsl, OrrAssets *assets, OrrAssetId id, int depth, OrrSourceLine *at,
                   OrrError *err) {
    for (size_t i = 0; i < glsl->files.count; i++)
        if (glsl->files.items[i].id == id)
            return true;
    if (depth > MAX_INCLUDE_DEPTH || glsl->files.count >= MAX_FILES)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "over the limit of %d includes, or %d deep",
                        MAX_FILES, MAX_INCLUDE_DEPTH);
    const OrrAsset *file = orr_assets_get(assets, id);
    OrrSourceLine here = {(uint32_t)glsl->files.count, 0};
    ORR_PUSH(glsl->files, (OrrGlslFile){id, file->hash, orr_strdup(file->name)});
    bool is_in_comment = false;
    for (const char *line = (const char *)file->bytes.data; *line;) {
        size_t length = strcspn(line, "\n");
        char name[ORR_MAX_INCLUDE_NAME] = "";
        OrrAssetId included;
        here.number++;
        *at = here;
        if (!is_in_comment && !read_directive(line, name, err))
            return false;
        is_in_comment = !name[0] && ends_in_comment(line, is_in_comment);
        if (glsl->text.length + length >= ORR_MB)
            return ORR_FAIL(err, ORR_ERROR_LIMIT, "the shader is over the limit of 1 MB");
        if (!name[0]) {
            orr_text_add(&glsl->text, line, length);
            orr_text_put(&glsl->text, "\n");
            ORR_PUSH(glsl->lines, here);
        } else if (!orr_assets_load(assets, ORR_ASSET_TEXT, file->path, name, &included, err) ||
                   !expand(glsl, assets, included, depth + 1, at, err)) {
            return false;
        }
        line += length + (line[length] != '\0');
    }
    return true;
}

static bool is_current(const OrrGlsl *glsl, OrrAssets *assets) {
    for (size_t i = 0; i < glsl->files.count; i++) {
        const OrrAsset *file = orr_assets_get(assets, glsl->files.items[i].id);
        if (!file || file->hash != glsl->files.items[i].hash)
            return false;
    }
    return glsl->epoch == orr_assets_lookup_epoch(assets);
}

const OrrGlsl *orr_glsl_get(OrrAssets *assets, OrrAssetId id, OrrError *err) {
    OrrAsset *file = orr_assets_get(assets, id);
    if (file->glsl && is_current(file->glsl, assets))
        return file->glsl;
    OrrGlsl *glsl = orr_alloc(1, sizeof *glsl);
    OrrSourceLine at = {0};
    if (!expand(glsl, assets, id, 0, &at, err) || !read_declarations(glsl, &at, err)) {
        if (at.number)
            orr_error_prefix(err, "%s:%u", glsl->files.items[at.file].name, at.number);
        orr_glsl_destroy(glsl);
        return NULL;
    }
    const char *text = orr_text_string(&glsl->text);
    glsl->reads_uvs = strstr(text, "uv") || strstr(text, "tangent");
    glsl->may_cut =
        strstr(text, "discard") || strstr(text, "gl_FragDepth") || strstr(text, "gl_SampleMask");
    glsl->hash = orr_hash_string(0, text);
    glsl->epoch = orr_assets_lookup_epoch(assets);
    orr_glsl_destroy(file->glsl);
    return file->glsl = glsl;
}

void orr_glsl_destroy(OrrGlsl *glsl) {
    if (!glsl)
        return;
    for (size_t i = 0; i < glsl->files.count; i++)
        free(glsl->files.items[i].name);
    free(glsl->files.items);
    free(glsl->lines.items);
    free(glsl->uniforms.items);
    orr_text_free(&glsl->text);
    free(glsl);
}
