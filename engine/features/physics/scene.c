#include "features/physics/scene.h"
#include "core/hash.h"
#include "script/scripts.h"
#include "world/hierarchy.h"
#include "world/transform.h"

#include <assert.h>
#include <cglm/cglm.h>
#include <string.h>

bool orr_physics_load(OrrSystemContext *context, OrrError *err) {
    OrrPhysicsCache *cache = context->cache;
    cache->tools.assets = cache->shapes.assets = context->assets;
    return cache->is_loaded ||
           (cache->is_loaded =
                ORR_PLUGIN_BIND(&cache->tools.bullet, ORR_COLLISION_FUNCTIONS, "collision", err) &&
                ORR_PLUGIN_BIND(&cache->tools.solving, ORR_SOLVER_FUNCTIONS, "solver", err));
}

OrrPhysicsRecord *orr_physics_record(OrrPhysicsScene *scene, uint32_t index) {
    OrrPhysicsState *state = scene->state;
    if (!ORR_HEAP_RESERVE(state->space.heap, state->records, index + 1))
        return NULL;
    assert(state->records.items);
    while (state->records.count <= index)
        state->records.items[state->records.count++] = (OrrPhysicsRecord){0};
    return &state->records.items[index];
}

static void destroy_proxy(OrrPhysicsScene *scene, OrrActorProxy *proxy) {
    OrrSpace *space = &scene->state->space;
    scene->state->records.items[proxy->actor.entity.index].proxy = NULL;
    scene->state->nested_count -= proxy->is_nested;
    orr_physics_drop_joints(scene, &proxy->actor);
    orr_actor_remove(space, &proxy->actor);
    if (!proxy->actor.is_dynamic)
        orr_heap_free(space->heap, proxy->footing, sizeof *proxy->footing);
    orr_heap_free(space->heap, proxy, sizeof *proxy);
}

static void note_seen(OrrActorProxy *proxy, OrrWorld *world) {
    proxy->matrix = *orr_entity_matrix(world, proxy->actor.entity);
    memcpy(proxy->local_position, world->locals[proxy->actor.entity.index].position,
           sizeof(float[3]));
}

static OrrActorProxy *create_proxy(OrrPhysicsScene *scene, OrrEntity entity, bool is_dynamic) {
    OrrSpace *space = &scene->state->space;
    OrrActorProxy *proxy =
        space->actor_count < ORR_MAX_FIXTURES ? orr_heap_alloc(space->heap, sizeof *proxy) : NULL;
    if (proxy) {
        memset(proxy, 0, sizeof *proxy);
        proxy->made_in = scene->frame;
        proxy->actor = (OrrRigidActor){entity, .is_dynamic = is_dynamic,
                                       .is_remote = orr_entity_is_ghost(scene->world, entity),
                                       .is_falling = true};
        note_seen(proxy, scene->world);
        proxy->actor.pose = orr_rigid_of_matrix(&proxy->matrix, &proxy->scale);
        if (!is_dynamic)
            proxy->frame_pose = proxy->actor.pose;
    }
    if (proxy && orr_actor_add(space, &proxy->actor))
        return proxy;
    orr_heap_free(space->heap, proxy, sizeof *proxy);
    space->overruns |= ORR_OVERRUN_SHAPES;
    return NULL;
}

/* What is shown lags the body by a part of a step. So only what has been set is taken from there,
 * and a script that turns a body, or holds it in a plane, does not slow it. */
static void teleport(OrrActorProxy *proxy, const OrrWorld *world, const OrrMatrix *matrix,
                     OrrRigid pose) {
    OrrRigidActor *actor = &proxy->actor;
    const float *local = world->locals[actor->entity.index].position;
    bool is_own = !glm_vec3_eqv((float *)local, (float *)proxy->local_position);
    for (int i = 0; i < 3; i++) {
        const float *now = matrix->rows[i], *was = proxy->matrix.rows[i];
        if (is_own && now[3] != was[3]) {
            actor->pose.position[i] = actor->last_pose.position[i] = now[3];
        } else {
            actor->pose.position[i] += (double)now[3] - was[3];
            actor->last_pose.position[i] += (double)now[3] - was[3];
        }
        if (!glm_vec3_eqv((float *)now, (float *)was))
            actor->pose.rotation = actor->last_pose.rotation = pose.rotation;
        proxy->teleports += now[3] != was[3];
    }
}

static bool is_same_matrix(const OrrMatrix *a, const OrrMatrix *b) {
    bool is_same = true;
    for (int i = 0; i < 12; i++)
        is_same &= a->rows[i / 4][i % 4] == b->rows[i / 4][i % 4];
    return is_same;
}

static void follow_transform(OrrPhysicsScene *scene, OrrActorProxy *proxy,
                             const OrrMatrix *matrix) {
    OrrSpace *space = &scene->state->space;
    OrrRigidActor *actor = &proxy->actor;
    OrrVector scale;
    if (is_same_matrix(matrix, &proxy->matrix))
        return;
    OrrRigid pose = orr_rigid_of_matrix(matrix, &scale);
    for (int i = 0; i < 3; i++) /* Turning leaves rounding in it. */
        if (fabs(scale[i] - proxy->scale[i]) > 1e-5 * fabs(scale[i]))
            proxy->scale = scale;
    if (actor->is_dynamic)
        teleport(proxy, scene->world, matrix, pose);
    else
        actor->pose = pose;
    note_seen(proxy, scene->world);
    if (scene->frame > proxy->made_in)
        orr_actor_note_moved(space, actor);
    orr_actor_place(space, actor, (OrrVector){0});
    orr_actor_wake(space, actor);
}

static void follow_shapes(OrrPhysicsScene *scene, OrrActorProxy *proxy) {
    OrrShapeList *shapes = &scene->cache->shapes;
    OrrEntity entity = proxy->actor.entity;
    shapes->follows_skins = false;
    orr_shapes_gather(shapes, entity, proxy->scale);
    uint64_t hash =
        orr_hash_bytes(1, shapes->descs.items, shapes->descs.count * sizeof *shapes->descs.items);
    hash = orr_hash_bytes(hash, shapes->visited.items, shapes->visited.count * sizeof(uint32_t));
    if (hash == proxy->shapes_hash)
        return;
    proxy->shapes_hash = hash;
    for (size_t i = 0; i < shapes->visited.count; i++) {
        OrrPhysicsRecord *record = orr_physics_record(scene, shapes->visited.items[i]);
        if (record)
            record->user = entity.index;
    }
    for (size_t i = 0; i < shapes->descs.count; i++)
        shapes->follows_skins |= shapes->descs.items[i].is_posed;
    if (shapes->follows_skins)
        orr_shapes_gather(shapes, entity, proxy->scale);
    orr_actor_set_fixtures(&scene->state->space, &proxy->actor, shapes->descs.items,
                           shapes->descs.count);
}

static void follow_body(OrrPhysicsScene *scene, OrrActorProxy *proxy, const OrrBody *body) {
    OrrRigidActor *actor = &proxy->actor;
    const OrrBody *was = &proxy->body;
    bool has_velocity = !glm_vec3_eqv((float *)body->velocity, (float *)was->velocity),
         has_spin = !glm_vec3_eqv((float *)body->spin, (float *)was->spin);
    if (has_velocity || has_spin || body->mass != was->mass || body->damping != was->damping ||
        body->gravity_scale != was->gravity_scale || body->is_upright != was->is_upright ||
        body->is_sleeping != was->is_sleeping)
        orr_actor_wake(&scene->state->space, actor);
    if (has_velocity)
        actor->velocity = orr_vector_of(body->velocity);
    if (has_spin)
        actor->spin = orr_vector_of(body->spin) * (ORR_PI / 180);
    if (body->is_sleeping && !was->is_sleeping && !has_velocity && !has_spin) {
        actor->is_awake = false;
        actor->velocity = actor->spin = (OrrVector){0};
        actor->last_pose = actor->pose;
    }
    actor->mass = body->mass;
    actor->damping = body->damping;
    actor->gravity_scale = body->gravity_scale;
    actor->is_upright = body->is_upright;
    proxy->body = *body;
}

/* It changes nothing unless there is a difference, so it may be called for more than have one. */
static void follow(OrrPhysicsScene *scene, uint32_t index) {
    OrrWorld *world = scene->world;
    OrrPhysicsIds ids = orr_scene_ids(scene);
    OrrEntity entity = index < world->state->index_count ? orr_entity_at(world, index) : ORR_ROOT;
    bool is_alive = orr_entity_is_alive(world, entity);
    const OrrBody *body = is_alive ? orr_component_get(world, entity, ids.body) : NULL;
    const OrrMatrix *matrix = is_alive ? orr_entity_matrix(world, entity) : NULL;
    bool is_root = (body || (is_alive && orr_component_has(world, entity, ids.collider) &&
                             !orr_body_of(world, ids, entity).index)) &&
                   orr_all_finite(matrix->rows[0], 12);
    bool is_dynamic = body && !orr_entity_is_ghost(world, entity);
    OrrPhysicsRecord *record =
        is_root || index < scene->state->records.count ? orr_physics_record(scene, index) : NULL;
    if (!record)
        return;
    OrrActorProxy *proxy = record->proxy;
    record->is_body = body;
    if (proxy && (!is_root || !orr_entity_equal(proxy->actor.entity, entity) ||
                  proxy->actor.is_dynamic != is_dynamic))
        destroy_proxy(scene, proxy);
    if (is_root && !record->proxy && record->refused != entity.generation &&
        !(record->proxy = create_proxy(scene, entity, is_dynamic)))
        record->refused = entity.generation;
    if (!is_root || !(proxy = record->proxy))
        return;
    follow_transform(scene, proxy, matrix);
    follow_shapes(scene, proxy);
    if (!is_dynamic)
        return;
    follow_body(scene, proxy, body);
    scene->state->nested_count -= proxy->is_nested;
    proxy->is_nested = orr_body_of(world, ids, orr_entity_parent(world, entity)).index;
    scene->state->nested_count += proxy->is_nested;
}

static void mark(OrrPhysicsScene *scene, uint32_t index) {
    ORR_PUSH(scene->cache->due, (OrrSortItem){index});
}

static void mark_below(OrrPhysicsScene *scene, uint32_t parent, int depth) {
    const OrrWorld *world = scene->world;
    for (uint32_t child = world->nodes[parent].first_child; child;
         child = world->nodes[child].next_sibling) {
        mark(scene, child);
        if (depth <= ORR_DEEPEST_COLLIDER &&
            !orr_component_has(world, orr_entity_at(world, child), orr_scene_ids(scene).body))
            mark_below(scene, child, depth + 1);
    }
}

/* Those whose actors a change to one entity may bear on. */
static void mark_around(OrrPhysicsScene *scene, uint32_t index) {
    OrrWorld *world = scene->world;
    OrrPhysicsIds ids = orr_scene_ids(scene);
    const OrrPhysicsRecord *record = index < scene->state->records.count
                                         ? &scene->state->records.items[index]
                                         : &(OrrPhysicsRecord){0};
    OrrEntity at = orr_entity_at(world, index);
    if (record->proxy || record->is_body)
        mark(scene, index);
    if (record->user)
        mark(scene, record->user);
    if (!orr_entity_is_alive(world, at))
        return;
    orr_entity_matrix(world, at); /* Or its next move would not be listed. */
    if (orr_component_has(world, at, ids.body) != record->is_body)
        mark_below(scene, index, 1);
    for (int depth = 0; at.index && depth <= 2 * ORR_DEEPEST_COLLIDER;
         depth++, at = orr_entity_parent(world, at)) {
        bool is_body = orr_component_has(world, at, ids.body);
        if (is_body || orr_component_has(world, at, ids.collider))
            mark(scene, at.index);
        if (is_body)
            return;
    }
}

static void mark_all(OrrPhysicsScene *scene) {
    for (uint32_t i = 0; i < scene->state->records.count; i++)
        if (scene->state->records.items[i].proxy || scene->state->records.items[i].is_body)
            mark(scene, i);
    for (int i = 0; i < 2; i++) {
        OrrPhysicsIds ids = orr_scene_ids(scene);
        OrrComponentList list = orr_component_list(scene->world, i ? ids.body : ids.collider);
        for (size_t at = 0; at < list.count; at++)
            mark(scene, list.owners[at]);
    }
}

static void follow_world(OrrPhysicsScene *scene) {
    enum { MANY = 256 };
    OrrWorld *world = scene->world;
    OrrPhysicsCache *cache = scene->cache;
    const OrrIndexList *changes =
        orr_changes_read(world, &scene->reader, orr_assets_revision(cache->tools.assets));
    if (!changes || changes->count > MANY || world->state->stale_is_partial)
        orr_transforms_update(world);
    cache->due.count = 0;
    if (!changes)
        mark_all(scene);
    for (size_t i = 0; changes && i < changes->count; i++)
        mark_around(scene, changes->items[i]);
    orr_changes_clear(world, &scene->reader);
    orr_sort(&cache->due, &cache->spare);
    for (size_t i = 0; i < cache->due.count; i++)
        if (!i || cache->due.items[i].key != cache->due.items[i - 1].key)
            follow(scene, (uint32_t)cache->due.items[i].key);
}

void orr_physics_forget_aside(OrrPhysicsCache *cache) {
    orr_heap_destroy(&cache->aside_heap);
    cache->aside = (OrrPhysicsScene){0};
    cache->aside_state = (OrrPhysicsState){0};
}

OrrPhysicsScene *orr_physics_scene(OrrSystemContext *context, OrrWorld *world, OrrError *err) {
    OrrPhysicsCache *cache = context->cache;
    bool is_aside = world != context->world;
    OrrPhysicsScene *scene = is_aside ? &cache->aside : &cache->running;
    if (!orr_physics_load(context, err) ||
        (is_aside && !scene->world &&
         !orr_heap_init(&cache->aside_heap, context->heap.blocks.reserved, err)))
        return NULL;
    if (!cache->shapes.world)
        cache->shapes.ids = orr_physics_ids(world);
    scene->world = cache->shapes.world = world;
    scene->cache = cache;
    scene->frame = orr_scripts_clock(context->scripts)->frame;
    scene->state = is_aside ? &cache->aside_state : context->state;
    scene->state->space.heap = is_aside ? &cache->aside_heap : &context->heap;
    scene->state->space.tools = &cache->tools;
    follow_world(scene);
    cache->tools.work = ORR_MAX_WORK;
    return scene;
}

/* Under a parent, the rotation is whatever comes nearest. */
static void set_world_pose(OrrWorld *world, const OrrActorProxy *proxy, OrrRigid pose) {
    OrrEntity entity = proxy->actor.entity, parent = orr_entity_parent(world, entity);
    const float *own = world->locals[entity.index].scale;
    float position[3], quat[4] = {(float)pose.rotation[0], (float)pose.rotation[1],
                                  (float)pose.rotation[2], (float)pose.rotation[3]};
    orr_vector_store(pose.position, position);
    if (parent.index || own[0] <= 0 || own[1] <= 0 || own[2] <= 0) {
        OrrMatrix inverse, wanted;
        if (!orr_matrix_invert(orr_entity_matrix(world, parent), &inverse))
            return;
        OrrVector signs = {0};
        for (int i = 0; i < 3; i++)
            signs[i] = (proxy->scale[i] < 0) != (own[i] < 0) ? -1 : 1;
        OrrAffine frame = orr_affine_of(pose, signs), to_local = orr_affine_of_matrix(&inverse);
        frame = orr_affine_product(&to_local, &frame);
        for (int i = 0; i < 12; i++)
            wanted.rows[i / 4][i % 4] =
                (float)(i % 4 == 3 ? frame.origin : frame.axes[i % 4])[i / 4];
        if (!orr_all_finite(wanted.rows[0], 12))
            return;
        orr_matrix_split(&wanted, position, quat, (float[3]){0});
    }
    orr_entity_set_position(world, entity, position);
    orr_entity_set_quat(world, entity, quat);
}

static void write_pose(OrrPhysicsScene *scene, OrrActorProxy *proxy, double share) {
    const OrrRigidActor *actor = &proxy->actor;
    OrrRigid pose = actor->pose;
    if (share < 1 - 1e-5 && actor->is_awake) {
        const OrrRigid *last = &actor->last_pose;
        OrrVector from = orr_rigid_point(last, actor->principal.position);
        pose.rotation = orr_rotation_turned(
            last->rotation, orr_turn_between(last->rotation, pose.rotation) * share);
        pose.position = from + (orr_actor_centre(actor) - from) * share -
                        orr_rotate(pose.rotation, actor->principal.position);
    }
    set_world_pose(scene->world, proxy, pose);
    note_seen(proxy, scene->world);
    orr_vector_store(actor->velocity, proxy->body.velocity);
    orr_vector_store(actor->spin * (180 / ORR_PI), proxy->body.spin);
    proxy->body.is_sleeping = !actor->is_awake;
    *(OrrBody *)orr_component_edit(scene->world, actor->entity, orr_scene_ids(scene).body) =
        proxy->body;
}

/* A body does not go along with the body above it, so it is put back, after that one. */
static void write_nested(OrrPhysicsScene *scene, double share) {
    OrrWorld *world = scene->world;
    OrrPhysicsCache *cache = scene->cache;
    OrrComponentList bodies = orr_component_list(world, orr_scene_ids(scene).body);
    cache->due.count = 0;
    for (size_t i = 0; i < bodies.count; i++) {
        const OrrActorProxy *proxy =
            orr_collider_proxy(scene, orr_entity_at(world, bodies.owners[i]));
        uint64_t depth = 0;
        for (uint32_t at = bodies.owners[i]; proxy && proxy->is_nested && at && depth < 1024;
             depth++)
            at = world->locals[at].parent;
        if (depth)
            ORR_PUSH(cache->due, (OrrSortItem){depth, bodies.owners[i]});
    }
    orr_sort(&cache->due, &cache->spare);
    for (size_t i = 0; i < cache->due.count; i++) {
        OrrActorProxy *proxy = scene->state->records.items[cache->due.items[i].value].proxy;
        if (proxy->actor.listed ||
            !is_same_matrix(orr_entity_matrix(world, proxy->actor.entity), &proxy->matrix))
            write_pose(scene, proxy, share);
    }
}

void orr_physics_write_poses(OrrPhysicsScene *scene, double share, bool only_sleepers) {
    OrrSpace *space = &scene->state->space;
    bool has_written = false;
    for (size_t i = 0; i < space->active.count; i++) {
        OrrActorProxy *proxy = (OrrActorProxy *)space->active.items[i];
        if (!proxy->actor.is_dynamic || (only_sleepers && proxy->actor.is_awake))
            continue;
        has_written = true;
        if (!proxy->is_nested)
            write_pose(scene, proxy, share);
    }
    if (has_written && scene->state->nested_count)
        write_nested(scene, share);
}
