/* The folders that scripts and assets may read, and how the paths that they name are found. */
#pragma once
#include "asset/files/pack.h"

typedef struct OrrAllowedFolder {
    OrrPath given, real; /* The first is absolute, with its links as they were named. */
} OrrAllowedFolder;

/* All are real paths. */
typedef struct OrrRoots {
    OrrPath scene, data;     /* The scene's folder, and the engine's. */
    OrrPath scripts, assets; /* What ships with the engine. */
    ORR_ARRAY(OrrAllowedFolder) allowed;
    /* Told of every place where a file was looked for, found or not, so that it can be watched. */
    void (*on_look)(void *user, const char *path);
    void *user;
    const OrrPack *pack; /* If set, it is all that can be found or read, and `scene` is "/". */
    bool keeps_files;    /* Assets are to keep their files' bytes, for a server to send. */
} OrrRoots;

/* `data_dir` may be NULL, to find it from the program. */
bool orr_roots_init(OrrRoots *roots, const char *data_dir, OrrError *err);
void orr_roots_free(OrrRoots *roots);
bool orr_roots_allow(OrrRoots *roots, const char *folder, OrrError *err);
/* Finds the allowed folders again, since links to them may have been repointed. */
void orr_roots_follow_allowed(OrrRoots *roots);
/* Has the path watched, if anything is. */
void orr_roots_note_look(const OrrRoots *roots, const char *path);

/* Finds a regular file beside the file `from` (which may be NULL), in the scene's folder, or among
 * the engine's scripts and assets. A path that leads outside the roots is refused in the same words
 * whether or not anything is there. The error gives the cause and not the name. */
bool orr_roots_find(const OrrRoots *roots, const char *from, const char *name, OrrPath *out,
                    OrrError *err);
/* The same, with no search for a name that may have been meant. */
bool orr_roots_locate(const OrrRoots *roots, const char *from, const char *name, OrrPath *out,
                      OrrError *err);

/* As orr_file_read, for a path that was found. */
bool orr_roots_read(const OrrRoots *roots, const char *path, size_t limit, OrrBytes *out,
                    OrrError *err);

/* What to call a real path in messages: relative to the root that holds it, where that is clear. */
const char *orr_roots_short_name(const OrrRoots *roots, const char *path);
/* Whether scripts may read there, by its real path. */
bool orr_roots_contain(const OrrRoots *roots, const char *path);
