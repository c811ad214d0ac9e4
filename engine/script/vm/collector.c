#include "script/vm/collector.h"
#include "script/vm/memory.h"
#include "script/vm/tables.h"

#include <string.h>

/* The age "touched", which only the generational mode gives. In either mode, the collector puts a
 * table of that age back on its list for the atomic phase. Sweeping clears it. */
enum { TOUCHED = 5 };

enum {
    LONGEST_STALL_US = 250000,
    FEW_PINS = 1000, /* Fewer cannot stall a cycle. */
};

static void touch(OrrLuaTable *table) {
    table->color = (uint8_t)((table->color & ~ORR_LUA_AGE) | TOUCHED);
}

void orr_collector_open(lua_State *L) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_METATABLES);
    orr_vm_make_weak(L, "k");
    orr_vm(L)->metatables = orr_lua_table(L, -1);
    orr_vm(L)->global = orr_lua_thread(L)->global;
    lua_pop(L, 1);
}

void orr_collector_add_metatable(lua_State *L, int index) {
    uint64_t *marks = orr_table_marks(L, index);
    if (*marks & ORR_MARK_METATABLE)
        return;
    OrrLuaTable *table = orr_lua_table(L, index);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_METATABLES);
    lua_pushvalue(L, index < 0 ? index - 1 : index);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    *marks |= ORR_MARK_METATABLE;
    touch(table);
    OrrLuaGlobal *global = orr_vm(L)->global;
    if (table->color & ORR_LUA_BLACK && global->phase < ORR_LUA_ATOMIC) { /* As a barrier does. */
        table->color &= (uint8_t)~ORR_LUA_BLACK;
        table->next_gray = global->gray_again;
        global->gray_again = table;
    }
}

/* No step crosses a pause, and the next is due only after an allocation, so none is missed. */
void orr_collector_prepare_cycle(OrrScripts *scripts) {
    OrrLuaTable *all = scripts->metatables;
    if (all->color & ORR_LUA_AGE) /* It has been done since the last sweep. */
        return;
    touch(all);
    for (size_t i = 0, count = orr_lua_node_count(all); i < count; i++)
        if (!orr_tag_is_nil(all->nodes[i].tag))
            touch(all->nodes[i].key.pointer);
}

static void spare(OrrLuaObject *object) {
    for (; object; object = object->next)
        object->color &= (uint8_t)~ORR_LUA_WHITES;
}

/* With nothing white, the passes end at once and the sweep frees nothing. The lists stand still in
 * the atomic phase, and whatever color the interrupted code goes on to write is not white. */
bool orr_collector_watch(OrrScripts *scripts, int64_t now_us) {
    OrrGuard *guard = &scripts->guard;
    const OrrLuaGlobal *global = scripts->global;
    if (!global || global->phase != ORR_LUA_ATOMIC || guard->atomic.white != global->white) {
        guard->atomic.white = global && global->phase == ORR_LUA_ATOMIC ? global->white : 0;
        guard->atomic.stall_us = 0;
    } else if (!global->gray) { /* Else it is marking, which takes linear time. */
        guard->atomic.stall_us += now_us - guard->atomic.last_ring_us;
    }
    guard->atomic.last_ring_us = now_us;
    if (!global || guard->atomic.stall_us < ORR_CLAMP(scripts->desc.time_limit_ms * 1000 / 8,
                                                      LONGEST_STALL_US / 10, LONGEST_STALL_US))
        return false;
    spare(global->objects);
    spare(global->finalizable);
    guard->atomic.white = 0;
    return guard->is_collector_stalled = true;
}

/* Pops it. */
static void pin_top(OrrWalk *walk) {
    OrrPinning *pinning = walk->user;
    orr_walk_reach(walk, -1);
    lua_rawseti(walk->L, pinning->pins, ++pinning->count);
}

/* The key and the value are on top. */
static void wait_for_key(lua_State *L, int waiting) {
    int key = lua_gettop(L) - 1, values = key + 2;
    if (orr_table_get(L, waiting, key) == LUA_TNIL) {
        lua_createtable(L, 1, 0);
        lua_replace(L, values);
        orr_table_put(L, waiting, key, values);
    }
    lua_pushvalue(L, key + 1);
    orr_list_append(L, values);
    lua_pop(L, 1);
}

static void visit_weak_table(OrrWalk *walk, int table, const char *mode) {
    lua_State *L = walk->L;
    const OrrPinning *pinning = walk->user;
    bool has_weak_keys = strchr(mode, 'k'), has_weak_values = strchr(mode, 'v');
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (!has_weak_keys)
            orr_walk_reach(walk, -2);
        if (has_weak_values || lua_type(L, -1) <= LUA_TSTRING)
            continue;
        if (lua_type(L, -2) > LUA_TSTRING && !orr_walk_has_reached(walk, -2)) {
            wait_for_key(L, pinning->waiting);
        } else {
            lua_pushvalue(L, -1);
            pin_top(walk);
        }
    }
    if (lua_getmetatable(L, table))
        orr_walk_reach(walk, -1);
}

static bool visit(OrrWalk *walk) {
    lua_State *L = walk->L;
    const OrrPinning *pinning = walk->user;
    int object = lua_gettop(L);
    if (orr_table_get(L, pinning->waiting, object) == LUA_TTABLE)
        for (lua_Integer i = 1; lua_rawgeti(L, object + 1, i) != LUA_TNIL; i++)
            pin_top(walk);
    const char *mode = orr_table_weakness(L, object);
    bool is_weak = strpbrk(mode, "kv");
    if (is_weak)
        visit_weak_table(walk, object, mode);
    lua_settop(L, object);
    return !is_weak;
}

OrrWalk orr_collector_begin_walk(lua_State *L, OrrPinning *pinning) {
    *pinning = (OrrPinning){.pins = orr_table_push_new(L)};
    pinning->waiting = orr_table_push_new(L);
    return orr_walk_begin(L, visit, pinning);
}

static int pin_live_values(lua_State *L) {
    OrrPinning pinning;
    OrrWalk walk = orr_collector_begin_walk(L, &pinning);
    walk.is_thorough = true;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_PINS);
    orr_walk_exclude(&walk, -1);
    orr_walk_reach_running(&walk);
    lua_pushvalue(L, LUA_REGISTRYINDEX);
    orr_walk_from(&walk);
    if (pinning.count < FEW_PINS)
        lua_newtable(L);
    else
        lua_pushvalue(L, pinning.pins);
    lua_rawseti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_PINS);
    return 0;
}

static void pin(lua_State *L) {
    bool was_collecting = lua_gc(L, LUA_GCISRUNNING);
    lua_gc(L, LUA_GCSTOP);
    orr_vm(L)->guard.is_collector_stalled = false;
    orr_vm_unlimited(L, pin_live_values, NULL, 0);
    if (was_collecting)
        lua_gc(L, LUA_GCRESTART);
}

static bool has_pins(lua_State *L) {
    if (!lua_checkstack(L, 1))
        return false;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_PINS);
    bool has_any = lua_rawlen(L, -1);
    lua_pop(L, 1);
    return has_any;
}

void orr_collector_collect(lua_State *L) {
    const OrrGuard *guard = &orr_vm(L)->guard;
    if (!guard->is_collector_stalled && !has_pins(L)) {
        lua_gc(L, LUA_GCCOLLECT);
        if (!guard->is_collector_stalled)
            return;
    }
    pin(L);
    lua_gc(L, LUA_GCCOLLECT);
}
