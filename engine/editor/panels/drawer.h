/* The panel below the picture: the log with its console, and the frame times. */
#pragma once
#include "editor/context/panel_context.h"
#include "editor/panels/profiler.h"

typedef enum OrrTab { ORR_TAB_LOG, ORR_TAB_FRAME_TIMES, ORR_TAB_COUNT } OrrTab;

/* Zeroed is ready. */
typedef struct OrrDrawer {
    OrrTab tab;
    OrrScroll scroll;
    bool has_left_end; /* The user has scrolled back, so the log does not follow new lines. */
    char line[ORR_LONGEST_TYPED];
    OrrTextFocus focus; /* For the console, in the next pass. */
    OrrStrings history;
    size_t recalled; /* How far back in it the line is from; 0 for a new one. */
    OrrText scratch;
    OrrProfiler profile;
} OrrDrawer;

void orr_drawer_run(OrrDrawer *drawer, OrrPanelContext *context, OrrRect rect);
void orr_drawer_free(OrrDrawer *drawer, const OrrSimulation *simulation);
