#include "net/replication/received_state.h"
#include "scene/components/components.h"

#include <stdlib.h>

static void free_value(const OrrValue *value) {
    if (value->type == ORR_TYPE_STRING)
        free((char *)value->string.text);
}

static void take_field(OrrReceivedState *state, OrrReceivedField field) {
    OrrString *string = &field.value.string;
    if (field.value.type == ORR_TYPE_STRING)
        string->text =
            (char *)orr_bytes_copy((OrrBytes){(uint8_t *)string->text, string->length}).data;
    uint32_t at = 0;
    while (at < state->count && state->fields[at].place != field.place)
        at++;
    if (at < state->count)
        free_value(&state->fields[at].value);
    else
        state->fields = orr_realloc(state->fields, ++state->count, sizeof field);
    state->fields[at] = field;
}

static void take_group(OrrReceivedState *state, const OrrSchema *schema, const OrrUpdate *update,
                       uint32_t group, double time) {
    OrrComponentId id = schema->groups.items[group].component;
    OrrIndexList *components = &state->components;
    if (group >= ORR_FIRST_FIELD_GROUP && !orr_index_list_has(components, id)) {
        size_t at = components->count;
        ORR_PUSH(*components, id);
        for (; at && components->items[at - 1] > id; at--)
            components->items[at] = components->items[at - 1];
        components->items[at] = id;
    }
    ORR_EACH_GROUP_FIELD(place, schema, group) {
        take_field(state, (OrrReceivedField){place, id, update->values[place], time});
    }
}

/* One that comes back starts from its defaults. */
static void keep_components(OrrReceivedState *state, const OrrSchema *schema,
                            const OrrIndexList *components) {
    uint32_t kept = 0;
    state->components.count = 0;
    for (size_t i = 0; i < components->count; i++)
        if (!schema->components.items[components->items[i]].is_settings)
            ORR_PUSH(state->components, components->items[i]);
    for (uint32_t i = 0; i < state->count; i++) {
        if (state->fields[i].component == ORR_COMPONENT_TRANSFORM ||
            orr_index_list_has(&state->components, state->fields[i].component))
            state->fields[kept++] = state->fields[i];
        else
            free_value(&state->fields[i].value);
    }
    state->count = kept;
}

void orr_received_take(OrrReceivedState *state, const OrrSchema *schema, const OrrUpdate *update,
                       double time) {
    if (orr_update_has(update, ORR_GROUP_NAME)) {
        free(state->name);
        state->name = update->name[0] ? orr_strdup(update->name) : NULL;
    }
    if (update->ghost && orr_update_has(update, ORR_GROUP_COMPONENTS))
        keep_components(state, schema, &update->components);
    if (update->kind == ORR_UPDATE_CREATE)
        state->created_at = time;
    for (int group = ORR_GROUP_POSITION; group <= ORR_GROUP_SCALE; group++)
        if (orr_update_has(update, group))
            take_group(state, schema, update, (uint32_t)group, time);
    for (size_t i = 0; i < update->groups.count; i++)
        take_group(state, schema, update, update->groups.items[i], time);
}

void orr_received_recall(const OrrReceivedState *state, const OrrSchema *schema,
                         const OrrIndexList *components, OrrUpdate *update) {
    update->basics = 0;
    update->groups.count = 0;
    orr_update_complete(update, schema, components);
    for (uint32_t i = 0; i < state->count; i++)
        update->values[state->fields[i].place] = state->fields[i].value;
}

double orr_received_time(const OrrReceivedState *state, OrrComponentId id) {
    for (uint32_t i = 0; i < state->count; i++)
        if (state->fields[i].component == id)
            return state->fields[i].time;
    return state->created_at;
}

void orr_received_free(OrrReceivedState *state) {
    for (uint32_t i = 0; i < state->count; i++)
        free_value(&state->fields[i].value);
    free(state->fields);
    free(state->components.items);
    free(state->name);
    *state = (OrrReceivedState){0};
}
