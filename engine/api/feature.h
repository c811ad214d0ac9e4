/* A feature is a folder of engine/features/ that defines `orr_FOLDER_feature`. The build finds it,
 * and nothing outside it names it. docs/architecture.md has an example. */
#pragma once
#include "api/modules.h"

/* Where in a frame a system runs. */
typedef enum OrrPhase {
    ORR_PHASE_AFTER_UPDATE, /* And before every LateUpdate. */
    ORR_PHASE_BEFORE_UPDATE,
    ORR_PHASE_AFTER_LATE_UPDATE,
} OrrPhase;

enum { ORR_MAX_FIXED_STEPS = 1000 }; /* In a frame. The rest of its time is dropped. */

/* What a system works on. It is also the `user` of its feature's module. A binding may be running
 * aside, for a reload, so it writes only to OrrCall.world, and leaves all of this as it is. */
typedef struct OrrSystemContext {
    OrrWorld *world;
    OrrAssets *assets;
    OrrScripts *scripts;
    OrrSideEffects *side_effects;
    OrrComponentId component; /* Of OrrSystem.component. */
    /* These two are part of the simulation: a set-up empties them, and a rewind takes them back. */
    void *state;
    OrrHeap heap;
    void *cache; /* Zeroed at first, and outside the simulation. No result may depend on it. */
} OrrSystemContext;

/* Every member may be left zero. */
typedef struct OrrSystem {
    OrrPhase phase;
    int order; /* Within the phase, lowest first. */
    void (*step)(OrrSystemContext *context, double dt);

    /* With this, it takes fixed steps, so many a second. Each frame then ends with `interpolate`,
     * which gets the share of a step that is left over. */
    double (*rate)(const OrrSystemContext *context);
    void (*interpolate)(OrrSystemContext *context, float share);

    /* With this, it runs only while an entity has that component. Before its steps, it is told of
     * those that have lost it since its last frame, which may be dead, and then of the new ones. */
    const OrrComponentType *component;
    void (*on_remove)(OrrSystemContext *context, OrrEntity entity);
    void (*on_add)(OrrSystemContext *context, OrrEntity entity);

    size_t state_size, heap_size, cache_size;
    void (*on_restore)(OrrSystemContext *context); /* After a set-up or a rewind, for the cache. */
    void (*free_cache)(OrrSystemContext *context);
} OrrSystem;

typedef struct OrrFeature {
    const OrrModule *module;                /* Its components, functions and the like. */
    const OrrSystem *system;                /* May be NULL. */
    const OrrAssetKind *const *asset_kinds; /* It ends with NULL, or is NULL. */
} OrrFeature;

/* In a feature's binding: the id of its system's component. */
static inline OrrComponentId orr_call_component_id(const OrrCall *call) {
    return ((const OrrSystemContext *)call->user)->component;
}
