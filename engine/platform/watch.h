/* File watcher. It watches the files' folders and the links that lead to them, so it sees every way
 * of saving, and files that do not exist yet; and it waits until a save is whole. */
#pragma once
#include "core/base.h"

/* Of paths that are missing, or are other spellings of a file's. Files themselves have no limit. */
enum { ORR_MAX_WATCHED_NAMES = 100000 };

typedef struct OrrWatch OrrWatch;

OrrWatch *orr_watch_create(void);
void orr_watch_destroy(OrrWatch *watch);

/* Watches an absolute path from now on, wherever its links come to lead. Adding it again is cheap.
 * False if it is over the limit. */
bool orr_watch_add(OrrWatch *watch, const char *path);

/* The program itself has made the file, so its appearing is no news. */
void orr_watch_expect(OrrWatch *watch, const char *path);

/* True, once, when changed files have come to rest; and now and then while one never does. Does not
 * block. */
bool orr_watch_poll(OrrWatch *watch, double now);

/* The caller is about to read every file anyway, so saves that are already whole are not told. */
void orr_watch_catch_up(OrrWatch *watch, double now);

/* True, once, as soon as a missing file has been made. A poll still tells of it. */
bool orr_watch_take_arrival(OrrWatch *watch, double now);

typedef enum OrrWriting {
    ORR_WRITING_NONE,
    ORR_WRITING_MID_SAVE,
    ORR_WRITING_ENDLESS, /* For longer than a save takes, as by a logger. */
} OrrWriting;

OrrWriting orr_watch_writing(const OrrWatch *watch, const char *path);

/* Since the last orr_watch_accept: whether the file has changed; and whether any name may lead
 * elsewhere, because a file has come or gone, or a link or a folder has been replaced. */
bool orr_watch_has_changed(const OrrWatch *watch, const char *path);
bool orr_watch_has_moves(const OrrWatch *watch);
void orr_watch_accept(OrrWatch *watch);
