/* How a ghost moves on a client: a little in the past, so that there is always a next place to
 * glide to; or by its Rotator and its Animation, from where the server last said they were. */
#pragma once
#include "net/protocol.h"
#include "net/schema.h"
#include "scene/animation.h"

/* The server's clocks, as a client follows them. Zeroed is new. */
typedef struct OrrClocks {
    bool is_set;
    double offset,
        lateness; /* Of the server's clock from ours, at best; and how much later at worst. */
    OrrHeading newest;
    double local;
    double shown; /* The server's time that is being shown, in seconds. */
    double scene; /* And the scene's. */
} OrrClocks;

void orr_clocks_hear(OrrClocks *clocks, const OrrHeading *heading, double now);
/* Returns how much real time has passed. */
double orr_clocks_advance(OrrClocks *clocks, double now);

enum { ORR_MOTION_SAMPLES = 8 };

typedef struct OrrSample {
    double stamp;
    float position[3], rotation[3],
        scale[3]; /* Euler angles, so that it ends as the server has it. */
} OrrSample;

/* Zeroed, it is at rest. */
typedef struct OrrMotion {
    OrrSample samples[ORR_MOTION_SAMPLES]; /* Oldest first. */
    int count;
    OrrSlots gliding;
    double shown, interval; /* Its own time, which lags by as long as its updates are apart. */

    bool is_spinning, is_animated;
    float spin_from[4];
    double spin_since, animated_since;
    OrrPlayback playback;
    OrrAnimationFade fade;
} OrrMotion;

/* Call once the update's other fields have been set. It sets the Transform's, now or in time. */
void orr_motion_take(OrrMotion *motion, OrrWorld *world, OrrEntity entity, const OrrSchema *schema,
                     const OrrUpdate *update, const OrrClocks *clocks);
/* Places the entity. Rotators and animations are left `lead` seconds short, for the frame to run.
 * False once it has come to rest. */
bool orr_motion_show(OrrMotion *motion, OrrWorld *world, OrrAssets *assets, OrrEntity entity,
                     const OrrClocks *clocks, double dt, double lead);
