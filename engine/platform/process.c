/* Waiting for other programs. */
#include "platform/clock.h"
#include "platform/interrupt.h"
#include "platform/system.h"

#include <math.h>
#include <stdlib.h>

struct OrrChild {
    OrrProcess *process;
    double next_check; /* 0 before an interrupt. */
    double used;       /* Its processor time at the last check. */
    bool has_stalled;
};

/* Tells a program that hangs from one that is slow, once the user has asked to stop. */
static bool has_stalled(OrrChild *child) {
    const double least_work = 0.05; /* Seconds. A program that only waits still wakes at times. */
    if (!child->has_stalled && orr_interrupt_is_pending() && orr_clock_now() >= child->next_check) {
        double used = orr_process_seconds(child->process);
        child->has_stalled = child->next_check > 0 && fabs(used - child->used) < least_work;
        child->used = used;
        child->next_check = orr_clock_now() + ORR_STALL_SECONDS;
    }
    return child->has_stalled;
}

static OrrChildEnd wait_for_end(OrrChild *child, double seconds) {
    bool has_succeeded;
    for (double began = orr_clock_now(); !orr_process_has_ended(child->process, &has_succeeded);) {
        double taken = orr_clock_now() - began;
        if (taken > seconds || has_stalled(child)) {
            orr_process_kill(child->process);
            return ORR_CHILD_KILLED;
        }
        orr_clock_sleep(ORR_CLAMP(taken / 100, 0.0001, 0.005));
    }
    return has_succeeded ? ORR_CHILD_SUCCEEDED : ORR_CHILD_FAILED;
}

static bool run(OrrProcess *process, const char *name, double seconds, OrrError *err) {
    double began = orr_clock_now();
    if (!process)
        return false;
    OrrChildEnd end = wait_for_end(&(OrrChild){process}, seconds);
    orr_process_free(process, NULL);
    if (end == ORR_CHILD_KILLED)
        return ORR_FAIL(err, ORR_ERROR_TIMEOUT, "'%s' was stopped after %.0f s", name,
                        orr_clock_now() - began);
    return end == ORR_CHILD_SUCCEEDED || ORR_FAIL(err, ORR_ERROR_SYSTEM, "'%s' failed", name);
}

bool orr_program_run(const char *const *argv, double seconds, OrrError *err) {
    return run(orr_process_start(argv, false, NULL, err), argv[0], seconds, err);
}

bool orr_program_run_confined(const char *const *argv, const OrrConfinement *limits,
                              OrrError *err) {
    return run(orr_process_start(argv, false, limits, err), orr_path_name(argv[0]), limits->seconds,
               err);
}

OrrChild *orr_child_start(const char *const *argv, OrrError *err) {
    OrrProcess *process = orr_process_start(argv, true, NULL, err);
    OrrChild *child = process ? orr_alloc(1, sizeof *child) : NULL;
    if (child)
        child->process = process;
    return child;
}

bool orr_child_write(OrrChild *child, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ptrdiff_t count = orr_process_feed(child->process, (const char *)data + done, size - done);
        if (count < 0 || (count == 0 && has_stalled(child)))
            return false;
        done += (size_t)count;
    }
    return true;
}

OrrChildEnd orr_child_finish(OrrChild *child, OrrText *words) {
    orr_process_end_input(child->process);
    OrrChildEnd end = wait_for_end(child, INFINITY);
    orr_process_free(child->process, words);
    free(child);
    return end;
}
