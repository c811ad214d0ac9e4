/* The auxiliary component of Material that holds its own shader and the values of the uniforms. */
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

#define FIELD(field_type, member)                                                                  \
    {                                                                                              \
        .name = #member, .type = ORR_TYPE_##field_type, .flags = ORR_FIELD_NULLABLE,               \
        .auxiliary = &orr_material_shader_type, .offset = offsetof(OrrMaterialShader, member)      \
    }
#define ONE(i)                                                                                     \
    FIELD(INT, uniforms[i].key), FIELD(VEC3, uniforms[i].numbers),                                 \
        FIELD(FLOAT, uniforms[i].numbers[3]), FIELD(TEXTURE, uniforms[i].texture)
#define FOUR(i) ONE(i), ONE((i) + 1), ONE((i) + 2), ONE((i) + 3)
#define SIXTEEN(i) FOUR(i), FOUR((i) + 4), FOUR((i) + 8), FOUR((i) + 12)

static const OrrField fields[] = {FIELD(SHADER, file), SIXTEEN(0), SIXTEEN(16)};
_Static_assert(ORR_COUNT(fields) == 1 + 4 * ORR_MAX_UNIFORMS, "every uniform is declared");

const OrrComponentType orr_material_shader_type = {
    .name = "MaterialShader",
    .primary = &orr_material_type,
    .size = sizeof(OrrMaterialShader),
    .defaults = &(const OrrMaterialShader){0},
    .fields = fields,
    .field_count = ORR_COUNT(fields),
    .merge = merge,
};
