/* Private to script/. An instance that is attached after set-up is in no definition, so a reload
 * runs its old and its new Init again to compare them. Its spawn record holds what that needs: what
 * it was given, what its Init made, and what its entity was like before. A template that is spawned
 * after set-up has a spawn record too, under its root's handle, and is spawned again when a
 * template is edited.
 */
#pragma once
#include "script/stage/stage.h"

/* A spawn record is a userdata of this, with the user values below. Each is a list, or nil if
 * empty. */
typedef struct OrrSpawnRecord {
    OrrSceneClock clock;
    OrrRandom random; /* Before Init. */
    OrrSubstream substream;
    OrrAssetId template; /* Of a spawn. */
    OrrEntity parent;
    bool is_whole; /* Its Init ran to the end. */
    bool has_moved;
} OrrSpawnRecord;

enum {
    ORR_SPAWN_RECORD_GIVEN = 1, /* The properties, by name, as they were once checked. */
    ORR_SPAWN_RECORD_MADE,    /* Entities, timers and the selves of instances, in the order made. */
    ORR_SPAWN_RECORD_CHANGED, /* Of its entity: a component's id, a field's index, and the old
                                 value. */
    ORR_SPAWN_RECORD_ADDED,   /* The ids of the components that Init gave its entity. */
    ORR_SPAWN_RECORD_SPAWNED =
        ORR_SPAWN_RECORD_GIVEN, /* The entities and selves that a spawn itself made. */
    ORR_SPAWN_RECORD_USER_VALUES = ORR_SPAWN_RECORD_ADDED,
};

/* Calls Init on a new instance, whose `self` is at `self`, noting its spawn record if it is a late
 * one. `given` is the table that named its properties, or 0. It must be the journal's last entry.
 */
void orr_spawn_record_run_init(lua_State *L, uint32_t number, int self, int given);

/* If a spawn that starts now needs a spawn record, pushes one, and above it its
 * ORR_SPAWN_RECORD_SPAWNED for the caller to fill, and returns where. Else returns 0. */
int orr_spawn_record_begin_spawn(lua_State *L, OrrAssetId template);
void orr_spawn_record_end_spawn(lua_State *L, int spawn_record, OrrEntity root);
/* Works out the ORR_SPAWN_RECORD_MADE of the spawn's spawn record on top, which takes in that of
 * its scripts. False if one of their Inits failed. */
bool orr_spawn_record_complete_spawn(lua_State *L);

/* Notes the value on top as made by the Inits under way, if any are. */
void orr_spawn_record_note(lua_State *L);

/* Takes from the current world what the spawn record on top made, and gives its entity what it had.
 */
void orr_spawn_record_undo(lua_State *L, OrrEntity entity);
