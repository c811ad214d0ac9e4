/* A window's hold on the timeline: its keys, and the mouse on the bar. */
#pragma once
#include "runtime/bar.h"
#include "runtime/playback.h"

/* Zeroed, it is ready. */
typedef struct OrrControls {
    bool is_bar_shown;
    OrrBarPart held; /* Where the mouse went down, until every button is up again. */
    float scrubbed_x;
} OrrControls;

/* Acts on the events, and takes out of them what the mouse did on the bar. */
void orr_controls_apply(OrrControls *controls, OrrEngine *engine, OrrPlayback *playback,
                        OrrWindowEvents *events);
