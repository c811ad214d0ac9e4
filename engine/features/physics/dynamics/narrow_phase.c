#include "features/physics/dynamics/continuous.h"
#include "features/physics/dynamics/meshes.h"
#include "features/physics/dynamics/pairs.h"
#include "features/physics/dynamics/queries.h"
#include "features/physics/geometry/faces.h"

#include <stdlib.h>
#include <string.h>

#define NEAR_ENOUGH 0.003 /* For two things to touch that no contact holds apart. */
#define SAME_WAY 0.995    /* The cosine between the normals of one manifold. */

enum { MOST_MANIFOLDS = 8, MOST_POINTS = 5 * MOST_MANIFOLDS, MOST_COVERING = 24 };

typedef struct Collision {
    OrrSpace *space;
    OrrPair *pair;
    const OrrConvex *shape; /* The first fixture's. */
    double reach;
    OrrProximity nearest;
} Collision;

static bool had_contact(const OrrPair *pair, OrrVector normal) {
    for (uint32_t i = 0; i < pair->contact_count; i++)
        if (orr_dot(pair->contacts[i].normal, normal) > SAME_WAY)
            return true;
    return false;
}

/* A speculative contact, across a gap, would make a step of every seam in a floor. So one that is
 * new counts only on a face. */
static void add_manifold(const Collision *job, const OrrProximity *points, int count,
                         bool is_on_face) {
    bool counts = is_on_face || (count && had_contact(job->pair, points[0].normal));
    for (int i = 0; i < count; i++)
        counts |= points[i].distance <= 1e-6;
    for (int i = 0; counts && i < count; i++)
        ORR_PUSH(job->space->tools->points, points[i]);
}

static void add_clipped(const Collision *job, const OrrConvex *other, const OrrProximity *nearest) {
    OrrProximity points[ORR_MOST_CLIPPED];
    bool is_on_face;
    int count = orr_faces_clip(job->shape, other, nearest, job->reach, points, &is_on_face);
    add_manifold(job, points, orr_manifold_reduce(points, count), is_on_face);
}

static bool collide_convex(void *user, const OrrConvex *other) {
    Collision *job = user;
    OrrWorkspace *tools = job->space->tools;
    OrrProximity points[4];
    if (job->shape->kind == ORR_SHAPE_BOX && other->kind == ORR_SHAPE_BOX) {
        tools->work--;
        add_manifold(job, points,
                     tools->bullet.orr_bullet_box_manifold(job->shape, other, job->reach, points),
                     false);
    } else if ((points[0] = orr_nearest(tools, job->shape, other)).distance < job->reach) {
        add_clipped(job, other, points);
    }
    return true;
}

static bool is_on_face(const OrrTriangleContact *contact) {
    return fabs(orr_dot(contact->nearest.normal, contact->triangle.frame.axes[2])) > 1 - 1e-7;
}

static bool holds(const OrrConvex *triangle, OrrVector point) {
    const double doubt = 1e-5;
    const OrrVector *axes = triangle->frame.axes, offset = point - triangle->frame.origin;
    double area = orr_dot(orr_cross(axes[0], axes[1]), axes[2]);
    double u = orr_dot(orr_cross(offset, axes[1]), axes[2]) / area;
    double v = orr_dot(orr_cross(axes[0], offset), axes[2]) / area;
    return fabs(orr_dot(offset, axes[2])) < doubt && u > -doubt && v > -doubt && u + v < 1 + doubt;
}

static bool note_triangle(void *user, const OrrConvex *triangle) {
    Collision *job = user;
    OrrWorkspace *tools = job->space->tools;
    OrrVector front = triangle->frame.axes[2],
              offset = job->shape->frame.origin - triangle->frame.origin;
    double height = orr_dot(offset, front);
    OrrVector side = height < -1e-6 ? -front : front; /* What is made in a floor comes up. */
    bool is_pressed_through = had_contact(job->pair, -side) && !had_contact(job->pair, side) &&
                              holds(triangle, job->shape->frame.origin - front * height);
    side *= is_pressed_through ? -1 : 1;
    OrrVector lowest = orr_convex_support(job->shape, -side);
    double gap = orr_dot(offset + lowest, side) - job->shape->margin;
    if (gap >= job->reach)
        return true;
    OrrProximity nearest = orr_nearest(tools, job->shape, triangle);
    /* Deep in a mesh, the way out is through the face, though one triangle has a shorter one. */
    if ((nearest.distance < -job->reach && fabs(height) < 1e-6) ||
        (nearest.distance < 0 && is_pressed_through))
        nearest = (OrrProximity){orr_reject(offset, front) + triangle->frame.origin, side, gap};
    if (nearest.distance < job->reach)
        ORR_PUSH(tools->triangles,
                 (OrrTriangleContact){*triangle, nearest, (uint32_t)tools->triangles.count});
    job->space->overruns |= tools->triangles.count == ORR_MAX_PAIR_TRIANGLES ? ORR_OVERRUN_WORK : 0;
    return tools->triangles.count < ORR_MAX_PAIR_TRIANGLES;
}

static int compare_depths(const void *first, const void *second) {
    const OrrTriangleContact *a = first, *b = second;
    double order =
        a->nearest.distance - b->nearest.distance - 1e-7 * (is_on_face(a) - is_on_face(b));
    return order != 0 ? (order > 0) - (order < 0) : (int)a->number - (int)b->number;
}

/* A contact with an edge that a deeper triangle shares is with no real edge. */
static void add_triangles(const Collision *job) {
    OrrWorkspace *tools = job->space->tools;
    OrrTriangleContact *all = tools->triangles.items;
    if (tools->triangles.count > 1)
        qsort(all, tools->triangles.count, sizeof *all, compare_depths);
    for (size_t i = 0; i < tools->triangles.count; i++) {
        bool is_inner = false;
        for (size_t j = 0; !is_inner && !is_on_face(&all[i]) && j < ORR_MIN(i, MOST_COVERING); j++)
            is_inner = orr_dot(all[j].nearest.normal, all[i].nearest.normal) < 1 - 1e-7 &&
                       holds(&all[j].triangle, all[i].nearest.point);
        if (!is_inner)
            add_clipped(job, &all[i].triangle, &all[i].nearest);
    }
    tools->work -= (int64_t)tools->triangles.count;
    tools->triangles.count = 0;
}

/* Groups the points by their normals, and keeps a few of each group. */
static size_t reduce_points(OrrProximity *points, size_t count) {
    size_t kept = 0;
    for (size_t first = 0, groups = 0; first < count && groups++ < MOST_MANIFOLDS;) {
        size_t end = first + 1;
        for (size_t i = end; i < count; i++) {
            OrrProximity point = points[i];
            if (orr_dot(point.normal, points[first].normal) > SAME_WAY) {
                points[i] = points[end];
                points[end++] = point;
            }
        }
        size_t few = (size_t)orr_manifold_reduce(points + first, (int)(end - first));
        memmove(points + kept, points + first, few * sizeof *points);
        kept += few;
        first = end;
    }
    return kept;
}

/* Each takes over the impulse of the one that was there before, for warm starting. */
static void keep_contacts(OrrSpace *space, OrrPair *pair, const OrrProximity *points,
                          uint32_t count) {
    OrrContact made[MOST_POINTS];
    double within = 0.2 * ORR_MIN(pair->fixtures[0]->size, pair->fixtures[1]->size);
    for (uint32_t i = 0; i < count; i++) {
        made[i] = (OrrContact){points[i].point - pair->fixtures[0]->actor->pose.position,
                               points[i].normal, .distance = points[i].distance};
        OrrContact *heir = NULL;
        double least = count == 1 && pair->contact_count == 1 ? INFINITY : within * within;
        for (OrrContact *old = pair->contacts; old && old < pair->contacts + pair->contact_count;
             old++) {
            double apart = orr_dot(old->offset - made[i].offset, old->offset - made[i].offset);
            heir = apart < least && orr_dot(old->normal, made[i].normal) > 0.95 ? old : heir;
            least = heir == old ? apart : least;
        }
        if (heir) {
            made[i].impulse = heir->impulse;
            heir->normal = (OrrVector){0};
        }
    }
    if (count != pair->contact_count) {
        orr_heap_free(space->heap, pair->contacts, pair->contact_count * sizeof *made);
        pair->contacts = count ? orr_heap_alloc(space->heap, count * sizeof *made) : NULL;
        pair->contact_count = pair->contacts ? count : 0;
    }
    if (pair->contacts)
        memcpy(pair->contacts, made, count * sizeof *made);
}

static void note_touch(OrrSpace *space, const OrrPair *pair, const OrrProximity *place) {
    int first = !pair->fixtures[0]->desc.is_trigger && pair->fixtures[1]->desc.is_trigger;
    const OrrFixtureDesc *a = &pair->fixtures[first]->desc, *b = &pair->fixtures[!first]->desc;
    bool is_trigger = a->is_trigger;
    if (place || is_trigger)
        ORR_PUSH(space->tools->touches,
                 (OrrTouch){!place       ? ORR_TOUCH_LEAVES
                            : is_trigger ? ORR_TOUCH_ENTERS
                                         : ORR_TOUCH_BEGINS,
                            {a->subject, b->subject},
                            {a->collider, b->collider},
                            place ? place->point : (OrrVector){0},
                            place ? place->normal : (OrrVector){0},
                            place ? ORR_MAX(orr_pair_closing_speed(pair, place), 0) : 0});
}

static void begin_touch(OrrSpace *space, OrrPair *pair, const OrrProximity *place) {
    uint64_t count = orr_table_add(&space->touching, space->heap, orr_pair_subjects(pair), 1);
    pair->is_touching = count > 0;
    if (count == 1)
        note_touch(space, pair, place);
}

static void end_touch(OrrSpace *space, OrrPair *pair) {
    uint64_t count = orr_table_add(&space->touching, space->heap, orr_pair_subjects(pair), -1);
    pair->is_touching = false;
    if (!count)
        note_touch(space, pair, NULL);
}

/* These two return whether a touch goes on. */
static bool update_contacts(Collision *job, const OrrSweptBox *near, double dt) {
    OrrSpace *space = job->space;
    OrrWorkspace *tools = space->tools;
    OrrPair *pair = job->pair;
    bool is_mesh = pair->fixtures[1]->desc.kind == ORR_SHAPE_TRIANGLES;
    tools->points.count = 0;
    if (near)
        orr_fixture_walk(space, pair->fixtures[1], near, is_mesh ? note_triangle : collide_convex,
                         job);
    if (is_mesh) {
        add_triangles(job);
        tools->points.count = reduce_points(tools->points.items, tools->points.count);
    }
    /* Ground that is made under a sleeping body does not wake it. */
    bool wakes = pair->contact_count;
    for (size_t i = 0; i < tools->points.count; i++)
        wakes |= tools->points.items[i].distance < -job->reach ||
                 (pair->fixtures[0]->actor->has_moved && pair->fixtures[1]->actor->has_moved);
    for (int side = 0; wakes && side < 2; side++)
        if (!pair->fixtures[side]->actor->is_awake && pair->fixtures[side]->actor->is_dynamic)
            orr_actor_wake(space, pair->fixtures[side]->actor);
    keep_contacts(space, pair, tools->points.items, (uint32_t)tools->points.count);
    for (size_t i = 0; !pair->is_touching && i < tools->points.count; i++) {
        const OrrProximity *point = &tools->points.items[i];
        if (point->distance <
            orr_pair_slop(pair) + ORR_MAX(orr_pair_closing_speed(pair, point), 0) * dt)
            begin_touch(space, pair, point);
    }
    return tools->points.count;
}

static bool measure(void *user, const OrrConvex *piece) {
    Collision *job = user;
    OrrProximity nearest = orr_nearest(job->space->tools, job->shape, piece);
    if (nearest.distance < job->nearest.distance)
        job->nearest = nearest;
    return nearest.distance > 0;
}

static bool update_touch(Collision *job, const OrrSweptBox *near) {
    OrrPair *pair = job->pair;
    bool is_trigger = orr_pair_has_trigger(pair);
    job->nearest.distance = INFINITY;
    if (near)
        orr_fixture_walk(job->space, pair->fixtures[1], near, measure, job);
    if (!pair->is_touching && job->nearest.distance < (is_trigger ? -1e-6 : NEAR_ENOUGH))
        begin_touch(job->space, pair, &job->nearest);
    return job->nearest.distance < (is_trigger ? orr_pair_slop(pair) : 2 * NEAR_ENOUGH);
}

/* So that it is swept, though no contact has come in time. */
static void wake_in_the_way(OrrSpace *space, const OrrFixture *mover, OrrFixture *fixture,
                            double dt) {
    if (mover->actor->is_dynamic || !mover->actor->is_awake || fixture->actor->is_awake)
        return;
    double far =
        orr_length(mover->actor->motion) + orr_turning_distance(mover, mover->actor->spin * dt);
    OrrAabb reached = orr_aabb_grown(mover->bounds, far);
    if (far > fixture->thinnest / 4 && orr_aabbs_overlap(&reached, &fixture->bounds))
        orr_actor_wake(space, fixture->actor);
}

static void update_pair(OrrSpace *space, OrrPair *pair, double dt) {
    OrrFixture *a = pair->fixtures[0], *b = pair->fixtures[1];
    bool is_solid = orr_pair_is_solid(pair);
    Collision job = {space, pair, .reach = is_solid ? orr_pair_reach(pair) : 2 * NEAR_ENOUGH};
    OrrSweptBox box = {orr_aabb_grown(a->bounds, job.reach)};
    const OrrSweptBox *near = orr_aabbs_overlap(&box.box, &b->bounds) ? &box : NULL;
    pair->is_new = !pair->updated_in;
    pair->updated_in = space->step;
    job.shape = near ? orr_fixture_convex(space, a) : NULL;
    for (int side = 0; is_solid && side < 2; side++)
        wake_in_the_way(space, pair->fixtures[side], pair->fixtures[!side], dt);
    bool goes_on = is_solid ? update_contacts(&job, near, dt) : update_touch(&job, near);
    if (pair->is_touching && !goes_on)
        ORR_PUSH(space->tools->parted, pair);
    else if (!pair->is_touching && !orr_aabbs_overlap(&a->leaf->box, &b->leaf->box))
        orr_pair_destroy(space, pair);
}

/* Touches end last, so that one which passes from one part of a thing to another goes on. */
void orr_narrow_phase(OrrSpace *space, double dt) {
    OrrWorkspace *tools = space->tools;
    for (size_t i = 0; i < space->active.count; i++) {
        OrrRigidActor *actor = space->active.items[i];
        for (OrrFixture *fixture = actor->fixtures; fixture; fixture = fixture->next) {
            ORR_EACH_PAIR(pair, fixture) {
                if (pair->updated_in != space->step)
                    update_pair(space, pair, dt);
            }
        }
        for (OrrJointLink *joint = actor->joints; joint; joint = orr_joint_next(joint, actor)) {
            OrrRigidActor *other = joint->actors[joint->actors[0] == actor];
            if (other && other->is_dynamic && !other->is_awake)
                orr_actor_wake(space, other);
        }
    }
    for (size_t i = 0; i < tools->parted.count; i++)
        end_touch(space, tools->parted.items[i]);
    tools->parted.count = 0;
}

/* A character is at the end of its way already, so it is followed backwards. */
static OrrVector way_of(const OrrFixture *fixture) {
    return fixture->actor->motion - fixture->actor->walked;
}

static void touch_if_passed(OrrSpace *space, OrrPair *pair) {
    OrrFixture *a = pair->fixtures[0], *b = pair->fixtures[1];
    OrrVector way = way_of(a) - way_of(b);
    OrrSweepHit hit = {.fraction = 1};
    if (orr_length(way) < (a->thinnest + b->thinnest) / 2 ||
        !orr_sweep_fixture(space, &(OrrSweep){orr_fixture_convex(space, a), a->bounds, way, -1e-4},
                           b, &hit))
        return;
    OrrConvex after = a->convex;
    after.frame.origin += way;
    Collision job = {space, pair, &after, .nearest.distance = INFINITY};
    OrrSweptBox near = {
        orr_aabb_grown((OrrAabb){a->bounds.min + way, a->bounds.max + way}, NEAR_ENOUGH)};
    orr_fixture_walk(space, b, &near, measure, &job);
    /* The narrow phase has what is there, unless that is where a character began its first walk. */
    if (job.nearest.distance >= -1e-6 ||
        (pair->is_new && !orr_vector_is_zero(a->actor->walked - b->actor->walked)))
        begin_touch(space, pair, &hit.place);
}

void orr_touch_passed_triggers(OrrSpace *space) {
    for (size_t i = 0; space->trigger_count && i < space->active.count; i++) {
        for (OrrFixture *fixture = space->active.items[i]->fixtures;
             fixture && !orr_vector_is_zero(way_of(fixture)); fixture = fixture->next) {
            ORR_EACH_PAIR(pair, fixture) {
                if (!pair->is_touching && orr_pair_has_trigger(pair))
                    touch_if_passed(space, pair);
            }
        }
    }
}
