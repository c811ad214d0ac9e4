/* The program's use of the editor. Only editing.c differs in a build without one. */
#pragma once
#include "cli/options.h"
#include "player/player.h"

/* Fails if the command needs an editor and this build has none. */
bool orr_cli_check_editor(const OrrOptions *options, OrrError *err);
/* Any window has an editor to hand, though only `edit` starts with it open. */
bool orr_cli_add_editor(OrrEngine *engine, const OrrOptions *options, bool has_window,
                        const OrrStats *stats, OrrPlayerHooks *out, OrrError *err);
void orr_cli_remove_editor(const OrrPlayerHooks *editor);
/* With the panels, if they are open. */
bool orr_cli_save_screenshot(OrrEngine *engine, const OrrPlayerHooks *editor, const char *path,
                             OrrError *err);
