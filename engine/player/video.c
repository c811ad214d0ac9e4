#include "player/video.h"
#include "asset/asset.h"
#include "core/log.h"
#include "platform/process.h"
#include "player/output_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIAL_SECONDS = 20 };

/* What every player takes: even sides, 4:2:0, and colours that say what they are. ffmpeg takes the
 * tags from the frames since 7.1, and from the options before that. */
static const char film_filters[] =
    "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
static const char *const film_options[] = {"-vf",        film_filters,       "-colorspace",
                                           "bt709",      "-color_primaries", "bt709",
                                           "-color_trc", "iec61966-2-1",     NULL};
static const char *const gif_options[] = {
    "-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:diff_mode=rectangle", NULL};

/* An encoder, and its own way to ask for a constant, high quality. Lists have the best first. */
typedef struct Codec {
    const char *name, *options[5];
} Codec;

static const Codec mpeg_codecs[] = {{"libx264", {"-crf", "18"}},
                                    {"libopenh264", {"-qmin", "16", "-qmax", "16"}},
                                    {"mpeg4", {"-q:v", "2"}},
                                    {0}};
static const Codec webm_codecs[] = {{"libvpx-vp9", {"-crf", "18", "-b:v", "0"}},
                                    {"libsvtav1", {"-crf", "18"}},
                                    {"libaom-av1", {"-crf", "18", "-b:v", "0"}},
                                    {"libvpx", {"-crf", "6", "-b:v", "1G"}},
                                    {0}};

/* A command line, which always ends with NULL. */
typedef struct Command {
    const char *argv[48];
    size_t count;
} Command;

struct OrrVideo {
    OrrPath ffmpeg;
    OrrOutputFile file;
    double rate;
    OrrChild *encoder; /* From the first frame on. */
    uint8_t *pixels;
};

bool orr_video_is_named(const char *path) {
    return orr_has_suffix(path, (const char *[]){".mp4", ".mov", ".mkv", ".webm", ".gif", NULL});
}

OrrVideo *orr_video_create(const char *path, double frames_a_second, OrrError *err) {
    OrrVideo *video = orr_alloc(1, sizeof *video);
    video->rate = frames_a_second;
    if (!orr_program_find("ffmpeg", &video->ffmpeg))
        orr_error_set(err, ORR_ERROR_NOT_FOUND,
                      "cannot record '%s': a video needs ffmpeg, which is not on PATH\n"
                      "On Debian: sudo apt install ffmpeg. --record DIR writes PNG files, and "
                      "needs nothing.",
                      path);
    else if (orr_output_file_open(&video->file, path, err))
        return video;
    free(video);
    return NULL;
}

static void add_words(Command *command, const char *const *words) {
    while (*words)
        command->argv[command->count++] = *words++;
}

static Command begin_command(const OrrVideo *video) {
    return (Command){{video->ffmpeg.text, "-loglevel", "error", "-xerror"}, 4};
}

static void add_codec(Command *command, const Codec *codec) {
    add_words(command, film_options);
    add_words(command, (const char *[]){"-c:v", codec->name, NULL});
    add_words(command, codec->options);
}

/* Encodes one frame with each in turn, since ffmpeg may list an encoder whose library is a stub, or
 * that refuses this size. If none works, the first is left to fail in ffmpeg's own words. */
static const Codec *choose_codec(const OrrVideo *video, const char *size, const char *rate) {
    char source[128];
    snprintf(source, sizeof source, "color=size=%s:rate=%s,format=rgb24", size, rate);
    const Codec *best =
        orr_ends_with_any_case(video->file.name, ".webm") ? webm_codecs : mpeg_codecs;
    OrrError err = {0};
    for (const Codec *codec = best; codec->name && err.code != ORR_ERROR_TIMEOUT; codec++) {
        Command trial = begin_command(video);
        add_words(&trial, (const char *[]){"-f", "lavfi", "-i", source, "-frames:v", "1", NULL});
        add_codec(&trial, codec);
        add_words(&trial, (const char *[]){"-f", "null", "-", NULL});
        if (!orr_program_run(trial.argv, TRIAL_SECONDS, &err))
            continue;
        if (codec != best)
            orr_log(&(OrrLog){0}, ORR_LOG_WARNING,
                    "orrery: warning: this ffmpeg cannot use %s, so '%s' is encoded with %s",
                    best->name, video->file.name, codec->name);
        return codec;
    }
    return best;
}

static bool start_encoder(OrrVideo *video, const OrrImage *frame, OrrError *err) {
    char size[32], rate[32];
    snprintf(size, sizeof size, "%ux%u", frame->width, frame->height);
    snprintf(rate, sizeof rate, "%.9g", video->rate);
    Command command = begin_command(video);
    add_words(&command,
              (const char *[]){"-y", "-f", "rawvideo", "-pixel_format", "rgb24", "-video_size",
                               size, "-framerate", rate, "-i", "pipe:0", NULL});
    bool is_gif = orr_ends_with_any_case(video->file.name, ".gif");
    if (is_gif)
        add_words(&command, gif_options);
    else
        add_codec(&command, choose_codec(video, size, rate));
    if (is_gif && video->rate > 50) /* Browsers slow down any that is faster. */
        add_words(&command, (const char *[]){"-r", "50", NULL});
    add_words(&command, (const char *[]){video->file.partial.text, NULL});
    video->pixels = orr_alloc((size_t)frame->width * frame->height, 3);
    return (video->encoder = orr_child_start(command.argv, err));
}

/* Some versions of ffmpeg report an error in writing, and still exit with 0. */
static bool end_encoder(OrrVideo *video, bool took_all, OrrError *err) {
    OrrText words = {0};
    OrrChildEnd end = orr_child_finish(video->encoder, &words);
    bool ok = end == ORR_CHILD_SUCCEEDED && took_all;
    video->encoder = NULL;
    const char *said = orr_text_string(&words);
    ok = ok && !strstr(said, "Error writing") && !strstr(said, "Error closing");
    if (ok && said[0])
        orr_log(&(OrrLog){0}, ORR_LOG_WARNING, "orrery: warning: ffmpeg says: %.*s",
                (int)strcspn(said, "\r\n"), said);
    if (end == ORR_CHILD_KILLED)
        orr_error_set(err, ORR_ERROR_TIMEOUT, "cannot write '%s': ffmpeg hung, and was stopped",
                      video->file.name);
    else if (!ok && strstr(said, "No space left on device"))
        orr_error_set(err, ORR_ERROR_SYSTEM,
                      "cannot write '%s': the disk is full (No space left on device)",
                      video->file.name);
    else if (!ok)
        orr_error_set(err, ORR_ERROR_SYSTEM, "cannot write '%s': ffmpeg failed%s%.*s",
                      video->file.name, said[0] ? ": " : "", (int)strcspn(said, "\r\n"), said);
    orr_text_free(&words);
    return ok;
}

bool orr_video_add(OrrVideo *video, const OrrImage *frame, OrrError *err) {
    if (!video->encoder && !start_encoder(video, frame, err))
        return false;
    size_t count = (size_t)frame->width * frame->height;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *from = frame->pixels + 4 * i;
        for (size_t channel = 0; channel < 3; channel++)
            video->pixels[3 * i + channel] = (uint8_t)((from[channel] * from[3] + 127) / 255);
    }
    return orr_child_write(video->encoder, video->pixels, 3 * count) ||
           end_encoder(video, false, err);
}

bool orr_video_takes_sound(const OrrVideo *video) {
    return !orr_ends_with_any_case(video->file.name, ".gif") &&
           orr_output_file_is_apart(&video->file);
}

/* The pictures are copied as they are. If that fails, they are kept without the sound. */
static bool add_sound(OrrVideo *video, const char *sound, OrrError *err) {
    OrrOutputFile whole;
    if (!orr_output_file_open(&whole, video->file.name, err))
        return false;
    const char *codec = orr_ends_with_any_case(video->file.name, ".webm") ? "libopus" : "aac";
    Command command = begin_command(video);
    add_words(&command, (const char *[]){"-nostdin", "-y", "-i", video->file.partial.text, "-f",
                                         "wav", "-i", sound, NULL});
    add_words(&command, (const char *[]){"-c:v", "copy", "-c:a", codec, "-b:a", "192k",
                                         whole.partial.text, NULL});
    bool ok = (video->encoder = orr_child_start(command.argv, err)) &&
              end_encoder(video, true, err) && orr_output_file_keep(&whole, err);
    orr_output_file_close(&whole);
    if (!ok && orr_output_file_keep(&video->file, &(OrrError){0}))
        orr_error_append(err, "\nIt has its pictures, but no sound.");
    return ok;
}

bool orr_video_finish(OrrVideo *video, const char *sound, OrrError *err) {
    return end_encoder(video, true, err) &&
           (sound ? add_sound(video, sound, err) : orr_output_file_keep(&video->file, err));
}

void orr_video_destroy(OrrVideo *video) {
    if (!video)
        return;
    if (video->encoder)
        end_encoder(video, false, &(OrrError){0});
    orr_output_file_close(&video->file);
    free(video->pixels);
    free(video);
}
