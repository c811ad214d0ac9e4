/* Rays, sweeps and overlaps. Each draws on the workspace's work, and gives up when that is spent.
 */
#pragma once
#include "features/physics/dynamics/space.h"

typedef struct OrrFixtureFilter {
    bool (*accepts)(const void *user, const OrrFixture *fixture);
    uint64_t (*rank)(const void *user,
                     const OrrFixture *fixture); /* Of equal hits, the least wins. */
    const void *user;
    const OrrRigidActor *ignored; /* May be NULL. */
} OrrFixtureFilter;

typedef struct OrrSweepHit {
    double fraction; /* Of the motion. Set it first: only a nearer hit counts. */
    OrrProximity place;
    OrrFixture *fixture;
} OrrSweepHit;

typedef struct OrrSweep {
    const OrrConvex *shape;
    OrrAabb bounds; /* Of that. */
    OrrVector motion;
    double gap; /* It stops so far off, which may be below 0. */
    /* What is nearer than that from the start is passed through. Otherwise it can come no nearer.
     */
    bool ignores_overlaps;
} OrrSweep;

/* Both return whether they have changed the hit. */
bool orr_sweep_fixture(OrrSpace *space, const OrrSweep *sweep, OrrFixture *fixture,
                       OrrSweepHit *hit);
bool orr_sweep_space(OrrSpace *space, const OrrSweep *sweep, const OrrFixtureFilter *filter,
                     OrrSweepHit *hit);

/* Visits each fixture that is within `gap` of a sweep's shape, which stays still, with the deepest
 * place. The hit's fraction means nothing. */
void orr_overlap_space(OrrSpace *space, const OrrSweep *sweep, const OrrFixtureFilter *filter,
                       void (*visit)(void *user, const OrrSweepHit *hit), void *user);
