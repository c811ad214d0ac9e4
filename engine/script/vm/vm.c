#include "script/vm/vm.h"
#include "script/vm/guard.h"
#include "script/vm/memory.h"
#include "script/vm/problems.h"
#include "script/vm/tables.h"

#include <stdio.h>
#include <stdlib.h>

uint64_t orr_vm_serial(lua_State *L, int index) {
    const char *start = lua_topointer(L, index);
    switch (lua_type(L, index)) {
    case LUA_TFUNCTION:
        if ((size_t)(start - (const char *)orr_vm(L)->heap.blocks.base) >=
            orr_vm(L)->heap.blocks.used)
            return 0; /* A bare C function is no object. */
        break;
    case LUA_TTABLE:
        break;
    case LUA_TTHREAD:
        start = lua_getextraspace(lua_tothread(L, index));
        break;
    case LUA_TUSERDATA:
        return ((const OrrObject *)start)->serial;
    default:
        return 0;
    }
    return ((const uint64_t *)start)[-1] & ~ORR_MARKS;
}

typedef struct Work {
    void (*function)(lua_State *L, void *user);
    void *user;
} Work;

static int do_work(lua_State *L) {
    const Work *work = lua_touserdata(L, 1);
    lua_settop(L, 0);
    luaL_checkstack(L, 100, NULL);
    work->function(L, work->user);
    return 0;
}

bool orr_vm_run(OrrScripts *scripts, void (*work)(lua_State *L, void *user), void *user) {
    lua_State *L = scripts->running;
    size_t scratch = scripts->scratch.used;
    if (!lua_checkstack(L, 2))
        return false;
    lua_pushcfunction(L, do_work);
    lua_pushlightuserdata(L, &(Work){work, user});
    if (scripts->runs++ == 0)
        orr_guard_begin(scripts);
    bool ok = lua_pcall(L, 1, 0, 0) == LUA_OK;
    if (--scripts->runs == 0) {
        orr_guard_end(scripts);
        scripts->hooks.drop_records(scripts);
    }
    if (!ok)
        orr_problems_report_top(L);
    orr_arena_resize(&scripts->scratch, scratch);
    if (scripts->depth == 0)
        orr_arena_trim(&scripts->scratch, 8 * ORR_MB);
    return ok;
}

bool orr_scripts_are_running(const OrrScripts *scripts) {
    return scripts->runs > 0;
}

void *orr_scratch(OrrScripts *scripts, size_t count, size_t size, OrrError *err) {
    size_t bytes;
    void *block = __builtin_mul_overflow(count, size, &bytes)
                      ? NULL
                      : orr_arena_push(&scripts->scratch, bytes);
    if (!block)
        orr_error_set(err, ORR_ERROR_LIMIT, "that is over the limit of %zu MB for one call",
                      scripts->scratch.reserved / ORR_MB);
    return block;
}

bool orr_vm_unlimited(lua_State *L, lua_CFunction function, void *user, int result_count) {
    OrrGuard *guard = &orr_vm(L)->guard;
    if (!lua_checkstack(L, 2))
        return false;
    bool was_judging = guard->is_unlimited;
    guard->is_unlimited = true;
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, user);
    bool ok = lua_pcall(L, 1, result_count, 0) == LUA_OK;
    lua_pop(L, ok ? 0 : 1);
    guard->is_unlimited = was_judging;
    return ok;
}

void orr_vm_out_of_memory(lua_State *L) {
    luaL_error(L, "not enough memory");
    abort(); /* Not reached. */
}

int orr_vm_place(lua_State *L, char *out, size_t size) {
    lua_Debug frame;
    out[0] = '\0';
    for (int level = 0; level < 16 && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.currentline > 0)
            return snprintf(out, size, "%s:%d: ", frame.short_src, frame.currentline);
    }
    return 0;
}

static int push_text(lua_State *L) {
    lua_pushstring(L, lua_touserdata(L, 1));
    return 1;
}

void orr_vm_replace_error(lua_State *L, const char *message) {
    if (orr_vm_unlimited(L, push_text, (void *)message, 1))
        lua_remove(L, -2);
}

int orr_vm_raise(lua_State *L, const OrrError *err) {
    char place[LUA_IDSIZE + 16] = "";
    orr_guard_poll(L);
    if (err->code != ORR_ERROR_SCRIPT) /* Which names its own place. */
        orr_vm_place(L, place, sizeof place);
    lua_pushfstring(L, "%s%s", place, err->message);
    lua_error(L);
    __builtin_unreachable();
}

bool orr_vm_step_to_parent(lua_State *L) {
    int type = luaL_getmetafield(L, -1, "__index");
    if (type == LUA_TTABLE)
        lua_remove(L, -2);
    else
        lua_pop(L, type == LUA_TNIL ? 1 : 2);
    return type == LUA_TTABLE;
}

int orr_vm_get_inherited(lua_State *L, int table, const char *name) {
    lua_pushvalue(L, table);
    for (int steps = 0; steps < 100; steps++) {
        lua_pushstring(L, name);
        if (lua_rawget(L, -2) != LUA_TNIL) {
            lua_remove(L, -2);
            return lua_type(L, -1);
        }
        lua_pop(L, 1);
        if (!orr_vm_step_to_parent(L)) {
            lua_pushnil(L);
            return LUA_TNIL;
        }
    }
    lua_pop(L, 1);
    lua_pushnil(L);
    return LUA_TNIL;
}

void orr_vm_copy_table_with_room(lua_State *L, int table, int room) {
    table = lua_absindex(L, table);
    int length = (int)lua_rawlen(L, table), count = (int)orr_table_count(L, table);
    length = ORR_CLAMP(length, 0, count);
    lua_createtable(L, length, (count - length) * room);
    orr_table_put_all(L, lua_gettop(L), table);
}

void orr_vm_copy_table(lua_State *L, int table) {
    enum { SMALL = 1024 }; /* A larger one may have been emptied since it grew. */
    const OrrLuaTable *from = orr_lua_table(L, table);
    if (orr_lua_table_room(from) > SMALL || !orr_lua_push_clone(L, from))
        orr_vm_copy_table_with_room(L, table, 1);
}

void orr_vm_empty_table(lua_State *L, int table) {
    if (!lua_istable(L, table))
        return;
    table = lua_absindex(L, table);
    for (lua_pushnil(L); lua_next(L, table); lua_rawset(L, table)) {
        lua_copy(L, -2, -1);
        lua_pushnil(L);
    }
}

void orr_vm_make_weak(lua_State *L, const char *mode) {
    lua_createtable(L, 0, 1);
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

bool orr_vm_make_world(const OrrScripts *scripts, OrrWorld **world, OrrError *err) {
    const OrrRegistry *registry = scripts->desc.registry;
    return *world || (*world = orr_world_create(registry->components.items,
                                                registry->components.count, NULL, err));
}
