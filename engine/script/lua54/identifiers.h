/* Private to script/. The names in a Lua file, for hints that its running state cannot give. */
#pragma once
#include "script/lua54/tokens.h"

typedef struct OrrIdentifiers {
    OrrLexer lexer;    /* Just after the word, and so on its line. */
    char word[64];     /* Cut short if need be. */
    char previous[64]; /* Empty unless nothing, or one `.` or `:`, came between. */
    bool is_member;    /* It follows a `.` or a `:`. */
    bool is_keyword;
} OrrIdentifiers;

/* Before the first word of the source, which ends with a NUL. */
OrrIdentifiers orr_identifiers_of(const char *source);
/* Steps to the next name or keyword. False at the end. */
bool orr_identifiers_next(OrrIdentifiers *words);
/* How often the word is in the source, other than as a member. */
int orr_identifiers_count(const char *source, const char *word);
