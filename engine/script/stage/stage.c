#include "script/stage/stage.h"
#include "script/stage/definition.h"
#include "script/stage/external.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/stage/overrides.h"
#include "script/stage/spawn.h"
#include "script/trace/birthplaces.h"
#include "script/vm/collector.h"
#include "script/vm/guard.h"
#include "script/vm/problems.h"
#include "world/components.h"

enum { FIRST_LATE_ADDRESS = 0x800000 }; /* So that an edited set-up shows none that play has. */

OrrStageRef orr_stage_create(lua_State *L, OrrAssetId scene, OrrWorld *world) {
    OrrScripts *scripts = orr_vm(L);
    OrrStageRef ref = {.world = world, .first_table = lua_gettop(L) + 1};
    luaL_checkstack(L, 100, NULL);
    for (int key = ORR_REGISTRY_FILES; key < ORR_REGISTRY_END; key++)
        lua_newtable(L);
    OrrStage *stage = ref.stage = orr_heap_alloc(&scripts->heap, sizeof *stage);
    if (stage)
        *stage = (OrrStage){.clock.scale = 1,
                            .random = orr_random_seeded((uint64_t)scripts->desc.seed, 0),
                            .scene = scene,
                            .has_definition = scripts->defined != NULL};
    if (stage && ORR_HEAP_RESERVE(&scripts->heap, stage->instances, 1))
        stage->instances.items[stage->instances.count++] = (OrrScriptInstance){.actor.file = scene};
    else
        orr_vm_out_of_memory(L);
    return ref;
}

OrrStageRef orr_stage_current(lua_State *L) {
    OrrStageRef ref = {orr_stage(orr_vm(L)), orr_vm(L)->world, lua_gettop(L) + 1};
    for (int key = ORR_REGISTRY_FILES; key < ORR_REGISTRY_END; key++)
        lua_rawgeti(L, LUA_REGISTRYINDEX, key);
    return ref;
}

void orr_stage_enter(lua_State *L, const OrrStageRef *ref) {
    for (int key = ORR_REGISTRY_FILES; key < ORR_REGISTRY_END; key++) {
        lua_pushvalue(L, orr_stage_table(ref, key));
        lua_rawseti(L, LUA_REGISTRYINDEX, key);
    }
    orr_vm(L)->state->stage = ref->stage;
    orr_vm(L)->world = ref->world;
}

void orr_stage_free(OrrScripts *scripts, OrrStage *stage) {
    if (!stage)
        return;
    ORR_HEAP_RELEASE(&scripts->heap, stage->instances);
    ORR_HEAP_RELEASE(&scripts->heap, stage->first_instances);
    ORR_HEAP_RELEASE(&scripts->heap, stage->queues[0]);
    ORR_HEAP_RELEASE(&scripts->heap, stage->queues[1]);
    ORR_HEAP_RELEASE(&scripts->heap, stage->journal);
    ORR_HEAP_RELEASE(&scripts->heap, stage->sites);
    ORR_HEAP_RELEASE(&scripts->heap, stage->levels);
    ORR_HEAP_RELEASE(&scripts->heap, stage->scene_file.targets);
    orr_heap_free(&scripts->heap, stage, sizeof *stage);
}

static bool run_script(lua_State *L, OrrAssetId scene) {
    if (orr_files_load(L, scene, ORR_ROLE_SCENE))
        return orr_scene_call(L, orr_init_callback.name, 0);
    orr_problems_report_top(L);
    return false;
}

static bool report(OrrScripts *scripts, const OrrError *err) {
    orr_scripts_report(scripts, err);
    return false;
}

bool orr_stage_run_scene(lua_State *L) {
    OrrScripts *scripts = orr_vm(L);
    const OrrStage *stage = orr_stage(scripts);
    OrrError err;
    scripts->set_ups++;
    orr_guard_new_frame(scripts);
    if (stage->scene_file.file && !(orr_overrides_begin(L, &err) && orr_spawn_scene(L, &err)))
        return report(scripts, &err);
    return (!stage->scene || run_script(L, stage->scene)) &&
           (orr_overrides_apply(L, &err) || report(scripts, &err));
}

static void clear_world(lua_State *L, OrrWorld *world) {
    OrrError err;
    if (orr_vm(L)->keeper.is_kept) {
        orr_kept_reset(orr_vm(L), world);
        return;
    }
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
    OrrAssetId scene, scene_file;
    bool ok;
} SetUp;

static void set_up(lua_State *L, void *user) {
    SetUp *job = user;
    OrrScripts *scripts = orr_vm(L);
    OrrStage *previous = orr_stage(scripts);
    OrrStageRef fresh = orr_stage_create(L, job->scene, scripts->world);
    OrrStage *stage = fresh.stage;
    stage->tweak_file = stage->scene_file.file = job->scene_file;
    orr_stage_enter(L, &fresh);
    if (previous && previous->scene)
        orr_collector_collect(L); /* So that the old scene's memory is not held against the new. */
    orr_stage_free(scripts, previous);
    clear_world(L, scripts->world);
    orr_problems_clear(scripts);
    scripts->state->engine_bytes = 0;
    scripts->state->birthplaces.list.count = scripts->state->birthplaces.births.count = 0;
    orr_birthplaces_forget_chains(L);

    OrrDefining defining = orr_definition_begin(L);
    job->ok = orr_stage_run_scene(L);
    orr_definition_end(L, defining, 0, 0);
    stage->is_set_up = true;
    stage->last_address = ORR_MAX(stage->last_address, FIRST_LATE_ADDRESS);
    stage->next_timer_order = ORR_FIRST_LATE_NUMBER;
    scripts->world->state->next_serial =
        ORR_MAX(scripts->world->state->next_serial, ORR_FIRST_LATE_NUMBER);
    OrrError err;
    if (stage->has_definition && !orr_world_copy(scripts->defined, scripts->world, &err))
        orr_vm_raise(L, &err);
}

bool orr_scripts_set_up(OrrScripts *scripts, OrrAssetId scene, OrrAssetId scene_file) {
    SetUp job = {.scene = scene, .scene_file = scene_file};
    bool ok = orr_vm_run(scripts, set_up, &job) && job.ok;
    if (ok)
        scripts->standing_set_up = scripts->set_ups;
    return ok;
}

OrrSceneClock *orr_scripts_clock(OrrScripts *scripts) {
    return &orr_stage(scripts)->clock;
}

void orr_scripts_set_time_scale(OrrScripts *scripts, double scale) {
    orr_stage(scripts)->clock.scale = orr_stage(scripts)->chosen_scale = scale;
}
