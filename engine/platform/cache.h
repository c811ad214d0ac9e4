/* A folder of the user's cache that is kept within a size, by dropping what was used longest ago.
 */
#pragma once
#include "platform/files.h"

/* Makes the folder if need be. False if there is no cache to be had. */
bool orr_cache_path(const char *folder, const char *name, OrrPath *out);
/* Reads a file of at most `limit` bytes, and counts that as a use. */
bool orr_cache_read(const OrrPath *path, size_t limit, OrrBytes *out);
void orr_cache_trim(const char *folder, size_t most_bytes);
