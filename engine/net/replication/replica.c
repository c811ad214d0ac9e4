#include "net/replication/replica.h"
#include "reflect/field.h"
#include "scene/document/json_value.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <stdlib.h>
#include <string.h>

typedef struct Ghost {
    OrrEntity entity;              /* None while its number is free. */
    OrrInterpolator *interpolator; /* NULL while it is at rest. */
    OrrReceivedState received;
} Ghost;

/* By an entity's index at one end: its generation there, and its handle at the other. */
typedef struct Pairs {
    OrrMap generations, handles;
} Pairs;

struct OrrReplica {
    OrrWorld *world;
    const OrrSchema *schema;
    OrrDownload *download;
    void (*destroy)(void *user, OrrEntity entity);
    void *user;
    OrrMap places; /* By a ghost's number: its place, plus one. */
    ORR_ARRAY(Ghost) ghosts;
    ORR_ARRAY(uint32_t) moving; /* Places. */
    size_t count;
    Pairs from_server, to_server;
    OrrReceivedState settings;
    OrrClocks clocks;
    OrrUpdate update;
    OrrIndexList setting_types;
    OrrInterpolator *spare_motion;
};

OrrReplica *orr_replica_create(OrrWorld *world, const OrrSchema *schema, OrrDownload *download,
                               void (*destroy)(void *user, OrrEntity entity), void *user) {
    OrrReplica *replica = orr_alloc(1, sizeof *replica);
    *replica = (OrrReplica){world, schema, download, destroy, .user = user};
    orr_update_init(&replica->update, schema);
    replica->spare_motion = orr_alloc(1, orr_interpolator_size(schema));
    for (OrrComponentId id = 0; id < world->pool_count; id++)
        if (schema->components.items[id].is_settings)
            ORR_PUSH(replica->setting_types, id);
    world->is_ghost = orr_replica_owns;
    world->replica = replica;
    return replica;
}

void orr_replica_destroy(OrrReplica *replica) {
    if (!replica)
        return;
    for (size_t i = 0; i < replica->ghosts.count; i++) {
        free(replica->ghosts.items[i].interpolator);
        orr_received_free(&replica->ghosts.items[i].received);
    }
    orr_received_free(&replica->settings);
    OrrMap *maps[] = {&replica->places, &replica->from_server.generations,
                      &replica->from_server.handles, &replica->to_server.generations,
                      &replica->to_server.handles};
    for (size_t i = 0; i < ORR_COUNT(maps); i++)
        orr_map_free(maps[i]);
    free(replica->ghosts.items);
    free(replica->moving.items);
    free(replica->setting_types.items);
    free(replica->spare_motion);
    orr_update_free(&replica->update);
    replica->world->is_ghost = NULL;
    free(replica);
}

static void pair(Pairs *pairs, OrrEntity from, OrrEntity to) {
    *orr_map_at(&pairs->generations, from.index) = from.generation;
    *orr_map_at(&pairs->handles, from.index) = orr_entity_bits(to);
}

static OrrEntity partner_of(const Pairs *pairs, OrrEntity entity) {
    return orr_map_get(&pairs->generations, entity.index) == entity.generation
               ? orr_entity_of_bits(orr_map_get(&pairs->handles, entity.index))
               : ORR_ROOT;
}

OrrEntity orr_replica_from_server(void *user, OrrEntity entity) {
    const OrrReplica *replica = user;
    OrrEntity ghost = partner_of(&replica->from_server, entity);
    return orr_entity_is_alive(replica->world, ghost) ? ghost : ORR_ROOT;
}

OrrEntity orr_replica_to_server(void *replica, OrrEntity entity) {
    return partner_of(&((const OrrReplica *)replica)->to_server, entity);
}

bool orr_replica_owns(const void *user, OrrEntity entity) {
    const OrrReplica *replica = user;
    return entity.index &&
           orr_map_get(&replica->to_server.generations, entity.index) == entity.generation;
}

size_t orr_replica_count(const OrrReplica *replica) {
    return replica->count;
}

/* NULL unless it has been created. */
static Ghost *find(const OrrReplica *replica, uint32_t number) {
    uint64_t place = orr_map_get(&replica->places, number);
    return place && replica->ghosts.items[place - 1].entity.index
               ? &replica->ghosts.items[place - 1]
               : NULL;
}

/* Its children that are ghosts hear of their own fates; any others go with it. */
static void kill_ghost(OrrReplica *replica, Ghost *ghost) {
    OrrWorld *world = replica->world;
    if (orr_entity_is_alive(world, ghost->entity)) {
        for (uint32_t at = world->nodes[ghost->entity.index].first_child, next; at; at = next) {
            next = world->nodes[at].next_sibling;
            if (orr_replica_owns(replica, orr_entity_at(world, at)))
                orr_entity_set_parent(world, orr_entity_at(world, at), ORR_ROOT, true,
                                      &(OrrError){0});
        }
        replica->destroy(replica->user, ghost->entity);
    }
    ghost->entity = ORR_ROOT;
    orr_received_free(&ghost->received);
    if (ghost->interpolator) /* The next to have its number starts afresh. */
        memset(ghost->interpolator, 0, orr_interpolator_size(replica->schema));
    replica->count--;
}

static Ghost *create_ghost(OrrReplica *replica, const OrrUpdate *update) {
    OrrEntity entity;
    if (!orr_entity_create(replica->world, NULL, &entity, &(OrrError){0}))
        return NULL;
    uint64_t *place = orr_map_at(&replica->places, update->ghost);
    if (!*place) {
        ORR_PUSH(replica->ghosts, (Ghost){0});
        *place = replica->ghosts.count;
    }
    Ghost *ghost = &replica->ghosts.items[*place - 1];
    ghost->entity = entity;
    pair(&replica->from_server, update->handle, entity);
    pair(&replica->to_server, entity, update->handle);
    replica->count++;
    return ghost;
}

static void set_component(const OrrReplica *replica, OrrEntity entity, OrrComponentId id,
                          bool is_wanted) {
    if (replica->world->pools[id].type->is_required ||
        replica->schema->components.items[id].is_settings)
        return;
    if (is_wanted)
        orr_component_add(replica->world, entity, id, &(OrrError){0});
    else
        orr_component_remove(replica->world, entity, id);
}

/* A system here may have played an auxiliary component on since the update that took it away. */
static bool is_predicted_anew(const OrrReplica *replica, const OrrUpdate *update,
                              OrrComponentId id) {
    const OrrComponentType *primary = replica->world->pools[id].type->primary;
    OrrComponentId primary_id = primary ? orr_component_id(replica->world, primary) : 0;
    return replica->schema->components.items[primary_id].is_predicted &&
           orr_update_has_fields(update, replica->schema, primary_id);
}

/* Those that have come or gone alone, so that what the client's script has added stays. */
static void set_components(const OrrReplica *replica, const Ghost *ghost, const OrrUpdate *update) {
    const OrrIndexList *had = &ghost->received.components, *wanted = &update->components;
    ORR_EACH_COMPONENT(id, replica->world, ghost->entity) {
        if (!orr_index_list_has(wanted, id) &&
            (orr_index_list_has(had, id) || is_predicted_anew(replica, update, id)))
            set_component(replica, ghost->entity, id, false);
    }
    for (size_t i = 0; i < wanted->count; i++)
        if (!orr_index_list_has(had, wanted->items[i]))
            set_component(replica, ghost->entity, wanted->items[i], true);
}

static OrrPacketResult find_asset(const OrrReplica *replica, const OrrField *field, bool is_hidden,
                                  OrrValue *value) {
    if (!orr_download_find(replica->download, value->asset, &value->asset))
        return ORR_PACKET_EARLY;
    const OrrAsset *asset = orr_assets_get(replica->download->assets, value->asset);
    return !asset || asset->kind == orr_asset_kind_of(field) ||
                   (is_hidden && field->type == ORR_TYPE_MESH && asset->kind == ORR_ASSET_MODEL)
               ? ORR_PACKET_USED
               : ORR_PACKET_MALFORMED;
}

static OrrPacketResult set_field(const OrrReplica *replica, OrrEntity entity, OrrComponentId id,
                                 const OrrField *field, OrrValue value) {
    OrrWorld *world = replica->world;
    char text[ORR_LONGEST_FIELD_STRING + 1];
    if (value.type == ORR_TYPE_STRING) {
        memset(text, 0, sizeof text);
        memcpy(text, value.string.text, value.string.length);
        value.string = (OrrString){text, field->flags & ORR_FIELD_BINARY ? ORR_LONGEST_FIELD_STRING
                                                                         : value.string.length};
    } else if (value.type == ORR_TYPE_ENTITY) {
        /* What the client's own script has chosen, such as its camera, stands. */
        OrrEntity now = orr_component_has(world, entity, id)
                            ? orr_field_get(world, entity, id, field).entity
                            : ORR_ROOT;
        const Ghost *named = find(replica, value.entity.index);
        if (value.entity.index && !named)
            return ORR_PACKET_EARLY;
        if (orr_entity_is_alive(world, now) && !orr_replica_owns(replica, now))
            return ORR_PACKET_USED;
        value.entity = named ? named->entity : ORR_ROOT;
    } else if (orr_type_is_asset(value.type)) {
        OrrPacketResult fate = find_asset(replica, field, world->pools[id].type->primary, &value);
        if (fate != ORR_PACKET_USED)
            return fate;
    }
    return orr_field_set(world, entity, id, field, &value, &(OrrError){0}) ? ORR_PACKET_USED
                                                                           : ORR_PACKET_MALFORMED;
}

static OrrPacketResult set_fields(const OrrReplica *replica, OrrEntity entity,
                                  const OrrUpdate *update) {
    const OrrSchema *schema = replica->schema;
    OrrPacketResult fate = ORR_PACKET_USED;
    for (size_t at = 0; at < update->groups.count; at++) {
        OrrComponentId id = schema->groups.items[update->groups.items[at]].component;
        if (schema->components.items[id].is_settings != !entity.index)
            return ORR_PACKET_MALFORMED;
        ORR_EACH_GROUP_FIELD(i, schema, update->groups.items[at]) {
            OrrPacketResult own =
                set_field(replica, entity, id, schema->fields.items[i].field, update->values[i]);
            fate = ORR_MAX(fate, own);
        }
    }
    return fate;
}

static OrrInterpolationContext mover_of(const OrrReplica *replica, const Ghost *ghost) {
    return (OrrInterpolationContext){replica->schema, &replica->clocks,
                                     replica->world,  replica->download->assets,
                                     ghost->entity,   ghost->interpolator};
}

static void set_moving(OrrReplica *replica, Ghost *ghost, const OrrUpdate *update) {
    OrrInterpolationContext context = mover_of(replica, ghost);
    size_t size = orr_interpolator_size(replica->schema);
    context.interpolator =
        ghost->interpolator ? ghost->interpolator : memset(replica->spare_motion, 0, size);
    orr_interpolator_take(&context, update);
    if (ghost->interpolator || orr_interpolator_is_at_rest(&context))
        return;
    ghost->interpolator = replica->spare_motion;
    replica->spare_motion = orr_alloc(1, size);
    ORR_PUSH(replica->moving, (uint32_t)(ghost - replica->ghosts.items));
}

static OrrPacketResult change_ghost(OrrReplica *replica, Ghost *ghost, OrrUpdate *update,
                                    OrrEntity parent) {
    OrrWorld *world = replica->world;
    OrrError ignored;
    if (!orr_entity_is_alive(world, ghost->entity))
        return ORR_PACKET_USED;
    if (orr_update_has(update, ORR_GROUP_PARENT))
        ghost->received.parent = parent;
    if (orr_entity_equal(parent, orr_entity_parent(world, ghost->entity)) &&
        update->kind != ORR_UPDATE_CREATE)
        update->basics &= ~(1U << ORR_GROUP_PARENT);
    /* A cycle means that some other ghost has yet to hear of its own move. */
    if (orr_update_has(update, ORR_GROUP_PARENT) &&
        (!parent.index || orr_entity_is_alive(world, parent)) &&
        !orr_entity_set_parent(world, ghost->entity, parent, false, &ignored))
        return ORR_PACKET_EARLY;
    if (orr_update_has(update, ORR_GROUP_NAME) &&
        strcmp(update->name, orr_entity_name(world, ghost->entity)) != 0 &&
        !orr_entity_set_name(world, ghost->entity, update->name, &ignored))
        return ORR_PACKET_MALFORMED;
    if (orr_update_has(update, ORR_GROUP_COMPONENTS))
        set_components(replica, ghost, update);
    orr_received_take(&ghost->received, replica->schema, update, replica->clocks.newest.time);
    OrrPacketResult fate = set_fields(replica, ghost->entity, update);
    set_moving(replica, ghost, update);
    return fate;
}

static OrrPacketResult apply_update(OrrReplica *replica, OrrUpdate *update) {
    if (!update->ghost) {
        if (update->basics & ORR_PART_TRANSFORM)
            return ORR_PACKET_MALFORMED;
        orr_received_take(&replica->settings, replica->schema, update, 0);
        return set_fields(replica, ORR_ROOT, update);
    }
    Ghost *ghost = find(replica, update->ghost);
    if (update->kind == ORR_UPDATE_KILL && ghost)
        kill_ghost(replica, ghost);
    /* A change to a ghost whose creation was lost will be in that when it is sent again. */
    if (update->kind == ORR_UPDATE_KILL || (update->kind == ORR_UPDATE_CHANGE && !ghost))
        return ORR_PACKET_USED;
    const Ghost *above = find(replica, update->parent);
    if (update->parent && !above)
        return ORR_PACKET_EARLY;
    OrrEntity parent = above ? above->entity : ORR_ROOT;
    if (update->kind == ORR_UPDATE_CREATE) {
        /* It tells only what differs from the defaults, and may come twice. */
        orr_update_complete(update, replica->schema,
                            ghost ? &update->components : &(OrrIndexList){0});
        update->basics |= 1U << ORR_GROUP_PARENT | 1U << ORR_GROUP_NAME;
        if (!ghost && !(ghost = create_ghost(replica, update)))
            return ORR_PACKET_MALFORMED;
    }
    return change_ghost(replica, ghost, update, parent);
}

OrrPacketResult orr_replica_apply(OrrReplica *replica, OrrString packet, double now) {
    OrrWire wire = orr_wire_reader(packet.text, packet.length);
    OrrUpdate *update = &replica->update;
    OrrPacketHeader header = {0};
    OrrPacketResult fate = ORR_PACKET_USED;
    orr_wire_header(&wire, &header);
    if (!wire.has_failed)
        orr_clocks_sync(&replica->clocks, &header, now);
    for (update->ghost = 0; fate != ORR_PACKET_MALFORMED && orr_wire_flag(&wire, false);) {
        update->parent = update->waited = 0;
        update->components.count = 0;
        update->name[0] = '\0';
        orr_wire_update(&wire, replica->schema, update->ghost, update);
        OrrPacketResult own =
            wire.has_failed ? ORR_PACKET_MALFORMED : apply_update(replica, update);
        fate = ORR_MAX(fate, own);
    }
    return orr_wire_is_done(&wire) ? fate : ORR_PACKET_MALFORMED;
}

static void restore_ghost(OrrReplica *replica, const Ghost *ghost) {
    OrrWorld *world = replica->world;
    const OrrReceivedState *received = &ghost->received;
    const char *name = received->name ? received->name : "";
    OrrError ignored;
    if (!orr_entity_equal(received->parent, orr_entity_parent(world, ghost->entity)))
        orr_entity_set_parent(world, ghost->entity, received->parent, false, &ignored);
    if (strcmp(name, orr_entity_name(world, ghost->entity)) != 0)
        orr_entity_set_name(world, ghost->entity, name, &ignored);
    for (OrrComponentId id = 0; id < world->pool_count; id++)
        set_component(replica, ghost->entity, id, orr_index_list_has(&received->components, id));
    orr_received_recall(received, replica->schema, &received->components, &replica->update);
    set_fields(replica, ghost->entity, &replica->update);
    OrrInterpolationContext context = mover_of(replica, ghost);
    orr_interpolator_restore(&context, received, &replica->update);
}

void orr_replica_restore(OrrReplica *replica, OrrWorld *world) {
    OrrWorld *own = replica->world;
    const Ghost *ghosts = replica->ghosts.items;
    replica->world = world;
    for (size_t i = 0; i < replica->ghosts.count; i++) /* So that two may change places. */
        if (orr_entity_is_alive(world, ghosts[i].entity) &&
            !orr_entity_equal(ghosts[i].received.parent,
                              orr_entity_parent(world, ghosts[i].entity)))
            orr_entity_set_parent(world, ghosts[i].entity, ORR_ROOT, false, &(OrrError){0});
    for (size_t i = 0; i < replica->ghosts.count; i++)
        if (orr_entity_is_alive(world, ghosts[i].entity))
            restore_ghost(replica, &ghosts[i]);
    orr_received_recall(&replica->settings, replica->schema, &replica->setting_types,
                        &replica->update);
    set_fields(replica, ORR_ROOT, &replica->update);
    replica->world = own;
}

void orr_replica_mend_settings(OrrReplica *replica) {
    for (uint32_t i = 0; i < replica->settings.count; i++) {
        const OrrReceivedField *received = &replica->settings.fields[i];
        const OrrField *field = replica->schema->fields.items[received->place].field;
        if (field->type != ORR_TYPE_ENTITY ||
            !orr_component_has(replica->world, ORR_ROOT, received->component))
            continue;
        OrrEntity now = orr_field_get(replica->world, ORR_ROOT, received->component, field).entity;
        if (now.index && !orr_entity_is_alive(replica->world, now))
            set_field(replica, ORR_ROOT, received->component, field, received->value);
    }
}

void orr_replica_show(OrrReplica *replica, double now, double lead) {
    double dt = orr_clocks_advance(&replica->clocks, now);
    for (size_t i = replica->moving.count; i-- > 0;) {
        Ghost *ghost = &replica->ghosts.items[replica->moving.items[i]];
        if (orr_entity_is_alive(replica->world, ghost->entity)) {
            OrrInterpolationContext context = mover_of(replica, ghost);
            orr_interpolator_show(&context, dt, lead);
            if (!orr_interpolator_is_at_rest(&context))
                continue;
        }
        free(ghost->interpolator);
        ghost->interpolator = NULL;
        replica->moving.items[i] = replica->moving.items[--replica->moving.count];
    }
}
