/* Private to script/. Walks Lua source without running it, keeping track of scopes, and reports its
 * variables and its literal strings. The source must have compiled, which also bounds its nesting.
 */
#pragma once
#include "script/lua54/tokens.h"

/* A string that is a whole argument, or the whole of what is assigned to a field. */
typedef struct OrrLiteral {
    enum {
        ORR_LITERAL_IN_CALL,   /* name(..., "string") where `name` is a global */
        ORR_LITERAL_IN_METHOD, /* x:name(..., "string") */
        ORR_LITERAL_IN_FIELD,  /* owner.name = "string", or x.owner.name = "string" */
    } place;
    OrrToken string, name, owner;
    size_t argument; /* From 0, counting a method's object. */
} OrrLiteral;

/* Any of its functions may be NULL. */
typedef struct OrrOutliner {
    void *user;
    void (*assigns_global)(void *user, const OrrToken *name);
    /* `locals` are those in scope. */
    void (*reads_global)(void *user, const OrrToken *name, const OrrToken *locals, size_t count);
    void (*has_literal)(void *user, const OrrLiteral *literal);
    void (*declares_at_top)(void *user, const OrrToken *name);
    /* The function that ends on `line` has a variable that is not of the top level. */
    void (*captures_inner)(void *user, const OrrToken *name, int line);
} OrrOutliner;

void orr_outline(OrrString source, const OrrOutliner *outliner);
