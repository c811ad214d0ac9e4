/* How a ghost moves on a client: a little in the past, so that there is always a next place to
 * glide to; or by its Rotator and its Animation, from where the server last said they were. */
#pragma once
#include "net/replication/clocks.h"
#include "net/replication/extrapolation.h"
#include "net/replication/update.h"
#include "scene/components/components.h"
#include "scene/skinning/animation.h"

enum { ORR_MOTION_SAMPLES = 8 };

typedef struct OrrSample {
    double stamp;
    float position[3], scale[3];
    float rotation[3]; /* Euler angles, so that it ends as the server has it. */
} OrrSample;

typedef struct OrrSpin {
    OrrRotator rotator;
    float from[4], euler[3]; /* The same rotation. */
    double since;            /* The scene's time. */
} OrrSpin;

/* What the server said of a model's node. An animation that has stopped there may still be playing
 * here, so it is set again once that has. The sets have a bit for each path of a channel. */
typedef struct OrrPose {
    unsigned told, animated;
    OrrSample sample;
    OrrMorph morph;
    bool has_morph;
} OrrPose;

/* Zeroed, it is at rest. */
typedef struct OrrMotion {
    OrrSample samples[ORR_MOTION_SAMPLES]; /* Oldest first. */
    int count;
    OrrSlots gliding;
    double shown, interval; /* Its own time, which lags by as long as its updates are apart. */
    OrrTrail trail;

    bool is_spinning, is_animated;
    OrrSpin spin, old_spin;
    double old_until; /* The server's time when the spin changed. 0 once that has been shown. */
    double animated_since;
    OrrPlayback playback;
    OrrAnimationFade fade;
    OrrPose pose;
} OrrMotion;

/* Call once the update's other fields have been set. It sets the Transform's, now or in time. */
void orr_motion_take(OrrMotion *motion, OrrWorld *world, OrrEntity entity, const OrrSchema *schema,
                     const OrrUpdate *update, const OrrClocks *clocks);
/* Puts back a Transform and an Animation as the update has them, which was `age` seconds of the
 * scene's time ago. What `motion`, which may be NULL, is moving is left to that. */
void orr_motion_restore(const OrrMotion *motion, OrrWorld *world, OrrAssets *assets,
                        OrrEntity entity, const OrrUpdate *update, double age);
bool orr_motion_is_at_rest(const OrrMotion *motion);
/* Places the entity. Rotators and animations are left `lead` seconds short, for the coming frame to
 * make up. */
void orr_motion_show(OrrMotion *motion, OrrWorld *world, OrrAssets *assets, OrrEntity entity,
                     const OrrClocks *clocks, double dt, double lead);
