#include "script/trace/uses.h"
#include "script/trace/entries.h"

#include <math.h>

/* A use is these bits, and a multiple of the last. */
enum { ADDS = 1, IS_LAST = 2, POPS = 4, RECORD = 8 };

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

void orr_use_note_default(OrrTrace *trace, double value) {
    trace->additions[trace->addition_count++ % ORR_COUNT(trace->additions)] =
        (OrrAddition){0, NAN, value, true};
}

/* Follows a chain, such as `a + (n - b)`, back through the latest additions. */
static bool is_sum_of(const OrrTrace *trace, double sum, double term) {
    double parts[2 * ORR_COUNT(trace->additions) + 1] = {sum};
    size_t count = ORR_MIN(trace->addition_count, ORR_COUNT(trace->additions)), part_count = 1;
    for (size_t age = 1; age <= count && isfinite(sum); age++) {
        const OrrAddition *addition =
            &trace->additions[(trace->addition_count - age) % ORR_COUNT(trace->additions)];
        size_t part = addition->is_default; /* That alone adds nothing. */
        while (part < part_count && parts[part] != addition->sum)
            part++;
        if (part == part_count)
            continue;
        if (addition->left == term || addition->right == term)
            return true;
        parts[part_count++] = addition->left;
        parts[part_count++] = addition->right;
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

void orr_use_note_last(OrrScripts *scripts, uint64_t slot) {
    *use_of(scripts, slot, ADDS) |= IS_LAST;
}

void orr_use_note_removal(OrrScripts *scripts, uint64_t slot) {
    uint64_t *use = use_of(scripts, slot, 0);
    *use |= *use & IS_LAST ? POPS : 0;
}

bool orr_use_only_adds(const OrrTrace *trace, uint64_t slot) {
    return orr_map_get(&trace->latest, ~slot) & ADDS;
}

bool orr_use_pops(const OrrTrace *trace, uint64_t slot) {
    return orr_map_get(&trace->latest, ~slot) & POPS;
}
