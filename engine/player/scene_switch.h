/* Leaving a window's scene for another: a file that is dropped on it, or the gallery. */
#pragma once
#include "runtime/help_overlay.h"

typedef enum OrrDestination { ORR_TO_NOWHERE, ORR_TO_GALLERY, ORR_TO_SCENE } OrrDestination;

/* Zeroed, no one has asked to leave. */
typedef struct OrrSceneSwitch {
    OrrDestination to;
    OrrPath scene;
} OrrSceneSwitch;

/* Notes where the user has asked to go, and then asks the window to close, so that whatever guards
 * unsaved work against closing guards it against this too. The guide says which ways are open, and
 * is told of a drop that cannot be opened. */
void orr_scene_switch_take(OrrSceneSwitch *departure, OrrHelpOverlay *help,
                           OrrWindowEvents *events);
