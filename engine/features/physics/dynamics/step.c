/* One step: forces, collision detection, the solver, and then motion, with continuous collision
 * detection for what is fast. */
#include "features/physics/dynamics/continuous.h"
#include "features/physics/dynamics/impacts.h"
#include "features/physics/dynamics/islands.h"
#include "features/physics/dynamics/pairs.h"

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

static void make_turn(OrrSpace *space, OrrRigidActor *actor, OrrVector turn) {
    OrrVector centre = orr_actor_centre(actor);
    actor->pose.rotation = orr_rotation_turned(actor->pose.rotation, turn);
    actor->pose.position = centre - orr_rotate(actor->pose.rotation, actor->principal.position);
    orr_actor_place(space, actor, actor->motion);
}

/* It moves once all have turned, and turns now unless it whirls. What nothing holds follows its
 * parabola exactly. */
static void plan_motion(OrrSpace *space, OrrRigidActor *actor, double dt) {
    OrrVector centre = orr_actor_centre(actor);
    actor->velocity = no_faster(actor->velocity, FASTEST);
    actor->spin = no_faster(actor->spin, FASTEST_SPIN);
    actor->motion = actor->velocity * dt;
    if (actor->is_falling && actor->is_awake)
        actor->motion -= orr_actor_acceleration(space, actor) * (dt * dt / 2);
    if (orr_length(centre) > ORR_FARTHEST)
        actor->motion = actor->velocity = (OrrVector){0};
    if ((actor->whirls = orr_actor_whirls(actor, actor->spin * dt)))
        orr_actor_place_turning(space, actor, actor->spin * dt);
    else
        make_turn(space, actor, actor->spin * dt);
}

/* It loses the rest of the step if it hits something. */
static void whirl(OrrSpace *space, OrrRigidActor *actor, double dt) {
    double share = orr_time_of_impact(space, actor, actor->spin * dt);
    actor->motion *= share;
    make_turn(space, actor, actor->spin * (dt * share));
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
    if (!orr_vector_is_zero(actor->walked) && !orr_actor_is_where_it_walked(actor))
        actor->walked = (OrrVector){0};
    if (!orr_vector_is_zero(actor->walked)) /* So that it is paired with what it has passed. */
        orr_actor_place(space, actor, -actor->walked);
    if (actor->is_dynamic || orr_actor_is_still(actor))
        return;
    actor->pose = (OrrRigid){actor->pose.position - actor->velocity * behind,
                             orr_rotation_turned(actor->pose.rotation, actor->spin * -behind)};
    actor->motion = actor->velocity * dt;
    orr_actor_place_turning(space, actor, actor->spin * dt);
}

static void end(OrrSpace *space, OrrRigidActor *actor) {
    bool has_walked = !orr_vector_is_zero(actor->walked);
    actor->walked = (OrrVector){0};
    if (actor->is_dynamic) {
        move(actor);
    } else if (!orr_actor_is_still(actor)) {
        actor->is_awake = true;
        actor->pose = actor->last_pose;
        actor->motion = (OrrVector){0};
        orr_actor_place(space, actor, actor->motion);
    } else {
        actor->is_awake = has_walked; /* So that it leaves a trigger that it has passed through. */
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
    orr_propagate_impacts(space, dt);
    int64_t work = orr_islands_solve(space, dt);
    for (size_t i = 0; i < space->active.count; i++)
        if (active[i]->is_dynamic)
            plan_motion(space, active[i], dt);
    orr_broad_phase_find_pairs(space);
    for (size_t i = 0; i < space->active.count; i++)
        if (active[i]->whirls)
            whirl(space, active[i], dt);
    for (size_t i = 0; i < space->active.count; i++)
        if (active[i]->is_dynamic)
            orr_stop_at_impacts(space, active[i], dt);
    orr_touch_passed_triggers(space);
    for (size_t i = 0; i < space->active.count; i++)
        end(space, active[i]);
    space->overruns |= tools->work <= 0 ? ORR_OVERRUN_WORK : 0;
    return work + ORR_MAX_WORK - tools->work + 2 * (int64_t)space->active.count +
           (space->active.count ? space->pairs.count / 16 : 0);
}
