/* The editor: panels around the picture of a running scene. */
#pragma once
#include "editor/context/state.h"

/* It starts closed, keeping the engine's log for its own. Destroy it before the engine. */
OrrEditor *orr_editor_create(OrrEngine *engine, const OrrStats *stats, bool has_window);
void orr_editor_destroy(OrrEditor *editor);
bool orr_editor_open(OrrEditor *editor, OrrError *err);
OrrPlayerHooks orr_editor_hooks(OrrEditor *editor);
/* Writes the picture with the panels around it as a PNG file. */
bool orr_editor_save_screen(OrrEditor *editor, const char *path, OrrError *err);
