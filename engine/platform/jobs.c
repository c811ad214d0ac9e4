#include "core/jobs.h"
#include "core/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MAX_WORKERS = 15 };

struct OrrJobs {
    pthread_mutex_t lock;
    pthread_cond_t wake, idle;
    pthread_t workers[MAX_WORKERS];
    int wanted, started;
    int busy; /* Workers inside the loop below, which must not change until they leave. */
    bool quit;
    OrrJobFunction *function;
    void *user;
    size_t count, grain;
    atomic_size_t next;
};

static void take_ranges(OrrJobs *jobs) {
    for (size_t begin; (begin = atomic_fetch_add(&jobs->next, jobs->grain)) < jobs->count;)
        jobs->function(jobs->user, begin, ORR_MIN(begin + jobs->grain, jobs->count));
}

static void *work(void *user) {
    OrrJobs *jobs = user;
    pthread_mutex_lock(&jobs->lock);
    while (!jobs->quit) {
        if (atomic_load(&jobs->next) >= jobs->count) {
            pthread_cond_wait(&jobs->wake, &jobs->lock);
            continue;
        }
        jobs->busy++;
        pthread_mutex_unlock(&jobs->lock);
        take_ranges(jobs);
        pthread_mutex_lock(&jobs->lock);
        if (--jobs->busy == 0)
            pthread_cond_signal(&jobs->idle);
    }
    pthread_mutex_unlock(&jobs->lock);
    return NULL;
}

OrrJobs *orr_jobs_create(int threads) {
    OrrJobs *jobs = orr_alloc(1, sizeof *jobs);
    jobs->wanted = ORR_MIN(threads - 1, MAX_WORKERS);
    pthread_mutex_init(&jobs->lock, NULL);
    pthread_cond_init(&jobs->wake, NULL);
    pthread_cond_init(&jobs->idle, NULL);
    return jobs;
}

void orr_jobs_destroy(OrrJobs *jobs) {
    if (!jobs)
        return;
    pthread_mutex_lock(&jobs->lock);
    jobs->quit = true;
    pthread_cond_broadcast(&jobs->wake);
    pthread_mutex_unlock(&jobs->lock);
    for (int i = 0; i < jobs->started; i++)
        pthread_join(jobs->workers[i], NULL);
    pthread_cond_destroy(&jobs->idle);
    pthread_cond_destroy(&jobs->wake);
    pthread_mutex_destroy(&jobs->lock);
    free(jobs);
}

int orr_jobs_threads(const OrrJobs *jobs) {
    return jobs ? jobs->wanted + 1 : 1;
}

void orr_jobs_for(OrrJobs *jobs, size_t count, size_t grain, OrrJobFunction *function, void *user) {
    if (!jobs || jobs->wanted == 0 || count <= grain) {
        if (count)
            function(user, 0, count);
        return;
    }
    pthread_mutex_lock(&jobs->lock);
    while (jobs->started < jobs->wanted) {
        if (pthread_create(&jobs->workers[jobs->started], NULL, work, jobs) == 0)
            jobs->started++;
        else
            jobs->wanted = jobs->started;
    }
    jobs->function = function;
    jobs->user = user;
    jobs->count = count;
    jobs->grain = grain;
    atomic_store(&jobs->next, 0);
    pthread_mutex_unlock(&jobs->lock);
    pthread_cond_broadcast(&jobs->wake);

    take_ranges(jobs);
    pthread_mutex_lock(&jobs->lock);
    while (jobs->busy)
        pthread_cond_wait(&jobs->idle, &jobs->lock);
    pthread_mutex_unlock(&jobs->lock);
}
