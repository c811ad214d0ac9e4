#include "script/reload/align.h"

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
