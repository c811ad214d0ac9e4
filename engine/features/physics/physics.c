/* The system: fixed steps, and the callbacks for what has touched in them. */
#include "core/hash.h"
#include "features/physics/functions.h"
#include "script/scripts.h"

#include <stdlib.h>

#define LEAP 20 /* Metres a second. What gains more in a frame has been teleported. */

enum { MOST_FRAME_WORK = 2 * ORR_MAX_WORK };

static const OrrPhysicsSettings *settings_of(const OrrSystemContext *context) {
    return orr_component_or_defaults(context->world, ORR_ROOT,
                                     orr_component_id(context->world, &orr_physics_type));
}

static double rate(const OrrSystemContext *context) {
    return settings_of(context)->rate;
}

static OrrPhysicsScene *follow_all(OrrSystemContext *context) {
    OrrError err;
    OrrPhysicsScene *scene = orr_physics_scene(context, context->world, &err);
    if (!scene) {
        orr_error_prefix(&err, "orrery");
        orr_scripts_report(context->scripts, &err);
        return NULL;
    }
    OrrPhysicsState *state = scene->state;
    OrrVector gravity = orr_vector_of(settings_of(context)->gravity);
    bool wakes_all = state->space.step && !orr_vector_is_zero(gravity - state->space.gravity);
    for (size_t i = 0; wakes_all && i < state->records.count; i++)
        if (state->records.items[i].proxy && state->records.items[i].proxy->actor.is_dynamic)
            orr_actor_wake(&state->space, &state->records.items[i].proxy->actor);
    state->space.gravity = gravity;
    orr_physics_follow_joints(scene);
    return scene;
}

/* What a script moves in frame after frame carries bodies, and knocks them away. A single move, as
 * an edit is, only shoves them aside; and so does a character. */
static void measure_velocity(OrrActorProxy *proxy, int64_t frame, double dt) {
    OrrRigidActor *actor = &proxy->actor;
    OrrVector velocity = (actor->pose.position - proxy->frame_pose.position) / dt;
    OrrVector spin = orr_turn_between(proxy->frame_pose.rotation, actor->pose.rotation) / dt;
    bool is_steady = proxy->moved_in == frame - 1 && proxy->made_in < frame - 1 &&
                     !proxy->footing && orr_length(velocity - proxy->frame_velocity) < LEAP;
    spin *= orr_length(spin) * dt > 1e-9;
    actor->velocity = velocity * (double)is_steady;
    actor->spin = spin * (double)is_steady;
    proxy->moved_in =
        orr_vector_is_zero(velocity) && orr_vector_is_zero(spin) ? proxy->moved_in : frame;
    proxy->frame_pose = actor->pose;
    proxy->frame_velocity = velocity;
}

static bool prepare(OrrSystemContext *context, double dt) {
    OrrPhysicsState *state = context->state;
    OrrPhysicsCache *cache = context->cache;
    if (!state->space.actor_count &&
        !orr_component_list(context->world, context->component).count &&
        !orr_component_list(context->world, orr_component_id(context->world, &orr_body_type)).count)
        return false;
    if (cache->aside.world)
        orr_physics_forget_aside(cache);
    context->api->derive(context->api->systems, context->world);
    const OrrPhysicsScene *scene = follow_all(context);
    state->frame_work = 0;
    state->push_time += dt;
    for (size_t i = 0; scene && i < state->space.active.count; i++) {
        OrrActorProxy *proxy = (OrrActorProxy *)state->space.active.items[i];
        for (int kind = 0; proxy->actor.is_dynamic && kind < 2; kind++) {
            proxy->pushed[kind] += proxy->pushes[kind] * dt;
            proxy->pushes[kind] = (OrrVector){0};
        }
        if (!proxy->actor.is_dynamic && dt > 0)
            measure_velocity(proxy, scene->frame, dt);
    }
    return scene;
}

/* The steps of a frame get the mean of the forces since the last one. */
static void spread_forces(OrrPhysicsState *state) {
    for (size_t i = 0; state->push_time > 0 && i < state->space.active.count; i++) {
        OrrActorProxy *proxy = (OrrActorProxy *)state->space.active.items[i];
        if (!proxy->actor.is_dynamic)
            continue;
        proxy->actor.force = proxy->pushed[0] / state->push_time;
        proxy->actor.torque = proxy->pushed[1] / state->push_time;
        proxy->pushed[0] = proxy->pushed[1] = (OrrVector){0};
    }
    state->push_time = 0;
}

enum { CONTACT_ENTITY, CONTACT_POINT, CONTACT_NORMAL, CONTACT_SPEED };

static const OrrField contact_fields[] = {
    ORR_FIELD("entity", ENTITY, "The one whose collider was met: the other, or a part of it."),
    ORR_FIELD("point", VEC3, "Where, in the world."),
    ORR_FIELD("normal", VEC3, "Out of the other; of length 1."),
    ORR_FIELD("speed", FLOAT, "At which they came together, along the normal.", .unit = "m/s"),
};

static const OrrObjectType contact_type = {
    .name = "Contact",
    .doc = "A table that says where and how hard two things met.",
    .example = "function OnCollision(a, b, hit)\n  if hit.speed > 5 then a:Emit(30) end\nend",
    .see = "OnCollision",
    ORR_FIELDS(contact_fields),
};

#define BOTH_PARAMS                                                                                \
    ORR_ENTITY_PARAM("One of the two. An entity script gets `self` in its place."),                \
        ORR_FIELD("other", ENTITY, "The other. A body stands for all its solid colliders.")

static const OrrCallback on_collision = {
    .name = "OnCollision",
    .doc = "Runs when two solid things begin to touch, unless neither has ever moved: once in the "
           "scene "
           "script, and then in the scripts of each collider's entity and its ancestors.",
    .example = "AddCollider(CreatePlane())\nlocal ball = CreateSphere()\nball:SetPosition(0, 1, "
               "0)\nAddBody(ball)\n"
               "function OnCollision(a, b, hit) print(hit.speed) end",
    .see = "Contact OnTrigger Collider",
    .params = {BOTH_PARAMS,
               ORR_FIELD("hit", RECORD, "As the first of them met it.", .object = &contact_type)},
    .self_is_first = true,
};

static const OrrCallback on_trigger = {
    .name = "OnTrigger",
    .doc = "Likewise, when something enters or leaves a trigger, which the scene script gets "
           "first. What "
           "is destroyed inside one does not leave it.",
    .example =
        "local coin, ball = CreateTorus(), CreateSphere()\nAddCollider(coin).trigger = true\n"
        "ball:SetPosition(0, 2, 0)\nAddBody(ball)\n"
        "function OnTrigger(trigger, other, isInside) Destroy(trigger) end",
    .see = "OnCollision Collider",
    .params = {BOTH_PARAMS, ORR_FIELD("isInside", BOOL, "False on leaving.")},
    .self_is_first = true,
};

static bool is_whole(const OrrWorld *world, const OrrTouch *touch) {
    bool is_alive = true;
    for (int i = 0; i < 2; i++)
        is_alive &= orr_entity_is_alive(world, touch->subjects[i]) &&
                    orr_entity_is_alive(world, touch->colliders[i]);
    return is_alive;
}

/* The scene script, and then each side. Any of them may destroy either. */
static void tell(OrrSystemContext *context, const OrrTouch *touch) {
    for (int turn = 0; turn < 3 && is_whole(context->world, touch); turn++) {
        int own = turn == 2;
        OrrValue parts[] = {
            [CONTACT_ENTITY] = {.type = ORR_TYPE_ENTITY, .entity = touch->colliders[!own]},
            [CONTACT_POINT] = {.type = ORR_TYPE_VEC3},
            [CONTACT_NORMAL] = {.type = ORR_TYPE_VEC3},
            [CONTACT_SPEED] = {.type = ORR_TYPE_FLOAT, .f32 = (float)ORR_MIN(touch->speed, 1e9)}};
        orr_vector_store(touch->point, parts[CONTACT_POINT].vec);
        orr_vector_store(own ? -touch->normal : touch->normal, parts[CONTACT_NORMAL].vec);
        const OrrValue args[] = {
            {.type = ORR_TYPE_ENTITY, .entity = touch->subjects[own]},
            {.type = ORR_TYPE_ENTITY, .entity = touch->subjects[!own]},
            touch->kind == ORR_TOUCH_BEGINS
                ? (OrrValue){.type = ORR_TYPE_RECORD, .list = {parts, ORR_COUNT(parts)}}
                : (OrrValue){.type = ORR_TYPE_BOOL, .boolean = touch->kind == ORR_TOUCH_ENTERS}};
        orr_scripts_notify_one(context->scripts,
                               touch->kind == ORR_TOUCH_BEGINS ? &on_collision : &on_trigger, args,
                               turn ? touch->colliders[own] : ORR_ROOT);
    }
}

/* Scripts see the world as the step has left it, so that the frame rate has no say in what they do.
 */
static void tell_of_touches(OrrSystemContext *context, OrrPhysicsScene *scene) {
    const OrrWorkspace *tools = &scene->cache->tools;
    bool listens[] = {tools->touches.count && orr_scripts_any_has(context->scripts, &on_collision),
                      tools->touches.count && orr_scripts_any_has(context->scripts, &on_trigger)};
    bool has_told = false;
    for (size_t i = 0; i < tools->touches.count; i++) {
        if (!listens[tools->touches.items[i].kind != ORR_TOUCH_BEGINS])
            continue;
        if (!has_told)
            orr_physics_write_poses(scene, 1, false);
        has_told = true;
        tell(context, &tools->touches.items[i]);
    }
    if (has_told)
        follow_all(context);
    else
        orr_physics_write_poses(scene, 1, true);
}

static void warn(OrrSystemContext *context, unsigned overruns) {
    static const char *const texts[] = {
        "there are more shapes or joints than the limits allow, so the newest do nothing",
        "more things touch than the limits allow, so some pass through each other",
        ("a step meets more shapes or triangles than the limits allow, so some pass through each "
         "other; use simpler colliders"),
        "the steps of a frame are more work than the limit allows, so bodies move in slow motion"};
    OrrPhysicsState *state = context->state;
    for (size_t i = 0; i < ORR_COUNT(texts); i++)
        if ((overruns & ~state->reported) >> i & 1)
            orr_log(context->log, ORR_LOG_WARNING, "orrery: warning: physics: %s", texts[i]);
    state->reported |= overruns;
}

static void step(OrrSystemContext *context, double dt) {
    OrrPhysicsState *state = context->state;
    if (state->frame_work > MOST_FRAME_WORK) {
        warn(context, ORR_OVERRUN_FRAME);
        return;
    }
    spread_forces(state);
    state->frame_work +=
        orr_space_step(&state->space, dt, context->time_left) + (int64_t)state->joints.count / 4;
    warn(context, state->space.overruns);
    tell_of_touches(context, &((OrrPhysicsCache *)context->cache)->running);
}

static void interpolate(OrrSystemContext *context, float share) {
    orr_physics_write_poses(&((OrrPhysicsCache *)context->cache)->running, share, false);
}

static uint64_t hash(const OrrSystemContext *context) {
    const OrrPhysicsState *state = context->state;
    uint64_t sum = 0;
    for (size_t i = 0; state->space.step && i < state->records.count; i++) {
        const OrrRigidActor *actor = (const OrrRigidActor *)state->records.items[i].proxy;
        if (actor && actor->is_dynamic) {
            const OrrVector parts[] = {actor->pose.position, actor->pose.rotation, actor->velocity,
                                       actor->spin};
            sum += orr_hash_bytes(0, parts, sizeof parts);
        }
    }
    return sum;
}

static void free_cache(OrrSystemContext *context) {
    OrrPhysicsCache *cache = context->cache;
    orr_physics_forget_aside(cache);
    orr_workspace_free(&cache->tools);
    orr_shapes_free(&cache->shapes);
    free(cache->due.items);
    free(cache->spare.items);
}

/* A set-up empties the state, and must not be taken for a world that has not changed. */
static void on_restore(OrrSystemContext *context) {
    ((OrrPhysicsCache *)context->cache)->running.reader = (OrrChangeReader){0};
}

const OrrFeature orr_physics_feature = {
    .module =
        &(const OrrModule){
            .group = "Physics",
            .doc = "Rigid bodies. They take fixed steps, after every `Update` and before every "
                   "`LateUpdate`.",
            .functions = ORR_LIST_OF(OrrFunction, &orr_physics_add_collider, &orr_physics_add_body,
                                     &orr_physics_add_joint, &orr_physics_apply_impulse,
                                     &orr_physics_apply_force, &orr_physics_move_and_slide,
                                     &orr_physics_overlap),
            .callbacks = ORR_LIST_OF(OrrCallback, &on_collision, &on_trigger),
            .types = ORR_LIST_OF(OrrObjectType, &contact_type),
            .components = ORR_LIST_OF(OrrComponentType, &orr_collider_type, &orr_body_type,
                                      &orr_joint_type, &orr_physics_type)},
    .system = &(const OrrSystem){.order = 2, /* After what rotators and animation move. */
                                 .step = step,
                                 .rate = rate,
                                 .prepare = prepare,
                                 .interpolate = interpolate,
                                 .component = &orr_collider_type,
                                 .runs_without_component = true,
                                 .cast_ray = orr_physics_cast_ray,
                                 .state_size = sizeof(OrrPhysicsState),
                                 .heap_size = 1024 * ORR_MB,
                                 .cache_size = sizeof(OrrPhysicsCache),
                                 .hash = hash,
                                 .on_restore = on_restore,
                                 .free_cache = free_cache},
};
