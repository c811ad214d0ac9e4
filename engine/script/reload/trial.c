/* Running a group of records again. */
#include "script/reload/late.h"
#include "script/stage/attach.h"
#include "script/stage/definition.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/stage/levels.h"
#include "script/stage/properties.h"
#include "script/stage/spawn.h"
#include "script/trace/shallow_copy.h"
#include "script/vm/invoke.h"
#include "script/vm/problems.h"
#include "world/names.h"

typedef struct Run {
    OrrLate *late;
    OrrRecordGroup *group;
    OrrTrial *trial;
    bool is_old;
    bool must_repeat; /* A record has been skipped, after it had its effects. */
    bool *is_alive;   /* By record. */
} Run;

OrrRecord *orr_group_push_record(lua_State *L, const OrrRecordGroup *group, size_t place) {
    lua_rawgeti(L, group->records, (lua_Integer)place + 1);
    return lua_touserdata(L, -1);
}

void orr_group_skip(OrrRecordGroup *group, size_t place) {
    OrrStage *old = group->old.ref.stage;
    group->is_skipped[place] = true;
    for (size_t i = 0; old && i < old->journal.count; i++)
        if (old->journal.items[i].group == place)
            old->journal.items[i] = (OrrJournalEntry){ORR_MADE_ENTITY, .group = (uint32_t)place};
}

static void copy_table_of(lua_State *L, const OrrStageRef *from, const OrrStageRef *to, int key) {
    orr_vm_copy_table(L, orr_stage_table(from, key));
    lua_replace(L, orr_stage_table(to, key));
}

/* A stage with the running files, levels and instances, on a copy of the running world. */
static OrrStageRef enter_stage(const OrrReload *reload, OrrWorld **world) {
    lua_State *L = reload->L;
    const OrrStageRef *running = &reload->running;
    OrrError err;
    if (!orr_vm_make_world(orr_vm(L), world, &err) || !orr_world_copy(*world, running->world, &err))
        orr_vm_raise(L, &err);
    OrrStageRef trial = orr_stage_create(L, running->stage->scene, *world);
    OrrStage *stage = trial.stage;
    copy_table_of(L, running, &trial, ORR_REGISTRY_FILES);
    copy_table_of(L, running, &trial, ORR_REGISTRY_LEVELS);
    stage->is_trial = true;
    stage->trial_serial = orr_vm(L)->state->next_serial;
    stage->running = running->stage;
    stage->tweak_file = running->stage->tweak_file;
    orr_stage_enter(L, &trial);
    if (!ORR_HEAP_RESERVE(&orr_vm(L)->heap, stage->levels, running->stage->levels.count + 1))
        orr_vm_out_of_memory(L);
    for (; stage->levels.count < running->stage->levels.count; stage->levels.count++)
        stage->levels.items[stage->levels.count] =
            running->stage->levels.items[stage->levels.count];
    for (uint32_t number = 1, added; number < running->stage->instances.count; number++) {
        const OrrScriptInstance *instance = &running->stage->instances.items[number];
        if (instance->state == ORR_INSTANCE_GONE)
            continue;
        lua_rawgeti(L, orr_stage_table(running, ORR_REGISTRY_SELVES), number);
        if (!orr_instance_add(L, instance->actor, instance->state, &added, &err))
            orr_vm_raise(L, &err);
        stage->instances.items[added].is_level = instance->is_level;
    }
    return trial;
}

static void take_back(const Run *run, const OrrRecord *record, int index) {
    lua_State *L = run->late->reload->L;
    orr_record_undo(run->late, index);
    lua_getiuservalue(L, index, ORR_RECORD_KEY);
    if (record->kind == ORR_RECORD_INSTANCE)
        orr_instance_remove(L, orr_instance_with_self(L, record->actor.entity, -1));
    if (record->kind == ORR_RECORD_FILE) {
        lua_pushnil(L);
        lua_rawset(L, orr_stage_table(&run->trial->ref, ORR_REGISTRY_FILES));
    }
}

/* Each of these gets the record's key and, on top, what it was given. It pushes the key of what it
 * has made, or nil. */

/* One that had failed starts over, and may fail again unless it has been edited. */
static void load_file(const Run *run, const OrrRecord *record) {
    lua_State *L = run->late->reload->L;
    OrrAssetId file = record->actor.file;
    if ((record->is_whole || !run->is_old) && !orr_files_load(L, file, ORR_ROLE_ENTITY) &&
        (record->is_whole || orr_reload_script(run->late->reload, file)))
        orr_problems_report_top(L);
    lua_pushinteger(L, file);
}

static void load_level(lua_State *L, const OrrRecord *record) {
    int given = lua_gettop(L);
    int function = lua_rawgeti(L, given, 1) == LUA_TNIL ? 0 : given + 1;
    int args = lua_rawgeti(L, given, 2) == LUA_TNIL ? 0 : given + 2;
    OrrActor actor = record->actor;
    OrrError err;
    if (!orr_level_load(L, actor.file, function, args, &actor.entity, &err))
        orr_scripts_report(orr_vm(L), &err);
    orr_instance_push_self(L, orr_instance_find(orr_stage(orr_vm(L)), actor));
}

/* Its properties were checked when they were given, and what they name may be gone. */
static void attach(lua_State *L, const OrrRecord *record) {
    int given = lua_istable(L, -1) ? lua_gettop(L) : 0;
    uint32_t number;
    OrrError err;
    orr_attach_prepare(L, record->actor.file, &err);
    bool is_sound = orr_files_push_part(L, record->actor.file, ORR_FILE_PROPERTIES) != LUA_TNIL;
    orr_properties_push_self(L, record->actor, 0, &err);
    int self = lua_gettop(L);
    if (given)
        orr_table_put_all(L, self, given);
    orr_definition_note_instance(L, record->actor);
    lua_pushvalue(L, self);
    if (!orr_instance_add(L, record->actor, is_sound ? ORR_INSTANCE_RUNNING : ORR_INSTANCE_PAUSED,
                          &number, &err))
        orr_vm_raise(L, &err);
    orr_attach_run_init(L, number, self, given);
}

static void spawn(const OrrReload *reload, const OrrRecord *record) {
    OrrEntity root = ORR_ROOT;
    OrrError err;
    if (!orr_spawn(reload->L, record->actor.file,
                   orr_entity_name(reload->running.world, record->actor.entity), &root, &err))
        orr_scripts_report(orr_vm(reload->L), &err);
    orr_push_handle(reload->L, root, 0);
}

/* Pushes the class's own or inherited Init, or nil. */
static void push_init(lua_State *L, int class) {
    enum { DEEPEST_CLASS = 100 };
    int top = lua_gettop(L);
    lua_pushvalue(L, class);
    for (int depth = 0; depth < DEEPEST_CLASS && lua_istable(L, -1); depth++) {
        lua_pushliteral(L, "Init");
        if (lua_rawget(L, -2) != LUA_TNIL)
            break;
        lua_pushliteral(L, "super");
        lua_rawget(L, top + 1);
        lua_replace(L, top + 1);
        lua_settop(L, top + 1);
    }
    lua_copy(L, -1, top + 1);
    lua_settop(L, top + 1);
}

/* The name of a function's parameter after `self`, from 1; or NULL. */
static const char *parameter_of(lua_State *L, int function, int nth) {
    lua_pushvalue(L, function);
    const char *name = lua_getlocal(L, NULL, nth + 1);
    lua_pop(L, 1);
    return name;
}

static int place_of_parameter(lua_State *L, int function, const char *name) {
    const char *own;
    for (int nth = 1; name && (own = parameter_of(L, function, nth)); nth++)
        if (strcmp(own, name) == 0)
            return nth;
    return 0;
}

static void warn_of_parameter(const Run *run, int init, const char *name) {
    lua_State *L = run->late->reload->L;
    OrrText *warnings = run->late->reload->desc->warnings;
    lua_Debug function = orr_vm_function_info(L, init);
    const char *line = lua_pushfstring(
        L, "%s:%d: the new parameter '%s' is nil for the objects that exist; press F4 to replay\n",
        function.short_src, function.linedefined, name);
    if (!strstr(orr_text_string(warnings), line))
        orr_text_put(warnings, line);
    lua_pop(L, 1);
}

/* Pushes an object's arguments after its class, which is on top, and returns how many. Where the
 * save has moved its Init's parameters, each follows its name. */
static int push_arguments(const Run *run, int given, int count) {
    lua_State *L = run->late->reload->L;
    int class = lua_gettop(L), new = class + 1, old = class + 2, parameters = 0;
    push_init(L, class);
    if (run->is_old && lua_istable(L, class))
        orr_table_put(L, run->late->inits, class, new);
    orr_table_get(L, run->late->inits, class);
    bool has_moved = false;
    for (const char *name; lua_isfunction(L, old) && lua_isfunction(L, new) &&
                           (name = parameter_of(L, new, parameters + 1));) {
        int place = place_of_parameter(L, old, name);
        has_moved |= ++parameters != place && place;
    }
    count = has_moved ? parameters : count;
    luaL_checkstack(L, count + 8, NULL);
    for (int i = 1; i <= count; i++) {
        int place = has_moved ? place_of_parameter(L, old, parameter_of(L, new, i)) : i;
        if (!place)
            warn_of_parameter(run, new, parameter_of(L, new, i));
        lua_rawgeti(L, given, place);
    }
    lua_remove(L, old);
    lua_remove(L, new);
    return count;
}

/* Its Init may have come to need other arguments than it had, which is no fault of the save. */
static void construct(Run *run, const OrrRecord *record, size_t place) {
    lua_State *L = run->late->reload->L;
    int given = lua_gettop(L);
    lua_getfield(L, given, "n");
    int count = (int)lua_tointeger(L, -1);
    if (!lua_getmetatable(L, given - 1))
        lua_pushnil(L);
    count = push_arguments(run, given, count);
    if (orr_invoke(L, (OrrInvocation){.actor = record->actor, .what = "Init"}, count, 1))
        return;
    OrrText *warnings = run->late->reload->desc->warnings;
    const char *error = lua_tostring(L, -1);
    if (!run->is_old && !run->must_repeat && error)
        orr_text_printf(
            warnings,
            "%.*s; so the objects that were made with other arguments keep their fields\n",
            (int)strcspn(error, "\n"), error);
    orr_group_skip(run->group, place);
    run->must_repeat = true;
    lua_pushnil(L);
}

/* The entities that the old code makes stand for those that it made at first. One that is gone can
 * have its handle only if no other has taken its index. */
static OrrHandlePlan plan_as_born(const OrrLate *late, int record) {
    lua_State *L = late->reload->L;
    const OrrWorld *running = late->reload->running.world;
    lua_getiuservalue(L, record, ORR_RECORD_MADE);
    size_t length = lua_rawlen(L, -1);
    OrrEntity *handles = orr_reload_alloc(late->reload, length, sizeof *handles);
    OrrHandlePlan plan = {handles, .reserved = running};
    for (size_t i = 0; i < length; i++, lua_pop(L, 1)) {
        if (lua_rawgeti(L, -1, (lua_Integer)i + 1) != LUA_TLIGHTUSERDATA ||
            orr_table_has(L, late->dropped, -1))
            continue;
        OrrEntity entity = orr_handle_entity(lua_touserdata(L, -1));
        OrrEntity next = orr_entity_next_at(running, entity.index);
        handles[plan.count++] =
            orr_entity_is_alive(running, entity) || next.generation > entity.generation ? entity
                                                                                        : ORR_ROOT;
    }
    lua_pop(L, 1);
    return plan;
}

static void note_touched(lua_State *L, int index, int touched) {
    OrrFootprint counts = ((const OrrRecord *)lua_touserdata(L, index))->footprint;
    size_t first = (size_t)counts.reads + counts.writes + counts.appends;
    lua_getiuservalue(L, index, ORR_RECORD_FOOTPRINT);
    for (size_t i = first; i < first + counts.entities; i++) {
        lua_rawgeti(L, -1, (lua_Integer)i * ORR_FOOTPRINT_CELLS + 1);
        lua_pushboolean(L, true);
        lua_rawset(L, touched);
    }
    lua_pop(L, 1);
}

static void set_going(Run *run, const OrrRecord *record, size_t place) {
    lua_State *L = run->late->reload->L;
    switch (record->kind) {
    case ORR_RECORD_FILE:
        load_file(run, record);
        break;
    case ORR_RECORD_LEVEL:
        load_level(L, record);
        break;
    case ORR_RECORD_INSTANCE:
        attach(L, record);
        break;
    case ORR_RECORD_SPAWN:
        spawn(run->late->reload, record);
        break;
    case ORR_RECORD_OBJECT:
        construct(run, record, place);
        break;
    }
}

/* Returns the record that running it again has left, or NULL. */
static const OrrRecord *run_record(Run *run, const OrrRecord *record, size_t place) {
    lua_State *L = run->late->reload->L;
    OrrStage *stage = run->trial->ref.stage;
    int index = lua_gettop(L);
    stage->group = (uint32_t)place;
    stage->clock = record->clock;
    stage->random = record->random;
    stage->last_address = record->last_address;
    stage->next_record_order = record->order;
    stage->loading = record->kind == ORR_RECORD_SPAWN || record->kind == ORR_RECORD_LEVEL
                         ? record->level
                         : ORR_ROOT;
    if (run->is_old)
        stage->plan = plan_as_born(run->late, index);
    if (record->kind <= ORR_RECORD_LEVEL)
        orr_guard_new_frame(orr_vm(L));
    orr_record_swap_in(run->late, index);
    lua_getiuservalue(L, index, ORR_RECORD_KEY);
    lua_getiuservalue(L, index, ORR_RECORD_GIVEN);
    set_going(run, record, place);
    lua_rawseti(L, run->trial->results, (lua_Integer)place + 1);
    lua_settop(L, index);
    orr_record_swap_out(run->late, index);
    size_t level =
        record->kind == ORR_RECORD_LEVEL ? orr_level_find(stage, record->actor.entity) : 0;
    if (stage->clock.scale != record->clock.scale ||
        (level && stage->levels.items[level - 1]->covered_scale >= 0)) {
        run->trial->time_scale = stage->clock.scale;
        run->trial->earlier_time_scale = record->clock.scale;
    }
    note_touched(L, index, run->group->touched);
    lua_rawgeti(L, run->trial->results, (lua_Integer)place + 1);
    if (lua_rawget(L, orr_stage_table(&run->trial->ref, ORR_REGISTRY_RECORDS)) == LUA_TNIL)
        return NULL;
    note_touched(L, index + 1, run->group->touched);
    lua_pushvalue(L, -1);
    lua_rawseti(L, run->trial->records, (lua_Integer)place + 1);
    return lua_touserdata(L, -1);
}

static bool is_edited(const OrrReload *reload, OrrAssetId file) {
    for (size_t i = 0; i < reload->desc->edit_count; i++)
        if (reload->desc->edits[i].file == file)
            return !orr_reload_script(reload, file) ||
                   orr_reload_script(reload, file)->has_new_code;
    return false;
}

/* If the old code no longer does what it did, there is nothing to compare. */
static void judge_old(Run *run, const OrrRecord *record, const OrrRecord *again, size_t place) {
    const OrrReload *reload = run->late->reload;
    OrrScripts *scripts = orr_vm(reload->L);
    bool was_left_out = record->kind == ORR_RECORD_FILE && !record->is_whole;
    if (!was_left_out && !run->group->is_skipped[place] &&
        (!again || again->failures > record->failures)) {
        const char *error = scripts->state->problems.shown[0].text;
        if (!run->must_repeat && error[0] && is_edited(reload, record->actor.file))
            orr_text_printf(
                reload->desc->warnings,
                "%.*s; so that set-up cannot be run again, and gets only the new functions "
                "until F4 replays the scene\n",
                (int)strcspn(error, "\n"), error);
        run->group->is_skipped[place] = run->must_repeat = true;
    }
    if (scripts->state->problems.count)
        orr_problems_clear(scripts);
}

static bool can_run(const Run *run, const OrrRecord *record, size_t place) {
    const OrrStageRef *trial = &run->trial->ref;
    return !run->group->is_skipped[place] && run->is_alive[place] &&
           (record->kind != ORR_RECORD_INSTANCE ||
            (orr_entity_is_alive(trial->world, record->actor.entity) &&
             !orr_instance_find(trial->stage, record->actor)));
}

static void run_records(Run *run) {
    lua_State *L = run->late->reload->L;
    const OrrProblems *problems = &orr_vm(L)->state->problems;
    int top = lua_gettop(L);
    for (size_t i = run->group->count; i-- > 0; lua_settop(L, top))
        if (!run->group->is_skipped[i])
            take_back(run, orr_group_push_record(L, run->group, i), top + 1);
    orr_guard_new_frame(orr_vm(L));
    for (size_t i = 0;
         i < run->group->count && !problems->count && run->trial->ref.stage->has_definition;
         i++, lua_settop(L, top)) {
        const OrrRecord *record = orr_group_push_record(L, run->group, i);
        if (!can_run(run, record, i))
            continue;
        const OrrRecord *again = run_record(run, record, i);
        if (run->is_old)
            judge_old(run, record, again, i);
    }
    orr_reload_unload_gone_levels(run->late->reload,
                                  run->is_old ? run->trial->ref.world : run->group->old.ref.world);
}

/* Pushes the table that stands for an accessor's variable. */
static void push_cell(const OrrLate *late, int accessor) {
    lua_State *L = late->reload->L;
    const void *id = lua_upvalueid(L, accessor, 1);
    if (lua_rawgetp(L, late->cells, id) != LUA_TNIL)
        return;
    lua_createtable(L, 1, 1);
    lua_pushvalue(L, accessor);
    lua_rawseti(L, -2, 1);
    lua_copy(L, -1, -2);
    lua_rawsetp(L, late->cells, id);
}

static void note_effects(const Run *run) {
    lua_State *L = run->late->reload->L;
    orr_trace_push_changed(L);
    int changed = lua_gettop(L), object = changed + 1;
    for (lua_pushnil(L); lua_next(L, changed); lua_settop(L, object)) {
        if (lua_isfunction(L, object)) {
            push_cell(run->late, object);
            orr_vm_copy_table(L, -1);
            lua_getupvalue(L, object, 1);
            lua_setfield(L, -2, ORR_CELL_KEY);
        } else {
            lua_pushvalue(L, object);
            orr_copy_push(L, object, 0);
        }
        lua_rawset(L, run->trial->effects);
    }
    lua_pop(L, 1);
}

/* The definition has what can be reached from the results and the effects too. */
static void end_definition(const OrrTrial *trial, lua_State *L, OrrDefining defining, int known) {
    lua_createtable(L, 2, 0);
    for (int i = 1; i <= 2; i++) {
        lua_pushvalue(L, i == 1 ? trial->results : trial->effects);
        lua_rawseti(L, -2, i);
    }
    orr_definition_end(L, defining, known, lua_gettop(L));
    lua_pop(L, 1);
}

static void run_trial(Run *run, OrrWorld **world, OrrHandlePlan plan) {
    const OrrReload *reload = run->late->reload;
    lua_State *L = reload->L;
    OrrScripts *scripts = orr_vm(L);
    run->is_alive = orr_reload_alloc(reload, run->group->count, sizeof *run->is_alive);
    for (size_t i = 0; i < run->group->count; i++, lua_pop(L, 1)) {
        orr_group_push_record(L, run->group, i);
        run->is_alive[i] = orr_record_is_alive(L, lua_gettop(L));
    }
    run->must_repeat = false;
    OrrTrial *trial = run->trial;
    *trial = (OrrTrial){.serial = scripts->state->next_serial, .time_scale = -1};
    trial->ref = enter_stage(reload, world);
    trial->ref.stage->plan = plan;
    trial->ref.stage->is_of_old_code = run->is_old;
    OrrDefining defining = orr_definition_begin(L);
    trial->results = orr_table_push_new(L);
    trial->records = orr_table_push_new(L);
    trial->effects = orr_table_push_new(L);

    size_t engine_bytes = scripts->state->engine_bytes;
    scripts->state->engine_bytes = scripts->state->lua_bytes;
    OrrTraceScope outer = orr_trace_begin(scripts);
    run_records(run);
    note_effects(run);
    orr_trace_push_variables(L);
    orr_trace_revert(L);
    orr_trace_end(scripts, outer, false);
    if (scripts->trace.has_failed)
        orr_vm_out_of_memory(L);
    end_definition(trial, L, defining, lua_gettop(L));
    scripts->state->engine_bytes = engine_bytes;
    orr_stage_enter(L, &reload->running);
}

void orr_trial_run_old(OrrLate *late, OrrRecordGroup *group) {
    lua_State *L = late->reload->L;
    OrrTrial trial;
    Run run = {late, group, &trial, .is_old = true};
    for (int top = lua_gettop(L);; lua_settop(L, top)) {
        run_trial(&run, &orr_vm(L)->trials[ORR_FIRST_OLD_TRIAL + group->kind], (OrrHandlePlan){0});
        if (!run.must_repeat)
            break;
        orr_stage_free(orr_vm(L), trial.ref.stage);
    }
    group->old = trial;
    orr_reload_spend_handles(late->reload, trial.ref.stage);
}

/* The first file that the trial has loaded and the running stage has not, or 0. */
static OrrAssetId first_new_file(const OrrReload *reload, const OrrStageRef *trial) {
    lua_State *L = reload->L;
    OrrAssetId first = 0;
    for (lua_pushnil(L); lua_next(L, orr_stage_table(trial, ORR_REGISTRY_FILES)); lua_pop(L, 1)) {
        OrrAssetId file = (OrrAssetId)lua_tointeger(L, -2);
        if (!orr_table_has(L, orr_stage_table(&reload->running, ORR_REGISTRY_FILES), -2) &&
            (!first || file < first))
            first = file;
    }
    return first;
}

/* A file that is needed only now is loaded for good, as it would have been in play. */
static void load_for_good(const OrrReload *reload, OrrAssetId file) {
    reload->running.stage->plan = (OrrHandlePlan){.reserved = reload->running.world};
    lua_pop(reload->L, !orr_files_load(reload->L, file, ORR_ROLE_ENTITY));
    reload->running.stage->plan = (OrrHandlePlan){0};
}

bool orr_trial_run_new(OrrLate *late, OrrRecordGroup *group, OrrHandlePlan plan, OrrTrial *out) {
    lua_State *L = late->reload->L;
    Run run = {late, group, out};
    for (int top = lua_gettop(L);; lua_settop(L, top)) {
        run_trial(&run, &orr_vm(L)->trials[0], plan);
        if (orr_vm(L)->state->problems.count || !out->ref.stage->has_definition)
            return false;
        OrrAssetId file = first_new_file(late->reload, &out->ref);
        if (!file && !run.must_repeat)
            return true;
        orr_stage_free(orr_vm(L), out->ref.stage);
        if (file)
            load_for_good(late->reload, file);
    }
}
