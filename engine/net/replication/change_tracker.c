#include "net/replication/change_tracker.h"
#include "reflect/field.h"
#include "world/entity_image.h"
#include "world/hierarchy.h"
#include "world/names.h"
#include "world/transform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Stamp {
    uint32_t group, tick;
} Stamp;

struct OrrTrackedEntity {
    OrrDirtyMask changes;
    OrrEntity entity;
    uint32_t references;
    int quantisation;
    OrrEntityImage *image;   /* As it was last compared. */
    uint8_t *predictions;    /* Each predictor's state. NULL until one is needed. */
    ORR_ARRAY(Stamp) stamps; /* When each group that has no bit last changed. */
};

/* One comparison of one entity. */
typedef struct Comparison {
    OrrChangeTracker *tracker;
    OrrTrackedEntity *tracked;
    OrrDirtyMask changes;
    unsigned predicted; /* Parts of the Transform. */
    bool needs_image;   /* The old one cannot be brought up to date in place. */
} Comparison;

static void take_image(const OrrWorld *world, OrrTrackedEntity *tracked) {
    tracked->image = orr_realloc(tracked->image, orr_entity_image_size(world, tracked->entity), 1);
    orr_entity_image_take(world, tracked->entity, tracked->image);
}

int orr_quantisation_of(const OrrWorld *world, OrrEntity entity) {
    if (!(world->flags[entity.index] & ORR_ENTITY_HAS_PARENT))
        return 0;
    const OrrMatrix *matrix = &world->matrices[world->locals[entity.index].parent];
    float most = 0;
    for (int column = 0; column < 3; column++) {
        float x = matrix->rows[0][column], y = matrix->rows[1][column], z = matrix->rows[2][column];
        most = fmaxf(most, x * x + y * y + z * z);
    }
    /* The threshold is off the round scales, where rounding would have it flicker. */
    return most > 1.1F ? (int)fminf(ceilf(log2f(most / 1.1F) / 2), ORR_MAX_QUANTISATION) : 0;
}

static void note_change(Comparison *job, uint32_t group) {
    OrrTrackedEntity *tracked = job->tracked;
    job->changes |= group < ORR_MASKED_GROUPS ? ORR_DIRTY(group) : ORR_DIRTY_OTHER_CHANGES;
    if (group < ORR_MASKED_GROUPS)
        return;
    size_t at = 0;
    while (at < tracked->stamps.count && tracked->stamps.items[at].group != group)
        at++;
    if (at == tracked->stamps.count)
        ORR_PUSH(tracked->stamps, (Stamp){.group = group});
    tracked->stamps.items[at].tick = job->tracker->tick;
}

bool orr_tracker_has_changed(const OrrTrackedEntity *tracked, uint32_t group, uint32_t since) {
    for (size_t at = 0; at < tracked->stamps.count; at++)
        if (tracked->stamps.items[at].group == group)
            return tracked->stamps.items[at].tick >= since;
    return false;
}

static bool is_within(const OrrWorld *world, OrrComponentId id, const OrrPredictor *predictor) {
    return world->pools[id].type == predictor->fields_of ||
           world->pools[id].type->primary == predictor->fields_of;
}

static void note_diverged(Comparison *job, const OrrPredictor *predictor, unsigned parts) {
    const OrrWorld *world = job->tracker->world;
    job->changes |= parts & ORR_PART_TRANSFORM;
    if (!(parts & ORR_PART_FIELDS))
        return;
    job->changes |= ORR_DIRTY(ORR_GROUP_COMPONENTS);
    ORR_EACH_COMPONENT(id, world, job->tracked->entity) {
        ORR_EACH_GROUP(group, job->tracker->schema, id) {
            if (is_within(world, id, predictor))
                note_change(job, group);
        }
    }
}

static OrrPredictorState *state_of(const OrrTrackedEntity *tracked,
                                   const OrrSchemaPredictor *item) {
    return (OrrPredictorState *)(tracked->predictions + item->server_offset);
}

static void run_predictors(Comparison *job) {
    OrrChangeTracker *tracker = job->tracker;
    OrrTrackedEntity *tracked = job->tracked;
    const OrrSchema *schema = tracker->schema;
    bool has_any = false;
    for (size_t i = 0; i < schema->predictors.count; i++) {
        const OrrSchemaPredictor *item = &schema->predictors.items[i];
        bool has_subject = orr_component_has(tracker->world, tracked->entity, item->subject);
        if (has_subject && !tracked->predictions)
            tracked->predictions = orr_alloc(1, schema->server_state_size);
        if (!tracked->predictions)
            continue;
        OrrPredictorState *state = state_of(tracked, item);
        OrrPredictedParts parts = {0};
        if (has_subject || state->is_active)
            parts = item->predictor->check(&(OrrPrediction){tracker->world, tracker->assets,
                                                            tracked->entity, tracker->time,
                                                            .state = state->own});
        note_diverged(job, item->predictor, parts.diverged);
        job->predicted |= parts.predicted & ORR_PART_TRANSFORM;
        state->has_fields = parts.predicted & ORR_PART_FIELDS;
        has_any |= state->is_active = has_subject;
    }
    tracker->by_index.items[tracked->entity.index].is_predicted = has_any;
}

static bool is_predicted(const Comparison *job, OrrComponentId id) {
    const OrrSchema *schema = job->tracker->schema;
    for (size_t i = 0; job->tracked->predictions && i < schema->predictors.count; i++)
        if (state_of(job->tracked, &schema->predictors.items[i])->has_fields &&
            is_within(job->tracker->world, id, schema->predictors.items[i].predictor))
            return true;
    return false;
}

OrrTrackedEntity *orr_tracker_retain(OrrChangeTracker *tracker, OrrEntity entity) {
    const OrrWorld *world = tracker->world;
    while (tracker->by_index.count <= entity.index)
        ORR_PUSH(tracker->by_index, (OrrTrackerEntry){0});
    OrrTrackerEntry *place = &tracker->by_index.items[entity.index];
    OrrTrackedEntity *tracked = place->tracked;
    if (!tracked || !orr_entity_equal(tracked->entity, entity)) {
        tracked = orr_alloc(1, sizeof *tracked);
        *place = (OrrTrackerEntry){tracked, .compared = tracker->tick};
        *tracked = (OrrTrackedEntity){.entity = entity,
                                      .quantisation = orr_quantisation_of(world, entity)};
        take_image(world, tracked);
        run_predictors(&(Comparison){tracker, .tracked = tracked});
    }
    tracked->references++;
    return tracked;
}

void orr_tracker_release(OrrChangeTracker *tracker, OrrTrackedEntity *tracked) {
    if (!tracked || --tracked->references)
        return;
    if (tracker->by_index.items[tracked->entity.index].tracked == tracked)
        tracker->by_index.items[tracked->entity.index].tracked = NULL;
    free(tracked->image);
    free(tracked->predictions);
    free(tracked->stamps.items);
    free(tracked);
}

void orr_tracker_free(OrrChangeTracker *tracker) {
    free(tracker->by_index.items);
}

/* With no `old`, from its defaults. */
static bool differs(const OrrChangeTracker *tracker, OrrEntity entity, uint32_t group, void *old) {
    ORR_EACH_GROUP_FIELD(place, tracker->schema, group) {
        const OrrSchemaField *item = &tracker->schema->fields.items[place];
        OrrValue was = old ? orr_field_read(item->field, (OrrOwner){tracker->world, entity, old})
                           : item->fallback;
        OrrValue is = orr_schema_read(tracker->schema, tracker->world, entity, group, place);
        if (!orr_value_equal(&was, &is))
            return true;
    }
    return false;
}

bool orr_tracker_is_default(const OrrChangeTracker *tracker, OrrEntity entity, uint32_t group) {
    return !differs(tracker, entity, group, NULL);
}

/* To lack a component is to have its defaults. */
static void compare_component(Comparison *job, OrrComponentId id, void *old,
                              bool has_come_or_gone) {
    if (is_predicted(job, id))
        return;
    job->changes |= has_come_or_gone ? ORR_DIRTY(ORR_GROUP_COMPONENTS) : 0;
    ORR_EACH_GROUP(group, job->tracker->schema, id) {
        if (differs(job->tracker, job->tracked->entity, group, old))
            note_change(job, group);
    }
}

/* Returns the name that follows them in the image. */
static const char *compare_components(Comparison *job) {
    const OrrWorld *world = job->tracker->world;
    OrrEntity entity = job->tracked->entity;
    OrrImageItem *copy = orr_image_item_first(job->tracked->image);
    for (OrrComponentId id = 0;; id++) {
        id = orr_component_next(world, entity, id);
        for (; copy->id < id; copy = orr_image_item_next(copy), job->needs_image = true)
            compare_component(job, copy->id, copy->data, true);
        if (id == world->pool_count)
            return copy->data;
        const void *data = orr_component_get(world, entity, id);
        if (data && copy->id != id) {
            compare_component(job, id, NULL, job->needs_image = true);
        } else if (data) {
            if (memcmp(copy->data, data, world->pools[id].type->size) != 0) {
                compare_component(job, id, copy->data, false);
                memcpy(copy->data, data, world->pools[id].type->size);
            }
            copy = orr_image_item_next(copy);
        }
    }
}

static OrrValue transform_part(const OrrLocal *local, int group) {
    OrrValue value = orr_vec3_value(group == ORR_GROUP_POSITION ? local->position
                                    : group == ORR_GROUP_SCALE  ? local->scale
                                                                : local->rotation);
    if (group == ORR_GROUP_ROTATION && local->rotation[3] != ORR_EULER_MARK)
        orr_quat_to_euler(local->rotation, value.vec);
    return value;
}

static void compare_transform(Comparison *job) {
    const OrrWorld *world = job->tracker->world;
    OrrTrackedEntity *tracked = job->tracked;
    OrrLocal old, local = orr_entity_bare_local(world, tracked->entity);
    int quantisation = orr_quantisation_of(world, tracked->entity);
    job->changes |= quantisation != tracked->quantisation ? ORR_PART_POSITION & ~job->predicted : 0;
    tracked->quantisation = quantisation;
    if (memcmp((const void *)&local, tracked->image->local, sizeof local) == 0)
        return;
    memcpy(&old, tracked->image->local, sizeof old);
    for (int group = ORR_GROUP_POSITION; group <= ORR_GROUP_SCALE; group++) {
        if (job->predicted >> group & 1)
            continue;
        OrrValue was = transform_part(&old, group), is = transform_part(&local, group);
        if (!orr_values_pack_alike(job->tracker->schema->fields.items[group].field, &was, &is,
                                   quantisation))
            job->changes |= ORR_DIRTY(group);
    }
    memcpy(tracked->image->local, &local, sizeof local);
}

static void compare_node(Comparison *job, const char *old_name) {
    const OrrWorld *world = job->tracker->world;
    OrrEntityImage *image = job->tracked->image;
    OrrEntity entity = job->tracked->entity;
    compare_transform(job);
    if (!orr_entity_equal(image->parent, orr_entity_parent(world, entity))) {
        image->parent = orr_entity_parent(world, entity);
        job->changes |= ORR_DIRTY(ORR_GROUP_PARENT) | ORR_PART_TRANSFORM;
    }
    if ((old_name[0] || world->nodes[entity.index].name) &&
        strcmp(old_name, orr_entity_name(world, entity)) != 0) {
        job->needs_image = true;
        job->changes |= ORR_DIRTY(ORR_GROUP_NAME);
    }
}

static OrrDirtyMask compare(OrrChangeTracker *tracker, OrrTrackedEntity *tracked) {
    Comparison job = {tracker, .tracked = tracked};
    run_predictors(&job);
    const char *old_name = compare_components(&job);
    if (tracked->entity.index)
        compare_node(&job, old_name);
    if (job.needs_image)
        take_image(tracker->world, tracked);
    return job.changes;
}

void orr_tracker_begin_tick(OrrChangeTracker *tracker) {
    OrrWorld *world = tracker->world;
    OrrTrackerEntry *places = tracker->by_index.items;
    orr_transforms_update(world); /* An entity that is stale is not listed when it moves again. */
    const OrrIndexList *touched = orr_changes_read(world, &tracker->reader, 0);
    for (size_t i = 0; i < (touched ? touched->count : tracker->by_index.count); i++) {
        size_t index = touched ? touched->items[i] : i;
        if (index < tracker->by_index.count)
            places[index].is_touched = true;
    }
    orr_changes_clear(world, &tracker->reader);
}

OrrDirtyMask orr_tracker_changes(OrrChangeTracker *tracker, OrrEntity entity) {
    OrrTrackerEntry *place = &tracker->by_index.items[entity.index];
    if (place->compared != tracker->tick) {
        if (!place->is_touched && !place->is_predicted)
            return 0;
        place->tracked->changes = compare(tracker, place->tracked);
        place->compared = tracker->tick;
        place->is_touched = false;
    }
    return place->tracked->changes;
}

static void prefetch(const void *data, size_t size) {
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch((const char *)data + at);
    __builtin_prefetch((const char *)data + size - 1);
}

static const OrrTrackedEntity *touched_entity(const OrrChangeTracker *tracker, uint32_t index) {
    const OrrTrackerEntry *places = tracker->by_index.items;
    return index < tracker->by_index.count && places[index].is_touched ? places[index].tracked
                                                                       : NULL;
}

/* In three stages, since each finds the addresses of the next. */
void orr_tracker_prefetch(const OrrChangeTracker *tracker, const uint32_t *indices, size_t count) {
    enum { NEAR = 6, MIDDLE = 12, FAR = 20 };
    const OrrWorld *world = tracker->world;
    if (count <= FAR || indices[FAR] >= tracker->by_index.count)
        return;
    __builtin_prefetch(&tracker->by_index.items[indices[FAR]]);
    __builtin_prefetch(&world->generations[indices[FAR]]);
    prefetch(&world->nodes[indices[FAR]], sizeof(OrrNode));
    const OrrTrackedEntity *middle = touched_entity(tracker, indices[MIDDLE]);
    const OrrTrackedEntity *near = touched_entity(tracker, indices[NEAR]);
    uint64_t stored = ~world->required_components & ~orr_component_bit(ORR_MASKED_COMPONENTS);
    if (middle) {
        prefetch(middle, sizeof *middle);
        prefetch(&world->locals[indices[MIDDLE]], sizeof(OrrLocal));
        __builtin_prefetch(&world->flags[indices[MIDDLE]]);
        for (uint64_t bits = world->nodes[indices[MIDDLE]].components & stored; bits;
             bits &= bits - 1)
            __builtin_prefetch((const uint32_t *)world->pools[__builtin_ctzll(bits)].places.base +
                               indices[MIDDLE]);
    }
    if (!near)
        return;
    prefetch(near->image, sizeof *near->image + 64); /* With the start of its components. */
    for (uint64_t bits = world->nodes[indices[NEAR]].components & stored; bits; bits &= bits - 1) {
        OrrComponentId id = (OrrComponentId)__builtin_ctzll(bits);
        prefetch(orr_component_get(world, (OrrEntity){.index = indices[NEAR]}, id),
                 world->pools[id].type->size);
    }
}
