/* The Sound component. PlaySound makes an entity for each sound, so that sounds reload, rewind and
 * reach clients as everything else does. */
#pragma once
#include "api/feature.h"

enum { ORR_MAX_SOUNDS = 4096 }; /* That PlaySound has made. */

typedef struct OrrSound {
    OrrAssetId source;
    float volume, pitch, radius;
    bool loops, is_playing, has_ended;
    double time;
    double frame_start; /* The time at the start of the last frame. */
} OrrSound;

/* An auxiliary component, of the entities that PlaySound makes. */
typedef struct OrrPlayback {
    OrrEntity at;
    float level; /* It multiplies the volume, and falls during a fade. */
    float fade;  /* What that loses in a second. */
    float idle;  /* Seconds since it ended. */
} OrrPlayback;

extern const OrrComponentType orr_sound_type, orr_playback_type;
extern const OrrLimits orr_volume_limits, orr_pitch_limits, orr_radius_limits;

extern const OrrFunction orr_sound_play, orr_sound_create;
extern const OrrObjectType orr_sound_handle_type, orr_sound_options_type, orr_sound_samples_type;
