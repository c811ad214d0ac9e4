/* Taking a record back, and putting in place what it read. */
#include "script/reload/late.h"
#include "script/reload/renames.h"
#include "script/stage/instances.h"
#include "script/stage/timers.h"
#include "script/trace/shallow_copy.h"
#include "world/hierarchy.h"
#include "world/merge.h"

enum { OBJECT, KEY, BEFORE, AFTER, SCRIPTS = KEY }; /* The cells of a footprint's item. */

/* A footprint on the stack, and where each of its parts ends. */
typedef struct Parts {
    int list;
    size_t reads, writes, appends, entities;
    bool has_settings; /* Those of a level go back as it is unloaded, and not by its footprint. */
} Parts;

static Parts push_footprint(lua_State *L, int index) {
    const OrrRecord *record = lua_touserdata(L, index);
    OrrFootprint counts = record->footprint;
    luaL_checkstack(L, 32, NULL);
    lua_getiuservalue(L, index, ORR_RECORD_FOOTPRINT);
    size_t slots = (size_t)counts.reads + counts.writes + counts.appends;
    return (Parts){lua_gettop(L),           counts.reads,
                   slots - counts.appends,  slots,
                   slots + counts.entities, record->kind != ORR_RECORD_LEVEL};
}

static OrrEntity entity_at(lua_State *L, int index) {
    return orr_handle_entity(lua_touserdata(L, index));
}

static bool is_there(const OrrWorld *world, OrrEntity entity) {
    return !entity.index || orr_entity_is_alive(world, entity);
}

/* They may be someone else's. With a `list`, it gets their handles. */
static void release_children(lua_State *L, OrrEntity parent, int list) {
    OrrWorld *world = orr_vm(L)->world;
    while (world->nodes[parent.index].first_child) {
        OrrEntity child = orr_entity_at(world, world->nodes[parent.index].first_child);
        orr_entity_set_parent(world, child, ORR_ROOT, false, &(OrrError){0});
        if (list) {
            orr_push_handle(L, child, 0);
            orr_list_append(L, list);
        }
    }
}

static void discard_alone(lua_State *L, OrrEntity entity) {
    if (!orr_entity_is_alive(orr_vm(L)->world, entity))
        return;
    release_children(L, entity, 0);
    orr_instances_discard_entity(L, entity);
}

/* Of the `self` on top. Its record is the running stage's, even in a trial. */
static void remove_instance(lua_State *L, int running_records) {
    const OrrRecord *record = orr_table_get(L, running_records, -1) ? lua_touserdata(L, -1) : NULL;
    if (record && record->kind == ORR_RECORD_INSTANCE)
        orr_instance_remove(L, orr_instance_with_self(L, record->actor.entity, -2));
    lua_pop(L, 1);
}

void orr_record_discard_made(const OrrLate *late, int record) {
    lua_State *L = late->reload->L;
    lua_getiuservalue(L, record, ORR_RECORD_MADE);
    for (lua_Integer i = (lua_Integer)lua_rawlen(L, -1); i > 0; i--, lua_pop(L, 1)) {
        int type = lua_rawgeti(L, -1, i);
        if (type == LUA_TLIGHTUSERDATA)
            discard_alone(L, entity_at(L, -1));
        else if (type == LUA_TUSERDATA)
            orr_timer_cancel(L, orr_to_timer(L, -1));
        else
            remove_instance(L, orr_stage_table(&late->reload->running, ORR_REGISTRY_RECORDS));
    }
    lua_pop(L, 1);
}

/* It may have moved since, or be gone. */
static void remove_appended(lua_State *L, int list, int value) {
    lua_Integer length = (lua_Integer)lua_rawlen(L, list), at = length;
    for (bool is_found = false; at > 0 && !is_found; at -= !is_found, lua_pop(L, 1)) {
        lua_rawgeti(L, list, at);
        is_found = orr_same_value(L, -1, value);
    }
    if (at)
        orr_trace_whole(L, list);
    for (; at && at <= length; at++) {
        lua_rawgeti(L, list, at + 1);
        lua_rawseti(L, list, at);
    }
}

/* As near as may be to where it was. */
static void put_back_taken(lua_State *L, int item) {
    lua_Integer at = (lua_Integer)lua_rawlen(L, item + OBJECT) + 1;
    orr_trace_whole(L, item + OBJECT);
    for (; at > lua_tointeger(L, item + KEY); at--) {
        lua_rawgeti(L, item + OBJECT, at - 1);
        lua_rawseti(L, item + OBJECT, at);
    }
    lua_pushvalue(L, item + BEFORE);
    lua_rawseti(L, item + OBJECT, at);
}

void orr_record_undo(const OrrLate *late, int record) {
    lua_State *L = late->reload->L;
    OrrWorld *world = orr_vm(L)->world;
    Parts parts = push_footprint(L, record);
    for (size_t i = parts.entities; i-- > parts.reads; lua_settop(L, parts.list)) {
        int item = orr_footprint_push_item(L, parts.list, i);
        if (i < parts.writes) {
            lua_pushvalue(L, item + BEFORE);
            orr_slot_set(L, item + OBJECT, item + KEY);
        } else if (i < parts.appends && lua_isnil(L, item + AFTER)) {
            put_back_taken(L, item);
        } else if (i < parts.appends) {
            remove_appended(L, item + OBJECT, item + AFTER);
        } else if (!lua_isnil(L, item + AFTER) && is_there(world, entity_at(L, item)) &&
                   (parts.has_settings || entity_at(L, item).index)) {
            orr_merge_images(world, orr_to_entity_image(L, item + AFTER),
                             orr_to_entity_image(L, item + BEFORE));
        }
    }
    lua_pop(L, 1);
    orr_record_discard_made(late, record);
}

/* A read has no value after, so its cell for that is spare. */
void orr_record_note_inputs(const OrrLate *late, int record) {
    lua_State *L = late->reload->L;
    Parts parts = push_footprint(L, record);
    for (size_t i = 0; i < parts.entities; i++, lua_settop(L, parts.list)) {
        int item = orr_footprint_push_item(L, parts.list, i);
        if (i < parts.reads) {
            orr_slot_push(L, item + OBJECT, item + KEY);
            lua_rawseti(L, parts.list, (lua_Integer)i * ORR_FOOTPRINT_CELLS + AFTER + 1);
        } else if (i >= parts.appends && is_there(orr_vm(L)->world, entity_at(L, item)) &&
                   !orr_table_has(L, late->images, item)) {
            orr_push_entity_image(L, entity_at(L, item));
            orr_table_put(L, late->images, item, lua_gettop(L));
        }
    }
    lua_pop(L, 1);
}

void orr_record_refresh_inputs(const OrrLate *late, int record) {
    lua_State *L = late->reload->L;
    Parts parts = push_footprint(L, record);
    for (size_t i = 0; i < parts.writes; i++, lua_settop(L, parts.list)) {
        int item = orr_footprint_push_item(L, parts.list, i);
        lua_Integer first_cell = (lua_Integer)i * ORR_FOOTPRINT_CELLS + 1;
        lua_pushvalue(L, item + KEY);
        orr_rename_follow_key(late->reload, item + OBJECT);
        lua_copy(L, -1, item + KEY);
        lua_rawseti(L, parts.list, first_cell + KEY);
        orr_slot_push(L, item + OBJECT, item + KEY);
        if (i < parts.reads && !orr_same_value(L, -1, item + AFTER))
            lua_rawseti(L, parts.list, first_cell + BEFORE);
    }
    lua_pop(L, 1);
}

/* What swapping in leaves for swapping out, for each item of the footprint. */
enum { PRESENT = 1, SWAPPED, EVICTED, SAVED_CELLS = EVICTED };

static void save(const OrrLate *late, size_t item, int cell) {
    lua_rawseti(late->reload->L, late->saved, (lua_Integer)item * SAVED_CELLS + cell);
}

/* It is then no longer saved. */
static int push_saved(const OrrLate *late, size_t item, int cell) {
    lua_State *L = late->reload->L;
    if (lua_rawgeti(L, late->saved, (lua_Integer)item * SAVED_CELLS + cell) != LUA_TNIL) {
        lua_pushnil(L);
        save(late, item, cell);
    }
    return lua_gettop(L);
}

/* The image lasts until the next of its slot. With the collector stopped, new ones would pile up.
 */
static OrrEntityImage *push_scratch_image(const OrrLate *late, const OrrWorld *world,
                                          OrrEntity entity, size_t slot) {
    lua_State *L = late->reload->L;
    size_t size = orr_entity_image_size(world, entity);
    if (lua_rawgeti(L, late->scratch, (lua_Integer)slot + 1) == LUA_TNIL ||
        lua_rawlen(L, -1) < size) {
        lua_newuserdatauv(L, size, 0);
        lua_copy(L, -1, -2);
        lua_rawseti(L, late->scratch, (lua_Integer)slot + 1);
    }
    orr_entity_image_take(world, entity, lua_touserdata(L, -1));
    return lua_touserdata(L, -1);
}

static bool are_same_images(const OrrEntityImage *a, const OrrEntityImage *b) {
    return a->size == b->size && memcmp(a, b, a->size) == 0;
}

static uint32_t *first_instance(OrrStage *stage, uint32_t index) {
    return index < stage->first_instances.count ? &stage->first_instances.items[index] : NULL;
}

/* Frees an index for a while. Pushes a list of its entity's image, first instance and children. */
static void evict(lua_State *L, uint32_t index) {
    OrrWorld *world = orr_vm(L)->world;
    OrrEntity occupant = orr_entity_at(world, index);
    uint32_t *first = first_instance(orr_stage(orr_vm(L)), index);
    int list = orr_table_push_new(L);
    orr_push_entity_image(L, occupant);
    orr_list_append(L, list);
    lua_pushinteger(L, first ? *first : 0);
    orr_list_append(L, list);
    release_children(L, occupant, list);
    orr_entity_destroy(world, occupant);
    if (first)
        *first = 0;
}

static void reinstate(lua_State *L, int list) {
    OrrWorld *world = orr_vm(L)->world;
    OrrError ignored;
    lua_rawgeti(L, list, 1);
    const OrrEntityImage *image = lua_touserdata(L, -1);
    discard_alone(L, orr_entity_at(world, image->entity.index));
    if (!orr_entity_image_restore(world, image, &ignored))
        return;
    lua_rawgeti(L, list, 2);
    if (lua_tointeger(L, -1))
        *first_instance(orr_stage(orr_vm(L)), image->entity.index) = (uint32_t)lua_tointeger(L, -1);
    for (lua_Integer i = 3; lua_rawgeti(L, list, i) != LUA_TNIL; i++, lua_pop(L, 1))
        orr_entity_set_parent(world, entity_at(L, -1), image->entity, false, &ignored);
}

/* Brings back an entity that is gone, with its scripts. */
static void revive(const OrrLate *late, int item, size_t nth) {
    lua_State *L = late->reload->L;
    OrrWorld *world = orr_vm(L)->world;
    OrrEntity entity = entity_at(L, item);
    OrrError err;
    if (entity.index < world->state->index_count &&
        orr_entity_is_alive(world, orr_entity_at(world, entity.index))) {
        evict(L, entity.index);
        save(late, nth, EVICTED);
    }
    if (!orr_entity_image_restore(world, orr_to_entity_image(L, item + BEFORE), &err))
        orr_vm_raise(L, &err);
    for (lua_Integer i = 1; i < (lua_Integer)lua_rawlen(L, item + SCRIPTS); i += 2, lua_pop(L, 1)) {
        lua_rawgeti(L, item + SCRIPTS, i);
        lua_rawgeti(L, item + SCRIPTS, i + 1);
        if (!orr_instance_add(L, (OrrActor){entity, (OrrAssetId)lua_tointeger(L, -2)},
                              ORR_INSTANCE_RUNNING, &(uint32_t){0}, &err))
            orr_vm_raise(L, &err);
    }
    lua_pushboolean(L, false);
    save(late, nth, PRESENT);
}

/* The running entity's image from before this reload, if that has changed it so far; or NULL. */
static const OrrEntityImage *image_before_merges(const OrrLate *late, int handle) {
    lua_State *L = late->reload->L;
    const OrrWorld *running = late->reload->running.world;
    OrrEntity entity = entity_at(L, handle);
    if (orr_stage(orr_vm(L))->is_of_old_code || !is_there(running, entity) ||
        orr_table_get(L, late->images, handle) == LUA_TNIL)
        return NULL;
    const OrrEntityImage *then = lua_touserdata(L, -1);
    return orr_entity_image_is_current(running, entity, then) ? NULL : then;
}

static void swap_entity_in(const OrrLate *late, int item, size_t nth) {
    lua_State *L = late->reload->L;
    OrrWorld *world = orr_vm(L)->world;
    OrrEntity entity = entity_at(L, item);
    if (!is_there(world, entity)) {
        revive(late, item, nth);
        return;
    }
    const OrrEntityImage *unmerged = image_before_merges(late, item);
    bool is_as_found = orr_entity_image_is_current(world, entity, lua_touserdata(L, item + BEFORE));
    orr_offer_entity_image(L, item + BEFORE);
    if (is_as_found && !unmerged)
        return;
    push_scratch_image(late, world, entity, nth * SAVED_CELLS + PRESENT);
    save(late, nth, PRESENT);
    if (!is_as_found)
        orr_entity_image_restore(world, orr_to_entity_image(L, item + BEFORE), &(OrrError){0});
    if (unmerged)
        orr_merge_images(world, unmerged,
                         push_scratch_image(late, late->reload->running.world, entity, 0));
    push_scratch_image(late, world, entity, nth * SAVED_CELLS + SWAPPED);
    save(late, nth, SWAPPED);
}

void orr_record_swap_in(const OrrLate *late, int record) {
    lua_State *L = late->reload->L;
    Parts parts = push_footprint(L, record);
    for (size_t i = 0; i < parts.entities; i++, lua_settop(L, parts.list)) {
        int item = orr_footprint_push_item(L, parts.list, i);
        if (i >= parts.appends && (parts.has_settings || entity_at(L, item).index))
            swap_entity_in(late, item, i);
        if (i >= parts.writes)
            continue;
        orr_slot_push(L, item + OBJECT, item + KEY);
        if (orr_same_value(L, -1, item + BEFORE))
            continue;
        save(late, i, PRESENT);
        lua_pushboolean(L, true);
        save(late, i, SWAPPED);
        lua_pushvalue(L, item + BEFORE);
        orr_slot_set(L, item + OBJECT, item + KEY);
    }
    lua_pop(L, 1);
}

static void swap_entity_out(const OrrLate *late, OrrEntity entity, size_t nth) {
    lua_State *L = late->reload->L;
    OrrWorld *world = orr_vm(L)->world;
    int present = push_saved(late, nth, PRESENT), swapped = push_saved(late, nth, SWAPPED);
    if (lua_isboolean(L, present))
        discard_alone(L, entity);
    if (lua_istable(L, push_saved(late, nth, EVICTED)))
        reinstate(L, lua_gettop(L));
    if (lua_isnil(L, swapped) || !is_there(world, entity) ||
        are_same_images(lua_touserdata(L, present), lua_touserdata(L, swapped)))
        return;
    const OrrEntityImage *after =
        orr_entity_image_is_current(world, entity, lua_touserdata(L, swapped))
            ? NULL
            : push_scratch_image(late, world, entity, 0);
    orr_entity_image_restore(world, lua_touserdata(L, present), &(OrrError){0});
    if (after)
        orr_merge_images(world, lua_touserdata(L, swapped), after);
}

void orr_record_swap_out(const OrrLate *late, int record) {
    lua_State *L = late->reload->L;
    Parts parts = push_footprint(L, record);
    for (size_t i = parts.entities; i-- > 0; lua_settop(L, parts.list)) {
        int item = orr_footprint_push_item(L, parts.list, i);
        if (i >= parts.appends)
            swap_entity_out(late, entity_at(L, item), i);
        if (i >= parts.writes || lua_isnil(L, push_saved(late, i, SWAPPED)))
            continue;
        orr_slot_push(L, item + OBJECT, item + KEY);
        bool is_unwritten = orr_same_value(L, -1, item + BEFORE);
        push_saved(late, i, PRESENT);
        if (is_unwritten)
            orr_slot_set(L, item + OBJECT, item + KEY);
    }
    lua_pop(L, 1);
}
