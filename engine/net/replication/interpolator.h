/* Snapshot interpolation. A ghost is shown a little in the past, so that there is always a next
 * place to move to. What a predictor looks after is left to that. */
#pragma once
#include "net/replication/clocks.h"
#include "net/replication/extrapolation.h"
#include "net/replication/received_state.h"

enum { ORR_INTERPOLATOR_SAMPLES = 8 };

typedef struct OrrSample {
    double stamp;
    float position[3], scale[3];
    float rotation[3]; /* Euler angles, so that it ends as the server has it. */
} OrrSample;

/* Zeroed, it is at rest. */
typedef struct OrrInterpolator {
    OrrSample samples[ORR_INTERPOLATOR_SAMPLES]; /* Oldest first. */
    int count;
    unsigned parts;         /* Of the Transform, that are being interpolated. */
    double shown, interval; /* Its own time, which lags by as long as its updates are apart. */
    OrrExtrapolation extrapolation;
    _Alignas(8) uint8_t predictions[]; /* Each predictor's state. */
} OrrInterpolator;

/* What the functions below work on. */
typedef struct OrrInterpolationContext {
    const OrrSchema *schema;
    const OrrClocks *clocks;
    OrrWorld *world;
    OrrAssets *assets;
    OrrEntity entity;
    OrrInterpolator *interpolator;
} OrrInterpolationContext;

static inline size_t orr_interpolator_size(const OrrSchema *schema) {
    return sizeof(OrrInterpolator) + schema->client_state_size;
}

/* Call once the update's other fields have been set. It sets the Transform's, now or in time. */
void orr_interpolator_take(const OrrInterpolationContext *context, const OrrUpdate *update);
/* Puts back the Transform that `update` has recalled, and brings predicted fields up to date. What
 * the interpolator, which may be NULL, is moving is left to that. */
void orr_interpolator_restore(const OrrInterpolationContext *context, const OrrReceivedState *state,
                              const OrrUpdate *update);
bool orr_interpolator_is_at_rest(const OrrInterpolationContext *context);
/* Places the entity. What is predicted is left `lead` seconds short, for the coming frame to make
 * up. */
void orr_interpolator_show(const OrrInterpolationContext *context, double dt, double lead);
