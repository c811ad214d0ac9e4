/* Local transforms, and the world matrices that follow from them. A setter only marks an entity
 * stale; matrices are worked out in bulk once a frame, or singly when one is asked for sooner.
 * Values given here must be finite, which the declarations see to. */
#pragma once
#include "world/changes.h"

#include <math.h>

void orr_transform_touch_descendants(OrrWorld *world, uint32_t index);

static inline void orr_transform_touch(OrrWorld *world, uint32_t index) {
    uint8_t flags = world->flags[index];
    if (flags & ORR_ENTITY_STALE)
        return;
    world->flags[index] = flags | ORR_ENTITY_STALE;
    world->state->has_stale = true;
    orr_changes_note(world, index);
    if (flags & ORR_ENTITY_HAS_CHILDREN)
        orr_transform_touch_descendants(world, index);
}

static inline void orr_entity_set_position(OrrWorld *world, OrrEntity entity, const float v[3]) {
    float *position = world->locals[entity.index].position;
    for (int i = 0; i < 3; i++)
        position[i] = v[i];
    orr_transform_touch(world, entity.index);
}

/* The angles are kept as given, and turned into a rotation by the vector code. */
static inline void orr_entity_set_euler(OrrWorld *world, OrrEntity entity, const float degrees[3]) {
    float *rotation = world->locals[entity.index].rotation;
    for (int i = 0; i < 3; i++)
        rotation[i] = ORR_LIKELY(fabsf(degrees[i]) < 1e7F) ? degrees[i] : fmodf(degrees[i], 360);
    rotation[3] = ORR_EULER_MARK;
    orr_transform_touch(world, entity.index);
}

static inline void orr_entity_set_scale(OrrWorld *world, OrrEntity entity, const float v[3]) {
    float *scale = world->locals[entity.index].scale;
    for (int i = 0; i < 3; i++)
        scale[i] = v[i];
    orr_transform_touch(world, entity.index);
}

void orr_entity_set_quat(OrrWorld *world, OrrEntity entity, const float quat[4]); /* Not zero. */
void orr_entity_euler(const OrrWorld *world, OrrEntity entity, float degrees[3]);
void orr_entity_quat(const OrrWorld *world, OrrEntity entity, float quat[4]);

/* From the entity's space to the world's, and never stale. ORR_ROOT's is the identity. */
const OrrMatrix *orr_entity_matrix(OrrWorld *world, OrrEntity entity);
/* Both fail under a parent of zero scale. */
bool orr_entity_set_world_position(OrrWorld *world, OrrEntity entity, const float position[3],
                                   OrrError *err);
/* Turns the entity's -Z to a point in the world, keeping it upright. Looking at its own position
 * changes nothing. */
bool orr_entity_look_at(OrrWorld *world, OrrEntity entity, const float point[3], OrrError *err);

/* Turns entities (each listed once) about their own axes. A spin is an axis, not zero, and degrees
 * a second. */
void orr_transforms_spin(OrrWorld *world, const uint32_t *indices, const float (*spins)[4],
                         size_t count, float dt);

/* Brings every world matrix up to date. */
void orr_transforms_update(OrrWorld *world);
