#include "script/trace/uses.h"
#include "script/trace/entries.h"

#include <math.h>

enum { ADDS = 1, POPS = 2, RECORD = 4 }; /* A use is those bits, and a multiple of the last. */

/* The outermost record's, which begins anew with each. */
static uint64_t *use_of(OrrScripts *scripts, uint64_t slot, uint64_t first_bits) {
    size_t record =
        (scripts->open_record_count > 1 ? scripts->open_records[1].outer : scripts->trace.scope)
            .first +
        1;
    uint64_t *use = orr_map_at(&scripts->trace.latest, ~slot);
    if (*use / RECORD < record)
        *use = record * RECORD + first_bits;
    return use;
}

void orr_use_note_addition(OrrTrace *trace, double left, double right, bool subtracts) {
    trace->additions[trace->addition_count++ % ORR_COUNT(trace->additions)] =
        (OrrAddition){left, subtracts ? NAN : right, subtracts ? left - right : left + right};
}

/* Follows a chain, such as `n + a - b`, back through the latest additions. */
static bool is_sum_of(const OrrTrace *trace, double sum, double term) {
    size_t count = ORR_MIN(trace->addition_count, ORR_COUNT(trace->additions));
    for (size_t age = 1; age <= count && isfinite(sum); age++) {
        const OrrAddition *addition =
            &trace->additions[(trace->addition_count - age) % ORR_COUNT(trace->additions)];
        if (addition->sum != sum)
            continue;
        if (addition->left == term || addition->right == term)
            return true;
        sum = addition->left;
    }
    return false;
}

void orr_use_note_read(OrrScripts *scripts, uint64_t slot) {
    use_of(scripts, slot, ADDS);
}

void orr_use_note_write(OrrScripts *scripts, uint64_t slot, double before, double after) {
    uint64_t *use = use_of(scripts, slot, 0);
    if (*use & ADDS && before != after && !is_sum_of(&scripts->trace, after, before))
        *use -= ADDS;
}

void orr_use_note_pop(OrrScripts *scripts, uint64_t slot) {
    *use_of(scripts, slot, 0) |= POPS;
}

bool orr_use_only_adds(const OrrTrace *trace, uint64_t slot) {
    return orr_map_get(&trace->latest, ~slot) & ADDS;
}

bool orr_use_pops(const OrrTrace *trace, uint64_t slot) {
    return orr_map_get(&trace->latest, ~slot) & POPS;
}
