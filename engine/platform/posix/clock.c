#include "platform/clock.h"

#include <time.h>

double orr_clock_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void orr_clock_sleep(double seconds) {
    if (seconds <= 0)
        return;
    struct timespec span = {.tv_sec = (time_t)seconds};
    span.tv_nsec = (long)((seconds - (double)span.tv_sec) * 1e9);
    nanosleep(&span, NULL);
}

void orr_clock_stamp(char out[32]) {
    strftime(out, 32, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
}
