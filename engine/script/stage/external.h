/* Private to script/. The entities that scripts live among but do not own: see OrrExternalOwner. */
#pragma once
#include "script/vm/vm.h"
#include "world/merge.h"

/* Leaves only what a set-up starts among, as it is with no script's changes. */
void orr_kept_reset(const OrrScripts *scripts, OrrWorld *world);
/* Call before an entity is destroyed: it takes those that are kept out from under it. */
void orr_kept_spare(const OrrScripts *scripts, OrrEntity top);
/* Gives the running ones what differs between two set-ups. `start` is what the new began with. */
bool orr_kept_merge(const OrrScripts *scripts, const OrrWorldMerge *merge, OrrWorld *start,
                    OrrError *err);
