#include "net/replication/received_state.h"
#include "scene/components/components.h"

#include <stdlib.h>
#include <string.h>

static void free_value(const OrrValue *value) {
    if (value->type == ORR_TYPE_STRING)
        free((char *)value->string.text);
}

static void take_field(OrrTold *told, OrrToldField field) {
    OrrString *string = &field.value.string;
    if (field.value.type == ORR_TYPE_STRING) {
        char *copy = orr_alloc(string->length + 1, 1);
        string->text = string->length ? memcpy(copy, string->text, string->length) : copy;
    }
    uint32_t at = 0;
    while (at < told->count && told->fields[at].place != field.place)
        at++;
    if (at < told->count)
        free_value(&told->fields[at].value);
    else
        told->fields = orr_realloc(told->fields, ++told->count, sizeof field);
    told->fields[at] = field;
}

/* One that comes back starts from its defaults. */
static void keep_components(OrrTold *told, uint32_t components) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < told->count; i++) {
        if ((components | 1U << ORR_COMPONENT_TRANSFORM) >> told->fields[i].component & 1)
            told->fields[kept++] = told->fields[i];
        else
            free_value(&told->fields[i].value);
    }
    told->count = kept;
    told->components = components;
}

void orr_told_take(OrrTold *told, const OrrSchema *schema, const OrrUpdate *update, double time) {
    if (update->slots & orr_slot(ORR_SLOT_NAME)) {
        free(told->name);
        told->name = update->name[0] ? orr_strdup(update->name) : NULL;
    }
    if (update->ghost && (update->slots & orr_slot(ORR_SLOT_COMPONENTS)))
        keep_components(told, update->components & ~schema->settings);
    if (update->kind == ORR_UPDATE_CREATE ||
        (update->slots & schema->of_component[ORR_COMPONENT_ANIMATION]))
        told->animated_at = time;
    for (OrrSlots left = update->slots & ORR_FIELD_SLOTS; left;) {
        const OrrSchemaSlot *slot = &schema->slots[orr_slots_take(&left)];
        told->components |= 1U << slot->component;
        for (uint32_t i = slot->first; i < slot->first + slot->count; i++)
            take_field(told, (OrrToldField){i, slot->component, update->values[i]});
    }
}

void orr_told_recall(const OrrTold *told, const OrrSchema *schema, uint32_t components,
                     OrrUpdate *update) {
    update->slots = orr_schema_slots_of(schema, components);
    orr_schema_fill_defaults(schema, update->slots, update->values);
    for (uint32_t i = 0; i < told->count; i++)
        update->values[told->fields[i].place] = told->fields[i].value;
}

void orr_told_free(OrrTold *told) {
    for (uint32_t i = 0; i < told->count; i++)
        free_value(&told->fields[i].value);
    free(told->fields);
    free(told->name);
    *told = (OrrTold){0};
}
