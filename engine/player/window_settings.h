/* Makes the window follow a scene's Window settings. */
#pragma once
#include "runtime/engine.h"

/* Zeroed is new. */
typedef struct OrrWindowFollower {
    bool is_locked;
    bool is_freed; /* By Escape, from a script that keeps locking it. A click gives it back. */
} OrrWindowFollower;

/* The mouse is locked only while `is_playing`. */
void orr_window_follow(OrrWindowFollower *follower, OrrEngine *engine, const OrrInput *input,
                       bool is_playing);
