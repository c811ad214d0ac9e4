/* A folder of the user's cache, kept within a size by dropping what was used longest ago. */
#pragma once
#include "platform/files.h"

enum { ORR_CACHE_FILE_OVERHEAD = 4096 }; /* What a file counts for, beyond its size. */

/* Makes the folder if need be. False if there is no cache to be had. */
bool orr_cache_path(const char *folder, const char *name, OrrPath *out);
/* Reads a file of at most `limit` bytes, and counts that as a use. */
bool orr_cache_read(const OrrPath *path, size_t limit, OrrBytes *out);
void orr_cache_trim(const char *folder, size_t most_bytes);
