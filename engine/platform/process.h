/* Running another program, never through a shell, and a private folder for it to work in.
 *
 * Ctrl+C in the terminal does not reach such a program, so that it can finish its work. It has
 * stalled if, with an interrupt pending, it then does no work for ORR_STALL_SECONDS. */
#pragma once
#include "core/text.h"
#include "platform/files.h"

enum { ORR_STALL_SECONDS = 3 };

/* Looks in the absolute folders of PATH alone, so that the current folder cannot supply it. */
bool orr_program_find(const char *name, OrrPath *out);

/* Runs argv[0], a path, with no input or output. True if it ends with status 0. After `seconds`, or
 * if it has stalled, it and whatever it started are killed, and the error is ORR_ERROR_TIMEOUT. */
bool orr_program_run(const char *const *argv, double seconds, OrrError *err);

/* Starts a program of the user's, found as a shell would, and leaves it to itself. It shares our
 * terminal. */
bool orr_program_launch(const char *const *argv, OrrError *err);

/* A program that we feed. */
typedef struct OrrChild OrrChild;
typedef enum OrrChildEnd { ORR_CHILD_SUCCEEDED, ORR_CHILD_FAILED, ORR_CHILD_KILLED } OrrChildEnd;

OrrChild *orr_child_start(const char *const *argv, OrrError *err);
/* False if it has stopped reading, or has stalled. */
bool orr_child_write(OrrChild *child, const void *data, size_t size);
/* Ends its input, waits for it and frees it; it is killed if it has stalled. Adds the start of its
 * standard error to `words`. */
OrrChildEnd orr_child_finish(OrrChild *child, OrrText *words);

/* Makes an empty folder that only this user can enter. The caller removes it. */
bool orr_temporary_folder_create(OrrPath *out, OrrError *err);
void orr_temporary_folder_remove(const OrrPath *folder); /* With its contents; follows no link. */

size_t orr_own_memory(void); /* The bytes that this process has in use. */

/* Blanks one of main's arguments, wherever another process could read it. */
void orr_argument_erase(char *argument);
/* So that no child gets it. */
void orr_environment_remove(const char *name);
void orr_environment_set(const char *name, const char *value);

typedef struct OrrConfinement {
    const char *folder; /* Private. What it prints goes to the file "log" there. */
    double seconds;
    size_t memory, file_size; /* Bytes. */
} OrrConfinement;

/* As orr_program_run, for a program that a bad file could lead astray. Where the system can see to
 * it, it reads nothing but that folder and what programs need to start, and writes only temporary
 * files. */
bool orr_program_run_confined(const char *const *argv, const OrrConfinement *limits, OrrError *err);
