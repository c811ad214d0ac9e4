/* Following the lines of a Lua source through an edit. Lines count from 1. Indentation, blank lines
 * and lines that are only a comment are ignored. */
#pragma once
#include "core/base.h"

typedef struct OrrLineMap {
    uint32_t *lines; /* By old line: the new line that it became, or 0 if it is gone. */
    size_t count;
} OrrLineMap;

/* Moved lines are followed, and so are changed lines that still resemble what they were. */
OrrLineMap orr_lines_follow(const char *old_text, const char *new_text);
void orr_line_map_free(OrrLineMap *map);

static inline uint32_t orr_line_map_get(const OrrLineMap *map, uint32_t line) {
    return line < map->count ? map->lines[line] : 0;
}
