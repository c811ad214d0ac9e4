/* The uniforms of a material's shader, as rows of an inspector model. */
#include "core/math.h"
#include "edit/state.h"
#include "scene/document/json_value.h"

#include <math.h>

/* Nothing in a shader says that a vector is a colour, so its name has to. */
static bool is_color(const OrrGlslUniform *declared, const OrrUniform *defined) {
    bool is_so =
        (declared->type == ORR_UNIFORM_VEC3 || declared->type == ORR_UNIFORM_VEC4) &&
        (orr_find_any_case(declared->name, "colo") || orr_find_any_case(declared->name, "tint"));
    for (int i = 0; i < 4; i++)
        is_so &= defined->numbers[i] >= 0 && defined->numbers[i] <= 1;
    return is_so;
}

OrrInspectorRow orr_uniform_row(const OrrGlslUniform *declared, const OrrUniform *defined) {
    static const OrrType types[] = {
        [ORR_UNIFORM_FLOAT] = ORR_TYPE_FLOAT,    [ORR_UNIFORM_VEC2] = ORR_TYPE_QUAT,
        [ORR_UNIFORM_VEC3] = ORR_TYPE_VEC3,      [ORR_UNIFORM_VEC4] = ORR_TYPE_QUAT,
        [ORR_UNIFORM_INT] = ORR_TYPE_INT,        [ORR_UNIFORM_BOOL] = ORR_TYPE_BOOL,
        [ORR_UNIFORM_TEXTURE] = ORR_TYPE_TEXTURE};
    return (OrrInspectorRow){
        .field = {.name = declared->name,
                  .type = is_color(declared, defined) ? ORR_TYPE_COLOR : types[declared->type],
                  .flags = declared->type == ORR_UNIFORM_TEXTURE ? ORR_FIELD_NULLABLE : 0},
        .is_uniform = true,
        .axis_count = declared->type <= ORR_UNIFORM_VEC4 ? (uint8_t)(declared->type + 1) : 1};
}

OrrUniform orr_uniform_of(const OrrWorld *world, OrrEntity entity, const OrrGlslUniform *declared) {
    const OrrMaterialShader *shader =
        world ? orr_component_get(world, entity, ORR_COMPONENT_MATERIAL_SHADER) : NULL;
    const OrrUniform *own = shader ? orr_uniform_find(shader, declared->key) : NULL;
    OrrUniform uniform = {.key = declared->key};
    memcpy(uniform.numbers, declared->initial, sizeof uniform.numbers);
    return own ? *own : uniform;
}

/* A colour has 8 bits, so that a file gets it as text: a list there is linear light. */
OrrValue orr_uniform_value(const OrrInspectorRow *row, const OrrUniform *uniform) {
    OrrValue value = {.type = row->field.type};
    memcpy(value.vec, uniform->numbers, row->axis_count * sizeof(float));
    for (int i = 0; value.type == ORR_TYPE_COLOR && i < 4; i++) {
        float level = i < 3                  ? orr_linear_to_srgb(value.vec[i])
                      : row->axis_count == 4 ? value.vec[i]
                                             : 1;
        value.vec[i] = roundf(ORR_CLAMP(level, 0, 1) * 255) / 255;
    }
    if (value.type == ORR_TYPE_INT)
        value.integer = llroundf(ORR_CLAMP(uniform->numbers[0], -1e9F, 1e9F));
    else if (value.type == ORR_TYPE_BOOL)
        value = (OrrValue){.type = ORR_TYPE_BOOL, .boolean = uniform->numbers[0] != 0};
    else if (value.type == ORR_TYPE_TEXTURE)
        value = (OrrValue){.type = ORR_TYPE_TEXTURE, .asset = uniform->texture};
    return value;
}

json_t *orr_row_to_json(const OrrInspectorRow *row, const OrrValue *value) {
    json_t *json = orr_value_to_json(&row->field, value);
    while (row->is_uniform && json_array_size(json) > row->axis_count)
        json_array_remove(json, row->axis_count);
    return json;
}

bool orr_row_from_json(const OrrInspectorRow *row, json_t *json, OrrValue *out, OrrError *err) {
    OrrUniform uniform;
    if (!row->is_uniform || row->axis_count == 1)
        return orr_value_from_json(&row->field, json, out, err);
    bool is_hex = json_is_string(json) && !orr_uniform_texture_name(json) && row->axis_count > 2;
    if ((!is_hex && json_array_size(json) != row->axis_count) ||
        !orr_uniform_from_json(row->field.name, json, &uniform, err))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected a list of %d numbers%s", row->axis_count,
                        row->axis_count > 2 ? ", or \"#rrggbb\"" : "");
    *out = orr_uniform_value(row, &uniform);
    return true;
}
