/* The panel of frame times and of each script's cost. */
#pragma once
#include "editor/context/state.h"

typedef struct OrrProfiler OrrProfiler;

OrrProfiler *orr_profiler_create(OrrEditor *editor);
void orr_profiler_destroy(OrrProfiler *profile);

/* Its part of a pass in which it is on show. */
void orr_profiler_run(OrrProfiler *profile, OrrRect rect);
/* Call it once a frame, and as the editor closes. Scripts are measured only if it has been on show
 * since the last call. */
void orr_profiler_update(OrrProfiler *profile);
