/* A window's hold on the timeline: its keys, and the mouse on the bar. */
#pragma once
#include "player/scrub_bar.h"
#include "player/state.h"

/* Zeroed, it is ready. */
typedef struct OrrTimelineControls {
    bool is_bar_shown;
    bool is_bar_banned;   /* Something else shows the timeline, or lies where the bar would. */
    OrrScrubBarPart held; /* Where the mouse went down, until every button is up again. */
    float scrubbed_x;
} OrrTimelineControls;

/* Pauses at the frame or, if it cannot be reached, at the nearest that can in the direction of
 * travel. The engine must have a timeline. */
void orr_controls_go_to(OrrEngine *engine, OrrPlayerState *playback, int64_t frame);
void orr_controls_toggle_pause(OrrPlayerState *playback);

/* Acts on the events, and takes out of them what the mouse did on the bar. */
void orr_controls_apply(OrrTimelineControls *controls, OrrEngine *engine, OrrPlayerState *playback,
                        OrrWindowEvents *events);
