/* Private to audio/. One voice's samples, as they are queued for an OpenAL source. Its start, its
 * end and the seam of its loop are smoothed, so that none clicks. */
#pragma once
#include "audio/clip.h"
#include "audio/openal.h"

enum { ORR_STREAM_BUFFERS = 8 };

typedef struct OrrStream {
    ALuint source, buffers[ORR_STREAM_BUFFERS];
    int first, queued;                   /* The buffers are a ring. */
    int64_t lengths[ORR_STREAM_BUFFERS]; /* In frames. */
    OrrClipReader *reader;
    const OrrClip *clip;
    int64_t next;          /* The frame to be queued. */
    int64_t fed, finished; /* Frames that have been queued, and played, since it began. */
    float last[2][2];      /* The last two that were read. */
    float seam[2];         /* What the loop's start is lifted by. */
    bool loops, is_mono;
} OrrStream;

/* False if OpenAL has no source to give. */
bool orr_stream_open(OrrStream *stream, const OrrOpenAl *al, OrrAsset *sound, double from,
                     bool loops, bool is_mono);
void orr_stream_close(OrrStream *stream, const OrrOpenAl *al);
/* Keeps so many seconds of it queued, and playing. False once it has all been played. */
bool orr_stream_feed(OrrStream *stream, const OrrOpenAl *al, double seconds);
double orr_stream_played(const OrrStream *stream, const OrrOpenAl *al); /* Seconds. */
