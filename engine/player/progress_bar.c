#include "player/progress_bar.h"
#include "platform/clock.h"
#include "platform/line_reader.h"

#include <stdio.h>
#include <string.h>

enum { BAR_WIDTH = 30 };
#define PERIOD 0.1

void orr_progress_show(OrrProgress *progress, double share, const char *caption) {
    if ((progress->drawn_length && orr_clock_now() - progress->drawn_at < PERIOD) ||
        !orr_errors_go_to_terminal())
        return;
    orr_progress_erase(progress);
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', (size_t)(ORR_CLAMP(share, 0, 1) * BAR_WIDTH));
    progress->drawn_length = share < 0 ? fprintf(stderr, "%s", caption)
                                       : fprintf(stderr, "[%-*s] %s", BAR_WIDTH, bar, caption);
    fflush(stderr);
    progress->drawn_at = orr_clock_now();
}

void orr_progress_erase(OrrProgress *progress) {
    if (progress->drawn_length > 0) {
        fprintf(stderr, "\r%*s\r", progress->drawn_length, "");
        fflush(stderr);
    }
    progress->drawn_length = 0;
}
