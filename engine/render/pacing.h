/* What a window draws, and when: a moving picture at the quality that keeps the frame rate, a still
 * one once at full quality, and then nothing. */
#pragma once
#include "render/governor.h"

/* Zeroed, it has drawn nothing. */
typedef struct OrrPacing {
    OrrGovernor governor;
    int shown_level;
    bool is_lacking; /* What is shown was drawn without something that is being made. */
    bool
        is_measurable; /* The last frame drew at the governor's level, so its time tells of that. */
    bool has_rested;   /* Since the last change. A slow frame is no rest. */
    bool is_still;     /* That rest has been long enough to spend time on the picture. */
    bool is_settling;  /* What is shown would gain by being drawn again. */
    double changed_at;
    int changes_in_a_row;
} OrrPacing;

enum { ORR_DRAW_NOTHING = -1 };

/* The level of quality to draw at now. `has_news` is whether something that it may have lacked has
 * been made. */
int orr_pacing_choose(OrrPacing *pacing, double now, bool has_changed, bool has_news);
