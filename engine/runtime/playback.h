/* What the user has asked of the player, through the console or the window's keys. */
#pragma once
#include "core/base.h"

typedef struct OrrPlayback {
    bool is_paused, wants_quit;
    bool may_close;     /* The window was asked to close, and its edits have since been seen to. */
    int64_t steps_left; /* Frames to run at once, though paused. */
} OrrPlayback;
