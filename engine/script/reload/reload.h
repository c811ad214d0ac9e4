/* Private to script/. Hot reload: a new definition is made on a stage of its own, compared with the
 * old, and the difference is carried into the running stage. docs/hot-reload.md gives the rule.
 *
 *   reload.c          the order of it all, and the new set-up
 *   edited_scripts.c  the two texts of each script that was edited
 *   define.c          running a set-up until its entities get the right handles
 *   match.c           which entities and timers of two journals are the same ones
 *   pairing.h         which Lua objects of two definitions are the same ones, and merging them
 *   merge_world.c     merging entities and settings
 *   merge_scripts.c   merging files, instances and timers
 *   counts.h          numbers that count entities
 *   late.h            the same for set-ups that ran after the scene's
 *   closures.c        giving new code to the functions that no set-up made
 *   summary.h         saying what happened
 *
 * Nothing here undoes itself on failure: the caller restores a snapshot. */
#pragma once
#include "core/line_map.h"
#include "core/sort.h"
#include "script/lua54/tokens.h"
#include "script/reload/summary.h"
#include "script/stage/stage.h"
#include "script/vm/tables.h"

enum { ORR_OLD, ORR_NEW };

typedef ORR_ARRAY(OrrToken) OrrTokens;

typedef struct OrrEditedScript {
    OrrAssetId file;
    OrrAsset *versions[2];
    OrrLineMap lines;
    OrrTokens tokens[2]; /* Each ends with ORR_TOKEN_END. */
    bool has_new_code;   /* More than its comments and its layout was edited. */
} OrrEditedScript;

typedef struct OrrReload {
    lua_State *L;
    const OrrReloadDesc *desc;
    ORR_ARRAY(OrrEditedScript) scripts;
    ORR_ARRAY(struct OrrRename) renames;
    OrrSummary summary;
    struct OrrEntityCount { /* Of those with one label, less any number at its end. */
        uint64_t label;
        int64_t defined, gained;                 /* By the old definition, and then by the new. */
        int64_t living, gone, removed_when_gone; /* The first has those that were made in play. */
    } counts[8];
    size_t count_total;
    OrrMap maps[3];                         /* Scratch, here so that an error frees them. */
    OrrSortList records_by_age, sort_spare; /* Likewise. */
    struct {
        const OrrLuaProto *proto;
        uint64_t hash;
    } last_hashed[2]; /* Ten thousand instances' tasks have one function. */
    OrrStageRef running;
    int held; /* The stack index of a list of more tables in which objects are to be replaced. */
    size_t definition_bytes;
} OrrReload;

/* Two definitions. The old one's tables name the running objects; the new one's, its own. */
typedef struct OrrComparison {
    OrrReload *reload;
    OrrStageRef old, new;
} OrrComparison;

/* Zeroed memory that lasts until the reload ends. */
static inline void *orr_reload_alloc(const OrrReload *reload, size_t count, size_t size) {
    OrrError err;
    void *block = orr_scratch(orr_vm(reload->L), count, size, &err);
    if (!block)
        orr_vm_raise(reload->L, &err);
    return block;
}

#define EACH_MADE(made, stage, made_kind)                                                          \
    for (const OrrJournalEntry *(made) = (stage)->journal.items;                                   \
         (made) && (made) < (stage)->journal.items + (stage)->journal.count; (made)++)             \
        if ((made)->kind == (made_kind))

/* edited_scripts.c */

void orr_reload_read_scripts(OrrReload *reload);
void orr_reload_free_scripts(OrrReload *reload);
const OrrEditedScript *orr_reload_script(const OrrReload *reload, OrrAssetId file); /* Or NULL. */
/* Where a line of the old text of a file is in the new; 0 if it is gone. */
uint32_t orr_reload_follow(const OrrReload *reload, OrrCallSite site);
OrrTokens orr_tokens_read(const OrrAsset *source); /* The caller frees them. */
/* The first token that is on the line or after it. */
const OrrToken *orr_tokens_at_line(const OrrTokens *tokens, uint32_t line);
/* Whether the two functions differ in their code, which comments and layout are no part of. */
bool orr_reload_function_was_edited(OrrReload *reload, int old_function, int new_function);

/* define.c */

/* Calls `run` on a new stage, and again on another if its entities got the wrong handles. It leaves
 * that stage in `comparison->new`, and the running one current. False if a script failed. */
typedef bool OrrDefine(void *user, OrrHandlePlan plan, OrrStageRef *out);
bool orr_reload_define(OrrComparison *comparison, OrrDefine *run, void *user);
/* Makes sure that handles which only a trial used never come to name a running entity. */
void orr_reload_spend_handles(const OrrReload *reload, const OrrStage *stage);
/* Takes from the current stage the settings of the levels that `old` has and the running scene no
 * longer does. */
void orr_reload_unload_gone_levels(const OrrReload *reload, const OrrWorld *old);

/* match.c */

/* For each entry of the new journal, the old entry of that kind that it stands for, plus one. */
const uint32_t *orr_reload_match(const OrrComparison *comparison, OrrJournalKind kind);

/* merge_world.c and merge_scripts.c */

struct OrrPairing;

/* `touched` is the stack index of a set of older entities that the set-ups may have changed, or 0.
 */
void orr_reload_merge_entities(const OrrComparison *comparison, int touched);
/* Pairs the files, selves and timers of the definitions, and makes the running stage have the new
 * ones. */
void orr_reload_merge_scripts(const OrrComparison *comparison, struct OrrPairing *pairing);
void orr_reload_merge_settings(const OrrComparison *comparison); /* After both of those. */

/* closures.c */

/* Gives the functions in the list at `closures` the edited code, wherever they are held, and notes
 * in the summary which functions were edited. */
void orr_reload_upgrade_closures(OrrReload *reload, int closures);

/* unreached.c */

/* Warns of entities that were made in play by code that has been edited. */
void orr_reload_warn_of_unreached(const OrrReload *reload);
void orr_reload_follow_birthplaces(const OrrReload *reload); /* To their lines in the new texts. */
