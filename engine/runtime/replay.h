/* Replays: running an engine's input again, and keeping it in a file. All need a timeline. */
#pragma once
#include "runtime/engine.h"
#include "runtime/timeline/replay_file.h"

/* Starts again under the present files, and runs the recorded input up to the present frame. */
bool orr_engine_replay(OrrEngine *engine, OrrError *err);

/* Makes the replay the future of a scene that has just been set up, and warns of files that are not
 * as it had them. It must outlive the engine's frames. */
void orr_engine_play(OrrEngine *engine, OrrReplay *replay);
/* Drops the recorded future, with the rest of any replay, so that fresh input counts. */
void orr_engine_take_over(OrrEngine *engine);
/* The first is for after a restart, and the second tells whether the replay has one now. */
void orr_engine_play_next_run(OrrEngine *engine);
bool orr_engine_is_due_to_restart(OrrEngine *engine);

/* From now on the file has every frame before that runs, so it outlasts a crash. */
void orr_replay_saving_begin(OrrEngine *engine, const char *path);
/* False if the file could not be written, which has been logged. */
bool orr_replay_saving_end(OrrEngine *engine);
/* The timeline's hooks. */
void orr_replay_saving_note_frame(void *user); /* `user` is the engine. */
void orr_replay_saving_note_reset(void *user);
