/* The panel of frame times and of each script's cost. */
#pragma once
#include "editor/context/state.h"
#include "script/profiler.h"

/* Zeroed is ready. It must not move once it has been on show. */
typedef struct OrrProfiler {
    bool was_shown;
    OrrCosts costs;
    double averaged_at;
    ORR_ARRAY(struct OrrProfilerRow) rows; /* The dearest first. */
    float first_row;                       /* How far it is scrolled. */
} OrrProfiler;

/* Its part of a pass in which it is on show. */
void orr_profiler_run(OrrProfiler *profile, const OrrEditor *editor, OrrRect rect);
/* Call it once a frame, and as the editor closes. Scripts are measured only if it has been on show
 * since the last call. */
void orr_profiler_update(OrrProfiler *profile, const OrrSimulation *simulation);
void orr_profiler_free(OrrProfiler *profile, const OrrSimulation *simulation);
