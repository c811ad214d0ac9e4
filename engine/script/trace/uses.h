/* Private to script/trace/. What the outermost record meant by its writes to a slot, which the
 * values before and after do not tell. A slot is given by its hash. */
#pragma once
#include "script/vm/vm.h"

void orr_use_note_addition(OrrTrace *trace, double left, double right, bool subtracts);
/* A constant that stands in for nil, as in `(n or 50) + 1`. */
void orr_use_note_default(OrrTrace *trace, double value);
void orr_use_note_read(OrrScripts *scripts, uint64_t slot);
/* Nil is 0 before, as in `(n or 0) + 1`. Whatever else is no number is NaN. */
void orr_use_note_write(OrrScripts *scripts, uint64_t slot, double before, double after);
/* It was found to be the last of a list, as by `#list`. */
void orr_use_note_last(OrrScripts *scripts, uint64_t slot);
void orr_use_note_removal(OrrScripts *scripts, uint64_t slot);

/* Whether it was read first, and every write added to what it held or subtracted from that. */
bool orr_use_only_adds(const OrrTrace *trace, uint64_t slot);
/* Whether it was removed as the last item of a list. */
bool orr_use_pops(const OrrTrace *trace, uint64_t slot);
