#include "platform/worker.h"
#include "core/memory.h"
#include "platform/system.h"

#include <pthread.h>
#include <stdlib.h>

struct OrrWorker {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    ORR_ARRAY(OrrTask) tasks;
    size_t run, collected; /* So many of them have been. */
    bool has_thread, must_quit;
    OrrTask last;
};

static void *work(void *user) {
    OrrWorker *worker = user;
    pthread_mutex_lock(&worker->lock);
    while (!worker->must_quit) {
        if (worker->run == worker->tasks.count) {
            pthread_cond_wait(&worker->wake, &worker->lock);
            continue;
        }
        OrrTask task = worker->tasks.items[worker->run];
        pthread_mutex_unlock(&worker->lock);
        task.run(task.user);
        pthread_mutex_lock(&worker->lock);
        worker->run++;
    }
    pthread_mutex_unlock(&worker->lock);
    if (worker->last.run)
        worker->last.run(worker->last.user);
    return NULL;
}

static void start(void *user) {
    OrrWorker *worker = user;
    worker->has_thread = pthread_create(&worker->thread, NULL, work, worker) == 0;
}

OrrWorker *orr_worker_create(void) {
    OrrWorker *worker = orr_alloc(1, sizeof *worker);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->wake, NULL);
    orr_system_without_signals(start, worker); /* They are for the thread that runs scripts. */
    if (worker->has_thread)
        return worker;
    free(worker);
    return NULL;
}

void orr_worker_destroy(OrrWorker *worker, OrrTask last) {
    if (!worker)
        return;
    pthread_mutex_lock(&worker->lock);
    worker->must_quit = true;
    worker->last = last;
    pthread_cond_signal(&worker->wake);
    pthread_mutex_unlock(&worker->lock);
    pthread_join(worker->thread, NULL);
    for (size_t i = worker->collected; i < worker->tasks.count; i++)
        if (worker->tasks.items[i].finish)
            worker->tasks.items[i].finish(worker->tasks.items[i].user, i < worker->run);
    pthread_cond_destroy(&worker->wake);
    pthread_mutex_destroy(&worker->lock);
    free(worker->tasks.items);
    free(worker);
}

void orr_worker_add(OrrWorker *worker, OrrTask task) {
    pthread_mutex_lock(&worker->lock);
    if (orr_worker_is_idle(worker))
        worker->tasks.count = worker->run = worker->collected = 0;
    ORR_PUSH(worker->tasks, task);
    pthread_cond_signal(&worker->wake);
    pthread_mutex_unlock(&worker->lock);
}

bool orr_worker_collect(OrrWorker *worker) {
    pthread_mutex_lock(&worker->lock);
    size_t run = worker->run;
    pthread_mutex_unlock(&worker->lock);
    bool has_any = worker->collected < run;
    while (worker->collected < run) {
        OrrTask task = worker->tasks.items[worker->collected++];
        if (task.finish)
            task.finish(task.user, true);
    }
    return has_any;
}

bool orr_worker_is_idle(const OrrWorker *worker) {
    return worker->collected == worker->tasks.count;
}
