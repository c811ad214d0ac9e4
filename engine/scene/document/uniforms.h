/* The values of a shader's uniforms, which files give in a section beside an entity's components.
 */
#pragma once
#include "asset/text/json.h"
#include "scene/components/material.h"

#include <string.h>

#define ORR_UNIFORMS_SECTION "Uniforms"

static inline bool orr_is_uniforms(const char *section) {
    return strcmp(section, ORR_UNIFORMS_SECTION) == 0;
}

/* A number, a boolean, a list of numbers, "#rrggbb", or the name of a texture, which it leaves to
 * the caller. It needs no shader, since a uniform is known by its name. */
bool orr_uniform_from_json(const char *name, json_t *json, OrrUniform *out, OrrError *err);
const char *orr_uniform_texture_name(json_t *json); /* Or NULL. */
bool orr_uniform_set(OrrWorld *world, OrrEntity entity, const OrrUniform *uniform, OrrError *err);
