#include "audio/mixer.h"
#include "audio/stream.h"
#include "core/map.h"
#include "core/sort.h"
#include "platform/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FASTEST 150        /* Metres a second. Anything faster has been teleported. */
#define DRIFT 0.5          /* Seconds that the speakers may be from the scene. */
#define SPEAKERS_AHEAD 0.8 /* Seconds that are queued, to outlast a slow frame. */
#define SPEAKERS_FADE 0.08

/* OpenAL moves a gain smoothly over each piece that it mixes. */
enum { LONGEST_PIECE = 1024, FADE_PIECE = 256, MOST_CHANNELS = 2 * ORR_MIXED_VOICES };

typedef struct Channel {
    OrrVoice voice; /* As it last was. */
    OrrStream stream;
    double began_at; /* Seconds into the sound. */
    double faded_at; /* When it was let go, or 0. */
    bool is_open, is_wanted;
} Channel;

struct OrrMixer {
    char *config;
    OrrOpenAl al;
    OrrError failure;
    ORR_ARRAY(Channel) channels;
    float listener[3];
    OrrMap places; /* By key: in `channels`, from 1. */
    OrrSortList loudest, spare;
};

OrrMixer *orr_mixer_create(const char *config) {
    OrrMixer *mixer = orr_alloc(1, sizeof *mixer);
    mixer->config = config ? orr_strdup(config) : NULL;
    return mixer;
}

static void close_stream(OrrMixer *mixer, Channel *channel) {
    if (channel->is_open)
        orr_stream_close(&channel->stream, &mixer->al);
    channel->is_open = false;
}

static void let_go(OrrMixer *mixer, Channel *channel) {
    if (channel->is_open)
        mixer->al.alSourcef(channel->stream.source, AL_GAIN, 0);
    channel->faded_at = orr_clock_now() + 1e-9;
}

/* Those that were let go by then. */
static void drop_faded(OrrMixer *mixer, double by) {
    size_t kept = 0;
    for (size_t i = 0; i < mixer->channels.count; i++) {
        Channel *channel = &mixer->channels.items[i];
        if (channel->faded_at && (!channel->is_open || channel->faded_at <= by))
            close_stream(mixer, channel);
        else
            mixer->channels.items[kept++] = *channel;
    }
    mixer->channels.count = kept;
}

void orr_mixer_destroy(OrrMixer *mixer) {
    if (!mixer)
        return;
    bool is_heard = false;
    if (mixer->al.context)
        mixer->al.alcSetThreadContext(mixer->al.context);
    for (size_t i = 0; i < mixer->channels.count; i++) {
        is_heard |= mixer->channels.items[i].is_open && !mixer->config;
        let_go(mixer, &mixer->channels.items[i]);
    }
    if (is_heard)
        orr_clock_sleep(SPEAKERS_FADE);
    drop_faded(mixer, INFINITY);
    orr_openal_close(&mixer->al);
    orr_map_free(&mixer->places);
    free(mixer->channels.items);
    free(mixer->loudest.items);
    free(mixer->spare.items);
    free(mixer->config);
    free(mixer);
}

static float distance_between(const float a[3], const float b[3]) {
    return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void velocity_between(const float from[3], const float to[3], double dt, float out[3]) {
    bool is_real = distance_between(from, to) < FASTEST * dt;
    for (int i = 0; i < 3; i++)
        out[i] = is_real ? (float)((to[i] - from[i]) / dt) : 0;
}

static void place_listener(OrrMixer *mixer, const OrrSoundscape *scape) {
    float position[3], velocity[3], axes[2][3];
    if (!orr_all_finite(scape->listener.rows[0], 12))
        return;
    orr_matrix_column(&scape->listener, 3, position);
    orr_matrix_direction(&scape->listener, (float[]){0, 0, -1}, axes[0]);
    orr_matrix_column(&scape->listener, 1, axes[1]);
    velocity_between(mixer->listener, position, scape->is_listener_moving ? scape->dt : 0,
                     velocity);
    memcpy(mixer->listener, position, sizeof position);
    mixer->al.alListenerfv(AL_POSITION, position);
    mixer->al.alListenerfv(AL_VELOCITY, velocity);
    mixer->al.alListenerfv(AL_ORIENTATION, axes[0]);
}

/* Seconds between two times in a sound, the short way round a loop. */
static double time_between(const OrrVoice *voice, double a, double b) {
    return fabs(voice->loops ? remainder(a - b, orr_clip_seconds(voice->sound)) : a - b);
}

/* The Doppler effect makes one in a place drift, as it should. */
static bool goes_on(const OrrMixer *mixer, const Channel *channel, const OrrVoice *voice) {
    const OrrVoice *last = &channel->voice;
    if (voice->sound != last->sound || voice->loops != last->loops ||
        !voice->radius != !last->radius ||
        time_between(voice, voice->from, last->to) >
            (voice->is_remote ? DRIFT * ORR_MAX(voice->pitch, 1) : 1e-6))
        return false;
    return mixer->config || voice->radius || !channel->is_open ||
           time_between(voice, voice->from,
                        channel->began_at + orr_stream_played(&channel->stream, &mixer->al)) <
               DRIFT * ORR_MAX(voice->pitch, 1);
}

static void begin(OrrMixer *mixer, const OrrVoice *voice) {
    const OrrOpenAl *al = &mixer->al;
    Channel channel = {*voice,
                       .began_at = voice->is_remote && voice->from < DRIFT ? 0 : voice->from};
    if (voice->loops)
        channel.began_at = fmod(channel.began_at, orr_clip_seconds(voice->sound));
    channel.is_open = channel.began_at < orr_clip_seconds(voice->sound) &&
                      orr_stream_open(&channel.stream, al, voice->sound, channel.began_at,
                                      voice->loops, voice->radius > 0);
    if (channel.is_open) {
        al->alSourcei(channel.stream.source, AL_DIRECT_CHANNELS_SOFT, !voice->radius);
        al->alSourcef(channel.stream.source, AL_MAX_GAIN, 100);
    }
    ORR_PUSH(mixer->channels, channel);
}

static void follow(OrrMixer *mixer, Channel *channel, const OrrVoice *voice, double dt) {
    const OrrOpenAl *al = &mixer->al;
    ALuint source = channel->stream.source;
    float velocity[3];
    velocity_between(channel->voice.position, voice->position, dt, velocity);
    channel->voice = *voice;
    channel->is_wanted = true;
    if (!channel->is_open)
        return;
    al->alSourcef(source, AL_GAIN, voice->volume);
    al->alSourcef(source, AL_PITCH, voice->pitch);
    if (voice->radius) {
        al->alSourcef(source, AL_REFERENCE_DISTANCE, voice->radius);
        al->alSourcefv(source, AL_POSITION, voice->position);
        al->alSourcefv(source, AL_VELOCITY, velocity);
    }
}

/* One that has ended counts least, unless it is still running out. */
static void rank_voices(OrrMixer *mixer, const OrrSoundscape *scape) {
    mixer->loudest.count = 0;
    for (size_t i = 0; i < scape->voices.count; i++) {
        const OrrVoice *voice = &scape->voices.items[i];
        uint64_t place = orr_map_get(&mixer->places, voice->key);
        bool is_over = !voice->loops && voice->from >= orr_clip_seconds(voice->sound) &&
                       (place ? !mixer->channels.items[place - 1].is_open : !voice->is_remote);
        float distance =
            voice->radius ? distance_between(voice->position, mixer->listener) / voice->radius : 0;
        float loudness = is_over ? 0 : voice->volume / fmaxf(distance, 1) * (place ? 1.5F : 1);
        ORR_PUSH(mixer->loudest, (OrrSortItem){orr_sort_key(-loudness), (uint32_t)i});
    }
    orr_sort(&mixer->loudest, &mixer->spare);
    mixer->loudest.count = ORR_MIN(mixer->loudest.count, ORR_MIXED_VOICES);
}

static bool take_up(OrrMixer *mixer, const OrrSoundscape *scape) {
    if (!mixer->al.context && !mixer->failure.code && scape->voices.count)
        orr_openal_open(&mixer->al, mixer->config, &mixer->failure);
    if (!mixer->al.context)
        return !mixer->failure.code;
    mixer->al.alcSetThreadContext(mixer->al.context);
    if (scape->dt > 0)
        place_listener(mixer, scape);
    orr_map_clear(&mixer->places);
    for (size_t i = 0; i < mixer->channels.count; i++) {
        mixer->channels.items[i].is_wanted = false;
        if (!mixer->channels.items[i].faded_at)
            *orr_map_at(&mixer->places, mixer->channels.items[i].voice.key) = i + 1;
    }
    rank_voices(mixer, scape);
    for (size_t i = 0; i < mixer->loudest.count; i++) {
        const OrrVoice *voice = &scape->voices.items[mixer->loudest.items[i].value];
        uint64_t place = orr_map_get(&mixer->places, voice->key);
        if (!place || !goes_on(mixer, &mixer->channels.items[place - 1], voice)) {
            if (mixer->channels.count == MOST_CHANNELS)
                continue;
            begin(mixer, voice);
            place = mixer->channels.count;
        }
        follow(mixer, &mixer->channels.items[place - 1], voice, scape->dt);
    }
    for (size_t i = 0; i < mixer->channels.count; i++)
        if (!mixer->channels.items[i].is_wanted && !mixer->channels.items[i].faded_at)
            let_go(mixer, &mixer->channels.items[i]);
    return true;
}

static void feed(OrrMixer *mixer, double seconds) {
    for (size_t i = 0; i < mixer->channels.count; i++) {
        Channel *channel = &mixer->channels.items[i];
        if (channel->is_open &&
            !orr_stream_feed(&channel->stream, &mixer->al, seconds * channel->voice.pitch))
            close_stream(mixer, channel);
    }
}

void orr_mixer_play(OrrMixer *mixer, const OrrSoundscape *scape, const OrrLog *log) {
    if (mixer->failure.code)
        return;
    if (!take_up(mixer, scape))
        orr_log(log, ORR_LOG_WARNING, "orrery: there will be no sound: %s", mixer->failure.message);
    feed(mixer, SPEAKERS_AHEAD);
    drop_faded(mixer, orr_clock_now() - SPEAKERS_FADE);
}

bool orr_mixer_begin_frame(OrrMixer *mixer, const OrrSoundscape *scape, OrrError *err) {
    return take_up(mixer, scape) ||
           ORR_FAIL(err, mixer->failure.code, "%s", mixer->failure.message);
}

void orr_mixer_render(OrrMixer *mixer, int16_t (*out)[2], size_t count) {
    if (!mixer->al.context)
        memset(out, 0, count * sizeof *out);
    for (size_t done = 0, piece; mixer->al.context && done < count; done += piece) {
        piece = LONGEST_PIECE;
        for (size_t i = 0; i < mixer->channels.count; i++)
            piece = mixer->channels.items[i].faded_at && mixer->channels.items[i].is_open
                        ? FADE_PIECE
                        : piece;
        piece = ORR_MIN(piece, count - done);
        feed(mixer,
             10.0 * LONGEST_PIECE / ORR_MIX_RATE); /* The Doppler effect may use that much. */
        mixer->al.alcRenderSamplesSOFT(mixer->al.device, out + done, (ALCsizei)piece);
        drop_faded(mixer, INFINITY);
    }
}
