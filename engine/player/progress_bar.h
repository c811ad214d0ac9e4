/* A bar on the terminal, which is drawn over itself. Where standard error is no terminal, there is
 * none. */
#pragma once

/* Zeroed, it is ready. */
typedef struct OrrProgress {
    int drawn_length;
    double drawn_at;
} OrrProgress;

/* `share` is from 0 to 1, or negative if the end is not known. Calls that come faster than an eye
 * could follow are ignored. */
void orr_progress_show(OrrProgress *progress, double share, const char *caption);
void orr_progress_erase(OrrProgress *progress);
