#include "script/reload/reload.h"
#include "core/hash.h"
#include "script/lua54/code_hash.h"
#include "script/stage/definition.h"
#include "script/stage/external.h"
#include "script/stage/files.h"
#include "script/stage/late_files.h"
#include "script/stage/spawn_records.h"
#include "script/stage/substreams.h"
#include "script/stage/timers.h"
#include "script/vm/guard.h"
#include "script/vm/problems.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PASSES = 3 };

void *orr_reload_alloc(const OrrReload *reload, size_t count, size_t size) {
    OrrError err;
    void *block = orr_scratch(orr_vm(reload->L), count, size, &err);
    if (!block)
        orr_vm_raise(reload->L, &err);
    return block;
}

static const OrrEdit *edit_of(const OrrReload *reload, OrrAssetId file) {
    for (size_t i = 0; i < reload->desc->edit_count; i++)
        if (reload->desc->edits[i].file == file)
            return &reload->desc->edits[i];
    return NULL;
}

static const char *text_of(const OrrReload *reload, OrrAssetId file) {
    return (const char *)orr_assets_get(orr_vm(reload->L)->desc.assets, file)->bytes.data;
}

uint32_t orr_reload_follow(const OrrReload *reload, OrrCallSite site) {
    const OrrEdit *edit = edit_of(reload, site.file);
    if (!edit || !edit->before)
        return site.line;
    OrrLineMap *map = &reload->line_maps[edit - reload->desc->edits];
    if (!map->lines)
        *map = orr_lines_follow((const char *)edit->before->bytes.data, text_of(reload, site.file));
    return orr_line_map_get(map, site.line);
}

static uint64_t hash_function(lua_State *L, int function, OrrHashedFunction *last) {
    lua_Debug info;
    lua_pushvalue(L, function);
    lua_getinfo(L, ">S", &info);
    /* Ten thousand instances' tasks have one function. Only a short one can share its lines. */
    if (last->source == info.source && last->first_line == info.linedefined &&
        last->last_line == info.lastlinedefined && info.linedefined != info.lastlinedefined)
        return last->hash;
    lua_pushvalue(L, function);
    uint64_t hash = lua_iscfunction(L, -1) ? 0 : orr_hash_code(L, &orr_vm(L)->text);
    const char *name;
    for (int i = 1; (name = lua_getupvalue(L, function, i)); i++, lua_pop(L, 1))
        hash = orr_hash_string(hash, name);
    lua_pop(L, 1);
    *last = (OrrHashedFunction){info.source, info.linedefined, info.lastlinedefined, hash};
    return hash;
}

bool orr_reload_function_was_edited(OrrReload *reload, int old_function, int new_function) {
    return hash_function(reload->L, old_function, &reload->last_hashed[0]) !=
           hash_function(reload->L, new_function, &reload->last_hashed[1]);
}

static bool is_fresh(const OrrComparison *comparison, OrrEntity entity) {
    const OrrWorld *running = comparison->reload->running.world;
    return orr_entity_equal(entity, orr_entity_next_at(running, entity.index)) &&
           !orr_entity_is_alive(comparison->old.world, entity);
}

/* Plans the handles that the new journal's entities should have had, and tells whether they did. */
static bool plan_handles(const OrrComparison *comparison, OrrHandlePlan *plan) {
    const OrrStage *stage = comparison->new.stage;
    const uint32_t *partners = orr_reload_match(comparison, ORR_MADE_ENTITY);
    OrrEntity *handles =
        orr_reload_alloc(comparison->reload, stage->journal.count, sizeof *handles);
    bool were_right = true;
    plan->handles = handles;
    plan->count = 0;
    for (size_t i = 0; i < stage->journal.count; i++) {
        const OrrJournalEntry *made = &stage->journal.items[i];
        if (made->kind != ORR_MADE_ENTITY)
            continue;
        if (made->is_kept && partners[i]) {
            handles[plan->count] = comparison->old.stage->journal.items[partners[i] - 1].entity;
            were_right &= orr_entity_equal(handles[plan->count], made->entity);
        } else if (made->is_kept) {
            were_right &= is_fresh(comparison, made->entity);
        }
        plan->count++;
    }
    return were_right;
}

/* Scripts hold handles as plain values, so an entity must have the right one from the moment that
 * it is made, which is before it can be matched. Most edits make the same entities in the same
 * order, so that is tried first; after the others, the set-up runs again. */
bool orr_reload_define(OrrComparison *comparison, OrrDefine *run, void *user) {
    OrrReload *reload = comparison->reload;
    const OrrStage *old = comparison->old.stage;
    OrrEntity *guess = orr_reload_alloc(reload, old->journal.count, sizeof *guess);
    OrrHandlePlan plan = {.handles = guess, .reserved = comparison->old.world};
    for (size_t i = 0; i < old->journal.count; i++)
        if (old->journal.items[i].kind == ORR_MADE_ENTITY)
            guess[plan.count++] = old->journal.items[i].entity;
    for (int pass = 1, top = lua_gettop(reload->L);; pass++, lua_settop(reload->L, top)) {
        if (!run(reload, plan, &comparison->new, user))
            return false;
        if (pass == MOST_PASSES || plan_handles(comparison, &plan))
            return true;
        orr_stage_free(orr_vm(reload->L), comparison->new.stage);
    }
}

/* Runs a file's top level as it ran when it was first needed, unless the set-up has by now.
 * One that has been deleted goes on with the last text that it had. */
static void load_late_file(const OrrReload *reload, OrrLateFile late) {
    lua_State *L = reload->L;
    OrrStage *stage = orr_stage(orr_vm(L));
    const OrrEdit *edit = edit_of(reload, late.file);
    bool is_loaded = orr_files_push_part(L, late.file, ORR_FILE_GLOBALS) != LUA_TNIL;
    lua_pop(L, 1);
    if (is_loaded)
        return;
    size_t first_entry = stage->journal.count;
    OrrLateFile outer = {0, stage->clock, stage->random};
    stage->clock = late.clock;
    stage->random = late.random;
    bool ok = orr_files_load(L, late.file, ORR_ROLE_ENTITY);
    stage->clock = outer.clock;
    stage->random = outer.random;
    if (!ok && edit && edit->before) {
        orr_problems_report_top(L);
        return;
    }
    if (!ok) { /* It needs something that only the running scene has, so it stays as it is. */
        lua_pop(L, 1);
        lua_pushnil(L);
        lua_rawseti(L, orr_stage_table(&reload->new_set_up, ORR_REGISTRY_FILES), late.file);
    }
    orr_late_file_add(L, late, first_entry);
}

static void load_late_files(const OrrReload *reload) {
    const OrrStage *running = reload->running.stage;
    for (size_t i = 0; i < running->late_files.count; i++)
        load_late_file(reload, running->late_files.items[i]);
    /* The set-up may no longer attach a script that late instances still run. */
    for (uint32_t number = 1, last = 0; number < running->instances.count; number++) {
        OrrAssetId file = running->instances.items[number].actor.file;
        lua_rawgeti(reload->L, orr_stage_table(&reload->running, ORR_REGISTRY_SELVES), number);
        if (lua_rawget(reload->L, orr_stage_table(&reload->running, ORR_REGISTRY_SPAWN_RECORDS)) !=
                LUA_TNIL &&
            file != last)
            load_late_file(reload, (OrrLateFile){last = file, running->clock, running->random});
        lua_pop(reload->L, 1);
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

static bool run_set_up(OrrReload *reload, OrrHandlePlan plan, OrrStageRef *out,
                       ORR_UNUSED void *user) {
    lua_State *L = reload->L;
    OrrScripts *scripts = orr_vm(L);
    OrrError err;
    if (!prepare_world(reload, &err))
        orr_vm_raise(L, &err);
    reload->new_set_up = *out =
        orr_stage_create(L, reload->running.stage->scene, scripts->trials[0]);
    out->stage->plan = plan;
    out->stage->scene_file = reload->running.stage->scene_file;
    out->stage->running = reload->running.stage;
    orr_stage_enter(L, out);
    reload->desc->on_step(reload->desc->user, ORR_RELOAD_SET_UP);

    size_t others = scripts->state->engine_bytes = scripts->state->lua_bytes;
    OrrDefining defining = orr_definition_begin(L);
    lua_gc(L, LUA_GCRESTART);
    bool ok = orr_stage_run_scene(L);
    if (ok)
        load_late_files(reload);
    lua_gc(L, LUA_GCSTOP); /* From here to the end, nearly all that is made is kept. */
    orr_definition_end(L, defining);
    reload->definition_bytes =
        scripts->state->engine_bytes - ORR_MIN(others, scripts->state->engine_bytes);
    orr_stage_enter(L, &reload->running);
    return ok && !scripts->state->problems.count && out->stage->has_definition;
}

static bool is_late_file(const OrrStage *stage, OrrAssetId file) {
    for (size_t i = 0; i < stage->late_files.count; i++)
        if (stage->late_files.items[i].file == file)
            return true;
    return false;
}

/* The running stage takes the new records, whose tables are about to be replaced by its own. */
static void merge_files(const OrrComparison *comparison, OrrPairing *pairing) {
    static const OrrFilePart parts[] = {ORR_FILE_GLOBALS, ORR_FILE_VALUE, ORR_FILE_METATABLE};
    lua_State *L = comparison->reload->L;
    int old = orr_stage_table(&comparison->old, ORR_REGISTRY_FILES);
    int new = orr_stage_table(&comparison->new, ORR_REGISTRY_FILES), file = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, old); lua_settop(L, file)) {
        lua_Integer id = lua_tointeger(L, file);
        bool is_new = lua_rawgeti(L, new, id) == LUA_TTABLE;
        for (size_t i = 0; is_new && i < ORR_COUNT(parts); i++) {
            lua_rawgeti(L, file + 1, parts[i]);
            lua_rawgeti(L, file + 2, parts[i]);
            orr_pairing_add(pairing);
        }
        if (!is_new && !is_late_file(comparison->new.stage, (OrrAssetId)id))
            lua_rawseti(L, old, id);
    }
    for (lua_pushnil(L); lua_next(L, new);)
        lua_rawseti(L, old, lua_tointeger(L, file));
}

#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        __typeof__(a) held = (a);                                                                  \
        (a) = (b);                                                                                 \
        (b) = held;                                                                                \
    } while (0)

static void take_definition(OrrReload *reload, const OrrStageRef *from) {
    lua_State *L = reload->L;
    OrrStage *stage = reload->running.stage, *new = from->stage;
    if (memcmp(&stage->random, &stage->defined_random, sizeof stage->random) == 0)
        stage->random = new->defined_random;
    if (new->defined_scale != stage->defined_scale)
        stage->clock.scale = new->defined_scale;
    stage->defined_random = new->defined_random;
    stage->defined_scale = new->defined_scale;
    SWAP(stage->journal, new->journal);
    SWAP(stage->sites, new->sites);
    SWAP(stage->targets, new->targets);
    SWAP(stage->late_files, new->late_files);
    for (int key = ORR_REGISTRY_MADE; key <= ORR_REGISTRY_COPIES; key++)
        lua_copy(L, orr_stage_table(from, key), orr_stage_table(&reload->running, key));
    orr_stage_enter(L, &reload->running);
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

static bool merge(OrrReload *reload) {
    lua_State *L = reload->L;
    OrrScripts *scripts = orr_vm(L);
    OrrComparison comparison = {.reload = reload, .old = reload->running};
    comparison.old.world = scripts->defined;
    if (!orr_reload_define(&comparison, run_set_up, NULL))
        return false;
    orr_reload_merge_entities(&comparison);
    OrrError err;
    if (!orr_world_copy(scripts->defined, comparison.new.world, &err))
        orr_vm_raise(L, &err);
    comparison.new.world = scripts->defined;

    reload->desc->on_step(reload->desc->user, ORR_RELOAD_OLD_INITS);
    OrrLateInstances late = {0};
    orr_reload_try_old_inits(reload, &late);

    OrrPairing pairing = {.reload = reload,
                          .old_copies = orr_stage_table(&comparison.old, ORR_REGISTRY_COPIES),
                          .new_copies = orr_stage_table(&comparison.new, ORR_REGISTRY_COPIES),
                          .new_world = comparison.new.world,
                          .pairs_leftovers = true};
    orr_pairing_begin(&pairing);
    merge_files(&comparison, &pairing);
    orr_reload_merge_scripts(&comparison, &pairing);
    if (late.count)
        lua_pushvalue(L, orr_stage_table(&late.old, ORR_REGISTRY_COPIES));
    orr_reload_merge_values(&comparison, &pairing, late.count > 0);
    take_definition(reload, &comparison.new);

    reload->last_hashed[0] = reload->last_hashed[1] = (OrrHashedFunction){0};
    reload->desc->on_step(reload->desc->user, ORR_RELOAD_NEW_INITS);
    if (!orr_reload_merge_late(reload, &late))
        return false;
    resume_everything(L, reload->running.stage);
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
    int spawn_records = orr_stage_table(&reload->running, ORR_REGISTRY_SPAWN_RECORDS);
    for (lua_pushnil(L); lua_next(L, spawn_records); lua_pop(L, 1))
        orr_substreams_add(substreams, &((const OrrSpawnRecord *)lua_touserdata(L, -1))->substream);
}

static void run_reload(lua_State *L, void *user) {
    Job *job = user;
    job->reload.L = L;
    job->reload.running = orr_stage_current(L);
    orr_problems_clear(orr_vm(L));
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

bool orr_scripts_reload(OrrScripts *scripts, const OrrReloadDesc *desc) {
    OrrError err;
    if (!orr_vm_make_trials(scripts, &err)) {
        orr_problems_report(scripts, &err);
        return false;
    }
    Job job = {
        .reload = {.desc = desc, .line_maps = orr_alloc(desc->edit_count, sizeof(OrrLineMap))}};
    scripts->is_reloading = true;
    scripts->substreams = &job.substreams;
    bool ok = orr_vm_run(scripts, run_reload, &job) && job.ok;
    scripts->is_reloading = false;
    scripts->substreams = NULL;
    orr_substreams_free(&job.substreams);
    scripts->world = scripts->desc.world;
    for (size_t i = 0; i < ORR_COUNT(scripts->trials); i++)
        orr_world_reset(scripts->trials[i], &(OrrError){0});
    for (size_t i = 0; i < desc->edit_count; i++)
        orr_line_map_free(&job.reload.line_maps[i]);
    free(job.reload.line_maps);
    if (!ok)
        return false;
    desc->on_step(desc->user, ORR_RELOAD_MERGED);
    orr_guard_new_frame(scripts);
    orr_scripts_notify(scripts, &orr_reload_callback, NULL, ORR_ROOT);
    if (!scripts->state->problems.count)
        scripts->standing_set_up = scripts->set_ups;
    return !scripts->state->problems.count;
}

OrrWorld *orr_scripts_defined_world(OrrScripts *scripts) {
    return scripts->defined;
}

bool orr_scripts_use_file(OrrScripts *scripts, OrrAssetId file) {
    const OrrStage *stage = orr_stage(scripts);
    for (size_t i = 1; i < stage->instances.count; i++)
        if (stage->instances.items[i].state != ORR_INSTANCE_GONE &&
            stage->instances.items[i].actor.file == file)
            return true;
    return file == stage->scene || file == stage->scene_file;
}
