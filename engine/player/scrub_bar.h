/* The timeline's bar, along the bottom of a window. */
#pragma once
#include "runtime/engine.h"

typedef enum OrrScrubBarPart {
    ORR_BAR_NOTHING,
    ORR_BAR_PANEL, /* Includes the margin around it. */
    ORR_BAR_BUTTON,
    ORR_BAR_TRACK,
} OrrScrubBarPart;

OrrScrubBarPart orr_scrub_bar_part_at(const OrrEngine *engine, const float point[2]);
/* Whether the point is close enough to the bottom edge to call the bar up. */
bool orr_scrub_bar_is_called_by(const OrrEngine *engine, const float point[2]);
/* The frame that a place across the window stands for, kept within the range. */
int64_t orr_scrub_bar_frame_at(const OrrEngine *engine, OrrFrameRange recorded, float x);

/* Adds the bar to `engine->notices`. */
void orr_scrub_bar_build(OrrEngine *engine, const OrrTimelineSummary *summary, bool is_paused);
