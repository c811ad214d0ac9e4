/* Where a line may break: the common cases of Unicode's line breaking algorithm (UAX 14). */
#pragma once
#include "core/base.h"

/* A space at which a line may break, and which then takes no room. */
bool orr_is_breaking_space(uint32_t code_point);
bool orr_may_break_between(uint32_t before, uint32_t after);
