#include "script/stage.h"
#include "script/files.h"
#include "script/guard.h"
#include "script/instances.h"
#include "script/problems.h"
#include "world/components.h"

#include <string.h>

OrrStage *orr_stage_begin(lua_State *L, OrrAssetId scene) {
    OrrScripts *scripts = orr_vm(L);
    for (int key = ORR_REGISTRY_FILES; key < ORR_REGISTRY_END; key++) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, key);
        lua_newtable(L);
        lua_rawseti(L, LUA_REGISTRYINDEX, key);
    }
    OrrStage *previous = orr_stage(scripts), *stage = orr_heap_alloc(&scripts->heap, sizeof *stage);
    if (stage)
        *stage = (OrrStage){.clock.scale = 1,
                            .random = orr_random_seeded((uint64_t)scripts->desc.seed, 0),
                            .scene = scene};
    if (!stage || !ORR_HEAP_RESERVE(&scripts->heap, stage->instances, 1)) {
        luaL_error(L, "not enough memory");
        return NULL;
    }
    stage->instances.items[stage->instances.count++] = (OrrInstance){.actor.file = scene};
    scripts->state->stage = stage;
    return previous;
}

void orr_stage_free(OrrScripts *scripts, OrrStage *stage) {
    if (!stage)
        return;
    ORR_HEAP_RELEASE(&scripts->heap, stage->instances);
    ORR_HEAP_RELEASE(&scripts->heap, stage->first_instances);
    ORR_HEAP_RELEASE(&scripts->heap, stage->queue);
    orr_heap_free(&scripts->heap, stage, sizeof *stage);
}

bool orr_stage_run_set_up(lua_State *L) {
    OrrStage *stage = orr_stage(orr_vm(L));
    bool ok = true;
    if (stage->scene) {
        ok = orr_files_load(L, stage->scene, ORR_ROLE_SCENE);
        if (ok)
            ok = orr_scene_call(L, orr_init_callback.name, 0);
        else
            orr_problems_report_top(L);
    }
    stage->is_set_up = true;
    return ok;
}

static void clear_world(lua_State *L, OrrWorld *world) {
    OrrError err;
    orr_entity_destroy(world, ORR_ROOT);
    world->state->next_serial = 0;
    for (OrrComponentId id = 0; id < world->pool_count; id++) {
        if (!world->pools[id].type->is_settings)
            continue;
        orr_component_remove(world, ORR_ROOT, id);
        if (!orr_component_add(world, ORR_ROOT, id, &err))
            orr_vm_raise(L, &err);
    }
}

typedef struct SetUp {
    OrrAssetId scene;
    bool ok;
} SetUp;

static void set_up(lua_State *L, void *user) {
    SetUp *job = user;
    OrrScripts *scripts = orr_vm(L);
    OrrStage *previous = orr_stage_begin(L, job->scene);
    lua_settop(L, 0);
    if (previous && previous->scene)
        lua_gc(L, LUA_GCCOLLECT); /* So that the old scene's memory is not held against the new. */
    orr_stage_free(scripts, previous);
    clear_world(L, scripts->world);
    orr_problems_clear(scripts);
    job->ok = orr_stage_run_set_up(L);
}

bool orr_scripts_set_up(OrrScripts *scripts, OrrAssetId scene) {
    SetUp job = {.scene = scene};
    orr_guard_new_frame(scripts);
    return orr_vm_run(scripts, set_up, &job) && job.ok;
}

OrrSceneClock *orr_scripts_clock(OrrScripts *scripts) {
    return &orr_stage(scripts)->clock;
}

void orr_stage_forget_definition(lua_State *L) {
    orr_vm(L)->state->engine_bytes = 0;
}
