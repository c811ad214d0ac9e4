/* Mixes voices with OpenAL Soft, for the speakers or for a file. It opens nothing until the first
 * sound. It follows soundscapes by comparing, so a seek or a reload need tell it nothing. */
#pragma once
#include "audio/voices.h"
#include "core/log.h"

enum { ORR_MIXED_VOICES = 128 }; /* The loudest. */

typedef struct OrrMixer OrrMixer;

/* `config` is NULL for the speakers, and else OpenAL's settings for a mix that is the same
 * anywhere. */
OrrMixer *orr_mixer_create(const char *config);
void orr_mixer_destroy(OrrMixer *mixer);

/* For the speakers. With no device, it says so once. An empty soundscape fades everything out. */
void orr_mixer_play(OrrMixer *mixer, const OrrSoundscape *scape, const OrrLog *log);
/* For a file: takes up a frame's soundscape, which is then rendered in one piece or more. */
bool orr_mixer_begin_frame(OrrMixer *mixer, const OrrSoundscape *scape, OrrError *err);
void orr_mixer_render(OrrMixer *mixer, int16_t (*out)[2], size_t count);
