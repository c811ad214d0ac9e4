#include "audio/clip.h"
#include "asset/load.h"
#include "platform/library.h"
#include "platform/streams.h"

#include <math.h>
#include <sndfile.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS(X) X(sf_open_virtual) X(sf_close) X(sf_seek) X(sf_readf_float) X(sf_strerror)
#define LOUDEST 16.0F

enum { MOST_DECODED = 10 * ORR_MIX_RATE, MOST_CHANNELS = 8, FASTEST_RATE = 384000, PIECE = 512 };

typedef struct OrrSoundFiles {
    FUNCTIONS(ORR_LIBRARY_MEMBER)
} OrrSoundFiles;

struct OrrClipReader {
    OrrAsset *sound;
    SNDFILE *file;
    sf_count_t byte, frame; /* The next of each. */
};

static sf_count_t get_length(void *reader) {
    return (sf_count_t)((OrrClipReader *)reader)->sound->bytes.size;
}

static sf_count_t seek(sf_count_t offset, int whence, void *user) {
    OrrClipReader *reader = user;
    sf_count_t length = get_length(reader), from = whence == SEEK_SET   ? 0
                                                   : whence == SEEK_CUR ? reader->byte
                                                                        : length;
    return reader->byte = from + ORR_CLAMP(offset, -from, length - from);
}

static sf_count_t read_bytes(void *out, sf_count_t count, void *user) {
    OrrClipReader *reader = user;
    count = ORR_CLAMP(count, 0, get_length(reader) - reader->byte);
    memcpy(out, reader->sound->bytes.data + reader->byte, (size_t)count);
    reader->byte += count;
    return count;
}

static sf_count_t tell(void *reader) {
    return ((OrrClipReader *)reader)->byte;
}

static bool open_file(OrrClipReader *reader, SF_INFO *info) {
    const OrrClip *clip = reader->sound->data;
    SF_VIRTUAL_IO io = {get_length, seek, read_bytes, NULL, tell};
    return (reader->file = clip->library->sf_open_virtual(&io, SFM_READ, info, reader));
}

/* Beyond the first two channels, each goes to both sides. Returns how many frames there were. */
static int64_t decode_frames(OrrClipReader *reader, int64_t count, float (*out)[2]) {
    const OrrClip *clip = reader->sound->data;
    float piece[PIECE * MOST_CHANNELS];
    int64_t done = 0;
    for (sf_count_t got = 1; got > 0 && done < count; done += got) {
        got = clip->library->sf_readf_float(reader->file, piece, ORR_MIN(count - done, PIECE));
        got = ORR_MAX(got, 0);
        for (sf_count_t i = 0; i < got; i++) {
            const float *frame = piece + i * clip->channels;
            for (int side = 0; side < 2; side++) {
                float sample = frame[ORR_MIN(side, clip->channels - 1)];
                for (int channel = 2; channel < clip->channels; channel++)
                    sample += frame[channel] / 2;
                out[done + i][side] = fabsf(sample) <= LOUDEST ? sample : 0;
            }
        }
    }
    reader->frame += done;
    return done;
}

static bool check_format(const SF_INFO *info, OrrError *err) {
    if (info->channels > MOST_CHANNELS || info->samplerate > FASTEST_RATE ||
        info->samplerate < 1000)
        return ORR_FAIL(err, ORR_ERROR_LIMIT,
                        "it has %d channels at %d Hz; the limits are %d, and 1000 to %d Hz",
                        info->channels, info->samplerate, MOST_CHANNELS, FASTEST_RATE);
    return true;
}

/* A file that was cut off, or written to a pipe, does not know its length. */
static int64_t count_frames(OrrClipReader *reader) {
    const int64_t most = (int64_t)3600 * ORR_MIX_RATE;
    float piece[PIECE][2];
    while (reader->frame < most && decode_frames(reader, PIECE, piece))
        continue;
    return reader->frame;
}

static bool has_its_end(OrrClipReader *reader) {
    const OrrClip *clip = reader->sound->data;
    float piece[PIECE][2];
    return clip->frames > 0 && clip->frames <= INT32_MAX * (int64_t)16 &&
           clip->library->sf_seek(reader->file, clip->frames - clip->rate / 4, SEEK_SET) >= 0 &&
           decode_frames(reader, 1, piece);
}

static bool decode_file(OrrAsset *asset, OrrBytes *file, size_t room, OrrError *err) {
    OrrClip *clip = asset->data = orr_alloc(1, sizeof *clip + sizeof(OrrSoundFiles));
    OrrClipReader reader = {asset};
    SF_INFO info = {0};
    clip->library = (OrrSoundFiles *)(clip + 1);
    asset->bytes = *file;
    asset->size = file->size;
    *file = (OrrBytes){0};
    if (!ORR_LIBRARY_BIND(clip->library, FUNCTIONS, "sndfile", 1, err))
        return false;
    if (!open_file(&reader, &info))
        return ORR_FAIL(err, ORR_ERROR_FORMAT, "it is no whole WAV, Ogg, FLAC or MP3 file (%s)",
                        clip->library->sf_strerror(NULL));
    *clip = (OrrClip){info.samplerate, info.channels, info.frames, .library = clip->library};
    bool ok = check_format(&info, err);
    if (ok && info.frames > 0 && info.frames <= MOST_DECODED) {
        ok = orr_asset_fits(asset->size += (size_t)info.frames * sizeof *clip->samples, room, err);
        clip->samples = ok ? orr_alloc((size_t)info.frames, sizeof *clip->samples) : NULL;
        clip->frames = ok ? decode_frames(&reader, info.frames, clip->samples) : 0;
    } else if (ok && !has_its_end(&reader)) {
        clip->library->sf_close(reader.file);
        reader = (OrrClipReader){asset};
        clip->frames = open_file(&reader, &(SF_INFO){0}) ? count_frames(&reader) : 0;
    }
    if (reader.file)
        clip->library->sf_close(reader.file);
    return ok && (clip->frames > 0 || ORR_FAIL(err, ORR_ERROR_FORMAT, "it has no samples"));
}

/* The MP3 decoder writes its doubts to standard error. */
static bool decode(OrrAsset *asset, OrrBytes *file, size_t room, OrrError *err) {
    int muted = orr_streams_mute_errors();
    bool ok = decode_file(asset, file, room, err);
    orr_streams_unmute_errors(muted);
    return ok;
}

static void free_clip(void *clip) {
    free(((OrrClip *)clip)->samples);
    free(clip);
}

const OrrAssetKind orr_sound_kind = {
    "sound",
    (const char *const[]){".wav", ".ogg", ".opus", ".flac", ".mp3", NULL},
    .decode = decode,
    .free_data = free_clip,
    .keeps_bytes = true,
    .stays_loaded = true};

void orr_wav_header(uint8_t out[ORR_WAV_HEADER], int channels, uint64_t data_size) {
    uint32_t size = (uint32_t)ORR_MIN(data_size, UINT32_MAX - ORR_WAV_HEADER),
             frame = 2 * (uint32_t)channels;
    const uint32_t words[] = {0,
                              size + 36,
                              0,
                              0,
                              16,
                              1 | (uint32_t)channels << 16,
                              ORR_MIX_RATE,
                              ORR_MIX_RATE * frame,
                              frame | 16U << 16,
                              0,
                              size};
    static const char tags[] = "RIFF....WAVEfmt ....................data....";
    for (int i = 0; i < ORR_WAV_HEADER; i++)
        out[i] = (uint8_t)(tags[i] == '.' ? words[i / 4] >> i % 4 * 8 : (uint32_t)tags[i]);
}

OrrClipReader *orr_clip_reader_create(OrrAsset *sound) {
    OrrClipReader *reader = orr_alloc(1, sizeof *reader);
    reader->sound = orr_asset_retain(sound);
    return reader;
}

void orr_clip_reader_destroy(OrrClipReader *reader) {
    if (reader->file)
        ((const OrrClip *)reader->sound->data)->library->sf_close(reader->file);
    orr_asset_release(reader->sound);
    free(reader);
}

void orr_clip_read(OrrClipReader *reader, int64_t first, int64_t count, float (*out)[2]) {
    const OrrClip *clip = reader->sound->data;
    if (clip->samples) {
        memcpy(out, clip->samples + first, (size_t)count * sizeof *out);
        return;
    }
    memset(out, 0, (size_t)count * sizeof *out);
    int muted = orr_streams_mute_errors();
    if (!reader->file && !reader->byte)
        open_file(reader, &(SF_INFO){0});
    if (reader->file && reader->frame != first)
        reader->frame = clip->library->sf_seek(reader->file, first, SEEK_SET);
    if (reader->file && reader->frame == first)
        decode_frames(reader, count, out);
    orr_streams_unmute_errors(muted);
}
