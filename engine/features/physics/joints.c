/* The space's joints, which follow the Joint components. */
#include "features/physics/scene.h"
#include "world/transform.h"

#include <string.h>

typedef struct OrrJointProxy {
    OrrJointLink link;
    OrrJoint joint; /* As it last was. */
    /* The first side's pose in the second's space, when they were joined. A side with no actor has
     * its entity's pose. */
    OrrRigid rest;
    OrrRigid bare_poses[2];
    OrrVector scale;
    uint32_t teleports, place;
} OrrJointProxy;

static void destroy(OrrPhysicsScene *scene, OrrJointProxy *proxy) {
    OrrPhysicsState *state = scene->state;
    OrrJointProxy *last = state->joints.items[--state->joints.count];
    state->joints.items[last->place = proxy->place] = last;
    state->records.items[proxy->link.entity.index].joint = NULL;
    orr_joint_remove(&state->space, &proxy->link);
    orr_heap_free(state->space.heap, proxy, sizeof *proxy);
}

void orr_physics_drop_joints(OrrPhysicsScene *scene, OrrRigidActor *actor) {
    while (actor->joints)
        destroy(scene, (OrrJointProxy *)actor->joints);
}

/* NULL unless it has a joint that holds something. */
static const OrrJoint *find_sides(const OrrPhysicsScene *scene, OrrEntity entity,
                                  OrrRigidActor *out[2]) {
    const OrrJoint *joint =
        orr_entity_is_alive(scene->world, entity)
            ? orr_component_get(scene->world, entity, orr_scene_ids(scene).joint)
            : NULL;
    if (!joint || (joint->other.index && !orr_entity_is_alive(scene->world, joint->other)))
        return NULL;
    out[0] = (OrrRigidActor *)orr_proxy_holding(scene, entity);
    out[1] = (OrrRigidActor *)orr_proxy_holding(scene, joint->other);
    return out[0] != out[1] && ((out[0] && out[0]->is_dynamic) || (out[1] && out[1]->is_dynamic))
               ? joint
               : NULL;
}

static OrrRigid pose_of(OrrWorld *world, OrrEntity entity, OrrVector *scale) {
    const OrrMatrix *matrix = orr_entity_matrix(world, entity);
    return orr_rigid_of_matrix(orr_all_finite(matrix->rows[0], 12) ? matrix : &orr_matrix_identity,
                               scale);
}

/* The anchor, with its X along the axis, in the first side's space. */
static OrrRigid anchor_of(OrrWorld *world, const OrrJointProxy *proxy) {
    OrrEntity entity = proxy->link.entity;
    const OrrRigidActor *actor = proxy->link.actors[0];
    OrrVector scale, axis = orr_unit(orr_vector_of(proxy->joint.axis));
    OrrVector turn = {0, -axis[2], axis[1], 1 + axis[0]};
    OrrRigid own = pose_of(world, entity, &scale);
    OrrRigid anchor = {orr_vector_of(proxy->joint.anchor) * scale,
                       axis[0] < -1 + 1e-12 ? (OrrVector){0, 1, 0, 0} : orr_rotation_unit(turn)};
    return !actor || actor->entity.index == entity.index
               ? anchor
               : orr_rigid_product(orr_rigid_within(pose_of(world, actor->entity, &scale), own),
                                   anchor);
}

static OrrJointSettings settings_of(const OrrJoint *joint) {
    double unit = joint->type == ORR_JOINT_HINGE ? ORR_PI / 180 : 1;
    return (OrrJointSettings){joint->type,
                              ORR_MIN(joint->min, joint->max) * unit,
                              ORR_MAX(joint->min, joint->max) * unit,
                              joint->motor_speed * unit,
                              joint->motor_force > 0 || joint->motor_speed == 0 ? joint->motor_force
                                                                                : 1e15,
                              joint->frequency,
                              joint->damping};
}

/* A body that is joined to what stays still takes its joint along when it is teleported. */
static void follow(OrrPhysicsScene *scene, OrrJointProxy *proxy, const OrrJoint *joint,
                   bool is_new) {
    OrrJointLink *link = &proxy->link;
    const OrrActorProxy *own = (const OrrActorProxy *)link->actors[0];
    OrrRigid poses[2];
    bool differs =
        is_new || memcmp((const void *)joint, (const void *)&proxy->joint, sizeof *joint) != 0 ||
        (own &&
         (own->teleports != proxy->teleports || !orr_vector_is_zero(own->scale - proxy->scale)));
    for (int side = 0; side < 2; side++) {
        OrrEntity entity = side ? joint->other : link->entity;
        poses[side] = link->actors[side] ? link->actors[side]->pose
                      : entity.index     ? pose_of(scene->world, entity, &(OrrVector){0})
                                         : (OrrRigid){.rotation = orr_no_rotation()};
        differs |= !link->actors[side] &&
                   memcmp((const void *)&poses[side], (const void *)&proxy->bare_poses[side],
                          sizeof *poses) != 0;
    }
    if (!differs)
        return;
    OrrRigid now = orr_rigid_within(poses[1], poses[0]);
    if (is_new)
        proxy->rest = now;
    else if (own && own->teleports != proxy->teleports &&
             !(link->actors[1] && link->actors[1]->is_dynamic))
        proxy->rest.position = now.position;
    proxy->joint = *joint;
    proxy->teleports = own ? own->teleports : 0;
    proxy->scale = own ? own->scale : (OrrVector){0};
    link->settings = settings_of(joint);
    link->frames[0] = anchor_of(scene->world, proxy);
    link->frames[1] = orr_rigid_product(proxy->rest, link->frames[0]);
    for (int side = 0; side < 2; side++) {
        proxy->bare_poses[side] = poses[side];
        if (!link->actors[side])
            link->frames[side] = orr_rigid_product(poses[side], link->frames[side]);
        else if (!is_new)
            orr_actor_wake(&scene->state->space, link->actors[side]);
    }
}

static void create(OrrPhysicsScene *scene, OrrEntity entity) {
    OrrPhysicsState *state = scene->state;
    OrrRigidActor *sides[2];
    const OrrJoint *joint = find_sides(scene, entity, sides);
    OrrPhysicsRecord *record = joint ? orr_physics_record(scene, entity.index) : NULL;
    if (!record || !ORR_HEAP_RESERVE(state->space.heap, state->joints, state->joints.count + 1))
        return;
    OrrJointProxy *proxy = state->joints.count < ORR_MAX_JOINTS_SOLVED
                               ? orr_heap_alloc(state->space.heap, sizeof *proxy)
                               : NULL;
    if (proxy)
        *proxy =
            (OrrJointProxy){{entity, {sides[0], sides[1]}}, .place = (uint32_t)state->joints.count};
    if (!proxy || !orr_joint_add(&state->space, &proxy->link)) {
        orr_heap_free(state->space.heap, proxy, sizeof *proxy);
        state->space.overruns |= ORR_OVERRUN_SHAPES;
        return;
    }
    record->joint = state->joints.items[state->joints.count++] = proxy;
    follow(scene, proxy, joint, true);
}

void orr_physics_follow_joints(OrrPhysicsScene *scene) {
    OrrPhysicsState *state = scene->state;
    for (size_t i = state->joints.count; i-- > 0;) {
        OrrJointProxy *proxy = state->joints.items[i];
        OrrRigidActor *sides[2];
        const OrrJoint *joint = find_sides(scene, proxy->link.entity, sides);
        if (joint && sides[0] == proxy->link.actors[0] && sides[1] == proxy->link.actors[1] &&
            joint->type == proxy->joint.type && orr_entity_equal(joint->other, proxy->joint.other))
            follow(scene, proxy, joint, false);
        else
            destroy(scene, proxy);
    }
    OrrComponentList list = orr_component_list(scene->world, orr_scene_ids(scene).joint);
    for (size_t i = 0; list.count > state->joints.count && i < list.count; i++)
        if (list.owners[i] >= state->records.count || !state->records.items[list.owners[i]].joint)
            create(scene, orr_entity_at(scene->world, list.owners[i]));
}
