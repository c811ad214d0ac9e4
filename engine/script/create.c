/* Making and destroying the scripts' state, with every layer of this module wired into it. */
#include "core/system.h"
#include "script/bind/bridge.h"
#include "script/lint/error_hints.h"
#include "script/memory_blame.h"
#include "script/sandbox/library.h"
#include "script/stage/instances.h"
#include "script/stage/records.h"
#include "script/stage/timers.h"
#include "script/vm/collector.h"
#include "script/vm/guard.h"
#include "script/vm/memory.h"

#include <stdlib.h>

/* Room beyond the script's limit, for fragmentation, instances and the engine's own work. */
#define HEAP_RESERVE(limit) ((limit)*4 + orr_arena_scale(1024 * ORR_MB))
#define SCRATCH_RESERVE ORR_MIN(1024 * ORR_MB, orr_arena_scale(4096 * ORR_MB))

enum { ADDRESSES_FOR_A_BYTE = 48 }; /* Of the memory limit. A process may have several heaps. */
enum { GC_PAUSE_PERCENT = 100, GC_STEP_MULTIPLIER = 1 };

static void open_state(lua_State *L, void *is_foreign) {
    if ((*(bool *)is_foreign = !orr_layout_check(L, &orr_vm(L)->heap.blocks)))
        return;
    for (int key = ORR_REGISTRY_GLOBALS; key < ORR_REGISTRY_END; key++) {
        lua_newtable(L);
        lua_rawseti(L, LUA_REGISTRYINDEX, key);
    }
    /* Lua's own pace does most of a collection in one frame. This one does a little in each, at the
     * same cost for each byte allocated. */
    lua_gc(L, LUA_GCINC, GC_PAUSE_PERCENT, GC_STEP_MULTIPLIER, 0);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_ADDRESSES);
    orr_vm_make_weak(L, "k");
    orr_collector_open(L);
    orr_guard_open(L);
    orr_library_open(L);
    orr_bridge_open(L);
    orr_trace_open(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_INTERNALS);
    lua_pushnil(L);
    lua_pushcclosure(L, orr_record_object, 1);
    lua_setfield(L, -2, "constructing");
    lua_pushcfunction(L, orr_task_time);
    lua_setfield(L, -2, "taskTime");
    const OrrModule *internals = &orr_vm(L)->desc.internals;
    for (const OrrFunction *const *at = internals->functions; at && *at; at++) {
        orr_push_function(L, *at, &(OrrItem){.user = internals->user}, NULL);
        lua_setfield(L, -2, (*at)->name);
    }
    orr_vm(L)->state->library_serial = orr_vm(L)->state->next_serial;
}

OrrScripts *orr_scripts_create(const OrrScriptsDesc *desc, OrrError *err) {
    OrrScripts *scripts = orr_alloc(1, sizeof *scripts);
    bool is_foreign = false;
    scripts->desc = *desc;
    if (orr_address_space_limit() / ADDRESSES_FOR_A_BYTE < desc->memory_limit)
        scripts->desc.memory_limit = orr_address_space_limit() / ADDRESSES_FOR_A_BYTE;
    scripts->world = desc->world;
    scripts->hooks = (OrrVmHooks){orr_describe_value, orr_hint_for_error, orr_instances_stop,
                                  orr_memory_blame,   orr_trace_hook,     orr_records_drop};
    if (desc->is_reloadable && !(orr_vm_make_world(scripts, &scripts->defined, err) &&
                                 orr_vm_make_world(scripts, &scripts->base, err)))
        goto failed;
    if (!orr_guard_init(scripts, err) ||
        !orr_heap_init(&scripts->heap, HEAP_RESERVE(scripts->desc.memory_limit), err) ||
        !orr_arena_init(&scripts->state_arena, sizeof(OrrVmState), err) ||
        !orr_arena_init(&scripts->scratch, SCRATCH_RESERVE, err))
        goto failed;
    if ((scripts->state = orr_arena_push(&scripts->state_arena, sizeof(OrrVmState))) &&
        (scripts->running = scripts->main = lua_newstate(orr_memory_allocate, scripts))) {
        *(OrrScripts **)lua_getextraspace(scripts->main) = scripts;
        if (orr_vm_run(scripts, open_state, &is_foreign) && !is_foreign &&
            orr_scripts_set_up(scripts, 0, 0))
            return scripts;
    }
    if (is_foreign)
        orr_error_set(err, ORR_ERROR_SYSTEM,
                      "the sandbox cannot guard this Lua library: use a stock Lua 5.4, from 5.4.4");
    else
        orr_error_set(err, ORR_ERROR_LIMIT, "there is not enough memory to start Lua");
failed:
    orr_scripts_destroy(scripts);
    return NULL;
}

void orr_scripts_destroy(OrrScripts *scripts) {
    if (!scripts)
        return;
    orr_heap_destroy(&scripts->heap); /* No lua_close: nothing in the heap owns anything else. */
    orr_arena_free(&scripts->state_arena);
    orr_arena_free(&scripts->scratch);
    orr_world_destroy(scripts->defined);
    orr_world_destroy(scripts->base);
    for (size_t i = 0; i < ORR_COUNT(scripts->trials); i++)
        orr_world_destroy(scripts->trials[i]);
    orr_world_destroy(scripts->shown_level.base);
    orr_world_destroy(scripts->shown_level.defined);
    orr_map_free(&scripts->trace.latest);
    orr_map_free(&scripts->trace.summed);
    free(scripts->trace.lasting.items);
    orr_alarm_free(&scripts->guard.alarm);
    orr_text_free(&scripts->host_string);
    orr_text_free(&scripts->text);
    free(scripts);
}

void orr_scripts_list_arenas(OrrScripts *scripts, OrrArenaList *list) {
    orr_arena_list_add(list, &scripts->state_arena);
    orr_heap_list_arenas(&scripts->heap, list);
    if (scripts->defined) {
        orr_world_list_arenas(scripts->defined, list);
        orr_world_list_arenas(scripts->base, list);
    }
}
