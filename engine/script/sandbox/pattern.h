/* Private to script/. Matches Lua's patterns, polling the guard as it goes. */
#pragma once
#include "script/vm/vm.h"

/* The stock matcher's limits. */
enum { ORR_MAX_CAPTURES = 32, ORR_MAX_CHOICES = 199 };
enum { ORR_CAPTURE_OPEN = -1, ORR_CAPTURE_POSITION = -2 };

/* Both texts are Lua strings, so there is a NUL at each one's end. */
typedef struct OrrMatch {
    lua_State *L;
    const char *subject, *subject_end, *pattern, *pattern_end;
    const char *start, *end; /* Of what matched. */
    int capture_count;
    struct {
        const char *start;
        ptrdiff_t length; /* Or one of ORR_CAPTURE_. */
    } captures[ORR_MAX_CAPTURES];
} OrrMatch;

/* Finds the first match that starts at `from` or, unless it is anchored, later. One that ends at
 * `previous_end`, which may be NULL, does not count. A fault in the pattern is raised only when the
 * search reaches it. */
bool orr_pattern_search(OrrMatch *match, const char *from, bool is_anchored,
                        const char *previous_end);
