/* Private to script/. Which Lua objects of two definitions are the same ones, and merging them.
 *
 *   pairing.c       by the paths that lead to them
 *   pair_items.c    the items of lists and sets
 *   renames.h       variables and fields that have only another name
 *   scope_moves.c   variables that have become global, or local
 *   replace.c       putting each in the other's place
 *   merge_values.c  giving the running ones what differs
 *   merge_lists.c   the same for lists */
#pragma once
#include "script/reload/reload.h"

/* Its members from `partners` on are stack indices, of tables that `begin` pushes. */
typedef struct OrrPairing {
    OrrReload *reload;
    int old_copies, new_copies;
    const OrrWorld *new_world;
    /* The "new" objects are an old set-up's, run again, and the "old" ones the running objects that
     * they stand for, whose copies are made as they are needed. */
    bool is_linking;
    bool pairs_leftovers; /* Not for late instances, whose closures share sites and names. */
    uint64_t newer_than;  /* No object with a serial up to this holds any that is to be replaced. */
    int closures;     /* Unless 0, a list that gets the functions that neither definition has. */
    int partners;     /* Each paired object to the other. */
    int replacements; /* Each object that is to be replaced, to what replaces it. */
    int variables;    /* The id of a new function's variable, to the old function and its index. */
    int queues[5];
    lua_Integer heads[5], tails[5];
} OrrPairing;

void orr_pairing_begin(OrrPairing *pairing);
/* Pops an old and, above it, a new value that are known to be the same thing. */
void orr_pairing_add(OrrPairing *pairing);
/* The same for two that one path leads to, and that may yet be different things. */
void orr_pairing_offer(OrrPairing *pairing);
/* Pairs a variable of an old function with one of a new. */
void orr_pairing_add_variable(OrrPairing *pairing, int old, int old_index, int new, int new_index);
/* Offers what is in two copies of one running table. */
void orr_pairing_offer_contents(OrrPairing *pairing, int running, int old, int new);
/* Pairs all that follows from those. */
void orr_pairing_finish(OrrPairing *pairing);

/* Pushes the copy of an object, or nil, and returns its type. */
int orr_pairing_push_copy(const OrrPairing *pairing, int side, int object);
/* Pairs the tables that two copies hold as a list or a set would. */
void orr_pair_items(OrrPairing *pairing, int old, int new);
bool orr_item_has_entity(const OrrPairing *pairing, int side, int item);

/* Call with a file's running globals below its new ones, on top, before they are paired. */
void orr_pair_scope_moves(OrrPairing *pairing, OrrAssetId file);

/* Replaces the objects that have replacements, in all that can be reached from the top `count`
 * values, which it pops. */
void orr_reload_replace(const OrrPairing *pairing, int count);

/* Makes the new functions share the running variables, replaces objects everywhere, in both
 * definitions and in the top `extra` values (which it pops), and gives the running objects what
 * differs between the definitions. */
void orr_reload_merge_values(const OrrComparison *comparison, const OrrPairing *pairing, int extra);

/* A running table and two copies of it. */
typedef struct OrrTableMerge {
    OrrReload *reload;
    int running, old, new;
    int copies;     /* Of the definition in which its name may be found. */
    int old_copies; /* Of the old definition. */
    bool is_late; /* Of late set-ups. An earlier merge may have given it some of the difference. */
} OrrTableMerge;

void orr_merge_table(const OrrTableMerge *merge);
/* False, doing nothing, if its integer keys are better merged as any others are. */
bool orr_merge_list(const OrrTableMerge *merge);

/* shared_lists.c */

/* Pairs each list that only the new copy has with the one that play has made in its place. */
void orr_shared_lists_adopt(OrrPairing *pairing, int running, int old, int new);
/* Takes the defined items from a list that is no longer defined. True if it has others left. */
bool orr_shared_list_stays(const OrrTableMerge *merge, int list);
