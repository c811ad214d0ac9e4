#include "net/replication/interpolator.h"
#include "asset/model/sample.h"
#include "world/transform.h"

#include <cglm/cglm.h>
#include <math.h>
#include <string.h>

#define LONGEST_INTERVAL 1.5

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

static void come_to_rest(OrrMotion *motion) {
    motion->count = 0;
    motion->gliding = 0;
    motion->interval = 0;
    motion->trail = (OrrTrail){0};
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
static void glide_to(OrrMotion *motion, OrrSample from, OrrSample to, uint32_t waited,
                     const OrrClocks *clocks) {
    double began = to.stamp - fmin((waited + 1.0) * ORR_TICK_SECONDS, LONGEST_INTERVAL);
    bool is_waiting = motion->count <= 1;
    if (!motion->count)
        motion->shown = -INFINITY;
    if (!motion->count ||
        (began > from.stamp + 1.25 * ORR_TICK_SECONDS && clocks->lost_at <= from.stamp)) {
        from.stamp = began;
        motion->trail.count = 0;
        add_sample(motion, from);
    }
    motion->interval = fmax(fmin(to.stamp - from.stamp, LONGEST_INTERVAL), motion->interval * 0.95);
    if (is_waiting)
        motion->shown = fmax(motion->shown, fmin(clocks->shown - motion->interval, from.stamp));
    add_sample(motion, to);
    orr_trail_extend(&motion->trail, to.stamp, to.position);
}

static void anchor(OrrMotion *motion, OrrWorld *world, OrrEntity entity, bool animated,
                   double time) {
    OrrAnimation *animation = orr_component_edit(world, entity, ORR_COMPONENT_ANIMATION);
    const OrrAnimationFade *fade =
        orr_component_or_defaults(world, entity, ORR_COMPONENT_ANIMATION_FADE);
    motion->is_animated = animation && (motion->is_animated || animated);
    if (!animation || !animated)
        return;
    motion->playback = animation->now;
    motion->fade = *fade;
    motion->animated_since = time;
    /* Nodes that it no longer moves are sent, since a script may have moved them. */
    animation->shown_index = animation->now.index;
    animation->shown_time = animation->now.time;
    motion->is_animated = animation->now.playing || fade->elapsed < fade->duration;
}

/* What it was doing goes on until the moment of the change is shown. */
static void change_spin(OrrMotion *motion, const OrrWorld *world, OrrEntity entity,
                        const OrrSample *to, bool is_sudden, const OrrClocks *clocks) {
    const OrrRotator *rotator = orr_component_or_defaults(world, entity, ORR_COMPONENT_ROTATOR);
    motion->old_spin = motion->spin;
    if (!motion->is_spinning) {
        motion->old_spin.rotator = *(const OrrRotator *)orr_rotator_type.defaults;
        orr_entity_quat(world, entity, motion->old_spin.from);
    }
    motion->old_until = is_sudden ? 0 : to->stamp;
    motion->spin = (OrrSpin){*rotator, .since = clocks->newest.time};
    orr_quat_from_euler(to->rotation, motion->spin.from);
    motion->is_spinning = true;
    memcpy(motion->spin.euler, to->rotation, sizeof to->rotation);
}

_Static_assert((int)ORR_CHANNEL_POSITION == ORR_SLOT_POSITION &&
                   (int)ORR_CHANNEL_ROTATION == ORR_SLOT_ROTATION &&
                   (int)ORR_CHANNEL_SCALE == ORR_SLOT_SCALE,
               "a path is a slot");

static void note_pose(OrrPose *pose, const OrrWorld *world, OrrEntity entity,
                      const OrrSchema *schema, const OrrUpdate *update) {
    const OrrMorph *morph = orr_component_get(world, entity, ORR_COMPONENT_MORPH);
    for (OrrSlots left = update->slots & ORR_TRANSFORM_SLOTS; left;) {
        int slot = orr_slots_take(&left);
        memcpy(part_of(&pose->sample, slot), update->values[slot].vec, sizeof(float[3]));
        pose->told |= 1U << slot;
    }
    if (update->slots &
        (morph ? schema->of_component[ORR_COMPONENT_MORPH] : orr_slot(ORR_SLOT_COMPONENTS))) {
        pose->told |= 1U << ORR_CHANNEL_WEIGHTS;
        if ((pose->has_morph = morph))
            pose->morph = *morph;
    }
    pose->animated |= pose->told;
}

/* An animation writes its nodes once more after it has stopped, so this waits a frame. */
static void restore_pose(OrrMotion *motion, OrrWorld *world, OrrAssets *assets, OrrEntity entity) {
    OrrPose *pose = &motion->pose;
    unsigned animated = orr_animation_paths(world, assets, entity);
    unsigned free = pose->told & ~(animated | pose->animated | (unsigned)motion->gliding);
    pose->animated = animated;
    pose->told &= ~free;
    place(world, entity, &pose->sample, free);
    if ((free >> ORR_CHANNEL_WEIGHTS & 1) && pose->has_morph)
        orr_component_assign(world, entity, ORR_COMPONENT_MORPH, &pose->morph, &(OrrError){0});
    else if (free >> ORR_CHANNEL_WEIGHTS & 1)
        orr_component_remove(world, entity, ORR_COMPONENT_MORPH);
}

void orr_motion_take(OrrMotion *motion, OrrWorld *world, OrrEntity entity, const OrrSchema *schema,
                     const OrrUpdate *update, const OrrClocks *clocks) {
    const OrrRotator *rotator = orr_component_get(world, entity, ORR_COMPONENT_ROTATOR);
    bool is_new = update->kind == ORR_UPDATE_CREATE;
    OrrSlots slots = update->slots & ORR_TRANSFORM_SLOTS;
    anchor(motion, world, entity,
           is_new || (update->slots & schema->of_component[ORR_COMPONENT_ANIMATION]),
           clocks->newest.time);
    if (orr_component_has(world, entity, ORR_COMPONENT_MODEL_LINK))
        note_pose(&motion->pose, world, entity, schema, update);
    OrrSample from = present_sample(world, entity), to = from;
    if (motion->count)
        from = to = motion->samples[motion->count - 1];
    to.stamp = orr_heading_seconds(&clocks->newest);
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
    /* There is no way between two spaces. */
    bool is_sudden = is_new || (update->slots & orr_slot(ORR_SLOT_PARENT));
    bool has_turned = slots & orr_slot(ORR_SLOT_ROTATION);
    motion->gliding |= slots;
    if (has_turned && (motion->is_spinning || (rotator && rotator->speed != 0))) {
        change_spin(motion, world, entity, &to, is_sudden, clocks);
        if (!is_sudden) {
            motion->gliding &= ~orr_slot(ORR_SLOT_ROTATION);
            slots &= ~orr_slot(ORR_SLOT_ROTATION);
        }
    }
    if (is_sudden) {
        place(world, entity, &to, motion->gliding);
        come_to_rest(motion);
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
    motion->shown += lag > LONGEST_INTERVAL
                         ? lag + dt
                         : dt * (1 + ORR_CLAMP(lag / ORR_CATCH_UP_SECONDS, -0.5, 0.5));
    while (motion->count > 1 && samples[1].stamp <= motion->shown)
        drop_oldest(motion);
    double idle = 0;
    if (motion->count > 1) {
        double share =
            (motion->shown - samples[0].stamp) / fmax(samples[1].stamp - samples[0].stamp, 1e-3);
        place_between(world, entity, samples, (float)ORR_CLAMP(share, 0, 1), motion->gliding);
    } else {
        place(world, entity, samples, motion->gliding);
        idle = ORR_CLAMP(motion->shown - samples[0].stamp, 0, dt);
        motion->shown = samples[0].stamp;
    }
    float position[3];
    memcpy(position, world->locals[entity.index].position, sizeof position);
    bool is_ahead = (motion->gliding & orr_slot(ORR_SLOT_POSITION)) &&
                    orr_trail_lead(&motion->trail, position, clocks->shown, dt, idle);
    if (is_ahead)
        orr_entity_set_position(world, entity, position);
    /* It lingers a little, in case the next update is only late. */
    if (motion->count == 1 && !is_ahead && lag > 4 * ORR_TICK_SECONDS)
        come_to_rest(motion);
}

static void spin(OrrMotion *motion, OrrWorld *world, OrrEntity entity, const OrrClocks *clocks,
                 double lead) {
    if (clocks->shown - ORR_TICK_SECONDS >= motion->old_until || clocks->newest.pace == 0)
        motion->old_until = 0;
    const OrrSpin *shown = motion->old_until != 0 ? &motion->old_spin : &motion->spin;
    if (shown == &motion->spin && shown->rotator.speed == 0) {
        orr_entity_set_euler(world, entity, shown->euler);
        motion->is_spinning = false;
        return;
    }
    float quat[4];
    const OrrRotator *own = orr_component_or_defaults(world, entity, ORR_COMPONENT_ROTATOR);
    /* One that a script here has given a Rotator of its own choosing is left to that. */
    if (own->speed != motion->spin.rotator.speed ||
        !glm_vec3_eqv((float *)own->axis, motion->spin.rotator.axis))
        return;
    orr_rotator_turn(&shown->rotator, shown->from, clocks->scene - shown->since, quat);
    orr_rotator_turn(own, quat, -lead, quat);
    orr_entity_set_quat(world, entity, quat);
}

/* Heedless of its ends, so that the frame brings it back to just where it was. */
static void wind_back(OrrPlayback *playback, double lead) {
    playback->time -= playback->playing ? lead * playback->speed : 0;
}

static void animate(OrrMotion *motion, OrrWorld *world, OrrAssets *assets, OrrEntity entity,
                    const OrrClocks *clocks, double lead) {
    const OrrModelLink *link;
    const OrrModel *model = orr_rig_model(world, assets, entity, &link);
    OrrAnimation *animation = orr_component_edit(world, entity, ORR_COMPONENT_ANIMATION);
    OrrAnimationFade fade = motion->fade;
    if (!model || !animation)
        return;
    animation->now = motion->playback;
    orr_animation_advance(model, animation, &fade, clocks->scene - motion->animated_since);
    bool is_fading = fade.duration > 0 && fade.elapsed < fade.duration;
    /* Its end is final only once the server has got that far, since that may have paused. */
    motion->is_animated =
        animation->now.playing || is_fading || clocks->scene > clocks->newest.time;
    if (animation->now.index)
        wind_back(&animation->now, lead);
    for (int i = 0; is_fading && i < ORR_MAX_FADING; i++)
        wind_back(&fade.earlier[i], lead);
    fade.elapsed -= is_fading ? fminf((float)lead, fade.duration) : 0;
    if (is_fading || orr_component_has(world, entity, ORR_COMPONENT_ANIMATION_FADE))
        orr_component_assign(world, entity, ORR_COMPONENT_ANIMATION_FADE, &fade, &(OrrError){0});
}

void orr_motion_restore(const OrrMotion *motion, OrrWorld *world, OrrAssets *assets,
                        OrrEntity entity, const OrrUpdate *update, double age) {
    OrrSample told = {0};
    OrrSlots moving =
        motion ? motion->gliding | (motion->is_spinning ? orr_slot(ORR_SLOT_ROTATION) : 0) : 0;
    for (int slot = ORR_SLOT_POSITION; slot <= ORR_SLOT_SCALE; slot++)
        memcpy(part_of(&told, slot), update->values[slot].vec, sizeof(float[3]));
    place(world, entity, &told, ORR_TRANSFORM_SLOTS & ~moving);
    const OrrModelLink *link;
    OrrAnimation *animation = orr_component_edit(world, entity, ORR_COMPONENT_ANIMATION);
    const OrrModel *model = animation ? orr_rig_model(world, assets, entity, &link) : NULL;
    if (!model)
        return;
    orr_animation_advance(model, animation,
                          orr_component_edit(world, entity, ORR_COMPONENT_ANIMATION_FADE), age);
    animation->shown_index = animation->now.index;
    animation->shown_time = animation->now.time;
}

bool orr_motion_is_at_rest(const OrrMotion *motion) {
    return !motion->count && !motion->is_spinning && !motion->is_animated && !motion->pose.told;
}

void orr_motion_show(OrrMotion *motion, OrrWorld *world, OrrAssets *assets, OrrEntity entity,
                     const OrrClocks *clocks, double dt, double lead) {
    if (motion->count)
        glide(motion, world, entity, clocks, dt);
    if (motion->pose.told)
        restore_pose(motion, world, assets, entity);
    if (motion->is_spinning)
        spin(motion, world, entity, clocks, lead);
    if (motion->is_animated)
        animate(motion, world, assets, entity, clocks, lead);
}
