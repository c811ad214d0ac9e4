#include "editor/context/text_editor.h"
#include "core/memory.h"
#include "platform/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 32 };

/* Cuts off the next word, which may be in quotes. NULL at the end. */
static char *next_word(char **rest) {
    char *word = *rest + strspn(*rest, " \t");
    const char *stops = *word == '"' ? "\"" : *word == '\'' ? "'" : " \t";
    if (!*word)
        return NULL;
    word += stops[0] != ' ';
    *rest = word + strcspn(word, stops);
    if (**rest)
        *(*rest)++ = '\0';
    return word;
}

static bool is_among(const char *program, const char *names) {
    char word[64];
    snprintf(word, sizeof word, " %.60s ", orr_path_name(program));
    return strstr(names, word);
}

bool orr_text_editor_open(const char *path, int line, OrrError *err) {
    const char *visual = getenv("VISUAL"), *command = visual && *visual ? visual : getenv("EDITOR");
    const char *argv[MOST_WORDS + 4] = {0};
    char *words = orr_strdup(command ? command : ""), *rest = words, number[16];
    OrrText place = {0};
    size_t count = 0;
    while (count < MOST_WORDS && (argv[count] = next_word(&rest)))
        count++;
    snprintf(number, sizeof number, "+%d", line);
    orr_text_printf(&place, "%s:%d", path, line);
    const char *program = count ? argv[0] : "";
    bool is_code = is_among(program, " code code-insiders code-oss codium cursor ");
    bool has_option = is_among(program, " kate idea clion pycharm rider ");
    if (is_code || has_option)
        argv[count++] = is_code ? "--goto" : "--line";
    if (is_code || is_among(program, " subl sublime_text zed zeditor hx ")) {
        argv[count] = place.data;
    } else {
        argv[count] = number + has_option;
        argv[count + 1] = path;
    }
    bool ok =
        program[0]
            ? orr_program_launch(argv, err)
            : ORR_FAIL(err, ORR_ERROR_VALUE,
                       "to open %s at line %d, set VISUAL to your text editor, as in VISUAL=code",
                       orr_path_name(path), line);
    orr_text_free(&place);
    free(words);
    return ok;
}
