/* All that is drawn around the picture, and its layout. */
#pragma once
#include "editor/editor.h"
#include "editor/widgets/input_feed.h"

typedef struct OrrPanels OrrPanels;

OrrPanels *orr_panels_create(OrrEditor *editor);
void orr_panels_destroy(OrrPanels *panels);

/* Returns the picture's place, in a window of this many units. */
OrrRect orr_panels_lay_out(OrrPanels *panels, float width, float height);

/* A whole pass, with the viewport's part of it. */
OrrInputCapture orr_panels_run(OrrPanels *panels);
/* A whole pass while the editor is closed, which shows the tweaks alone. */
OrrInputCapture orr_panels_run_closed(OrrPanels *panels);

/* Sets the mouse's cursor, and keeps the frame times. Once a frame, and as the editor closes. */
void orr_panels_update(OrrPanels *panels);
/* Drops a drag, a typed text and an unanswered question, as the editor closes. */
void orr_panels_abandon(OrrPanels *panels);
void orr_panels_ask_about_closing(OrrPanels *panels);
