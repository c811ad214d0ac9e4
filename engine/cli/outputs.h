/* The files that a run leaves: its video, its screenshot and its figures. */
#pragma once
#include "cli/options.h"
#include "player/player.h"

/* So that a long run does not end by finding that it has nowhere to write. `*film` is NULL unless
 * the run is recorded. */
bool orr_outputs_open(const OrrOptions *options, OrrRecorder **film, OrrError *err);
/* Whether they would replace what they must not. `assets` is NULL before there is a scene. */
bool orr_outputs_check(const OrrOptions *options, const OrrAssets *assets, OrrError *err);
/* Those that describe the last frame. */
bool orr_outputs_write(const OrrOptions *options, OrrEngine *engine, const OrrPlayerHooks *editor,
                       OrrStats *stats, OrrError *err);
/* Keeps what was filmed, however the run ended. Takes its exit status, and returns the final one.
 */
int orr_outputs_close(const OrrOptions *options, OrrRecorder *film, int status);
