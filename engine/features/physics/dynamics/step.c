/* One step: forces, collision detection, the solver, and then motion, with continuous collision
 * detection for what is fast. */
#include "features/physics/dynamics/islands.h"
#include "features/physics/dynamics/meshes.h"
#include "features/physics/dynamics/pairs.h"
#include "features/physics/dynamics/queries.h"

#include <stdlib.h>

#define FASTEST 1e4      /* Metres a second. */
#define FASTEST_SPIN 1e3 /* Radians a second. */

static int compare_actors(const void *a, const void *b) {
    return (int)(*(OrrRigidActor *const *)a)->entity.index -
           (int)(*(OrrRigidActor *const *)b)->entity.index;
}

/* So that the order does not depend on when, between steps, they woke. */
static void list_awake(OrrSpace *space) {
    if (space->is_unsorted && space->active.count)
        qsort((void *)space->active.items, space->active.count, sizeof(OrrRigidActor *),
              compare_actors);
    space->is_unsorted = false;
    orr_space_drop_idle(space);
}

static OrrVector no_faster(OrrVector v, double most) {
    double square = orr_dot(v, v);
    return square <= most * most ? v
           : isfinite(square)    ? v * (most / sqrt(square))
                                 : (OrrVector){0};
}

static void accelerate(const OrrSpace *space, OrrRigidActor *actor, double dt) {
    double kept = actor->damping > 0 ? exp(-actor->damping * dt) : 1;
    actor->velocity =
        no_faster((actor->velocity + orr_actor_acceleration(space, actor) * dt) * kept, FASTEST);
    if (!orr_vector_is_zero(actor->torque))
        actor->spin += orr_actor_response(actor, actor->torque * dt);
    actor->spin = no_faster(
        actor->spin * (actor->is_upright ? orr_vector(0, 1, 0) : orr_vector(1, 1, 1)) * kept,
        FASTEST_SPIN);
}

/* It turns now, and moves once all have turned. What nothing holds follows its parabola exactly. */
static void plan_motion(OrrSpace *space, OrrRigidActor *actor, double dt) {
    OrrVector centre = orr_actor_centre(actor);
    actor->velocity = no_faster(actor->velocity, FASTEST);
    actor->spin = no_faster(actor->spin, FASTEST_SPIN);
    actor->motion = actor->velocity * dt;
    if (actor->is_falling && actor->is_awake)
        actor->motion -= orr_actor_acceleration(space, actor) * (dt * dt / 2);
    if (orr_length(centre) > ORR_FARTHEST)
        actor->motion = actor->velocity = (OrrVector){0};
    actor->pose.rotation = orr_rotation_turned(actor->pose.rotation, actor->spin * dt);
    actor->pose.position = centre - orr_rotate(actor->pose.rotation, actor->principal.position);
    orr_actor_place(space, actor, actor->motion);
}

/* A body stops at the surface of the ground, but may go some way into another body. Of two bodies,
 * the faster gives way. */
static bool needs_sweep(const OrrPair *pair, const OrrFixture *fixture, const OrrFixture *other,
                        OrrVector motion) {
    double least = other->actor->is_dynamic ? (fixture->thinnest + other->thinnest) / 2
                   : pair->contact_count    ? fixture->thinnest / 5
                                            : orr_pair_reach(pair);
    bool is_held = pair->contact_count && pair->fixtures[1]->desc.kind != ORR_SHAPE_TRIANGLES;
    return orr_pair_is_solid(pair) && !is_held && orr_dot(motion, motion) > least * least &&
           (!other->actor->is_dynamic || orr_dot(fixture->actor->motion, fixture->actor->motion) >=
                                             orr_dot(other->actor->motion, other->actor->motion));
}

static bool find_impact(OrrSpace *space, OrrRigidActor *actor, OrrVector motion, OrrSweepHit *hit) {
    *hit = (OrrSweepHit){.fraction = 1};
    for (OrrFixture *fixture = actor->fixtures; fixture; fixture = fixture->next) {
        if (!fixture->scenery && orr_length(motion) < fixture->thinnest / 4)
            continue;
        ORR_EACH_PAIR(pair, fixture) {
            OrrFixture *other = orr_pair_other(pair, fixture);
            OrrVector relative = motion - other->actor->motion;
            if (!needs_sweep(pair, fixture, other, relative))
                continue;
            /* Of two meshes, or into one that moves, it is the convex side that is swept. */
            bool is_turned =
                pair->fixtures[1] == fixture && fixture->desc.kind == ORR_SHAPE_TRIANGLES;
            OrrFixture *swept = is_turned ? other : fixture;
            OrrSweep sweep = {orr_fixture_convex(space, swept), swept->bounds,
                              is_turned ? -relative : relative, -2 * orr_pair_slop(pair),
                              .ignores_overlaps = true};
            if (orr_sweep_fixture(space, &sweep, is_turned ? fixture : other, hit)) {
                hit->place.normal *= is_turned ? -1 : 1;
                hit->fixture = other;
            }
        }
    }
    return hit->fixture;
}

/* It loses only the part of its motion that would go through, and keeps its speed for the solver.
 */
static void stop_at_impacts(OrrSpace *space, OrrRigidActor *actor, double dt) {
    enum { ROUNDS = 3 };
    OrrSweepHit hit;
    for (int round = 0; round < ROUNDS && find_impact(space, actor, actor->motion, &hit); round++) {
        OrrVector normal = hit.place.normal;
        OrrVector lost = (actor->motion - hit.fixture->actor->motion) * (1 - hit.fraction);
        actor->motion -= round < ROUNDS - 1 ? normal * (orr_dot(lost, normal) - 1e-5) : lost;
        if (!round && actor->is_falling)
            actor->velocity -= normal * (orr_dot(orr_actor_acceleration(space, actor), normal) *
                                         dt * (1 - hit.fraction));
    }
}

static void move(OrrRigidActor *actor) {
    OrrVector motion = actor->motion;
    actor->pose.position += motion;
    actor->motion = (OrrVector){0};
    for (OrrFixture *fixture = actor->fixtures; fixture; fixture = fixture->next) {
        fixture->convex.frame.origin += motion;
        fixture->bounds = (OrrAabb){fixture->bounds.min + motion, fixture->bounds.max + motion};
    }
}

/* A static actor goes back along its way for the step, and `last_pose` keeps where it really is. */
static void begin(OrrSpace *space, OrrRigidActor *actor, double dt, double behind) {
    actor->last_pose = actor->pose;
    if (actor->is_dynamic ||
        (orr_vector_is_zero(actor->velocity) && orr_vector_is_zero(actor->spin)))
        return;
    actor->pose = (OrrRigid){actor->pose.position - actor->velocity * behind,
                             orr_rotation_turned(actor->pose.rotation, actor->spin * -behind)};
    actor->motion = actor->velocity * dt;
    orr_actor_place(space, actor, actor->motion);
}

static void end(OrrSpace *space, OrrRigidActor *actor) {
    if (actor->is_dynamic) {
        move(actor);
    } else if ((actor->is_awake =
                    !orr_vector_is_zero(actor->velocity) || !orr_vector_is_zero(actor->spin))) {
        actor->pose = actor->last_pose;
        actor->motion = (OrrVector){0};
        orr_actor_place(space, actor, actor->motion);
    }
}

int64_t orr_space_step(OrrSpace *space, double dt, double behind) {
    OrrWorkspace *tools = space->tools;
    OrrRigidActor **active = space->active.items;
    tools->touches.count = 0;
    tools->work = ORR_MAX_WORK;
    space->step++;
    list_awake(space);
    for (size_t i = 0; i < space->active.count; i++)
        begin(space, active[i], dt, behind);
    orr_broad_phase_find_pairs(space);
    size_t begun = space->active.count;
    orr_narrow_phase(space, dt);
    for (size_t i = 0; i < space->active.count; i++) {
        active[i]->last_pose = i < begun ? active[i]->last_pose : active[i]->pose;
        if (active[i]->is_dynamic)
            accelerate(space, active[i], dt);
    }
    int64_t work = orr_islands_solve(space, dt);
    for (size_t i = 0; i < space->active.count; i++)
        if (active[i]->is_dynamic)
            plan_motion(space, active[i], dt);
    orr_broad_phase_find_pairs(space);
    for (size_t i = 0; i < space->active.count; i++)
        if (active[i]->is_dynamic)
            stop_at_impacts(space, active[i], dt);
    for (size_t i = 0; i < space->active.count; i++)
        end(space, active[i]);
    space->overruns |= tools->work <= 0 ? ORR_OVERRUN_WORK : 0;
    return work + ORR_MAX_WORK - tools->work + 2 * (int64_t)space->active.count +
           (space->active.count ? space->pairs.count / 16 : 0);
}
