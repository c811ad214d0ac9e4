/* It follows the grammar in section 9 of Lua's manual. Precedence does not matter here. */
#include "script/lint/outline.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct Walker {
    const OrrOutliner *outliner;
    OrrLexer lexer;
    OrrToken token;
    ORR_ARRAY(OrrToken) locals;
    ORR_ARRAY(const char *) last_uses; /* By local. */
    size_t top_count;                  /* The first so many are of the top level. */
    int depth;                         /* Of blocks, where the top level is 1. */
    bool has_replaced_env;             /* After `_ENV = t`, nothing can be said of any global. */
} Walker;

/* What a prefix expression ends in. A bare name is not yet known to be read or assigned. */
typedef struct Target {
    enum { OTHER, BARE_NAME, FIELD, FIELD_OF_GLOBALS } kind;
    OrrToken name, owner;
} Target;

static OrrToken walk_expression(Walker *w);
static void walk_statements(Walker *w);

static OrrToken take(Walker *w) {
    OrrToken taken = w->token;
    w->token = orr_lexer_next(&w->lexer);
    return taken;
}

static bool accept(Walker *w, const char *words) {
    if (!orr_token_is(&w->token, words))
        return false;
    take(w);
    return true;
}

static void declare(Walker *w, OrrToken name) {
    w->last_uses.count = w->locals.count;
    ORR_PUSH(w->last_uses, w->token.text);
    ORR_PUSH(w->locals, name);
}

/* Under a local `_ENV`, free names are fields of that table. */
static bool is_global(Walker *w, const OrrToken *name) {
    bool has_own_env = w->has_replaced_env;
    for (size_t i = w->locals.count; i-- > 0;) {
        const OrrToken *local = &w->locals.items[i];
        has_own_env |= orr_token_is(local, "_ENV");
        if (local->length == name->length && memcmp(local->text, name->text, name->length) == 0) {
            w->last_uses.items[i] = w->token.text;
            return false;
        }
    }
    return !has_own_env;
}

static void note_read(Walker *w, const Target *target) {
    if (target->kind == BARE_NAME && is_global(w, &target->name) && w->outliner->reads_global &&
        !orr_token_is(&target->name, "_ENV"))
        w->outliner->reads_global(w->outliner->user, &target->name, w->locals.items,
                                  w->locals.count);
}

static void note_assignment(Walker *w, const Target *target) {
    bool is_bare_global = target->kind == BARE_NAME && is_global(w, &target->name);
    if (is_bare_global && orr_token_is(&target->name, "_ENV"))
        w->has_replaced_env = true;
    else if ((is_bare_global || target->kind == FIELD_OF_GLOBALS) && w->outliner->assigns_global)
        w->outliner->assigns_global(w->outliner->user, &target->name);
}

static void note_literal(Walker *w, const OrrLiteral *literal) {
    if (literal->string.kind && literal->name.kind && w->outliner->has_literal)
        w->outliner->has_literal(w->outliner->user, literal);
}

/* Returns the first expression's string, if that is all that it is. */
static OrrToken walk_expressions(Walker *w) {
    OrrToken first = walk_expression(w);
    while (accept(w, ","))
        walk_expression(w);
    return first;
}

static void walk_block(Walker *w) {
    size_t scope = w->locals.count;
    walk_statements(w);
    w->locals.count = scope;
}

static void walk_function_body(Walker *w, bool is_method) {
    size_t scope = w->locals.count;
    const char *start = w->token.text;
    if (is_method)
        declare(w, (OrrToken){.text = "self", .length = 4, .kind = ORR_TOKEN_NAME});
    while (w->token.kind && !accept(w, ")")) {
        OrrToken token = take(w);
        if (token.kind == ORR_TOKEN_NAME)
            declare(w, token);
    }
    walk_statements(w);
    for (size_t i = w->top_count; w->outliner->captures_inner && i < scope; i++)
        if (w->last_uses.items[i] > start)
            w->outliner->captures_inner(w->outliner->user, &w->locals.items[i], w->token.line);
    accept(w, "end");
    w->locals.count = scope;
}

/* After its `{`. */
static void walk_table(Walker *w) {
    while (w->token.kind && !accept(w, "}")) {
        OrrLexer ahead = w->lexer;
        OrrToken following = orr_lexer_next(&ahead);
        if (accept(w, "[")) {
            walk_expression(w);
            accept(w, "]");
        } else if (w->token.kind == ORR_TOKEN_NAME && orr_token_is(&following, "=")) {
            take(w);
        }
        accept(w, "=");
        walk_expression(w);
        accept(w, ", ;");
    }
}

static void walk_arguments(Walker *w, OrrLiteral literal) {
    if (w->token.kind == ORR_TOKEN_STRING) {
        literal.string = take(w);
        note_literal(w, &literal);
    } else if (accept(w, "{")) {
        walk_table(w);
    } else if (accept(w, "(")) {
        for (; w->token.kind && !accept(w, ")"); accept(w, ","), literal.argument++) {
            literal.string = walk_expression(w);
            note_literal(w, &literal);
        }
    }
}

static Target walk_suffix(Walker *w, const Target *base) {
    bool is_named_global = base->kind == BARE_NAME && is_global(w, &base->name);
    bool is_globals = is_named_global && orr_token_is(&base->name, "_G _ENV");
    if (accept(w, "."))
        return (Target){is_globals ? FIELD_OF_GLOBALS : FIELD, take(w), base->name};
    if (accept(w, "[")) {
        OrrToken key = walk_expression(w);
        accept(w, "]");
        if (is_globals && key.kind) /* _G["name"] */
            return (Target){.kind = FIELD_OF_GLOBALS,
                            .name = {key.text + 1, key.length - 2, ORR_TOKEN_NAME, key.line}};
    } else if (accept(w, ":")) {
        OrrToken method = take(w);
        walk_arguments(w, (OrrLiteral){ORR_LITERAL_IN_METHOD, .name = method, .argument = 1});
    } else {
        walk_arguments(w, (OrrLiteral){ORR_LITERAL_IN_CALL,
                                       .name = is_named_global ? base->name : (OrrToken){0}});
    }
    return (Target){0};
}

static Target walk_prefix(Walker *w) {
    Target target = {0};
    if (accept(w, "(")) {
        walk_expression(w);
        accept(w, ")");
    } else {
        target = (Target){.kind = BARE_NAME, .name = take(w)};
    }
    while (w->token.kind == ORR_TOKEN_STRING || orr_token_is(&w->token, ". [ : ( {")) {
        note_read(w, &target);
        target = walk_suffix(w, &target);
    }
    return target;
}

static void walk_operand(Walker *w) {
    while (accept(w, "not - # ~"))
        continue;
    if (accept(w, "function")) {
        walk_function_body(w, false);
    } else if (accept(w, "{")) {
        walk_table(w);
    } else if (w->token.kind == ORR_TOKEN_NAME || orr_token_is(&w->token, "(")) {
        Target target = walk_prefix(w);
        note_read(w, &target);
    } else {
        take(w);
    }
}

/* Returns its string if that is all that it is, and else a token of no kind. */
static OrrToken walk_expression(Walker *w) {
    OrrToken only = w->token;
    walk_operand(w);
    while (accept(w, "+ - * / // % ^ .. < <= > >= == ~= and or & | ~ << >>")) {
        only.kind = ORR_TOKEN_END;
        walk_operand(w);
    }
    return only.kind == ORR_TOKEN_STRING ? only : (OrrToken){0};
}

/* The names of `local a, b = ...` and of `for a, b in ...` come into scope after the expressions.
 */
static void walk_declaration(Walker *w, const char *introducers) {
    ORR_ARRAY(OrrToken) names = {0};
    do {
        ORR_PUSH(names, take(w));
        if (accept(w, "<")) { /* An attribute, such as <const>. */
            take(w);
            take(w);
        }
    } while (accept(w, ","));
    if (accept(w, introducers))
        walk_expressions(w);
    for (size_t i = 0; i < names.count; i++)
        declare(w, names.items[i]);
    free(names.items);
}

/* After `function`. */
static void walk_function_statement(Walker *w) {
    Target target = {.kind = BARE_NAME, .name = take(w)};
    while (orr_token_is(&w->token, ".")) {
        note_read(w, &target);
        target = walk_suffix(w, &target);
    }
    bool is_method = accept(w, ":");
    if (is_method) {
        note_read(w, &target);
        take(w);
    } else {
        note_assignment(w, &target);
    }
    walk_function_body(w, is_method);
}

static void walk_call_or_assignment(Walker *w) {
    Target first = walk_prefix(w);
    if (!orr_token_is(&w->token, ", ="))
        return;
    while (accept(w, ",")) {
        Target other = walk_prefix(w);
        note_assignment(w, &other);
    }
    accept(w, "=");
    OrrToken string = walk_expressions(w);
    note_assignment(w, &first);
    if (first.kind == FIELD)
        note_literal(w, &(OrrLiteral){ORR_LITERAL_IN_FIELD, string, first.name, first.owner, 0});
}

/* After `if` or `while`. */
static void walk_conditional(Walker *w) {
    do {
        walk_expression(w);
        accept(w, "then do");
        walk_block(w);
    } while (accept(w, "elseif"));
    if (accept(w, "else"))
        walk_block(w);
    accept(w, "end");
}

static bool ends_block(const OrrToken *token) {
    return !token->kind || orr_token_is(token, "end else elseif until");
}

static void walk_statement(Walker *w) {
    size_t scope = w->locals.count;
    if (accept(w, "local")) {
        bool is_function = accept(w, "function");
        if (is_function)
            declare(w, take(w));
        else
            walk_declaration(w, "=");
        w->top_count = w->depth == 1 ? w->locals.count : w->top_count;
        if (is_function)
            walk_function_body(w, false);
        return;
    }
    if (accept(w, "function")) {
        walk_function_statement(w);
    } else if (accept(w, "if while")) {
        walk_conditional(w);
    } else if (orr_token_is(&w->token, "for do")) {
        if (accept(w, "for"))
            walk_declaration(w, "= in");
        accept(w, "do");
        walk_statements(w);
        accept(w, "end");
    } else if (accept(w, "repeat")) { /* Its condition sees the body's locals. */
        walk_statements(w);
        accept(w, "until");
        walk_expression(w);
    } else if (accept(w, "return")) {
        if (!ends_block(&w->token) && !accept(w, ";"))
            walk_expressions(w);
    } else if (accept(w, "goto")) {
        take(w);
    } else if (accept(w, "::")) {
        take(w);
        take(w);
    } else if (!accept(w, "; break")) {
        walk_call_or_assignment(w);
    }
    w->locals.count = scope;
}

static void walk_statements(Walker *w) {
    w->depth++;
    while (!ends_block(&w->token))
        walk_statement(w);
    w->depth--;
}

void orr_outline(OrrString source, const OrrOutliner *outliner) {
    Walker w = {.outliner = outliner, .lexer = {source.text, source.text + source.length, 1}};
    take(&w);
    walk_statements(&w);
    for (size_t i = 0; outliner->declares_at_top && i < w.top_count; i++)
        outliner->declares_at_top(outliner->user, &w.locals.items[i]);
    free(w.locals.items);
    free(w.last_uses.items);
}
