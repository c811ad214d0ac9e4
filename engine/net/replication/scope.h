/* Which hierarchies each client is to see. One pass over the world serves every client at once. */
#pragma once
#include "world/world.h"

/* What is in scope stays so up to this many radii away. */
#define ORR_SCOPE_SLACK 1.15F

typedef struct OrrObserver {
    OrrEntity object; /* None: it sees everything. */
    float radius;
    const uint32_t *ghosts; /* By entity index: not 0 if it sees, or saw, an entity there. */
    size_t ghost_count;
    ORR_ARRAY(uint32_t) roots;  /* The answer: indices of top-level entities, perhaps repeated. */
    ORR_ARRAY(uint32_t) fringe; /* Indices within the slack: to be added if it sees them now. */
} OrrObserver;

/* Scratch memory. Zeroed is empty. */
typedef struct OrrScope {
    ORR_ARRAY(uint32_t) roots; /* By entity index; 0 until it has been worked out. */
    ORR_ARRAY(uint32_t) known; /* The indices whose roots have been. */
    OrrObserver always;        /* Its roots are those that everyone sees. */
} OrrScope;

/* The world's matrices must be current. */
void orr_scope_find(OrrScope *scope, const OrrWorld *world, OrrObserver *const *observers,
                    size_t count);
/* Until the next find, adds an entity's hierarchy, unless it is within one of scope "never". */
void orr_scope_add(OrrScope *scope, const OrrWorld *world, OrrObserver *observer, uint32_t index);
void orr_scope_free(OrrScope *scope);

/* Whether the entity's own Net.scope is "never". */
bool orr_scope_hides(const OrrWorld *world, uint32_t index);
