/* Finds what each client has yet to hear of, and how pressing that is. */
#include "core/hash.h"
#include "net/replication/ghost_state.h"
#include "world/hierarchy.h"

#include <math.h>
#include <stdlib.h>

enum {
    RANKS = 256, /* The highest is for the settings, and the next for ghosts that have left. */
    AHEAD = 12,  /* How many roots ahead of the scan memory is fetched. */
    OVERDUE = 4 * ORR_TICK_RATE, /* Ticks of waiting. */
};

OrrGhosts *orr_ghosts_create(OrrChangeTracker *tracker) {
    OrrGhosts *ghosts = orr_alloc(1, sizeof *ghosts);
    ghosts->tracker = tracker;
    ORR_PUSH(ghosts->all,
             (Ghost){~(ORR_DIRTY(ORR_FIRST_FIELD_GROUP) - 1), orr_tracker_retain(tracker, ORR_ROOT),
                     .since = tracker->tick, .is_sent = true});
    return ghosts;
}

void orr_ghosts_destroy(OrrGhosts *ghosts) {
    if (!ghosts)
        return;
    for (size_t i = 0; i < ghosts->all.count; i++)
        orr_tracker_release(ghosts->tracker, ghosts->all.items[i].tracked);
    for (size_t i = 0; i < IN_FLIGHT; i++)
        free(ghosts->packets[i].items);
    void *arrays[] = {
        ghosts->observer.roots.items, ghosts->observer.fringe.items, ghosts->all.items,
        ghosts->free_numbers.items,   ghosts->by_index.items,        ghosts->due.items,
        ghosts->spare.items};
    for (size_t i = 0; i < ORR_COUNT(arrays); i++)
        free(arrays[i]);
    orr_map_free(&ghosts->awaited);
    free(ghosts);
}

OrrObserver *orr_ghosts_observer(OrrGhosts *ghosts) {
    ghosts->observer.ghosts = ghosts->by_index.items;
    ghosts->observer.ghost_count = ghosts->by_index.count;
    return &ghosts->observer;
}

OrrPresence orr_ghosts_presence(const OrrGhosts *ghosts, OrrEntity entity) {
    uint32_t number = number_of(ghosts, entity);
    return !number                              ? ORR_GHOST_ABSENT
           : ghosts->all.items[number].is_acked ? ORR_GHOST_PRESENT
                                                : ORR_GHOST_COMING;
}

void orr_ghosts_begin_loading(OrrGhosts *ghosts, double now) {
    ghosts->heard_at = now;
    ghosts->unloaded = 0;
    for (size_t i = 0; i < ghosts->all.count; i++) {
        Ghost *ghost = &ghosts->all.items[i];
        ghost->is_initial = ghost->tracked ? !ghost->is_acked || ghost->dirty : ghost->was_sent;
        ghosts->unloaded += ghost->is_initial;
    }
}

size_t orr_ghosts_unloaded(const OrrGhosts *ghosts) {
    return ghosts->unloaded;
}

static uint32_t enter(OrrGhosts *ghosts, OrrEntity entity) {
    uint32_t number = (uint32_t)ghosts->all.count;
    if (ghosts->free_numbers.count)
        number = ghosts->free_numbers.items[--ghosts->free_numbers.count];
    else
        ORR_PUSH(ghosts->all, (Ghost){0});
    ghosts->all.items[number] = (Ghost){.tracked = orr_tracker_retain(ghosts->tracker, entity),
                                        .entity = entity,
                                        .since = ghosts->tracker->tick};
    while (ghosts->by_index.count <= entity.index)
        ORR_PUSH(ghosts->by_index, 0);
    return ghosts->by_index.items[entity.index] = number;
}

static void leave(OrrGhosts *ghosts, uint32_t number) {
    Ghost *ghost = &ghosts->all.items[number];
    if (ghosts->by_index.items[ghost->entity.index] == number)
        ghosts->by_index.items[ghost->entity.index] = 0;
    orr_tracker_release(ghosts->tracker, ghost->tracked);
    note_loaded(ghosts, ghost);
    ghost->tracked = NULL;
    ghost->is_sent = false;
    if (!ghost->was_sent)
        forget(ghosts, number);
}

/* A field that names an entity changes, for this client, as that comes and goes. */
static OrrDirtyMask check_references(const OrrGhosts *ghosts, Ghost *ghost) {
    const OrrSchema *schema = ghosts->tracker->schema;
    OrrWorld *world = ghosts->tracker->world;
    uint64_t hash = 0;
    ORR_EACH_COMPONENT(id, world, ghost->entity) {
        if (!(schema->naming_entities & orr_component_bit(id)))
            continue;
        ORR_EACH_GROUP(group, schema, id) {
            ORR_EACH_GROUP_FIELD(place, schema, group) {
                if (schema->fields.items[place].field->type == ORR_TYPE_ENTITY)
                    hash = orr_hash_mix(
                        hash,
                        number_of(
                            ghosts,
                            orr_schema_read(schema, world, ghost->entity, group, place).entity));
            }
        }
    }
    bool has_changed = ghost->references != (uint32_t)hash;
    ghost->references = (uint32_t)hash;
    return has_changed ? schema->with_entities : 0;
}

static OrrDirtyMask groups_with_assets(const OrrGhosts *ghosts, OrrEntity entity) {
    const OrrSchema *schema = ghosts->tracker->schema;
    OrrDirtyMask groups = 0;
    ORR_EACH_COMPONENT(id, ghosts->tracker->world, entity) {
        ORR_EACH_GROUP(group, schema, id) {
            OrrDirtyMask mask = schema->groups.items[group].mask & schema->with_assets;
            groups |= mask && !orr_tracker_is_default(ghosts->tracker, entity, group) ? mask : 0;
        }
    }
    return groups;
}

static void refresh(OrrGhosts *ghosts, const OrrTick *tick, Ghost *ghost) {
    const OrrSchema *schema = ghosts->tracker->schema;
    OrrDirtyMask changes = orr_tracker_changes(ghosts->tracker, ghost->entity);
    ghost->seen = ghosts->tracker->tick;
    if (tick->catalog->has_renumbered)
        changes |= groups_with_assets(ghosts, ghost->entity);
    if (ghosts->tracker->world->nodes[ghost->entity.index].components & schema->naming_entities)
        changes |= check_references(ghosts, ghost);
    make_dirty(ghost, changes, tick->earliest);
}

/* Four ranks to each doubling of the priority. It grows with the wait, and steeply once that is
 * overdue, so that nothing starves beside ghosts of far higher priority. */
static uint8_t rank_of(const OrrGhosts *ghosts, const Ghost *ghost) {
    uint32_t index = ghost->entity.index, root = ghost->root;
    const OrrWorld *world = ghosts->tracker->world;
    const OrrObserver *observer = &ghosts->observer;
    const OrrNet *net = orr_component_get(world, orr_entity_at(world, index), ORR_COMPONENT_NET);
    if (!net)
        net = orr_component_or_defaults(world, orr_entity_at(world, root), ORR_COMPONENT_NET);
    float wait = (float)(ghosts->tracker->tick - ghost->since + 1),
          lateness = fmaxf(wait / OVERDUE, 1);
    float priority = fmaxf(net->priority, 0.05F) * wait * lateness * lateness * lateness;
    if (orr_entity_is_alive(world, observer->object) && net->scope != ORR_SCOPE_ALWAYS) {
        float square = 0;
        for (int axis = 0; axis < 3; axis++) {
            /* The local transform has just been read, and is far the cheaper. */
            float place = index == root ? world->locals[index].position[axis]
                                        : world->matrices[index].rows[axis][3];
            float gap = place - world->matrices[observer->object.index].rows[axis][3];
            square += gap * gap;
        }
        priority /= 1 + 4 * fminf(sqrtf(square) / observer->radius, 1);
    }
    int rank = (int)fminf(4 * log2f(priority) + 32, RANKS - 3);
    return (uint8_t)(ghosts->unloaded ? (rank + (ghost->is_initial ? RANKS - 2 : 0)) / 2 : rank);
}

static void make_due(OrrGhosts *ghosts, uint32_t number, uint8_t rank, bool is_follower) {
    ghosts->all.items[number].is_follower = is_follower;
    ORR_PUSH(ghosts->due, (OrrSortItem){RANKS - 1 - rank, number});
}

/* What is new in a hierarchy has one rank, so that it goes together and parents go first. */
static void visit_hierarchy(OrrGhosts *ghosts, const OrrTick *tick, uint32_t root) {
    const OrrWorld *world = ghosts->tracker->world;
    uint8_t new_rank = 0;
    bool has_new = false, is_shown;
    for (uint32_t at = root; at; at = orr_hierarchy_next(world, root, at, is_shown)) {
        if (!(is_shown = !orr_scope_hides(world, at)))
            continue;
        OrrEntity entity = orr_entity_at(world, at);
        uint32_t number = number_of(ghosts, entity);
        if (number && ghosts->all.items[number].seen == ghosts->tracker->tick)
            return; /* The root was listed twice. */
        number = number ? number : enter(ghosts, entity);
        Ghost *ghost = &ghosts->all.items[number];
        ghost->root = root;
        refresh(ghosts, tick, ghost);
        if (ghost->is_sent && ghost->dirty) {
            make_due(ghosts, number, rank_of(ghosts, ghost), false);
        } else if (!ghost->is_sent) {
            new_rank = has_new ? new_rank : rank_of(ghosts, ghost);
            make_due(ghosts, number, new_rank, has_new);
            has_new = true;
        }
    }
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Those that were in one hierarchy go together. */
static void visit_leavers(OrrGhosts *ghosts) {
    ORR_ARRAY(uint64_t) keys = {0};
    for (uint32_t number = (uint32_t)ghosts->all.count; number-- > 1;) {
        const Ghost *ghost = &ghosts->all.items[number];
        if (ghost->tracked && ghost->seen != ghosts->tracker->tick)
            leave(ghosts, number);
        if (ghost->was_sent && !ghost->tracked && !ghost->is_sent)
            ORR_PUSH(keys, (uint64_t)ghost->root << 32 | number);
    }
    if (keys.count)
        qsort(keys.items, keys.count, sizeof *keys.items, compare_keys);
    for (size_t i = 0; i < keys.count; i++)
        make_due(ghosts, (uint32_t)keys.items[i], RANKS - 2,
                 i && keys.items[i] >> 32 == keys.items[i - 1] >> 32);
    free(keys.items);
}

void orr_ghosts_prioritise(OrrGhosts *ghosts, const OrrTick *tick) {
    ghosts->due.count = 0;
    const uint32_t *roots = ghosts->observer.roots.items;
    for (size_t i = 0, count = ghosts->observer.roots.count; i < count; i++) {
        if (i + AHEAD < count && roots[i + AHEAD] < ghosts->by_index.count)
            __builtin_prefetch(&ghosts->by_index.items[roots[i + AHEAD]]);
        if (i + AHEAD / 2 < count && roots[i + AHEAD / 2] < ghosts->by_index.count)
            __builtin_prefetch(&ghosts->all.items[ghosts->by_index.items[roots[i + AHEAD / 2]]]);
        orr_tracker_prefetch(ghosts->tracker, roots + i, count - i);
        visit_hierarchy(ghosts, tick, roots[i]);
    }
    visit_leavers(ghosts);
    refresh(ghosts, tick, ghosts->all.items);
    if (ghosts->all.items[0].dirty)
        make_due(ghosts, 0, RANKS - 1, false);
    orr_sort(&ghosts->due, &ghosts->spare);
}
