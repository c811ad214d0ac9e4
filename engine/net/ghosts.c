#include "net/ghosts.h"
#include "core/hash.h"
#include "reflect/field.h"
#include "scene/components.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define QUIET_SECONDS 0.5 /* Between packets, when there is nothing to say. */
#define STALL_SECONDS 2.0 /* With no acknowledgement for so long, only those are sent. */
#define RATE_MARGIN 0.97  /* The rest is for ENet's own packets. */
#define CLOCK_TOLERANCE 0.02

enum {
    IN_FLIGHT = 2048,
    PACKET_OVERHEAD = 64,
    SMALLEST_PACKET = 160,
    ASSET_PATIENCE = 5 * ORR_TICK_RATE, /* A new ghost waits so many ticks for its assets. */
    RANKS = 256,
};

typedef struct Ghost {
    OrrSlots dirty;
    OrrMirror *mirror; /* NULL once it has left, while that is being told. */
    OrrEntity entity;
    uint32_t seen, since; /* Ticks: when it was last in scope, and when it became dirty. */
    uint32_t references;  /* A hash of the ghosts that its fields name. */
    bool is_used;
    bool is_sent;  /* Its creation or, once it has left, its end is on the way or has arrived. */
    bool was_sent; /* At some time. */
    bool is_acked, is_initial;
} Ghost;

/* One update in a packet. */
typedef struct Carried {
    OrrSlots slots;
    uint32_t ghost, since;
    OrrUpdateKind kind;
} Carried;

typedef ORR_ARRAY(Carried) Cargo;

typedef struct Due {
    uint32_t ghost;
    uint8_t rank;
    bool is_follower; /* It is new, and in one hierarchy with the new one before it. */
} Due;

struct OrrGhosts {
    OrrMirrors *mirrors;
    OrrWatcher watcher;
    ORR_ARRAY(Ghost) all; /* By number. */
    ORR_ARRAY(uint32_t) free_numbers;
    ORR_ARRAY(uint32_t) by_index; /* An entity's ghost, or 0. */
    ORR_ARRAY(Due) due, sorted;
    size_t unloaded;
    bool has_surveyed;

    Cargo packets[IN_FLIGHT];   /* By sequence. */
    uint32_t sequence, settled; /* The newest sent, and the newest whose fate is known. */
    uint32_t must_settle;       /* The newest that mattered. */
    OrrHeading told;            /* In the last packet. */
    double budget, sent_at, heard_at;
};

OrrGhosts *orr_ghosts_create(OrrMirrors *mirrors) {
    OrrGhosts *ghosts = orr_alloc(1, sizeof *ghosts);
    ghosts->mirrors = mirrors;
    ghosts->unloaded = 1;
    ORR_PUSH(ghosts->all, (Ghost){orr_schema_slots_of(mirrors->schema, mirrors->schema->settings),
                                  orr_mirror_retain(mirrors, ORR_ROOT), .since = mirrors->tick,
                                  .is_used = true, .is_sent = true, .is_initial = true});
    return ghosts;
}

void orr_ghosts_destroy(OrrGhosts *ghosts) {
    if (!ghosts)
        return;
    for (size_t i = 0; i < ghosts->all.count; i++)
        orr_mirror_release(ghosts->mirrors, ghosts->all.items[i].mirror);
    for (size_t i = 0; i < IN_FLIGHT; i++)
        free(ghosts->packets[i].items);
    void *arrays[] = {ghosts->watcher.roots.items, ghosts->all.items, ghosts->free_numbers.items,
                      ghosts->by_index.items,      ghosts->due.items, ghosts->sorted.items};
    for (size_t i = 0; i < ORR_COUNT(arrays); i++)
        free(arrays[i]);
    free(ghosts);
}

OrrWatcher *orr_ghosts_watcher(OrrGhosts *ghosts) {
    ghosts->watcher.ghosts = ghosts->by_index.items;
    ghosts->watcher.ghost_count = ghosts->by_index.count;
    return &ghosts->watcher;
}

static uint32_t number_of(const OrrGhosts *ghosts, OrrEntity entity) {
    uint32_t number =
        entity.index < ghosts->by_index.count ? ghosts->by_index.items[entity.index] : 0;
    return orr_entity_equal(ghosts->all.items[number].entity, entity) ? number : 0;
}

OrrPresence orr_ghosts_presence(const OrrGhosts *ghosts, OrrEntity entity) {
    uint32_t number = number_of(ghosts, entity);
    return !number                              ? ORR_GHOST_ABSENT
           : ghosts->all.items[number].is_acked ? ORR_GHOST_PRESENT
                                                : ORR_GHOST_COMING;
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
    ghosts->all.items[number] = (Ghost){.mirror = orr_mirror_retain(ghosts->mirrors, entity),
                                        .entity = entity,
                                        .since = ghosts->mirrors->tick,
                                        .is_used = true,
                                        .is_initial = !ghosts->has_surveyed};
    ghosts->unloaded += !ghosts->has_surveyed;
    while (ghosts->by_index.count <= entity.index)
        ORR_PUSH(ghosts->by_index, 0);
    return ghosts->by_index.items[entity.index] = number;
}

static void note_loaded(OrrGhosts *ghosts, Ghost *ghost) {
    ghosts->unloaded -= ghost->is_initial;
    ghost->is_initial = false;
}

static void forget(OrrGhosts *ghosts, uint32_t number) {
    ghosts->all.items[number] = (Ghost){0};
    ORR_PUSH(ghosts->free_numbers, number);
}

static void leave(OrrGhosts *ghosts, uint32_t number) {
    Ghost *ghost = &ghosts->all.items[number];
    if (ghosts->by_index.items[ghost->entity.index] == number)
        ghosts->by_index.items[ghost->entity.index] = 0;
    orr_mirror_release(ghosts->mirrors, ghost->mirror);
    note_loaded(ghosts, ghost);
    ghost->mirror = NULL;
    ghost->is_sent = false;
    if (!ghost->was_sent)
        forget(ghosts, number);
}

static void make_dirty(Ghost *ghost, OrrSlots slots, uint32_t since) {
    if (slots && (since < ghost->since || (!ghost->dirty && ghost->is_sent)))
        ghost->since = since;
    ghost->dirty |= slots;
}

static OrrValue read_field(const OrrGhosts *ghosts, OrrEntity entity, int slot, uint32_t place) {
    const OrrSchema *schema = ghosts->mirrors->schema;
    OrrWorld *world = ghosts->mirrors->world;
    return orr_field_read(
        schema->fields.items[place].field,
        (OrrOwner){world, entity, orr_component_get(world, entity, schema->slots[slot].component)});
}

/* 0 unless the client has it, or will by the time that it reads this. */
static uint32_t sent_number(const OrrGhosts *ghosts, OrrEntity entity) {
    uint32_t number = number_of(ghosts, entity);
    return ghosts->all.items[number].is_sent ? number : 0;
}

static OrrSlots slots_present(const OrrGhosts *ghosts, OrrEntity entity) {
    return orr_schema_slots_of(ghosts->mirrors->schema,
                               ghosts->mirrors->world->nodes[entity.index].components |
                                   (entity.index ? 1U << ORR_COMPONENT_TRANSFORM : 0));
}

/* A field that names an entity changes, for this client, as that comes and goes. */
static OrrSlots check_references(const OrrGhosts *ghosts, Ghost *ghost) {
    const OrrSchema *schema = ghosts->mirrors->schema;
    OrrSlots slots = slots_present(ghosts, ghost->entity) & schema->with_entities;
    uint64_t hash = 0;
    for (OrrSlots left = slots; left;) {
        int slot = orr_slots_take(&left);
        for (uint32_t i = 0; i < schema->slots[slot].count; i++) {
            OrrValue value = read_field(ghosts, ghost->entity, slot, schema->slots[slot].first + i);
            if (value.type == ORR_TYPE_ENTITY)
                hash = orr_hash_mix(hash, number_of(ghosts, value.entity));
        }
    }
    bool has_changed = ghost->references != (uint32_t)hash;
    ghost->references = (uint32_t)hash;
    return has_changed ? slots : 0;
}

static void refresh(OrrGhosts *ghosts, const OrrTick *tick, Ghost *ghost) {
    const OrrSchema *schema = ghosts->mirrors->schema;
    OrrSlots changes = orr_mirror_changes(ghosts->mirrors, ghost->mirror);
    ghost->seen = ghosts->mirrors->tick;
    if (tick->catalog->has_renumbered)
        changes |= orr_mirror_all(ghosts->mirrors, ghost->entity) & schema->with_assets;
    if (ghosts->mirrors->world->nodes[ghost->entity.index].components & schema->referring)
        changes |= check_references(ghosts, ghost);
    make_dirty(ghost, changes, ghost->seen);
}

/* Four ranks to each doubling of the priority. It grows with the wait, so nothing starves. */
static uint8_t rank_of(const OrrGhosts *ghosts, uint32_t index, uint32_t root, uint32_t since) {
    const OrrWorld *world = ghosts->mirrors->world;
    const OrrWatcher *watcher = &ghosts->watcher;
    const OrrNet *net = orr_component_get(world, orr_entity_at(world, index), ORR_COMPONENT_NET);
    if (!net)
        net = orr_component_or_defaults(world, orr_entity_at(world, root), ORR_COMPONENT_NET);
    float priority = fmaxf(net->priority, 0.05F) * (float)(ghosts->mirrors->tick - since + 1);
    if (orr_entity_is_alive(world, watcher->object) && net->scope != ORR_SCOPE_ALWAYS) {
        float square = 0;
        for (int axis = 0; axis < 3; axis++) {
            float gap = world->matrices[index].rows[axis][3] -
                        world->matrices[watcher->object.index].rows[axis][3];
            square += gap * gap;
        }
        priority /= 1 + 4 * fminf(sqrtf(square) / watcher->radius, 1);
    }
    return (uint8_t)fminf(4 * log2f(priority) + 32, RANKS - 3);
}

/* What is new in a hierarchy has one rank, so that it goes together and parents go first. */
static void survey_hierarchy(OrrGhosts *ghosts, const OrrTick *tick, uint32_t root) {
    const OrrWorld *world = ghosts->mirrors->world;
    uint8_t new_rank = 0;
    bool has_new = false, is_shown;
    for (uint32_t at = root; at; at = orr_hierarchy_next(world, root, at, is_shown)) {
        if (!(is_shown = !orr_scope_hides(world, at)))
            continue;
        OrrEntity entity = orr_entity_at(world, at);
        uint32_t number = number_of(ghosts, entity);
        if (number && ghosts->all.items[number].seen == ghosts->mirrors->tick)
            return; /* The root was listed twice. */
        number = number ? number : enter(ghosts, entity);
        Ghost *ghost = &ghosts->all.items[number];
        refresh(ghosts, tick, ghost);
        if (ghost->is_sent && ghost->dirty) {
            ORR_PUSH(ghosts->due, (Due){number, .rank = rank_of(ghosts, at, root, ghost->since)});
        } else if (!ghost->is_sent) {
            new_rank = has_new ? new_rank : rank_of(ghosts, at, root, ghost->since);
            ORR_PUSH(ghosts->due, (Due){number, new_rank, has_new});
            has_new = true;
        }
    }
}

static void sort_by_rank(OrrGhosts *ghosts) {
    size_t starts[RANKS] = {0};
    for (size_t i = 0; i < ghosts->due.count; i++)
        starts[ghosts->due.items[i].rank]++;
    for (size_t rank = RANKS, total = 0; rank-- > 0;) {
        total += starts[rank];
        starts[rank] = total - starts[rank];
    }
    ORR_RESERVE(ghosts->sorted, ghosts->due.count);
    for (size_t i = 0; i < ghosts->due.count; i++)
        ghosts->sorted.items[starts[ghosts->due.items[i].rank]++] = ghosts->due.items[i];
    ghosts->sorted.count = ghosts->due.count;
}

void orr_ghosts_survey(OrrGhosts *ghosts, const OrrTick *tick) {
    ghosts->due.count = 0;
    for (size_t i = 0; i < ghosts->watcher.roots.count; i++)
        survey_hierarchy(ghosts, tick, ghosts->watcher.roots.items[i]);
    for (uint32_t number = (uint32_t)ghosts->all.count; number-- > 1;) {
        const Ghost *ghost = &ghosts->all.items[number];
        if (ghost->mirror && ghost->seen != ghosts->mirrors->tick)
            leave(ghosts, number);
        if (ghost->is_used && !ghost->mirror && !ghost->is_sent)
            ORR_PUSH(ghosts->due, (Due){number, .rank = RANKS - 2});
    }
    refresh(ghosts, tick, ghosts->all.items);
    if (ghosts->all.items[0].dirty)
        ORR_PUSH(ghosts->due, (Due){0, .rank = RANKS - 1});
    sort_by_rank(ghosts);
    if (!ghosts->has_surveyed)
        ghosts->heard_at = tick->now;
    ghosts->has_surveyed = true;
}

typedef struct Sending {
    OrrGhosts *ghosts;
    const OrrTick *tick;
    uint32_t ready_end;
} Sending;

/* False if it names something that has yet to go out. */
static bool fill_slot(const Sending *job, OrrEntity entity, int slot) {
    const OrrSchemaSlot *at = &job->ghosts->mirrors->schema->slots[slot];
    for (uint32_t i = at->first; i < at->first + at->count; i++) {
        OrrValue *value = &job->tick->update->values[i];
        *value = read_field(job->ghosts, entity, slot, i);
        if (value->type == ORR_TYPE_ENTITY) {
            uint32_t number = number_of(job->ghosts, value->entity);
            if (number != sent_number(job->ghosts, value->entity) &&
                !orr_entity_equal(value->entity, entity))
                return false;
            value->entity = (OrrEntity){.index = number};
        } else if (orr_type_is_asset(value->type) &&
                   (value->asset = orr_catalog_number(job->tick->catalog, value->asset)) >=
                       job->ready_end) {
            return false;
        }
    }
    return true;
}

/* Fills the tick's update, and gives the slots that are left for later. False if all must wait. */
static bool fill_update(const Sending *job, uint32_t number, OrrSlots *later) {
    const OrrMirrors *mirrors = job->ghosts->mirrors;
    const Ghost *ghost = &job->ghosts->all.items[number];
    OrrUpdate *update = job->tick->update;
    OrrEntity entity = ghost->entity;
    update->ghost = number;
    update->kind = !ghost->mirror   ? ORR_UPDATE_KILL
                   : ghost->is_sent ? ORR_UPDATE_CHANGE
                                    : ORR_UPDATE_CREATE;
    *later = 0;
    if (update->kind == ORR_UPDATE_KILL)
        return true;
    OrrEntity parent = orr_entity_parent(mirrors->world, entity);
    if (!(update->parent = sent_number(job->ghosts, parent)) && parent.index)
        return false;
    OrrSlots slots = ghost->is_sent ? ghost->dirty : orr_mirror_all(mirrors, entity);
    OrrSlots fields = slots & slots_present(job->ghosts, entity);
    for (OrrSlots left = fields; left;) {
        int slot = orr_slots_take(&left);
        *later |= fill_slot(job, entity, slot) ? 0 : orr_slot(slot);
    }
    update->slots = (fields & ~*later) | (slots >> ORR_SLOT_PARENT << ORR_SLOT_PARENT);
    update->handle = entity;
    update->waited = mirrors->tick - ghost->since;
    update->fineness = orr_fineness_of(mirrors->world, entity);
    update->components = mirrors->world->nodes[entity.index].components;
    if (slots & orr_slot(ORR_SLOT_NAME))
        memcpy(update->name, orr_entity_name(mirrors->world, entity),
               strlen(orr_entity_name(mirrors->world, entity)) + 1);
    return ghost->is_sent
               ? update->slots || !*later
               : !(*later & mirrors->schema->with_assets) || update->waited > ASSET_PATIENCE;
}

static void take_for_lost(OrrGhosts *ghosts, const Carried *item) {
    Ghost *ghost = &ghosts->all.items[item->ghost];
    if (item->kind != ORR_UPDATE_CHANGE && (item->kind == ORR_UPDATE_KILL) == !ghost->mirror) {
        ghost->is_sent = false;
        ghost->since = item->since;
    } else if (ghost->mirror) {
        make_dirty(ghost, item->slots, item->since);
    }
}

static void take_for_arrived(OrrGhosts *ghosts, const Carried *item) {
    Ghost *ghost = &ghosts->all.items[item->ghost];
    if (item->kind == ORR_UPDATE_KILL) {
        forget(ghosts, item->ghost);
        return;
    }
    ghost->is_acked |= item->kind == ORR_UPDATE_CREATE || !item->ghost;
    if (ghost->is_acked && !(ghost->dirty & ghosts->mirrors->schema->with_entities))
        note_loaded(ghosts, ghost);
}

/* In order, so that a number is free again only once every packet that told of it is settled. */
static void settle_next(OrrGhosts *ghosts, bool has_arrived) {
    Cargo *cargo = &ghosts->packets[++ghosts->settled % IN_FLIGHT];
    for (size_t i = 0; i < cargo->count; i++)
        (has_arrived ? take_for_arrived : take_for_lost)(ghosts, &cargo->items[i]);
    if (!has_arrived && ghosts->settled == ghosts->must_settle)
        ghosts->must_settle = ghosts->sequence + 1;
    free(cargo->items);
    *cargo = (Cargo){0};
}

bool orr_ghosts_acknowledge(OrrGhosts *ghosts, const OrrAck *ack, double now) {
    if (ack->newest > ghosts->sequence)
        return false;
    ghosts->heard_at = now;
    for (uint32_t next; (next = ghosts->settled + 1) <= ack->newest;)
        settle_next(ghosts,
                    ack->newest - next < ORR_ACK_SPAN && ack->was_used[next % ORR_ACK_SPAN]);
    return true;
}

static void write_update(const Sending *job, Cargo *cargo, OrrSlots later) {
    OrrUpdate *update = job->tick->update;
    Ghost *ghost = &job->ghosts->all.items[update->ghost];
    orr_wire_flag(job->tick->wire, true);
    orr_wire_update(job->tick->wire, job->ghosts->mirrors->schema,
                    cargo->count ? cargo->items[cargo->count - 1].ghost : 0, update);
    ORR_PUSH(*cargo, (Carried){ghost->dirty, update->ghost, ghost->since, update->kind});
    ghost->dirty = later;
    ghost->is_sent = ghost->was_sent = true;
}

/* Writes what fits of the due ghosts from `next` on, and returns the first that is left. A new
 * hierarchy is split only if it would not fit a packet of its own. */
static size_t fill_packet(const Sending *job, Cargo *cargo, size_t next, size_t room) {
    OrrGhosts *ghosts = job->ghosts;
    OrrWire *wire = job->tick->wire;
    struct {
        size_t next, at, count;
    } group = {next, wire->at, 0};
    for (OrrSlots later; next < ghosts->sorted.count; next++) {
        size_t at = wire->at, count = cargo->count;
        if (!ghosts->sorted.items[next].is_follower)
            group = (__typeof__(group)){next, at, count};
        if (!fill_update(job, ghosts->sorted.items[next].ghost, &later))
            continue;
        write_update(job, cargo, later);
        if (orr_wire_size(wire) < room || !count)
            continue;
        if (!group.count)
            group = (__typeof__(group)){next, at, count};
        orr_wire_cut(wire, group.at);
        while (cargo->count > group.count)
            take_for_lost(ghosts, &cargo->items[--cargo->count]);
        return group.next;
    }
    return next;
}

static bool is_clock_news(const OrrGhosts *ghosts, const OrrHeading *heading) {
    const OrrHeading *told = &ghosts->told;
    double expected = told->time + (double)(heading->stamp - told->stamp) / 1000 * told->pace;
    return heading->pace != told->pace ||
           fabs(heading->time - expected) > CLOCK_TOLERANCE * heading->pace;
}

void orr_ghosts_charge(OrrGhosts *ghosts, size_t bytes) {
    ghosts->budget -= (double)bytes;
}

void orr_ghosts_send(OrrGhosts *ghosts, const OrrTick *tick, uint32_t ready_end,
                     const OrrPipe *pipe) {
    double rate = tick->bytes_a_second * RATE_MARGIN;
    /* Events may take up to a second of it, so that they slow ghosts down but never stop them. */
    ghosts->budget = ORR_CLAMP(ghosts->budget + rate * tick->dt, -rate,
                               fmax(rate * 2 / ORR_TICK_RATE, ORR_PACKET_BYTES));
    if (ghosts->budget < 0 && tick->now - ghosts->sent_at > 1)
        ghosts->budget = fmin(rate, ORR_PACKET_BYTES);
    bool is_stalled = tick->now - ghosts->heard_at > STALL_SECONDS;
    if (is_clock_news(ghosts, &tick->heading))
        ghosts->must_settle = ghosts->sequence + 1;
    bool must_speak = tick->now - ghosts->sent_at >= QUIET_SECONDS ||
                      (ghosts->must_settle > ghosts->settled && !is_stalled);
    size_t next = is_stalled ? ghosts->sorted.count : 0;
    for (; ghosts->budget >= SMALLEST_PACKET && (must_speak || next < ghosts->sorted.count);
         must_speak = false) {
        if (ghosts->sequence - ghosts->settled == IN_FLIGHT - 1) {
            if (!must_speak)
                return;
            settle_next(ghosts, false);
        }
        OrrHeading heading = tick->heading;
        Cargo *cargo = &ghosts->packets[(heading.sequence = ghosts->sequence + 1) % IN_FLIGHT];
        tick->wire->at = 0;
        orr_wire_heading(tick->wire, &heading);
        next = fill_packet(&(Sending){ghosts, tick, ready_end}, cargo, next,
                           (size_t)fmin(ghosts->budget - PACKET_OVERHEAD, ORR_PACKET_BYTES));
        if (!cargo->count && !must_speak)
            return;
        orr_wire_flag(tick->wire, false);
        orr_ghosts_charge(ghosts, orr_pipe_send(pipe, ORR_CHANNEL_STATE, tick->wire));
        ghosts->told = heading;
        ghosts->sent_at = tick->now;
        ghosts->sequence++;
        ghosts->must_settle = cargo->count ? ghosts->sequence : ghosts->must_settle;
    }
}
