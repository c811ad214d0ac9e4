/* A pool of threads for loops. One thread at a time may give it work, and takes part in it. */
#pragma once
#include "core/base.h"

typedef struct OrrJobs OrrJobs;
typedef void OrrJobFunction(void *user, size_t begin, size_t end);

/* `threads` counts the caller. They start with the first large loop. */
OrrJobs *orr_jobs_create(int threads);
void orr_jobs_destroy(OrrJobs *jobs);
int orr_jobs_threads(const OrrJobs *jobs);

/* Calls `function` on ranges that cover [0, count), each starting at a multiple of `grain`, and
 * returns when all are done. With no pool, or at most one grain, it is one call on this thread. */
void orr_jobs_for(OrrJobs *jobs, size_t count, size_t grain, OrrJobFunction *function, void *user);
