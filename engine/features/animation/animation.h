/* Plays a model's animations on the entities of one copy of it. */
#pragma once
#include "api/feature.h"
#include "scene/prediction.h"
#include "scene/skinning/rig.h"

enum { ORR_MAX_FADING = 3 };

/* One animation being played. */
typedef struct OrrClipPlayback {
    double time;
    int32_t index; /* From 1. One that the model lacks, such as 0, stands for the rest pose. */
    float speed;
    bool loop, playing;
} OrrClipPlayback;

/* The Animation component, on a model's root. */
typedef struct OrrAnimation {
    OrrClipPlayback now;
    /* What was last applied, so that a stopped animation leaves its nodes to scripts. These are
     * not declared: a reload must not take them for part of the definition. */
    double shown_time;
    int32_t shown_index;
} OrrAnimation;

/* Its auxiliary component, during a cross-fade: what was playing before, newest first. */
typedef struct OrrAnimationFade {
    OrrClipPlayback earlier[ORR_MAX_FADING];
    float shares[ORR_MAX_FADING]; /* Of the weight that is left to them. They add up to 1. */
    float elapsed, duration;
} OrrAnimationFade;

extern const OrrComponentType orr_animation_type, orr_animation_fade_type;
extern const OrrLimits orr_animation_speeds;
extern const OrrSystem orr_animation_system;
extern const OrrPredictor orr_animation_clock_predictor, orr_animation_node_predictor;

static inline OrrComponentId orr_animation_id(const OrrWorld *world) {
    return orr_component_id(world, &orr_animation_type);
}

/* It is declared next. */
static inline OrrComponentId orr_animation_fade_id(const OrrWorld *world) {
    return orr_animation_id(world) + 1;
}

/* Starts `next` on a model's root, and poses the model. With a time of NaN it starts at its
 * beginning or, if it is already playing, changes only its speed and looping. */
bool orr_animation_play(OrrWorld *world, OrrAssets *assets, OrrEntity root, OrrClipPlayback next,
                        float fade_seconds, OrrError *err);
/* Moves the clocks alone, forwards or back. `fade` may be NULL. */
void orr_animation_advance(const OrrModel *model, OrrAnimation *animation, OrrAnimationFade *fade,
                           double dt);
/* What an animation that is playing moves of the entity: a bit for each path of a channel. */
unsigned orr_animation_paths(const OrrWorld *world, OrrAssets *assets, OrrEntity entity);
