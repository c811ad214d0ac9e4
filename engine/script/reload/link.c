/* Tells which running objects those of a trial of old code stand for: by what each record made and
 * wrote, in order, and then by the paths from those. */
#include "script/reload/late.h"
#include "script/stage/timers.h"
#include "script/vm/sources.h"

/* The running timer is below the trial's, on top. */
static void link_timer(OrrPairing *pairing) {
    lua_State *L = pairing->reload->L;
    int trial = lua_gettop(L), running = trial - 1;
    if (orr_to_timer(L, running)->kind == orr_to_timer(L, trial)->kind) {
        lua_getiuservalue(L, running, ORR_TIMER_FUNCTION);
        lua_getiuservalue(L, trial, ORR_TIMER_FUNCTION);
        orr_pairing_offer(pairing);
        orr_table_put(L, pairing->replacements, trial, running);
    }
    lua_pop(L, 2);
}

/* Pushes the next value of a type in a list of what was made, or else pushes nothing and is false.
 */
static bool push_next(const OrrLate *late, int list, lua_Integer *at, int type) {
    lua_State *L = late->reload->L;
    for (lua_Integer length = (lua_Integer)lua_rawlen(L, list); *at < length; lua_pop(L, 1))
        if (lua_rawgeti(L, list, ++*at) == type && !orr_table_has(L, late->dropped, -1))
            return true;
    return false;
}

static void link_made(const OrrLate *late, OrrPairing *pairing, int born, int again) {
    static const int types[] = {LUA_TTABLE, LUA_TUSERDATA};
    lua_State *L = pairing->reload->L;
    lua_getiuservalue(L, born, ORR_RECORD_MADE);
    lua_getiuservalue(L, again, ORR_RECORD_MADE);
    int top = lua_gettop(L);
    for (size_t i = 0; i < ORR_COUNT(types); i++, lua_settop(L, top))
        for (lua_Integer at[2] = {0};
             push_next(late, top - 1, &at[0], types[i]) && push_next(late, top, &at[1], types[i]);)
            (types[i] == LUA_TTABLE ? orr_pairing_add : link_timer)(pairing);
    lua_pop(L, 2);
}

/* Writes go by their slots, and appends by their order. */
static void link_written(OrrPairing *pairing, int born, int again) {
    lua_State *L = pairing->reload->L;
    OrrMap *writes = &pairing->reload->maps[1];
    OrrFootprint old = ((const OrrRecord *)lua_touserdata(L, born))->footprint;
    OrrFootprint new = ((const OrrRecord *)lua_touserdata(L, again))->footprint;
    lua_getiuservalue(L, born, ORR_RECORD_FOOTPRINT);
    lua_getiuservalue(L, again, ORR_RECORD_FOOTPRINT);
    int top = lua_gettop(L);
    uint64_t salt = (uintptr_t)lua_touserdata(L, born);
    for (size_t i = old.reads; i < old.reads + old.writes; i++, lua_settop(L, top)) {
        int item = orr_footprint_push_item(L, top - 1, i);
        *orr_map_at(writes, orr_slot_hash(L, item, item + 1) + salt) = i + 1;
    }
    for (size_t i = 0; i < new.writes + ORR_MIN(old.appends, new.appends);
         i++, lua_settop(L, top)) {
        int item = orr_footprint_push_item(L, top, new.reads + i);
        if (orr_table_get(L, pairing->replacements, item + 1) != LUA_TNIL) /* As in `all[self]`. */
            lua_replace(L, item + 1);
        size_t partner = i < new.writes
                             ? orr_map_get(writes, orr_slot_hash(L, item, item + 1) + salt)
                             : old.reads + old.writes + i - new.writes + 1;
        if (!partner)
            continue;
        lua_rawgeti(L, top - 1, (lua_Integer)partner * ORR_FOOTPRINT_CELLS);
        lua_pushvalue(L, item + ORR_FOOTPRINT_CELLS - 1);
        (lua_isfunction(L, -1) ? orr_pairing_offer : orr_pairing_add)(pairing);
    }
    lua_pop(L, 2);
}

static void link_file(OrrPairing *pairing, const OrrStageRef *trial, OrrAssetId file) {
    lua_State *L = pairing->reload->L;
    lua_rawgeti(L, orr_stage_table(trial, ORR_REGISTRY_FILES), file);
    for (OrrFilePart part = ORR_FILE_GLOBALS; part <= ORR_FILE_VALUE; part++) {
        orr_files_push_part(L, file, part);
        lua_rawgeti(L, -2, part);
        orr_pairing_add(pairing);
    }
}

/* The objects of a level or a file are compared as its set-up left them, which play has not
 * disturbed. */
static void add_copies(lua_State *L, int record, int copies) {
    if (lua_getiuservalue(L, record, ORR_RECORD_COPIES) == LUA_TTABLE)
        orr_table_put_all(L, copies, lua_gettop(L));
    lua_pop(L, 1);
}

void orr_trial_link(const OrrLate *late, const OrrRecordGroup *group) {
    lua_State *L = late->reload->L;
    const OrrStageRef *trial = &group->old.ref;
    OrrPairing pairing = {
        late->reload, orr_table_push_new(L), orr_stage_table(trial, ORR_REGISTRY_COPIES),
        trial->world, .is_linking = true,    .newer_than = group->old.serial};
    orr_pairing_begin(&pairing);
    int top = lua_gettop(L), born = top + 1, key = top + 2, again = top + 3;
    for (size_t i = 0; i < group->count; i++, lua_settop(L, top)) {
        const OrrRecord *record = orr_group_push_record(L, group, i);
        lua_rawgeti(L, group->old.results, (lua_Integer)i + 1);
        if (lua_rawgeti(L, group->old.records, (lua_Integer)i + 1) == LUA_TNIL)
            continue;
        add_copies(L, born, pairing.old_copies);
        lua_getiuservalue(L, born, ORR_RECORD_KEY);
        lua_pushvalue(L, key);
        orr_pairing_add(&pairing);
        if (record->kind == ORR_RECORD_FILE)
            link_file(&pairing, trial, record->actor.file);
        link_made(late, &pairing, born, again);
        link_written(&pairing, born, again);
    }
    orr_pairing_finish(&pairing);
    /* A write's key may be an object that has only now been linked. */
    for (size_t i = 0; i < group->count; i++, lua_settop(L, top)) {
        if (!orr_group_push_record(L, group, i)->footprint.writes)
            continue;
        if (lua_rawgeti(L, group->old.records, (lua_Integer)i + 1) != LUA_TNIL)
            link_written(&pairing, born, born + 1);
    }
    orr_pairing_finish(&pairing);
    /* Those that stand for no running timer are of no more use. */
    for (lua_pushnil(L); lua_next(L, orr_stage_table(trial, ORR_REGISTRY_TIMERS)); lua_pop(L, 1))
        orr_to_timer(L, -1)->state = ORR_TIMER_ENDED;
    lua_pushvalue(L, pairing.new_copies);
    lua_pushvalue(L, orr_stage_table(trial, ORR_REGISTRY_MADE));
    lua_pushvalue(L, group->old.results);
    lua_pushvalue(L, group->old.effects);
    orr_reload_replace(&pairing, 4);
    lua_settop(L, pairing.old_copies - 1);
}
