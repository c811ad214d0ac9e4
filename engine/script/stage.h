/* Private to script/. A stage is one run of a scene: its clock, files, instances and timers. Its C
 * part is in the scripts' heap, and its Lua part is these tables of the registry:
 *
 *   ORR_REGISTRY_FILES    OrrAssetId to the file's record (script/files.h)
 *   ORR_REGISTRY_SELVES   instance number to its `self`
 *   ORR_REGISTRY_TIMERS   OrrTimer pointer to its object, while it is active */
#pragma once
#include "script/vm.h"

typedef enum OrrInstanceState {
    ORR_INSTANCE_GONE,
    ORR_INSTANCE_RUNNING,
    ORR_INSTANCE_PAUSED, /* By an error, until the next good save. */
    ORR_INSTANCE_ENDING, /* Its OnDestroy has been called. */
} OrrInstanceState;

/* One script on one entity. Instances are numbered from 1 in the order attached; the numbers
 * change between frames, when gone ones are dropped, so anything that lasts holds an OrrActor. */
typedef struct OrrInstance {
    OrrActor actor;
    uint32_t next : 24; /* The entity's next instance, or 0. */
    uint32_t state : 8; /* OrrInstanceState */
    OrrTimer *timers;
} OrrInstance;

typedef struct OrrStage {
    OrrSceneClock clock;
    OrrRandom random;
    OrrAssetId scene;
    bool is_set_up;

    ORR_ARRAY(OrrInstance) instances;    /* [0] stands for the scene, and holds its timers. */
    ORR_ARRAY(uint32_t) first_instances; /* By entity index. */
    size_t due_instances;                /* Those from here on were attached in this frame. */
    size_t gone_instances, ending_instances;

    ORR_ARRAY(OrrTimer *) queue; /* A binary heap, soonest first. */
    size_t timer_count;
    uint64_t next_timer_order;
} OrrStage;

static inline OrrStage *orr_stage(const OrrScripts *scripts) {
    return scripts->state->stage;
}

/* Makes an empty stage the current one, and returns the one that was, whose tables it pushes. */
OrrStage *orr_stage_begin(lua_State *L, OrrAssetId scene);
void orr_stage_free(OrrScripts *scripts, OrrStage *stage);
/* Runs the scene script's top level and Init. */
bool orr_stage_run_set_up(lua_State *L);
/* Lets go of what is kept for reloading, so that the next reload has to start the scene afresh. */
void orr_stage_forget_definition(lua_State *L);
