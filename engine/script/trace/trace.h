/* Private to script/. Tracing notes what a stretch of script code reads and writes of the things
 * that are older than it, so that it can be run again among the same, or be taken back.
 *
 * A *slot* is an object and a key: a table's; or an *accessor*, which is a function that shares one
 * variable, and 1; or a struct and ORR_SLOT_WHOLE, whose value is its bytes. The trace is a list of
 * entries, each a slot and its value when a scope first met it. A table that is used as a whole has
 * one entry, with a copy, and an entity has one with its image.
 *
 * Lua has no barriers, so a hook looks at each instruction, which takes several times as long. Once
 * a scope has spent as much on that as a copy of everything would cost, it makes that copy instead,
 * and learns only of writes. Scopes nest, and each sees the entries of those within it. */
#pragma once
#include "script/bind/bridge.h"
#include "world/entity_image.h"

/* As a light userdata, it is no handle that a script can hold. */
#define ORR_SLOT_WHOLE NULL

void orr_trace_open(lua_State *L); /* Call once, with the library open. */
void orr_trace_hook(lua_State *L, lua_Debug *event);

/* The first returns the scope that was open, for the second, which allocates nothing. With
 * `is_lasting`, what the scope made counts as old for those around it. */
OrrTraceScope orr_trace_begin(OrrScripts *scripts);
void orr_trace_end(OrrScripts *scripts, OrrTraceScope outer, bool is_lasting);

/* For the engine's own reads and writes. They do nothing if no scope is open. */
void orr_trace_slot(lua_State *L, int object, int key);
void orr_trace_whole(lua_State *L, int object);
void orr_trace_entity(lua_State *L, OrrEntity entity);

uint64_t orr_slot_hash(lua_State *L, int object, int key); /* A `key` of 0 is the whole. */
void orr_slot_push(lua_State *L, int object, int key);
void orr_slot_set(lua_State *L, int object, int key); /* Pops the value. It is traced. */

/* Pushes an image of a live entity, or of the settings, as a userdata. It may be one that was
 * lately pushed or offered, so it is not to be changed. */
const OrrEntityImage *orr_push_entity_image(lua_State *L, OrrEntity entity);
void orr_offer_entity_image(lua_State *L, int index);
/* The image at `index`, less any asset that has since been freed. */
const OrrEntityImage *orr_to_entity_image(lua_State *L, int index);
void orr_entity_image_forget_freed(const OrrScripts *scripts, OrrEntityImage *image);

/* What a scope did, in a list whose items each take ORR_FOOTPRINT_CELLS cells: the object, the key,
 * the value before and the value after. For an entity they are its handle, nil, and two images, the
 * second only if it differs. */
enum { ORR_FOOTPRINT_CELLS = 4 };
typedef struct OrrFootprint {
    uint32_t reads, writes, appends, entities; /* The counts of each, which are in that order. */
    uint32_t sums; /* The first so many writes are of numbers that it added to, as in `n + 1`. */
} OrrFootprint;

/* Pushes the list for the open scope. An append is an item that a list gained or, with no value
 * after, lost. */
OrrFootprint orr_trace_push_footprint(lua_State *L);
/* Pushes the set of the ids of the variables that are older than the open scope, and that it met.
 */
void orr_trace_push_variables(lua_State *L);
/* Pushes the set of the older tables and accessors whose values the open scope has changed. */
void orr_trace_push_changed(lua_State *L);
/* Puts every slot back as the open scope found it. */
void orr_trace_revert(lua_State *L);
