/* Private to script/. The names in a Lua file, for hints that its running state cannot give. */
#pragma once
#include "core/base.h"

/* Set `at` to the source, which ends with a NUL, and leave the rest zero. */
typedef struct OrrWords {
    const char *at; /* Just after the word. */
    int line_breaks;
    char word[64];     /* Cut short if need be. Keywords are words too. */
    char previous[64]; /* Empty unless only spaces, or one `.` or `:`, came between. */
    bool is_member;    /* It follows a `.` or a `:`. */
} OrrWords;

/* Steps to the next word outside strings and comments. False at the end. */
bool orr_words_next(OrrWords *words);
/* How often the word is in the source, other than as a member. */
int orr_words_count(const char *source, const char *word);
bool orr_word_is_keyword(const char *word);
