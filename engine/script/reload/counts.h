/* Private to script/. A number that counts entities, such as the coins that are left, goes on
 * counting them when a save adds or removes some. It is known by having changed as they have,
 * both in play and in the save. */
#pragma once
#include "script/reload/reload.h"

/* Call before the entities are merged. */
void orr_counts_take(const OrrComparison *comparison);
/* If it is a count, replaces the new definition's value, on top, with what the running one should
 * become. Those of the old definition and the running one are at the indices. `name` may be NULL.
 */
bool orr_counts_carry_over(const OrrReload *reload, const char *name, int old, int running);
