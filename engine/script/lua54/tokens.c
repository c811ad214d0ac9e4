#include "script/lua54/tokens.h"

#include <string.h>

#define DIGITS "0123456789"
#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

static bool is_in(char byte, const char *set) {
    return byte && strchr(set, byte);
}

/* The length of the `[==[ ... ]==]` that starts here, or 0. */
static size_t long_bracket_length(const char *start, const char *end) {
    if (start[0] != '[')
        return 0;
    size_t level = strspn(start + 1, "=");
    if (start[level + 1] != '[')
        return 0;
    for (const char *at = start + level + 2; at < end; at++)
        if (*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']')
            return (size_t)(at - start) + level + 2;
    return (size_t)(end - start);
}

static void step(OrrLexer *lexer, size_t length) {
    for (; length && lexer->at < lexer->end; length--)
        lexer->line += *lexer->at++ == '\n';
}

static void skip_blanks_and_comments(OrrLexer *lexer) {
    for (;;) {
        step(lexer, strspn(lexer->at, " \t\n\r\v\f"));
        if (strncmp(lexer->at, "--", 2) != 0)
            return;
        step(lexer, 2);
        size_t length = long_bracket_length(lexer->at, lexer->end);
        step(lexer, length);
        while (!length && lexer->at < lexer->end && !is_in(*lexer->at, "\r\n"))
            lexer->at++;
    }
}

static size_t quoted_length(const char *start, const char *end) {
    const char *at = start + 1;
    while (at < end && *at != *start)
        at += *at == '\\' ? 2 : 1;
    return (size_t)(at - start) + 1;
}

static size_t number_length(const char *start) {
    const char *exponents = start[0] == '0' && is_in(start[1], "xX") ? "pP" : "eE";
    size_t length = 1;
    while (is_in(start[length], NAME_BYTES ".") ||
           (is_in(start[length], "+-") && is_in(start[length - 1], exponents)))
        length++;
    return length;
}

static size_t symbol_length(const char *start) {
    if (strncmp(start, "...", 3) == 0)
        return 3;
    bool is_pair = (start[0] == start[1] && is_in(start[0], ".:/<>=")) ||
                   (start[1] == '=' && is_in(start[0], "<>~"));
    return is_pair ? 2 : 1;
}

OrrString orr_lua_code(const void *text, size_t length) {
    size_t skipped = *(const char *)text == '#' ? strcspn(text, "\n") : 0;
    return (OrrString){(const char *)text + skipped, length - skipped};
}

OrrToken orr_lexer_next(OrrLexer *lexer) {
    skip_blanks_and_comments(lexer);
    const char *at = lexer->at;
    OrrToken token = {.text = at, .line = lexer->line};
    if (at >= lexer->end)
        return token;
    token.length =
        is_in(*at, "\"'") ? quoted_length(at, lexer->end) : long_bracket_length(at, lexer->end);
    if (token.length) {
        token.kind = ORR_TOKEN_STRING;
    } else if (is_in(at[*at == '.'], DIGITS)) {
        token.kind = ORR_TOKEN_NUMBER;
        token.length = number_length(at);
    } else if ((token.length = strspn(at, NAME_BYTES))) {
        token.kind = orr_token_is(&token, "and break do else elseif end false for function goto if "
                                          "in local nil not or repeat return then true until while")
                         ? ORR_TOKEN_KEYWORD
                         : ORR_TOKEN_NAME;
    } else {
        token.kind = ORR_TOKEN_SYMBOL;
        token.length = symbol_length(at);
    }
    step(lexer, token.length);
    return token;
}

bool orr_token_is(const OrrToken *token, const char *words) {
    while (*words) {
        size_t length = strcspn(words, " ");
        if (length == token->length && memcmp(words, token->text, length) == 0)
            return true;
        words += length + (words[length] != '\0');
    }
    return false;
}
