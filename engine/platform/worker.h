/* A background thread that runs tasks one after another. One thread gives it all its calls. */
#pragma once
#include "core/base.h"

typedef struct OrrWorker OrrWorker;

typedef struct OrrTask {
    void (*run)(void *user);                  /* On the worker. */
    void (*finish)(void *user, bool has_run); /* Later, on the caller's thread. May be NULL. */
    void *user;
} OrrTask;

/* NULL if the system has no thread to give. */
OrrWorker *orr_worker_create(void);
/* Waits for the task that is running, drops the others, and then runs `last`, if that has a `run`.
 */
void orr_worker_destroy(OrrWorker *worker, OrrTask last);
void orr_worker_add(OrrWorker *worker, OrrTask task);
/* Finishes the tasks that have run. Returns whether there were any. */
bool orr_worker_collect(OrrWorker *worker);
bool orr_worker_is_idle(const OrrWorker *worker); /* Every task has been collected. */
