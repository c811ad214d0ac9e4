#include "script/reload/late.h"
#include "script/reload/renames.h"
#include "script/stage/definition.h"
#include "script/stage/external.h"
#include "script/stage/files.h"
#include "script/stage/level_settings.h"
#include "script/stage/substreams.h"
#include "script/stage/timers.h"
#include "script/stage/tweaks.h"
#include "script/vm/guard.h"
#include "script/vm/problems.h"

#include <stdlib.h>
#include <string.h>

/* The set-up may no longer attach a script that late instances still run. */
static void load_files_of_late_instances(const OrrReload *reload) {
    lua_State *L = reload->L;
    int records = orr_stage_table(&reload->running, ORR_REGISTRY_RECORDS), key = lua_gettop(L) + 1;
    OrrStage *stage = orr_stage(orr_vm(L));
    OrrRandom random = stage->random;
    for (lua_pushnil(L); lua_next(L, records); lua_settop(L, key)) {
        const OrrRecord *record = lua_touserdata(L, -1);
        if (record->kind == ORR_RECORD_INSTANCE &&
            lua_rawgeti(L, records, record->actor.file) == LUA_TNIL &&
            !orr_files_load(L, record->actor.file, ORR_ROLE_ENTITY))
            orr_problems_report_top(L);
        stage->random = random;
    }
}

/* Among kept entities, the second trial world remembers how the set-up found them. */
static bool prepare_world(const OrrReload *reload, OrrError *err) {
    const OrrScripts *scripts = orr_vm(reload->L);
    if (!scripts->keeper.is_kept)
        return orr_world_reset(scripts->trials[0], err);
    if (!orr_world_copy(scripts->trials[0], reload->running.world, err))
        return false;
    orr_kept_reset(scripts, scripts->trials[0]);
    return orr_world_copy(scripts->trials[1], scripts->trials[0], err);
}

static bool run_set_up(void *user, OrrHandlePlan plan, OrrStageRef *out) {
    OrrReload *reload = user;
    lua_State *L = reload->L;
    OrrScripts *scripts = orr_vm(L);
    const OrrStage *running = reload->running.stage;
    OrrError err;
    if (!prepare_world(reload, &err))
        orr_vm_raise(L, &err);
    *out = orr_stage_create(L, running->scene, scripts->trials[0]);
    out->stage->plan = plan;
    out->stage->tweak_file = running->tweak_file;
    out->stage->scene_file =
        (OrrSceneFile){running->scene_file.file, .old_targets = running->scene_file.targets.items,
                       .old_target_count = running->scene_file.targets.count};
    out->stage->running = running;
    orr_stage_enter(L, out);
    reload->desc->on_step(reload->desc->user, ORR_RELOAD_SET_UP);

    size_t others = scripts->state->engine_bytes = scripts->state->lua_bytes;
    OrrDefining defining = orr_definition_begin(L);
    lua_gc(L, LUA_GCRESTART);
    bool ok = orr_stage_run_scene(L);
    if (ok)
        load_files_of_late_instances(reload);
    lua_gc(L, LUA_GCSTOP); /* From here to the end, nearly all that is made is kept. */
    orr_reload_unload_gone_levels(reload, scripts->defined);
    orr_definition_end(L, defining, 0, 0);
    reload->definition_bytes =
        scripts->state->engine_bytes - ORR_MIN(others, scripts->state->engine_bytes);
    orr_stage_enter(L, &reload->running);
    return ok && !scripts->state->problems.count && out->stage->has_definition;
}

/* A file of the old set-up that the new one does not load goes. A late file that it does load
 * becomes one of its own. */
static void settle_files(const OrrComparison *comparison, OrrLate *late) {
    lua_State *L = comparison->reload->L;
    int files = orr_stage_table(&comparison->old, ORR_REGISTRY_FILES), file = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, files); lua_settop(L, file)) {
        bool is_late =
            orr_table_has(L, orr_stage_table(&comparison->old, ORR_REGISTRY_RECORDS), file);
        bool is_loaded =
            orr_table_has(L, orr_stage_table(&comparison->new, ORR_REGISTRY_FILES), file);
        if (is_late && is_loaded)
            orr_late_promote_file(late, (OrrAssetId)lua_tointeger(L, file));
        else if (!is_late && !is_loaded)
            orr_table_remove(L, files, file);
    }
}

static void take_definition(OrrReload *reload, const OrrStageRef *from) {
    lua_State *L = reload->L;
    OrrStage *stage = reload->running.stage, *new = from->stage;
    OrrError err;
    if (!orr_world_copy(orr_vm(L)->defined, from->world, &err))
        orr_vm_raise(L, &err);
    if (memcmp(&stage->random, &stage->defined_random, sizeof stage->random) == 0)
        stage->random = new->defined_random;
    if (new->defined_scale != stage->defined_scale) {
        *orr_level_settings_scale_below_late(stage) = new->defined_scale;
        orr_summary_note(&reload->summary, ORR_CHANGED, "TimeScale");
    }
    stage->defined_random = new->defined_random;
    stage->defined_scale = new->defined_scale;
    ORR_SWAP(stage->journal, new->journal);
    ORR_SWAP(stage->sites, new->sites);
    ORR_SWAP(stage->scene_file.targets, new->scene_file.targets);
    for (int key = ORR_REGISTRY_MADE; key <= ORR_REGISTRY_COPIES; key++)
        lua_copy(L, orr_stage_table(from, key), orr_stage_table(&reload->running, key));
    orr_stage_enter(L, &reload->running);
    orr_tweaks_take(L, from);
    orr_stage_free(orr_vm(L), new);
}

static void resume_everything(lua_State *L, OrrStage *stage) {
    for (size_t i = 0; i < stage->instances.count; i++) {
        OrrScriptInstance *instance = &stage->instances.items[i];
        if (instance->state == ORR_INSTANCE_PAUSED)
            instance->state = ORR_INSTANCE_RUNNING;
        for (OrrTimer *timer = instance->timers, *next; timer; timer = next) {
            next = timer->next;
            orr_timer_release(L, timer);
        }
    }
}

/* `closures` gets the functions that neither definition has. */
static bool merge_set_up(OrrReload *reload, OrrLate *late, int closures) {
    OrrComparison comparison = {.reload = reload, .old = reload->running};
    comparison.old.world = orr_vm(reload->L)->defined;
    if (!orr_reload_define(&comparison, run_set_up, reload))
        return false;
    settle_files(&comparison, late);
    orr_rename_fields_everywhere(reload);
    orr_reload_merge_entities(&comparison, 0);
    OrrPairing pairing = {reload,
                          orr_stage_table(&comparison.old, ORR_REGISTRY_COPIES),
                          orr_stage_table(&comparison.new, ORR_REGISTRY_COPIES),
                          comparison.new.world,
                          .pairs_leftovers = true,
                          .closures = reload->scripts.count ? closures : 0};
    orr_pairing_begin(&pairing);
    orr_reload_merge_scripts(&comparison, &pairing);
    orr_pairing_finish(&pairing);
    orr_reload_merge_settings(&comparison);
    orr_reload_merge_values(&comparison, &pairing, 0);
    take_definition(reload, &comparison.new);
    return true;
}

/* The old code of late set-ups runs first, while it is still in place. */
static bool merge(OrrReload *reload) {
    lua_State *L = reload->L;
    int closures = orr_table_push_new(L);
    OrrLate late;
    orr_tweaks_drop_unnamed(L, reload->desc);
    orr_renames_find(reload);
    orr_reload_warn_of_unreached(reload);
    orr_reload_follow_birthplaces(reload);
    lua_gc(L, LUA_GCSTOP);
    reload->desc->on_step(reload->desc->user, ORR_RELOAD_OLD_INITS);
    orr_late_try_old(reload, &late);
    if (!merge_set_up(reload, &late, closures))
        return false;
    reload->desc->on_step(reload->desc->user, ORR_RELOAD_NEW_INITS);
    if (!orr_late_merge(&late, closures))
        return false;
    resume_everything(L, reload->running.stage);
    orr_summary_write(&reload->summary, reload->desc->summary);
    return true;
}

typedef struct Job {
    OrrReload reload;
    OrrSubstreams substreams;
    bool ok;
} Job;

/* A scene that has not run keeps none of its set-up's, since it must equal a cold start. */
static void gather_substreams(const OrrReload *reload, OrrSubstreams *substreams) {
    lua_State *L = reload->L;
    const OrrStage *stage = reload->running.stage;
    for (size_t i = 0; stage->clock.frame > 0 && i < stage->journal.count; i++)
        if (stage->journal.items[i].kind == ORR_MADE_INSTANCE)
            orr_substreams_add(substreams, &stage->journal.items[i].substream);
    int records = orr_stage_table(&reload->running, ORR_REGISTRY_RECORDS);
    int key = lua_gettop(L) + 1, parts = key + 2;
    for (lua_pushnil(L); lua_next(L, records); lua_settop(L, key)) {
        orr_substreams_add(substreams, &((const OrrRecord *)lua_touserdata(L, -1))->substream);
        bool has_parts = lua_getiuservalue(L, -1, ORR_RECORD_SUBSTREAMS) == LUA_TTABLE;
        for (lua_Integer i = 1; has_parts && lua_rawgeti(L, parts, i) != LUA_TNIL;
             i++, lua_pop(L, 1))
            orr_substreams_add(substreams, lua_touserdata(L, -1));
    }
}

static void run_reload(lua_State *L, void *user) {
    Job *job = user;
    job->reload.L = L;
    job->reload.running = orr_stage_current(L);
    job->reload.held = orr_table_push_new(L);
    orr_problems_clear(orr_vm(L));
    orr_reload_read_scripts(&job->reload);
    gather_substreams(&job->reload, &job->substreams);
    if (!(job->ok = merge(&job->reload)))
        return;
    lua_settop(L, 0);
    lua_gc(L, LUA_GCRESTART);
    orr_files_collect(L);
    orr_vm(L)->state->engine_bytes = job->reload.definition_bytes;
}

bool orr_scripts_can_reload(const OrrScripts *scripts) {
    return orr_stage(scripts)->has_definition && orr_stage(scripts)->scene;
}

static void free_job(OrrScripts *scripts, Job *job) {
    orr_substreams_free(&job->substreams);
    orr_reload_free_scripts(&job->reload);
    free(job->reload.renames.items);
    free(job->reload.records_by_age.items);
    free(job->reload.sort_spare.items);
    for (size_t i = 0; i < ORR_COUNT(job->reload.maps); i++)
        orr_map_free(&job->reload.maps[i]);
    for (size_t i = 0; i < ORR_COUNT(scripts->trials); i++)
        if (scripts->trials[i])
            orr_world_reset(scripts->trials[i], &(OrrError){0});
}

bool orr_scripts_reload(OrrScripts *scripts, const OrrReloadDesc *desc) {
    OrrError err;
    if (!orr_vm_make_world(scripts, &scripts->trials[0], &err) ||
        (scripts->keeper.is_kept && !orr_vm_make_world(scripts, &scripts->trials[1], &err))) {
        orr_scripts_report(scripts, &err);
        return false;
    }
    Job job = {.reload.desc = desc};
    scripts->is_reloading = true;
    scripts->substreams = &job.substreams;
    bool ok = orr_vm_run(scripts, run_reload, &job) && job.ok;
    scripts->is_reloading = false;
    scripts->substreams = NULL;
    scripts->world = scripts->desc.world;
    free_job(scripts, &job);
    if (!ok)
        return false;
    desc->on_step(desc->user, ORR_RELOAD_MERGED);
    orr_guard_new_frame(scripts);
    orr_scripts_notify(scripts, &orr_reload_callback, NULL, ORR_ROOT);
    if (!scripts->state->problems.count)
        scripts->standing_set_up = scripts->set_ups;
    return !scripts->state->problems.count;
}

OrrScriptUse orr_scripts_use_file(OrrScripts *scripts, OrrAssetId file) {
    const OrrStage *stage = orr_stage(scripts);
    OrrScriptUse use = ORR_USED_BY_NONE;
    for (size_t i = 1; i < stage->instances.count; i++) {
        const OrrScriptInstance *instance = &stage->instances.items[i];
        if (instance->state != ORR_INSTANCE_GONE && instance->actor.file == file)
            use = ORR_MAX(use, instance->is_level ? ORR_USED_BY_LEVEL : ORR_USED_BY_ENTITY);
    }
    return file == stage->scene || file == stage->scene_file.file ? ORR_USED_BY_SCENE : use;
}
