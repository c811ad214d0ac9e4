/* Files that are held in memory under names. As a path, a name has a slash before it, and such a
 * path is never given to the system. Zeroed is empty. */
#pragma once
#include "core/map.h"
#include "platform/files.h"

typedef struct OrrPackedFile {
    char *path;
    OrrBytes bytes;
} OrrPackedFile;

typedef struct OrrPack {
    ORR_ARRAY(OrrPackedFile) files;
    OrrMap places;
    size_t bytes;
} OrrPack;

/* It takes the bytes, and replaces any file of that name. */
void orr_pack_put(OrrPack *pack, const char *name, OrrBytes *bytes);
const OrrBytes *orr_pack_get(const OrrPack *pack, const char *name); /* Or NULL. */
void orr_pack_free(OrrPack *pack);

/* The path that `name` stands for beside the file `from`, with no `.` or `..` left in it. False if
 * it is too long. */
bool orr_pack_join(OrrPath *out, const char *from, const char *name);
