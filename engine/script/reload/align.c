#include "script/reload/align.h"
#include "core/hash.h"

#include <math.h>
#include <stdlib.h>

OrrSequence orr_sequence_make(const OrrReload *reload, size_t count) {
    return (OrrSequence){orr_reload_alloc(reload, count, sizeof(uint64_t)),
                         orr_reload_alloc(reload, count, sizeof(size_t)), count};
}

static bool pair(OrrSequence a, OrrSequence b, size_t i, size_t j) {
    if (a.partners[i] || b.partners[j] || !a.keys[i] || a.keys[i] != b.keys[j])
        return false;
    a.partners[i] = j + 1;
    b.partners[j] = i + 1;
    return true;
}

size_t orr_align_by_place(OrrSequence a, OrrSequence b) {
    size_t pairs = 0, least = ORR_MIN(a.count, b.count);
    for (size_t i = 0; i < least && (a.count == b.count || pairs == i); i++)
        pairs += pair(a, b, i, i);
    for (size_t i = 1; i <= least && pair(a, b, a.count - i, b.count - i); i++)
        pairs++;
    return pairs;
}

typedef struct Keyed {
    uint64_t key;
    size_t item;
} Keyed;

static int compare(const void *a, const void *b) {
    const Keyed *x = a, *y = b;
    return x->key != y->key ? (x->key > y->key) - (x->key < y->key)
                            : (x->item > y->item) - (x->item < y->item);
}

/* The unpaired ones, with a key of 0 before the first and after the last. */
static const Keyed *sort(const OrrReload *reload, OrrSequence sequence) {
    Keyed *sorted = (Keyed *)orr_reload_alloc(reload, sequence.count + 2, sizeof *sorted) + 1;
    size_t count = 0;
    for (size_t i = 0; i < sequence.count; i++)
        if (sequence.keys[i] && !sequence.partners[i])
            sorted[count++] = (Keyed){sequence.keys[i], i};
    qsort(sorted, count, sizeof *sorted, compare);
    return sorted;
}

static bool is_alone(const Keyed *at) {
    return at[-1].key != at->key && at[1].key != at->key;
}

size_t orr_align_by_key(const OrrReload *reload, OrrSequence a, OrrSequence b, bool if_alone) {
    size_t pairs = 0;
    for (const Keyed *x = sort(reload, a), *y = sort(reload, b); x->key && y->key;) {
        uint64_t least = ORR_MIN(x->key, y->key);
        pairs += (!if_alone || (is_alone(x) && is_alone(y))) && pair(a, b, x->item, y->item);
        x += x->key == least;
        y += y->key == least;
    }
    return pairs;
}

void orr_align_in_gaps(OrrSequence a, OrrSequence b) {
    for (size_t i = 0, j = 0; i < a.count; i++)
        if (a.partners[i] || (j < b.count && pair(a, b, i, j)))
            j = a.partners[i];
}

/* Of `to` less `from`, to about a millimetre. */
static uint64_t hash_offset(const float *from, const float *to) {
    const double off_grid = 0.123; /* So that round numbers are far from where it is rounded. */
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        double steps = floor(((double)to[i] - from[i]) * 1000 + 0.5 + off_grid);
        hash = orr_hash_bytes(hash, &steps, sizeof steps);
    }
    return hash | 1;
}

static float doubt_of(const float *from, const float *to, bool keeps_place) {
    float axes = 0, length = 0;
    for (int i = 0; i < 3; i++) {
        axes += (float)(fabsf(to[i] - from[i]) > 1e-3F);
        length += fabsf(to[i] - from[i]);
    }
    return axes + (keeps_place ? 0 : length / (length + 1));
}

void orr_align_by_shift(OrrReload *reload, OrrPoints a, OrrPoints b) {
    enum { MOST_VOTES = 100000, LEAST_VOTERS = 4 };
    size_t voters =
        ORR_MIN(a.sequence.count, ORR_MAX(MOST_VOTES / (b.sequence.count + 1), LEAST_VOTERS));
    const float *from = NULL, *to = NULL;
    uint64_t most = 0;
    float least = 0;
    orr_map_clear(&reload->maps[1]);
    for (size_t i = 0; i < voters; i++) {
        size_t voter = i * (a.sequence.count - 1) / ORR_MAX(voters - 1, 1);
        const float *x = a.items[voter];
        for (size_t j = 0; j < b.sequence.count; j++) {
            const float *y = b.items[j];
            uint64_t votes = ++*orr_map_at(&reload->maps[1], hash_offset(x, y));
            float doubt = doubt_of(x, y, j == voter);
            if (votes > most || (votes == most && doubt < least)) {
                most = votes;
                least = doubt;
                from = x;
                to = y;
            }
        }
    }
    if (most < 2 || 2 * most <= ORR_MIN(voters, b.sequence.count))
        return;
    for (size_t i = 0; i < a.sequence.count; i++)
        a.sequence.keys[i] = hash_offset(from, a.items[i]);
    for (size_t i = 0; i < b.sequence.count; i++)
        b.sequence.keys[i] = hash_offset(to, b.items[i]);
    orr_align_by_key(reload, a.sequence, b.sequence, false);
}
