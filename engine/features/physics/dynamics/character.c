#include "features/physics/dynamics/character.h"
#include "features/physics/dynamics/meshes.h"

#define WALKABLE 0.7065 /* The cosine of just over 45 degrees. */
#define TINY 1e-7
#define LIGHT 10 /* Kilograms. A lighter body is no step, and shoves no character. */

enum { MOST_SLIDES = 5 };

typedef struct Character {
    OrrSpace *space;
    OrrCharacterMove *move;
    OrrFixtureFilter filter;
    double skin; /* The gap that it keeps. */
    double feet; /* Its lowest point, before it moved. */
} Character;

static OrrSweep sweep_of(const Character *self, OrrFixture *fixture, OrrVector at,
                         OrrConvex *shape) {
    *shape = *orr_fixture_convex(self->space, fixture);
    shape->frame.origin += at;
    return (OrrSweep){shape, {fixture->bounds.min + at, fixture->bounds.max + at}};
}

/* Moves `*at` as far as it can. Only what would come within half the skin is in the way, so that it
 * glides over seams; but it then stops a whole skin off. */
static bool advance(const Character *self, OrrVector *at, OrrVector motion, OrrSweepHit *hit) {
    double length = orr_length(motion);
    *hit = (OrrSweepHit){.fraction = 1};
    for (OrrFixture *part = self->move->actor->fixtures; part && length > TINY; part = part->next) {
        OrrConvex shape;
        OrrSweep sweep = sweep_of(self, part, *at, &shape);
        sweep.motion = motion;
        sweep.gap = self->skin / 2;
        orr_sweep_space(self->space, &sweep, &self->filter, hit);
    }
    double closing = -orr_dot(motion, hit->place.normal);
    if (hit->fixture)
        hit->fraction =
            ORR_MAX(hit->fraction - ORR_MIN((self->skin - hit->place.distance) / closing,
                                            4 * self->skin / length),
                    0);
    *at += motion * hit->fraction;
    return hit->fixture;
}

static void keep_deepest(void *deepest, const OrrSweepHit *hit) {
    const OrrRigidActor *actor = hit->fixture->actor;
    bool gives_way = actor->is_dynamic && actor->mass < LIGHT && hit->place.normal[1] < WALKABLE;
    if (!gives_way && hit->place.distance < ((OrrSweepHit *)deepest)->place.distance)
        *(OrrSweepHit *)deepest = *hit;
}

/* Out of the ground it goes straight up, so that it does not creep down a slope. What squeezes it
 * does not push it through anything else. */
static void leave_overlaps(Character *self, OrrVector *at) {
    for (int round = 0; round < MOST_SLIDES; round++) {
        OrrSweepHit deepest = {.place.distance = INFINITY};
        for (OrrFixture *part = self->move->actor->fixtures; part; part = part->next) {
            OrrConvex shape;
            OrrSweep sweep = sweep_of(self, part, *at, &shape);
            sweep.gap = 0.4 * self->skin;
            orr_overlap_space(self->space, &sweep, &self->filter, keep_deepest, &deepest);
        }
        if (!deepest.fixture)
            return;
        OrrVector normal = deepest.place.normal;
        OrrVector out = (normal[1] >= WALKABLE ? orr_vector(0, 1 / normal[1], 0) : normal) *
                        (self->skin - deepest.place.distance);
        OrrSweepHit hit;
        self->filter.ignored = deepest.fixture->actor;
        for (int slide = 0; slide < 2 && advance(self, at, out, &hit); slide++)
            out = orr_reject(out * (1 - hit.fraction), hit.place.normal) + hit.place.normal * TINY;
        self->filter.ignored = NULL;
    }
}

/* On an edge, it is the surface behind that counts, and that gives the normal. */
static bool is_ground(const Character *self, OrrVector at, OrrSweepHit *hit) {
    OrrVector normal = hit->place.normal;
    if (normal[1] >= WALKABLE)
        return true;
    if (normal[1] < 0.01 || hit->place.point[1] > self->feet + at[1] + ORR_STEP_HEIGHT)
        return false;
    const double inwards = 0.02, above = 0.05;
    OrrConvex point = orr_ball(hit->place.point - orr_unit(normal * orr_vector(1, 0, 1)) * inwards +
                                   orr_vector(0, above, 0),
                               0);
    OrrSweep ray = {&point,
                    {point.frame.origin, point.frame.origin},
                    orr_vector(0, -2 * above, 0),
                    .ignores_overlaps = true};
    OrrSweepHit top = {.fraction = 1};
    if (!orr_sweep_fixture(self->space, &ray, hit->fixture, &top) || top.place.normal[1] < WALKABLE)
        return false;
    hit->place.normal = top.place.normal;
    hit->place.point[1] = ORR_MAX(hit->place.point[1], top.place.point[1]);
    return true;
}

static void stand(const Character *self, const OrrSweepHit *hit) {
    self->move->is_on_ground = true;
    self->move->ground = hit->place;
    self->move->platform = hit->fixture;
}

static void note_push(OrrCharacterMove *move, const OrrSweepHit *hit) {
    for (int i = 0; i < move->pushed_count; i++)
        if (move->pushed[i].fixture->actor == hit->fixture->actor)
            return;
    if (hit->fixture->actor->is_dynamic && move->pushed_count < ORR_MOST_PUSHED)
        move->pushed[move->pushed_count++] = *hit;
}

/* Along the ground it keeps its speed as seen from above. Anything steeper is an upright wall, and
 * between two of those it stops. Returns whether it has met one. */
static bool walk(const Character *self, OrrVector *at, OrrVector motion, bool pushes) {
    const OrrVector level = orr_vector(1, 0, 1), wish = motion;
    OrrVector wall = {0}, slope = orr_vector(0, 1, 0);
    OrrSweepHit hit;
    for (int round = 0; round < MOST_SLIDES && advance(self, at, motion, &hit); round++) {
        OrrVector normal = hit.place.normal;
        motion *= level * (1 - hit.fraction);
        if (normal[1] >= WALKABLE) {
            slope = normal;
        } else {
            hit.place.normal = normal = orr_unit(normal * level);
            if (pushes)
                note_push(self->move, &hit);
            motion = orr_reject(motion, normal);
            bool is_cornered = orr_vector_is_zero(normal) || orr_dot(motion, wish) <= 0 ||
                               (orr_dot(motion, wall) < -TINY && orr_dot(normal, wall) < 0.999);
            if (is_cornered)
                return true;
            wall = normal;
            motion += normal * TINY;
        }
        motion[1] = ORR_MAX(-orr_dot(motion, slope) / slope[1], 0);
    }
    return !orr_vector_is_zero(wall);
}

/* Up, along and down. It counts if that gets farther, on to ground that is no more than a step up.
 */
static bool climb(const Character *self, OrrVector from, OrrVector motion, OrrVector *at,
                  OrrSweepHit *hit) {
    OrrVector top = from;
    advance(self, &top, orr_vector(0, ORR_STEP_HEIGHT + 2 * self->skin, 0), hit);
    walk(self, &top, motion, false);
    double floor = ORR_MAX(self->move->ground.point[1], self->feet + from[1] - self->skin);
    if (orr_dot(top - *at, orr_unit(motion)) < orr_length(motion) / 100 ||
        !advance(self, &top, orr_vector(0, from[1] - top[1] - 2 * self->skin, 0), hit) ||
        !is_ground(self, top, hit) ||
        hit->place.point[1] > floor + ORR_STEP_HEIGHT + 2 * self->skin ||
        (hit->fixture->actor->is_dynamic && hit->fixture->actor->mass < LIGHT))
        return false;
    *at = top;
    return true;
}

/* It slides along what is no ground. Wedged between two such, it stands. */
static void fly(const Character *self, OrrVector *at, OrrVector motion) {
    const OrrVector wish = motion;
    OrrVector last = {0};
    OrrSweepHit hit;
    for (int round = 0; round < MOST_SLIDES && advance(self, at, motion, &hit); round++) {
        OrrVector normal = hit.place.normal;
        if (wish[1] < 0 && is_ground(self, *at, &hit)) {
            stand(self, &hit);
            return;
        }
        if (wish[1] > 0 && normal[1] <= -WALKABLE) {
            note_push(self->move, &hit);
            return;
        }
        motion = orr_reject(motion * (1 - hit.fraction), normal);
        if (orr_dot(motion, last) < -TINY && orr_dot(normal, last) < 0.999) {
            OrrVector crease = orr_unit(orr_cross(normal, last));
            hit.place.normal = orr_unit(orr_reject(orr_vector(0, 1, 0), crease));
            if (wish[1] < 0 && hit.place.normal[1] >= WALKABLE) {
                stand(self, &hit);
                return;
            }
            motion = crease * orr_dot(motion, crease);
        }
        last = normal;
        motion += normal * TINY;
    }
}

static void snap_down(const Character *self, OrrVector *at, double depth) {
    OrrVector lower = *at;
    OrrSweepHit hit;
    if (advance(self, &lower, orr_vector(0, -depth, 0), &hit) && is_ground(self, lower, &hit)) {
        *at = lower;
        stand(self, &hit);
    }
}

void orr_character_move(OrrSpace *space, OrrCharacterMove *move) {
    Character self = {space, move, move->filter, .skin = 0.001, .feet = INFINITY};
    self.filter.ignored = move->carrier;
    for (OrrFixture *part = move->actor->fixtures; part; part = part->next) {
        const OrrConvex *shape = orr_fixture_convex(space, part);
        OrrVector lowest = shape->frame.origin + orr_convex_support(shape, orr_vector(0, -1, 0));
        self.feet = ORR_MIN(self.feet, lowest[1] - shape->margin);
        self.skin = ORR_CLAMP(0.004 * part->size, 1e-4, self.skin);
    }
    OrrVector at = {0}, across = move->motion * orr_vector(1, 0, 1), rise = move->motion - across;
    OrrSweepHit hit;
    walk(&self, &at, move->carried * orr_vector(1, 0, 1), false);
    advance(&self, &at, move->carried * orr_vector(0, 1, 0), &hit);
    move->ground.point += move->carried;
    self.filter.ignored = NULL;
    leave_overlaps(&self, &at);

    bool keeps_ground = move->is_on_ground && rise[1] <= 0;
    move->is_on_ground = false;
    if (rise[1] > 0)
        fly(&self, &at, rise);
    OrrVector from = at;
    if (walk(&self, &at, across, true) && keeps_ground && climb(&self, from, across, &at, &hit)) {
        move->pushed_count = 0;
        stand(&self, &hit);
    }
    OrrVector ahead = at;
    if (!move->pushed_count && move->foresight > 0)
        walk(&self, &ahead, across * move->foresight, true);
    if (keeps_ground && !move->is_on_ground)
        snap_down(&self, &at, ORR_MAX(ORR_STEP_HEIGHT, orr_length(across)) + 3 * self.skin);
    if (rise[1] < 0 && !move->is_on_ground)
        fly(&self, &at, rise);
    if (rise[1] <= 0 && !move->is_on_ground)
        snap_down(&self, &at, 2 * self.skin);
    move->offset = at;
}

void orr_character_note_walk(OrrSpace *space, const OrrCharacterMove *move) {
    OrrRigidActor *actor = move->actor;
    if (!actor->has_moved) { /* It is no scenery, even while it stands still. */
        orr_actor_note_moved(space, actor);
        orr_actor_wake(space, actor);
    }
    OrrVector whole = actor->walked + move->offset;
    if (orr_length(move->offset) <= 2e-6 || !actor->fixtures)
        return;
    bool is_straight = orr_length(orr_cross(actor->walked, move->offset)) <=
                       orr_length(whole) * actor->fixtures->thinnest / 2;
    actor->walked = is_straight && orr_actor_is_where_it_walked(actor) ? whole : move->offset;
    actor->walked_to = actor->pose.position + move->offset;
}
