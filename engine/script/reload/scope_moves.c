/* A variable of a file's top level keeps its value when a save gives it a `local`, or takes that
 * away. The old definition is made to have had it in the new way. */
#include "core/hash.h"
#include "script/lint/outline.h"
#include "script/reload/pairing.h"
#include "script/vm/sources.h"

#include <string.h>

typedef struct Move {
    OrrPairing *pairing;
    const OrrEditedScript *script;
    int globals[2], copy; /* The last is of the old ones. */
    int side;             /* That is being read. */
} Move;

/* What a text has of a name. */
enum { GLOBAL = 1, AT_TOP = 2 };

/* With a line, whether the function that ends there has an inner variable of that name. */
static uint64_t *marks_of(const Move *move, int side, const char *name, size_t length, int line) {
    return orr_map_at(&move->pairing->reload->maps[0],
                      orr_hash_bytes((uint64_t)line * 2 + (uint64_t)side, name, length));
}

static void note_global(void *user, const OrrToken *name) {
    *marks_of(user, ((Move *)user)->side, name->text, name->length, 0) |= GLOBAL;
}

static void note_read(void *user, const OrrToken *name, ORR_UNUSED const OrrToken *locals,
                      ORR_UNUSED size_t count) {
    note_global(user, name);
}

static void note_top(void *user, const OrrToken *name) {
    *marks_of(user, ((Move *)user)->side, name->text, name->length, 0) |= AT_TOP;
}

static void note_inner(void *user, const OrrToken *name, int line) {
    *marks_of(user, ((Move *)user)->side, name->text, name->length, line) = true;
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
    lua_Debug info = orr_vm_function_info(L, function);
    bool is_sure = !*marks_of(move, side, name, strlen(name), info.lastlinedefined);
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
    orr_table_remove(L, move->globals[ORR_OLD], name);
    orr_table_remove(L, move->copy, name);
    orr_pairing_add_variable(move->pairing, holder, 1, holder - 2, index);
}

void orr_pair_scope_moves(OrrPairing *pairing, OrrAssetId file) {
    lua_State *L = pairing->reload->L;
    const OrrEditedScript *script = orr_reload_script(pairing->reload, file);
    int top = lua_gettop(L);
    Move move = {pairing, script, {top - 1, top}, top + 1};
    if (script && script->has_new_code && lua_istable(L, top) &&
        orr_pairing_push_copy(pairing, ORR_OLD, top - 1) == LUA_TTABLE) {
        orr_map_clear(&pairing->reload->maps[0]);
        for (move.side = ORR_OLD; move.side <= ORR_NEW; move.side++) {
            const OrrAsset *text = script->versions[move.side];
            orr_outline(orr_lua_code(text->bytes.data, text->bytes.size),
                        &(OrrOutliner){&move, note_global, note_read, .declares_at_top = note_top,
                                       .captures_inner = note_inner});
        }
        for (const OrrToken *at = script->tokens[ORR_NEW].items; at->kind != ORR_TOKEN_END;
             at++, lua_settop(L, move.copy)) {
            uint64_t old = *marks_of(&move, ORR_OLD, at->text, at->length, 0);
            uint64_t *marks = marks_of(&move, ORR_NEW, at->text, at->length, 0), new = *marks;
            *marks = 0;
            lua_pushlstring(L, at->text, at->length);
            if (old == GLOBAL && new &AT_TOP)
                make_local(&move, move.copy + 1);
            else if (old & AT_TOP && new == GLOBAL)
                make_global(&move, move.copy + 1);
        }
    }
    lua_settop(L, top);
}
