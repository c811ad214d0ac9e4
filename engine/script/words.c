#include "script/words.h"

#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"
#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

/* Past the [==[ ... ]==] at `at`, or NULL if none starts there. */
static const char *long_bracket_end(const char *at) {
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[level + 1] != '[')
        return NULL;
    for (; *at; at++)
        if (*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']')
            return at + level + 2;
    return at;
}

/* Past the comment, string, number or symbol at `at`. */
static const char *other_token_end(const char *at) {
    bool is_comment = at[0] == '-' && at[1] == '-';
    const char *end = long_bracket_end(is_comment ? at + 2 : at);
    if (end || is_comment)
        return end ? end : at + strcspn(at, "\n");
    if (strchr(DIGITS, *at))
        return at + strspn(at, WORD_CHARACTERS ".");
    if (*at != '"' && *at != '\'')
        return at + (*at == '.' ? strspn(at, ".") : 1);
    for (end = at + 1; *end && *end != *at; end++)
        end += end[0] == '\\' && end[1];
    return *end ? end + 1 : end;
}

bool orr_words_next(OrrWords *words) {
    memcpy(words->previous, words->word, sizeof words->word);
    words->is_member = false;
    while (*words->at) {
        const char *start = words->at;
        size_t length = strchr(DIGITS, *start) ? 0 : strspn(start, WORD_CHARACTERS);
        if (length) {
            snprintf(words->word, sizeof words->word, "%.*s", (int)length, start);
            words->at += length;
            return true;
        }
        for (const char *end = other_token_end(start); words->at < end; words->at++)
            words->line_breaks += *words->at == '\n';
        if (strchr(" \t\n", *start))
            continue;
        words->is_member = words->at == start + 1 && (*start == '.' || *start == ':');
        if (!words->is_member)
            words->previous[0] = '\0';
    }
    return false;
}

int orr_words_count(const char *source, const char *word) {
    int count = 0;
    for (OrrWords words = {.at = source}; orr_words_next(&words);)
        count += !words.is_member && strcmp(words.word, word) == 0;
    return count;
}

bool orr_word_is_keyword(const char *word) {
    static const char *const keywords[] = {"and",    "break",    "do",    "else", "elseif", "end",
                                           "false",  "for",      "goto",  "if",   "in",     "local",
                                           "nil",    "not",      "or",    "then", "repeat", "true",
                                           "return", "function", "until", "while"};
    for (size_t i = 0; i < ORR_COUNT(keywords); i++)
        if (strcmp(word, keywords[i]) == 0)
            return true;
    return false;
}
