/* A project's saved data: a file for each name, in a folder of its own, or else memory alone. It is
 * outside the simulation. So that a rewind or a reload reads what the run read, it remembers what
 * each name held when the run began. */
#pragma once
#include "core/log.h"
#include "platform/files.h"

enum { ORR_MAX_SAVE_NAME = 64, ORR_MAX_SAVE_NAMES = 1000 };

#define ORR_MAX_SAVE_BYTES (16 * ORR_MB)   /* Of one. */
#define ORR_MAX_SAVES_BYTES (128 * ORR_MB) /* Of a project's. */

typedef struct OrrSave {
    char *name;
    OrrBytes bytes; /* Empty for none. */
    bool is_dirty;
} OrrSave;

typedef ORR_ARRAY(OrrSave) OrrSaves;

OrrSave *orr_saves_find(const OrrSaves *saves, const char *name);
OrrSave *orr_saves_put(OrrSaves *saves, const char *name, OrrBytes bytes); /* It copies both. */
void orr_saves_free(OrrSaves *saves);

/* Zeroed, but for `log`, it keeps everything in memory. */
typedef struct OrrSaveStore {
    const OrrLog *log;
    OrrPath folder;
    OrrSaves initial;         /* Those that this run has asked for. */
    OrrSaves previous;        /* The run before's. */
    OrrSaves latest;          /* What has been written. */
    OrrSaves pending;         /* What a scene that is ending is about to write. */
    const OrrSaves *next_run; /* What a replay file has for that, or NULL. */
    bool is_scene_ending;
    bool is_replaying; /* A run begins as the last did, and writes nothing. */
    bool has_failed;
    size_t turn;                /* In `latest`. */
    double credit, credited_at; /* Writes that the disk may yet be given at once. */
} OrrSaveStore;

/* Gives it the project's folder in `root`, or with NULL in the user's data folder. `project` is any
 * text that is the project's alone, and `label` is for whoever looks there. */
void orr_save_store_open(OrrSaveStore *store, const char *root, const char *label,
                         const char *project);
/* Writes what is waiting. False if any write has failed, which has been logged. */
bool orr_save_store_close(OrrSaveStore *store);

/* Around a set-up. */
void orr_save_store_begin_run(OrrSaveStore *store);
void orr_save_store_end_set_up(OrrSaveStore *store, bool has_worked);

/* What the name held as the run began. NULL if its file is there and cannot be read. */
OrrSave *orr_save_store_initial(OrrSaveStore *store, const char *name, OrrError *err);
/* Keeps the file of that under another name, says so, and empties it. */
void orr_save_store_set_aside(OrrSaveStore *store, OrrSave *initial, const char *cause);
/* A few writes go to the disk at once. More wait, to go at a slower pace. */
void orr_save_store_write(OrrSaveStore *store, const char *name, OrrBytes bytes);
void orr_save_store_poll(OrrSaveStore *store);
