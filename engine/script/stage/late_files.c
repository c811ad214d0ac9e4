#include "script/stage/late_files.h"
#include "script/stage/shallow_copy.h"
#include "script/vm/guard.h"
#include "world/hierarchy.h"
#include "world/merge.h"

/* Copies the running world, and the running objects that are in the definition. */
static int remember(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    size_t bytes = scripts->state->lua_bytes;
    OrrError err;
    if (!orr_vm_make_trials(scripts, &err) ||
        !orr_world_copy(scripts->trials[0], scripts->world, &err))
        orr_vm_raise(L, &err);
    lua_newtable(L);
    int before = lua_gettop(L), object = before + 2;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_COPIES);
    for (lua_pushnil(L); lua_next(L, before + 1); lua_settop(L, object)) {
        if (!lua_istable(L, -1))
            continue;
        lua_pushvalue(L, object);
        orr_copy_push(L, object, 0);
        lua_rawset(L, before);
    }
    lua_settop(L, before);
    lua_rawseti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_BEFORE_FILE);
    *(size_t *)lua_touserdata(L, 1) =
        scripts->state->lua_bytes - ORR_MIN(bytes, scripts->state->lua_bytes);
    return 0;
}

OrrDefining orr_late_file_begin(lua_State *L, OrrAssetId file, uint64_t serial) {
    OrrScripts *scripts = orr_vm(L);
    OrrStage *stage = orr_stage(scripts);
    size_t bytes = 0;
    if (!stage->has_definition || stage->defining)
        return (OrrDefining){0};
    if (!orr_vm_unlimited(L, remember, &bytes)) {
        orr_definition_forget(L);
        return (OrrDefining){0};
    }
    orr_guard_restart_deadline(scripts);
    scripts->state->engine_bytes += bytes;
    OrrDefining defining = orr_definition_begin(L);
    defining.serial = serial;
    defining.borrowed_bytes = bytes;
    defining.late = (OrrLateFile){file, stage->clock, stage->random};
    stage->plan = (OrrHandlePlan){.reserved = scripts->defined};
    return defining;
}

/* Three copies of one object, and a list of the values that definitions have gained. */
typedef struct Change {
    int defined, before, after, gained;
} Change;

/* Pops a key and a value into the definition. */
static void define(lua_State *L, Change change) {
    lua_pushvalue(L, -1);
    lua_rawseti(L, change.gained, (lua_Integer)lua_rawlen(L, change.gained) + 1);
    lua_rawset(L, change.defined);
}

static void define_change(lua_State *L, Change change, bool is_table) {
    /* The running list may have grown since set-up, so an appended item has another index there. */
    lua_Integer first = (lua_Integer)lua_rawlen(L, change.before) + 1;
    lua_Integer last = is_table ? (lua_Integer)lua_rawlen(L, change.after) : 0;
    for (lua_Integer i = first; i <= last; i++) {
        lua_pushinteger(L, (lua_Integer)lua_rawlen(L, change.defined) + 1);
        lua_rawgeti(L, change.after, i);
        lua_pushvalue(L, -1);
        lua_rawseti(L, change.before, i);
        define(L, change);
    }
    const int sides[] = {change.after, change.before};
    for (int side = 0, key = lua_gettop(L) + 1; side < 2; side++) {
        for (lua_pushnil(L); lua_next(L, sides[side]); lua_settop(L, key)) {
            lua_pushvalue(L, key);
            lua_rawget(L, sides[!side]);
            if (orr_same_value(L, -1, -2))
                continue;
            lua_pushvalue(L, key);
            lua_pushvalue(L, key + 1 + side);
            define(L, change);
        }
    }
}

/* Pushes the list of what the definitions gained. */
static int define_changed_objects(lua_State *L) {
    lua_newtable(L);
    int gained = lua_gettop(L), copies = gained + 1, object = gained + 3;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_COPIES);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_BEFORE_FILE);
    lua_pushboolean(L, false);
    lua_rawseti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_BEFORE_FILE);
    for (lua_pushnil(L); lua_next(L, copies + 1); lua_settop(L, object)) {
        lua_pushvalue(L, object);
        if (lua_rawget(L, copies) == LUA_TTABLE && orr_copy_push(L, object, 0))
            define_change(L, (Change){object + 2, object + 1, object + 3, gained},
                          lua_istable(L, object));
    }
    lua_settop(L, gained);
    return gained;
}

/* The entity of an entry, if the running world still has it. */
static bool is_running(const OrrWorldMerge *merge, const OrrJournalEntry *made) {
    return made->kind == ORR_MADE_ENTITY && made->is_kept &&
           orr_entity_is_alive(merge->new, made->entity);
}

static void define_entities(lua_State *L, size_t first_entry) {
    OrrScripts *scripts = orr_vm(L);
    const OrrStage *stage = orr_stage(scripts);
    OrrWorldMerge merge = {scripts->defined, scripts->trials[0], scripts->world};
    OrrError err;
    bool ok = orr_merge_entity(&merge, ORR_ROOT, &err);
    for (size_t i = 0; ok && i < stage->journal.count; i++) {
        const OrrJournalEntry *made = &stage->journal.items[i];
        if (is_running(&merge, made))
            ok = i < first_entry
                     ? orr_merge_entity(&merge, made->entity, &err)
                     : orr_world_clone_entity(merge.running, merge.new, made->entity, &err);
    }
    if (!ok)
        orr_vm_raise(L, &err);
    for (size_t i = 0; i < stage->journal.count; i++) {
        const OrrJournalEntry *made = &stage->journal.items[i];
        if (!is_running(&merge, made))
            continue;
        /* A parent that was spawned while running is left out. */
        OrrEntity parent = orr_entity_parent(merge.new, made->entity);
        if (i >= first_entry ||
            !orr_entity_equal(parent, orr_entity_parent(merge.old, made->entity)))
            orr_entity_set_parent(merge.running, made->entity, parent, false, &err);
    }
}

void orr_late_file_add(lua_State *L, OrrLateFile file, size_t first_entry) {
    OrrStage *stage = orr_stage(orr_vm(L));
    if (!ORR_HEAP_RESERVE(&orr_vm(L)->heap, stage->late_files, stage->late_files.count + 1))
        orr_vm_out_of_memory(L);
    stage->late_files.items[stage->late_files.count++] = file;
    for (size_t i = first_entry; i < stage->journal.count; i++)
        stage->journal.items[i].is_late = true;
}

static int define_file(lua_State *L) {
    OrrDefining *defining = lua_touserdata(L, 1);
    defining->roots = define_changed_objects(L);
    orr_definition_end(L, *defining);
    orr_late_file_add(L, defining->late, defining->first_entry);
    define_entities(L, defining->first_entry);
    return 0;
}

void orr_late_file_end(lua_State *L, OrrDefining defining) {
    OrrScripts *scripts = orr_vm(L);
    OrrVmState *state = scripts->state;
    if (!defining.late.file)
        return;
    state->stage->plan = (OrrHandlePlan){0};
    state->engine_bytes -= ORR_MIN(defining.borrowed_bytes, state->engine_bytes);
    if (!orr_vm_unlimited(L, define_file, &defining))
        orr_definition_forget(L);
    orr_world_reset(scripts->trials[0], &(OrrError){0});
    orr_guard_restart_deadline(scripts);
}
