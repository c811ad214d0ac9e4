/* Actors, their fixtures and their joints, as they come and go. */
#include "features/physics/dynamics/meshes.h"
#include "features/physics/dynamics/pairs.h"
#include "features/physics/geometry/mass.h"

#include <stdlib.h>

void orr_workspace_free(OrrWorkspace *tools) {
    if (tools->solver)
        tools->solving.orr_bullet_destroy_solver(tools->solver);
    void *blocks[] = {tools->touches.items,         (void *)tools->parted.items,
                      (void *)tools->struck.items,  tools->triangles.items,
                      tools->points.items,          (void *)tools->members.items,
                      (void *)tools->sources.items, tools->bodies.items,
                      tools->contacts.items,        tools->joints.items};
    for (size_t i = 0; i < ORR_COUNT(blocks); i++)
        free(blocks[i]);
}

void orr_actor_wake(OrrSpace *space, OrrRigidActor *actor) {
    actor->is_awake = true;
    actor->still_time = 0;
    if (actor->listed)
        return;
    space->active.items[space->active.count++] = actor;
    actor->listed = (uint32_t)space->active.count;
    space->is_unsorted = true;
}

void orr_space_drop_idle(OrrSpace *space) {
    size_t kept = 0;
    for (size_t i = 0; i < space->active.count; i++) {
        OrrRigidActor *actor = space->active.items[i];
        if (actor->is_awake)
            space->active.items[kept++] = actor;
        actor->listed = actor->is_awake ? (uint32_t)kept : 0;
    }
    space->active.count = kept;
}

bool orr_actor_add(OrrSpace *space, OrrRigidActor *actor) {
    if (!ORR_HEAP_RESERVE(space->heap, space->active, space->actor_count + 1))
        return false;
    space->actor_count++;
    actor->last_pose = actor->pose;
    actor->principal.rotation = orr_no_rotation();
    actor->has_moved = actor->is_dynamic;
    orr_actor_wake(space, actor);
    return true;
}

static void count_kind(OrrSpace *space, const OrrFixtureDesc *desc, int change) {
    space->trigger_count += (uint32_t)(desc->is_trigger ? change : 0);
    space->bouncy_balls += (uint32_t)(orr_is_bouncy_ball(desc) ? change : 0);
}

static void destroy_fixture(OrrSpace *space, OrrFixture **link) {
    OrrFixture *fixture = *link;
    *link = fixture->next;
    orr_broad_phase_remove(space, fixture, false);
    orr_fixture_release_hull(space, fixture);
    count_kind(space, &fixture->desc, -1);
    orr_heap_free(space->heap, fixture, sizeof *fixture);
    space->fixture_count--;
}

void orr_actor_remove(OrrSpace *space, OrrRigidActor *actor) {
    while (actor->fixtures)
        destroy_fixture(space, &actor->fixtures);
    if (actor->listed) {
        OrrRigidActor *last = space->active.items[--space->active.count];
        space->active.items[(last->listed = actor->listed) - 1] = last;
        space->is_unsorted = true;
    }
    space->actor_count--;
}

static OrrAabb bounds_of(const OrrConvex *shape) {
    if (shape->kind != ORR_SHAPE_SPHERE && shape->kind != ORR_SHAPE_CAPSULE)
        return orr_affine_bounds(&shape->frame);
    OrrVector half = orr_vector_abs(shape->frame.axes[1] * shape->core[1]);
    return orr_aabb_grown((OrrAabb){shape->frame.origin - half, shape->frame.origin + half},
                          shape->margin);
}

static void place(OrrSpace *space, OrrRigidActor *actor, OrrVector motion, bool is_forced) {
    OrrAffine frame = orr_affine_of(actor->pose, orr_vector(1, 1, 1));
    for (OrrFixture *fixture = actor->fixtures; fixture; fixture = fixture->next) {
        fixture->convex.frame = orr_affine_product(&frame, &fixture->desc.frame);
        fixture->bounds = bounds_of(&fixture->convex);
        orr_broad_phase_move(space, fixture, motion, is_forced);
    }
}

void orr_actor_place(OrrSpace *space, OrrRigidActor *actor, OrrVector motion) {
    place(space, actor, motion, false);
}

void orr_actor_note_moved(OrrSpace *space, OrrRigidActor *actor) {
    if (actor->has_moved)
        return;
    for (OrrFixture *fixture = actor->fixtures; fixture; fixture = fixture->next)
        orr_broad_phase_remove(space, fixture, true);
    actor->has_moved = true;
    place(space, actor, (OrrVector){0}, true);
}

/* Its convex shape is left in the actor's space. */
static void shape_fixture(OrrSpace *space, OrrFixture *fixture, const OrrFixtureDesc *desc) {
    if (fixture->desc.mesh_hash != desc->mesh_hash)
        orr_fixture_release_hull(space, fixture);
    count_kind(space, &fixture->desc, -1);
    count_kind(space, desc, 1);
    fixture->desc = *desc;
    OrrVector half = orr_affine_lengths(&desc->frame);
    double most = ORR_MAX(half[0], ORR_MAX(half[1], half[2]));
    double least = ORR_MIN(half[0], ORR_MIN(half[1], half[2]));
    bool is_round = desc->kind == ORR_SHAPE_SPHERE || desc->kind == ORR_SHAPE_CAPSULE;
    double margin = is_round ? least : ORR_MIN(ORR_CLAMP(0.02 * least, 0.001, 0.02), least / 2);
    half[3] = 1;
    fixture->thinnest = least;
    fixture->size = ORR_CLAMP(half[0] + half[1] + half[2] - most - least, least, most);
    fixture->convex = (OrrConvex){!desc->mesh            ? desc->kind
                                  : fixture->convex.hull ? ORR_SHAPE_HULL
                                                         : ORR_SHAPE_BOX,
                                  desc->frame, (half - margin) / half * orr_vector(1, 1, 1), margin,
                                  fixture->convex.hull};
    if (is_round)
        fixture->convex.core *= orr_vector(0, desc->kind == ORR_SHAPE_CAPSULE, 0);
}

/* Triggers have no mass. With nothing else, it turns as a cube of 1 m does. */
static void weigh(OrrSpace *space, OrrRigidActor *actor) {
    OrrMoments sum = {0};
    for (OrrFixture *fixture = actor->fixtures; fixture; fixture = fixture->next) {
        OrrMoments part = orr_convex_moments(orr_fixture_convex(space, fixture));
        if (!fixture->desc.is_trigger)
            orr_moments_add(&sum, &part);
    }
    OrrVector spread = orr_vector(1, 1, 1) / 12;
    actor->principal = (OrrRigid){sum.centre, orr_no_rotation()};
    if (sum.volume > 0)
        actor->principal.rotation =
            space->tools->bullet.orr_bullet_diagonalize(sum.covariance, &spread);
    double all = spread[0] + spread[1] + spread[2];
    /* A needle would spin about its length faster than steps can follow. */
    actor->inertia = orr_vector_max(all - spread, orr_vector(all, all, all) / 200);
    actor->radius = sqrt(3 * all);
}

static bool is_same_part(const OrrFixtureDesc *a, const OrrFixtureDesc *b) {
    return orr_entity_equal(a->collider, b->collider) && orr_entity_equal(a->subject, b->subject) &&
           a->is_trigger == b->is_trigger &&
           (a->kind == ORR_SHAPE_TRIANGLES) == (b->kind == ORR_SHAPE_TRIANGLES);
}

static bool create_fixture(OrrSpace *space, OrrRigidActor *actor, OrrFixture **link) {
    OrrFixture *fixture =
        space->fixture_count < ORR_MAX_FIXTURES &&
                ORR_HEAP_RESERVE(space->heap, space->moved, space->fixture_count + 1)
            ? orr_heap_alloc(space->heap, sizeof *fixture)
            : NULL;
    if (!fixture) {
        space->overruns |= ORR_OVERRUN_SHAPES;
        return false;
    }
    *fixture = (OrrFixture){.actor = actor, .next = *link, .serial = ++space->last_serial};
    *link = fixture;
    space->fixture_count++;
    return true;
}

void orr_actor_set_fixtures(OrrSpace *space, OrrRigidActor *actor, const OrrFixtureDesc *descs,
                            size_t count) {
    OrrFixture **link = &actor->fixtures;
    size_t had = 0;
    for (const OrrFixture *fixture = *link; fixture; fixture = fixture->next)
        had++;
    for (size_t i = 0; i < count; i++, link = &(*link)->next) {
        for (; *link && had >= count - i && !is_same_part(&(*link)->desc, &descs[i]); had--)
            destroy_fixture(space, link);
        if (*link && is_same_part(&(*link)->desc, &descs[i]))
            had--;
        else if (!create_fixture(space, actor, link))
            break;
        shape_fixture(space, *link, &descs[i]);
    }
    while (*link)
        destroy_fixture(space, link);
    if (actor->is_dynamic)
        weigh(space, actor);
    place(space, actor, (OrrVector){0}, false);
    orr_actor_wake(space, actor);
}

OrrVector orr_actor_response(const OrrRigidActor *actor, OrrVector impulse) {
    OrrVector axes = orr_rotation_product(actor->pose.rotation, actor->principal.rotation);
    OrrVector inertia = actor->inertia * actor->mass;
    inertia[3] = 1;
    return actor->is_upright ? (OrrVector){0}
                             : orr_rotate(axes, orr_rotate(orr_conjugate(axes), impulse) / inertia);
}

static uint64_t joined_key(const OrrJointLink *joint) {
    return joint->actors[0] && joint->actors[1]
               ? orr_table_key(joint->actors[0]->entity.index, joint->actors[1]->entity.index)
               : 0;
}

bool orr_joint_add(OrrSpace *space, OrrJointLink *joint) {
    uint64_t key = joined_key(joint);
    if (key && !orr_table_add(&space->joined, space->heap, key, 1))
        return false;
    for (int side = 0; side < 2; side++) {
        OrrRigidActor *actor = joint->actors[side];
        if (!actor)
            continue;
        joint->previous[side] = NULL;
        if ((joint->next[side] = actor->joints))
            actor->joints->previous[actor->joints->actors[1] == actor] = joint;
        actor->joints = joint;
        orr_actor_wake(space, actor);
    }
    for (OrrFixture *fixture = key ? joint->actors[0]->fixtures : NULL; fixture;
         fixture = fixture->next) {
        ORR_EACH_PAIR(pair, fixture) {
            if (orr_pair_other(pair, fixture)->actor == joint->actors[1])
                orr_pair_destroy(space, pair);
        }
    }
    return true;
}

void orr_joint_remove(OrrSpace *space, OrrJointLink *joint) {
    uint64_t key = joined_key(joint);
    if (key)
        orr_table_add(&space->joined, space->heap, key, -1);
    for (int side = 0; side < 2; side++) {
        OrrRigidActor *actor = joint->actors[side];
        OrrJointLink *next = joint->next[side], *previous = joint->previous[side];
        if (!actor)
            continue;
        *(previous ? &previous->next[previous->actors[1] == actor] : &actor->joints) = next;
        if (next)
            next->previous[next->actors[1] == actor] = previous;
        orr_actor_wake(space, actor);
    }
    if (key)
        place(space, joint->actors[0], (OrrVector){0}, true);
}
