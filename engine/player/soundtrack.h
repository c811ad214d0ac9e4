/* A run's sound, as a WAV file of 48 kHz, 16-bit stereo. */
#pragma once
#include "runtime/engine.h"

typedef struct OrrSoundtrack OrrSoundtrack;

/* `name` is for messages, and must outlive it. */
OrrSoundtrack *orr_soundtrack_create(const char *path, const char *name, OrrError *err);
/* Adds so many seconds: the frame that has just run. */
bool orr_soundtrack_add(OrrSoundtrack *track, OrrEngine *engine, double dt, OrrError *err);
bool orr_soundtrack_has_sound(const OrrSoundtrack *track);
bool orr_soundtrack_finish(OrrSoundtrack *track, OrrError *err);
void orr_soundtrack_destroy(OrrSoundtrack *track);
