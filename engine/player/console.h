/* Commands and lines of Lua from standard input. */
#pragma once
#include "platform/line_reader.h"
#include "player/state.h"
#include "runtime/engine.h"

/* Runs a line, and logs whatever is wrong with it. A NUL follows it. */
void orr_console_run(OrrEngine *engine, OrrPlayerState *playback, const char *line, size_t length);
/* Runs the next line, if one has come, and logs whatever is wrong with it. A `:step` is only asked
 * for: the caller runs its frames before it calls again. */
OrrLineStatus orr_console_run_next(OrrLineReader *reader, OrrEngine *engine,
                                   OrrPlayerState *playback);
