/* Dynamic quality: chooses, by measured frame times, how much a window gives up to keep its rate.
 */
#pragma once
#include "core/base.h"

typedef struct OrrQuality {
    bool has_msaa; /* Or else FXAA, if the picture asks for MSAA. */
    int shadow_side;
    float max_taps; /* Of anisotropic filtering, where shaders do that. Soft shadows and blur follow
                       it. */
    float lod_error; /* In pixels. */
    float scale;     /* Of the scene's width and height. */
    float cost;      /* What such a picture is expected to take, in proportion. */
    bool is_all_in_focus;
} OrrQuality;

enum { ORR_QUALITY_LEVELS = 9, ORR_GOVERNOR_SAMPLES = 5 };
extern const OrrQuality orr_qualities[ORR_QUALITY_LEVELS]; /* From full quality down. */

/* Zeroed, it starts at full quality. */
typedef struct OrrGovernor {
    int level;
    float times[ORR_GOVERNOR_SAMPLES]; /* The latest at this level. */
    int count;
    double elapsed;   /* Seconds of frames at this level. */
    bool has_fallen;  /* To it. */
    bool is_at_limit; /* A step up has proved a little too slow. */
    bool has_verdict; /* It has found a level that the scene needs. */
    bool has_lens;    /* The caller sets it, for a picture with depth of field. */
    bool is_disturbed;
    float cost_before_climb; /* The scene's, when it last stepped up; 0 once that has held. */
    /* To go back to a level that did not hold, the scene must get cheaper, or this time must pass.
     */
    int barred_level;
    float barred_cost;
    double barred_for, back_off;
} OrrGovernor;

/* While shaders or levels of detail are made, frames share the processor, and may lack some of
 * their own work. It then bears with slower ones, and does not climb. */
void orr_governor_disturb(OrrGovernor *governor, bool is_disturbed);
/* Takes the seconds that a frame at its level spent on drawing, and those that it could have. */
void orr_governor_add(OrrGovernor *governor, float seconds, float budget);
