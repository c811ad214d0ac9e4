/* All that is drawn around the picture. */
#pragma once
#include "editor/editor.h"
#include "editor/feed.h"

typedef struct OrrPanels OrrPanels;

/* Sets `editor->picture`, for a window of this many units. */
void orr_panels_lay_out(OrrEditor *editor, float width, float height);
/* Runs the panels' part of a pass. */
OrrClaims orr_panels_run(OrrEditor *editor);
