/* What the editor does in the picture: selecting, the handles, and looking around. */
#pragma once
#include "editor/context/state.h"
#include "editor/widgets/input_feed.h"

typedef struct OrrViewport OrrViewport;

OrrViewport *orr_viewport_create(OrrEditor *editor);
void orr_viewport_destroy(OrrViewport *viewport);

/* Its part of a pass. `claims` says what the panels have taken, and gains what it takes. */
void orr_viewport_run(OrrViewport *viewport, OrrInputCapture *claims);
/* Puts back what a drag has changed, if one is under way. */
void orr_viewport_abandon(OrrViewport *viewport);
/* Draws the engine's picture, with the outline and from the editor's view. It is not for saving. */
bool orr_viewport_draw(OrrViewport *viewport, OrrError *err);
