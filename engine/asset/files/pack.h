/* Files that are held in memory under names. A name looks like a path, but is never given to the
 * system. Zeroed is empty. */
#pragma once
#include "core/map.h"
#include "platform/files.h"

typedef struct OrrPackedFile {
    char *path;
    OrrBytes bytes;
    bool is_alias; /* Its bytes are the name of another. */
} OrrPackedFile;

typedef struct OrrPack {
    ORR_ARRAY(OrrPackedFile) files;
    OrrMap places;
    size_t bytes;
} OrrPack;

/* It takes the bytes, and replaces any file of that name. */
void orr_pack_put(OrrPack *pack, const char *name, OrrBytes *bytes);
/* Gives a file, which may come later, a second name. */
void orr_pack_alias(OrrPack *pack, const char *alias, const char *name);
/* By either kind of name; or NULL. */
const OrrPackedFile *orr_pack_get(const OrrPack *pack, const char *name);
void orr_pack_free(OrrPack *pack);

/* The path that `name` stands for beside the file `from`, in its shortest form. False if that is
 * empty or too long. */
bool orr_pack_join(OrrPath *out, const char *from, const char *name);
