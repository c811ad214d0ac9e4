#include "script/vm/memory.h"
#include "script/lua54/collisions.h"
#include "script/vm/collector.h"
#include "script/vm/guard.h"
#include "script/vm/invoke.h"
#include "script/vm/sources.h"

#include <stdio.h>

static size_t limit_of(const OrrScripts *scripts) {
    return scripts->desc.memory_limit + scripts->state->engine_bytes;
}

/* Lua has loops of its own that meet no hook, as when string.pack pads. They grow a block, and so
 * can be ended here. */
static bool is_deaf_to_hooks(OrrScripts *scripts, size_t more) {
    enum { PATIENCE_RINGS = 2, LARGE = 64 * 1024 };
    return scripts->guard.overdue_rings > PATIENCE_RINGS && more >= LARGE &&
           orr_guard_check_time(scripts->running);
}

/* The engine's own work, between calls and while it judges, is not limited. */
static bool may_grow(OrrScripts *scripts, size_t size, size_t more) {
    OrrGuard *guard = &scripts->guard;
    size_t limit = limit_of(scripts), bytes = scripts->state->lua_bytes + more;
    if (ORR_LIKELY(scripts->global) && ORR_UNLIKELY(scripts->global->phase == ORR_LUA_PAUSE))
        orr_collector_prepare_cycle(scripts);
    if (ORR_LIKELY(bytes <= limit && !guard->refused_size && !guard->fail_countdown &&
                   !guard->overdue_rings))
        return true;
    /* Lua mostly answers a refusal by collecting at once, wherever it is, and asking again. Before
     * 5.4.8 that can free a table that is in use, so the second request is refused too, and Lua
     * unwinds without touching anything. A string buffer does not ask again. */
    bool is_second_request = size == guard->refused_size;
    guard->refused_size = 0;
    if (!scripts->depth || guard->is_unlimited)
        return true;
    if (is_second_request)
        return false;
    bool is_refused = more > limit || bytes > limit + limit / 2 ||
                      (guard->fail_countdown && --guard->fail_countdown == 0) ||
                      is_deaf_to_hooks(scripts, more);
    if (is_refused) {
        guard->refused_size = size;
        orr_guard_place(scripts->running, guard->refused_place, sizeof guard->refused_place);
        scripts->unrepeatable_events++;
    } else if (bytes > limit && !guard->is_over_memory) {
        guard->is_over_memory = true;
        orr_guard_request_interrupt(scripts);
    }
    return !is_refused;
}

__attribute__((noinline)) static bool may_rehash(OrrScripts *scripts, size_t size) {
    lua_State *L = scripts->running;
    if (!scripts->depth || scripts->guard.is_unlimited ||
        !orr_guard_check_budget(L, orr_collisions_foresee(L, size),
                                "growing a table whose keys collide"))
        return true;
    scripts->guard.refused_size = size;
    return false;
}

/* Objects with an identity get their serial number in a word before their block. Other blocks are
 * aligned to 16, so the address tells which is which. */
void *orr_memory_allocate(void *user, void *block, size_t old_size, size_t size) {
    OrrScripts *scripts = user;
    OrrVmState *state = scripts->state;
    if (size == 0) {
        if (block) {
            size_t header = (uintptr_t)block & sizeof(uint64_t);
            orr_heap_free(&scripts->heap, (char *)block - header, old_size + header);
            state->lua_bytes -= old_size;
        }
        return NULL;
    }
    if (block) { /* Lua never resizes an object, so this has no header. */
        if (size > old_size && !may_grow(scripts, size, size - old_size))
            return NULL;
        block = orr_heap_resize(&scripts->heap, block, old_size, size);
        state->lua_bytes += block ? size - old_size : 0;
        return block;
    }
    if (!may_grow(scripts, size, size) ||
        (ORR_UNLIKELY(orr_is_large_hash_part(size)) && !old_size && !may_rehash(scripts, size)))
        return NULL;
    bool has_identity = old_size >= LUA_TTABLE && old_size <= LUA_TTHREAD; /* Here it is a type. */
    uint64_t *fresh = orr_heap_alloc(&scripts->heap, size + (has_identity ? sizeof *fresh : 0));
    if (!fresh)
        return NULL;
    state->lua_bytes += size;
    if (has_identity)
        *fresh++ = ++state->next_serial;
    return fresh;
}

void orr_scripts_fail_allocation(OrrScripts *scripts, size_t nth) {
    scripts->guard.fail_countdown = nth;
}

void orr_memory_explain(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    OrrGuard *guard = &scripts->guard;
    char place[sizeof guard->refused_place], message[512];
    snprintf(place, sizeof place, "%s: ", orr_files_name(scripts, orr_invoke_actor(scripts).file));
    snprintf(message, sizeof message, "%s" ORR_OVER_MEMORY_LIMIT,
             guard->refused_place[0] ? guard->refused_place : place,
             scripts->desc.memory_limit / ORR_MB);
    orr_vm_replace_error(L, message);
}

void orr_memory_enforce(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    size_t limit = limit_of(scripts);
    orr_collector_collect(L);
    /* With less than this to spare, the scene would do little but collect garbage. */
    if (scripts->state->lua_bytes > limit - scripts->desc.memory_limit / 16 &&
        lua_checkstack(L, 2)) {
        lua_pushcfunction(L, scripts->hooks.blame_memory);
        if (lua_pcall(L, 0, 0, 0) != LUA_OK)
            lua_pop(L, 1);
        orr_collector_collect(L);
    } else {
        scripts->guard.suspect = 0;
    }
    scripts->guard.is_over_memory = false;
}
