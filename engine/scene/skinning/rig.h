/* Which entities stand for which nodes of a model. Each remembers its own place, so scripts may
 * move, rename and destroy them freely. */
#pragma once
#include "asset/store.h"
#include "core/map.h"
#include "scene/components/components.h"

/* An auxiliary component of Transform. A model's root has one; its nodes do if anything in it can
 * move. */
typedef struct OrrModelLink {
    OrrEntity root; /* Tells copies of one model apart, even once it is stale. */
    OrrAssetId model;
    uint32_t node; /* None for the root. A reload may leave it out of range. */
    bool is_part;  /* It draws some of the node's mesh, and is not the node itself. */
} OrrModelLink;

/* An auxiliary component of Transform, on a node whose mesh has morph targets. */
typedef struct OrrMorph {
    float weights[ORR_MAX_MORPH_TARGETS];
} OrrMorph;

/* Filled as it is asked, so that one model costs the same however many there are. It holds until
 * an entity is made or destroyed. Zeroed is empty. */
typedef struct OrrRigs {
    OrrMap entities;
    bool is_complete;
} OrrRigs;

/* The entity's link and the model that it names, or NULL. */
const OrrModel *orr_rig_model(const OrrWorld *world, OrrAssets *assets, OrrEntity entity,
                              const OrrModelLink **link);
/* The node's entity in that copy of the model, or none. */
OrrEntity orr_rigs_find(OrrRigs *rigs, const OrrWorld *world, OrrEntity root, uint32_t node);
uint64_t orr_rig_key(OrrEntity root, uint32_t number); /* For maps. */
void orr_rigs_clear(OrrRigs *rigs);                    /* Keeps the memory. */
void orr_rigs_free(OrrRigs *rigs);
