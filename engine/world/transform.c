#include "world/transform.h"
#include "core/jobs.h"
#include "world/hierarchy.h"
#include "world/kernels.h"

#include <string.h>

enum { GRAIN = 8192, BATCH = 256, FEW = 64 };

/* Keeps the rule that a stale entity's descendants are stale, so a walk can stop at one. */
void orr_transform_touch_descendants(OrrWorld *world, uint32_t index) {
    bool descend = true;
    for (uint32_t at = index; (at = orr_hierarchy_next(world, index, at, descend));) {
        descend = !(world->flags[at] & ORR_ENTITY_STALE);
        world->flags[at] |= ORR_ENTITY_STALE;
        orr_changes_note(world, at);
    }
}

void orr_entity_set_quat(OrrWorld *world, OrrEntity entity, const float quat[4]) {
    float *rotation = world->locals[entity.index].rotation;
    memcpy(rotation, quat, sizeof(float[4]));
    orr_normalize(rotation, 4);
    orr_transform_touch(world, entity.index);
}

void orr_entity_euler(const OrrWorld *world, OrrEntity entity, float degrees[3]) {
    const float *rotation = world->locals[entity.index].rotation;
    if (rotation[3] == ORR_EULER_MARK)
        memcpy(degrees, rotation, sizeof(float[3]));
    else
        orr_quat_to_euler(rotation, degrees);
}

void orr_entity_quat(const OrrWorld *world, OrrEntity entity, float quat[4]) {
    const float *rotation = world->locals[entity.index].rotation;
    if (rotation[3] == ORR_EULER_MARK)
        orr_quat_from_euler(rotation, quat);
    else
        memcpy(quat, rotation, sizeof(float[4]));
}

const OrrMatrix *orr_entity_matrix(OrrWorld *world, OrrEntity entity) {
    if (world->state->stale_is_partial)
        orr_transforms_update(world);
    world->path.count = 0;
    for (uint32_t at = entity.index; world->flags[at] & ORR_ENTITY_STALE;
         at = world->locals[at].parent)
        ORR_PUSH(world->path, at);
    while (world->path.count) {
        const uint32_t *index = &world->path.items[--world->path.count];
        orr_plain_kernels.compose(world, index, 1);
        world->flags[*index] &= (uint8_t)~ORR_ENTITY_STALE;
    }
    return &world->matrices[entity.index];
}

static bool parent_inverse(OrrWorld *world, OrrEntity entity, OrrMatrix *out, OrrError *err) {
    return orr_matrix_invert(orr_entity_matrix(world, orr_entity_parent(world, entity)), out) ||
           ORR_FAIL(err, ORR_ERROR_VALUE, "the entity's parent has a zero scale");
}

bool orr_entity_set_world_position(OrrWorld *world, OrrEntity entity, const float position[3],
                                   OrrError *err) {
    OrrMatrix inverse;
    float local[3];
    if (!parent_inverse(world, entity, &inverse, err))
        return false;
    orr_matrix_point(&inverse, position, local);
    if (!orr_all_finite(local, 3))
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "the point is infinitely far for the entity's parent");
    orr_entity_set_position(world, entity, local);
    return true;
}

bool orr_entity_look_at(OrrWorld *world, OrrEntity entity, const float point[3], OrrError *err) {
    /* In the parent's space, which keeps the aim true under any scale. */
    OrrMatrix inverse;
    float forward[3], local_up[3], quat[4];
    if (!parent_inverse(world, entity, &inverse, err))
        return false;
    const OrrLocal *local = &world->locals[entity.index];
    orr_matrix_point(&inverse, point, forward);
    orr_matrix_direction(&inverse, (float[]){0, 1, 0}, local_up);
    for (int i = 0; i < 3; i++)
        forward[i] = (forward[i] - local->position[i]) * (local->scale[2] < 0 ? -1.0F : 1.0F);
    if (!orr_all_finite(forward, 3) || !orr_all_finite(local_up, 3))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the point is infinitely far from the entity");
    if (orr_normalize(forward, 3)) {
        orr_quat_look(forward, local_up, quat);
        orr_entity_set_quat(world, entity, quat);
    }
    return true;
}

typedef struct Spins {
    OrrWorld *world;
    const uint32_t *indices;
    const float (*spins)[4];
    float dt;
} Spins;

static void spin_range(void *user, size_t begin, size_t end) {
    const Spins *job = user;
    uint8_t *flags = job->world->flags;
    job->world->kernels->spin(job->world, job->indices + begin, job->spins + begin, end - begin,
                              job->dt);
    for (size_t i = begin; i < end; i++)
        flags[job->indices[i]] |= job->spins[i][3] != 0 ? ORR_ENTITY_STALE : 0;
}

void orr_transforms_spin(OrrWorld *world, const uint32_t *indices, const float (*spins)[4],
                         size_t count, float dt) {
    if (count == 0 || dt == 0)
        return;
    /* A few are followed down one by one, which spares the rest of the world a look. */
    if (count <= world->state->entity_count / FEW) {
        world->kernels->spin(world, indices, spins, count, dt);
        for (size_t i = 0; i < count; i++)
            if (spins[i][3] != 0)
                orr_transform_touch(world, indices[i]);
        return;
    }
    orr_jobs_for(world->jobs, count, GRAIN, spin_range, &(Spins){world, indices, spins, dt});
    world->state->has_stale = world->state->stale_is_partial = true;
}

/* Gathers entities for the kernel. */
typedef struct Batch {
    OrrWorld *world;
    size_t count;
    uint32_t indices[BATCH];
} Batch;

static void flush(Batch *batch) {
    batch->world->kernels->compose(batch->world, batch->indices, batch->count);
    batch->count = 0;
}

static inline void gather(Batch *batch, uint32_t index) {
    batch->indices[batch->count++] = index;
    if (batch->count == BATCH)
        flush(batch);
}

static void update_top_level(void *user, size_t begin, size_t end) {
    const uint64_t ones = 0x0101010101010101;
    Batch batch;
    batch.world = user;
    batch.count = 0;
    const uint8_t *flags = batch.world->flags;
    for (size_t i = begin; i < end; i += 8) { /* The flags are padded with zeros to a whole word. */
        uint64_t word;
        memcpy(&word, flags + i, sizeof word);
        if (!(word & ~(word / ORR_ENTITY_HAS_PARENT) & ones))
            continue;
        for (size_t j = i; j < i + 8; j++)
            if ((flags[j] & (ORR_ENTITY_STALE | ORR_ENTITY_HAS_PARENT)) == ORR_ENTITY_STALE) {
                __builtin_prefetch(&batch.world->locals[j]);
                __builtin_prefetch(&batch.world->matrices[j]);
                gather(&batch, (uint32_t)j);
            }
    }
    flush(&batch);
}

typedef struct Level {
    OrrWorld *world;
    const uint32_t *order;
} Level;

static void update_level(void *user, size_t begin, size_t end) {
    const Level *level = user;
    OrrWorld *world = level->world;
    uint8_t *flags = world->flags;
    bool inherit = world->state->stale_is_partial;
    Batch batch;
    batch.world = world;
    batch.count = 0;
    for (size_t i = begin; i < end; i++) {
        uint32_t index = level->order[i];
        if (inherit && !(flags[index] & ORR_ENTITY_STALE))
            flags[index] |= flags[world->locals[index].parent] & ORR_ENTITY_STALE;
        if (flags[index] & ORR_ENTITY_STALE)
            gather(&batch, index);
    }
    flush(&batch);
}

void orr_transforms_update(OrrWorld *world) {
    OrrWorldState *state = world->state;
    if (!state->has_stale)
        return;
    orr_jobs_for(world->jobs, state->index_count, GRAIN, update_top_level, world);

    orr_hierarchy_sort(world);
    const uint32_t *order = (const uint32_t *)world->arenas[ORR_WORLD_ORDER].base;
    const uint32_t *ends = (const uint32_t *)world->arenas[ORR_WORLD_LEVELS].base;
    size_t level_count = world->arenas[ORR_WORLD_LEVELS].used / sizeof *ends;
    for (size_t i = 0, begin = 0; i < level_count; begin = ends[i++])
        orr_jobs_for(world->jobs, ends[i] - begin, GRAIN, update_level,
                     &(Level){world, order + begin});

    uint8_t *flags = world->flags;
    if (state->stale_is_partial && world->changes.readers)
        for (uint32_t i = 0; i < state->index_count; i++)
            if (flags[i] & ORR_ENTITY_STALE)
                orr_changes_note(world, i);
    for (uint32_t i = 0, count = state->index_count; i < count; i++)
        flags[i] &= (uint8_t)~ORR_ENTITY_STALE;
    state->has_stale = state->stale_is_partial = false;
}
