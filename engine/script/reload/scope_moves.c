/* A variable of a file's top level keeps its value when a save gives it a `local`, or takes that
 * away. The old definition is made to have had it in the new way. */
#include "core/hash.h"
#include "script/reload/pairing.h"
#include "script/vm/sources.h"

#include <string.h>

typedef struct Move {
    OrrPairing *pairing;
    const OrrEditedScript *script;
    uint64_t marks[2];    /* Of the name at hand, in each text. */
    int globals[2], copy; /* The last is of the old ones. */
} Move;

static uint64_t key_of(const OrrToken *name, int side) {
    return orr_hash_bytes((uint64_t)side, name->text, name->length);
}

/* It is declared at the top level, or else further in, as a local or a parameter. */
enum { USED = 1, DECLARED = 2, SHADOWED = 4 };

static int depth_change(const OrrToken *token) {
    return orr_token_is(token, "function if do repeat") - orr_token_is(token, "end until");
}

static void read_names(const OrrTokens *tokens, int side, OrrMap *names) {
    static const OrrToken start = {"", 0};
    int depth = 0, braces = 0;
    uint64_t declares = 0;
    bool awaits_parameters = false;
    for (const OrrToken *at = tokens->items, *last = &start; at->kind != ORR_TOKEN_END;
         last = at++) {
        if (orr_token_is(last, "local"))
            declares = depth ? SHADOWED : DECLARED;
        else if (orr_token_is(last, "for") || (awaits_parameters && orr_token_is(last, "(")))
            declares = SHADOWED;
        else if (!orr_token_is(at, ",") && !orr_token_is(last, ","))
            declares = 0;
        awaits_parameters =
            orr_token_is(at, "function") || (awaits_parameters && !orr_token_is(last, "("));
        depth += depth_change(at);
        braces += orr_token_is(at, "{") - orr_token_is(at, "}");
        if (at->kind == ORR_TOKEN_NAME && !orr_token_is(last, ". :") &&
            !(braces && orr_token_is(last, "{ , ;") && orr_token_is(at + 1, "=")))
            *orr_map_at(names, key_of(at, side)) |= USED | declares;
    }
}

/* Whether one function starts on the line, and that at the top level. */
static bool has_outer_function(const OrrTokens *tokens, int line) {
    int depth = 0, outer = 0, all = 0;
    for (const OrrToken *at = tokens->items; at->kind != ORR_TOKEN_END && at->line <= line; at++) {
        bool starts = at->line == line && orr_token_is(at, "function");
        all += starts;
        outer += starts && !depth;
        depth += depth_change(at);
    }
    return all == 1 && outer == 1;
}

/* 0 if it has none, may have another of that name, or is of another loading of the file. */
static int variable_of(const Move *move, int side, int function, const char *name) {
    lua_State *L = move->pairing->reload->L;
    const char *own;
    int found = 0;
    bool is_foreign = false;
    for (int i = 1; (own = lua_getupvalue(L, function, i)); i++, lua_pop(L, 1)) {
        found = strcmp(own, name) == 0 ? i : found;
        is_foreign |= strcmp(own, "_ENV") == 0 && !lua_rawequal(L, -1, move->globals[side]);
    }
    if (!found || is_foreign)
        return 0;
    lua_Debug info;
    lua_pushvalue(L, function);
    lua_getinfo(L, ">S", &info);
    bool is_sure = !(move->marks[side] & SHADOWED) ||
                   has_outer_function(&move->script->tokens[side], info.linedefined);
    return is_sure && orr_files_of_source(L, info.source) == move->script->file ? found : 0;
}

/* Pushes a function of the definition that has the variable, and its copy. Returns the variable's
 * index there, or else 0. Those among the globals are the surest. */
static int push_holder(const Move *move, int side, const char *name) {
    lua_State *L = move->pairing->reload->L;
    int key = lua_gettop(L) + 1, index;
    int copies = side == ORR_OLD ? move->pairing->old_copies : move->pairing->new_copies;
    for (int is_key = 0; is_key < 2; is_key++) {
        int function = is_key ? key : key + 1;
        for (lua_pushnil(L); lua_next(L, is_key ? copies : move->globals[side]);
             lua_settop(L, key)) {
            if (lua_isfunction(L, function) && (index = variable_of(move, side, function, name)) &&
                orr_table_get(L, copies, function) == LUA_TTABLE) {
                lua_pushvalue(L, function);
                lua_insert(L, -2);
                return index;
            }
        }
    }
    return 0;
}

static void make_global(const Move *move, int name) {
    lua_State *L = move->pairing->reload->L;
    int index = push_holder(move, ORR_OLD, lua_tostring(L, name)), copy = lua_gettop(L);
    if (!index || orr_table_has(L, move->globals[ORR_OLD], name))
        return;
    lua_getupvalue(L, copy - 1, index);
    orr_table_put(L, move->globals[ORR_OLD], name, copy + 1);
    lua_rawgeti(L, copy, index);
    orr_table_put(L, move->copy, name, copy + 2);
}

/* An empty chunk has one variable, which stands for the global. */
static void make_local(const Move *move, int name) {
    lua_State *L = move->pairing->reload->L;
    int index = push_holder(move, ORR_NEW, lua_tostring(L, name)), holder = lua_gettop(L) + 1;
    if (!index)
        return;
    if (luaL_loadbufferx(L, "", 0, "=a variable", "t") != LUA_OK)
        lua_error(L);
    orr_table_get(L, move->globals[ORR_OLD], name);
    lua_setupvalue(L, holder, 1);
    int copy = orr_table_push_new(L);
    orr_table_get(L, move->copy, name);
    lua_rawseti(L, copy, 1);
    lua_pushboolean(L, true);
    lua_rawseti(L, copy, -1);
    orr_table_put(L, move->pairing->old_copies, holder, copy);
    lua_pushnil(L);
    orr_table_put(L, move->globals[ORR_OLD], name, copy + 1);
    orr_table_put(L, move->copy, name, copy + 1);
    orr_pairing_add_variable(move->pairing, holder, 1, holder - 2, index);
}

void orr_pair_scope_moves(OrrPairing *pairing, OrrAssetId file) {
    lua_State *L = pairing->reload->L;
    const OrrEditedScript *script = orr_reload_script(pairing->reload, file);
    int top = lua_gettop(L);
    Move move = {pairing, script, {0}, {top - 1, top}, top + 1};
    if (script && script->has_new_code && lua_istable(L, top) &&
        orr_pairing_push_copy(pairing, ORR_OLD, top - 1) == LUA_TTABLE) {
        OrrMap *names = &pairing->reload->maps[0];
        orr_map_clear(names);
        read_names(&script->tokens[ORR_OLD], ORR_OLD, names);
        read_names(&script->tokens[ORR_NEW], ORR_NEW, names);
        for (const OrrToken *at = script->tokens[ORR_NEW].items; at->kind != ORR_TOKEN_END;
             at++, lua_settop(L, move.copy)) {
            for (int side = ORR_OLD; side <= ORR_NEW; side++)
                move.marks[side] = orr_map_get(names, key_of(at, side));
            if (((move.marks[ORR_OLD] ^ move.marks[ORR_NEW]) & (USED | DECLARED)) != DECLARED)
                continue;
            *orr_map_at(names, key_of(at, ORR_OLD)) = 0;
            int name = move.copy + 1, global = move.marks[ORR_NEW] & DECLARED ? ORR_OLD : ORR_NEW;
            lua_pushlstring(L, at->text, at->length);
            if (!(move.marks[global] & SHADOWED) || orr_table_has(L, move.globals[global], name))
                (global == ORR_OLD ? make_local : make_global)(&move, name);
        }
    }
    lua_settop(L, top);
}
