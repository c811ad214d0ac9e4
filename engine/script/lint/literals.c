#include "script/literals.h"
#include "script/lua54/tokens.h"

#include <stdlib.h>

enum { PADDING = 6 }; /* Empty tokens at each end, so that neighbours can always be looked at. */

static bool ends_operand(const OrrToken *token) {
    return token->kind == ORR_TOKEN_NAME || token->kind == ORR_TOKEN_NUMBER ||
           token->kind == ORR_TOKEN_STRING || orr_token_is(token, ") ] } true false nil ...");
}

static bool is_literal(const OrrToken *token) {
    return token->kind == ORR_TOKEN_NUMBER ||
           (token->kind == ORR_TOKEN_STRING && token->text[0] != '[') ||
           orr_token_is(token, "true false");
}

/* Steps over `name =`, if that is there. */
static const OrrToken *after_key(const OrrToken *at) {
    return at->kind == ORR_TOKEN_NAME && orr_token_is(at + 1, "=") ? at + 2 : at;
}

/* What follows the literal that begins here; NULL if none does. */
static const OrrToken *after_literal(const OrrToken *at) {
    at += orr_token_is(at, "-");
    return is_literal(at) ? at + 1 : NULL;
}

/* Of an argument that is a literal, or a list of them in braces, Vec3() or Color(). Else 0. */
static size_t count_literals(const OrrToken *at) {
    static const char *const keys[] = {"x r", "y g", "z b", "a"};
    bool is_call = orr_token_is(at, "Vec3 Color") && orr_token_is(at + 1, "(");
    if (!is_call && !orr_token_is(at, "{"))
        return after_literal(at) && orr_token_is(after_literal(at), ", )");
    size_t count = 0;
    for (at += is_call ? 2 : 1; !orr_token_is(at, ") }"); at += orr_token_is(at, ","), count++)
        if (count == ORR_COUNT(keys) ||
            !(at = after_literal(orr_token_is(at, keys[count]) ? after_key(at) : at)) ||
            !orr_token_is(at, ", ) }"))
            return 0;
    return orr_token_is(at + 1, ", )") ? count : 0;
}

static OrrSourceLiteral read_literal(const OrrToken *at, const OrrToken *last, const char *source) {
    bool is_negative =
        at->kind == ORR_TOKEN_NUMBER && orr_token_is(at - 1, "-") && !ends_operand(at - 2);
    const OrrToken *first = at - is_negative;
    OrrSourceLiteral literal = {ORR_LITERAL_BOOLEAN, (size_t)(first->text - source),
                                (size_t)(at->text + at->length - first->text), (uint32_t)at->line,
                                .number = orr_token_is(at, "true")};
    literal.is_next = last && orr_token_is(last + 1, ",") && after_key(last + 2) == first &&
                      orr_token_is(at + 1, ", ) }");
    if (at->kind == ORR_TOKEN_NUMBER) {
        literal.kind = ORR_LITERAL_NUMBER;
        literal.number = strtod(at->text, NULL) * (is_negative ? -1 : 1);
    } else if (at->kind == ORR_TOKEN_STRING) {
        literal.kind = ORR_LITERAL_STRING;
        literal.start++;
        literal.length -= 2;
        literal.names_tweak =
            orr_token_is(at - 2, "Tweak") && orr_token_is(at - 1, "(") && orr_token_is(at + 1, ",");
        literal.default_count = literal.names_tweak ? count_literals(at + 2) : 0;
    }
    return literal;
}

OrrSourceLiterals orr_script_literals(OrrString source) {
    OrrLexer lexer = {orr_lua_code(source.text, source.length).text, source.text + source.length,
                      1};
    const OrrToken none = {.text = ""};
    ORR_ARRAY(OrrToken) tokens = {0};
    for (int i = 0; i < PADDING; i++)
        ORR_PUSH(tokens, none);
    for (OrrToken token; (token = orr_lexer_next(&lexer)).kind;)
        ORR_PUSH(tokens, token);
    for (int i = 0; i < PADDING; i++)
        ORR_PUSH(tokens, none);
    OrrSourceLiterals literals = {0};
    for (const OrrToken *at = tokens.items + PADDING, *last = NULL; at->kind; at++) {
        if (is_literal(at)) {
            ORR_PUSH(literals, read_literal(at, last, source.text));
            last = at;
        }
    }
    free(tokens.items);
    return literals;
}
