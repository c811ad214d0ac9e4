#include "features/physics/dynamics/pairs.h"

/* Of things that move, so many are paired with one of about their size, or larger. That bounds a
 * heap at one point, and is more than fit round anything. */
enum { MOST_CROWD = 64, MOST_REFUSED = 256 };

static OrrAabbNode **tree_of(OrrSpace *space, const OrrFixture *fixture) {
    return &space->trees[fixture->actor->has_moved];
}

void orr_broad_phase_remove(OrrSpace *space, OrrFixture *fixture, bool keeps_pairs) {
    if (fixture->leaf)
        orr_tree_remove(tree_of(space, fixture), space->heap, fixture->leaf);
    fixture->leaf = NULL;
    if (keeps_pairs)
        return;
    while (fixture->pairs)
        orr_pair_destroy(space, fixture->pairs);
    if (fixture->queued) {
        OrrFixture *last = space->moved.items[--space->moved.count];
        space->moved.items[(last->queued = fixture->queued) - 1] = last;
        fixture->queued = 0;
    }
}

void orr_broad_phase_move(OrrSpace *space, OrrFixture *fixture, OrrVector motion, bool is_forced) {
    const OrrAabb limits = orr_aabb_grown((OrrAabb){0}, ORR_FARTHEST);
    double slack = ORR_MIN(0.2 * fixture->size, 0.2);
    OrrAabb needed =
        orr_aabb_grown(orr_aabb_swept(fixture->bounds, motion), ORR_MIN(slack / 10, 0.01) + 0.003);
    OrrAabb loosest = orr_aabb_grown(needed, 4 * (slack + orr_length(motion)));
    if (fixture->leaf && !is_forced && orr_aabb_holds(&fixture->leaf->box, &needed) &&
        (orr_vector_is_zero(motion) || orr_aabb_holds(&loosest, &fixture->leaf->box)))
        return;
    orr_broad_phase_remove(space, fixture, true);
    if (orr_aabb_holds(&limits, &needed)) {
        OrrVector ahead = motion * ORR_MIN(2, 2 * fixture->size / (orr_length(motion) + 1e-9));
        fixture->leaf = orr_tree_insert(
            tree_of(space, fixture), space->heap,
            fixture->actor->has_moved ? orr_aabb_swept(orr_aabb_grown(needed, slack / 2), ahead)
                                      : needed,
            fixture);
    }
    if (!fixture->leaf) {
        orr_broad_phase_remove(space, fixture, false);
    } else if (!fixture->queued) {
        space->moved.items[space->moved.count++] = fixture;
        fixture->queued = (uint32_t)space->moved.count;
    }
}

static uint64_t key_of(const OrrFixture *a, const OrrFixture *b) {
    return orr_table_key(a->serial, b->serial);
}

void orr_pair_destroy(OrrSpace *space, OrrPair *pair) {
    OrrFixture *const *fixtures = pair->fixtures;
    for (int side = 0; side < 2; side++) {
        OrrFixture *fixture = fixtures[side];
        OrrPair *next = pair->next[side], *previous = pair->previous[side];
        *(previous ? &previous->next[previous->fixtures[1] == fixture] : &fixture->pairs) = next;
        if (next)
            next->previous[next->fixtures[1] == fixture] = previous;
        fixture->crowd -= pair->is_crowding;
        fixture->scenery -= !fixtures[!side]->actor->is_dynamic;
        if (pair->contact_count && fixture->actor->is_dynamic)
            orr_actor_wake(space, fixture->actor);
    }
    if (pair->is_touching)
        orr_table_add(&space->touching, space->heap, orr_pair_subjects(pair), -1);
    orr_table_set(&space->pairs, space->heap, key_of(fixtures[0], fixtures[1]), 0);
    orr_heap_free(space->heap, pair->contacts, pair->contact_count * sizeof *pair->contacts);
    orr_heap_free(space->heap, pair, sizeof *pair);
}

/* Of two meshes, the one that moves, or else the smaller, is taken as its hull. */
static bool goes_first(const OrrFixture *a, const OrrFixture *b) {
    bool meshes[] = {a->desc.kind == ORR_SHAPE_TRIANGLES, b->desc.kind == ORR_SHAPE_TRIANGLES};
    return meshes[0] != meshes[1]                         ? meshes[1]
           : a->actor->is_dynamic != b->actor->is_dynamic ? a->actor->is_dynamic
           : a->size != b->size                           ? a->size < b->size
                                                          : a->serial > b->serial;
}

static bool create_pair(OrrSpace *space, OrrFixture *a, OrrFixture *b, bool is_crowding) {
    /* The last of them are kept for the ground. */
    bool has_room = space->pairs.count < (is_crowding ? ORR_MAX_PAIRS * 3 / 4 : ORR_MAX_PAIRS);
    OrrPair *pair = has_room ? orr_heap_alloc(space->heap, sizeof *pair) : NULL;
    if (!pair || !orr_table_set(&space->pairs, space->heap, key_of(a, b), 1)) {
        orr_heap_free(space->heap, pair, sizeof *pair);
        space->overruns |= ORR_OVERRUN_PAIRS;
        return false;
    }
    bool is_first = goes_first(a, b);
    *pair = (OrrPair){{is_first ? a : b, is_first ? b : a}, .is_crowding = is_crowding};
    for (int side = 0; side < 2; side++) {
        OrrFixture *fixture = pair->fixtures[side];
        if ((pair->next[side] = fixture->pairs))
            fixture->pairs->previous[fixture->pairs->fixtures[1] == fixture] = pair;
        fixture->pairs = pair;
        fixture->crowd += is_crowding;
        fixture->scenery += !pair->fixtures[!side]->actor->is_dynamic;
    }
    return true;
}

typedef struct Search {
    OrrSpace *space;
    OrrFixture *fixture;
    int refused;
} Search;

static bool is_too_crowded(const OrrFixture *fixture, const OrrFixture *other) {
    return fixture->crowd >= MOST_CROWD && fixture->size < 2 * other->size;
}

static bool consider(void *user, void *item) {
    Search *search = user;
    OrrSpace *space = search->space;
    OrrFixture *a = search->fixture, *b = item;
    const OrrRigidActor *first = a->actor, *second = b->actor;
    bool is_crowding = first->has_moved && second->has_moved;
    if (orr_table_find(&space->pairs, key_of(a, b)))
        return true;
    if (first == second || (first->is_remote && second->is_remote) ||
        orr_table_find(&space->joined, orr_table_key(first->entity.index, second->entity.index)) ||
        (is_crowding && (is_too_crowded(a, b) || is_too_crowded(b, a))))
        return ++search->refused < MOST_REFUSED;
    return create_pair(space, a, b, is_crowding);
}

void orr_broad_phase_find_pairs(OrrSpace *space) {
    for (int has_moved = 0; has_moved < 2; has_moved++) {
        for (size_t i = 0; i < space->moved.count; i++) {
            OrrFixture *fixture = space->moved.items[i];
            fixture->queued = 0;
            if (has_moved || fixture->actor->has_moved)
                orr_tree_walk(space->trees[has_moved], &(OrrSweptBox){fixture->leaf->box}, consider,
                              &(Search){space, fixture});
        }
    }
    space->moved.count = 0;
}
