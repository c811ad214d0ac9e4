#include "render/shader/loop_guard.h"

#include <string.h>

/* shaders/lib/loop_guard.glsl has the same. */
enum { RUNAWAYS, LINE_HIGH, LINE_LOW, COUNTER_COUNT };
enum { LINE_RADIX = 1024 };

/* It enters directives, since a macro may hold a loop. */
static OrrGlslToken token_after(OrrGlslToken token) {
    OrrGlslToken next = orr_glsl_token_at(token.text + token.length, false);
    return orr_glsl_token_is(next, "\\") ? orr_glsl_token_at(next.text + 1, false) : next;
}

static bool is_loop(OrrGlslToken token) {
    return orr_glsl_token_is(token, "for") || orr_glsl_token_is(token, "while");
}

static OrrGlslToken find_loop(const char *at, bool or_discard) {
    OrrGlslToken token = token_after((OrrGlslToken){at, 0});
    while (token.length && !is_loop(token) && !(or_discard && orr_glsl_token_is(token, "discard")))
        token = token_after(token);
    return token;
}

const char *orr_loop_guard_find_hidden(const char *text) {
    for (OrrGlslToken loop; (loop = find_loop(text, false)).length; text = loop.text + loop.length)
        if (!orr_glsl_token_is(token_after(loop), "("))
            return loop.text;
    return NULL;
}

/* As in `while (bool goes = x > 0.0)`. */
static bool declares(OrrGlslToken first) {
    OrrGlslToken second = token_after(first), third = token_after(second);
    return orr_glsl_is_word(first) && orr_glsl_is_word(second) && third.text[0] == '=' &&
           third.text[1] != '=';
}

bool orr_loop_guard_is_needed(const char *text) {
    return find_loop(text, false).length;
}

void orr_loop_guard_add_preamble(const OrrGpuInfo *gpu, const char *text, OrrText *out) {
    if (!orr_loop_guard_is_needed(text))
        return;
    if (gpu->has_atomic_counters)
        orr_text_put(out, "#extension GL_ARB_shader_atomic_counters : require\n"
                          "#define LOOP_COUNTERS\n");
    if (gpu->has_early_tests && !strstr(text, "discard") && !strstr(text, "gl_FragDepth"))
        orr_text_put(out, "#extension GL_ARB_shader_image_load_store : require\n"
                          "#define EARLY_TESTS\n");
    orr_text_printf(out, "#define MAX_LOOP_ROUNDS %d\n", ORR_MAX_LOOP_ROUNDS);
}

/* The token is empty if there is none. */
static OrrGlslToken closing_bracket(OrrGlslToken token) {
    for (int depth = 0; token.length; token = token_after(token))
        if (!(depth += (*token.text == '(') - (*token.text == ')')))
            break;
    return token;
}

static void copy_up_to(OrrText *out, const char **from, const char *end, size_t *line) {
    orr_text_add(out, *from, (size_t)(end - *from));
    for (; *from < end; ++*from)
        *line += **from == '\n';
}

/* A `while` may end a `do`, so its guard joins its condition, unless that declares a variable. That
 * of a `for` goes in its body, where it does not keep the driver from unrolling it. */
void orr_loop_guard_rewrite(const char *text, OrrText *out) {
    size_t line = 0;
    bool has_loops = orr_loop_guard_is_needed(text);
    for (OrrGlslToken loop; has_loops && (loop = find_loop(text, true)).length;) {
        if (!is_loop(loop)) {
            copy_up_to(out, &text, loop.text, &line);
            orr_text_put(out, "if (report_runaway()) ; else ");
            copy_up_to(out, &text, loop.text + loop.length, &line);
            continue;
        }
        OrrGlslToken open = token_after(loop), close = closing_bracket(open);
        OrrGlslToken first = token_after(open);
        if (!close.length)
            break;
        copy_up_to(out, &text, loop.text, &line);
        size_t start = line;
        if (*loop.text == 'f' || declares(first)) {
            orr_text_printf(out, "if (is_runaway(%zu)) ; else ", start);
            copy_up_to(out, &text, close.text + 1, &line);
            orr_text_printf(out, " if (is_runaway(%zu)) break; else ", start);
        } else {
            copy_up_to(out, &text, open.text + 1, &line);
            orr_text_printf(out, "!is_runaway(%zu) && (", start);
            copy_up_to(out, &text, close.text + 1, &line);
            orr_text_put(out, ")");
        }
    }
    orr_text_put(out, text);
}

void orr_loop_counters_reset(OrrGpu *gpu, OrrGpuBuffer *counters) {
    const uint32_t zeros[COUNTER_COUNT] = {0};
    if (orr_gpu_info(gpu)->has_atomic_counters)
        orr_gpu_buffer_stream(gpu, counters, zeros, sizeof zeros);
}

bool orr_loop_counters_read(OrrGpu *gpu, const OrrGpuBuffer *counters, size_t *line) {
    uint32_t values[COUNTER_COUNT] = {0};
    if (counters->id)
        orr_gpu_buffer_read(gpu, counters, values, sizeof values);
    *line = (size_t)values[LINE_HIGH] * LINE_RADIX + values[LINE_LOW];
    return values[RUNAWAYS];
}
