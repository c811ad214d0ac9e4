/* The auxiliary components that hold a user's shader and the values of its uniforms. */
#include "scene/components/components.h"

#include <string.h>

const OrrUniform *orr_uniform_find(const OrrMaterialShader *shader, uint32_t key) {
    for (size_t i = 0; i < ORR_MAX_UNIFORMS && shader->uniforms[i].key; i++)
        if (shader->uniforms[i].key == key)
            return &shader->uniforms[i];
    return NULL;
}

void orr_uniform_remove(OrrMaterialShader *shader, uint32_t key) {
    OrrUniform *at = (OrrUniform *)orr_uniform_find(shader, key);
    OrrUniform *last = &shader->uniforms[ORR_MAX_UNIFORMS - 1];
    if (!at)
        return;
    memmove(at, at + 1, (size_t)(last - at) * sizeof *at);
    *last = (OrrUniform){0};
}

void orr_uniform_put(OrrMaterialShader *shader, const OrrUniform *uniform) {
    OrrUniform *at = shader->uniforms, *last = &shader->uniforms[ORR_MAX_UNIFORMS - 1];
    while (at < last && at->key && at->key < uniform->key)
        at++;
    if (at->key != uniform->key)
        memmove(at + 1, at, (size_t)(last - at) * sizeof *at);
    *at = *uniform;
}

/* Uniforms are matched by name, wherever they lie in the list. */
static void merge(const void *old_data, const void *new_data, void *running_data) {
    const OrrMaterialShader *old = old_data, *new = new_data;
    OrrMaterialShader *running = running_data;
    if (old->file != new->file)
        running->file = new->file;
    for (size_t i = 0; i < ORR_MAX_UNIFORMS; i++)
        if (!orr_uniform_find(new, old->uniforms[i].key))
            orr_uniform_remove(running, old->uniforms[i].key);
    for (size_t i = 0; i < ORR_MAX_UNIFORMS && new->uniforms[i].key; i++) {
        const void *now = &new->uniforms[i], *was = orr_uniform_find(old, new->uniforms[i].key);
        if (!was || memcmp(was, now, sizeof(OrrUniform)) != 0)
            orr_uniform_put(running, now);
    }
}

#define FIELD(type_name, TYPE, member)                                                             \
    ORR_MEMBER(OrrMaterialShader, member, #member, TYPE, NULL, .flags = ORR_FIELD_NULLABLE,        \
               .auxiliary = &(type_name))
#define ONE(t, i)                                                                                  \
    FIELD(t, INT, uniforms[i].key), FIELD(t, VEC3, uniforms[i].numbers),                           \
        FIELD(t, FLOAT, uniforms[i].numbers[3]), FIELD(t, TEXTURE, uniforms[i].texture)
#define FOUR(t, i) ONE(t, i), ONE(t, (i) + 1), ONE(t, (i) + 2), ONE(t, (i) + 3)
#define SIXTEEN(t, i) FOUR(t, i), FOUR(t, (i) + 4), FOUR(t, (i) + 8), FOUR(t, (i) + 12)
#define FIELDS(t) FIELD(t, SHADER, file), SIXTEEN(t, 0), SIXTEEN(t, 16)

static const OrrField material_fields[] = {FIELDS(orr_material_shader_type)};
static const OrrField effect_fields[] = {FIELDS(orr_render_effect_type)};
_Static_assert(ORR_COUNT(material_fields) == 1 + 4 * ORR_MAX_UNIFORMS, "every uniform is declared");

const OrrComponentType orr_material_shader_type = {
    .name = "MaterialShader",
    .primary = &orr_material_type,
    .size = sizeof(OrrMaterialShader),
    .defaults = &(const OrrMaterialShader){0},
    ORR_FIELDS(material_fields),
    .merge = merge,
};

const OrrComponentType orr_render_effect_type = {
    .name = "RenderEffect",
    .primary = &orr_render_type,
    .size = sizeof(OrrMaterialShader),
    .defaults = &(const OrrMaterialShader){0},
    ORR_FIELDS(effect_fields),
    .is_settings = true,
    .merge = merge,
};
