/* What a scene sounds like in one frame. A mixer only reads this. */
#pragma once
#include "asset/asset.h"

typedef struct OrrVoice {
    uint64_t key; /* The same from frame to frame. */
    OrrAsset *sound;
    double from, to; /* Seconds into it, at the frame's start and end. They may be past its end. */
    float volume, pitch;
    float position[3], radius; /* With a radius of 0, it is in no place. */
    bool loops;
    bool is_remote; /* A server's, whose times arrive late and unevenly. */
} OrrVoice;

typedef struct OrrSoundscape {
    ORR_ARRAY(OrrVoice) voices;
    OrrMatrix listener;
    bool is_listener_moving; /* Its motion is real, and so shifts pitches. */
    double dt;
} OrrSoundscape;
