/* Registers the features, and runs their systems. */
#pragma once
#include "api/feature.h"

/* Zeroed is empty. */
typedef struct OrrSystems {
    ORR_ARRAY(struct OrrRunningSystem *) list; /* In the order in which they run. */
    OrrSpriteLists sprites;
} OrrSystems;

/* Adds the engine's own features, and then `more`, which ends with NULL or is NULL. */
void orr_systems_register(OrrSystems *systems, OrrRegistry *registry,
                          const OrrFeature *const *more);
/* `shared` has what all their contexts have in common. */
bool orr_systems_start(OrrSystems *systems, OrrSystemContext shared, OrrError *err);
void orr_systems_list_arenas(OrrSystems *systems, OrrArenaList *list);
void orr_systems_free(OrrSystems *systems);

void orr_systems_reset(OrrSystems *systems); /* For a set-up. */
void orr_systems_note_restore(OrrSystems *systems);
void orr_systems_run(OrrSystems *systems, OrrPhase phase, double dt);
uint64_t orr_systems_hash(const OrrSystems *systems, uint64_t hash);
/* The result lasts until the simulation changes. */
const OrrSpriteLists *orr_systems_list_sprites(OrrSystems *systems);
void orr_systems_list_voices(OrrSystems *systems, OrrSoundscape *out);

/* The hooks of OrrApi. `user` is the OrrSystems. */
void orr_systems_derive(void *user, OrrWorld *world);
bool orr_systems_cast_ray(void *user, OrrCall *call, const OrrColliderRay *ray, OrrHit *out,
                          OrrError *err);
