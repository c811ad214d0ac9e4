/* Rays, Overlap and MoveAndSlide. */
#include "api/raycast.h"
#include "features/physics/dynamics/character.h"
#include "features/physics/functions.h"
#include "script/scripts.h"
#include "world/hierarchy.h"
#include "world/transform.h"

#include <string.h>

#define PUSHING_FORCE 300 /* Newtons, of a character. */
#define WEIGHT 700        /* Likewise. */
#define MOST_SINKING 5    /* Metres a second squared, that its weight gives a light platform. */

typedef struct Filter {
    OrrPhysicsScene *scene;
    OrrQueryFilter asked;
    bool takes_triggers;
} Filter;

static bool accepts(const void *user, const OrrFixture *fixture) {
    const Filter *filter = user;
    const OrrWorld *world = filter->scene->world;
    const OrrCollider *collider = orr_component_or_defaults(world, fixture->desc.collider,
                                                            orr_scene_ids(filter->scene).collider);
    return (filter->asked.layer ? strcmp(filter->asked.layer, collider->layer) == 0
                                : filter->takes_triggers || !collider->is_trigger) &&
           !orr_query_ignores(&filter->asked, world, fixture->desc.collider.index);
}

static uint64_t age_of(const void *user, const OrrFixture *fixture) {
    return ((const Filter *)user)->scene->world->nodes[fixture->desc.collider.index].serial;
}

static bool check_work(const OrrPhysicsScene *scene, OrrError *err) {
    return scene->cache->tools.work > 0 ||
           ORR_FAIL(err, ORR_ERROR_LIMIT,
                    "it comes near too many shapes or triangles: the limit is about %d",
                    ORR_MAX_WORK / 2);
}

bool orr_physics_cast_ray(OrrSystemContext *context, OrrCall *call, const OrrColliderRay *ray,
                          OrrHit *out, OrrError *err) {
    Filter filter = {orr_physics_scene(context, call->world, err), ray->filter};
    if (!filter.scene)
        return false;
    OrrConvex ball = orr_ball(orr_vector_of(ray->origin), ray->radius);
    OrrSweep sweep = {&ball, orr_affine_bounds(&ball.frame), .ignores_overlaps = ray->radius == 0};
    OrrSweepHit hit = {.fraction = 1};
    double reach = ORR_MIN(ray->reach + 1e-5, 4 * ORR_FARTHEST);
    sweep.motion = orr_unit(orr_vector_of(ray->direction)) * reach;
    if (orr_length(ball.frame.origin) < 4 * ORR_FARTHEST &&
        orr_sweep_space(&filter.scene->state->space, &sweep,
                        &(OrrFixtureFilter){accepts, age_of, &filter}, &hit)) {
        *out = (OrrHit){hit.fixture->desc.collider, .distance = (float)(hit.fraction * reach)};
        orr_vector_store(ray->radius > 0 ? hit.place.point
                                         : ball.frame.origin + sweep.motion * hit.fraction,
                         out->point);
        orr_vector_store(hit.place.normal, out->normal);
    }
    return check_work(filter.scene, err);
}

static void note_overlap(void *user, const OrrSweepHit *hit) {
    const Filter *filter = user;
    ORR_PUSH(filter->scene->cache->due,
             (OrrSortItem){age_of(filter, hit->fixture), hit->fixture->desc.collider.index});
}

ORR_BINDING(overlap) {
    OrrSystemContext *context = call->user;
    Filter filter = {.takes_triggers = true};
    if (!orr_api_read_filter(call, &args[2], &filter.asked, err))
        return false;
    context->api->derive(context->api->systems, call->world);
    if (!(filter.scene = orr_physics_scene(context, call->world, err)))
        return false;
    OrrSortList *found = &filter.scene->cache->due;
    OrrConvex ball = orr_ball(orr_vector_of(args[0].vec), args[1].f32);
    OrrSweep sweep = {&ball, orr_affine_bounds(&ball.frame)};
    found->count = 0;
    orr_overlap_space(&filter.scene->state->space, &sweep,
                      &(OrrFixtureFilter){accepts, .user = &filter}, note_overlap, &filter);
    orr_sort(found, &filter.scene->cache->spare);
    OrrValue *items = check_work(filter.scene, err)
                          ? orr_call_scratch(call, found->count, sizeof *items, err)
                          : NULL;
    call->results[0].list.items = items;
    for (size_t i = 0; items && i < found->count; i++)
        if (!i || found->items[i].key != found->items[i - 1].key)
            items[call->results[0].list.count++] =
                (OrrValue){.type = ORR_TYPE_ENTITY,
                           .entity = orr_entity_at(call->world, found->items[i].value)};
    return items;
}

const OrrFunction orr_physics_overlap = {
    .name = "Overlap",
    .call = overlap,
    .doc = "Finds the entities whose colliders, triggers too, touch a ball.",
    .example = "AddBody(CreateCube())\nfor _, entity in ipairs(Overlap({1, 0, 0}, 3)) do\n"
               "  entity:ApplyImpulse(-4, 4, 0)\nend",
    .see = "Raycast QueryOptions Collider",
    .params = {ORR_FIELD("center", VEC3, "In the world."),
               ORR_FIELD("radius", FLOAT, "Of the ball.", ORR_RANGE(0, 1e9), .unit = "m"),
               ORR_OPTIONS_PARAM("options", orr_query_options_type,
                                 "Its `ignore` and `layer` count.")},
    .results = {ORR_FIELD("entities", LIST, "The oldest first.",
                          .item = &(const OrrField){.type = ORR_TYPE_ENTITY})},
};

/* A script that has put it somewhere else has taken it off the ground. */
static void recall_footing(OrrPhysicsScene *scene, const OrrFooting *footing,
                           OrrCharacterMove *move) {
    OrrWorld *world = scene->world;
    if (!orr_entity_is_alive(world, footing->platform))
        return;
    OrrAffine platform = orr_affine_of_matrix(orr_entity_matrix(world, footing->platform));
    OrrVector carried = orr_affine_point(&platform, footing->on_platform) - footing->rest;
    OrrVector moved = move->actor->pose.position - footing->position;
    if (orr_hierarchy_is_within(world, move->actor->entity.index, footing->platform.index))
        carried = (OrrVector){0};
    if (!(orr_length(moved) < ORR_STEP_HEIGHT + orr_length(carried) && orr_length(carried) < 100))
        return;
    move->is_on_ground = true;
    move->ground = footing->ground;
    move->ground.point += moved;
    move->carried = orr_length(carried) > 1e-6 ? carried : (OrrVector){0};
    move->carrier = (const OrrRigidActor *)orr_proxy_holding(scene, footing->platform);
}

static void note_footing(OrrWorld *world, OrrFooting *footing, const OrrCharacterMove *move) {
    OrrAffine own = orr_affine_of_matrix(orr_entity_matrix(world, move->actor->entity));
    *footing = (OrrFooting){.ground = move->ground, .position = own.origin};
    if (!move->is_on_ground)
        return;
    footing->platform = move->platform->desc.collider;
    OrrAffine platform = orr_affine_of_matrix(orr_entity_matrix(world, footing->platform));
    OrrVector *axes = platform.axes;
    for (int i = 0; i < 3; i++) /* A plane may have no height. */
        if (orr_vector_is_zero(axes[i]))
            axes[i] = orr_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
    double volume = orr_dot(axes[0], orr_cross(axes[1], axes[2]));
    for (int i = 0; i < 3 && volume != 0; i++)
        footing->on_platform[i] =
            orr_dot(own.origin - platform.origin, orr_cross(axes[(i + 1) % 3], axes[(i + 2) % 3])) /
            volume;
    platform = orr_affine_of_matrix(orr_entity_matrix(world, footing->platform));
    footing->rest = orr_affine_point(&platform, footing->on_platform);
}

/* What an impulse at the point meets. */
static double mass_at(const OrrRigidActor *body, OrrVector point, OrrVector way) {
    OrrVector arm = orr_cross(point - orr_actor_centre(body), way);
    return 1 / (1 / body->mass + orr_dot(arm, orr_actor_response(body, arm)));
}

/* A loose body is pushed at its centre, so that a crate goes straight. A door is pushed where it is
 * touched, and a see-saw bears some weight. */
static void push_bodies(OrrPhysicsScene *scene, const OrrCharacterMove *move, double dt) {
    float at[3];
    for (int i = 0; dt > 0 && i < move->pushed_count; i++) {
        const OrrRigidActor *body = move->pushed[i].fixture->actor;
        OrrVector way = -move->pushed[i].place.normal, centre = orr_actor_centre(body);
        OrrVector point = body->joints ? move->pushed[i].place.point : centre;
        const OrrBody *now =
            orr_component_or_defaults(scene->world, body->entity, orr_scene_ids(scene).body);
        OrrVector velocity = orr_vector_of(now->velocity) +
                             orr_cross(orr_vector_of(now->spin) * (ORR_PI / 180), point - centre);
        double lacking = orr_dot(move->motion / dt - velocity, way) * mass_at(body, point, way);
        orr_vector_store(point, at);
        if (lacking > 0)
            orr_physics_push(scene, body, way * ORR_MIN(lacking, PUSHING_FORCE * dt),
                             body->joints ? at : NULL);
    }
    const OrrRigidActor *ground = move->is_on_ground ? move->platform->actor : NULL;
    if (ground && ground->is_dynamic && ground->joints && dt > 0) {
        OrrVector down = orr_vector(0, -1, 0);
        double weight = MOST_SINKING * mass_at(ground, move->ground.point, down);
        orr_vector_store(move->ground.point, at);
        orr_physics_push(scene, ground, down * (ORR_MIN(weight, WEIGHT) * dt), at);
    }
}

static bool find_character(OrrPhysicsScene *scene, OrrEntity entity, OrrActorProxy **out,
                           OrrError *err) {
    OrrPhysicsIds ids = orr_scene_ids(scene);
    if (orr_body_of(scene->world, ids, entity).index)
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "the entity is part of a Body, which moves by itself; set its velocity, or "
                        "give it only a collider");
    if (!orr_component_has(scene->world, entity, ids.collider))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the entity has no Collider; call AddCollider first");
    OrrActorProxy *proxy = *out = orr_collider_proxy(scene, entity);
    if (proxy && !proxy->footing &&
        (proxy->footing = orr_heap_alloc(scene->state->space.heap, sizeof *proxy->footing)))
        *proxy->footing = (OrrFooting){0};
    return (proxy && proxy->footing) ||
           ORR_FAIL(err, ORR_ERROR_LIMIT, "its collider is over the limits of physics");
}

ORR_BINDING(move_and_slide) {
    OrrSystemContext *context = call->user;
    context->api->derive(context->api->systems, call->world);
    Filter filter = {orr_physics_scene(context, call->world, err), {args, 1}};
    OrrActorProxy *proxy = NULL;
    if (!filter.scene || !find_character(filter.scene, args[0].entity, &proxy, err))
        return false;
    OrrCharacterMove move = {&proxy->actor, {accepts, age_of, &filter}, orr_vector_of(args[1].vec)};
    if (orr_length(move.motion) > ORR_FARTHEST)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the motion is over the limit of %.0f m",
                        ORR_FARTHEST);
    double dt = orr_scripts_clock(context->scripts)->dt;
    const OrrPhysicsSettings *settings =
        orr_component_or_defaults(call->world, ORR_ROOT, orr_scene_ids(filter.scene).settings);
    move.foresight = dt > 0 ? ORR_MIN(1 / (settings->rate * dt) - 1.001, 100) : 0;
    recall_footing(filter.scene, proxy->footing, &move);
    orr_character_move(&filter.scene->state->space, &move);
    float position[3];
    orr_vector_store(proxy->actor.pose.position + move.offset, position);
    if (!check_work(filter.scene, err) ||
        (orr_length(move.offset) > 2e-6 && orr_all_finite(position, 3) &&
         !orr_entity_set_world_position(call->world, args[0].entity, position, err)))
        return false;
    orr_character_note_walk(&filter.scene->state->space, &move);
    note_footing(call->world, proxy->footing, &move);
    push_bodies(filter.scene, &move, dt);
    call->results[0].boolean = move.is_on_ground;
    call->results[1].type = move.is_on_ground ? ORR_TYPE_VEC3 : ORR_TYPE_NONE;
    orr_vector_store(move.ground.normal, call->results[1].vec);
    return true;
}

const OrrFunction orr_physics_move_and_slide = {
    .name = "MoveAndSlide",
    .call = move_and_slide,
    .doc =
        "Moves a character: along walls, up slopes to 45 degrees and steps to 0.3 m, and with the "
        "platform that it stands on. It pushes light bodies. Gravity is the script's to add.",
    .example =
        "local floor, hero, fall = CreatePlane(), CreateCube(), 0\nfloor:SetTransform({0, -2, 0}, "
        "{0, 0, 0}, 20)\n"
        "AddCollider(floor)\nAddCollider(hero)\nfunction Update(dt)\n  fall = fall + 20 * dt\n"
        "  if hero:MoveAndSlide(Vec3(1, -fall, 0) * dt) then fall = 0 end\nend",
    .see = "AddCollider OnTrigger",
    .params = {ORR_ENTITY_PARAM("An entity with a Collider, and no Body."),
               ORR_FIELD("motion", VEC3, "In the world: its velocity times `dt`.", .unit = "m")},
    .results = {ORR_FIELD("isOnGround", BOOL, "After the move."),
                ORR_FIELD("normal", VEC3, "The ground's; nil in the air.",
                          .flags = ORR_FIELD_NULLABLE)},
};
