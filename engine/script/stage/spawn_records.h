/* Private to script/. An instance that is attached after set-up is in no definition, so a reload
 * runs its old and its new Init again to compare them. Its birth holds what that needs: what it was
 * given, what its Init made, and what its entity was like before. A template that is spawned after
 * set-up has a birth too, under its root's handle, and is spawned again when a template is edited.
 */
#pragma once
#include "script/stage/stage.h"

/* A birth is a userdata of this, with the user values below. Each is a list, or nil if empty. */
typedef struct OrrBirth {
    OrrSceneClock clock;
    OrrRandom random; /* Before Init. */
    OrrShare share;
    OrrAssetId template; /* Of a spawn. */
    OrrEntity parent;
    bool is_whole; /* Its Init ran to the end. */
    bool has_moved;
} OrrBirth;

enum {
    ORR_BIRTH_GIVEN = 1, /* The properties, by name, as they were once checked. */
    ORR_BIRTH_MADE,      /* Entities, timers and the selves of instances, in the order made. */
    ORR_BIRTH_CHANGED,   /* Of its entity: a component's id, a field's index, and the old value. */
    ORR_BIRTH_ADDED,     /* The ids of the components that Init gave its entity. */
    ORR_BIRTH_SPAWNED = ORR_BIRTH_GIVEN, /* The entities and selves that a spawn itself made. */
    ORR_BIRTH_USER_VALUES = ORR_BIRTH_ADDED,
};

/* Calls Init on a new instance, whose `self` is at `self`, noting its birth if it is a late one.
 * `given` is the table that named its properties, or 0. It must be the journal's last entry. */
void orr_birth_run_init(lua_State *L, uint32_t number, int self, int given);

/* If a spawn that starts now needs a birth, pushes one, and above it its ORR_BIRTH_SPAWNED for the
 * caller to fill, and returns where. Else returns 0. */
int orr_birth_begin_spawn(lua_State *L, OrrAssetId template);
void orr_birth_end_spawn(lua_State *L, int birth, OrrEntity root);
/* Works out the ORR_BIRTH_MADE of the spawn's birth on top, which takes in that of its scripts.
 * False if one of their Inits failed. */
bool orr_birth_complete_spawn(lua_State *L);

/* Notes the value on top as made by the Inits under way, if any are. */
void orr_birth_note(lua_State *L);

/* Takes from the current world what the birth on top made, and gives its entity what it had. */
void orr_birth_undo(lua_State *L, OrrEntity entity);
