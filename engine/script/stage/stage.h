/* Private to script/. Making, entering and setting up a stage. */
#pragma once
#include "script/vm/stage_state.h"

/* A stage, whether or not it is the current one. Its tables are on the Lua stack. */
typedef struct OrrStageRef {
    OrrStage *stage;
    OrrWorld *world;
    int first_table;
} OrrStageRef;

/* Where the table of one of the registry keys above is on the stack. */
static inline int orr_stage_table(const OrrStageRef *ref, int key) {
    return ref->first_table + key - ORR_REGISTRY_FILES;
}

/* Both push the stage's tables. */
OrrStageRef orr_stage_create(lua_State *L, OrrAssetId scene, OrrWorld *world);
OrrStageRef orr_stage_current(lua_State *L);

/* Makes it the one that scripts see. */
void orr_stage_enter(lua_State *L, const OrrStageRef *ref);
void orr_stage_free(OrrScripts *scripts, OrrStage *stage);

/* Makes the scene file's entities, runs the scene script's top level and Init, and applies the
 * overrides. False, with the cause among the problems, if any of that failed. */
bool orr_stage_run_scene(lua_State *L);
