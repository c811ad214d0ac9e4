/* The timeline's snapshots, within a budget. Each leads, by replay, to a run of later frames. */
#pragma once
#include "runtime/simulation/simulation.h"

enum { ORR_MAX_KEYFRAMES = 64, ORR_MAX_FORCED_KEYFRAMES = 32 };
#define ORR_KEYFRAME_BUDGET (512 * ORR_MB)

typedef struct OrrKeyframe {
    int64_t frame;
    int64_t reach; /* The last frame that replay from here gets right; INT64_MAX if any. */
    size_t lines;  /* How many of its frame's logged lines it includes. */
    OrrSavedState state;
    size_t *owners; /* How many lists have that. */
} OrrKeyframe;

/* Set `simulation`, and leave the rest zero. */
typedef struct OrrKeyframes {
    OrrSimulation *simulation;
    OrrKeyframe items[ORR_MAX_KEYFRAMES + 1]; /* Oldest first. */
    size_t count;
} OrrKeyframes;

/* Whether the budget holds two copies of the scene, which is the least that is of use. */
bool orr_keyframes_can_fit(const OrrKeyframes *keyframes);
/* Saves the present state as that of `frame`, and thins the others. It is forced if replay from
 * the one before would not arrive at it. */
void orr_keyframes_add(OrrKeyframes *keyframes, int64_t frame, size_t lines, bool is_forced);
/* The last at or before the frame, or NULL. */
const OrrKeyframe *orr_keyframes_find(const OrrKeyframes *keyframes, int64_t frame);

/* Makes an empty list the same as another, at no cost in snapshots. */
void orr_keyframes_share(OrrKeyframes *to, const OrrKeyframes *from);
void orr_keyframes_drop_before(OrrKeyframes *keyframes, int64_t frame);
/* What comes after the frame will be replayed from the last that is left. */
void orr_keyframes_drop_after(OrrKeyframes *keyframes, int64_t frame);
/* Of the snapshots, and of the assets that only they keep alive. */
size_t orr_keyframes_bytes(const OrrKeyframes *keyframes);
