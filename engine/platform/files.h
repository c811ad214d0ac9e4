/* Reading and writing files that the engine or the command line named. A path that a script or an
 * asset named goes through asset/files/roots.h first. */
#pragma once
#include "core/error.h"
#include "core/memory.h"

#include <stdio.h>

enum { ORR_PATH_MAX = 4096 };

typedef struct OrrPath {
    char text[ORR_PATH_MAX];
} OrrPath;

typedef enum OrrFileKind {
    ORR_FILE_MISSING,
    ORR_FILE_REGULAR,
    ORR_FILE_FOLDER,
    ORR_FILE_SPECIAL, /* A pipe, a device or a socket. */
} OrrFileKind;

OrrFileKind orr_file_kind(const char *path); /* Follows links. */
bool orr_file_is_link(const char *path);
bool orr_file_is_readable(const char *path); /* Of a folder too. */
bool orr_file_is_writable(const char *path);

/* Reads a regular file of at most `limit` bytes. The error gives the cause and not the path. */
bool orr_file_read(const char *path, size_t limit, OrrBytes *out, OrrError *err);
/* Replaces the file in one step, so a failure leaves the old one whole. A device, or a file that
 * the shell has redirected output to, is written to instead. The error names it. */
bool orr_file_write(const char *path, const void *data, size_t size, OrrError *err);
/* Adds to the end of a file that is there. The error names it. */
bool orr_file_append(const char *path, const void *data, size_t size, OrrError *err);
/* Replaces the user's own work: the new file is on the disk itself before the old one goes. */
bool orr_file_save(const char *path, const void *data, size_t size, OrrError *err);
/* Makes a new, empty file, with the permissions of `like`. It is named `stem` and `suffix`, or if
 * that is taken, has ".2", ".3" and so on between them. The error names it. */
bool orr_file_create_unique(OrrPath *out, const char *stem, const char *suffix, const char *like,
                            OrrError *err);
void orr_file_remove(const char *path);
bool orr_file_move(const char *from, const char *to,
                   OrrError *err);              /* In place of any that is there. */
size_t orr_file_size(const char *path);         /* 0 if there is none. */
FILE *orr_file_open_to_write(const char *path); /* As fopen, and no child gets it. */
FILE *orr_file_open_to_read(const char *path);
void orr_file_make_executable(const char *path);
/* Removes the temporary files of writes that were killed part-way. */
void orr_folder_remove_stale_temporaries(const char *path);

/* Marks a file as in use, until it is unlocked or the process ends. Zeroed holds nothing. */
typedef struct OrrFileLock {
    int descriptor_plus_one;
} OrrFileLock;

/* False if another holds it, or there is no such file. */
bool orr_file_lock(OrrFileLock *out, const char *path);
void orr_file_unlock(OrrFileLock *lock);

/* Makes a new, empty file beside `path`, for another program to fill. It ends in `suffix`. The
 * error gives the cause and not the path. */
bool orr_partial_create(OrrPath *partial, const char *path, const char *suffix, OrrError *err);
bool orr_partial_keep(const OrrPath *partial, const char *path, OrrError *err); /* As `path`. */
void orr_partial_remove(const OrrPath *partial);

/* Makes the folder and any missing folders above it. */
bool orr_folder_create(const char *path, OrrError *err);
bool orr_folder_is_empty(const char *path); /* Hidden files count. */
void orr_folder_remove_if_empty(const char *path);
/* Visits the names in a folder in sorted order, hidden ones aside. */
void orr_folder_list(const char *path, void (*visit)(void *user, const char *name), void *user);

/* Visits the paths that have the suffix, in a folder and those below it. It follows no link, and
 * stops at 4 folders deep and at 20,000 names. */
void orr_folder_search(const char *path, const char *suffix,
                       void (*visit)(void *user, const char *path), void *user);

/* Of "/" or, on Windows, "C:/" or "//server/share/". 0 for a relative path. */
size_t orr_path_root_length(const char *path);
void orr_path_use_slashes(char *path); /* For one that the user or the system gave. */
/* Why Windows would take a relative path for something else than it says; or NULL. */
const char *orr_path_fault_on_windows(const char *path);
/* `name` if it is absolute, else `folder`/`name`. False if that is too long. */
bool orr_path_join(OrrPath *out, const char *folder, const char *name);
/* The absolute path, with links, `.` and `..` resolved. False if there is no such file. */
bool orr_path_real(OrrPath *out, const char *path);
void orr_path_folder(OrrPath *out, const char *path);
const char *orr_path_name(const char *path); /* What follows the last slash. */

bool orr_path_program(OrrPath *out); /* The file that this process is running. */
/* The folder that holds shaders/, scripts/, assets/, fonts/ and demos/, found from the shared
 * library if this code is in one, and else from the program. */
bool orr_path_engine_data(OrrPath *out, OrrError *err);
bool orr_path_engine_plugins(OrrPath *out, OrrError *err);
/* Where the user's saved data goes. It may not be there yet. */
bool orr_path_user_data(OrrPath *out);
/* The user's cache folder for Orrery, made if need be. False if there is none to be had. */
bool orr_path_cache(OrrPath *out);
