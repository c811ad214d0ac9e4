#include "net/replication/update.h"
#include "reflect/field.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = (1 << 30) - 1 };

static double step_of(const OrrField *field, int quantisation) {
    return field->flags & ORR_FIELD_ROTATION ? field->step : ldexp(field->step, -quantisation);
}

/* False if the vector is too large to count in steps. */
static bool count_steps(const OrrField *field, const float vector[3], int quantisation,
                        int64_t out[3]) {
    double step = step_of(field, quantisation);
    for (int axis = 0; axis < 3; axis++) {
        double part = vector[axis];
        if ((field->flags & ORR_FIELD_ROTATION) && fabs(part) > 400)
            part = fmod(part, 360);
        if (!(fabs(part / step) < MOST_STEPS))
            return false;
        out[axis] = llrint(part / step);
    }
    return true;
}

bool orr_values_pack_alike(const OrrField *field, const OrrValue *a, const OrrValue *b,
                           int quantisation) {
    int64_t x[3], y[3];
    return field->step > 0 && count_steps(field, a->vec, quantisation, x) &&
                   count_steps(field, b->vec, quantisation, y)
               ? memcmp(x, y, sizeof x) == 0
               : orr_value_equal(a, b);
}

static void wire_floats(OrrWire *wire, float *parts, int count) {
    for (int i = 0; i < count; i++)
        parts[i] = i && orr_wire_flag(wire, parts[i] == parts[i - 1])
                       ? parts[i - 1]
                       : orr_wire_float(wire, parts[i]);
}

/* The three parts share a width, and one that is 0 takes a bit. */
static void wire_vector(OrrWire *wire, const OrrField *field, int quantisation, float vector[3]) {
    int64_t steps[3] = {0};
    if (!(field->step > 0) ||
        !orr_wire_flag(wire, count_steps(field, vector, quantisation, steps))) {
        wire_floats(wire, vector, 3);
        return;
    }
    uint64_t all = (uint64_t)(llabs(steps[0]) | llabs(steps[1]) | llabs(steps[2]));
    int width = (int)orr_wire_bits(wire, all ? 64 - (uint64_t)__builtin_clzll(all) : 0, 5);
    for (int axis = 0; axis < 3; axis++) {
        double size = 0;
        if (orr_wire_flag(wire, steps[axis] != 0)) {
            size = (double)orr_wire_bits(wire, (uint64_t)llabs(steps[axis]), width);
            size = orr_wire_flag(wire, steps[axis] < 0) ? -size : size;
        }
        vector[axis] = (float)(size * step_of(field, quantisation));
    }
}

static void wire_color(OrrWire *wire, float color[4]) {
    bool is_bytes = true;
    for (int i = 0; i < 4; i++)
        is_bytes &= roundf(color[i] * 255) / 255 == color[i] && color[i] >= 0 && color[i] <= 1;
    if (!orr_wire_flag(wire, is_bytes)) {
        wire_floats(wire, color, 4);
        return;
    }
    for (int i = 0; i < 4; i++)
        color[i] =
            (float)orr_wire_bits(wire, is_bytes ? (uint64_t)roundf(color[i] * 255) : 0, 8) / 255;
}

/* Binary ones are blocks of a fixed size, and often end in many zeros. */
static OrrString trimmed(const OrrField *field, OrrString string) {
    while ((field->flags & ORR_FIELD_BINARY) && string.length && !string.text[string.length - 1])
        string.length--;
    return (OrrString){string.text, ORR_MIN(string.length, ORR_LONGEST_FIELD_STRING)};
}

static void wire_value(OrrWire *wire, const OrrField *field, int quantisation, OrrValue *value) {
    switch (value->type = field->type) {
    case ORR_TYPE_BOOL:
        value->boolean = orr_wire_flag(wire, value->boolean);
        break;
    case ORR_TYPE_INT:
        value->integer =
            (int32_t)(orr_wire_number(wire, (uint32_t)value->integer + 1U, UINT32_MAX) - 1);
        break;
    case ORR_TYPE_FLOAT:
        value->f32 = orr_wire_float(wire, value->f32);
        break;
    case ORR_TYPE_DOUBLE:
        value->f64 = orr_wire_double(wire, value->f64);
        break;
    case ORR_TYPE_STRING:
        value->string =
            orr_wire_bytes(wire, trimmed(field, value->string), ORR_LONGEST_FIELD_STRING);
        break;
    case ORR_TYPE_VEC3:
        wire_vector(wire, field, quantisation, value->vec);
        break;
    case ORR_TYPE_QUAT:
        wire_floats(wire, value->vec, 4);
        break;
    case ORR_TYPE_COLOR:
        wire_color(wire, value->vec);
        break;
    case ORR_TYPE_ENUM:
    case ORR_TYPE_FLAGS:
        value->flags = (uint32_t)orr_wire_count(wire, value->flags, UINT32_MAX);
        break;
    case ORR_TYPE_ENTITY:
        value->entity.index = (uint32_t)orr_wire_number(wire, value->entity.index, ORR_MAX_GHOSTS);
        break;
    default:
        value->asset = (OrrAssetId)orr_wire_count(wire, value->asset, UINT32_MAX);
        break;
    }
}

static void wire_group(OrrWire *wire, const OrrSchema *schema, uint32_t group, OrrUpdate *update) {
    const OrrSchemaGroup *at = &schema->groups.items[group];
    for (uint32_t i = at->first; i < at->first + at->count; i++) {
        const OrrSchemaField *item = &schema->fields.items[i];
        OrrValue *value = &update->values[i];
        if (orr_wire_is_reading(wire))
            memset(value, 0, sizeof *value);
        if (at->count > 1 && orr_wire_flag(wire, orr_value_equal(value, &item->fallback))) {
            *value = item->fallback;
            continue;
        }
        wire_value(wire, item->field, update->quantisation, value);
        if (orr_wire_is_reading(wire)) {
            OrrError ignored;
            orr_wire_require(wire, orr_value_check(item->field, value, &ignored));
        }
    }
}

/* Rising numbers, from `first` up to `end`, as the gaps between them. */
static void wire_list(OrrWire *wire, OrrIndexList *list, uint32_t first, size_t end) {
    bool is_reading = orr_wire_is_reading(wire);
    list->count *= !is_reading;
    for (size_t i = 0;; i++) {
        uint64_t gap =
            orr_wire_count(wire, i < list->count ? list->items[i] - first + 1 : 0, end - first);
        if (!gap || wire->has_failed)
            return;
        first += (uint32_t)gap;
        if (is_reading)
            ORR_PUSH(*list, first - 1);
    }
}

/* Most updates are of the Transform alone, and take four bits for this. */
static void wire_groups(OrrWire *wire, const OrrSchema *schema, OrrUpdate *update) {
    unsigned others = update->basics >> ORR_GROUP_PARENT;
    update->basics =
        (unsigned)orr_wire_bits(wire, update->basics & ORR_PART_TRANSFORM, ORR_GROUP_PARENT);
    if (!orr_wire_flag(wire, others || update->groups.count)) {
        update->groups.count = 0;
        return;
    }
    update->basics |=
        (unsigned)orr_wire_bits(wire, others, ORR_FIRST_FIELD_GROUP - ORR_GROUP_PARENT)
        << ORR_GROUP_PARENT;
    wire_list(wire, &update->groups, ORR_FIRST_FIELD_GROUP, schema->groups.count);
}

void orr_wire_update(OrrWire *wire, const OrrSchema *schema, uint32_t previous, OrrUpdate *update) {
    int64_t ghost = previous + 1 + orr_wire_offset(wire, (int64_t)update->ghost - previous - 1);
    update->ghost =
        orr_wire_require(wire, ghost >= 0 && ghost < ORR_MAX_GHOSTS) ? (uint32_t)ghost : 0;
    update->kind =
        (OrrUpdateKind)orr_wire_count(wire, update->kind, update->ghost ? ORR_UPDATE_KILL : 0);
    if (update->kind == ORR_UPDATE_KILL)
        return;
    if (update->kind == ORR_UPDATE_CREATE)
        update->handle = orr_wire_handle(wire, update->handle);
    wire_groups(wire, schema, update);
    if (update->kind == ORR_UPDATE_CHANGE && (update->basics & ORR_PART_TRANSFORM))
        update->waited = (uint32_t)orr_wire_count(wire, update->waited, UINT32_MAX);
    if (orr_update_has(update, ORR_GROUP_POSITION))
        update->quantisation =
            (int)orr_wire_count(wire, (uint64_t)update->quantisation, ORR_MAX_QUANTISATION);
    for (int group = ORR_GROUP_POSITION; group <= ORR_GROUP_SCALE; group++)
        if (orr_update_has(update, group))
            wire_group(wire, schema, (uint32_t)group, update);
    if (orr_update_has(update, ORR_GROUP_PARENT))
        update->parent = (uint32_t)orr_wire_number(wire, update->parent, ORR_MAX_GHOSTS);
    if (orr_update_has(update, ORR_GROUP_NAME))
        orr_wire_text(wire, update->name, sizeof update->name);
    if (orr_update_has(update, ORR_GROUP_COMPONENTS))
        wire_list(wire, &update->components, 0, schema->components.count);
    for (size_t i = 0; i < update->groups.count && !wire->has_failed; i++)
        wire_group(wire, schema, update->groups.items[i], update);
}

void orr_update_init(OrrUpdate *update, const OrrSchema *schema) {
    *update = (OrrUpdate){.values = orr_alloc(schema->fields.count, sizeof(OrrValue))};
}

void orr_update_free(OrrUpdate *update) {
    free(update->groups.items);
    free(update->components.items);
    free(update->values);
}

static int compare_indices(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

bool orr_index_list_has(const OrrIndexList *list, uint32_t index) {
    return list->count && bsearch(&index, list->items, list->count, sizeof index, compare_indices);
}

bool orr_update_has_fields(const OrrUpdate *update, const OrrSchema *schema, OrrComponentId id) {
    ORR_EACH_GROUP(group, schema, id) {
        if (orr_index_list_has(&update->groups, group))
            return true;
    }
    return false;
}

void orr_update_complete(OrrUpdate *update, const OrrSchema *schema,
                         const OrrIndexList *components) {
    OrrIndexList *groups = &update->groups;
    size_t had = groups->count;
    for (int group = ORR_GROUP_POSITION; group <= ORR_GROUP_SCALE; group++)
        if (!orr_update_has(update, group))
            update->values[group] = schema->fields.items[group].fallback;
    update->basics |= ORR_PART_TRANSFORM;
    for (size_t i = 0; i < components->count; i++) {
        ORR_EACH_GROUP(group, schema, components->items[i]) {
            if (group < ORR_FIRST_FIELD_GROUP ||
                orr_index_list_has(&(OrrIndexList){groups->items, had, had}, group))
                continue;
            ORR_PUSH(*groups, group);
            ORR_EACH_GROUP_FIELD(place, schema, group) {
                update->values[place] = schema->fields.items[place].fallback;
            }
        }
    }
    if (groups->count > had)
        qsort(groups->items, groups->count, sizeof *groups->items, compare_indices);
}
