/* A feature is a folder of engine/features/ that defines `orr_FOLDER_feature`. The build finds it,
 * and nothing outside it names it. docs/architecture.md has an example. */
#pragma once
#include "api/modules.h"
#include "audio/voices.h"
#include "scene/view/sprites.h"

/* Where in a frame a system runs. */
typedef enum OrrPhase {
    ORR_PHASE_AFTER_UPDATE, /* And before every LateUpdate. */
    ORR_PHASE_BEFORE_UPDATE,
    ORR_PHASE_AFTER_LATE_UPDATE,
} OrrPhase;

enum { ORR_MAX_FIXED_STEPS = 1000 }; /* In a frame. The rest of its time is dropped. */

/* What a system works on. It is also the `user` of its feature's module. A binding that is running
 * aside, for a reload, writes only to OrrCall.world, and leaves all of this as it is. What
 * scripts set for the whole feature goes in a component with `is_settings`. */
typedef struct OrrSystemContext {
    OrrWorld *world;
    OrrAssets *assets;
    OrrScripts *scripts;
    OrrSideEffects *side_effects;
    const OrrApi *api;
    const OrrLog *log;
    int64_t seed;
    double time_left;         /* In a fixed step: from its start to the end of the frame. */
    OrrComponentId component; /* Of OrrSystem.component. */
    /* These two are part of the simulation: a set-up empties them, and a rewind takes them back. */
    void *state;
    OrrHeap heap;
    void *cache; /* Zeroed at first, and outside the simulation. No result may depend on it. */
} OrrSystemContext;

/* Every member may be left zero, but hooks need a `component`. */
typedef struct OrrSystem {
    OrrPhase phase;
    int order; /* Within the phase, lowest first. */
    void (*step)(OrrSystemContext *context, double dt);

    /* With this, it takes fixed steps, so many a second. It runs up to one step ahead of the clock.
     * Each frame begins with `prepare`, which may call it off, and ends with `interpolate`, which
     * gets the share of the last step that the clock has covered. */
    double (*rate)(const OrrSystemContext *context);
    bool (*prepare)(OrrSystemContext *context, double dt);
    void (*interpolate)(OrrSystemContext *context, float share);

    /* With this, it runs only while an entity has that component. Before its steps, from frame 1
     * on, it is told of those that have lost it since its last frame, which may be dead, and then
     * of the new ones. */
    const OrrComponentType *component;
    bool runs_without_component; /* Its steps are taken even so. */
    void (*on_remove)(OrrSystemContext *context, OrrEntity entity);
    void (*on_add)(OrrSystemContext *context, OrrEntity entity);

    /* Works out components that follow from its own, in any world: before a picture, and before a
     * script asks about meshes. It is called often. */
    void (*derive)(OrrSystemContext *context, OrrWorld *world);
    void (*list_sprites)(const OrrSystemContext *context, OrrSpriteLists *out); /* For a picture. */
    void (*list_voices)(const OrrSystemContext *context, OrrSoundscape *out);   /* After a frame. */
    /* For Raycast with `colliders`. A miss leaves `out` as it is. */
    bool (*cast_ray)(OrrSystemContext *context, OrrCall *call, const OrrColliderRay *ray,
                     OrrHit *out, OrrError *err);

    size_t state_size, heap_size, cache_size;
    uint64_t (*hash)(const OrrSystemContext *context); /* Of its state and heap, for `:hash`. */
    /* For the cache: after a set-up, and any return to a snapshot, as in a rewind or a failed save.
     */
    void (*on_restore)(OrrSystemContext *context);
    void (*free_cache)(OrrSystemContext *context);
} OrrSystem;

typedef struct OrrFeature {
    const OrrModule *module;                /* Its components, functions and the like. */
    const OrrSystem *system;                /* May be NULL. */
    const OrrAssetKind *const *asset_kinds; /* It ends with NULL, or is NULL. */
} OrrFeature;

/* A client's system leaves ghosts to the server, unless their component has predictors. */
static inline bool orr_system_runs_on(const OrrSystemContext *context, OrrEntity entity) {
    return !orr_entity_is_ghost(context->world, entity) ||
           context->world->pools[context->component].type->predictors;
}

/* Zeroed, it is before the first. */
typedef struct OrrSystemCursor {
    OrrEntity entity;
    const void *component;
    size_t next;
} OrrSystemCursor;

/* Steps through the entities that have the system's component, and that it runs on. */
static inline bool orr_system_next(const OrrSystemContext *context, OrrSystemCursor *at) {
    OrrComponentList list = orr_component_list(context->world, context->component);
    while (at->next < list.count) {
        at->entity = orr_entity_at(context->world, list.owners[at->next++]);
        at->component = orr_component_get(context->world, at->entity, context->component);
        if (orr_system_runs_on(context, at->entity))
            return true;
    }
    return false;
}

/* Whether a feature's binding is running for a reload, in a world that is not the system's. If not,
 * it may change the system's state and heap too. */
static inline bool orr_call_is_aside(const OrrCall *call) {
    return call->world != ((const OrrSystemContext *)call->user)->world;
}

/* In a feature's binding: the id of its system's component. */
static inline OrrComponentId orr_call_component_id(const OrrCall *call) {
    return ((const OrrSystemContext *)call->user)->component;
}
