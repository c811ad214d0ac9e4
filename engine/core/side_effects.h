/* Side-effect queue. Whatever leaves a simulation goes through it: what scripts print, the log,
 * network events, Quit. A seek discards them, since they have happened once already, and a reload
 * holds them back until it is known to succeed. */
#pragma once
#include "core/memory.h"

typedef enum OrrSideEffectKind {
    ORR_SIDE_EFFECT_PRINT = 1 << 0,
    ORR_SIDE_EFFECT_NOTICE = 1 << 1,
    ORR_SIDE_EFFECT_ERROR = 1 << 2,
    ORR_SIDE_EFFECT_ACTION = 1 << 3, /* Anything but words. */
    ORR_SIDE_EFFECT_ALL = (1 << 4) - 1,
} OrrSideEffectKind;

typedef struct OrrSideEffect {
    OrrSideEffectKind kind;
    /* It must not post another. */
    void (*perform)(const struct OrrSideEffect *effect);
    void *user;
    int64_t numbers[2];
    OrrBytes data; /* Borrowed; the queue copies what it holds. */
} OrrSideEffect;

/* Zeroed, it performs each at once. */
typedef struct OrrSideEffects {
    unsigned discarded, held; /* Sets of OrrSideEffectKind, which the owner changes at will. */
    ORR_ARRAY(OrrSideEffect) queue;
    size_t bytes; /* Of the queue. */
} OrrSideEffects;

void orr_side_effects_post(OrrSideEffects *effects, OrrSideEffect effect);
/* Empties the queue, and performs in order those of the kinds in `kept`. */
void orr_side_effects_flush(OrrSideEffects *effects, unsigned kept);
