#include "features/physics/dynamics/continuous.h"
#include "features/physics/dynamics/meshes.h"
#include "features/physics/dynamics/pairs.h"
#include "features/physics/dynamics/queries.h"

static double reach_of(const OrrFixture *fixture) {
    const OrrConvex *shape = &fixture->convex;
    double offset = orr_length(shape->frame.origin - orr_actor_centre(fixture->actor));
    return offset +
           (shape->kind == ORR_SHAPE_SPHERE ? 0 : orr_length(orr_affine_lengths(&shape->frame)));
}

double orr_turning_distance(const OrrFixture *fixture, OrrVector turn) {
    return orr_vector_is_zero(turn) ? 0 : ORR_MIN(orr_length(turn), 2) * reach_of(fixture);
}

bool orr_actor_whirls(const OrrRigidActor *actor, OrrVector turn) {
    for (const OrrFixture *fixture = actor->fixtures; fixture; fixture = fixture->next)
        if (orr_turning_distance(fixture, turn) > fixture->thinnest / 2)
            return true;
    return false;
}

void orr_actor_place_turning(OrrSpace *space, OrrRigidActor *actor, OrrVector turn) {
    orr_actor_place(space, actor, actor->motion);
    for (OrrFixture *fixture = actor->fixtures; fixture; fixture = fixture->next) {
        OrrAabb bounds = fixture->bounds;
        fixture->bounds = orr_aabb_grown(bounds, orr_turning_distance(fixture, turn));
        orr_broad_phase_move(space, fixture, actor->motion, false);
        fixture->bounds = bounds;
    }
}

typedef struct Screw {
    OrrWorkspace *tools;
    const OrrConvex *shape;
    OrrVector centre, motion, turn;
    double reach;
    double depth; /* That it may go into the other. */
    double fraction;
} Screw;

static OrrProximity nearest_at(const Screw *screw, const OrrConvex *piece, double fraction) {
    OrrVector rotation = orr_rotation_turned(orr_no_rotation(), screw->turn * fraction);
    OrrConvex shape = *screw->shape;
    for (int i = 0; i < 3; i++)
        shape.frame.axes[i] = orr_rotate(rotation, shape.frame.axes[i]);
    shape.frame.origin = screw->centre + screw->motion * fraction +
                         orr_rotate(rotation, shape.frame.origin - screw->centre);
    return orr_nearest(screw->tools, &shape, piece);
}

/* Conservative advancement, with a least stride for what stays in touch, and then bisection. */
static bool advance(void *user, const OrrConvex *piece) {
    enum { MOST_STRIDES = 24, HALVINGS = 8 };
    Screw *screw = user;
    OrrProximity nearest = nearest_at(screw, piece, 0);
    double depth = ORR_MAX(screw->depth, screw->depth / 4 - nearest.distance), safe = 0, far = 0;
    while (nearest.distance >= -depth) {
        double closing = orr_length(orr_cross(screw->turn, nearest.normal)) * screw->reach -
                         orr_dot(screw->motion, nearest.normal);
        double free = (nearest.distance + depth) / closing;
        safe = far;
        if (closing <= 0 || safe + free >= screw->fraction || safe >= screw->fraction)
            return true;
        far = ORR_MIN(safe + ORR_MAX(free, 1.0 / MOST_STRIDES), screw->fraction);
        nearest = nearest_at(screw, piece, far);
    }
    for (int i = 0; i < HALVINGS && safe < far; i++) {
        double middle = (safe + far) / 2;
        *(nearest_at(screw, piece, middle).distance < -depth ? &far : &safe) = middle;
    }
    screw->fraction = safe > 0 ? safe : far;
    return true;
}

double orr_time_of_impact(OrrSpace *space, OrrRigidActor *actor, OrrVector turn) {
    Screw screw = {space->tools, .centre = orr_actor_centre(actor), .turn = turn, .fraction = 1};
    for (OrrFixture *fixture = actor->fixtures; fixture; fixture = fixture->next) {
        OrrAabb bounds = orr_aabb_grown(fixture->bounds, orr_turning_distance(fixture, turn));
        screw.shape = orr_fixture_convex(space, fixture);
        screw.reach = reach_of(fixture);
        ORR_EACH_PAIR(pair, fixture) {
            OrrFixture *other = orr_pair_other(pair, fixture);
            bool is_hollow = fixture->desc.kind == ORR_SHAPE_TRIANGLES && other->actor->is_dynamic;
            screw.motion = actor->motion - other->actor->motion;
            screw.depth =
                (fixture->thinnest + (other->actor->is_dynamic ? other->thinnest : 0)) / 2;
            OrrSweptBox swept = {bounds, screw.motion, 1};
            if (orr_pair_is_solid(pair) && !is_hollow &&
                !(other->actor->is_dynamic && pair->contact_count) &&
                orr_swept_box_meets(&swept, &other->bounds))
                orr_fixture_walk(space, other, &swept, advance, &screw);
        }
    }
    return screw.fraction;
}

/* A body stops at the surface of the ground, but may go some way into another body. Of two bodies,
 * the faster gives way. Balls that bounce stop too, since where they meet decides where they go. */
static bool needs_sweep(const OrrPair *pair, const OrrFixture *fixture, const OrrFixture *other,
                        OrrVector motion) {
    bool are_balls = orr_is_bouncy_ball(&fixture->desc) && orr_is_bouncy_ball(&other->desc);
    double least = other->actor->is_dynamic && !are_balls
                       ? (fixture->thinnest + other->thinnest) / 2
                   : pair->contact_count ? fixture->thinnest / 5
                                         : orr_pair_reach(pair);
    bool is_held = pair->contact_count && pair->fixtures[1]->desc.kind != ORR_SHAPE_TRIANGLES;
    return orr_pair_is_solid(pair) && !is_held && orr_dot(motion, motion) > least * least &&
           (!other->actor->is_dynamic || orr_dot(fixture->actor->motion, fixture->actor->motion) >=
                                             orr_dot(other->actor->motion, other->actor->motion));
}

/* A body has made its turn. What a script turns has yet to. */
static OrrVector motion_near(const OrrRigidActor *actor, const OrrRigidActor *body, double dt) {
    return actor->is_dynamic ? actor->motion
                             : orr_actor_velocity_at(actor, orr_actor_centre(body)) * dt;
}

static bool find_impact(OrrSpace *space, OrrRigidActor *actor, double dt, OrrSweepHit *hit,
                        OrrFixture **own) {
    OrrVector motion = actor->motion;
    *hit = (OrrSweepHit){.fraction = 1};
    for (OrrFixture *fixture = actor->fixtures; fixture; fixture = fixture->next) {
        if (!fixture->scenery && orr_length(motion) < fixture->thinnest / 4)
            continue;
        ORR_EACH_PAIR(pair, fixture) {
            OrrFixture *other = orr_pair_other(pair, fixture);
            OrrVector relative = motion - motion_near(other->actor, actor, dt);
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
                *own = fixture;
            }
        }
    }
    return hit->fixture;
}

/* Whether, that far along, it would be past what it has hit, which the solver would never see. */
static bool slides_off(OrrSpace *space, OrrFixture *own, const OrrSweepHit *hit, OrrVector way) {
    if (own->desc.kind == ORR_SHAPE_TRIANGLES || hit->fixture->desc.kind == ORR_SHAPE_TRIANGLES)
        return false;
    OrrConvex shape = *orr_fixture_convex(space, own);
    shape.frame.origin += way;
    OrrProximity nearest =
        orr_nearest(space->tools, &shape, orr_fixture_convex(space, hit->fixture));
    return orr_dot(nearest.normal, hit->place.normal) < 0.999;
}

void orr_stop_at_impacts(OrrSpace *space, OrrRigidActor *actor, double dt) {
    enum { ROUNDS = 3 };
    OrrSweepHit hit;
    OrrFixture *own = NULL;
    for (int round = 0; round < ROUNDS && find_impact(space, actor, dt, &hit, &own); round++) {
        OrrVector normal = hit.place.normal;
        OrrVector way = actor->motion - motion_near(hit.fixture->actor, actor, dt);
        OrrVector lost = way * (1 - hit.fraction),
                  blocked = normal * (orr_dot(lost, normal) - 1e-5);
        bool is_blow = orr_dot(way, normal) < -0.1 * orr_length(way);
        bool stops =
            round == ROUNDS - 1 || (is_blow && slides_off(space, own, &hit, way - blocked));
        actor->motion -= stops ? lost : blocked;
        if (!round && actor->is_falling)
            actor->velocity -= normal * (orr_dot(orr_actor_acceleration(space, actor), normal) *
                                         dt * (1 - hit.fraction));
    }
}
