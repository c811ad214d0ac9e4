#include "script/stage/levels.h"
#include "core/hash.h"
#include "core/text.h"
#include "scene/document/document.h"
#include "script/stage/callback_hints.h"
#include "script/stage/definition.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/stage/level_settings.h"
#include "script/stage/overrides.h"
#include "script/stage/records.h"
#include "script/stage/spawn.h"
#include "script/vm/invoke.h"
#include "world/hierarchy.h"

#include <stdlib.h>
#include <string.h>

size_t orr_level_find(const OrrStage *stage, OrrEntity root) {
    size_t place = stage->levels.count;
    while (place && !orr_entity_equal(stage->levels.items[place - 1]->root, root))
        place--;
    return place;
}

void orr_level_push(lua_State *L, int levels, const OrrLevel *level) {
    if (levels)
        lua_pushvalue(L, levels);
    else
        lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_LEVELS);
    lua_rawgetp(L, -1, level);
    lua_remove(L, -2);
}

static void let_go(lua_State *L, const OrrLevel *level) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_LEVELS);
    lua_pushnil(L);
    lua_rawsetp(L, -2, level);
    lua_pop(L, 1);
}

void orr_level_add(lua_State *L) {
    OrrStage *stage = orr_stage(orr_vm(L));
    OrrLevel *level = lua_touserdata(L, -1);
    if (!ORR_HEAP_RESERVE(&orr_vm(L)->heap, stage->levels, stage->levels.count + 1))
        orr_vm_out_of_memory(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_LEVELS);
    lua_insert(L, -2);
    lua_rawsetp(L, -2, level);
    lua_pop(L, 1);
    OrrLevel **levels = stage->levels.items;
    size_t place = orr_level_find(stage, level->root);
    if (place)
        let_go(L, levels[place - 1]);
    else /* Those of the scene's set-up come first, whenever a save adds one. */
        for (place = ++stage->levels.count;
             place > 1 && !level->is_late && levels[place - 2]->is_late; place--)
            levels[place - 1] = levels[place - 2];
    levels[place - 1] = level;
}

void orr_level_unload(lua_State *L, OrrEntity root) {
    OrrStage *stage = orr_stage(orr_vm(L));
    size_t place = orr_level_find(stage, root);
    if (!place)
        return;
    OrrLevel **at = &stage->levels.items[place - 1];
    orr_level_settings_give_back(L, place - 1);
    let_go(L, *at);
    memmove((void *)at, (void *)(at + 1), (stage->levels.count-- - place) * sizeof(OrrLevel *));
}

OrrEntity orr_level_current(const OrrScripts *scripts) {
    const OrrStage *stage = orr_stage(scripts);
    const OrrWorld *world = scripts->world;
    if (ORR_LIKELY(!stage->levels.count) || orr_entity_is_alive(world, stage->loading))
        return stage->levels.count ? stage->loading : ORR_ROOT;
    for (OrrEntity at = orr_invoke_actor(scripts).entity; orr_entity_is_alive(world, at);
         at = orr_entity_parent(world, at))
        if (stage->instances.items[orr_instance_first(stage, at)].is_level)
            return at;
    return ORR_ROOT;
}

/* Memory that lasts as long as the level does. */
static void *add_block(lua_State *L, const OrrLevel *level, const void *from, size_t size) {
    orr_level_push(L, 0, level);
    lua_getiuservalue(L, -1, ORR_LEVEL_BLOCKS);
    void *block = lua_newuserdatauv(L, size, 0);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    lua_pop(L, 2);
    return from && size ? memcpy(block, from, size) : block;
}

static OrrString take_images(lua_State *L, const OrrLevel *level) {
    const OrrWorld *world = orr_vm(L)->world;
    uint32_t top = level->root.index;
    size_t size = orr_entity_image_size(world, ORR_ROOT);
    for (uint32_t at = top; (at = orr_hierarchy_next(world, top, at, true));)
        size += orr_entity_image_size(world, orr_entity_at(world, at));
    char *images = add_block(L, level, NULL, size), *end = images;
    uint32_t at = 0;
    do {
        orr_entity_image_take(world, orr_entity_at(world, at), (OrrEntityImage *)end);
        end += ((OrrEntityImage *)end)->size;
    } while ((at = orr_hierarchy_next(world, top, at ? at : top, true)));
    return (OrrString){images, size};
}

/* The one that is loading, if its definition is to be kept. */
static OrrLevel *level_to_define(const OrrStage *stage) {
    size_t place = orr_level_find(stage, stage->scene_file.root);
    return place && stage->has_definition && stage->scene_file.file && !stage->is_of_old_code
               ? stage->levels.items[place - 1]
               : NULL;
}

void orr_level_note_base(lua_State *L) {
    OrrLevel *level = level_to_define(orr_stage(orr_vm(L)));
    if (level)
        level->base = take_images(L, level);
}

static void keep_definition(lua_State *L, OrrDefining defining) {
    const OrrStage *stage = orr_stage(orr_vm(L));
    OrrLevel *level = level_to_define(stage);
    if (!level)
        return;
    level->defined = take_images(L, level);
    level->base = level->base.text ? level->base : level->defined;
    level->hash =
        orr_hash_bytes(orr_entity_bits(level->root), level->base.text, level->base.length);
    level->hash = orr_hash_bytes(level->hash, level->defined.text, level->defined.length) | 1;
    level->targets = add_block(L, level, stage->scene_file.targets.items,
                               stage->scene_file.targets.count * sizeof *level->targets);
    level->target_count = stage->scene_file.targets.count;
    level->journal.sites =
        add_block(L, level, stage->sites.items + defining.first_site,
                  (stage->sites.count - defining.first_site) * sizeof(OrrCallSite));
    size_t count = stage->journal.count - defining.first_entry;
    OrrJournalEntry *entries =
        add_block(L, level, stage->journal.items + defining.first_entry, count * sizeof *entries);
    for (OrrJournalEntry *made = entries; made < entries + count; made++) {
        made->first_site -=
            made->site_count || made->layer_count ? (uint32_t)defining.first_site : 0;
        made->is_kept = orr_entity_is_alive(orr_vm(L)->world, made->entity);
    }
    level->journal.entries = entries;
    level->journal.count = count;
}

/* The arguments of `set_up`. */
enum { JOB = 1, GLOBALS, FUNCTION, ARGS };

typedef struct Job {
    OrrActor actor;
    OrrAssetId scene_file;
    OrrDefining defining;
    OrrIndexList chosen; /* Settings. */
    bool is_defining, ok;
    OrrError *err;
} Job;

static bool make_root(lua_State *L, Job *job) {
    OrrScripts *scripts = orr_vm(L);
    OrrStage *stage = orr_stage(scripts);
    const char *file = orr_path_name(orr_files_name(scripts, job->actor.file));
    size_t stem = strlen(file) - (orr_ends_with(file, ".lua") ? strlen(".lua") : 0);
    const char *name = lua_isnil(L, FUNCTION) ? lua_pushlstring(L, file, stem) : "scene";
    uint32_t number;
    if (!orr_definition_create_entity(L, name, NULL, &job->actor.entity, job->err))
        return false;
    /* One that a level's callback loads will usually outlast that level. */
    if (!orr_entity_is_alive(scripts->world, stage->loading))
        orr_entity_set_parent(scripts->world, job->actor.entity, ORR_ROOT, false, job->err);
    lua_pushvalue(L, GLOBALS);
    orr_definition_note_instance(L, job->actor);
    if (orr_stage_is_journaling(stage))
        stage->journal.items[stage->journal.count - 1].is_level = true;
    if (!orr_instance_add(L, job->actor, ORR_INSTANCE_RUNNING, &number, job->err))
        return false;
    stage->instances.items[number].is_level = true;
    OrrLevel *level = lua_newuserdatauv(L, sizeof *level, ORR_LEVEL_BLOCKS);
    *level =
        (OrrLevel){job->actor.entity, job->scene_file, stage->is_set_up || stage->is_trial, -1};
    lua_newtable(L);
    lua_setiuservalue(L, -2, ORR_LEVEL_BLOCKS);
    orr_level_settings_push_all(L);
    lua_setiuservalue(L, -2, ORR_LEVEL_SETTINGS);
    orr_level_add(L);
    return true;
}

/* Its failure is that of whoever loads it. */
static OrrInvocation invocation(lua_State *L, const Job *job, const char *what) {
    return (OrrInvocation){job->actor, what, orr_vm(L)->depth ? ORR_CALLERS_TIME : ORR_OWN_TIME};
}

static bool run_scripts(lua_State *L, const Job *job) {
    if (!lua_isnil(L, FUNCTION)) {
        lua_pushvalue(L, FUNCTION);
    } else {
        if (!orr_files_run(L, invocation(L, job, "the top level"), GLOBALS))
            return orr_invoke_take_error(L, job->err);
        orr_hint_for_callbacks(L, job->actor.file, GLOBALS, ORR_ROLE_SCENE);
        if (!orr_files_push_global_function(L, GLOBALS, orr_init_callback.name))
            return true;
    }
    lua_pushvalue(L, ARGS);
    return orr_invoke(L, invocation(L, job, lua_isnil(L, FUNCTION) ? "Init" : "a scene's set-up"),
                      1, 0) ||
           orr_invoke_take_error(L, job->err);
}

static int set_up(lua_State *L) {
    Job *job = lua_touserdata(L, JOB);
    OrrScripts *scripts = orr_vm(L);
    OrrStage *stage = orr_stage(scripts);
    luaL_checkstack(L, 64, NULL);
    if (!make_root(L, job))
        return 0;
    stage->loading = stage->scene_file.root = job->actor.entity;
    size_t place = stage->running ? orr_level_find(stage->running, job->actor.entity) : 0;
    if (place) {
        stage->scene_file.old_targets = stage->running->levels.items[place - 1]->targets;
        stage->scene_file.old_target_count = stage->running->levels.items[place - 1]->target_count;
    }
    job->defining = orr_definition_begin(L);
    job->is_defining = true;
    double scale = stage->clock.scale, outer_choice = stage->chosen_scale;
    stage->chosen_scale = -1;
    stage->scene_file.first_entry = stage->first_sharing_entry = stage->journal.count;
    job->ok =
        (!job->scene_file || (orr_overrides_begin(L, job->err) && orr_spawn_scene(L, job->err))) &&
        run_scripts(L, job) && orr_overrides_apply(L, job->err);
    if ((place = orr_level_find(stage, job->actor.entity)) && stage->chosen_scale >= 0) {
        stage->levels.items[place - 1]->covered_scale = scale;
        stage->levels.items[place - 1]->scale = stage->chosen_scale;
    }
    stage->chosen_scale = outer_choice;
    if (job->ok && place) {
        keep_definition(L, job->defining);
        orr_level_settings_keep_chosen(L, place - 1, &job->chosen);
    }
    return 0;
}

static bool find_scene_file(lua_State *L, OrrAssetId script, OrrAssetId *out, OrrError *err) {
    OrrAssets *assets = orr_vm(L)->desc.assets;
    const char *path = orr_assets_get(assets, script)->path;
    if (!orr_ends_with(path, ".lua"))
        return true;
    lua_pushlstring(L, path, strlen(path) - strlen(".lua"));
    lua_pushliteral(L, ORR_SCENE_SUFFIX);
    lua_concat(L, 2);
    bool ok = orr_vm(L)->desc.roots->pack /* A client has what its server sent. */
                  ? orr_assets_load(assets, ORR_ASSET_TEXT, NULL, lua_tostring(L, -1), out, err) ||
                        !(*out = 0)
                  : orr_assets_load_optional(assets, lua_tostring(L, -1), out, err);
    lua_pop(L, 1);
    return ok;
}

static void push_or_nil(lua_State *L, int index) {
    if (index)
        lua_pushvalue(L, index);
    else
        lua_pushnil(L);
}

bool orr_level_load(lua_State *L, OrrAssetId file, int function, int args, OrrEntity *out,
                    OrrError *err) {
    OrrScripts *scripts = orr_vm(L);
    OrrStage *stage = orr_stage(scripts);
    Job job = {.actor.file = file, .err = err};
    int given = lua_gettop(L) + 1;
    luaL_checkstack(L, 32, NULL);
    if (!function && !find_scene_file(L, file, &job.scene_file, err))
        return false;
    lua_createtable(L, 2, 0);
    for (int i = 1; i <= 2; i++) {
        push_or_nil(L, i == 1 ? function : args);
        lua_rawseti(L, given, i);
    }
    OrrRecord *record = orr_record_begin(L, ORR_RECORD_LEVEL, job.actor, 0, given);
    lua_pushcfunction(L, set_up);
    lua_pushlightuserdata(L, &job);
    if (function)
        lua_newtable(L);
    else
        orr_files_push_globals(L);
    push_or_nil(L, function);
    push_or_nil(L, args);

    OrrSceneFile outer_file = stage->scene_file;
    OrrEntity outer_level = stage->loading;
    OrrIndexList *outer_chosen = scripts->world->set_settings;
    stage->scene_file = (OrrSceneFile){job.scene_file, .keeps_journal = outer_file.keeps_journal};
    scripts->world->set_settings = &job.chosen;
    scripts->guard.loading_levels++;
    if (lua_pcall(L, ARGS, 0, 0) != LUA_OK)
        job.ok = orr_invoke_take_error(L, err);
    if (job.is_defining)
        orr_definition_leave(L, job.defining);
    if (--scripts->guard.loading_levels == 0)
        orr_guard_restart_deadline(scripts);
    scripts->world->set_settings = outer_chosen;
    free(job.chosen.items);
    ORR_HEAP_RELEASE(&scripts->heap, stage->scene_file.targets);
    stage->scene_file = outer_file;
    stage->loading = outer_level;

    *out = job.actor.entity;
    if (!job.ok && orr_entity_is_alive(scripts->world, *out))
        orr_instances_discard_entity(L, *out);
    if (record)
        record->actor = job.actor;
    orr_record_end(L, record, job.ok);
    lua_settop(L, given - 1);
    return job.ok;
}

/* Either of a pair may be named, and either may be absent. */
static bool find_script(lua_State *L, const char *name, OrrAssetId *out, OrrError *err) {
    OrrAssets *assets = orr_vm(L)->desc.assets;
    const char *suffix = orr_ends_with(name, ORR_SCENE_SUFFIX) ? ORR_SCENE_SUFFIX
                         : orr_ends_with(name, ".lua")         ? ".lua"
                                                               : "";
    if (!suffix[0] && strchr(orr_path_name(name), '.'))
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "'%.200s' is no scene, whose name ends in .lua or " ORR_SCENE_SUFFIX "%s",
                        name,
                        orr_ends_with(name, ORR_TEMPLATE_SUFFIX) ? "; Spawn takes a template" : "");
    const char *stem = lua_pushlstring(L, name, strlen(name) - strlen(suffix));
    OrrError missing;
    OrrAssetId file;
    if (orr_files_find(L, 0, ORR_ASSET_TEXT, lua_pushfstring(L, "%s.lua", stem), out, err))
        return true;
    if (err->code != ORR_ERROR_NOT_FOUND)
        return false;
    if (!orr_files_find(L, 0, ORR_ASSET_TEXT, lua_pushfstring(L, "%s" ORR_SCENE_SUFFIX, stem),
                        &file, &missing)) {
        *err = missing.code != ORR_ERROR_NOT_FOUND || orr_ends_with(name, ORR_SCENE_SUFFIX)
                   ? missing
                   : *err;
        return false;
    }
    const char *path = orr_assets_get(assets, file)->path;
    if (!orr_ends_with(path, ORR_SCENE_SUFFIX))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "'%.200s' is a link to a file that is no scene",
                        name);
    stem = lua_pushlstring(L, path, strlen(path) - strlen(ORR_SCENE_SUFFIX));
    return orr_assets_load_optional(assets, lua_pushfstring(L, "%s.lua", stem), out, err);
}

bool orr_call_load_scene(OrrCall *call, const OrrValue *source, const OrrValue *args,
                         OrrEntity *out, OrrError *err) {
    lua_State *L = call->scripts->running;
    int function = source->type == ORR_TYPE_FUNCTION ? source->ref : 0;
    OrrAssetId file = orr_files_calling(L);
    file = file ? file : orr_stage(call->scripts)->scene;
    orr_files_sweep_assets(L);
    return (function || find_script(L, source->string.text, &file, err)) &&
           orr_level_load(L, file, function, args->type ? args->ref : 0, out, err);
}

OrrEntity orr_scripts_level_of(const OrrScripts *scripts, OrrEntity entity) {
    const OrrStage *stage = orr_stage(scripts);
    while (stage->levels.count && entity.index && !orr_level_find(stage, entity))
        entity = orr_entity_parent(scripts->world, entity);
    return stage->levels.count ? entity : ORR_ROOT;
}
