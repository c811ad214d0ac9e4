/* Shows how far a client has got with loading, in its window and on the terminal. Zeroed is new. */
#pragma once
#include "player/progress_bar.h"
#include "runtime/network.h"

typedef struct OrrLoading {
    OrrLoadPhase reported;
    OrrProgress progress;
} OrrLoading;

/* Call until, and once when, the engine has started. */
void orr_loading_report(OrrLoading *loading, const OrrEngine *engine);
/* Fills the engine's notices with a screen that hides the half-made scene. */
void orr_loading_build(OrrEngine *engine);
