#include "net/replication/interpolator.h"
#include "asset/model/sample.h"
#include "world/transform.h"

#include <math.h>
#include <string.h>

#define LONGEST_INTERVAL 1.5

static float *part_of(OrrSample *sample, int part) {
    return part == ORR_GROUP_POSITION ? sample->position
           : part == ORR_GROUP_SCALE  ? sample->scale
                                      : sample->rotation;
}

static void place(OrrWorld *world, OrrEntity entity, const OrrSample *sample, unsigned parts) {
    if (parts & ORR_PART_POSITION)
        orr_entity_set_position(world, entity, sample->position);
    if (parts & ORR_PART_ROTATION)
        orr_entity_set_euler(world, entity, sample->rotation);
    if (parts & ORR_PART_SCALE)
        orr_entity_set_scale(world, entity, sample->scale);
}

static void drop_oldest(OrrInterpolator *motion) {
    memmove(motion->samples, motion->samples + 1, (size_t)--motion->count * sizeof(OrrSample));
}

static void add_sample(OrrInterpolator *motion, OrrSample sample) {
    if (motion->count == ORR_INTERPOLATOR_SAMPLES) /* The newest is the one that must be kept. */
        motion->count--;
    motion->samples[motion->count++] = sample;
}

static void come_to_rest(OrrInterpolator *motion) {
    motion->count = 0;
    motion->parts = 0;
    motion->interval = 0;
    motion->extrapolation = (OrrExtrapolation){0};
}

static OrrSample present_sample(const OrrWorld *world, OrrEntity entity) {
    OrrSample sample = {.stamp = -INFINITY};
    memcpy(sample.position, world->locals[entity.index].position, sizeof sample.position);
    memcpy(sample.scale, world->locals[entity.index].scale, sizeof sample.scale);
    orr_entity_euler(world, entity, sample.rotation);
    return sample;
}

/* One that has been at rest holds its place until the moment at which it began to move. After a
 * loss, a gap is more likely to be missing news than a rest. */
static void add_target(OrrInterpolator *motion, OrrSample from, OrrSample to, uint32_t waited,
                       const OrrClocks *clocks) {
    double began = to.stamp - fmin((waited + 1.0) * ORR_TICK_SECONDS, LONGEST_INTERVAL);
    bool is_waiting = motion->count <= 1;
    if (!motion->count)
        motion->shown = -INFINITY;
    if (!motion->count ||
        (began > from.stamp + 1.25 * ORR_TICK_SECONDS && clocks->lost_at <= from.stamp)) {
        from.stamp = began;
        motion->extrapolation.count = 0;
        add_sample(motion, from);
    }
    motion->interval = fmax(fmin(to.stamp - from.stamp, LONGEST_INTERVAL), motion->interval * 0.95);
    if (is_waiting)
        motion->shown = fmax(motion->shown, fmin(clocks->shown - motion->interval, from.stamp));
    add_sample(motion, to);
    orr_extrapolation_extend(&motion->extrapolation, to.stamp, to.position);
}

static OrrPredictorState *state_of(const OrrMover *mover, size_t predictor) {
    return (OrrPredictorState *)(mover->motion->predictions +
                                 mover->schema->predictors.items[predictor].client_offset);
}

static OrrPrediction prediction_of(const OrrMover *mover, OrrPredictorState *state) {
    return (OrrPrediction){mover->world, mover->assets,   mover->entity, mover->clocks->newest.time,
                           state->own,   state->is_active};
}

/* Returns the parts that they take. */
static unsigned offer_to_predictors(const OrrMover *mover, const OrrUpdate *update,
                                    OrrGhostUpdate offer) {
    unsigned taken = 0;
    for (size_t i = 0; i < mover->schema->predictors.count; i++) {
        const OrrSchemaPredictor *item = &mover->schema->predictors.items[i];
        OrrPredictorState *state = state_of(mover, i);
        if (!state->is_active && !orr_component_has(mover->world, mover->entity, item->subject))
            continue;
        OrrPrediction prediction = prediction_of(mover, state);
        offer.parts &= ORR_PART_TRANSFORM;
        offer.parts |=
            orr_update_has_fields(update, mover->schema, item->fields_of) ? ORR_PART_FIELDS : 0;
        taken |= item->predictor->receive(&prediction, &offer);
        state->is_active = prediction.is_active;
    }
    return taken;
}

void orr_interpolator_take(const OrrMover *mover, const OrrUpdate *update) {
    OrrInterpolator *motion = mover->motion;
    const OrrValue *values = update->values;
    OrrGhostUpdate offer = {.parts = update->basics & ORR_PART_TRANSFORM,
                            .transform = {values[0].vec, values[1].vec, values[2].vec},
                            .is_new = update->kind == ORR_UPDATE_CREATE,
                            .has_components = orr_update_has(update, ORR_GROUP_COMPONENTS),
                            /* There is no way between two spaces. */
                            .is_sudden = update->kind == ORR_UPDATE_CREATE ||
                                         orr_update_has(update, ORR_GROUP_PARENT),
                            .stamp = orr_header_seconds(&mover->clocks->newest)};
    OrrSample present = present_sample(mover->world, mover->entity);
    OrrSample from = motion->count ? motion->samples[motion->count - 1] : present, to = from;
    to.stamp = offer.stamp;
    for (int part = 0; part < 3; part++) {
        if (!(offer.parts >> part & 1))
            continue;
        /* A script or a system here may have moved what was not being interpolated. */
        for (int i = 0; i < motion->count && !(motion->parts >> part & 1); i++) {
            memcpy(part_of(&motion->samples[i], part), part_of(&present, part), sizeof(float[3]));
            memcpy(part_of(&from, part), part_of(&present, part), sizeof(float[3]));
        }
        memcpy(part_of(&to, part), values[part].vec, sizeof(float[3]));
    }
    unsigned taken = offer_to_predictors(mover, update, offer);
    motion->parts = (motion->parts | offer.parts) & ~taken;
    if (offer.is_sudden) {
        place(mover->world, mover->entity, &to, motion->parts);
        come_to_rest(motion);
    } else if (offer.parts & ~taken) {
        add_target(motion, from, to, update->waited, mover->clocks);
    }
}

static void place_between(OrrWorld *world, OrrEntity entity, const OrrSample *samples, float share,
                          unsigned parts) {
    OrrSample mixed = samples[0];
    for (int axis = 0; axis < 3; axis++) {
        mixed.position[axis] =
            samples[0].position[axis] * (1 - share) + samples[1].position[axis] * share;
        mixed.scale[axis] = samples[0].scale[axis] * (1 - share) + samples[1].scale[axis] * share;
    }
    place(world, entity, &mixed, parts & ~ORR_PART_ROTATION);
    if (parts & ORR_PART_ROTATION) {
        float from[4], to[4];
        orr_quat_from_euler(samples[0].rotation, from);
        orr_quat_from_euler(samples[1].rotation, to);
        orr_channel_mix(ORR_CHANNEL_ROTATION, 4, from, to, share);
        orr_entity_set_quat(world, entity, from);
    }
}

static void interpolate(OrrInterpolator *motion, OrrWorld *world, OrrEntity entity,
                        const OrrClocks *clocks, double dt) {
    const OrrSample *samples = motion->samples;
    double lag = clocks->shown - motion->interval - motion->shown - dt;
    motion->shown += lag > LONGEST_INTERVAL
                         ? lag + dt
                         : dt * (1 + ORR_CLAMP(lag / ORR_CATCH_UP_SECONDS, -0.5, 0.5));
    while (motion->count > 1 && samples[1].stamp <= motion->shown)
        drop_oldest(motion);
    double idle = 0;
    if (motion->count > 1) {
        double share =
            (motion->shown - samples[0].stamp) / fmax(samples[1].stamp - samples[0].stamp, 1e-3);
        place_between(world, entity, samples, (float)ORR_CLAMP(share, 0, 1), motion->parts);
    } else {
        place(world, entity, samples, motion->parts);
        idle = ORR_CLAMP(motion->shown - samples[0].stamp, 0, dt);
        motion->shown = samples[0].stamp;
    }
    float position[3];
    memcpy(position, world->locals[entity.index].position, sizeof position);
    bool is_ahead =
        (motion->parts & ORR_PART_POSITION) &&
        orr_extrapolation_lead(&motion->extrapolation, position, clocks->shown, dt, idle);
    if (is_ahead)
        orr_entity_set_position(world, entity, position);
    /* It lingers a little, in case the next update is only late. */
    if (motion->count == 1 && !is_ahead && lag > 4 * ORR_TICK_SECONDS)
        come_to_rest(motion);
}

void orr_interpolator_restore(const OrrMover *mover, const OrrReceivedState *state,
                              const OrrUpdate *update) {
    OrrSample received = {0};
    unsigned moving = mover->motion ? mover->motion->parts : 0;
    for (size_t i = 0; i < mover->schema->predictors.count; i++) {
        const OrrSchemaPredictor *item = &mover->schema->predictors.items[i];
        moving |= mover->motion && state_of(mover, i)->is_active ? item->predictor->driven : 0;
        if (item->predictor->catch_up &&
            orr_component_has(mover->world, mover->entity, item->subject))
            item->predictor->catch_up(
                &(OrrPrediction){mover->world, mover->assets, mover->entity,
                                 .time = orr_received_time(state, item->fields_of)},
                mover->clocks->scene);
    }
    for (int part = 0; part < 3; part++)
        memcpy(part_of(&received, part), update->values[part].vec, sizeof(float[3]));
    place(mover->world, mover->entity, &received, ORR_PART_TRANSFORM & ~moving);
}

bool orr_interpolator_is_at_rest(const OrrMover *mover) {
    for (size_t i = 0; i < mover->schema->predictors.count; i++)
        if (state_of(mover, i)->is_active)
            return false;
    return !mover->motion->count;
}

void orr_interpolator_show(const OrrMover *mover, double dt, double lead) {
    const OrrClocks *clocks = mover->clocks;
    if (mover->motion->count)
        interpolate(mover->motion, mover->world, mover->entity, clocks, dt);
    OrrGhostFrame frame = {clocks->scene,
                           clocks->newest.pace == 0 ? INFINITY : clocks->shown - ORR_TICK_SECONDS,
                           lead, mover->motion->parts};
    for (size_t i = 0; i < mover->schema->predictors.count; i++) {
        OrrPredictorState *state = state_of(mover, i);
        OrrPrediction prediction = prediction_of(mover, state);
        if (state->is_active)
            mover->schema->predictors.items[i].predictor->show(&prediction, &frame);
        state->is_active = prediction.is_active;
    }
}
