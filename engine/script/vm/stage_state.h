/* Private to script/. A stage is one run of a scene: its clock, files, instances and timers, and
 * what its set-up defined. Its C part is in the scripts' heap, and its Lua part is these tables of
 * the registry:
 *
 *   ORR_REGISTRY_FILES      OrrAssetId to the file's record (script/stage/files.h)
 *   ORR_REGISTRY_SELVES     instance number to its `self`
 *   ORR_REGISTRY_TIMERS     OrrTimer pointer to its object, while it is active
 *   ORR_REGISTRY_LEVELS     OrrLevel pointer to its object (script/stage/levels.h)
 *   ORR_REGISTRY_TWEAKS     the name of each that has been declared, to its OrrTweak
 *   ORR_REGISTRY_MADE       for each entry of the journal, its handle, `self` or timer
 *   ORR_REGISTRY_COPIES     each object that the set-up left, to its contents then
 *   ORR_REGISTRY_RECORDS    of late set-ups (script/stage/records.h)
 */
#pragma once
#include "script/origins.h"
#include "script/vm/vm.h"

#include <string.h>

/* Entities and timers made after set-up are numbered from here, so that a reload can give those of
 * the set-up the numbers that a cold start would. */
#define ORR_FIRST_LATE_NUMBER ((uint64_t)1 << 40)

typedef enum OrrInstanceState {
    ORR_INSTANCE_GONE,
    ORR_INSTANCE_RUNNING,
    ORR_INSTANCE_PAUSED, /* By an error, until the next good save. */
    ORR_INSTANCE_ENDING, /* Its OnDestroy has been called. */
} OrrInstanceState;

/* One script on one entity. Instances are numbered from 1 in the order attached; the numbers
 * change between frames, when gone ones are dropped, so anything that lasts holds an OrrActor. */
typedef struct OrrScriptInstance {
    OrrActor actor;
    uint32_t next : 24; /* The entity's next instance, or 0. */
    uint32_t state : 7; /* OrrInstanceState */
    uint32_t is_level : 1;
    OrrTimer *timers;
} OrrScriptInstance;

typedef enum OrrJournalKind { ORR_MADE_ENTITY, ORR_MADE_INSTANCE, ORR_MADE_TIMER } OrrJournalKind;

typedef struct OrrCallSite {
    OrrAssetId file;
    uint32_t line;
} OrrCallSite;

/* The random numbers that one Init drew: see script/stage/substreams.h. */
typedef struct OrrSubstream {
    uint64_t key; /* A hash of its instance and of where it began; 0 if it has none of its own. */
    OrrRandom end;
} OrrSubstream;

/* One thing that a set-up made. */
typedef struct OrrJournalEntry {
    uint8_t kind;         /* OrrJournalKind */
    bool is_kept : 1;     /* It was still there when the set-up ended. */
    bool is_of_file : 1;  /* The top level of a late file made it. */
    bool is_level : 1;    /* Of an instance. */
    uint16_t site_count;  /* The chain of calls that made it, innermost first. */
    uint16_t layer_count; /* After those sites, each a document and the number of a node. */
    uint32_t first_site;
    uint32_t group; /* In a trial, which of its records made it. */
    OrrActor maker; /* Of an instance, itself; of a document's entity, its parent. */
    OrrEntity entity;
    union {
        struct {
            uint64_t name, how; /* Hashes of an entity's name, and of the function that made it. */
            union {
                double seconds; /* A timer's. */
                struct {
                    uint32_t contents, place; /* Hashes of an entity as it was before overrides. */
                };
            };
        };
        OrrSubstream substream; /* An instance's. */
    };
} OrrJournalEntry;

typedef struct OrrJournal {
    const OrrJournalEntry *entries;
    const OrrCallSite *sites;
    size_t count;
} OrrJournal;

/* That of the scene or, while one is loading, of a level. */
typedef struct OrrSceneFile {
    OrrAssetId file;
    OrrEntity root;
    size_t first_entry; /* In the journal. */
    bool awaits_overrides;
    bool has_numbered_overrides; /* Such as "lamp#2". */
    bool keeps_journal;          /* Of entities, for overrides' paths, even with no definition. */
    ORR_ARRAY(OrrOverrideTarget) targets;
    const OrrOverrideTarget *old_targets; /* In a reload, the running ones. */
    size_t old_target_count;
} OrrSceneFile;

typedef struct OrrLevel OrrLevel;

/* Says which handles a set-up's entities get, when they must fit in with another world's. */
typedef struct OrrHandlePlan {
    const OrrEntity *handles; /* For each entity in turn. None, or past the end: a fresh one. */
    const uint32_t *groups;   /* Of each of those; NULL if all are for the present group. */
    size_t count, next;
    const OrrWorld *reserved; /* Fresh handles avoid the indices that are alive here. */
    uint32_t cursor;
} OrrHandlePlan;

typedef struct OrrStage {
    OrrSceneClock clock;
    OrrRandom random;
    uint64_t last_address; /* That `tostring` has shown, counted from 0. */
    OrrAssetId scene;
    OrrAssetId tweak_file; /* The scene's own scene file, whatever is loading. */
    size_t tweak_count;
    OrrSceneFile scene_file;
    bool is_set_up;
    ORR_ARRAY(OrrLevel *) levels; /* As they were loaded. */
    OrrEntity loading;            /* The root of the one whose set-up is running. */

    ORR_ARRAY(OrrScriptInstance) instances; /* [0] stands for the scene, and holds its timers. */
    ORR_ARRAY(uint32_t) first_instances;    /* By entity index. */
    size_t due_instances;                   /* Those from here on were attached in this frame. */
    size_t gone_instances, ending_instances;

    ORR_ARRAY(OrrTimer *) queues[2]; /* Binary heaps, soonest first: the scaled and the unscaled. */
    size_t timer_count;
    size_t timers_until_sweep; /* Of those whose owner is an entity with no script. */
    uint64_t next_timer_order;

    /* The rest is kept only for a scene that may be reloaded. */
    bool has_definition;
    bool is_trial;         /* It runs late set-ups again, and is thrown away. */
    bool is_of_old_code;   /* Of a trial. */
    uint64_t trial_serial; /* In a trial, that of the newest Lua object before it; else 0. */
    uint32_t group;        /* Likewise: the record that is being run again. */
    int defining;          /* How many set-ups are under way. */
    uint64_t next_record_order;
    int64_t records_until_sweep;
    bool has_object_records;
    int64_t objects_recorded[64];   /* By a hash of their class. */
    const struct OrrStage *running; /* During a reload's set-up or trial. */
    size_t first_sharing_entry;     /* No later one shares the sites of one before it. */
    ORR_ARRAY(OrrJournalEntry) journal;
    ORR_ARRAY(OrrCallSite) sites;
    OrrHandlePlan plan;     /* In use while it has `reserved`. */
    OrrSubstream substream; /* Of the Init that a reload is running again. */
    OrrRandom defined_random;
    double defined_scale;
    double chosen_scale; /* By the level that is being set up, or -1. */
} OrrStage;

static inline OrrStage *orr_stage(const OrrScripts *scripts) {
    return scripts->state->stage;
}

static inline bool orr_stage_is_journaling(const OrrStage *stage) {
    return (stage->has_definition || stage->scene_file.keeps_journal) && stage->defining;
}

/* The stream that the next random number comes from: see script/stage/substreams.h. */
static inline OrrRandom *orr_stage_random(OrrStage *stage) {
    if (ORR_UNLIKELY(stage->substream.key) &&
        memcmp(&stage->random, &stage->substream.end, sizeof stage->random) == 0)
        stage->random = orr_random_seeded(stage->substream.key, 0);
    return &stage->random;
}
