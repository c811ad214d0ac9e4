/* Private to script/. Splits Lua source into tokens. In source that would not compile they mean
 * little, and the last may claim to be longer than it is. */
#pragma once
#include "reflect/value.h"

typedef enum OrrTokenKind {
    ORR_TOKEN_END,
    ORR_TOKEN_NAME,
    ORR_TOKEN_STRING, /* With its quotes or brackets. */
    ORR_TOKEN_NUMBER,
    ORR_TOKEN_KEYWORD,
    ORR_TOKEN_SYMBOL, /* An operator or punctuation. */
} OrrTokenKind;

/* Its text points into the source, so no NUL follows it. */
typedef struct OrrToken {
    const char *text;
    size_t length;
    OrrTokenKind kind;
    int line;
} OrrToken;

/* Start it at line 1. A NUL must follow the source. */
typedef struct OrrLexer {
    const char *at, *end;
    int line;
} OrrLexer;

/* A file's text after any #! line. Its newline stays, to keep the line numbers. */
OrrString orr_lua_code(const void *text, size_t length);
OrrToken orr_lexer_next(OrrLexer *lexer);
/* Whether it is one of the words, which are separated by spaces. */
bool orr_token_is(const OrrToken *token, const char *words);
