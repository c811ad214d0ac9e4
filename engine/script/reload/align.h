/* Private to script/. Sequence alignment: which items of two lists are the same ones. Each function
 * pairs only items that have no partner yet, and whose keys are equal and not 0. */
#pragma once
#include "script/reload/reload.h"

typedef struct OrrSequence {
    uint64_t *keys;
    size_t *partners; /* The other's item, plus one. */
    size_t count;
} OrrSequence;

OrrSequence orr_sequence_make(const OrrReload *reload, size_t count);

/* Each returns how many pairs it made. The first pairs those in the same place: counted from the
 * start, or else, in lists of different lengths, from either end as far as they agree. */
size_t orr_align_by_place(OrrSequence a, OrrSequence b);
/* Wherever they are, in order; or with `if_alone`, only a key that each has once. */
size_t orr_align_by_key(const OrrReload *reload, OrrSequence a, OrrSequence b, bool if_alone);
/* Those that follow a pair, or the start. */
void orr_align_in_gaps(OrrSequence a, OrrSequence b);

typedef struct OrrPoints {
    const float **items;
    OrrSequence sequence;
} OrrPoints;

/* Those that one translation takes from `a` to `b`, if it so pairs most of the fewer. It makes the
 * keys itself. Of translations that pair as many, it takes the one along the fewest axes; then the
 * one that keeps their places in the lists; and then the shortest. */
void orr_align_by_shift(OrrReload *reload, OrrPoints a, OrrPoints b);
