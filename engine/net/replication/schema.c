#include "net/replication/schema.h"
#include "core/hash.h"
#include "reflect/field.h"
#include "scene/components/components.h"

#include <stdlib.h>

enum { GROUP = 16 }; /* Fields in a slot, of a companion that scripts never see. */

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

static bool add_component(OrrSchema *schema, OrrWorld *world, OrrComponentId id, OrrError *err) {
    const OrrComponentType *type = world->pools[id].type;
    size_t count = orr_own_field_count(type),
           group = type->host && !type->fields[0].doc ? GROUP : 1;
    schema->hash = orr_hash_string(schema->hash, type->name);
    schema->settings |= (uint32_t)(type->is_settings || id == ORR_COMPONENT_CLIENT_SCRIPT) << id;
    if (id == ORR_COMPONENT_CLIENT_SCRIPT) /* Its datablock tells a client that. */
        return true;
    for (size_t i = 0, taken = 0; i < count && (type->defaults || type->is_required); i++) {
        const OrrField *field = &type->fields[i];
        if (!(orr_type_size(field->type) || field->type == ORR_TYPE_STRING) ||
            (field->get && !field->set))
            continue;
        if (taken++ % group == 0) {
            if (schema->slot_count == ORR_MAX_FIELD_SLOTS)
                return ORR_FAIL(err, ORR_ERROR_LIMIT,
                                "the components have too many fields to send");
            schema->slots[schema->slot_count++] =
                (OrrSchemaSlot){id, .first = (uint32_t)schema->fields.count};
        }
        OrrSlots slot = orr_slot(schema->slot_count - 1);
        OrrSchemaField item = {
            field, orr_field_read(field, (OrrOwner){world, ORR_ROOT, (void *)type->defaults})};
        ORR_PUSH(schema->fields, item);
        schema->slots[schema->slot_count - 1].count++;
        schema->of_component[id] |= slot;
        schema->with_entities |= field->type == ORR_TYPE_ENTITY ? slot : 0;
        schema->referring |= (uint32_t)(field->type == ORR_TYPE_ENTITY) << id;
        schema->with_assets |= orr_type_is_asset(field->type) ? slot : 0;
        schema->hash = hash_field(schema->hash, &item);
    }
    return true;
}

bool orr_schema_init(OrrSchema *schema, OrrWorld *world, OrrError *err) {
    *schema = (OrrSchema){0};
    for (OrrComponentId id = 0; id < world->pool_count; id++)
        if (!add_component(schema, world, id, err))
            return false;
    return true;
}

void orr_schema_free(OrrSchema *schema) {
    free(schema->fields.items);
}

OrrSlots orr_schema_slots_of(const OrrSchema *schema, uint32_t components) {
    OrrSlots slots = 0;
    for (; components; components &= components - 1)
        slots |= schema->of_component[__builtin_ctz(components)];
    return slots;
}

void orr_schema_fill_defaults(const OrrSchema *schema, OrrSlots slots, OrrValue *values) {
    while (slots) {
        const OrrSchemaSlot *slot = &schema->slots[orr_slots_take(&slots)];
        for (uint32_t i = slot->first; i < slot->first + slot->count; i++)
            values[i] = schema->fields.items[i].fallback;
    }
}
