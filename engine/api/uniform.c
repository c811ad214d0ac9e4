/* Giving values to the uniforms of a material's own shader, or of the effect. */
#include "api/modules.h"
#include "core/suggest.h"

#include <string.h>

static const OrrGlslUniform *find_declared(const OrrGlsl *glsl, const char *name, OrrError *err) {
    OrrSuggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < glsl->uniforms.count; i++)
        if (strcmp(glsl->uniforms.items[i].name, name) == 0)
            return &glsl->uniforms.items[i];
    orr_error_set(err, ORR_ERROR_NOT_FOUND, "%s has no uniform '%.60s'", glsl->files.items[0].name,
                  name);
    for (size_t i = 0; i < glsl->uniforms.count; i++)
        orr_suggest_offer(&suggestion, glsl->uniforms.items[i].name);
    if (!orr_suggest_append(&suggestion, err))
        for (size_t i = 0; i < glsl->uniforms.count; i++)
            orr_error_append(err, "%s %s", i ? "," : "; it has", glsl->uniforms.items[i].name);
    return NULL;
}

static bool convert(OrrCall *call, const OrrValue *given, OrrType type, OrrValue *out,
                    OrrError *err) {
    static const OrrField number = {.type = ORR_TYPE_FLOAT};
    static const OrrLimits exact = {-(1 << 24), 1 << 24}; /* As a float. */
    const OrrField as = {
        .type = type, .item = &number, .limits = type == ORR_TYPE_INT ? &exact : NULL};
    return orr_call_convert(call, given->ref, &as, out, err);
}

static bool read_vector(OrrCall *call, const OrrValue *given, size_t count, float out[4],
                        OrrError *err) {
    OrrValue value;
    if (convert(call, given, ORR_TYPE_LIST, &value, err) && value.list.count == count) {
        for (size_t i = 0; i < count; i++)
            out[i] = value.list.items[i].f32;
    } else if (count == 3 && convert(call, given, ORR_TYPE_VEC3, &value, err)) {
        memcpy(out, value.vec, sizeof(float[3]));
    } else if (count >= 3 && convert(call, given, ORR_TYPE_COLOR, &value, err)) {
        for (size_t i = 0; i < count; i++)
            out[i] = i < 3 ? orr_srgb_to_linear(value.vec[i]) : value.vec[i];
    } else {
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected %zu finite numbers or a list of them%s",
                        count,
                        count == 2   ? ""
                        : count == 3 ? ", a Vec3 or a colour"
                                     : ", or a colour");
    }
    return true;
}

static bool read_uniform(OrrCall *call, OrrUniformType type, const OrrValue *given, size_t count,
                         OrrUniform *out, OrrError *err) {
    size_t parts = type <= ORR_UNIFORM_VEC4 ? type + 1 : 1;
    OrrValue value;
    if (count == 1 && parts > 1)
        return read_vector(call, given, parts, out->numbers, err);
    if (count != parts)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected %zu value%s, got %zu", parts,
                        parts > 1 ? "s" : "", count);
    OrrType as = type == ORR_UNIFORM_INT       ? ORR_TYPE_INT
                 : type == ORR_UNIFORM_BOOL    ? ORR_TYPE_BOOL
                 : type == ORR_UNIFORM_TEXTURE ? ORR_TYPE_TEXTURE
                                               : ORR_TYPE_FLOAT;
    for (size_t i = 0; i < count; i++) {
        if (!convert(call, &given[i], as, &value, err))
            return false;
        if (as == ORR_TYPE_TEXTURE)
            out->texture = value.asset;
        else
            out->numbers[i] = as == ORR_TYPE_INT    ? (float)value.integer
                              : as == ORR_TYPE_BOOL ? (float)value.boolean
                                                    : value.f32;
    }
    return true;
}

/* Makes room by forgetting what was set for an earlier shader. */
static void keep_declared(OrrMaterialShader *shader, const OrrGlsl *glsl) {
    OrrMaterialShader kept = {.file = shader->file};
    for (size_t i = 0; i < glsl->uniforms.count; i++) {
        const OrrUniform *uniform = orr_uniform_find(shader, glsl->uniforms.items[i].key);
        if (uniform)
            orr_uniform_put(&kept, uniform);
    }
    *shader = kept;
}

/* `args` are the name, and then `count` values. */
static bool set_in(OrrCall *call, OrrEntity entity, OrrComponentId id, const OrrValue *args,
                   size_t count, OrrError *err) {
    OrrMaterialShader shader =
        *(const OrrMaterialShader *)orr_component_or_defaults(call->world, entity, id);
    if (!shader.file)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "%s",
                        entity.index ? "the entity has no shader; set Material.shader first"
                                     : "there is no effect; set Render.effect first");
    const OrrGlsl *glsl = orr_glsl_get(orr_call_assets(call), shader.file, err);
    const OrrGlslUniform *declared = glsl ? find_declared(glsl, args[0].string.text, err) : NULL;
    if (!declared)
        return false;
    if (shader.uniforms[ORR_MAX_UNIFORMS - 1].key)
        keep_declared(&shader, glsl);
    OrrUniform uniform = {.key = declared->key};
    if (!read_uniform(call, declared->type, &args[1], count, &uniform, err))
        return ORR_FAIL_IN(err, "uniform '%s'", args[0].string.text);
    orr_uniform_put(&shader, &uniform);
    return orr_component_assign(call->world, entity, id, &shader, err);
}

#define NAME_PARAM ORR_FIELD("name", STRING, "As the shader declares it.")
#define VALUE_PARAM                                                                                \
    ORR_FIELD("value", ANY,                                                                        \
              "A number, boolean or texture, or a vector's numbers, alone or in a list or "        \
              "a Vec3. A Color or `\"#rrggbb\"` arrives as linear light.",                         \
              .flags = ORR_FIELD_VARIADIC)

ORR_BINDING(set_uniform) {
    return set_in(call, args[0].entity, ORR_COMPONENT_MATERIAL_SHADER, &args[1],
                  call->arg_count - 2, err);
}

const OrrFunction orr_api_set_uniform = {
    .name = "SetUniform",
    .call = set_uniform,
    .doc = "Gives a value to a uniform of the entity's `Material.shader`.",
    .example = "local pond = CreatePlane()\npond.Material.shader = \"shaders/water.glsl\"\n"
               "pond:SetUniform(\"speed\", 2)\npond:SetUniform(\"deep\", \"#04384a\")",
    .see = "Material",
    .params = {ORR_ENTITY_PARAM("An entity with a shader."), NAME_PARAM, VALUE_PARAM},
};

ORR_BINDING(set_effect_uniform) {
    return set_in(call, ORR_ROOT, ORR_COMPONENT_RENDER_EFFECT, args, call->arg_count - 1, err);
}

const OrrFunction orr_api_set_effect_uniform = {
    .name = "SetEffectUniform",
    .call = set_effect_uniform,
    .doc = "Gives a value to a uniform of `Render.effect`.",
    .example = "CreateMonkey()\nRender.effect = \"shaders/vignette.glsl\"\n"
               "SetEffectUniform(\"strength\", 0.8)",
    .see = "Render SetUniform",
    .params = {NAME_PARAM, VALUE_PARAM},
};
