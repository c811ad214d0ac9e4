/* Gathers the records into groups, and merges the two definitions of each. */
#include "script/reload/late.h"
#include "script/stage/substreams.h"
#include "script/stage/tweaks.h"
#include "script/trace/shallow_copy.h"

static int running_table(const OrrLate *late, int key) {
    return orr_stage_table(&late->reload->running, key);
}

static void hold(const OrrLate *late, int table) {
    lua_pushvalue(late->reload->L, table);
    orr_list_append(late->reload->L, late->reload->held);
}

/* A set-up that failed half way is run as if for the first time, so what it did has to go. */
static void start_over(const OrrLate *late, int record) {
    lua_State *L = late->reload->L;
    orr_record_undo(late, record);
    lua_getiuservalue(L, record, ORR_RECORD_MADE);
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, -1); i > 0; i--) {
        lua_rawgeti(L, -1, i);
        lua_pushboolean(L, true);
        lua_rawset(L, late->dropped);
    }
    lua_pop(L, 1);
    *orr_map_at(&orr_vm(L)->substreams->failed,
                ((const OrrRecord *)lua_touserdata(L, record))->substream.key) = true;
}

static void start_failures_over(const OrrLate *late) {
    lua_State *L = late->reload->L;
    int key = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, running_table(late, ORR_REGISTRY_RECORDS));
         lua_settop(L, key)) {
        const OrrRecord *record = lua_touserdata(L, -1);
        if (!record->is_whole && record->kind != ORR_RECORD_OBJECT)
            start_over(late, key + 1);
    }
}

static bool edits_a_document(const OrrReload *reload) {
    for (size_t i = 0; i < reload->desc->edit_count; i++) {
        const OrrAsset *before = reload->desc->edits[i].before;
        if (before && before->document && !before->document->is_scene)
            return true;
    }
    return false;
}

/* ORR_GROUP_COUNT for the record on top, if it need not be run. */
static OrrRecordGroupKind group_of(const OrrLate *late) {
    lua_State *L = late->reload->L;
    int index = lua_gettop(L);
    const OrrRecord *record = lua_touserdata(L, index);
    if (!orr_record_is_outermost(L, index))
        return ORR_GROUP_COUNT;
    if (record->kind == ORR_RECORD_LEVEL) {
        lua_getiuservalue(L, index, ORR_RECORD_GIVEN);
        return lua_rawgeti(L, -1, 1) == LUA_TNIL ? ORR_GROUP_LEVELS : ORR_GROUP_FUNCTIONS;
    }
    if (record->kind != ORR_RECORD_SPAWN || edits_a_document(late->reload))
        return record->kind == ORR_RECORD_FILE ? ORR_GROUP_FILES : ORR_GROUP_REST;
    lua_getiuservalue(L, index, ORR_RECORD_MADE);
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, -1); i > 0; i--, lua_pop(L, 1))
        if (lua_rawgeti(L, -1, i) == LUA_TTABLE) /* It has a script. */
            return ORR_GROUP_REST;
    return ORR_GROUP_COUNT;
}

static void gather(OrrLate *late) {
    lua_State *L = late->reload->L;
    int records = running_table(late, ORR_REGISTRY_RECORDS), list = orr_table_push_new(L);
    OrrSortList *by_age = &late->reload->records_by_age;
    for (lua_pushnil(L); lua_next(L, records); lua_rawseti(L, list, (lua_Integer)by_age->count)) {
        const OrrRecord *record = lua_touserdata(L, -1);
        ORR_PUSH(*by_age, (OrrSortItem){record->order, (uint32_t)by_age->count + 1});
    }
    orr_sort(by_age, &late->reload->sort_spare);
    for (size_t i = 0; i < by_age->count; i++, lua_settop(L, list)) {
        lua_rawgeti(L, list, by_age->items[i].value);
        OrrRecordGroupKind kind = group_of(late);
        if (kind == ORR_GROUP_COUNT)
            continue;
        lua_settop(L, list + 1);
        orr_record_note_inputs(late, list + 1);
        lua_rawseti(L, late->groups[kind].records, (lua_Integer)++late->groups[kind].count);
    }
    lua_pop(L, 1);
}

/* Puts the edited files' old texts in the store, for the old code to read, or takes them out. */
static void exchange_texts(const OrrReload *reload) {
    OrrAssets *assets = orr_vm(reload->L)->desc.assets;
    for (size_t i = 0; i < reload->desc->edit_count; i++) {
        OrrEdit *edit = &reload->desc->edits[i];
        if (!edit->before)
            continue;
        OrrAsset *current = orr_asset_retain(orr_assets_get(assets, edit->file));
        orr_assets_replace(assets, edit->file, edit->before);
        orr_asset_release(edit->before);
        edit->before = current;
    }
}

void orr_late_try_old(OrrReload *reload, OrrLate *late) {
    lua_State *L = reload->L;
    *late = (OrrLate){reload};
    late->dropped = orr_table_push_new(L);
    late->images = orr_table_push_new(L);
    late->cells = orr_table_push_new(L);
    late->inits = orr_table_push_new(L);
    late->scratch = orr_table_push_new(L);
    late->saved = orr_table_push_new(L);
    for (OrrRecordGroupKind kind = 0; kind < ORR_GROUP_COUNT; kind++) {
        late->groups[kind] = (OrrRecordGroup){kind, orr_table_push_new(L)};
        late->groups[kind].touched = orr_table_push_new(L);
    }
    orr_records_sweep(L);
    start_failures_over(late);
    gather(late);
    for (OrrRecordGroup *group = late->groups; group < late->groups + ORR_GROUP_COUNT; group++) {
        if (!group->count)
            continue;
        group->is_skipped = orr_reload_alloc(reload, group->count, sizeof *group->is_skipped);
        exchange_texts(reload);
        orr_trial_run_old(late, group);
        exchange_texts(reload);
        orr_trial_link(late, group);
        hold(late, orr_stage_table(&group->old.ref, ORR_REGISTRY_COPIES));
        hold(late, group->old.effects);
        hold(late, group->records);
    }
}

void orr_late_promote_file(OrrLate *late, OrrAssetId file) {
    lua_State *L = late->reload->L;
    OrrRecordGroup *group = &late->groups[ORR_GROUP_FILES];
    int record = lua_gettop(L) + 1, copies = record + 1;
    for (size_t i = 0; i < group->count; i++, lua_settop(L, record - 1)) {
        if (orr_group_push_record(L, group, i)->actor.file != file)
            continue;
        orr_group_skip(group, i);
        orr_record_discard_made(late, record);
        lua_getiuservalue(L, record, ORR_RECORD_COPIES);
        orr_table_put_all(L, running_table(late, ORR_REGISTRY_COPIES), copies);
        lua_pushnil(L);
        lua_rawseti(L, running_table(late, ORR_REGISTRY_RECORDS), file);
    }
}

/* Gives each cell its variable's value, or the other way round. */
static void synchronise_cells(const OrrLate *late, bool is_writing_back) {
    lua_State *L = late->reload->L;
    int id = lua_gettop(L) + 1, cell = id + 1, accessor = id + 2;
    for (lua_pushnil(L); lua_next(L, late->cells); lua_settop(L, id)) {
        lua_rawgeti(L, cell, 1);
        if (is_writing_back) {
            lua_getfield(L, cell, ORR_CELL_KEY);
            lua_setupvalue(L, accessor, 1);
        } else {
            lua_getupvalue(L, accessor, 1);
            lua_setfield(L, cell, ORR_CELL_KEY);
        }
    }
}

/* A table that one trial left as it was has its running contents for that definition. */
static void complete_effects(lua_State *L, int effects, int other) {
    int table = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, other); lua_settop(L, table))
        if (!orr_table_has(L, effects, table) && orr_copy_push(L, table, 0))
            orr_table_put(L, effects, table, lua_gettop(L));
}

typedef struct Merging {
    OrrLate *late;
    OrrRecordGroup *group;
    OrrTrial new;
} Merging;

static void pair_results_and_effects(const Merging *job, OrrPairing *pairing) {
    lua_State *L = pairing->reload->L;
    const OrrTrial *old = &job->group->old, *new = &job->new;
    int table = lua_gettop(L) + 1;
    for (size_t i = 0; i < job->group->count; i++, lua_pop(L, 1)) {
        if (orr_group_push_record(L, job->group, i)->kind != ORR_RECORD_OBJECT)
            continue;
        lua_rawgeti(L, old->results, (lua_Integer)i + 1);
        lua_rawgeti(L, new->results, (lua_Integer)i + 1);
        orr_pairing_add(pairing);
    }
    synchronise_cells(job->late, false);
    complete_effects(L, old->effects, new->effects);
    complete_effects(L, new->effects, old->effects);
    for (lua_pushnil(L); lua_next(L, new->effects); lua_settop(L, table)) {
        orr_table_get(L, old->effects, table);
        orr_pairing_offer_contents(pairing, table, table + 2, table + 1);
    }
}

static void merge_effects(const Merging *job, int gains) {
    OrrReload *reload = job->late->reload;
    lua_State *L = reload->L;
    const OrrTrial *old = &job->group->old, *new = &job->new;
    int table = lua_gettop(L) + 1;
    synchronise_cells(job->late, false);
    OrrTableMerge merge = {reload,
                           table,
                           table + 2,
                           table + 1,
                           running_table(job->late, ORR_REGISTRY_COPIES),
                           orr_stage_table(&old->ref, ORR_REGISTRY_COPIES),
                           true};
    for (lua_pushnil(L); lua_next(L, new->effects); lua_settop(L, table)) {
        if (orr_table_get(L, old->effects, table) != LUA_TTABLE)
            continue;
        orr_sums_apply(&merge, gains);
        orr_merge_table(&merge);
    }
    synchronise_cells(job->late, true);
    if (old->time_scale != new->time_scale)
        reload->running.stage->clock.scale =
            new->time_scale < 0 ? old->earlier_time_scale : new->time_scale;
}

static void take_records(const Merging *job) {
    lua_State *L = job->late->reload->L;
    int key = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, orr_stage_table(&job->new.ref, ORR_REGISTRY_RECORDS));
         lua_pop(L, 1))
        if (((const OrrRecord *)lua_touserdata(L, -1))->kind == ORR_RECORD_OBJECT ||
            orr_record_is_alive(L, key + 1))
            orr_table_put(L, running_table(job->late, ORR_REGISTRY_RECORDS), key, key + 1);
    job->late->reload->running.stage->has_object_records |= job->new.ref.stage->has_object_records;
}

static bool try_new(void *user, OrrHandlePlan plan, OrrStageRef *out) {
    Merging *job = user;
    bool ok = orr_trial_run_new(job->late, job->group, plan, &job->new);
    *out = job->new.ref;
    return ok;
}

static bool merge_group(OrrLate *late, OrrRecordGroup *group) {
    OrrReload *reload = late->reload;
    lua_State *L = reload->L;
    int top = lua_gettop(L);
    for (size_t i = 0; i < group->count; i++, lua_pop(L, 1)) {
        orr_group_push_record(L, group, i);
        orr_record_refresh_inputs(late, top + 1);
    }
    Merging job = {late, group};
    OrrComparison comparison = {reload, group->old.ref};
    if (!orr_reload_define(&comparison, try_new, &job))
        return false;
    orr_reload_merge_entities(&comparison, group->touched);
    OrrPairing pairing = {reload, orr_stage_table(&comparison.old, ORR_REGISTRY_COPIES),
                          orr_stage_table(&comparison.new, ORR_REGISTRY_COPIES),
                          comparison.new.world, .pairs_leftovers = group->kind != ORR_GROUP_REST};
    orr_pairing_begin(&pairing);
    orr_reload_merge_scripts(&comparison, &pairing);
    pair_results_and_effects(&job, &pairing);
    orr_pairing_finish(&pairing);
    orr_reload_merge_settings(&comparison);
    int gains = orr_sums_push_gains(late, group, &job.new);
    lua_pushvalue(L, job.new.effects);
    lua_pushvalue(L, orr_stage_table(&comparison.new, ORR_REGISTRY_RECORDS));
    orr_reload_merge_values(&comparison, &pairing, 2);
    merge_effects(&job, gains);
    take_records(&job);
    orr_tweaks_take(L, &comparison.new);
    orr_stage_free(orr_vm(L), comparison.old.stage);
    orr_stage_free(orr_vm(L), comparison.new.stage);
    lua_settop(L, top);
    return true;
}

/* Those that late set-ups made are about to be replaced by their next definitions. A level's own
 * function cannot wait for that. */
static void push_undefined_closures(const OrrLate *late, int closures) {
    lua_State *L = late->reload->L;
    int list = orr_table_push_new(L);
    for (lua_Integer i = 1; lua_rawgeti(L, closures, i) != LUA_TNIL; i++, lua_settop(L, list)) {
        bool is_defined = false;
        for (const OrrRecordGroup *group = late->groups; group < late->groups + ORR_GROUP_COUNT;
             group++)
            is_defined |=
                group->count &&
                orr_table_has(L, orr_stage_table(&group->old.ref, ORR_REGISTRY_COPIES), list + 1);
        if (!is_defined)
            orr_list_append(L, list);
    }
    lua_settop(L, list);
}

static void add_level_functions(const OrrLate *late, int list) {
    lua_State *L = late->reload->L;
    const OrrRecordGroup *group = &late->groups[ORR_GROUP_FUNCTIONS];
    for (size_t i = 0; i < group->count; i++, lua_pop(L, 2)) {
        orr_group_push_record(L, group, i);
        lua_getiuservalue(L, -1, ORR_RECORD_GIVEN);
        lua_rawgeti(L, -1, 1);
        orr_list_append(L, list);
    }
}

bool orr_late_merge(OrrLate *late, int closures) {
    push_undefined_closures(late, closures);
    int undefined = lua_gettop(late->reload->L);
    for (OrrRecordGroup *group = late->groups; group < late->groups + ORR_GROUP_COUNT; group++) {
        if (group->kind == ORR_GROUP_FUNCTIONS) {
            add_level_functions(late, undefined);
            orr_reload_upgrade_closures(late->reload, undefined);
        }
        if (group->count && !merge_group(late, group))
            return false;
    }
    return true;
}
