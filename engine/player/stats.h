/* How long frames took. */
#pragma once
#include "runtime/engine.h"

enum { ORR_STATS_KEPT = 16384 }; /* The latest frames. */

typedef enum OrrTiming { ORR_TIMING_FRAME, ORR_TIMING_UPDATE, ORR_TIMING_RENDER } OrrTiming;

typedef struct OrrStats {
    size_t frames;
    size_t skipped_frames; /* Further ones, which were not drawn and so not timed. */
    float milliseconds[3][ORR_STATS_KEPT]; /* By OrrTiming. */
    float scales[ORR_STATS_KEPT];          /* At which the scene was drawn. */
} OrrStats;

void orr_stats_add(OrrStats *stats, double update_seconds, double render_seconds, float scale);
void orr_timings_sort(float *timings, size_t count); /* The shortest first. */
/* Writes them as JSON, with the engine's counts. It reorders the timings. */
bool orr_stats_write(OrrStats *stats, const OrrEngine *engine, const char *path, OrrError *err);
