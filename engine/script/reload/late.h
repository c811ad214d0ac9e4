/* Private to script/. Reloading late set-ups (script/stage/records.h). They are run again in a
 * *trial*: on a copy of the running world from which they have been taken back, each among what it
 * first read, and with every Lua object put back afterwards. A trial of the old code and one of the
 * new are then the two definitions.
 *
 *   late.c      gathering the records, and merging their definitions
 *   trial.c     running them
 *   rollback.c  taking one back, and putting what it read in place
 *   link.c      which running objects those of the old trial stand for
 *   sums.c      the numbers that they add to */
#pragma once
#include "script/reload/pairing.h"
#include "script/stage/records.h"

/* Each uses what those before it define, so they are merged in this order. */
typedef enum OrrRecordGroupKind {
    ORR_GROUP_FILES,
    ORR_GROUP_LEVELS,
    ORR_GROUP_FUNCTIONS,
    ORR_GROUP_REST,
    ORR_GROUP_COUNT
} OrrRecordGroupKind;

/* Its ints are stack indices, as are all of this header's. */
typedef struct OrrTrial {
    OrrStageRef ref;
    uint64_t serial; /* Of the newest Lua object before it. */
    int results; /* By a record's place, from 1: the key of the one that running it again made. */
    int records; /* Likewise, the record that it left. */
    int effects; /* Each older table, or variable's cell, that it changed, to a copy of it then. */
    double time_scale, earlier_time_scale; /* What it set, or -1, and what that replaced. */
} OrrTrial;

typedef struct OrrRecordGroup {
    OrrRecordGroupKind kind;
    int records; /* A list, oldest first. */
    size_t count;
    bool *is_skipped;
    int touched; /* The set of the older entities that they use. */
    OrrTrial old;
} OrrRecordGroup;

typedef struct OrrLate {
    OrrReload *reload;
    OrrRecordGroup groups[ORR_GROUP_COUNT];
    int dropped; /* The set of what failed set-ups had made. They start over. */
    int images;  /* Each entity that a record uses, to its image before anything was merged. */
    int cells;   /* A variable's id, to a table that stands for it: its accessor, and its value. */
    int inits;   /* Each class that has records, to the Init that it had before the save. */
    int scratch; /* Images of entities, to be written over. */
    int saved;   /* What swapping a record in leaves for swapping it out. */
} OrrLate;

#define ORR_CELL_KEY "a variable" /* Which is what the summary calls it. */

/* In this order, with the scene's own definition merged between the last two. */
void orr_late_try_old(OrrReload *reload, OrrLate *late);
/* Call for a late file that the scene's set-up now loads, so that it is merged with that. */
void orr_late_promote_file(OrrLate *late, OrrAssetId file);
/* `closures` is as for orr_reload_upgrade_closures. False if a script failed. */
bool orr_late_merge(OrrLate *late, int closures);

/* trial.c */

/* Pushes the record at a place, from 0. */
OrrRecord *orr_group_push_record(lua_State *L, const OrrRecordGroup *group, size_t place);
/* Leaves it out of the comparison from now on. */
void orr_group_skip(OrrRecordGroup *group, size_t place);
void orr_trial_run_old(OrrLate *late, OrrRecordGroup *group);
bool orr_trial_run_new(OrrLate *late, OrrRecordGroup *group, OrrHandlePlan plan, OrrTrial *out);

/* rollback.c. These work on the current stage. */

void orr_record_undo(const OrrLate *late, int record);
void orr_record_discard_made(const OrrLate *late, int record); /* That part of it. */
/* The first notes the present values of what the record read. If a merge has changed one since, the
 * second makes the record have read that. */
void orr_record_note_inputs(const OrrLate *late, int record);
void orr_record_refresh_inputs(const OrrLate *late, int record);
/* The first makes things as the record found them. The second puts back all that has not been
 * written since. */
void orr_record_swap_in(const OrrLate *late, int record);
void orr_record_swap_out(const OrrLate *late, int record);

/* Pushes the cells of the nth item of a footprint, from 0, and returns where the first is. */
static inline int orr_footprint_push_item(lua_State *L, int footprint, size_t nth) {
    for (int cell = 1; cell <= ORR_FOOTPRINT_CELLS; cell++)
        lua_rawgeti(L, footprint, (lua_Integer)nth * ORR_FOOTPRINT_CELLS + cell);
    return lua_gettop(L) - ORR_FOOTPRINT_CELLS + 1;
}

/* link.c */

/* Makes the old trial's tables name the running objects, as those of the scene's definition do. */
void orr_trial_link(const OrrLate *late, const OrrRecordGroup *group);

/* sums.c */

/* Pushes, by table and then by key, how much more the new trial adds than the old; or false where
 * any record sets it outright. */
int orr_sums_push_gains(const OrrLate *late, const OrrRecordGroup *group, const OrrTrial *new);
/* Alters the two copies so that merging them gives the running table those gains. */
void orr_sums_apply(const OrrTableMerge *merge, int gains);
