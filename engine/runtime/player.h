/* Runs an engine to its end: a fixed number of frames, or in real time. */
#pragma once
#include "runtime/stats.h"

typedef struct OrrPlayerDesc {
    int64_t frames; /* Negative: in real time, until told to stop. */
    double dt;      /* Of a frame that is not in real time. */
    bool has_window, has_console;
    bool is_paused; /* At the start. */
} OrrPlayerDesc;

/* False if drawing failed. */
bool orr_player_run(OrrEngine *engine, const OrrPlayerDesc *desc, OrrStats *stats, OrrError *err);
