#include "render/own_source.h"
#include "core/hash.h"
#include "core/map.h"

#include <string.h>

static uint64_t key_of(const char *name, size_t length) {
    return orr_hash_bytes(0, name, length);
}

static void add_names(OrrMap *names, const char *text) {
    for (OrrGlslScan scan = {.at = text}; orr_glsl_next_name(&scan);)
        *orr_map_at(names, key_of(scan.name.text, scan.name.length)) = true;
}

static void undefine_macros(const char *text, OrrText *out) {
    while ((text = strstr(text, "\n#define "))) {
        text += strlen("\n#define ");
        orr_text_printf(out, "#undef %.*s\n", (int)strcspn(text, " (\n"), text);
    }
}

static void add_lines(OrrShaderSource *source, const char *directives, const OrrGlsl *glsl) {
    uint32_t first = (uint32_t)source->files.count;
    for (size_t i = 0; i < glsl->files.count; i++)
        ORR_PUSH(source->files, orr_strdup(glsl->files.items[i].name));
    for (const char *c = directives; *c; c++)
        if (*c == '\n')
            ORR_PUSH(source->lines, (OrrSourceLine){first, 1});
    for (size_t i = 0; i < glsl->lines.count; i++)
        ORR_PUSH(source->lines,
                 (OrrSourceLine){first + glsl->lines.items[i].file, glsl->lines.items[i].number});
    orr_text_put(&source->text, directives);
    orr_text_put(&source->text, orr_text_string(&glsl->text));
}

bool orr_own_source_append(OrrShaderSource *source, const OrrGlsl *glsl, const char *reserved,
                           bool is_renamed[ORR_MAX_UNIFORMS], OrrError *err) {
    OrrMap ours = {0};
    OrrText directives = {0};
    add_names(&ours, source->text.data);
    add_names(&ours, reserved);
    undefine_macros(source->text.data, &directives);
    orr_text_put(&directives, "#define Surface " ORR_OWN_PREFIX "Surface\n"
                              "#define surface " ORR_OWN_PREFIX "surface\n");
    /* Some drivers know this name, and object only when they link, with no line to show for it. */
    orr_text_put(&directives, "#define gl_FragColor " ORR_OWN_PREFIX "gl_FragColor\n");
    bool has_surface = false;
    for (OrrGlslScan scan = {.at = orr_text_string(&glsl->text)}; orr_glsl_next_name(&scan);) {
        int length = (int)scan.name.length;
        uint64_t key = key_of(scan.name.text, scan.name.length);
        has_surface |= key == key_of("surface", strlen("surface"));
        if (orr_map_get(&ours, key))
            orr_text_printf(&directives, "#define %.*s " ORR_OWN_PREFIX "%.*s\n", length,
                            scan.name.text, length, scan.name.text);
    }
    for (size_t i = 0; i < glsl->uniforms.count; i++) {
        const char *name = glsl->uniforms.items[i].name;
        is_renamed[i] = orr_map_get(&ours, key_of(name, strlen(name)));
    }
    add_lines(source, directives.data, glsl);
    orr_text_free(&directives);
    orr_map_free(&ours);
    return has_surface || ORR_FAIL(err, ORR_ERROR_FORMAT,
                                   "%s:1: expected a function `void surface(inout Surface s)`",
                                   glsl->files.items[0].name);
}
