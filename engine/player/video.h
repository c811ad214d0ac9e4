/* A video file, which ffmpeg encodes. It takes its name only once it is whole, so a failure leaves
 * an older file of that name as it was. */
#pragma once
#include "asset/image/image.h"

#define ORR_VIDEO_SUFFIXES ".mp4, .mov, .mkv, .webm or .gif"

typedef struct OrrVideo OrrVideo;

bool orr_video_is_named(const char *path); /* By its suffix, in any case. */

/* Fails at once if there is no ffmpeg, or the file could not be written. */
OrrVideo *orr_video_create(const char *path, double frames_a_second, OrrError *err);
/* Every frame has the size of the first. It is shown over black. */
bool orr_video_add(OrrVideo *video, const OrrImage *frame, OrrError *err);
bool orr_video_takes_sound(const OrrVideo *video);
/* Call once, after at least one frame. `sound` is the absolute path of a WAV file, or NULL. */
bool orr_video_finish(OrrVideo *video, const char *sound, OrrError *err);
void orr_video_destroy(OrrVideo *video);
