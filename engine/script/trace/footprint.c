/* Summing the trace up, and taking back what it saw. */
#include "script/trace/entries.h"
#include "script/trace/uses.h"

enum { MOST_READS = 1024 };
typedef enum Part { READS, SUMS, WRITES, APPENDS, ENTITIES, PART_COUNT } Part;

typedef struct Summing {
    lua_State *L;
    int lists; /* One for each part, or nil while it is empty. */
    uint32_t counts[PART_COUNT];
} Summing;

/* Pushes its cells, and returns where the first is; or 0 if it is no older than the open scope,
 * or is of an entity and those are not wanted. */
static int push_entry(lua_State *L, size_t entry, bool with_entities) {
    int object = lua_gettop(L) + 1;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_TRACE);
    lua_Integer first = (lua_Integer)entry * ORR_ENTRY_CELLS + 1;
    if (lua_rawgeti(L, object, first) == LUA_TLIGHTUSERDATA && !with_entities)
        return 0;
    for (int cell = 1; cell < ORR_ENTRY_CELLS; cell++)
        lua_rawgeti(L, object, first + cell);
    lua_remove(L, object);
    const OrrEntityImage *image = lua_islightuserdata(L, object) ? lua_touserdata(L, -1) : NULL;
    bool is_older =
        image ? !image->entity.index || orr_trace_is_older_entity(&orr_vm(L)->trace, image->serial)
              : orr_trace_is_older(L, object);
    return is_older ? object : 0;
}

/* Takes the four values on top. */
static void add_item(Summing *sum, Part part) {
    lua_State *L = sum->L;
    if (!sum->counts[part]) {
        lua_createtable(L, (part == ENTITIES ? 2 : 4) * ORR_FOOTPRINT_CELLS, 0);
        lua_replace(L, sum->lists + (int)part);
    }
    for (int cell = ORR_FOOTPRINT_CELLS; cell > 0; cell--)
        lua_rawseti(L, sum->lists + (int)part,
                    (lua_Integer)sum->counts[part] * ORR_FOOTPRINT_CELLS + cell);
    sum->counts[part]++;
}

static bool is_first(lua_State *L, uint64_t hash) {
    return !(*orr_map_at(&orr_vm(L)->trace.summed, hash))++;
}

/* The values before and after follow the key. */
static Part kind_of_write(lua_State *L, int object, int key) {
    const OrrTrace *trace = &orr_vm(L)->trace;
    int before = key + 1, after = key + 2;
    uint64_t slot = orr_slot_hash(L, object, key);
    if (lua_istable(L, object) && lua_isinteger(L, key) &&
        (lua_isnil(L, before) ? (lua_Unsigned)lua_tointeger(L, key) - 1 < lua_rawlen(L, object)
                              : orr_use_pops(trace, slot)))
        return APPENDS;
    return (lua_isnil(L, before) || lua_type(L, before) == LUA_TNUMBER) &&
                   lua_type(L, after) == LUA_TNUMBER && orr_use_only_adds(trace, slot)
               ? SUMS
               : WRITES;
}

/* It goes back to the end, wherever that is. It leaves nil at `item`, for what was pushed since. */
static void add_popped(Summing *sum, int list, int item) {
    lua_State *L = sum->L;
    lua_pushvalue(L, list);
    lua_pushinteger(L, LUA_MAXINTEGER);
    lua_pushvalue(L, item);
    lua_pushnil(L);
    lua_copy(L, -1, item);
    add_item(sum, APPENDS);
}

/* The key and the value before are on top. */
static void add_slot(Summing *sum, int object, bool reads) {
    lua_State *L = sum->L;
    int key = lua_gettop(L) - 1, before = key + 1;
    orr_slot_push(L, object, key);
    bool is_write = !orr_same_value(L, before, -1);
    /* To keep what was read of a weak table would keep it alive. */
    reads = reads && !((lua_type(L, key) > LUA_TSTRING || lua_type(L, before) > LUA_TSTRING) &&
                       orr_table_weakness(L, object)[0]);
    if ((is_write || (reads && !lua_isfunction(L, before) && sum->counts[READS] < MOST_READS)) &&
        is_first(L, orr_slot_hash(L, object, key) + 1)) {
        Part part = is_write ? kind_of_write(L, object, key) : READS;
        if (part == APPENDS && !lua_isnil(L, before))
            add_popped(sum, object, before);
        const int cells[] = {object, key, before, before + 1};
        for (size_t i = 0; i < ORR_COUNT(cells); i++)
            lua_pushvalue(L, cells[i]);
        if (part != APPENDS || !lua_isnil(L, -1))
            add_item(sum, part);
    }
    lua_settop(L, before);
}

/* Adds the items that one version of a list has more of than the other: those that it gained, in
 * order, or else those that it lost, from the last. */
static void add_surplus(Summing *sum, int list, int copy, bool is_gain) {
    lua_State *L = sum->L;
    OrrMap *counts = &orr_vm(L)->trace.summed;
    int own = is_gain ? list : copy, other = is_gain ? copy : list, top = lua_gettop(L);
    uint64_t salt = orr_slot_hash(L, list, 0) + is_gain;
    lua_Integer length = (lua_Integer)lua_rawlen(L, own);
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, other); i > 0; i--, lua_settop(L, top)) {
        lua_rawgeti(L, other, i);
        ++*orr_map_at(counts, orr_hash_mix(salt, orr_hash_value(L, -1)));
    }
    for (lua_Integer nth = 1; nth <= length; nth++, lua_settop(L, top)) {
        lua_Integer at = is_gain ? nth : length + 1 - nth;
        lua_pushvalue(L, list);
        lua_pushinteger(L, at);
        lua_pushnil(L);
        if (lua_rawgeti(L, own, at) == LUA_TNIL)
            continue;
        uint64_t *count = orr_map_at(counts, orr_hash_mix(salt, orr_hash_value(L, -1)));
        if (*count) {
            --*count;
            continue;
        }
        lua_rotate(L, -2, !is_gain);
        add_item(sum, APPENDS);
    }
}

/* In a list that has changed its length, items have moved, so their indices say nothing. */
static void add_table(Summing *sum, int table, int copy) {
    lua_State *L = sum->L;
    lua_Integer length = (lua_Integer)lua_rawlen(L, copy), now = (lua_Integer)lua_rawlen(L, table);
    bool reads = orr_vm(L)->trace.scope.budget > 0;
    if (length != now) {
        add_surplus(sum, table, copy, false);
        add_surplus(sum, table, copy, true);
    } else {
        lua_pushinteger(L, length + 1);
        lua_pushnil(L);
        add_slot(sum, table, reads);
        lua_pop(L, 2);
    }
    const int sides[] = {copy, table};
    for (int side = 0, key = lua_gettop(L) + 1; side < 2; side++) {
        for (lua_pushnil(L); lua_next(L, sides[side]); lua_settop(L, key)) {
            lua_copy(L, key, key + 1);
            if ((lua_rawget(L, copy) == LUA_TNIL) == side && !orr_is_metatable_key(L, key) &&
                (length == now || !lua_isinteger(L, key)))
                add_slot(sum, table, reads);
        }
    }
}

static void add_entity(Summing *sum, int handle) {
    lua_State *L = sum->L;
    const OrrEntityImage *before = lua_touserdata(L, handle + 2);
    bool is_there = !before->entity.index || orr_entity_is_alive(orr_vm(L)->world, before->entity);
    if (is_there && !orr_entity_image_is_current(orr_vm(L)->world, before->entity, before))
        orr_push_entity_image(L, before->entity);
    lua_settop(L, handle + 3);
    add_item(sum, ENTITIES);
}

/* A list may be added to and then sorted. So a table's copy takes over the items that were met
 * before it was made, as they were then. */
static void backdate_copies(lua_State *L) {
    OrrTrace *trace = &orr_vm(L)->trace;
    int top = lua_gettop(L), object;
    for (size_t entry = trace->count; entry-- > trace->scope.first; lua_settop(L, top)) {
        if (!(object = push_entry(L, entry, false)) || !lua_istable(L, object))
            continue;
        uint64_t table = ~orr_slot_hash(L, object, 0), whole = orr_map_get(&trace->summed, table);
        if (orr_slot_is_whole(L, object + 1)) {
            *orr_map_at(&trace->summed, table) = entry + 1;
        } else if (whole && lua_isinteger(L, object + 1)) {
            orr_table_put(L, push_entry(L, whole - 1, false) + 2, object + 1, object + 2);
        }
    }
}

static void push_joined(const Summing *sum) {
    lua_State *L = sum->L;
    uint32_t slots =
        sum->counts[READS] + sum->counts[SUMS] + sum->counts[WRITES] + sum->counts[APPENDS];
    if (!slots && sum->counts[ENTITIES]) {
        lua_pushvalue(L, sum->lists + ENTITIES);
        return;
    }
    lua_createtable(L, (int)(slots + sum->counts[ENTITIES]) * ORR_FOOTPRINT_CELLS, 0);
    lua_Integer cells = 0;
    for (Part part = 0; part < PART_COUNT; part++) {
        for (lua_Integer i = 1; i <= (lua_Integer)sum->counts[part] * ORR_FOOTPRINT_CELLS; i++) {
            lua_rawgeti(L, sum->lists + (int)part, i);
            lua_rawseti(L, -2, ++cells);
        }
    }
}

OrrFootprint orr_trace_push_footprint(lua_State *L) {
    OrrTrace *trace = &orr_vm(L)->trace;
    luaL_checkstack(L, 32, NULL);
    Summing sum = {L, lua_gettop(L) + 2};
    int top = sum.lists + PART_COUNT - 1, object;
    lua_settop(L, top);
    backdate_copies(L);
    for (size_t entry = trace->scope.first; entry < trace->count; entry++, lua_settop(L, top)) {
        if (!(object = push_entry(L, entry, true)))
            continue;
        uint64_t whole = orr_slot_hash(L, object, 0);
        if (lua_islightuserdata(L, object) ||
            (lua_istable(L, object) && orr_slot_is_whole(L, object + 1))) {
            if (!is_first(L, whole))
                continue;
            if (lua_istable(L, object))
                add_table(&sum, object, object + 2);
            else
                add_entity(&sum, object);
        } else if (!orr_map_get(&trace->summed, whole) &&
                   !(lua_isinteger(L, object + 1) && orr_map_get(&trace->summed, ~whole))) {
            add_slot(&sum, object, true);
            *orr_map_at(&trace->summed, orr_slot_hash(L, object, object + 1) + 1) = true;
        }
    }
    push_joined(&sum);
    lua_replace(L, sum.lists - 1);
    lua_settop(L, sum.lists - 1);
    return (OrrFootprint){sum.counts[READS], sum.counts[SUMS] + sum.counts[WRITES],
                          sum.counts[APPENDS], sum.counts[ENTITIES], sum.counts[SUMS]};
}

void orr_trace_push_variables(lua_State *L) {
    const OrrTrace *trace = &orr_vm(L)->trace;
    int set = orr_table_push_new(L), object;
    for (size_t entry = trace->scope.first; entry < trace->count; entry++, lua_settop(L, set)) {
        if ((object = push_entry(L, entry, false)) && lua_isfunction(L, object)) {
            lua_pushboolean(L, true);
            lua_rawsetp(L, set, lua_upvalueid(L, object, 1));
        }
    }
}

static bool differs_from_copy(lua_State *L, int table, int copy) {
    int top = lua_gettop(L), balance = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, top + 1), balance++) {
        orr_slot_push(L, copy, top + 1);
        if (!orr_same_value(L, -1, -2))
            return true;
    }
    for (lua_pushnil(L); lua_next(L, copy); lua_pop(L, 1))
        balance -= !orr_is_metatable_key(L, -2);
    return balance;
}

void orr_trace_push_changed(lua_State *L) {
    const OrrTrace *trace = &orr_vm(L)->trace;
    int set = orr_table_push_new(L), object;
    for (size_t entry = trace->scope.first; entry < trace->count; entry++, lua_settop(L, set)) {
        if (!(object = push_entry(L, entry, false)) || lua_isuserdata(L, object))
            continue;
        orr_slot_push(L, object, object + 1);
        if (orr_slot_is_whole(L, object + 1) ? differs_from_copy(L, object, object + 2)
                                             : !orr_same_value(L, -1, -2)) {
            lua_pushvalue(L, object);
            lua_pushboolean(L, true);
            lua_rawset(L, set);
        }
    }
}

void orr_trace_revert(lua_State *L) {
    const OrrTrace *trace = &orr_vm(L)->trace;
    int top = lua_gettop(L), object;
    for (size_t entry = trace->count; entry-- > trace->scope.first; lua_settop(L, top)) {
        if (!(object = push_entry(L, entry, false)))
            continue;
        if (orr_slot_is_whole(L, object + 1))
            orr_copy_revert(L, object, object + 2);
        else
            orr_slot_set(L, object, object + 1);
    }
}
