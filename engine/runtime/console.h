/* Commands and lines of Lua from standard input. */
#pragma once
#include "platform/lines.h"
#include "runtime/engine.h"
#include "runtime/playback.h"

/* Runs the next line, if one has come, and logs whatever is wrong with it. A `:step` is only asked
 * for: the caller runs its frames before it calls again. */
OrrLineStatus orr_console_run_next(OrrLineReader *reader, OrrEngine *engine, OrrPlayback *playback);
