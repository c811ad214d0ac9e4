/* Symbolic links along a path, whether or not anything is at its end. */
#pragma once
#include "platform/files.h"

enum { ORR_MAX_LINKS = 40 }; /* As many as the system follows. */

/* The path from the root, with its links as they are. */
bool orr_path_absolute(OrrPath *out, const char *path);
/* Where a link points, as an absolute path. False if `link`, which is absolute, is no link. */
bool orr_link_read(OrrPath *out, const char *link);
/* Follows an absolute path as far as it exists, and takes the rest as it is spelt. `visit`, if any,
 * gets each link on the way. False if the result is too long, or the links form a loop. */
bool orr_links_follow(OrrPath *out, const char *path, void (*visit)(void *user, const char *link),
                      void *user);

/* Changes whenever what is at the path is written or replaced; 0 if nothing is. A link counts for
 * itself, and a folder's contents do not count. */
uint64_t orr_path_stamp(const char *path);
