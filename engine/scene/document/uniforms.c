#include "scene/document/uniforms.h"
#include "core/math.h"
#include "reflect/color.h"
#include "scene/components/components.h"

#include <float.h>
#include <math.h>

const char *orr_uniform_texture_name(json_t *json) {
    const char *text = json_string_value(json);
    return text && text[0] != '#' ? text : NULL;
}

static bool read_number(const json_t *json, float *out) {
    bool fits = json_is_number(json) && fabs(json_number_value(json)) <= FLT_MAX;
    *out = fits ? (float)json_number_value(json) : (float)json_is_true(json);
    return fits;
}

bool orr_uniform_from_json(const char *name, json_t *json, OrrUniform *out, OrrError *err) {
    *out = (OrrUniform){.key = orr_uniform_key(name)};
    size_t count = json_array_size(json);
    bool ok = count ? count <= 4
                    : read_number(json, out->numbers) || json_is_boolean(json) ||
                          json_is_null(json) || orr_uniform_texture_name(json);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_number(json_array_get(json, i), &out->numbers[i]);
    if (!ok && json_is_string(json) &&
        (ok = orr_color_parse(json_string_value(json), out->numbers, err)))
        for (int i = 0; i < 3; i++)
            out->numbers[i] = orr_srgb_to_linear(out->numbers[i]);
    return ok || ORR_FAIL(err, ORR_ERROR_VALUE,
                          ORR_UNIFORMS_SECTION ".%.80s: expected a number, true or false, a list "
                                               "of up to 4 numbers, \"#rrggbb\" or a texture",
                          name);
}

bool orr_uniform_set(OrrWorld *world, OrrEntity entity, const OrrUniform *uniform, OrrError *err) {
    if (!orr_component_has(world, entity, ORR_COMPONENT_MATERIAL))
        return true;
    OrrMaterialShader shader = *(const OrrMaterialShader *)orr_component_or_defaults(
        world, entity, ORR_COMPONENT_MATERIAL_SHADER);
    orr_uniform_put(&shader, uniform);
    return orr_component_assign(world, entity, ORR_COMPONENT_MATERIAL_SHADER, &shader, err);
}
