/* Private to script/. Hot reload: a new definition is made on a stage of its own, compared with the
 * old, and the difference is carried into the running stage. docs/hot-reload.md gives the rule.
 *
 *   reload.c         the order of it all, and the new set-up
 *   match.c   which entities and timers of two journals are the same ones
 *   pairing.c    which Lua objects of two definitions are the same ones
 *   merge_values.c  merging those objects, and putting each in the other's place
 *   merge_stage.c   merging entities, instances and timers
 *   late_instances.c    the same for instances that were attached after set-up
 *
 * Nothing here undoes itself on failure: the caller restores a snapshot. */
#pragma once
#include "core/line_map.h"
#include "script/stage/stage.h"

typedef struct OrrHashedFunction {
    const char *source;
    int first_line, last_line;
    uint64_t hash;
} OrrHashedFunction;

typedef struct OrrReload {
    lua_State *L;
    const OrrReloadDesc *desc;
    OrrLineMap *line_maps;            /* For each of the desc's edits. */
    OrrHashedFunction last_hashed[2]; /* An old one and a new one. */
    OrrStageRef running, new_set_up;
    size_t definition_bytes;
} OrrReload;

/* Two definitions. The old one's tables name the running objects; the new one's, its own. */
typedef struct OrrComparison {
    OrrReload *reload;
    OrrStageRef old, new;
} OrrComparison;

/* Zeroed memory that lasts until the reload ends. */
void *orr_reload_alloc(const OrrReload *reload, size_t count, size_t size);
/* Where a line of the old text of a file is in the new; 0 if it is gone. */
uint32_t orr_reload_follow(const OrrReload *reload, OrrCallSite site);
/* Whether the two functions differ in their code, which comments and layout are no part of. */
bool orr_reload_function_was_edited(OrrReload *reload, int old_function, int new_function);

/* Calls `run` on a new stage, and again on another if its entities got the wrong handles. It leaves
 * that stage in `comparison->new`, and the running one current. False if a script failed. */
typedef bool OrrDefine(OrrReload *reload, OrrHandlePlan plan, OrrStageRef *out, void *user);
bool orr_reload_define(OrrComparison *comparison, OrrDefine *run, void *user);

/* For each entry of the new journal, the old entry of that kind that it stands for, plus one. */
const uint32_t *orr_reload_match(const OrrComparison *comparison, OrrJournalKind kind);

/* Its members from `partners` on are stack indices, of tables that `begin` pushes. */
typedef struct OrrPairing {
    const OrrReload *reload;
    int old_copies, new_copies;
    const OrrWorld *new_world;
    /* The "new" objects are an old Init's, run again, and the "old" ones the running objects that
     * they stand for, whose copies are made as they are needed. */
    bool is_linking;
    bool pairs_leftovers; /* Not for late instances, whose closures share sites and names. */
    int partners;         /* Each paired object to the other. */
    int replacements;     /* Each object that is to be replaced, to what replaces it. */
    int variables; /* The id of a new function's variable, to the old function and its index. */
    int queues[4];
    lua_Integer heads[4], tails[4];
} OrrPairing;

void orr_pairing_begin(OrrPairing *pairing);
/* Pops an old and, above it, a new value that are known to be the same thing. */
void orr_pairing_add(OrrPairing *pairing);
/* The same for two that one path leads to, and that may yet be different things. */
void orr_pairing_offer(OrrPairing *pairing);
/* Pairs all that follows from those. */
void orr_pairing_finish(OrrPairing *pairing);

/* Replaces objects by their replacements, in all that can be reached from the top `count` values,
 * which it pops. */
void orr_reload_replace(const OrrPairing *pairing, int count);
/* Makes the new functions share the running variables, replaces objects everywhere in the running
 * stage, both definitions and the top `extra` values (which it pops), and gives the running objects
 * what differs between the definitions. */
void orr_reload_merge_values(const OrrComparison *comparison, const OrrPairing *pairing, int extra);

/* Makes sure that handles which only a trial used never come to name a running entity. */
void orr_reload_spend_handles(const OrrReload *reload, const OrrStage *stage);
void orr_reload_merge_entities(const OrrComparison *comparison);
/* Pairs the selves and timers of the definitions, and then, with `orr_pairing_finish` called, makes
 * the running stage have the new ones. */
void orr_reload_merge_scripts(const OrrComparison *comparison, OrrPairing *pairing);

typedef struct OrrLateInstances {
    struct OrrLateInstance *items;
    size_t count;
    OrrStageRef old; /* The trial of their old Inits, if there are any. */
} OrrLateInstances;

/* Call the first while the old code is still in place, and the second once the new is. */
void orr_reload_try_old_inits(OrrReload *reload, OrrLateInstances *late);
bool orr_reload_merge_late(OrrReload *reload, OrrLateInstances *late);
