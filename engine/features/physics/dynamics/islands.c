#include "features/physics/dynamics/islands.h"
#include "features/physics/dynamics/pairs.h"

#define SLEEP_AFTER 0.5 /* Seconds. */
#define HULL_DRAG 0.3   /* A second. Without it, a hull would rock on its facets for minutes. */
#define SWING 4         /* A swinging chain bears up to so many times its weight. */

enum { MOST_THOROUGH = 1500 }; /* Contacts. */

typedef struct Builder {
    OrrSpace *space;
    double dt;
    size_t contacts_left;
} Builder;

/* Returns its place among the solver's bodies. */
static uint32_t join(OrrSpace *space, OrrRigidActor *actor) {
    OrrWorkspace *tools = space->tools;
    if (!actor || (!actor->is_dynamic && orr_actor_is_still(actor)))
        return 0;
    if (actor->island != space->last_island) {
        double mass = actor->is_dynamic ? actor->mass : 0;
        actor->island = space->last_island;
        actor->solver_body = (uint32_t)tools->bodies.count;
        ORR_PUSH(tools->members, actor);
        ORR_PUSH(tools->bodies,
                 (OrrSolverBody){orr_rigid_product(actor->pose, actor->principal), actor->velocity,
                                 actor->spin, actor->inertia * (actor->is_upright ? 0 : mass),
                                 mass});
    }
    return actor->solver_body;
}

static double fall_along(const OrrSpace *space, const OrrRigidActor *actor, OrrVector normal) {
    return actor->is_falling ? orr_dot(orr_actor_acceleration(space, actor), normal) : 0;
}

static double fastest_between(const OrrRigidActor *a, const OrrRigidActor *b) {
    return orr_length(a->velocity - b->velocity) + orr_length(a->spin) * a->radius +
           orr_length(b->spin) * b->radius;
}

/* This step's gravity is left out of the bounce, and then acts on what comes back. */
static void add_contacts(Builder *job, OrrPair *pair) {
    OrrSpace *space = job->space;
    const OrrFixture *a = pair->fixtures[0], *b = pair->fixtures[1];
    OrrSolverContact row = {{join(space, a->actor), join(space, b->actor)},
                            .friction = sqrt((double)a->desc.friction * b->desc.friction)};
    double bounce = ORR_MAX(a->desc.bounce, b->desc.bounce), slop = orr_pair_slop(pair);
    double farthest = space->solved_contacts > MOST_THOROUGH
                          ? 2 * slop + job->dt * fastest_between(a->actor, b->actor)
                          : INFINITY;
    for (OrrContact *contact = pair->contacts; contact < pair->contacts + pair->contact_count;
         contact++) {
        OrrVector point = a->actor->pose.position + contact->offset, normal = contact->normal;
        double distance = contact->distance;
        if (distance > farthest && contact->impulse == 0) /* In a crowd, it is not worth a row. */
            continue;
        row.place =
            (OrrProximity){point, normal, distance > 0 ? distance : ORR_MIN(distance + slop, 0)};
        row.impulse = contact->impulse;
        row.restitution = 0;
        if (bounce > 0) {
            double closing = orr_pair_closing_speed(pair, &row.place);
            double fall = job->dt * (fall_along(space, b->actor, normal) -
                                     fall_along(space, a->actor, normal));
            double leaving = bounce * (closing - fall) - fall;
            if (closing - fall > ORR_LEAST_BOUNCE && leaving > ORR_MAX(fall, 0) &&
                distance < closing * job->dt) {
                row.restitution = leaving / closing;
                row.place.distance = row.impulse = 0;
            }
        }
        ORR_PUSH(space->tools->contacts, row);
        ORR_PUSH(space->tools->sources, contact);
    }
    job->contacts_left -= pair->contact_count;
}

static void add_joint(OrrSpace *space, const OrrJointLink *joint, double dt) {
    OrrSolverJoint row = {.settings = joint->settings};
    for (int side = 0; side < 2; side++) {
        OrrRigidActor *actor = joint->actors[side];
        row.bodies[side] = join(space, actor);
        row.frames[side] =
            actor ? orr_rigid_product(actor->pose, joint->frames[side]) : joint->frames[side];
        if (actor)
            row.parting += (orr_actor_velocity_at(actor, row.frames[side].position) -
                            orr_actor_acceleration(space, actor) * dt) *
                           (side ? -1.0 : 1.0);
    }
    ORR_PUSH(space->tools->joints, row);
}

static void add_neighbours(Builder *job, OrrRigidActor *actor) {
    OrrSpace *space = job->space;
    for (OrrFixture *fixture = actor->fixtures; fixture; fixture = fixture->next) {
        ORR_EACH_PAIR(pair, fixture) {
            if (!pair->contact_count || pair->solved_in == space->step)
                continue;
            pair->solved_in = space->step;
            if (pair->contact_count <= job->contacts_left)
                add_contacts(job, pair);
            else
                space->overruns |= ORR_OVERRUN_PAIRS;
        }
    }
    for (OrrJointLink *joint = actor->joints; joint; joint = orr_joint_next(joint, actor)) {
        if (joint->solved_in != space->step)
            add_joint(space, joint, job->dt);
        joint->solved_in = space->step;
    }
}

static bool is_finite(const OrrSolverBody *body) {
    OrrVector sum = body->pose.position + body->pose.rotation + body->velocity + body->spin;
    return isfinite(sum[0] + sum[1] + sum[2] + sum[3]);
}

static void take_results(OrrWorkspace *tools, double dt) {
    for (size_t i = 0; i < tools->members.count; i++) {
        OrrRigidActor *actor = tools->members.items[i];
        const OrrSolverBody *body = &tools->bodies.items[i + 1];
        if (!actor->is_dynamic || !is_finite(body))
            continue;
        OrrVector change = body->velocity - actor->velocity;
        actor->is_falling = orr_dot(change, change) < 1e-14;
        actor->velocity = body->velocity;
        actor->spin = body->spin;
        if (tools->contacts.count && !tools->joints.count && actor->fixtures &&
            actor->fixtures->convex.hull)
            actor->spin *= exp(-HULL_DRAG * dt);
        if (!actor->is_upright)
            actor->pose.rotation =
                orr_rotation_product(body->pose.rotation, orr_conjugate(actor->principal.rotation));
        actor->pose.position =
            body->pose.position - orr_rotate(actor->pose.rotation, actor->principal.position);
    }
    /* The impulse of a blow is no guess for the step after it. */
    for (size_t i = 0; i < tools->contacts.count; i++) {
        const OrrSolverContact *row = &tools->contacts.items[i];
        bool is_kept = row->restitution == 0 && isfinite(row->impulse);
        tools->sources.items[i]->impulse = is_kept ? row->impulse : 0;
    }
}

/* It goes by where bodies get to, so that a tremble keeps none awake. What drifts, held by nothing,
 * never sleeps; nor does what a motor drives. */
static void sleep_if_still(OrrWorkspace *tools, double dt) {
    bool is_held = tools->contacts.count || tools->joints.count, may_sleep = true;
    for (size_t i = 0; i < tools->joints.count; i++)
        may_sleep &= tools->joints.items[i].settings.motor_speed == 0;
    for (size_t i = 0; i < tools->members.count; i++) {
        OrrRigidActor *actor = tools->members.items[i];
        OrrRigid pose = {orr_actor_centre(actor), actor->pose.rotation};
        OrrVector turn =
            orr_rotation_product(pose.rotation, orr_conjugate(actor->still_pose.rotation));
        double drift = orr_length(pose.position - actor->still_pose.position) +
                       2 * orr_length(turn) * actor->radius;
        double least = is_held ? ORR_CLAMP(0.02 * actor->radius, 0.003, 0.01) : 1e-7;
        if (drift > least || !actor->is_dynamic || actor->still_time == 0) {
            actor->still_pose = pose;
            actor->still_time = 0;
        }
        actor->still_time += actor->is_dynamic ? dt : 0;
        may_sleep &= actor->still_time >= ORR_MAX(SLEEP_AFTER, 3 * dt);
    }
    for (size_t i = 0; may_sleep && i < tools->members.count; i++) {
        OrrRigidActor *actor = tools->members.items[i];
        actor->is_awake = false;
        actor->velocity = actor->spin = (OrrVector){0};
    }
}

/* A light link under a heavy load shakes faster than steps can follow. Inertia that stands for the
 * load's geometric stiffness (Andrews and others, 2017) calms it. */
static void stiffen_links(const OrrSpace *space, double dt) {
    OrrWorkspace *tools = space->tools;
    double load = 0;
    for (size_t i = 0; i < tools->bodies.count; i++)
        load += tools->bodies.items[i].mass;
    for (size_t i = 0; i < tools->members.count; i++) {
        const OrrRigidActor *actor = tools->members.items[i];
        OrrSolverBody *body = &tools->bodies.items[i + 1];
        double arms = 0;
        int count = 0;
        for (const OrrJointLink *joint = actor->joints; joint;
             joint = orr_joint_next(joint, actor), count++)
            arms += orr_length(joint->frames[joint->actors[1] == actor].position -
                               actor->principal.position);
        double least = SWING * (load - body->mass) * orr_length(space->gravity) * arms * dt * dt;
        if (count > 1 && body->inertia[0] > 0 && body->mass < load / 2)
            body->inertia = orr_vector_max(body->inertia, orr_vector(least, least, least));
    }
}

/* A small island in a quiet scene can afford the iterations that a tall stack needs. Most end
 * early. */
static int64_t solve(const OrrSpace *space, double dt) {
    OrrWorkspace *tools = space->tools;
    int64_t most = ORR_CLAMP(200000 / (space->solved_contacts + 1), 40, 200);
    int64_t rows = (int64_t)(tools->contacts.count + 3 * tools->joints.count);
    OrrIsland island = {tools->bodies.items,
                        tools->contacts.items,
                        tools->joints.items,
                        tools->bodies.count,
                        tools->contacts.count,
                        tools->joints.count,
                        dt,
                        (int)ORR_CLAMP(20000 / rows, 10, most),
                        rows <= MOST_THOROUGH};
    if (tools->joints.count > 1)
        stiffen_links(space, dt);
    if (!tools->solver)
        tools->solver = tools->solving.orr_bullet_create_solver();
    int iterations = tools->solving.orr_bullet_solve(tools->solver, &island);
    take_results(tools, dt);
    return 1 + rows * (10 + iterations) / 10;
}

int64_t orr_islands_solve(OrrSpace *space, double dt) {
    OrrWorkspace *tools = space->tools;
    Builder job = {space, dt, ORR_MAX_CONTACTS};
    uint32_t first_island = space->last_island;
    int64_t work = 0;
    for (size_t i = 0; i < space->active.count; i++) {
        OrrRigidActor *seed = space->active.items[i];
        if (!seed->is_dynamic ||
            seed->island - first_island - 1 < space->last_island - first_island)
            continue;
        space->last_island++;
        tools->members.count = tools->bodies.count = tools->joints.count = 0;
        tools->contacts.count = tools->sources.count = 0;
        ORR_PUSH(tools->bodies, (OrrSolverBody){.pose.rotation = orr_no_rotation()});
        join(space, seed);
        for (size_t at = 0; at < tools->members.count; at++)
            if (tools->members.items[at]->is_dynamic)
                add_neighbours(&job, tools->members.items[at]);
        if (tools->contacts.count || tools->joints.count)
            work += solve(space, dt);
        else
            seed->is_falling = true;
        sleep_if_still(tools, dt);
    }
    space->solved_contacts = (uint32_t)(ORR_MAX_CONTACTS - job.contacts_left);
    return work;
}
