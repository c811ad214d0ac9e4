/* The broad phase, which finds the pairs of fixtures that may touch; and the narrow phase, which
 * finds their contacts. */
#pragma once
#include "features/physics/dynamics/space.h"

#define ORR_EACH_PAIR(pair, fixture)                                                               \
    for (OrrPair * (pair) = (fixture)->pairs, *following;                                          \
         (pair) && (following = (pair)->next[(pair)->fixtures[1] == (fixture)],                    \
                   __builtin_prefetch(following), true);                                           \
         (pair) = following)

static inline OrrFixture *orr_pair_other(const OrrPair *pair, const OrrFixture *fixture) {
    return pair->fixtures[pair->fixtures[0] == fixture];
}

static inline bool orr_pair_has_trigger(const OrrPair *pair) {
    return pair->fixtures[0]->desc.is_trigger || pair->fixtures[1]->desc.is_trigger;
}

/* Whether it can have contacts, rather than only touch. */
static inline bool orr_pair_is_solid(const OrrPair *pair) {
    const OrrFixture *a = pair->fixtures[0], *b = pair->fixtures[1];
    return !orr_pair_has_trigger(pair) && (a->actor->is_dynamic || b->actor->is_dynamic);
}

/* Its key in `touching`. */
static inline uint64_t orr_pair_subjects(const OrrPair *pair) {
    const OrrFixtureDesc *a = &pair->fixtures[0]->desc, *b = &pair->fixtures[1]->desc;
    return orr_table_key(a->subject.index << 1 | a->is_trigger,
                         b->subject.index << 1 | b->is_trigger);
}

/* Contacts are kept up to this far apart. */
static inline double orr_pair_reach(const OrrPair *pair) {
    return ORR_CLAMP(0.04 * ORR_MIN(pair->fixtures[0]->size, pair->fixtures[1]->size), 0.002, 0.02);
}

/* The overlap that is let be. */
static inline double orr_pair_slop(const OrrPair *pair) {
    const OrrFixture *a = pair->fixtures[0], *b = pair->fixtures[1];
    double slop = ORR_CLAMP(0.002 * ORR_MIN(a->size, b->size), 5e-5, 1e-3);
    return ORR_MIN(slop, (a->thinnest + b->thinnest) / 10);
}

static inline double orr_pair_closing_speed(const OrrPair *pair, const OrrProximity *place) {
    return orr_dot(orr_actor_velocity_at(pair->fixtures[1]->actor, place->point) -
                       orr_actor_velocity_at(pair->fixtures[0]->actor, place->point),
                   place->normal);
}

/* Call it when a fixture's bounds have changed. `is_forced` looks for pairs in any case. */
void orr_broad_phase_move(OrrSpace *space, OrrFixture *fixture, OrrVector motion, bool is_forced);
/* With `keeps_pairs`, it is to come back. */
void orr_broad_phase_remove(OrrSpace *space, OrrFixture *fixture, bool keeps_pairs);
void orr_broad_phase_find_pairs(OrrSpace *space);
void orr_pair_destroy(OrrSpace *space, OrrPair *pair); /* In silence. */

/* For all that is awake, and all that this wakes. */
void orr_narrow_phase(OrrSpace *space, double dt);
/* Call once every motion is planned. What goes right through a trigger enters it, and so leaves it
 * in the next step. */
void orr_touch_passed_triggers(OrrSpace *space);
