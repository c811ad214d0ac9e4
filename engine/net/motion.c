#include "net/motion.h"
#include "asset/model_sample.h"
#include "world/transform.h"

#include <math.h>
#include <string.h>

#define TICK (1.0 / ORR_TICK_RATE)
#define LEAST_LAG 0.03
#define MOST_LATENESS 0.5
#define LONGEST_INTERVAL 1.5
#define CATCH_UP_SECONDS 0.3

#define TRANSFORM (orr_slot(ORR_SLOT_SCALE + 1) - 1)

static double seconds_of(const OrrHeading *heading) {
    return (double)heading->stamp / 1000;
}

void orr_clocks_hear(OrrClocks *clocks, const OrrHeading *heading, double now) {
    double offset = seconds_of(heading) - now;
    if (!clocks->is_set)
        *clocks = (OrrClocks){true, offset, .local = now, .shown = seconds_of(heading),
                              .scene = heading->time};
    clocks->offset = fmax(clocks->offset, offset);
    clocks->lateness = fmax(clocks->lateness, fmin(clocks->offset - offset, MOST_LATENESS));
    clocks->newest = *heading;
}

double orr_clocks_advance(OrrClocks *clocks, double now) {
    double dt = clocks->is_set ? now - clocks->local : 0, pace = clocks->newest.pace;
    clocks->local = now;
    /* Both are forgotten slowly, since two clocks drift and a route may change. */
    clocks->offset -= dt * 0.005;
    clocks->lateness *= exp(-dt / 3);
    clocks->shown = now + clocks->offset - clocks->lateness - LEAST_LAG;
    double goal = clocks->newest.time + (clocks->shown - TICK - seconds_of(&clocks->newest)) * pace;
    clocks->scene += dt * pace;
    double gap = goal - clocks->scene;
    clocks->scene += fabs(gap) >= pace * 0.5 ? gap : gap * fmin(dt / CATCH_UP_SECONDS, 1);
    return dt;
}

static float *part_of(OrrSample *sample, int slot) {
    return slot == ORR_SLOT_POSITION ? sample->position
           : slot == ORR_SLOT_SCALE  ? sample->scale
                                     : sample->rotation;
}

static void place(OrrWorld *world, OrrEntity entity, const OrrSample *sample, OrrSlots slots) {
    if (slots & orr_slot(ORR_SLOT_POSITION))
        orr_entity_set_position(world, entity, sample->position);
    if (slots & orr_slot(ORR_SLOT_ROTATION))
        orr_entity_set_euler(world, entity, sample->rotation);
    if (slots & orr_slot(ORR_SLOT_SCALE))
        orr_entity_set_scale(world, entity, sample->scale);
}

static void drop_oldest(OrrMotion *motion) {
    memmove(motion->samples, motion->samples + 1, (size_t)--motion->count * sizeof(OrrSample));
}

static void add_sample(OrrMotion *motion, OrrSample sample) {
    if (motion->count == ORR_MOTION_SAMPLES) /* The newest is the one that must be kept. */
        motion->count--;
    motion->samples[motion->count++] = sample;
}

static OrrSample present_sample(const OrrWorld *world, OrrEntity entity) {
    OrrSample sample = {.stamp = -INFINITY};
    memcpy(sample.position, world->locals[entity.index].position, sizeof sample.position);
    memcpy(sample.scale, world->locals[entity.index].scale, sizeof sample.scale);
    orr_entity_euler(world, entity, sample.rotation);
    return sample;
}

/* One that has been at rest holds its place until the moment at which it began to move. */
static void glide_to(OrrMotion *motion, OrrSample from, OrrSample to, uint32_t waited,
                     const OrrClocks *clocks) {
    double began = to.stamp - fmin((waited + 1.0) * TICK, LONGEST_INTERVAL);
    bool was_at_rest = !motion->count;
    if (began > from.stamp + TICK / 2) {
        from.stamp = began;
        add_sample(motion, from);
    }
    motion->interval = fmax(fmin(to.stamp - from.stamp, LONGEST_INTERVAL), motion->interval * 0.95);
    if (was_at_rest)
        motion->shown = fmin(clocks->shown - motion->interval, from.stamp);
    add_sample(motion, to);
}

static void anchor(OrrMotion *motion, const OrrWorld *world, OrrEntity entity, OrrSlots animated,
                   double time) {
    const OrrAnimation *animation = orr_component_get(world, entity, ORR_COMPONENT_ANIMATION);
    const OrrAnimationFade *fade =
        orr_component_or_defaults(world, entity, ORR_COMPONENT_ANIMATION_FADE);
    motion->is_animated = animation && (motion->is_animated || animated);
    if (!animation || !animated)
        return;
    motion->playback = animation->now;
    motion->fade = *fade;
    motion->animated_since = time;
}

void orr_motion_take(OrrMotion *motion, OrrWorld *world, OrrEntity entity, const OrrSchema *schema,
                     const OrrUpdate *update, const OrrClocks *clocks) {
    const OrrRotator *rotator = orr_component_get(world, entity, ORR_COMPONENT_ROTATOR);
    bool is_new = update->kind == ORR_UPDATE_CREATE, was_spinning = motion->is_spinning;
    OrrSlots slots = update->slots & TRANSFORM;
    anchor(motion, world, entity,
           is_new || (update->slots & schema->of_component[ORR_COMPONENT_ANIMATION]),
           clocks->newest.time);
    OrrSample from = present_sample(world, entity), to = from;
    if (motion->count)
        from = to = motion->samples[motion->count - 1];
    to.stamp = seconds_of(&clocks->newest);
    for (OrrSlots left = slots; left;) {
        int slot = orr_slots_take(&left);
        /* A script here, or a Rotator, may have moved what was not gliding. */
        for (int i = 0; i < motion->count && !(motion->gliding & orr_slot(slot)); i++) {
            OrrSample present = present_sample(world, entity);
            memcpy(part_of(&motion->samples[i], slot), part_of(&present, slot), sizeof(float[3]));
            memcpy(part_of(&from, slot), part_of(&present, slot), sizeof(float[3]));
        }
        memcpy(part_of(&to, slot), update->values[slot].vec, sizeof(float[3]));
    }
    motion->is_spinning = rotator && rotator->speed != 0;
    if (motion->is_spinning && (!was_spinning || (slots & orr_slot(ORR_SLOT_ROTATION)))) {
        orr_quat_from_euler(to.rotation, motion->spin_from);
        motion->spin_since = clocks->newest.time;
    }
    motion->gliding |= slots;
    if (is_new ||
        (update->slots & orr_slot(ORR_SLOT_PARENT))) { /* There is no way between two spaces. */
        place(world, entity, &to, motion->gliding);
        motion->count = 0;
        motion->gliding = 0;
    } else if (slots) {
        glide_to(motion, from, to, update->waited, clocks);
    }
}

static void place_between(OrrWorld *world, OrrEntity entity, const OrrSample *samples, float share,
                          OrrSlots slots) {
    OrrSample mixed = samples[0];
    for (int axis = 0; axis < 3; axis++) {
        mixed.position[axis] =
            samples[0].position[axis] * (1 - share) + samples[1].position[axis] * share;
        mixed.scale[axis] = samples[0].scale[axis] * (1 - share) + samples[1].scale[axis] * share;
    }
    place(world, entity, &mixed, slots & ~orr_slot(ORR_SLOT_ROTATION));
    if (slots & orr_slot(ORR_SLOT_ROTATION)) {
        float from[4], to[4];
        orr_quat_from_euler(samples[0].rotation, from);
        orr_quat_from_euler(samples[1].rotation, to);
        orr_channel_mix(ORR_CHANNEL_ROTATION, 4, from, to, share);
        orr_entity_set_quat(world, entity, from);
    }
}

static void glide(OrrMotion *motion, OrrWorld *world, OrrEntity entity, const OrrClocks *clocks,
                  double dt) {
    const OrrSample *samples = motion->samples;
    double lag = clocks->shown - motion->interval - motion->shown - dt;
    motion->shown +=
        lag > LONGEST_INTERVAL ? lag + dt : dt * (1 + ORR_CLAMP(lag / CATCH_UP_SECONDS, -0.5, 0.5));
    while (motion->count > 1 && samples[1].stamp <= motion->shown)
        drop_oldest(motion);
    if (motion->count > 1) {
        double share =
            (motion->shown - samples[0].stamp) / fmax(samples[1].stamp - samples[0].stamp, 1e-3);
        place_between(world, entity, samples, (float)ORR_CLAMP(share, 0, 1), motion->gliding);
        return;
    }
    place(world, entity, samples, motion->gliding);
    motion->count = 0;
    motion->gliding = 0;
}

static void animate(const OrrMotion *motion, OrrWorld *world, OrrAssets *assets, OrrEntity entity,
                    double time) {
    const OrrModelLink *link;
    const OrrModel *model = orr_rig_model(world, assets, entity, &link);
    OrrAnimation *animation = orr_component_get(world, entity, ORR_COMPONENT_ANIMATION);
    OrrAnimationFade fade = motion->fade;
    if (!model || !animation)
        return;
    animation->now = motion->playback;
    orr_animation_advance(model, animation, &fade, time - motion->animated_since);
    if (fade.duration > 0 && (fade.elapsed < fade.duration ||
                              orr_component_has(world, entity, ORR_COMPONENT_ANIMATION_FADE)))
        orr_component_assign(world, entity, ORR_COMPONENT_ANIMATION_FADE, &fade, &(OrrError){0});
}

bool orr_motion_show(OrrMotion *motion, OrrWorld *world, OrrAssets *assets, OrrEntity entity,
                     const OrrClocks *clocks, double dt, double lead) {
    const OrrRotator *rotator = orr_component_get(world, entity, ORR_COMPONENT_ROTATOR);
    if (motion->count)
        glide(motion, world, entity, clocks, dt);
    if (motion->is_spinning && rotator) {
        float quat[4];
        orr_rotator_turn(rotator, motion->spin_from, clocks->scene - lead - motion->spin_since,
                         quat);
        orr_entity_set_quat(world, entity, quat);
    }
    if (motion->is_animated)
        animate(motion, world, assets, entity, clocks->scene - lead);
    return motion->count || motion->is_spinning || motion->is_animated;
}
