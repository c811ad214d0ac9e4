#include "render/shader/user_source.h"
#include "core/hash.h"
#include "core/map.h"
#include "render/shader/loop_guard.h"
#include "render/shader/stage_split.h"

#include <stdlib.h>
#include <string.h>

/* The functions of ours that docs/materials.md promises. */
static const char *const offered[] = {"srgb_to_linear", "scene_color"};

static uint64_t key_of(const char *name, size_t length) {
    return orr_hash_bytes(0, name, length);
}

static void set_name(OrrMap *names, const char *name, bool is_in) {
    *orr_map_at(names, key_of(name, strlen(name))) = is_in;
}

static bool has_name(const OrrMap *names, const char *name) {
    return orr_map_get(names, key_of(name, strlen(name)));
}

static void add_declared(OrrMap *names, const char *text) {
    for (OrrGlslScan scan = {.at = text}; orr_glsl_next_name(&scan);)
        *orr_map_at(names, key_of(scan.name.text, scan.name.length)) = true;
}

static void add_macros(OrrMap *names, const char *text) {
    while ((text = strstr(text, "\n#define "))) {
        text += strlen("\n#define ");
        *orr_map_at(names, key_of(text, strspn(text, ORR_GLSL_LETTERS))) = true;
    }
}

static OrrMap names_to_hide(const OrrShaderSource ours[2], const OrrMap *theirs) {
    /* Our shaders declare these with the prefix. Some drivers know the last, and object only when
     * they link, with no line to show for it. */
    static const char *const reserved[] = {"surface", "vertex", "Vertex",
                                           "effect",  "Pixel",  "gl_FragColor"};
    OrrMap hidden = {0};
    for (int stage = 0; stage < 2; stage++) {
        add_declared(&hidden, ours[stage].text.data);
        add_macros(&hidden, ours[stage].text.data);
    }
    for (size_t i = 0; i < ORR_COUNT(reserved); i++)
        set_name(&hidden, reserved[i], true);
    for (size_t i = 0; i < ORR_COUNT(offered); i++)
        set_name(&hidden, offered[i], has_name(theirs, offered[i]));
    return hidden;
}

static bool needs_prefix(const OrrMap *hidden, const char *word, size_t length) {
    return orr_map_get(hidden, key_of(word, length)) ||
           strncmp(word, ORR_USER_PREFIX, strlen(ORR_USER_PREFIX)) == 0;
}

static void add_text(OrrText *out, const char *text, const OrrMap *hidden) {
    while (*text) {
        size_t word = strspn(text, ORR_GLSL_LETTERS), gap = strcspn(text + word, ORR_GLSL_LETTERS);
        if (needs_prefix(hidden, text, word))
            orr_text_put(out, ORR_USER_PREFIX);
        orr_text_add(out, text, word + gap);
        text += word + gap;
    }
}

static void add_lines(OrrShaderSource *source, const OrrGlsl *glsl) {
    uint32_t first = (uint32_t)source->files.count;
    for (size_t i = 0; i < glsl->files.count; i++)
        ORR_PUSH(source->files, orr_strdup(glsl->files.items[i].name));
    for (size_t i = 0; i < glsl->lines.count; i++)
        ORR_PUSH(source->lines,
                 (OrrSourceLine){first + glsl->lines.items[i].file, glsl->lines.items[i].number});
}

static void add_stage(OrrShaderSource sources[2], OrrGpuStage stage, const OrrGlsl *glsl,
                      const OrrMap *hidden) {
    char *text = orr_stage_text(glsl, stage);
    OrrText renamed = {0};
    add_text(&renamed, text, hidden);
    orr_loop_guard_rewrite(orr_text_string(&renamed), &sources[stage].text);
    add_lines(&sources[stage], glsl);
    orr_text_free(&renamed);
    free(text);
}

/* Whether it names that member of a Surface, or constructs a whole one. */
static bool may_set(const OrrGlsl *glsl, const char *member) {
    const char *text = orr_text_string(&glsl->text);
    for (const char *at = text; (at = strstr(at, "Surface"));)
        if (*orr_glsl_token_at(at += strlen("Surface"), false).text == '(')
            return true;
    return strstr(text, member);
}

OrrDefines orr_user_source_defines(const OrrGlsl *glsl, OrrDefines defines) {
    if (defines.USER_EFFECT)
        return defines;
    defines.USER_SURFACE = glsl->has_surface && (!defines.DEPTH_ONLY || defines.ALPHA_MASK);
    defines.USER_VERTEX = glsl->has_vertex;
    defines.MATT &= !may_set(glsl, "roughness");
    defines.DIELECTRIC *= !may_set(glsl, "metallic");
    if (may_set(glsl, "color"))
        defines.DIELECTRIC = ORR_MIN(defines.DIELECTRIC, ORR_LAMBERTIAN);
    return defines;
}

bool orr_user_source_append(OrrShaderSource sources[2], const OrrGlsl *glsl,
                            const OrrDefines *defines, bool is_renamed[ORR_MAX_UNIFORMS],
                            OrrError *err) {
    const char *text = orr_text_string(&glsl->text);
    if (defines->USER_EFFECT ? !glsl->has_effect : !glsl->has_surface && !glsl->has_vertex)
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "%s:1: expected a function %s",
                        glsl->files.items[0].name,
                        defines->USER_EFFECT
                            ? "`void effect(inout Pixel p)`"
                            : "`void surface(inout Surface s)` or `void vertex(inout Vertex v)`");
    const char *hidden_loop = orr_loop_guard_find_hidden(text);
    if (hidden_loop) {
        OrrSourceLine at = orr_glsl_line_at(glsl, hidden_loop);
        return ORR_FAIL(err, ORR_ERROR_FORMAT,
                        "%s:%u: expected '(' right after `for` or `while`, and not in a macro",
                        glsl->files.items[at.file].name, at.number);
    }
    OrrMap theirs = {0};
    add_declared(&theirs, text);
    OrrMap hidden = names_to_hide(sources, &theirs);
    for (size_t i = 0; i < glsl->uniforms.count; i++) {
        const char *name = glsl->uniforms.items[i].name;
        is_renamed[i] = needs_prefix(&hidden, name, strlen(name));
    }
    if (defines->USER_VERTEX)
        add_stage(sources, ORR_GPU_VERTEX, glsl, &hidden);
    if (defines->USER_SURFACE || defines->USER_EFFECT)
        add_stage(sources, ORR_GPU_FRAGMENT, glsl, &hidden);
    orr_map_free(&hidden);
    orr_map_free(&theirs);
    return true;
}
