/* From JSON to values that the bridge can give to Lua. */
#include "script/calls.h"
#include "script/vm/vm.h"

#include <jansson.h>
#include <string.h>

static bool copy_string(OrrCall *call, OrrString string, OrrValue *out, OrrError *err) {
    char *copy = orr_scratch(call->scripts, string.length + 1, 1, err);
    if (copy)
        *out = (OrrValue){.type = ORR_TYPE_STRING,
                          .string = {memcpy(copy, string.text, string.length), string.length}};
    return copy;
}

static bool convert_members(OrrCall *call, json_t *json, OrrValue *out, OrrError *err) {
    bool is_array = json_is_array(json);
    size_t count = is_array ? json_array_size(json) : 2 * json_object_size(json);
    OrrValue *items = orr_scratch(call->scripts, count, sizeof *items, err);
    if (!items)
        return false;
    *out = (OrrValue){.type = is_array ? ORR_TYPE_LIST : ORR_TYPE_RECORD, .list = {items, count}};
    for (size_t i = 0; is_array && i < count; i++)
        if (!orr_call_read_json(call, json_array_get(json, i), &items[i], err))
            return false;
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at), items += 2)
        if (!copy_string(call, orr_string_value(json_object_iter_key(at)).string, items, err) ||
            !orr_call_read_json(call, json_object_iter_value(at), items + 1, err))
            return false;
    return true;
}

bool orr_call_read_json(OrrCall *call, json_t *json, OrrValue *out, OrrError *err) {
    if (json_is_array(json) || json_is_object(json))
        return convert_members(call, json, out, err);
    if (json_is_string(json))
        return copy_string(call, (OrrString){json_string_value(json), json_string_length(json)},
                           out, err);
    if (json_is_integer(json))
        *out = (OrrValue){.type = ORR_TYPE_INT, .integer = json_integer_value(json)};
    else if (json_is_real(json))
        *out = (OrrValue){.type = ORR_TYPE_DOUBLE, .f64 = json_real_value(json)};
    else if (json_is_boolean(json))
        *out = (OrrValue){.type = ORR_TYPE_BOOL, .boolean = json_is_true(json)};
    else
        *out = (OrrValue){.type = ORR_TYPE_NONE};
    return true;
}
