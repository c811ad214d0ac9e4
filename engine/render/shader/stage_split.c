#include "render/shader/stage_split.h"
#include "core/hash.h"
#include "core/map.h"

#include <stdlib.h>
#include <string.h>

/* A function or a macro, or with no name a declaration that is always compiled. */
typedef struct Part {
    OrrGlslToken name;
    const char *start, *end;
    bool is_function;
    uint8_t users; /* A bit for each stage. */
} Part;

typedef ORR_ARRAY(Part) Parts;

static OrrGlslToken after(OrrGlslToken token, bool skips_directives) {
    return orr_glsl_token_at(token.text + token.length, skips_directives);
}

static const char *end_of_directive(const char *at) {
    while (*at && (*at != '\n' || at[-1] == '\\'))
        at++;
    return at;
}

static void find_macros(const char *text, Parts *parts) {
    for (OrrGlslToken token = orr_glsl_token_at(text, false); token.length;
         token = after(token, false))
        if (*token.text == '#' && orr_glsl_token_is(after(token, false), "define"))
            ORR_PUSH(*parts, (Part){after(after(token, false), false), token.text,
                                    end_of_directive(token.text)});
}

static void find_declarations(const char *text, Parts *parts) {
    Part part = {0};
    OrrGlslToken last = {"", 0};
    bool has_value = false;
    int depth = 0;
    for (OrrGlslToken token = orr_glsl_token_at(text, true); token.length;
         last = token, token = after(token, true)) {
        char mark = *token.text;
        part.start = part.start ? part.start : token.text;
        if (depth == 0 && mark == '(')
            part.name = last;
        part.is_function |= depth == 0 && mark == '{' && *last.text == ')';
        has_value |= depth == 0 && mark == '=';
        depth += (mark == '(' || mark == '{') - (mark == ')' || mark == '}');
        if (depth != 0 || mark != (part.is_function ? '}' : ';'))
            continue;
        part.end = token.text + 1;
        part.name.length = has_value ? 0 : part.name.length;
        if (part.is_function || has_value)
            ORR_PUSH(*parts, part);
        part = (Part){0};
        has_value = false;
    }
}

static uint64_t key_of(OrrGlslToken word) {
    return orr_hash_bytes(0, word.text, word.length);
}

/* What is called comes before its caller, so few rounds are needed. */
static void find_users(Parts *parts) {
    enum { MOST_ROUNDS = 64, BOTH = 1 << ORR_GPU_VERTEX | 1 << ORR_GPU_FRAGMENT };
    OrrMap users = {0};
    *orr_map_at(&users, key_of((OrrGlslToken){"vertex", strlen("vertex")})) = 1 << ORR_GPU_VERTEX;
    *orr_map_at(&users, key_of((OrrGlslToken){"surface", strlen("surface")})) = 1
                                                                                << ORR_GPU_FRAGMENT;
    bool has_changed = true;
    for (int round = 0; has_changed && round < MOST_ROUNDS; round++) {
        has_changed = false;
        for (size_t i = parts->count; i-- > 0;) {
            Part *part = &parts->items[i];
            uint8_t now =
                part->name.length ? (uint8_t)orr_map_get(&users, key_of(part->name)) : BOTH;
            if (now == part->users)
                continue;
            part->users = now;
            has_changed = true;
            for (OrrGlslToken word = orr_glsl_token_at(part->start, false);
                 word.length && word.text < part->end; word = after(word, false))
                if (!orr_glsl_token_is(word, "vertex") && !orr_glsl_token_is(word, "surface"))
                    *orr_map_at(&users, key_of(word)) |= now;
        }
    }
    orr_map_free(&users);
}

/* Lines and directives stay. */
static void blank(char *at, const char *end) {
    while (at < end) {
        OrrGlslToken token = orr_glsl_token_at(at, false);
        const char *next = *token.text == '#' ? token.text : token.text + token.length;
        for (; at < next; at++)
            *at = *at == '\n' ? '\n' : ' ';
        at += *token.text == '#' ? end_of_directive(at) - at : 0;
    }
}

char *orr_stage_text(const OrrGlsl *glsl, OrrGpuStage stage) {
    char *text = orr_strdup(orr_text_string(&glsl->text));
    if (!glsl->has_vertex || !glsl->has_surface)
        return text;
    Parts parts = {0};
    find_macros(text, &parts);
    find_declarations(text, &parts);
    find_users(&parts);
    for (size_t i = 0; i < parts.count; i++) {
        const Part *part = &parts.items[i];
        bool is_kept = part->users ? part->users >> stage & 1 : stage == ORR_GPU_FRAGMENT;
        if (part->is_function && !is_kept)
            blank((char *)part->start, part->end);
    }
    free(parts.items);
    return text;
}
