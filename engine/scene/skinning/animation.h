/* Plays a model's animations on the entities of one copy of it. */
#pragma once
#include "scene/skinning/rig.h"

enum { ORR_MAX_FADING = 3 };

/* One animation being played. */
typedef struct OrrPlayback {
    double time;
    int32_t index; /* From 1. One that the model lacks, such as 0, stands for the rest pose. */
    float speed;
    bool loop, playing;
} OrrPlayback;

/* The Animation component, on a model's root. */
typedef struct OrrAnimation {
    OrrPlayback now;
    /* What was last applied, so that a stopped animation leaves its nodes to scripts. These are
     * not declared: a reload must not take them for part of the definition. */
    double shown_time;
    int32_t shown_index;
} OrrAnimation;

/* Its companion, during a cross-fade: what was playing before, newest first. */
typedef struct OrrAnimationFade {
    OrrPlayback earlier[ORR_MAX_FADING];
    float shares[ORR_MAX_FADING]; /* Of the weight that is left to them. They add up to 1. */
    float elapsed, duration;
} OrrAnimationFade;

extern const OrrLimits orr_animation_speeds;

/* Starts `next` on a model's root, and poses the model. With a time of NaN it starts at its
 * beginning or, if it is already playing, changes only its speed and looping. */
bool orr_animation_play(OrrWorld *world, OrrAssets *assets, OrrEntity root, OrrPlayback next,
                        float fade_seconds, OrrError *err);
/* Moves the clocks alone, forwards or back. `fade` may be NULL. */
void orr_animation_advance(const OrrModel *model, OrrAnimation *animation, OrrAnimationFade *fade,
                           double dt);
/* What an animation that is playing moves of the entity: a bit for each path of a channel. */
unsigned orr_animation_paths(const OrrWorld *world, OrrAssets *assets, OrrEntity entity);
/* Advances and applies every Animation. `rigs` is scratch memory. */
void orr_animations_update(OrrWorld *world, OrrAssets *assets, OrrRigs *rigs, double dt);
