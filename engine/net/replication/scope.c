#include "net/replication/scope.h"
#include "scene/components/components.h"

#include <math.h>
#include <stdlib.h>

#define HIDDEN UINT32_MAX

enum { GROUP = 64, SLICES = 256 };

/* Up to 64 spheres. Each axis is cut into slices that know which spheres reach into them, so three
 * look-ups rule out nearly all for a point, whatever their sizes. */
typedef struct Spheres {
    OrrObserver *observers[GROUP];
    float centres[GROUP][3];
    size_t count;
    float low[3], slices_a_metre[3];
    uint64_t reach[3][SLICES];
} Spheres;

bool orr_scope_hides(const OrrWorld *world, uint32_t index) {
    const OrrNet *net = orr_component_get(world, orr_entity_at(world, index), ORR_COMPONENT_NET);
    return net && net->scope == ORR_SCOPE_NEVER;
}

/* Each entity on the way up is noted, so that a deep chain is climbed once. */
static uint32_t root_of(OrrScope *scope, const OrrWorld *world, uint32_t index) {
    size_t first = scope->known.count;
    uint32_t root = 0;
    for (uint32_t at = index; !root; at = world->locals[at].parent) {
        if ((root = scope->roots.items[at]))
            break;
        ORR_PUSH(scope->known, at);
        root = orr_scope_hides(world, at) ? HIDDEN : world->locals[at].parent ? 0 : at;
    }
    for (size_t i = first; i < scope->known.count; i++)
        scope->roots.items[scope->known.items[i]] = root;
    return root;
}

void orr_scope_add(OrrScope *scope, const OrrWorld *world, OrrObserver *observer, uint32_t index) {
    uint32_t root =
        world->flags[index] & ORR_ENTITY_HAS_PARENT ? root_of(scope, world, index) : index;
    size_t count = observer->roots.count;
    if (root != HIDDEN && !(count && observer->roots.items[count - 1] == root))
        ORR_PUSH(observer->roots, root);
}

/* SLICES if it is outside them all. */
static size_t slice_at(const Spheres *spheres, int axis, float place) {
    float slice = (place - spheres->low[axis]) * spheres->slices_a_metre[axis];
    return slice >= 0 && slice < SLICES ? (size_t)(int)slice : SLICES;
}

static void cut_axis(Spheres *spheres, int axis) {
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < spheres->count; i++) {
        float reach = spheres->observers[i]->radius * ORR_SCOPE_SLACK;
        low = fminf(low, spheres->centres[i][axis] - reach);
        high = fmaxf(high, spheres->centres[i][axis] + reach);
    }
    spheres->low[axis] = low;
    spheres->slices_a_metre[axis] = (SLICES - 1) / fmaxf(high - low, 1e-6F);
    for (size_t i = 0; i < spheres->count; i++) {
        float reach = spheres->observers[i]->radius * ORR_SCOPE_SLACK;
        size_t last = slice_at(spheres, axis, spheres->centres[i][axis] + reach);
        for (size_t slice = slice_at(spheres, axis, spheres->centres[i][axis] - reach);
             slice <= last && slice < SLICES; slice++)
            spheres->reach[axis][slice] |= 1ULL << i;
    }
}

static void sweep(OrrScope *scope, const OrrWorld *world, Spheres *spheres) {
    for (int axis = 0; axis < 3; axis++)
        cut_axis(spheres, axis);
    for (uint32_t index = 1, end = world->state->index_count; index < end; index++) {
        const OrrMatrix *matrix = &world->matrices[index];
        __builtin_prefetch(&world->matrices[ORR_MIN(index + 32, end - 1)]);
        uint64_t near = world->generations[index] & 1 ? UINT64_MAX : 0;
        for (int axis = 0; axis < 3 && near; axis++) {
            size_t slice = slice_at(spheres, axis, matrix->rows[axis][3]);
            near &= slice < SLICES ? spheres->reach[axis][slice] : 0;
        }
        for (; near; near &= near - 1) {
            OrrObserver *observer = spheres->observers[__builtin_ctzll(near)];
            const float *centre = spheres->centres[__builtin_ctzll(near)];
            float x = matrix->rows[0][3] - centre[0], y = matrix->rows[1][3] - centre[1],
                  z = matrix->rows[2][3] - centre[2];
            float square = x * x + y * y + z * z, within = observer->radius * observer->radius;
            if (square <= within) {
                orr_scope_add(scope, world, observer, index);
            } else if (square <= within * ORR_SCOPE_SLACK * ORR_SCOPE_SLACK &&
                       index < observer->ghost_count) {
                __builtin_prefetch(&observer->ghosts[index]); /* To wait for it here is slow. */
                ORR_PUSH(observer->fringe, index);
            }
        }
    }
}

/* One whose place has overflowed is near nothing, and must not spoil the slices of the rest. */
static void add_sphere(Spheres *spheres, const OrrWorld *world, OrrObserver *observer) {
    for (int axis = 0; axis < 3; axis++) {
        float place = world->matrices[observer->object.index].rows[axis][3];
        if (!(fabsf(place) < 1e37F))
            return;
        spheres->centres[spheres->count][axis] = place;
    }
    spheres->observers[spheres->count++] = observer;
}

void orr_scope_find(OrrScope *scope, const OrrWorld *world, OrrObserver *const *observers,
                    size_t count) {
    while (scope->known.count)
        scope->roots.items[scope->known.items[--scope->known.count]] = 0;
    while (scope->roots.count < world->state->index_count)
        ORR_PUSH(scope->roots, 0);
    OrrComponentList nets = orr_component_list(world, ORR_COMPONENT_NET);
    OrrObserver *always = &scope->always;
    always->roots.count = 0;
    for (size_t i = 0; i < nets.count; i++)
        if (((const OrrNet *)nets.items)[i].scope == ORR_SCOPE_ALWAYS)
            orr_scope_add(scope, world, always, nets.owners[i]);
    Spheres spheres = {0};
    for (size_t i = 0; i < count; i++) {
        OrrObserver *observer = observers[i];
        observer->roots.count = observer->fringe.count = 0;
        if (orr_entity_is_alive(world, observer->object)) {
            for (size_t j = 0; j < always->roots.count; j++)
                ORR_PUSH(observer->roots, always->roots.items[j]);
            orr_scope_add(scope, world, observer, observer->object.index);
            add_sphere(&spheres, world, observer);
        } else {
            for (uint32_t at = world->nodes[0].first_child; at; at = world->nodes[at].next_sibling)
                ORR_PUSH(observer->roots, at);
        }
        if (spheres.count == GROUP || (spheres.count && i + 1 == count)) {
            sweep(scope, world, &spheres);
            spheres = (Spheres){0};
        }
    }
}

void orr_scope_free(OrrScope *scope) {
    free(scope->roots.items);
    free(scope->known.items);
    free(scope->always.roots.items);
}
