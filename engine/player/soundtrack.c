#include "player/soundtrack.h"
#include "audio/clip.h"
#include "audio/mixer.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct OrrSoundtrack {
    const char *name;
    FILE *file;
    OrrMixer *mixer; /* From the first frame on. */
    double seconds;
    int64_t written; /* Frames of sound. */
    bool has_sound;
};

static bool fail(const OrrSoundtrack *track, OrrError *err) {
    return ORR_FAIL(err, ORR_ERROR_SYSTEM, "cannot write '%s': %s", track->name, strerror(errno));
}

static bool write_header(const OrrSoundtrack *track, uint64_t size) {
    uint8_t header[ORR_WAV_HEADER];
    orr_wav_header(header, 2, size);
    return fwrite(header, sizeof header, 1, track->file) == 1;
}

OrrSoundtrack *orr_soundtrack_create(const char *path, const char *name, OrrError *err) {
    OrrSoundtrack *track = orr_alloc(1, sizeof *track);
    track->name = name;
    if ((track->file = orr_file_open_to_write(path)) && write_header(track, UINT64_MAX))
        return track;
    fail(track, err);
    orr_soundtrack_destroy(track);
    return NULL;
}

bool orr_soundtrack_add(OrrSoundtrack *track, OrrEngine *engine, double dt, OrrError *err) {
    enum { PIECE = 4096 };
    const OrrSoundscape *scape = orr_engine_listen(engine);
    OrrPath config = {""};
    if (!track->mixer &&
        orr_path_join(&config, engine->simulation->roots.assets.text, "recording.conf"))
        track->mixer = orr_mixer_create(config.text);
    if (!track->mixer || !orr_mixer_begin_frame(track->mixer, scape, err))
        return ORR_FAIL_IN(err, "cannot mix the sound for '%s'", track->name);
    track->has_sound |= scape->voices.count > 0;
    for (int64_t end = llround((track->seconds += dt) * ORR_MIX_RATE); track->written < end;) {
        int16_t piece[PIECE][2];
        size_t count = (size_t)ORR_MIN(end - track->written, PIECE);
        orr_mixer_render(track->mixer, piece, count);
        if (fwrite(piece, sizeof *piece, count, track->file) != count)
            return fail(track, err);
        track->written += (int64_t)count;
    }
    return true;
}

bool orr_soundtrack_has_sound(const OrrSoundtrack *track) {
    return track->has_sound;
}

/* A pipe keeps the first header, which says that the length is not known. */
bool orr_soundtrack_finish(OrrSoundtrack *track, OrrError *err) {
    bool ok = fflush(track->file) == 0 && (fseek(track->file, 0, SEEK_SET) != 0 ||
                                           write_header(track, (uint64_t)track->written * 4));
    ok = fclose(track->file) == 0 && ok;
    track->file = NULL;
    return ok || fail(track, err);
}

void orr_soundtrack_destroy(OrrSoundtrack *track) {
    if (!track)
        return;
    if (track->file)
        fclose(track->file);
    orr_mixer_destroy(track->mixer);
    free(track);
}
