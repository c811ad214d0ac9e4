/* Private to platform/. What each system's folder provides for the portable files here, beside the
 * functions of the other headers that it implements outright. */
#pragma once
#include "platform/process.h"

/* --- Files --- */

typedef enum OrrCreation { ORR_CREATED, ORR_ALREADY_THERE, ORR_NOT_CREATED } OrrCreation;

/* An empty file, with the permissions of `like`. The errors of these give the cause alone. */
OrrCreation orr_system_create_file(const char *path, const char *like, OrrError *err);
bool orr_system_create_folder(const char *path, OrrError *err);
bool orr_system_move(const char *from, const char *to, OrrError *err);
/* In any order, hidden ones too. */
void orr_system_list(const char *folder,
                     void (*visit)(void *user, const char *name, bool is_hidden), void *user);
/* Seconds since what is at the path was changed, or -1. */
double orr_system_age(const char *path);
void orr_system_touch(const char *path);
bool orr_system_is_locked(const char *path); /* So that it cannot be read. */

typedef enum OrrUserFolder { ORR_USER_CACHE, ORR_USER_DATA } OrrUserFolder;

bool orr_system_user_folder(OrrUserFolder which, OrrPath *out); /* That all programs share. */
/* The file of the program or the shared library that holds this code. */
bool orr_system_own_file(OrrPath *out);

/* --- News of folders. A system may give none, or only that something has happened. --- */

typedef struct OrrFolderEvents OrrFolderEvents;

typedef struct OrrFolderEvent {
    enum {
        ORR_EVENT_VAGUE,
        ORR_EVENT_FOLDER_LOST,
        ORR_EVENT_WRITING,
        ORR_EVENT_WRITTEN,
        ORR_EVENT_NAME
    } kind;
    int folder;       /* But for a vague one. */
    const char *name; /* For the last three. */
} OrrFolderEvent;

OrrFolderEvents *orr_folder_events_create(void);
void orr_folder_events_destroy(OrrFolderEvents *events);
/* A number for it, which two paths to one folder may share; or -1. */
int orr_folder_events_listen(OrrFolderEvents *events, const char *folder);
void orr_folder_events_ignore(OrrFolderEvents *events, int folder);
void orr_folder_events_read(OrrFolderEvents *events,
                            void (*handle)(void *user, const OrrFolderEvent *event), void *user);

/* --- Standard input --- */

bool orr_system_wait_for_input(int milliseconds);
/* Once there is some: how many bytes, 0 at the end, or -1 for none after all. */
ptrdiff_t orr_system_read_input(char *bytes, size_t size);

/* --- Other programs. One stands for all that it starts. --- */

typedef struct OrrProcess OrrProcess;

/* One that `is_fed` has an input, and its errors are kept. `limits` may be NULL. */
OrrProcess *orr_process_start(const char *const *argv, bool is_fed, const OrrConfinement *limits,
                              OrrError *err);
/* Waits a moment at most. Returns how much it took, or -1 if it reads no more. */
ptrdiff_t orr_process_feed(OrrProcess *process, const void *data, size_t size);
void orr_process_end_input(OrrProcess *process);
bool orr_process_has_ended(OrrProcess *process, bool *has_succeeded);
double orr_process_seconds(const OrrProcess *process); /* Of the processor's. */
void orr_process_kill(OrrProcess *process);
/* Once it has ended. Adds the start of its errors to `words`, which may be NULL. */
void orr_process_free(OrrProcess *process, OrrText *words);

/* --- Threads --- */

/* Calls `start`, so that the threads which that makes get no signals. */
void orr_system_without_signals(void (*start)(void *user), void *user);
