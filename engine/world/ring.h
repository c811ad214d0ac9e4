/* Private to world/. Lists of entities, threaded through their nodes: `next` ends with 0, and the
 * first entity's `previous` is the last, so both ends are at hand. */
#pragma once
#include "world/world.h"

typedef struct OrrRing {
    size_t next, previous; /* Offsets in OrrNode. */
} OrrRing;

#define ORR_SIBLING_RING                                                                           \
    ((OrrRing){offsetof(OrrNode, next_sibling), offsetof(OrrNode, previous_sibling)})
#define ORR_NAME_RING ((OrrRing){offsetof(OrrNode, next_named), offsetof(OrrNode, previous_named)})

static inline uint32_t *orr_ring_link(OrrWorld *world, uint32_t index, size_t offset) {
    return (uint32_t *)((char *)&world->nodes[index] + offset);
}

static inline void orr_ring_append(OrrWorld *world, OrrRing ring, uint32_t *first, uint32_t index) {
    uint32_t last = *first ? *orr_ring_link(world, *first, ring.previous) : index;
    *(*first ? orr_ring_link(world, last, ring.next) : first) = index;
    *orr_ring_link(world, index, ring.next) = 0;
    *orr_ring_link(world, index, ring.previous) = last;
    *orr_ring_link(world, *first, ring.previous) = index;
}

static inline void orr_ring_remove(OrrWorld *world, OrrRing ring, uint32_t *first, uint32_t index) {
    uint32_t next = *orr_ring_link(world, index, ring.next);
    uint32_t previous = *orr_ring_link(world, index, ring.previous);
    *orr_ring_link(world, next ? next : *first, ring.previous) = previous;
    *(index == *first ? first : orr_ring_link(world, previous, ring.next)) = next;
}
