/* Private to script/. Levels: the scenes that LoadScene loads. Each is an instance on its root,
 * whose `self` is its globals, and whose callbacks are called as a scene script's are. */
#pragma once
#include "script/stage/stage.h"

/* A userdata, with the user values below. ORR_REGISTRY_LEVELS holds it by its address. */
struct OrrLevel {
    OrrEntity root;
    OrrAssetId scene_file; /* 0 for a function. */
    bool is_late;
    double covered_scale; /* The time scale that its set-up replaced, or -1. */
    double scale;         /* The one that its set-up chose. */
    /* The rest is its definition, for an editor, and is kept only if it can be reloaded. */
    OrrJournal journal;
    OrrOverrideTarget *targets;
    size_t target_count;
    OrrString base,
        defined;   /* Images of its entities and the settings, before overrides and after. */
    uint64_t hash; /* Of those. */
};

enum {
    ORR_LEVEL_SETTINGS = 1, /* See script/stage/level_settings.h. */
    ORR_LEVEL_BLOCKS,       /* What it points to. */
};

/* Loads the file, or with a `function` that is not 0, that function of it. `args` may be 0. */
bool orr_level_load(lua_State *L, OrrAssetId file, int function, int args, OrrEntity *out,
                    OrrError *err);
/* Call as its instance goes. */
void orr_level_unload(lua_State *L, OrrEntity root);
/* Call before a level's overrides apply. */
void orr_level_note_base(lua_State *L);

/* Its place among the stage's, plus one; or 0. */
size_t orr_level_find(const OrrStage *stage, OrrEntity root);
void orr_level_push(lua_State *L, int levels, const OrrLevel *level);
/* Gives the current stage the level on top, which it pops, in place of any with that root. */
void orr_level_add(lua_State *L);

/* The root of the level that gets the entities made now, or none: the one that is loading, or else
 * the one that the running script is in. */
OrrEntity orr_level_current(const OrrScripts *scripts);

/* The stage's is 0, and its levels' follow. */
static inline OrrJournal orr_stage_journal(const OrrStage *stage, size_t number) {
    return number ? stage->levels.items[number - 1]->journal
                  : (OrrJournal){stage->journal.items, stage->sites.items, stage->journal.count};
}
