/* Sound files, through libsndfile. A short one is decoded when it is loaded, and a long one is
 * streamed: decoded from its bytes as it plays. */
#pragma once
#include "asset/asset.h"

enum { ORR_MIX_RATE = 48000, ORR_WAV_HEADER = 44 };

extern const OrrAssetKind orr_sound_kind; /* data: an OrrClip */

typedef struct OrrClip {
    int rate, channels;
    int64_t frames;
    float (*samples)[2]; /* NULL if it is streamed. */
    struct OrrSoundFiles *library;
} OrrClip;

static inline double orr_clip_seconds(const OrrAsset *sound) {
    const OrrClip *clip = sound->data;
    return (double)clip->frames / clip->rate;
}

/* Of 16-bit samples at ORR_MIX_RATE. */
void orr_wav_header(uint8_t out[ORR_WAV_HEADER], int channels, uint64_t data_size);

typedef struct OrrClipReader OrrClipReader;

OrrClipReader *orr_clip_reader_create(OrrAsset *sound); /* It retains that. */
void orr_clip_reader_destroy(OrrClipReader *reader);
/* As left and right. What a damaged file lacks is silence. */
void orr_clip_read(OrrClipReader *reader, int64_t first, int64_t count, float (*out)[2]);
