/* Making colliders, bodies and joints, and pushing bodies. */
#include "features/physics/functions.h"
#include "world/hierarchy.h"

#include <float.h>

#define RESULT(result_name, type_name)                                                             \
    ORR_FIELD(result_name, ANY, "The entity's " type_name ".", .signature = (type_name))

static void *add(OrrCall *call, OrrEntity entity, OrrComponentId id, size_t most, OrrError *err) {
    if (!orr_physics_load(call->user, err))
        return NULL;
    if (!orr_component_has(call->world, entity, id) &&
        orr_component_list(call->world, id).count >= most) {
        orr_error_set(err, ORR_ERROR_LIMIT, "over the limit of %zu entities with a %s", most,
                      call->world->pools[id].type->name);
        return NULL;
    }
    return orr_component_add(call->world, entity, id, err);
}

ORR_BINDING(add_collider) {
    OrrComponentId id = orr_call_component_id(call);
    call->results[0].ref = orr_call_component(call, args[0].entity, id);
    OrrCollider *collider = add(call, args[0].entity, id, ORR_MAX_FIXTURES, err);
    if (collider && args[1].type)
        collider->shape = args[1].choice;
    return collider;
}

const OrrFunction orr_physics_add_collider = {
    .name = "AddCollider",
    .call = add_collider,
    .doc = "Makes an entity solid, in the shape of its mesh, or of a model's meshes.",
    .example = "local floor = CreatePlane()\nfloor:SetScale(10)\nAddCollider(floor)\n"
               "local box = CreateCube()\nbox:SetPosition(0, 3, 0)\nAddBody(box)",
    .see = "Collider AddBody MoveAndSlide",
    .params = {ORR_ENTITY_PARAM("Any entity."),
               ORR_FIELD("shape", ENUM, "Absent: \"auto\", or the one that it has.",
                         .choices = &orr_collider_shape_enum, .flags = ORR_FIELD_OPTIONAL)},
    .results = {RESULT("collider", "Collider")},
};

static OrrBody *give_body(OrrCall *call, OrrEntity entity, OrrPhysicsIds ids, OrrError *err) {
    const OrrWorld *world = call->world;
    uint32_t at = entity.index;
    for (bool is_own = true; at; at = orr_hierarchy_next(world, entity.index, at, is_own)) {
        is_own =
            at == entity.index || !orr_component_has(world, orr_entity_at(world, at), ids.body);
        if (is_own && orr_component_has(world, orr_entity_at(world, at), ids.collider))
            break;
    }
    return at || add(call, entity, ids.collider, ORR_MAX_FIXTURES, err)
               ? add(call, entity, ids.body, ORR_MAX_FIXTURES, err)
               : NULL;
}

ORR_BINDING(add_body) {
    OrrPhysicsIds ids = orr_physics_ids(call->world);
    call->results[0].ref = orr_call_component(call, args[0].entity, ids.body);
    OrrBody *body = give_body(call, args[0].entity, ids, err);
    if (body && args[1].type)
        body->mass = args[1].f32;
    return body;
}

const OrrFunction orr_physics_add_body = {
    .name = "AddBody",
    .call = add_body,
    .doc = "Makes an entity fall and collide. It gets a collider too, unless it or a descendant "
           "has one.",
    .example = "AddCollider(CreatePlane())\nlocal ball = CreateSphere()\nball:SetPosition(0, 4, "
               "0)\nAddBody(ball, 2)",
    .see = "Body AddCollider ApplyImpulse AddJoint",
    .params = {ORR_ENTITY_PARAM("Any entity."),
               ORR_FIELD("mass", FLOAT, "Absent: 1, or what it has.", .limits = &orr_mass_limits,
                         .unit = "kg", .flags = ORR_FIELD_OPTIONAL)},
    .results = {RESULT("body", "Body")},
};

ORR_BINDING(add_joint) {
    OrrPhysicsIds ids = orr_physics_ids(call->world);
    OrrEntity entity = args[0].entity, other = args[2].type ? args[2].entity : ORR_ROOT;
    if (orr_entity_equal(entity, other))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "an entity cannot be joined to itself");
    const OrrJoint *had = orr_component_get(call->world, entity, ids.joint);
    if (had && had->other.index && !orr_entity_is_alive(call->world, had->other))
        orr_component_remove(call->world, entity, ids.joint);
    call->results[0].ref = orr_call_component(call, entity, ids.joint);
    bool has_body =
        orr_body_of(call->world, ids, entity).index || orr_body_of(call->world, ids, other).index;
    OrrJoint *joint = has_body || give_body(call, entity, ids, err)
                          ? add(call, entity, ids.joint, ORR_MAX_JOINTS_SOLVED, err)
                          : NULL;
    if (joint) {
        joint->type = args[1].choice;
        joint->other = other;
    }
    return joint;
}

const OrrFunction orr_physics_add_joint = {
    .name = "AddJoint",
    .call = add_joint,
    .doc = "Joins a body to another entity, or to the world, in place of any joint that it had. If "
           "neither is a body, the first becomes one.",
    .example = "local bob = CreateSphere()\nbob:SetPosition(2, 0, 0)\nAddBody(bob)\n"
               "AddJoint(bob, \"ball\").anchor = {-2, 1, 0}",
    .see = "Joint AddBody",
    .params = {ORR_ENTITY_PARAM("A body, or a part of one."),
               ORR_FIELD("type", ENUM, "What it allows.", .choices = &orr_joint_type_enum),
               ORR_FIELD("other", ENTITY, "Absent: the world.", .flags = ORR_FIELD_OPTIONAL)},
    .results = {RESULT("joint", "Joint")},
};

static void add_within_range(float sum[3], OrrVector change) {
    for (int i = 0; i < 3; i++)
        sum[i] =
            isfinite(change[i]) ? (float)ORR_CLAMP(sum[i] + change[i], -FLT_MAX, FLT_MAX) : sum[i];
}

/* A point is given on the body as it is shown, which is a part of a step behind. */
static OrrVector moment_of(const OrrRigidActor *actor, OrrVector push, const float *point) {
    if (!point)
        return (OrrVector){0};
    OrrRigid shown = orr_rigid_of_matrix(&((const OrrActorProxy *)actor)->matrix, &(OrrVector){0});
    return orr_cross(orr_vector_of(point) - orr_rigid_point(&shown, actor->principal.position),
                     push);
}

void orr_physics_push(OrrPhysicsScene *scene, const OrrRigidActor *actor, OrrVector impulse,
                      const float *point) {
    OrrBody *body = orr_component_edit(scene->world, actor->entity, orr_scene_ids(scene).body);
    add_within_range(body->velocity, impulse / (double)body->mass);
    add_within_range(body->spin,
                     orr_actor_response(actor, moment_of(actor, impulse, point)) * (180 / ORR_PI));
    body->is_sleeping = false;
}

/* `*out` is NULL for a body that is not simulated here. */
static OrrPhysicsScene *find_body(OrrCall *call, OrrEntity entity, OrrActorProxy **out,
                                  OrrError *err) {
    OrrPhysicsScene *scene = orr_physics_scene(call->user, call->world, err);
    if (!scene)
        return NULL;
    OrrEntity body = orr_body_of(call->world, orr_scene_ids(scene), entity);
    *out = orr_collider_proxy(scene, body);
    *out = *out && (*out)->actor.is_dynamic ? *out : NULL;
    return body.index ||
                   ORR_FAIL(err, ORR_ERROR_VALUE, "the entity has no Body; call AddBody first")
               ? scene
               : NULL;
}

#define PUSH_PARAMS(push_name, push_unit)                                                          \
    ORR_ENTITY_PARAM("A body, or a part of one."),                                                 \
        ORR_FIELD(push_name, VEC3, "In the world.", .unit = (push_unit)),                          \
        ORR_FIELD("point", VEC3,                                                                   \
                  "Where, in the world. Absent: at its centre of mass, so that it does not turn.", \
                  .flags = ORR_FIELD_OPTIONAL)

ORR_BINDING(apply_impulse) {
    OrrActorProxy *proxy = NULL;
    OrrPhysicsScene *scene = find_body(call, args[0].entity, &proxy, err);
    if (scene && proxy)
        orr_physics_push(scene, &proxy->actor, orr_vector_of(args[1].vec),
                         args[2].type ? args[2].vec : NULL);
    return scene;
}

const OrrFunction orr_physics_apply_impulse = {
    .name = "ApplyImpulse",
    .call = apply_impulse,
    .doc = "Gives a body a blow: its velocity changes at once, by the impulse over its mass.",
    .example = "local box = CreateCube()\nAddBody(box)\nbox:ApplyImpulse({0, 6, 0}, {0.3, 0, 0})",
    .see = "ApplyForce Body",
    .params = {PUSH_PARAMS("impulse", "N s")},
};

ORR_BINDING(apply_force) {
    OrrActorProxy *proxy = NULL;
    OrrPhysicsScene *scene = find_body(call, args[0].entity, &proxy, err);
    OrrVector force = orr_vector_of(args[1].vec);
    if (scene && proxy && !orr_vector_is_zero(force)) {
        proxy->pushes[0] += force;
        proxy->pushes[1] += moment_of(&proxy->actor, force, args[2].type ? args[2].vec : NULL);
        orr_actor_wake(&scene->state->space, &proxy->actor);
    }
    return scene;
}

const OrrFunction orr_physics_apply_force = {
    .name = "ApplyForce",
    .call = apply_force,
    .doc = "Pushes a body for the length of this frame. Call it in every Update for as long as the "
           "push lasts.",
    .example = "local rocket = CreateCone()\nAddBody(rocket)\nfunction Update() "
               "rocket:ApplyForce(0, 12, 0) end",
    .see = "ApplyImpulse Body",
    .params = {PUSH_PARAMS("force", "N")},
};
