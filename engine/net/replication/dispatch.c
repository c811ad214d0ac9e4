/* Puts a client's news into packets, and follows what becomes of them. */
#include "core/hash.h"
#include "net/replication/ghost_state.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define QUIET_SECONDS 0.5 /* Between packets, when there is nothing to say. */
#define STALL_SECONDS 2.0 /* With no acknowledgement for so long, only those are sent. */
#define CLOCK_TOLERANCE 0.02

enum {
    ASSET_PATIENCE = 5 * ORR_TICK_RATE, /* A new ghost waits so many ticks for its assets. */
    MOST_PACKETS = ORR_ACK_SPAN / 2,    /* In a tick. Any more could not be acknowledged. */
    STALL_PACKETS = 5, /* At a low rate, so few go out that silence may be only loss. */
};

/* 0 unless the client has it, or will by the time that it reads this. */
static uint32_t sent_number(const OrrGhosts *ghosts, OrrEntity entity) {
    uint32_t number = number_of(ghosts, entity);
    return ghosts->all.items[number].is_sent ? number : 0;
}

typedef struct Sending {
    OrrGhosts *ghosts;
    const OrrTick *tick;
    uint32_t ready_end;
    const OrrRateLimiter *budget;
} Sending;

typedef enum Filling { CURRENT, BEHIND, MISSING } Filling;

/* An asset that is replaced faster than one can be delivered would never show, so the one that was
 * being waited for stands in once it has arrived. */
static Filling fill_asset(const Sending *job, OrrEntity entity, uint32_t field, OrrAssetId *asset) {
    uint64_t key = (uint64_t)job->tick->update->ghost << 32 | field;
    uint64_t owner = orr_hash_mix(0, orr_entity_bits(entity)) << 32;
    uint64_t noted = orr_map_get(&job->ghosts->awaited, key);
    uint32_t awaited = noted >> 32 == owner >> 32 ? (uint32_t)noted : 0;
    uint32_t number = orr_catalog_number(job->tick->catalog, *asset);
    bool is_ready = number < job->ready_end;
    if (is_ready ? noted != 0 : awaited < job->ready_end)
        *orr_map_at(&job->ghosts->awaited, key) = is_ready ? 0 : owner | number;
    *asset = is_ready ? number : awaited;
    return is_ready ? CURRENT : awaited && awaited < job->ready_end ? BEHIND : MISSING;
}

/* MISSING if it names something that has yet to go out. */
static Filling fill_group(const Sending *job, OrrEntity entity, uint32_t group) {
    const OrrChangeTracker *tracker = job->ghosts->tracker;
    Filling filling = CURRENT;
    ORR_EACH_GROUP_FIELD(i, tracker->schema, group) {
        OrrValue *value = &job->tick->update->values[i];
        *value = orr_schema_read(tracker->schema, tracker->world, entity, group, i);
        if (value->type == ORR_TYPE_ENTITY) {
            uint32_t number = number_of(job->ghosts, value->entity);
            if (number != sent_number(job->ghosts, value->entity) &&
                !orr_entity_equal(value->entity, entity))
                return MISSING;
            value->entity = (OrrEntity){.index = number};
        } else if (orr_type_is_asset(value->type)) {
            Filling own = fill_asset(job, entity, i, &value->asset);
            filling = ORR_MAX(filling, own);
        }
    }
    return filling;
}

/* A ghost that is given a parent before those above it are might make a cycle at the other end. */
static bool is_any_moving_above(const OrrGhosts *ghosts, OrrEntity parent) {
    for (; parent.index; parent = orr_entity_parent(ghosts->tracker->world, parent)) {
        const Ghost *above = &ghosts->all.items[number_of(ghosts, parent)];
        if (!above->is_sent || (above->dirty & ORR_DIRTY(ORR_GROUP_PARENT)))
            return true;
    }
    return false;
}

static bool is_due(const OrrChangeTracker *tracker, const Ghost *ghost, uint32_t group) {
    OrrDirtyMask dirty = ghost->dirty & tracker->schema->groups.items[group].mask;
    if (!ghost->is_sent)
        return !orr_tracker_is_default(tracker, ghost->entity, group);
    return dirty == ORR_DIRTY_OTHER_CHANGES
               ? orr_tracker_has_changed(ghost->tracked, group, ghost->since)
               : dirty != 0;
}

static OrrComponentId primary_of(const OrrWorld *world, OrrComponentId id) {
    return world->pools[id].type->primary ? orr_component_id(world, world->pools[id].type->primary)
                                          : id;
}

/* A client plays a predicted component on from one moment, with its auxiliary ones. So if any part
 * of those is sent, as it may be after a loss, all of them are. */
static bool is_due_whole(const OrrChangeTracker *tracker, const Ghost *ghost, OrrComponentId id) {
    OrrComponentId primary = primary_of(tracker->world, id);
    if (!tracker->schema->components.items[primary].is_predicted)
        return false;
    ORR_EACH_COMPONENT(other, tracker->world, ghost->entity) {
        if (primary_of(tracker->world, other) != primary)
            continue;
        ORR_EACH_GROUP(group, tracker->schema, other) {
            if (is_due(tracker, ghost, group))
                return true;
        }
    }
    return false;
}

/* Returns the groups that are missing, and adds to `later` those too that are behind. */
static OrrDirtyMask fill_component(const Sending *job, const Ghost *ghost, OrrComponentId id,
                                   bool is_whole, OrrDirtyMask *later) {
    const OrrSchema *schema = job->ghosts->tracker->schema;
    OrrUpdate *update = job->tick->update;
    OrrDirtyMask missing = 0;
    ORR_EACH_GROUP(group, schema, id) {
        if (!is_whole && !is_due(job->ghosts->tracker, ghost, group))
            continue;
        Filling filling = fill_group(job, ghost->entity, group);
        OrrDirtyMask mask =
            schema->groups.items[group].mask & (schema->with_assets | schema->with_entities);
        *later |= filling != CURRENT ? mask : 0;
        if (filling == MISSING)
            missing |= mask;
        else if (group < ORR_FIRST_FIELD_GROUP)
            update->basics |= 1U << group;
        else
            ORR_PUSH(update->groups, group);
    }
    return missing;
}

/* Fills the tick's update, and gives the groups that are left for later. False if all must wait. */
static bool fill_update(const Sending *job, uint32_t number, OrrDirtyMask *later) {
    const OrrChangeTracker *tracker = job->ghosts->tracker;
    const Ghost *ghost = &job->ghosts->all.items[number];
    OrrUpdate *update = job->tick->update;
    OrrEntity entity = ghost->entity;
    update->ghost = number;
    update->kind = !ghost->tracked  ? ORR_UPDATE_KILL
                   : ghost->is_sent ? ORR_UPDATE_CHANGE
                                    : ORR_UPDATE_CREATE;
    *later = 0;
    if (update->kind == ORR_UPDATE_KILL)
        return true;
    OrrEntity parent = orr_entity_parent(tracker->world, entity);
    if (!(update->parent = sent_number(job->ghosts, parent)) && parent.index)
        return false;
    const char *name = orr_entity_name(tracker->world, entity);
    update->basics = ghost->is_sent
                         ? (unsigned)(ghost->dirty % ORR_DIRTY(ORR_FIRST_FIELD_GROUP)) &
                               ~(unsigned)ORR_PART_TRANSFORM
                         : 1U << ORR_GROUP_COMPONENTS | (unsigned)(name[0] != 0) << ORR_GROUP_NAME |
                               (unsigned)(parent.index != 0) << ORR_GROUP_PARENT;
    if (ghost->is_sent && orr_update_has(update, ORR_GROUP_PARENT) &&
        is_any_moving_above(job->ghosts, parent))
        return false;
    OrrDirtyMask missing = 0;
    update->groups.count = update->components.count = 0;
    ORR_EACH_COMPONENT(id, tracker->world, entity) {
        bool is_whole = ghost->is_sent && is_due_whole(tracker, ghost, id);
        if (is_whole || !ghost->is_sent ||
            ghost->dirty & tracker->schema->components.items[id].mask)
            missing |= fill_component(job, ghost, id, is_whole, later);
        update->basics |= (unsigned)is_whole << ORR_GROUP_COMPONENTS;
        if (!tracker->world->pools[id].type->is_required)
            ORR_PUSH(update->components, id);
    }
    update->handle = entity;
    update->waited = tracker->tick - ghost->since;
    update->quantisation = orr_quantisation_of(tracker->world, entity);
    if (orr_update_has(update, ORR_GROUP_NAME))
        memcpy(update->name, name, strlen(name) + 1);
    return ghost->is_sent
               ? update->basics || update->groups.count || !*later
               : !(missing & tracker->schema->with_assets) || update->waited > ASSET_PATIENCE;
}

static void take_for_lost(OrrGhosts *ghosts, const SentUpdate *item) {
    Ghost *ghost = &ghosts->all.items[item->ghost];
    if (item->kind != ORR_UPDATE_CHANGE && (item->kind == ORR_UPDATE_KILL) == !ghost->tracked) {
        ghost->is_sent = false;
        ghost->since = item->since;
    } else if (ghost->tracked) {
        make_dirty(ghost, item->dirty, item->since);
    }
}

static void take_for_arrived(OrrGhosts *ghosts, const SentUpdate *item) {
    Ghost *ghost = &ghosts->all.items[item->ghost];
    if (item->kind == ORR_UPDATE_KILL) {
        forget(ghosts, item->ghost);
        return;
    }
    ghost->is_acked |= item->kind == ORR_UPDATE_CREATE || !item->ghost;
    if (ghost->is_acked && !(ghost->dirty & ghosts->tracker->schema->with_entities))
        note_loaded(ghosts, ghost);
}

/* In order, so that a number is free again only once every packet that told of it is settled. */
static void settle_next(OrrGhosts *ghosts, bool has_arrived) {
    SentUpdates *updates = &ghosts->packets[++ghosts->settled % IN_FLIGHT];
    for (size_t i = 0; i < updates->count; i++)
        (has_arrived ? take_for_arrived : take_for_lost)(ghosts, &updates->items[i]);
    if (!has_arrived && ghosts->settled == ghosts->must_settle)
        ghosts->must_settle = ghosts->sequence + 1;
    free(updates->items);
    *updates = (SentUpdates){0};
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

static void write_update(const Sending *job, SentUpdates *updates, OrrDirtyMask later) {
    OrrUpdate *update = job->tick->update;
    Ghost *ghost = &job->ghosts->all.items[update->ghost];
    orr_wire_flag(job->tick->wire, true);
    orr_wire_update(job->tick->wire, job->ghosts->tracker->schema,
                    updates->count ? updates->items[updates->count - 1].ghost : 0, update);
    ORR_PUSH(*updates, (SentUpdate){ghost->dirty, update->ghost, ghost->since, update->kind});
    ghost->dirty = later;
    ghost->is_sent = ghost->was_sent = true;
}

/* How far a packet had got. */
typedef struct Mark {
    size_t next, at, count;
} Mark;

static size_t take_back(const Sending *job, SentUpdates *updates, Mark mark) {
    orr_wire_cut(job->tick->wire, mark.at);
    while (updates->count > mark.count)
        take_for_lost(job->ghosts, &updates->items[--updates->count]);
    return mark.next;
}

/* Writes what fits of the due ghosts from `next` on, and returns the first that is left. A
 * hierarchy that comes or goes is split only if no packet could hold it; else it waits. */
static size_t fill_packet(const Sending *job, SentUpdates *updates, size_t next) {
    OrrGhosts *ghosts = job->ghosts;
    OrrWire *wire = job->tick->wire;
    double room = orr_rate_limiter_room(job->budget);
    size_t most = (size_t)fmin(room - ORR_PACKET_OVERHEAD, ORR_PACKET_BYTES);
    Mark group = {next, wire->at, 0};
    for (OrrDirtyMask later; next < ghosts->due.count; next++) {
        Mark own = {next, wire->at, updates->count};
        if (!ghosts->all.items[ghosts->due.items[next].value].is_follower)
            group = own;
        if (!fill_update(job, ghosts->due.items[next].value, &later))
            continue;
        write_update(job, updates, later);
        if (orr_wire_size(wire) < most)
            continue;
        if (group.count || room < job->budget->fullest)
            return take_back(job, updates, group);
        return own.count ? take_back(job, updates, own) : next + 1;
    }
    return next;
}

static bool is_clock_news(const OrrGhosts *ghosts, const OrrPacketHeader *header) {
    const OrrPacketHeader *sent_header = &ghosts->sent_header;
    double expected =
        sent_header->time + (double)(header->stamp - sent_header->stamp) / 1000 * sent_header->pace;
    return header->pace != sent_header->pace ||
           fabs(header->time - expected) > CLOCK_TOLERANCE * header->pace;
}

bool orr_ghosts_send(OrrGhosts *ghosts, const OrrTick *tick, uint32_t ready_end,
                     OrrRateLimiter *budget, const OrrPipe *pipe) {
    bool is_stalled = tick->now - ghosts->heard_at > STALL_SECONDS &&
                      ghosts->sequence - ghosts->settled >= STALL_PACKETS;
    if (is_clock_news(ghosts, &tick->header))
        ghosts->must_settle = ghosts->sequence + 1;
    bool is_quiet = tick->now - ghosts->sent_at >= QUIET_SECONDS;
    size_t next = is_stalled ? ghosts->due.count : 0;
    for (int sent = 0; sent < MOST_PACKETS && orr_rate_limiter_room(budget) >= ORR_SMALLEST_PACKET;
         sent++) {
        if (ghosts->sequence - ghosts->settled == IN_FLIGHT - 1) {
            if (sent || !is_quiet)
                break;
            settle_next(ghosts, false);
        }
        OrrPacketHeader header = tick->header;
        SentUpdates *updates =
            &ghosts->packets[(header.sequence = ghosts->sequence + 1) % IN_FLIGHT];
        tick->wire->at = 0;
        orr_wire_header(tick->wire, &header);
        next = fill_packet(&(Sending){ghosts, tick, ready_end, budget}, updates, next);
        /* Only a later packet can show that one was lost. It must not eat what is being saved. */
        bool must_probe =
            ghosts->must_settle > ghosts->settled && !is_stalled && next == ghosts->due.count;
        if (!updates->count && (sent || !(is_quiet || must_probe)))
            break;
        orr_wire_flag(tick->wire, false);
        orr_rate_limiter_spend(budget, orr_pipe_send(pipe, ORR_CHANNEL_STATE, tick->wire));
        ghosts->sent_header = header;
        ghosts->sent_at = tick->now;
        ghosts->sequence++;
        ghosts->must_settle = updates->count ? ghosts->sequence : ghosts->must_settle;
    }
    return next == ghosts->due.count;
}
