#include "net/replication/change_tracker.h"
#include "reflect/field.h"
#include "scene/skinning/animation.h"
#include "world/hierarchy.h"
#include "world/names.h"
#include "world/transform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How far what a client works out may stray before it is sent again. */
#define SPIN_TOLERANCE 0.0005F /* Between quaternions: about 0.06 degrees. */
#define TIME_TOLERANCE 0.002

#define ANIMATED (1U << ORR_COMPONENT_ANIMATION | 1U << ORR_COMPONENT_ANIMATION_FADE)
/* With these, a client may stray though the entity stays as it is. */
#define TIMED (ANIMATED | 1U << ORR_COMPONENT_MODEL_LINK | 1U << ORR_COMPONENT_ROTATOR)

struct OrrMirror {
    OrrSlots changes;
    OrrSlots held_back; /* Moved by an animation, and to be sent when that leaves them be. */
    OrrLocal local;
    OrrEntity entity, parent;
    uint32_t references;
    int fineness;
    uint32_t components;
    uint8_t *structs; /* Of those components, in order. */
    char *name;       /* NULL if it has none. */
    double spin_since, animated_at;
    float spin_from[4];
};

static size_t room_for(const OrrWorld *world, OrrComponentId id) {
    return (world->pools[id].type->size + 7) & ~(size_t)7;
}

static void copy_components(const OrrWorld *world, OrrMirror *mirror) {
    size_t size = 0;
    mirror->components = world->nodes[mirror->entity.index].components;
    for (uint32_t bits = mirror->components; bits; bits &= bits - 1)
        size += room_for(world, (OrrComponentId)__builtin_ctz(bits));
    uint8_t *at = mirror->structs = orr_realloc(mirror->structs, size + 1, 1);
    for (uint32_t bits = mirror->components; bits; bits &= bits - 1) {
        OrrComponentId id = (OrrComponentId)__builtin_ctz(bits);
        const void *data = orr_component_get(world, mirror->entity, id);
        if (data)
            memcpy(at, data, world->pools[id].type->size);
        at += room_for(world, id);
    }
}

/* NULL if the entity lacked it. */
static void *copy_of(const OrrWorld *world, const OrrMirror *mirror, OrrComponentId id) {
    uint8_t *at = mirror->structs;
    for (uint32_t bits = mirror->components & ((1U << id) - 1); bits; bits &= bits - 1)
        at += room_for(world, (OrrComponentId)__builtin_ctz(bits));
    return mirror->components >> id & 1 ? at : NULL;
}

static void copy_name(const OrrWorld *world, OrrMirror *mirror) {
    free(mirror->name);
    mirror->name = world->nodes[mirror->entity.index].name
                       ? orr_strdup(orr_entity_name(world, mirror->entity))
                       : NULL;
}

static void anchor_spin(const OrrMirrors *mirrors, OrrMirror *mirror) {
    orr_entity_quat(mirrors->world, mirror->entity, mirror->spin_from);
    mirror->spin_since = mirrors->time;
}

int orr_fineness_of(const OrrWorld *world, OrrEntity entity) {
    if (!(world->flags[entity.index] & ORR_ENTITY_HAS_PARENT))
        return 0;
    const OrrMatrix *matrix = &world->matrices[world->locals[entity.index].parent];
    float most = 0;
    for (int column = 0; column < 3; column++) {
        float x = matrix->rows[0][column], y = matrix->rows[1][column], z = matrix->rows[2][column];
        most = fmaxf(most, x * x + y * y + z * z);
    }
    /* The threshold is off the round scales, where rounding would have it flicker. */
    return most > 1.1F ? (int)fminf(ceilf(log2f(most / 1.1F) / 2), ORR_MOST_FINENESS) : 0;
}

static OrrSlots animated_slots(const OrrMirrors *mirrors, OrrEntity entity) {
    const OrrModelLink *link = orr_component_get(mirrors->world, entity, ORR_COMPONENT_MODEL_LINK);
    unsigned paths = link ? orr_animation_paths(mirrors->world, mirrors->assets, entity) : 0;
    return (paths >> ORR_CHANNEL_POSITION & 1 ? orr_slot(ORR_SLOT_POSITION) : 0) |
           (paths >> ORR_CHANNEL_ROTATION & 1 ? orr_slot(ORR_SLOT_ROTATION) : 0) |
           (paths >> ORR_CHANNEL_SCALE & 1 ? orr_slot(ORR_SLOT_SCALE) : 0) |
           (paths >> ORR_CHANNEL_WEIGHTS & 1 ? mirrors->schema->of_component[ORR_COMPONENT_MORPH]
                                             : 0);
}

OrrMirror *orr_mirror_retain(OrrMirrors *mirrors, OrrEntity entity) {
    const OrrWorld *world = mirrors->world;
    while (mirrors->by_index.count <= entity.index)
        ORR_PUSH(mirrors->by_index, (OrrMirrorPlace){0});
    OrrMirrorPlace *place = &mirrors->by_index.items[entity.index];
    OrrMirror *mirror = place->mirror;
    if (!mirror || !orr_entity_equal(mirror->entity, entity)) {
        mirror = orr_alloc(1, sizeof *mirror);
        *place = (OrrMirrorPlace){mirror, .compared = mirrors->tick};
        *mirror = (OrrMirror){.entity = entity,
                              .local = world->locals[entity.index],
                              .parent = orr_entity_parent(world, entity),
                              .fineness = orr_fineness_of(world, entity),
                              .animated_at = mirrors->time};
        copy_components(world, mirror);
        copy_name(world, mirror);
        mirror->held_back = animated_slots(mirrors, entity);
        if (orr_component_has(world, entity, ORR_COMPONENT_ROTATOR))
            anchor_spin(mirrors, mirror);
    }
    mirror->references++;
    return mirror;
}

void orr_mirror_release(OrrMirrors *mirrors, OrrMirror *mirror) {
    if (!mirror || --mirror->references)
        return;
    if (mirrors->by_index.items[mirror->entity.index].mirror == mirror)
        mirrors->by_index.items[mirror->entity.index].mirror = NULL;
    free(mirror->structs);
    free(mirror->name);
    free(mirror);
}

void orr_mirrors_free(OrrMirrors *mirrors) {
    free(mirrors->by_index.items);
}

/* To lack a component is to have its defaults. */
static OrrSlots compare_fields(const OrrMirrors *mirrors, OrrEntity entity, OrrComponentId id,
                               const void *old) {
    const OrrSchema *schema = mirrors->schema;
    OrrWorld *world = mirrors->world;
    void *now = (void *)orr_component_or_defaults(world, entity, id);
    OrrSlots changes = 0;
    for (OrrSlots left = schema->of_component[id]; left;) {
        int slot = orr_slots_take(&left);
        for (uint32_t i = 0; i < schema->slots[slot].count; i++) {
            const OrrSchemaField *item = &schema->fields.items[schema->slots[slot].first + i];
            OrrValue was = old ? orr_field_read(item->field, (OrrOwner){world, entity, (void *)old})
                               : item->fallback;
            OrrValue is = orr_field_read(item->field, (OrrOwner){world, entity, now});
            if (!orr_value_equal(&was, &is))
                changes |= orr_slot(slot);
        }
    }
    return changes;
}

OrrSlots orr_mirror_all(const OrrMirrors *mirrors, OrrEntity entity) {
    const OrrWorld *world = mirrors->world;
    const OrrNode *node = &world->nodes[entity.index];
    OrrSlots slots = orr_slot(ORR_SLOT_COMPONENTS) | (node->name ? orr_slot(ORR_SLOT_NAME) : 0) |
                     (world->locals[entity.index].parent ? orr_slot(ORR_SLOT_PARENT) : 0);
    for (uint32_t bits = node->components | 1U << ORR_COMPONENT_TRANSFORM; bits; bits &= bits - 1)
        slots |= compare_fields(mirrors, entity, (OrrComponentId)__builtin_ctz(bits), NULL);
    return slots;
}

static bool is_same_playback(const OrrPlayback *a, const OrrPlayback *b) {
    return a->index == b->index && a->speed == b->speed && a->loop == b->loop &&
           a->playing == b->playing && fabs(a->time - b->time) < TIME_TOLERANCE;
}

static bool is_same_fade(const OrrAnimationFade *a, const OrrAnimationFade *b) {
    for (int i = 0; i < ORR_MAX_FADING; i++)
        if (!is_same_playback(&a->earlier[i], &b->earlier[i]) || a->shares[i] != b->shares[i])
            return false;
    return a->duration == b->duration && fabsf(a->elapsed - b->elapsed) < TIME_TOLERANCE;
}

/* Plays the mirror's own copy on, as a client does, and tells whether that has kept up. One
 * that has ended cannot be played backwards, so after a rewind none has. */
static bool follows_animation(const OrrMirrors *mirrors, OrrMirror *mirror) {
    const OrrWorld *world = mirrors->world;
    const OrrModelLink *link;
    OrrAnimation *copy = copy_of(world, mirror, ORR_COMPONENT_ANIMATION);
    OrrAnimationFade *fade = copy_of(world, mirror, ORR_COMPONENT_ANIMATION_FADE);
    const OrrAnimation *actual = orr_component_get(world, mirror->entity, ORR_COMPONENT_ANIMATION);
    const OrrAnimationFade *actual_fade =
        orr_component_get(world, mirror->entity, ORR_COMPONENT_ANIMATION_FADE);
    const OrrModel *model = orr_rig_model(world, mirrors->assets, mirror->entity, &link);
    if (copy && model)
        orr_animation_advance(model, copy, fade, mirrors->time - mirror->animated_at);
    bool is_rewound = mirrors->time < mirror->animated_at;
    mirror->animated_at = mirrors->time;
    return !is_rewound && copy && actual && is_same_playback(&copy->now, &actual->now) &&
           (actual_fade ? fade && is_same_fade(fade, actual_fade)
                        : !fade || fade->elapsed > fade->duration - TIME_TOLERANCE);
}

static OrrSlots compare_components(const OrrMirrors *mirrors, OrrMirror *mirror) {
    const OrrWorld *world = mirrors->world;
    uint32_t now = world->nodes[mirror->entity.index].components, either = now | mirror->components;
    uint32_t come_or_gone = (now ^ mirror->components) & ~ANIMATED;
    OrrSlots changes = come_or_gone ? orr_slot(ORR_SLOT_COMPONENTS) : 0;
    if ((either & ANIMATED) && !follows_animation(mirrors, mirror))
        changes |= orr_schema_slots_of(mirrors->schema, ANIMATED) | orr_slot(ORR_SLOT_COMPONENTS);
    /* A fade that has ended is forgotten, since a client that joins now will never hear of it. */
    bool is_stale = changes || now != mirror->components;
    const uint8_t *at = mirror->structs;
    for (uint32_t bits = either; bits; bits &= bits - 1) {
        OrrComponentId id = (OrrComponentId)__builtin_ctz(bits);
        const void *old = mirror->components >> id & 1 ? at : NULL;
        const void *data = orr_component_get(world, mirror->entity, id);
        at += old ? room_for(world, id) : 0;
        if (ANIMATED >> id & 1 || world->pools[id].type->is_required ||
            (old && data && memcmp(old, data, world->pools[id].type->size) == 0))
            continue;
        changes |= compare_fields(mirrors, mirror->entity, id, old);
        is_stale = true;
    }
    if (is_stale)
        copy_components(world, mirror);
    return changes;
}

static bool follows_spin(const OrrMirrors *mirrors, const OrrMirror *mirror,
                         const OrrRotator *rotator) {
    float expected[4], actual[4], same = 0, opposite = 0;
    orr_rotator_turn(rotator, mirror->spin_from, mirrors->time - mirror->spin_since, expected);
    orr_entity_quat(mirrors->world, mirror->entity, actual);
    for (int i = 0; i < 4; i++) {
        same += (expected[i] - actual[i]) * (expected[i] - actual[i]);
        opposite += (expected[i] + actual[i]) * (expected[i] + actual[i]);
    }
    return fminf(same, opposite) < SPIN_TOLERANCE * SPIN_TOLERANCE;
}

static OrrValue transform_part(const OrrLocal *local, int slot) {
    OrrValue value = orr_vec3_value(slot == ORR_SLOT_POSITION ? local->position
                                    : slot == ORR_SLOT_SCALE  ? local->scale
                                                              : local->rotation);
    if (slot == ORR_SLOT_ROTATION && local->rotation[3] != ORR_EULER_MARK)
        orr_quat_to_euler(local->rotation, value.vec);
    return value;
}

/* A Rotator's fields and the rotation that it starts from go together. */
static OrrSlots compare_transform(const OrrMirrors *mirrors, OrrMirror *mirror, OrrSlots changes) {
    const OrrWorld *world = mirrors->world;
    const OrrLocal *local = &world->locals[mirror->entity.index];
    const OrrRotator *rotator = orr_component_get(world, mirror->entity, ORR_COMPONENT_ROTATOR);
    bool is_spinning = rotator && rotator->speed != 0;
    if ((changes & mirrors->schema->of_component[ORR_COMPONENT_ROTATOR]) ||
        (is_spinning && !follows_spin(mirrors, mirror, rotator))) {
        changes |= orr_slot(ORR_SLOT_ROTATION);
        anchor_spin(mirrors, mirror);
    }
    int fineness = orr_fineness_of(world, mirror->entity);
    changes |= fineness != mirror->fineness ? orr_slot(ORR_SLOT_POSITION) : 0;
    mirror->fineness = fineness;
    if (memcmp((const void *)local, (const void *)&mirror->local, sizeof *local) == 0)
        return changes;
    for (int slot = ORR_SLOT_POSITION; slot <= ORR_SLOT_SCALE; slot++) {
        if (slot == ORR_SLOT_ROTATION && is_spinning)
            continue;
        OrrValue was = transform_part(&mirror->local, slot), is = transform_part(local, slot);
        if (!orr_values_pack_alike(mirrors->schema->fields.items[slot].field, &was, &is, fineness))
            changes |= orr_slot(slot);
    }
    mirror->local = *local;
    return changes;
}

static OrrSlots compare(const OrrMirrors *mirrors, OrrMirror *mirror) {
    const OrrWorld *world = mirrors->world;
    OrrEntity entity = mirror->entity;
    OrrSlots changes = compare_components(mirrors, mirror);
    if (!entity.index)
        return changes;
    changes = compare_transform(mirrors, mirror, changes);
    if (!orr_entity_equal(mirror->parent, orr_entity_parent(world, entity))) {
        mirror->parent = orr_entity_parent(world, entity);
        changes |=
            orr_slot(ORR_SLOT_PARENT) | mirrors->schema->of_component[ORR_COMPONENT_TRANSFORM];
    }
    if ((mirror->name || world->nodes[entity.index].name) &&
        strcmp(mirror->name ? mirror->name : "", orr_entity_name(world, entity)) != 0) {
        copy_name(world, mirror);
        changes |= orr_slot(ORR_SLOT_NAME);
    }
    OrrSlots animated = animated_slots(mirrors, entity);
    changes |= mirror->held_back;
    mirror->held_back = animated;
    /* A node that has been taken out of its model is sent, since a client may see it alone. */
    const OrrModelLink *link = orr_component_get(world, entity, ORR_COMPONENT_MODEL_LINK);
    return animated && orr_hierarchy_is_within(world, entity.index, link->root.index)
               ? changes & ~animated
               : changes;
}

void orr_mirrors_begin_tick(OrrMirrors *mirrors) {
    OrrWorld *world = mirrors->world;
    OrrMirrorPlace *places = mirrors->by_index.items;
    orr_transforms_update(world); /* An entity that is stale is not listed when it moves again. */
    const OrrIndexList *touched = orr_changes_read(world, ORR_READER_NETWORK, &mirrors->cursor, 0);
    for (size_t i = 0; i < (touched ? touched->count : mirrors->by_index.count); i++) {
        size_t index = touched ? touched->items[i] : i;
        if (index < mirrors->by_index.count)
            places[index].is_touched = true;
    }
    orr_changes_clear(world, ORR_READER_NETWORK);
}

OrrSlots orr_mirror_changes(OrrMirrors *mirrors, OrrEntity entity) {
    OrrMirrorPlace *place = &mirrors->by_index.items[entity.index];
    if (place->compared != mirrors->tick) {
        if (!place->is_touched && !(mirrors->world->nodes[entity.index].components & TIMED))
            return 0;
        place->mirror->changes = compare(mirrors, place->mirror);
        place->compared = mirrors->tick;
        place->is_touched = false;
    }
    return place->mirror->changes;
}

static void prefetch(const void *data, size_t size) {
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch((const char *)data + at);
    __builtin_prefetch((const char *)data + size - 1);
}

static const OrrMirror *touched_mirror(const OrrMirrors *mirrors, uint32_t index) {
    const OrrMirrorPlace *places = mirrors->by_index.items;
    return index < mirrors->by_index.count && places[index].is_touched ? places[index].mirror
                                                                       : NULL;
}

/* In three stages, since each finds the addresses of the next. */
void orr_mirrors_prefetch(const OrrMirrors *mirrors, const uint32_t *indices, size_t count) {
    enum { NEAR = 6, MIDDLE = 12, FAR = 20 };
    const OrrWorld *world = mirrors->world;
    if (count <= FAR || indices[FAR] >= mirrors->by_index.count)
        return;
    __builtin_prefetch(&mirrors->by_index.items[indices[FAR]]);
    __builtin_prefetch(&world->generations[indices[FAR]]);
    prefetch(&world->nodes[indices[FAR]], sizeof(OrrNode));
    const OrrMirror *middle = touched_mirror(mirrors, indices[MIDDLE]);
    const OrrMirror *near = touched_mirror(mirrors, indices[NEAR]);
    uint32_t stored = ~world->required_components;
    if (middle) {
        prefetch(middle, sizeof *middle);
        prefetch(&world->locals[indices[MIDDLE]], sizeof(OrrLocal));
        __builtin_prefetch(&world->flags[indices[MIDDLE]]);
        for (uint32_t bits = world->nodes[indices[MIDDLE]].components & stored; bits;
             bits &= bits - 1)
            __builtin_prefetch((const uint32_t *)world->pools[__builtin_ctz(bits)].places.base +
                               indices[MIDDLE]);
    }
    if (!near)
        return;
    __builtin_prefetch(near->structs);
    for (uint32_t bits = world->nodes[indices[NEAR]].components & stored; bits; bits &= bits - 1) {
        OrrComponentId id = (OrrComponentId)__builtin_ctz(bits);
        prefetch(orr_component_get(world, (OrrEntity){.index = indices[NEAR]}, id),
                 world->pools[id].type->size);
    }
}
