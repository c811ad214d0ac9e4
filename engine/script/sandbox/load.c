/* Compiling source text. Some expressions take the compiler quadratic time, so it is fed in small
 * pieces, with a poll before each. */
#include "script/sandbox/library.h"
#include "script/vm/bytecode.h"
#include "script/vm/guard.h"

#include <string.h>

enum { PIECE_BYTES = 256 };
enum { CHUNK = 1, NAME, MODE, ENVIRONMENT, RESULTS };

typedef struct Source {
    const char *text; /* What the compiler has not had yet. */
    size_t length, total;
    bool has_reader; /* At CHUNK; what it returns is kept in a list at RESULTS. */
    lua_Integer result_count;
} Source;

static void call_reader(lua_State *L, Source *source) {
    luaL_checkstack(L, 2, "too many nested functions");
    lua_pushvalue(L, CHUNK);
    lua_call(L, 0, 1);
    if (!lua_isnil(L, -1) && !lua_isstring(L, -1))
        luaL_error(L, "reader function must return a string");
    source->text = lua_tolstring(L, -1, &source->length);
    lua_rawseti(L, RESULTS, ++source->result_count);
}

static const char *next_piece(lua_State *L, void *user, size_t *size) {
    Source *source = user;
    orr_guard_poll(L);
    if (!source->length && source->has_reader)
        call_reader(L, source);
    *size = ORR_MIN(source->length, PIECE_BYTES);
    if (!*size)
        return NULL;
    if ((source->total += *size) > ORR_MAX_TEXT_FILE)
        luaL_error(L, "the source is over the limit of %d MB", (int)(ORR_MAX_TEXT_FILE / ORR_MB));
    source->text += *size;
    source->length -= *size;
    return source->text - *size;
}

/* Pushes all that the compiler has had. */
static void push_source(lua_State *L, const Source *source) {
    luaL_Buffer all;
    luaL_buffinit(L, &all);
    if (!source->has_reader)
        luaL_addlstring(&all, source->text - source->total, source->total);
    for (lua_Integer i = 1; i < source->result_count; i++) { /* The last was the end. */
        orr_guard_poll(L);
        lua_rawgeti(L, RESULTS, i);
        luaL_addvalue(&all);
    }
    luaL_pushresult(&all);
}

static int compile(lua_State *L, Source *source, const char *name, const char *mode) {
    int status = lua_load(L, next_piece, source, name, mode);
    if (status == LUA_OK && orr_bytecode_needs_safe_source(L)) {
        int chunk = lua_gettop(L);
        Source safe = {0};
        luaL_checkstack(L, 8, NULL);
        push_source(L, source);
        orr_bytecode_push_safe_source(L);
        safe.text = lua_tolstring(L, -1, &safe.length);
        status = lua_load(L, next_piece, &safe, name, mode);
        lua_replace(L, chunk);
        lua_settop(L, chunk);
    }
    return status == LUA_OK && !orr_bytecode_repair(L) ? LUA_ERRSYNTAX : status;
}

int orr_library_compile(lua_State *L, const char *text, size_t length, const char *chunk_name) {
    Source source = {.text = text, .length = length};
    orr_guard_poll(L);
    int status = compile(L, &source, chunk_name, "t"), line = 1;
    if (!orr_guard_is_stopping(orr_vm(L)))
        return status;
    for (; text < source.text; text++)
        line += *text == '\n';
    orr_guard_move_stop(orr_vm(L), chunk_name + 1, line);
    return orr_guard_raise(L);
}

int orr_library_load_text(lua_State *L) {
    Source source = {0};
    source.text = lua_tolstring(L, CHUNK, &source.length);
    source.has_reader = !source.text;
    const char *mode = luaL_optstring(L, MODE, "t");
    const char *name = luaL_optstring(L, NAME, source.has_reader ? "=(load)" : source.text);
    if (source.has_reader)
        luaL_checktype(L, CHUNK, LUA_TFUNCTION);
    int environment = lua_isnone(L, ENVIRONMENT) ? lua_upvalueindex(1) : ENVIRONMENT;
    lua_settop(L, ENVIRONMENT);
    if (source.has_reader)
        lua_newtable(L);
    if (name[0] == '@') /* It reads the same in messages, but cannot pass for a script's file. */
        name = lua_pushfstring(L, "=%s", name + 1);
    if (strchr(mode, 't'))
        mode = "t";
    else if (strchr(mode, 'b'))
        mode = "";
    int status = compile(L, &source, name, mode);
    orr_guard_poll(L);
    if (status != LUA_OK) {
        lua_pushnil(L);
        lua_insert(L, -2);
        return 2;
    }
    lua_pushvalue(L, environment);
    lua_setupvalue(L, -2, 1); /* Every chunk of text has _ENV. */
    return 1;
}
