/* Running another program, never through a shell, and a private folder for it to work in. */
#pragma once
#include "core/text.h"
#include "platform/files.h"

/* Looks in the absolute folders of PATH alone, so that the current folder cannot supply it. */
bool orr_program_find(const char *name, OrrPath *out);

/* Runs argv[0], a path, with no input or output, and waits for it to end with any status. After
 * `seconds`, it and whatever it started are killed. */
bool orr_program_run(const char *const *argv, double seconds, OrrError *err);

/* A program that we feed. Ctrl+C in the terminal does not reach it. */
typedef struct OrrChild OrrChild;

OrrChild *orr_child_start(const char *const *argv, OrrError *err);
/* False if it has stopped reading. */
bool orr_child_write(OrrChild *child, const void *data, size_t size);
/* Ends its input, waits for it and frees it. Adds the start of its standard error to `words`, and
 * returns whether its status was 0. */
bool orr_child_finish(OrrChild *child, OrrText *words);

/* Makes an empty folder that only this user can enter. The caller removes it. */
bool orr_temporary_folder_create(OrrPath *out, OrrError *err);
void orr_temporary_folder_remove(const OrrPath *folder); /* With its contents; follows no link. */
