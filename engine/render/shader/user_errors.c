#include "render/shader/user_errors.h"
#include "core/suggest.h"
#include "render/shader/user_source.h"

#include <stdio.h>
#include <string.h>

/* By OrrEntryPoint: the name of its parameter, and then the members that shaders/ gives that. */
static const char *const members[][15] = {
    {"s", "position", "local_position", "to_eye", "tangent", "bitangent", "uv", "time", "normal",
     "color", "emissive", "alpha", "roughness", "metallic"},
    {"v", "position", "normal", "uv", "time", "world_position"},
    {"p", "color", "uv", "depth", "time", "size"}};

/* What shaders that were written for other programs call them. */
static const char *const foreign_names[][2] = {
    {"iTime", "time"},   {"u_time", "time"},     {"uTime", "time"},        {"TIME", "time"},
    {"vUv", "uv"},       {"UV", "uv"},           {"fragCoord", "uv"},      {"NORMAL", "normal"},
    {"ALBEDO", "color"}, {"fragColor", "color"}, {"gl_FragColor", "color"}};

static bool next_word(const char **at, char word[ORR_MAX_GLSL_NAME]) {
    *at += strcspn(*at, ORR_GLSL_LETTERS);
    size_t length = strspn(*at, ORR_GLSL_LETTERS);
    snprintf(word, ORR_MAX_GLSL_NAME, "%.*s", (int)length, *at);
    *at += length;
    return length > 0;
}

/* With the names that its author wrote, and no label. */
static void copy_line(const char *line, OrrText *out) {
    for (const char *at = line; *at && *at != '\n';) {
        bool starts_word = at == line || !strchr(ORR_GLSL_LETTERS, at[-1]);
        if (at > line && strchr("`'\"(, ", at[-1]) && strchr(orr_text_string(out), ':') &&
            strncmp(at, ORR_USER_PREFIX, strlen(ORR_USER_PREFIX)) == 0)
            at += strlen(ORR_USER_PREFIX);
        else if (starts_word && strncmp(at, "error: ", strlen("error: ")) == 0)
            at += strlen("error: ");
        else
            orr_text_add(out, at++, 1);
    }
}

/* Returns where its cause starts, after the file and the line. */
static size_t find_first_error(const char *log, OrrText *out) {
    for (const char *line = log; line; line = strchr(line + 1, '\n')) {
        orr_text_clear(out);
        copy_line(line + (*line == '\n'), out);
        if (!strstr(orr_text_string(out), ": warning") || !*line)
            break;
    }
    const char *place_end = strstr(orr_text_string(out), ": ");
    return place_end ? (size_t)(place_end - out->data) + 2 : 0;
}

static void teach_name(const OrrGlsl *glsl, OrrEntryPoint entry, const char *name, OrrText *out) {
    const char *member = NULL;
    const char *meant = name;
    for (size_t i = 0; i < ORR_COUNT(foreign_names); i++)
        meant = strcmp(name, foreign_names[i][0]) == 0 ? foreign_names[i][1] : meant;
    for (size_t i = 1; members[entry][i]; i++)
        member = strcmp(meant, members[entry][i]) == 0 ? meant : member;
    OrrSuggestion suggestion = {.wrong = name};
    char word[ORR_MAX_GLSL_NAME];
    for (const char *at = orr_text_string(&glsl->text); next_word(&at, word);)
        if (strcmp(word, name) != 0 && word[0] > '9' && word[1])
            orr_suggest_offer(&suggestion, word);

    orr_text_printf(out, "'%s' is not declared", name);
    if (member)
        orr_text_printf(out, "; did you mean '%s.%s'?", members[entry][0], member);
    else if (suggestion.best[0])
        orr_text_printf(out, "; did you mean '%s'?", suggestion.best);
    else
        orr_text_printf(out,
                        ": declare it before it is used, such as with `uniform float %s;` for "
                        "a value from Set%sUniform",
                        name, entry == ORR_ENTRY_EFFECT ? "Effect" : "");
}

static void teach_member(OrrEntryPoint entry, const char *cause, const char *name, OrrText *out) {
    OrrSuggestion suggestion = {.wrong = name};
    for (size_t i = 1; members[entry][i]; i++)
        orr_suggest_offer(&suggestion, members[entry][i]);
    orr_text_put(out, cause);
    if (suggestion.best[0])
        orr_text_printf(out, "; did you mean '%s'?", suggestion.best);
}

/* For a message with no place: where the name is first used, or else the first line. */
static void put_place(const OrrGlsl *glsl, const char *name, OrrText *out) {
    const char *text = orr_text_string(&glsl->text), *use = strstr(text, name);
    OrrSourceLine at = orr_glsl_line_at(glsl, use ? use : text);
    orr_text_printf(out, "%s:%u: ", glsl->files.items[at.file].name, at.number);
}

void orr_user_errors_explain(const OrrGlsl *glsl, OrrEntryPoint entry, const char *log,
                             OrrError *err) {
    OrrText line = {0}, message = {0};
    size_t start = find_first_error(log, &line);
    const char *cause = orr_text_string(&line) + start, *quote = strpbrk(cause, "`'\"");
    char name[ORR_MAX_GLSL_NAME] = "";
    /* Each driver has its own words for a fault, and all quote the name. */
    bool has_name = quote && next_word(&quote, name);
    if (start)
        orr_text_add(&message, line.data, start);
    else
        put_place(glsl, name, &message);
    if (has_name && (strstr(cause, "undeclared") || strstr(cause, "undefined variable")))
        teach_name(glsl, entry, name, &message);
    else if (has_name && strstr(cause, "field"))
        teach_member(entry, cause, name, &message);
    else
        orr_text_put(&message, cause);
    orr_error_set(err, ORR_ERROR_FORMAT, "%s", orr_text_string(&message));
    orr_text_free(&line);
    orr_text_free(&message);
}
