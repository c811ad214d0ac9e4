#include "api/reference/json.h"
#include "api/reference/type_names.h"

#include <stdlib.h>

json_t *orr_json_of_default(const OrrField *field, const OrrValue *fallback) {
    OrrText text = {0};
    orr_put_value(&text, field, fallback);
    if (text.data[0] == '{') { /* Lua's lists are JSON's in other brackets. */
        text.data[0] = '[';
        text.data[text.length - 1] = ']';
    }
    json_t *json = json_loads(text.data, JSON_DECODE_ANY, NULL); /* NULL for nil. */
    orr_text_free(&text);
    return json;
}

void orr_put_json(OrrText *out, json_t *root) {
    char *text = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(7));
    orr_text_printf(out, "%s\n", text ? text : "");
    free(text);
    json_decref(root);
}
