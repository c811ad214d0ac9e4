#include "api/reference/type_names.h"
#include "asset/store.h"

#include <math.h>
#include <string.h>

const OrrAlias orr_aliases[ORR_ALIAS_COUNT] = {
    {"Vec3Like", "Vec3|number[]|{x: number, y: number, z: number}",
     "A Vec3, `{1, 2, 3}` or `{x = 1, y = 2, z = 3}`. As an argument, also three numbers."},
    {"QuatLike", "Quat|number[]|{x: number, y: number, z: number, w: number}",
     "A Quat, or a table of x, y, z and w."},
    {"ColorLike", "Color|string|number[]|{r: number, g: number, b: number, a: number?}",
     "A Color, `\"#rrggbb[aa]\"`, or a table of r, g, b and optionally a, from 0 to 1 in sRGB. As "
     "an argument, also three or four numbers."},
};

static bool is_given_to(const OrrFunction *function, const OrrObjectType *record) {
    for (const OrrFunction *form = function; form; form = form->overload)
        for (size_t i = 0; i < ORR_MAX_PARAMS; i++)
            for (const OrrField *param = &form->params[i]; param; param = param->item)
                if (param->object == record)
                    return true;
    return false;
}

OrrDirection orr_field_direction(const OrrRegistry *registry, const OrrObjectType *owner,
                                 const OrrField *field) {
    if (!owner || owner->size)
        return orr_field_is_read_only(field) ? ORR_TO_SCRIPT : ORR_FROM_SCRIPT;
    ORR_EACH_ITEM(item, registry) {
        if (item->kind == ORR_KIND_FUNCTION && is_given_to(item->function, owner))
            return ORR_FROM_SCRIPT;
    }
    return ORR_TO_SCRIPT;
}

OrrValue orr_field_default(const OrrField *field, const OrrComponentType *component) {
    OrrValue value = {0};
    if (field->default_value) {
        value = *field->default_value;
        value.type = field->type;
    } else if (component && component->defaults && !field->get) {
        const void *defaults = (field->auxiliary ? field->auxiliary : component)->defaults;
        value = orr_field_read(field, (OrrOwner){.data = (void *)defaults});
    }
    if (orr_type_is_asset(value.type) && value.asset)
        return orr_string_value(orr_builtin_asset_name(value.asset));
    return value.type >= ORR_TYPE_ENTITY ? (OrrValue){0} : value;
}

static void put_list_type(OrrText *out, const OrrField *item, OrrDirection direction) {
    /* Scripts may flatten a list of vectors, and group a list of numbers. */
    const char *other = "";
    if (direction == ORR_FROM_SCRIPT &&
        (item->type == ORR_TYPE_VEC3 || item->type == ORR_TYPE_COLOR))
        other = "|number";
    else if (direction == ORR_FROM_SCRIPT && item->type >= ORR_TYPE_INT &&
             item->type <= ORR_TYPE_DOUBLE)
        other = item->type == ORR_TYPE_INT ? "|integer[]" : "|number[]";
    OrrText type = {0};
    orr_put_type(&type, item, direction);
    orr_text_put(&type, other);
    bool is_union = strpbrk(type.data, "|(");
    orr_text_printf(out, "%s%s%s[]", is_union ? "(" : "", type.data, is_union ? ")" : "");
    orr_text_free(&type);
}

void orr_put_type(OrrText *out, const OrrField *field, OrrDirection direction) {
    static const char *const names[][2] = {
        [ORR_TYPE_NONE] = {"nil"},
        [ORR_TYPE_BOOL] = {"boolean"},
        [ORR_TYPE_INT] = {"integer"},
        [ORR_TYPE_FLOAT] = {"number"},
        [ORR_TYPE_DOUBLE] = {"number"},
        [ORR_TYPE_STRING] = {"string"},
        [ORR_TYPE_VEC3] = {"Vec3Like", "Vec3"},
        [ORR_TYPE_QUAT] = {"QuatLike", "Quat"},
        [ORR_TYPE_COLOR] = {"ColorLike", "Color"},
        [ORR_TYPE_ENTITY] = {"Entity"},
        [ORR_TYPE_TEXTURE] = {"Texture|string", "Texture"},
        [ORR_TYPE_MESH] = {"string"},
        [ORR_TYPE_ENVIRONMENT] = {"string"},
        [ORR_TYPE_SHADER] = {"string"},
        [ORR_TYPE_ASSET] = {"string"},
        [ORR_TYPE_FUNCTION] = {"function"},
        [ORR_TYPE_TABLE] = {"table"},
        [ORR_TYPE_ANY] = {"any"},
    };
    const char *const *name = names[field->type];
    if (field->type == ORR_TYPE_LIST)
        put_list_type(out, field->item, direction);
    else if (field->choices)
        orr_text_printf(out, "%s%s", field->choices->name, field->choices->is_flags ? "[]" : "");
    else if (field->object)
        orr_text_put(out, field->object->name);
    else if (field->signature)
        orr_text_put(out, field->signature);
    else
        orr_text_put(out, name[direction] ? name[direction] : name[0]);
    if (direction == ORR_FROM_SCRIPT && (field->flags & ORR_FIELD_ROTATION))
        orr_text_put(out, "|Quat");
    if (direction == ORR_FROM_SCRIPT && (field->flags & ORR_FIELD_UNIFORM))
        orr_text_put(out, "|number");
    if ((field->flags & ORR_FIELD_NULLABLE) && field->type != ORR_TYPE_ANY)
        orr_text_put(out, "|nil");
}

static void put_number(OrrText *out, double number) {
    if (isinf(number))
        orr_text_put(out, number < 0 ? "-math.huge" : "math.huge");
    else if (number == floor(number))
        orr_text_printf(out, "%.15g", number + 0.0);
    else
        orr_text_printf(out, "%.7g", number);
}

static void put_flags(OrrText *out, const OrrEnum *choices, uint32_t flags) {
    const char *lead = "";
    orr_text_put(out, "{");
    for (size_t i = 0; i < choices->value_count; i++) {
        if (flags >> i & 1) {
            orr_text_printf(out, "%s\"%s\"", lead, choices->values[i].name);
            lead = ", ";
        }
    }
    orr_text_put(out, "}");
}

void orr_put_value(OrrText *out, const OrrField *field, const OrrValue *value) {
    switch (value->type) {
    case ORR_TYPE_BOOL:
        orr_text_put(out, value->boolean ? "true" : "false");
        break;
    case ORR_TYPE_INT:
        orr_text_printf(out, "%lld", (long long)value->integer);
        break;
    case ORR_TYPE_FLOAT:
    case ORR_TYPE_DOUBLE:
        put_number(out, value->type == ORR_TYPE_FLOAT ? value->f32 : value->f64);
        break;
    case ORR_TYPE_STRING:
        orr_text_quote(out, value->string.text);
        break;
    case ORR_TYPE_ENUM:
        orr_text_quote(out, field->choices->values[value->choice].name);
        break;
    case ORR_TYPE_FLAGS:
        put_flags(out, field->choices, value->flags);
        break;
    case ORR_TYPE_VEC3:
    case ORR_TYPE_QUAT:
    case ORR_TYPE_COLOR:
        for (size_t i = 0; i < orr_type_size(value->type) / sizeof(float); i++) {
            orr_text_put(out, i ? ", " : "{");
            put_number(out, value->vec[i]);
        }
        orr_text_put(out, "}");
        break;
    default:
        orr_text_put(out, "nil");
    }
}

void orr_put_range(OrrText *out, const OrrField *field) {
    OrrLimits limits = field->limits ? *field->limits : (OrrLimits){-INFINITY, INFINITY};
    if (isfinite(limits.min)) {
        orr_text_put(out, isfinite(limits.max) ? " From " : " At least ");
        put_number(out, limits.min);
    }
    if (isfinite(limits.max)) {
        orr_text_put(out, isfinite(limits.min) ? " to " : " At most ");
        put_number(out, limits.max);
    }
    if (isfinite(limits.min) || isfinite(limits.max))
        orr_text_printf(out, "%s%s.", field->unit ? " " : "", field->unit ? field->unit : "");
    else if (field->unit)
        orr_text_printf(out, " Unit: %s.", field->unit);
}

void orr_put_field_doc(OrrText *out, const OrrField *field, const OrrComponentType *component) {
    OrrValue value = orr_field_default(field, component);
    orr_text_put(out, field->doc ? field->doc : "");
    orr_put_range(out, field);
    if (value.type) {
        orr_text_put(out, " Default: `");
        orr_put_value(out, field, &value);
        orr_text_put(out, "`.");
    }
    if (orr_field_is_read_only(field))
        orr_text_put(out, " Read-only.");
}

void orr_put_lines(OrrText *out, const char *lead, const char *text) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        orr_text_printf(out, "%s%.*s\n", lead, (int)length, text);
        text += length + (text[length] != '\0');
    }
}

void orr_put_params(OrrText *out, const OrrField params[ORR_MAX_PARAMS], size_t first) {
    orr_text_put(out, "(");
    for (size_t i = first; i < orr_field_count(params, ORR_MAX_PARAMS); i++)
        orr_text_printf(out, "%s%s%s", i > first ? ", " : "", params[i].name,
                        orr_param_mark(&params[i]));
    orr_text_put(out, ")");
}

static void put_operation(OrrText *out, const OrrFunction *form) {
    bool is_binary = form->params[1].type != ORR_TYPE_NONE;
    if (is_binary)
        orr_put_type(out, &form->params[0], ORR_TO_SCRIPT);
    orr_text_printf(out, is_binary ? " %s " : "%s", orr_operator_symbol(form));
    orr_put_type(out, &form->params[is_binary], ORR_TO_SCRIPT);
}

void orr_put_signature(OrrText *out, const OrrFunction *form, const OrrObjectType *owner) {
    if (owner && orr_operator_symbol(form)) {
        put_operation(out, form);
    } else {
        orr_text_printf(out, "%s%s%s", owner ? owner->name : "", owner ? ":" : "", form->name);
        orr_put_params(out, form->params, owner != NULL);
    }
    for (size_t i = 0; i < orr_field_count(form->results, ORR_MAX_RESULTS); i++) {
        orr_text_put(out, i ? ", " : " -> ");
        orr_put_type(out, &form->results[i], ORR_TO_SCRIPT);
    }
}
