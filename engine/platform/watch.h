/* Tells when watched files have been saved. It watches their folders, so it sees every way of
 * saving, and files that do not exist yet; and it waits until a save is whole. */
#pragma once
#include "core/base.h"

typedef struct OrrWatch OrrWatch;

OrrWatch *orr_watch_create(void);
void orr_watch_destroy(OrrWatch *watch);

/* Watches an absolute path from now on. Adding it again is cheap. */
void orr_watch_add(OrrWatch *watch, const char *path);

/* The program itself has made the file, so its appearing is no news. */
void orr_watch_expect(OrrWatch *watch, const char *path);

/* True, once, when files have changed and all of them have come to rest. Does not block. */
bool orr_watch_poll(OrrWatch *watch, double now);

/* The caller is about to read every file anyway, so saves that are already whole are not told. */
void orr_watch_catch_up(OrrWatch *watch, double now);

/* Whether the file has changed, and whether any missing one has appeared, since the last
 * orr_watch_accept. */
bool orr_watch_has_changed(const OrrWatch *watch, const char *path);
bool orr_watch_has_new_file(OrrWatch *watch);
void orr_watch_accept(OrrWatch *watch);
