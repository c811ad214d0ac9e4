#include "audio/stream.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RAMP_SECONDS 0.003

bool orr_stream_open(OrrStream *stream, const OrrOpenAl *al, OrrAsset *sound, double from,
                     bool loops, bool is_mono) {
    const OrrClip *clip = sound->data;
    *stream = (OrrStream){.clip = clip,
                          .next = llround(ORR_CLAMP(from, 0, orr_clip_seconds(sound)) * clip->rate),
                          .loops = loops,
                          .is_mono = is_mono};
    al->alGenSources(1, &stream->source);
    if (!stream->source)
        return false;
    al->alGenBuffers(ORR_STREAM_BUFFERS, stream->buffers);
    stream->reader = orr_clip_reader_create(sound);
    return true;
}

void orr_stream_close(OrrStream *stream, const OrrOpenAl *al) {
    al->alSourceStop(stream->source);
    al->alDeleteSources(1, &stream->source);
    al->alDeleteBuffers(ORR_STREAM_BUFFERS, stream->buffers);
    orr_clip_reader_destroy(stream->reader);
}

static float ramp_at(int64_t frame, int64_t length) {
    float x = (float)ORR_MIN(frame, length) / (float)length;
    return x * x * (3 - 2 * x);
}

/* A loop starts from where its end was heading, and soon comes back to its own samples. So one that
 * is seamless stays as it is. */
static void smooth(OrrStream *stream, float (*frames)[2], int64_t count) {
    const OrrClip *clip = stream->clip;
    int64_t ramp = ORR_MAX(ORR_MIN((int64_t)(RAMP_SECONDS * clip->rate), clip->frames / 4), 1);
    for (int side = 0; side < 2 && !stream->next && stream->fed && count > 1; side++) {
        float slopes =
            stream->last[1][side] - stream->last[0][side] + frames[1][side] - frames[0][side];
        stream->seam[side] = stream->last[1][side] + slopes / 2 - frames[0][side];
    }
    for (int64_t i = ORR_MAX(count - 2, 0); i < count; i++) {
        memcpy(stream->last[0], stream->last[1], sizeof stream->last[0]);
        memcpy(stream->last[1], frames[i], sizeof stream->last[1]);
    }
    for (int64_t i = 0; i < count; i++) {
        int64_t at = stream->next + i, left = stream->loops ? ramp : clip->frames - 1 - at;
        int64_t edge = ORR_MIN(stream->fed + i, left);
        for (int side = 0; side < 2 && (at < ramp || edge < ramp); side++)
            frames[i][side] = (frames[i][side] + stream->seam[side] * (1 - ramp_at(at, ramp))) *
                              ramp_at(edge, ramp);
    }
}

static void queue(OrrStream *stream, const OrrOpenAl *al, int64_t wanted) {
    const OrrClip *clip = stream->clip;
    float(*frames)[2] = orr_alloc((size_t)wanted, sizeof *frames), *mono = frames[0];
    int64_t count = 0;
    while (count < wanted && (stream->loops || stream->next < clip->frames)) {
        stream->next %= clip->frames;
        int64_t part = ORR_MIN(wanted - count, clip->frames - stream->next);
        orr_clip_read(stream->reader, stream->next, part, frames + count);
        smooth(stream, frames + count, part);
        stream->next += part;
        stream->fed += part;
        count += part;
    }
    for (int64_t i = 0; stream->is_mono && i < count; i++)
        mono[i] = (frames[i][0] + frames[i][1]) / 2;
    int place = (stream->first + stream->queued++) % ORR_STREAM_BUFFERS;
    stream->lengths[place] = count;
    al->alBufferData(stream->buffers[place],
                     stream->is_mono ? AL_FORMAT_MONO_FLOAT32 : AL_FORMAT_STEREO_FLOAT32, frames,
                     (ALsizei)((size_t)count * sizeof *frames >> stream->is_mono), clip->rate);
    al->alSourceQueueBuffers(stream->source, 1, &stream->buffers[place]);
    free(frames);
}

bool orr_stream_feed(OrrStream *stream, const OrrOpenAl *al, double seconds) {
    const OrrClip *clip = stream->clip;
    ALint state = 0, processed = 0;
    al->alGetSourcei(stream->source, AL_SOURCE_STATE, &state);
    al->alGetSourcei(stream->source, AL_BUFFERS_PROCESSED, &processed);
    for (; processed > 0 && stream->queued; processed--, stream->queued--) {
        al->alSourceUnqueueBuffers(stream->source, 1, &(ALuint){0});
        stream->finished += stream->lengths[stream->first];
        stream->first = (stream->first + 1) % ORR_STREAM_BUFFERS;
    }
    int64_t ahead = (int64_t)(seconds * clip->rate) + 256;
    while (stream->queued < ORR_STREAM_BUFFERS && (stream->loops || stream->next < clip->frames) &&
           stream->fed - stream->finished - (stream->queued ? stream->lengths[stream->first] : 0) <
               ahead)
        queue(stream, al, ahead / 2);
    if (state != AL_PLAYING && stream->queued)
        al->alSourcePlay(stream->source);
    return stream->queued;
}

double orr_stream_played(const OrrStream *stream, const OrrOpenAl *al) {
    ALint offset = 0;
    al->alGetSourcei(stream->source, AL_SAMPLE_OFFSET, &offset);
    return (double)(stream->finished + offset) / stream->clip->rate;
}
