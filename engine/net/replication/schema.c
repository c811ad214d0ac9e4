#include "net/replication/schema.h"
#include "core/hash.h"
#include "reflect/field.h"
#include "scene/components/components.h"

#include <stdlib.h>

enum { HIDDEN_RUN = 16 }; /* Fields in a group, of an auxiliary component that scripts never see. */

static uint64_t hash_field(uint64_t hash, const OrrSchemaField *item) {
    const OrrField *field = item->field;
    hash = orr_hash_mix(orr_hash_string(hash, field->name),
                        (uint64_t)field->type << 32 | field->flags);
    hash = orr_hash_bytes(hash, &field->step, sizeof field->step);
    if (field->limits)
        hash = orr_hash_bytes(hash, field->limits, sizeof *field->limits);
    for (size_t i = 0; field->choices && i < field->choices->value_count; i++)
        hash = orr_hash_string(hash, field->choices->values[i].name);
    return orr_value_hash(hash, &item->fallback);
}

static void add_field(OrrSchema *schema, OrrComponentId id, OrrSchemaField item) {
    size_t number = schema->groups.count - 1;
    OrrSchemaGroup *group = &schema->groups.items[number];
    OrrSchemaComponent *component = &schema->components.items[id];
    bool is_entity = item.field->type == ORR_TYPE_ENTITY,
         is_asset = orr_type_is_asset(item.field->type);
    OrrDirtyMask naming =
        number < ORR_MASKED_GROUPS ? ORR_DIRTY(number) : ORR_DIRTY_OTHER_REFERENCES;
    group->count++;
    group->mask |= number < ORR_MASKED_GROUPS || is_entity || is_asset ? naming : 0;
    group->mask |= number < ORR_MASKED_GROUPS ? 0 : ORR_DIRTY_OTHERS | ORR_DIRTY_OTHER_CHANGES;
    component->mask |= group->mask;
    schema->with_entities |= is_entity ? naming : 0;
    schema->with_assets |= is_asset ? naming : 0;
    schema->naming_entities |= is_entity ? orr_component_bit(id) : 0;
    schema->hash = hash_field(schema->hash, &item);
    ORR_PUSH(schema->fields, item);
}

static void add_component(OrrSchema *schema, OrrWorld *world, OrrComponentId id) {
    const OrrComponentType *type = world->pools[id].type;
    bool is_sent = id != ORR_COMPONENT_CLIENT_SCRIPT; /* Its datablock tells a client that. */
    size_t count = is_sent && (type->defaults || type->is_required) ? orr_own_field_count(type) : 0;
    size_t run = type->primary && !type->fields[0].doc ? HIDDEN_RUN : 1;
    ORR_PUSH(schema->components,
             (OrrSchemaComponent){(uint32_t)schema->groups.count,
                                  .is_settings = type->is_settings || !is_sent});
    schema->hash = orr_hash_string(schema->hash, type->name);
    for (size_t i = 0, taken = 0; i < count; i++) {
        const OrrField *field = &type->fields[i];
        if (!(orr_type_size(field->type) || field->type == ORR_TYPE_STRING) ||
            (field->get && !field->set))
            continue;
        if (taken++ % run == 0)
            ORR_PUSH(schema->groups, (OrrSchemaGroup){id, .first = (uint32_t)schema->fields.count});
        add_field(
            schema, id,
            (OrrSchemaField){
                field, orr_field_read(field, (OrrOwner){world, ORR_ROOT, (void *)type->defaults})});
    }
    schema->components.items[id].end_group = (uint32_t)schema->groups.count;
}

static size_t room_for(size_t state_size) {
    return sizeof(OrrPredictorState) + (state_size + 7) / 8 * 8;
}

static void add_predictor(OrrSchema *schema, const OrrWorld *world, const OrrPredictor *predictor) {
    OrrSchemaPredictor item = {predictor, orr_component_id(world, predictor->subject),
                               orr_component_id(world, predictor->fields_of),
                               schema->server_state_size, schema->client_state_size};
    ORR_PUSH(schema->predictors, item);
    schema->components.items[item.fields_of].is_predicted = true;
    schema->server_state_size += room_for(predictor->server_state_size);
    schema->client_state_size += room_for(predictor->client_state_size);
}

void orr_schema_init(OrrSchema *schema, OrrWorld *world) {
    *schema = (OrrSchema){0};
    for (OrrComponentId id = 0; id < world->pool_count; id++) {
        add_component(schema, world, id);
        while (schema->groups.count < ORR_FIRST_FIELD_GROUP)
            ORR_PUSH(schema->groups, (OrrSchemaGroup){0});
    }
    for (OrrComponentId id = 0; id < world->pool_count; id++)
        for (const OrrPredictor *const *at = world->pools[id].type->predictors; at && *at; at++)
            add_predictor(schema, world, *at);
}

void orr_schema_free(OrrSchema *schema) {
    free(schema->fields.items);
    free(schema->groups.items);
    free(schema->components.items);
    free(schema->predictors.items);
}

OrrValue orr_schema_read(const OrrSchema *schema, OrrWorld *world, OrrEntity entity, uint32_t group,
                         uint32_t place) {
    const void *data =
        orr_component_or_defaults(world, entity, schema->groups.items[group].component);
    return orr_field_read(schema->fields.items[place].field,
                          (OrrOwner){world, entity, (void *)data});
}
