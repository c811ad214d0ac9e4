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

static void drop_oldest(OrrInterpolator *interpolator) {
    memmove(interpolator->samples, interpolator->samples + 1,
            (size_t)--interpolator->count * sizeof(OrrSample));
}

static void add_sample(OrrInterpolator *interpolator, OrrSample sample) {
    if (interpolator->count ==
        ORR_INTERPOLATOR_SAMPLES) /* The newest is the one that must be kept. */
        interpolator->count--;
    interpolator->samples[interpolator->count++] = sample;
}

static void come_to_rest(OrrInterpolator *interpolator) {
    interpolator->count = 0;
    interpolator->parts = 0;
    interpolator->interval = 0;
    interpolator->extrapolation = (OrrExtrapolation){0};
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
static void add_target(OrrInterpolator *interpolator, OrrSample from, OrrSample to, uint32_t waited,
                       const OrrClocks *clocks) {
    double began = to.stamp - fmin((waited + 1.0) * ORR_TICK_SECONDS, LONGEST_INTERVAL);
    bool is_waiting = interpolator->count <= 1;
    if (!interpolator->count)
        interpolator->shown = -INFINITY;
    if (!interpolator->count ||
        (began > from.stamp + 1.25 * ORR_TICK_SECONDS && clocks->lost_at <= from.stamp)) {
        from.stamp = began;
        interpolator->extrapolation.count = 0;
        add_sample(interpolator, from);
    }
    interpolator->interval =
        fmax(fmin(to.stamp - from.stamp, LONGEST_INTERVAL), interpolator->interval * 0.95);
    if (is_waiting)
        interpolator->shown =
            fmax(interpolator->shown, fmin(clocks->shown - interpolator->interval, from.stamp));
    add_sample(interpolator, to);
    orr_extrapolation_extend(&interpolator->extrapolation, to.stamp, to.position);
}

static OrrPredictorState *state_of(const OrrInterpolationContext *context, size_t predictor) {
    return (OrrPredictorState *)(context->interpolator->predictions +
                                 context->schema->predictors.items[predictor].client_offset);
}

static OrrPrediction prediction_of(const OrrInterpolationContext *context,
                                   OrrPredictorState *state) {
    return (OrrPrediction){context->world,  context->assets,
                           context->entity, context->clocks->newest.time,
                           state->own,      state->is_active};
}

/* Returns the parts that they take. */
static unsigned offer_to_predictors(const OrrInterpolationContext *context, const OrrUpdate *update,
                                    OrrGhostUpdate offer) {
    unsigned taken = 0;
    for (size_t i = 0; i < context->schema->predictors.count; i++) {
        const OrrSchemaPredictor *item = &context->schema->predictors.items[i];
        OrrPredictorState *state = state_of(context, i);
        if (!state->is_active && !orr_component_has(context->world, context->entity, item->subject))
            continue;
        OrrPrediction prediction = prediction_of(context, state);
        offer.parts &= ORR_PART_TRANSFORM;
        offer.parts |=
            orr_update_has_fields(update, context->schema, item->fields_of) ? ORR_PART_FIELDS : 0;
        taken |= item->predictor->receive(&prediction, &offer);
        state->is_active = prediction.is_active;
    }
    return taken;
}

void orr_interpolator_take(const OrrInterpolationContext *context, const OrrUpdate *update) {
    OrrInterpolator *interpolator = context->interpolator;
    const OrrValue *values = update->values;
    OrrGhostUpdate offer = {.parts = update->basics & ORR_PART_TRANSFORM,
                            .transform = {values[0].vec, values[1].vec, values[2].vec},
                            .is_new = update->kind == ORR_UPDATE_CREATE,
                            .has_components = orr_update_has(update, ORR_GROUP_COMPONENTS),
                            /* There is no way between two spaces. */
                            .is_sudden = update->kind == ORR_UPDATE_CREATE ||
                                         orr_update_has(update, ORR_GROUP_PARENT),
                            .stamp = orr_header_seconds(&context->clocks->newest)};
    OrrSample present = present_sample(context->world, context->entity);
    OrrSample from = interpolator->count ? interpolator->samples[interpolator->count - 1] : present,
              to = from;
    to.stamp = offer.stamp;
    for (int part = 0; part < 3; part++) {
        if (!(offer.parts >> part & 1))
            continue;
        /* A script or a system here may have moved the parts that were at rest. */
        for (int i = 0; i < interpolator->count && !(interpolator->parts >> part & 1); i++) {
            memcpy(part_of(&interpolator->samples[i], part), part_of(&present, part),
                   sizeof(float[3]));
            memcpy(part_of(&from, part), part_of(&present, part), sizeof(float[3]));
        }
        memcpy(part_of(&to, part), values[part].vec, sizeof(float[3]));
    }
    unsigned taken = offer_to_predictors(context, update, offer);
    interpolator->parts = (interpolator->parts | offer.parts) & ~taken;
    if (offer.is_sudden) {
        place(context->world, context->entity, &to, interpolator->parts);
        come_to_rest(interpolator);
    } else if (offer.parts & ~taken) {
        add_target(interpolator, from, to, update->waited, context->clocks);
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

static void interpolate(OrrInterpolator *interpolator, OrrWorld *world, OrrEntity entity,
                        const OrrClocks *clocks, double dt) {
    const OrrSample *samples = interpolator->samples;
    double lag = clocks->shown - interpolator->interval - interpolator->shown - dt;
    interpolator->shown += lag > LONGEST_INTERVAL
                               ? lag + dt
                               : dt * (1 + ORR_CLAMP(lag / ORR_CATCH_UP_SECONDS, -0.5, 0.5));
    while (interpolator->count > 1 && samples[1].stamp <= interpolator->shown)
        drop_oldest(interpolator);
    double idle = 0;
    if (interpolator->count > 1) {
        double share = (interpolator->shown - samples[0].stamp) /
                       fmax(samples[1].stamp - samples[0].stamp, 1e-3);
        place_between(world, entity, samples, (float)ORR_CLAMP(share, 0, 1), interpolator->parts);
    } else {
        place(world, entity, samples, interpolator->parts);
        idle = ORR_CLAMP(interpolator->shown - samples[0].stamp, 0, dt);
        interpolator->shown = samples[0].stamp;
    }
    float position[3];
    memcpy(position, world->locals[entity.index].position, sizeof position);
    bool is_ahead =
        (interpolator->parts & ORR_PART_POSITION) &&
        orr_extrapolation_lead(&interpolator->extrapolation, position, clocks->shown, dt, idle);
    if (is_ahead)
        orr_entity_set_position(world, entity, position);
    /* It lingers a little, in case the next update is only late. */
    if (interpolator->count == 1 && !is_ahead && lag > 4 * ORR_TICK_SECONDS)
        come_to_rest(interpolator);
}

void orr_interpolator_restore(const OrrInterpolationContext *context, const OrrReceivedState *state,
                              const OrrUpdate *update) {
    OrrSample received = {0};
    unsigned moving = context->interpolator ? context->interpolator->parts : 0;
    for (size_t i = 0; i < context->schema->predictors.count; i++) {
        const OrrSchemaPredictor *item = &context->schema->predictors.items[i];
        moving |=
            context->interpolator && state_of(context, i)->is_active ? item->predictor->driven : 0;
        if (item->predictor->catch_up &&
            orr_component_has(context->world, context->entity, item->subject))
            item->predictor->catch_up(
                &(OrrPrediction){context->world, context->assets, context->entity,
                                 .time = orr_received_time(state, item->fields_of)},
                context->clocks->scene);
    }
    for (int part = 0; part < 3; part++)
        memcpy(part_of(&received, part), update->values[part].vec, sizeof(float[3]));
    place(context->world, context->entity, &received, ORR_PART_TRANSFORM & ~moving);
}

bool orr_interpolator_is_at_rest(const OrrInterpolationContext *context) {
    for (size_t i = 0; i < context->schema->predictors.count; i++)
        if (state_of(context, i)->is_active)
            return false;
    return !context->interpolator->count;
}

void orr_interpolator_show(const OrrInterpolationContext *context, double dt, double lead) {
    const OrrClocks *clocks = context->clocks;
    if (context->interpolator->count)
        interpolate(context->interpolator, context->world, context->entity, clocks, dt);
    OrrGhostFrame frame = {clocks->scene,
                           clocks->newest.pace == 0 ? INFINITY : clocks->shown - ORR_TICK_SECONDS,
                           lead, context->interpolator->parts};
    for (size_t i = 0; i < context->schema->predictors.count; i++) {
        OrrPredictorState *state = state_of(context, i);
        OrrPrediction prediction = prediction_of(context, state);
        if (state->is_active)
            context->schema->predictors.items[i].predictor->show(&prediction, &frame);
        state->is_active = prediction.is_active;
    }
}
