/* What the user has asked of the player, through the console or the window's keys. */
#pragma once
#include "player/console_input.h"

typedef struct OrrPlayerState {
    bool is_paused, wants_quit;
    bool may_close;     /* The user asked to leave the scene, and has since seen to its edits. */
    int64_t steps_left; /* Frames to run at once, though paused. */
    OrrConsoleInput input;
} OrrPlayerState;
