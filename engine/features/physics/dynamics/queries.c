#include "features/physics/dynamics/queries.h"
#include "features/physics/dynamics/meshes.h"

#define TOLERANCE 1e-6

typedef struct Query {
    OrrSpace *space;
    const OrrSweep *sweep;
    const OrrFixtureFilter *filter;
    OrrSweptBox swept;
    OrrFixture *fixture;
    OrrSweepHit *hit;
    bool has_hit;
    void (*visit)(void *user, const OrrSweepHit *hit);
    void *user;
} Query;

static bool accepts(const OrrFixtureFilter *filter, const OrrFixture *fixture) {
    return fixture->actor != filter->ignored && filter->accepts(filter->user, fixture);
}

static bool beats(const Query *query, double fraction) {
    const OrrFixtureFilter *filter = query->filter;
    const OrrSweepHit *hit = query->hit;
    double ahead = (hit->fraction - fraction) * orr_length(query->sweep->motion);
    if (!filter || !filter->rank || !hit->fixture || hit->fixture == query->fixture ||
        fabs(ahead) > TOLERANCE)
        return ahead > 0;
    return filter->rank(filter->user, query->fixture) < filter->rank(filter->user, hit->fixture);
}

/* Conservative advancement. A ray meets the sharp shape. */
static bool advance(void *user, const OrrConvex *piece) {
    Query *query = user;
    const OrrSweep *sweep = query->sweep;
    OrrConvex shape = *sweep->shape, other = *piece;
    bool is_ray = shape.margin == 0;
    if (is_ray && other.kind != ORR_SHAPE_SPHERE && other.kind != ORR_SHAPE_CAPSULE) {
        other.margin = 0;
        other.core = orr_vector(1, 1, other.kind != ORR_SHAPE_TRIANGLES);
    }
    double fraction = 0, length = orr_length(sweep->motion);
    for (int round = 0; round < 40 && fraction <= query->swept.fraction; round++) {
        OrrProximity nearest = orr_nearest(query->space->tools, &shape, &other);
        double closing = -orr_dot(sweep->motion, nearest.normal),
               left = nearest.distance - sweep->gap;
        if (closing <= 1e-7 * length || (!round && sweep->ignores_overlaps && left < TOLERANCE / 2))
            break;
        if (left > 2 * TOLERANCE) {
            fraction += (left - TOLERANCE) / closing;
            shape.frame.origin = sweep->shape->frame.origin + sweep->motion * fraction;
            continue;
        }
        if (is_ray && other.kind == ORR_SHAPE_TRIANGLES)
            nearest.normal =
                other.frame.axes[2] * -copysign(1, orr_dot(other.frame.axes[2], sweep->motion));
        fraction += is_ray ? ORR_MIN(left / closing, 100 * TOLERANCE / length) : 0;
        if (beats(query, fraction)) {
            *query->hit = (OrrSweepHit){fraction, nearest, query->fixture};
            query->swept.fraction = fraction + TOLERANCE / length;
            query->has_hit = true;
        }
        break;
    }
    return true;
}

static Query start(OrrSpace *space, const OrrSweep *sweep, const OrrFixtureFilter *filter,
                   OrrSweepHit *hit) {
    return (Query){space,
                   sweep,
                   filter,
                   {orr_aabb_grown(sweep->bounds, ORR_MAX(sweep->gap, 0) + 2 * TOLERANCE),
                    sweep->motion, hit->fraction},
                   .hit = hit};
}

static bool sweep_at(void *user, void *fixture) {
    Query *query = user;
    query->fixture = fixture;
    if (orr_swept_box_meets(&query->swept, &query->fixture->bounds) &&
        (!query->filter || accepts(query->filter, fixture)))
        orr_fixture_walk(query->space, fixture, &query->swept, advance, query);
    return query->space->tools->work > 0;
}

bool orr_sweep_fixture(OrrSpace *space, const OrrSweep *sweep, OrrFixture *fixture,
                       OrrSweepHit *hit) {
    Query query = start(space, sweep, NULL, hit);
    sweep_at(&query, fixture);
    return query.has_hit;
}

bool orr_sweep_space(OrrSpace *space, const OrrSweep *sweep, const OrrFixtureFilter *filter,
                     OrrSweepHit *hit) {
    Query query = start(space, sweep, filter, hit);
    for (int i = 0; i < 2; i++)
        orr_tree_walk(space->trees[i], &query.swept, sweep_at, &query);
    return query.has_hit;
}

static bool measure(void *user, const OrrConvex *piece) {
    Query *query = user;
    OrrProximity nearest = orr_nearest(query->space->tools, query->sweep->shape, piece);
    if (nearest.distance < query->hit->place.distance)
        query->hit->place = nearest;
    return true;
}

static bool overlap_at(void *user, void *fixture) {
    Query *query = user;
    *query->hit = (OrrSweepHit){.place.distance = INFINITY, .fixture = fixture};
    if (accepts(query->filter, fixture))
        orr_fixture_walk(query->space, fixture, &query->swept, measure, query);
    if (query->hit->place.distance <= query->sweep->gap)
        query->visit(query->user, query->hit);
    return query->space->tools->work > 0;
}

void orr_overlap_space(OrrSpace *space, const OrrSweep *sweep, const OrrFixtureFilter *filter,
                       void (*visit)(void *user, const OrrSweepHit *hit), void *user) {
    OrrSweepHit hit = {0};
    Query query = start(space, sweep, filter, &hit);
    query.visit = visit;
    query.user = user;
    for (int i = 0; i < 2; i++)
        orr_tree_walk(space->trees[i], &query.swept, overlap_at, &query);
}
