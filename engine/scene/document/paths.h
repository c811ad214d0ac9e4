/* Paths that tell every entity of a world from every other, for overrides. Each step is one of:
 *
 *   lamp                        the parent's oldest child of that name; lamp#2 is the next
 *   #2                          its second child that has no name and that no script line made
 *   @main.lua:12~1f0c77a9b2e4   an unnamed child that a script made; likewise with #2
 *
 * The file and line are for the reader. What counts is two hashes, of six digits each: of the text
 * of the lines that made it and, for when one of those has been edited, of the lines around them.
 * Saved files hold these, so how they are worked out must never change. */
#pragma once
#include "core/map.h"
#include "core/text.h"
#include "world/world.h"

typedef struct OrrMark {
    const char *file; /* NULL if no script line made the entity. */
    uint32_t line, text, context;
} OrrMark;

/* Set the first three, or four, and leave the rest zero. It holds while the hierarchy and names
 * stay. */
typedef struct OrrPaths {
    const OrrWorld *world;
    OrrMark (*mark)(void *user, OrrEntity entity);
    void *user;
    OrrEntity top; /* What stands for the top level. */
    OrrMap indexed, counts, children, places;
} OrrPaths;

void orr_paths_free(OrrPaths *paths);

/* The entity at the path from the top level; else the first that Find would give; else none. */
OrrEntity orr_paths_find(OrrPaths *paths, const char *path);
void orr_paths_write(OrrPaths *paths, OrrEntity entity, OrrText *out);
/* Whether two paths differ in more than the files and lines that they show. */
bool orr_paths_differ(const char *a, const char *b);
/* The first entity that Find would give below `top`, or none. */
OrrEntity orr_paths_find_first(const OrrWorld *world, OrrEntity top, const char *path);

/* Adds a line of a script to a mark, which starts zeroed. Call it for each line of the chain of
 * calls, innermost first. The line begins `start` bytes into the file's text. */
void orr_mark_add(OrrMark *mark, const char *file, const char *text, size_t start, uint32_t line);
