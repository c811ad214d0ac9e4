/* Sets the running value of a field or a property, and leaves its definition be. */
#include "edit/state.h"
#include "runtime/timeline/timeline.h"
#include "scene/document/apply.h"
#include "scene/document/json_value.h"
#include "world/components.h"

#include <stdlib.h>

static const OrrField *running_field(const OrrWorld *world, OrrEntity entity, OrrFieldName name,
                                     OrrComponentId *id) {
    OrrError ignored;
    return orr_component_find(world, name.section, !entity.index, id, &ignored)
               ? orr_component_field(world->pools[*id].type, name.field, &ignored)
               : NULL;
}

static bool read_running(OrrEngine *engine, const OrrField *field, json_t *json, OrrValue *out,
                         OrrError *err) {
    if (!orr_value_from_json(field, json, out, err))
        return false;
    if (!out->type || !orr_type_is_named(field->type))
        return true;
    if (field->type != ORR_TYPE_ENTITY)
        return orr_value_load(&(OrrDocumentContext){.assets = engine->simulation->assets}, NULL,
                              field, out, err);
    *out = (OrrValue){.type = ORR_TYPE_ENTITY};
    return orr_edits_find(engine, json_string_value(json), &out->entity, err);
}

static bool write_uniform(OrrSimulation *simulation, OrrEntity entity, const char *name,
                          json_t *value, OrrError *err) {
    const char *texture = orr_uniform_texture_name(value);
    OrrUniform uniform;
    return orr_entity_check(simulation->world, entity, err) &&
           orr_uniform_from_json(name, value, &uniform, err) &&
           (!texture || orr_assets_load(simulation->assets, ORR_ASSET_TEXTURE, NULL, texture,
                                        &uniform.texture, err)) &&
           orr_uniform_set(simulation->world, entity, &uniform, err);
}

static void copy_uniform(OrrWorld *to, const OrrWorld *from, OrrEntity entity, const char *name) {
    const OrrMaterialShader *defined =
        orr_component_get(from, entity, ORR_COMPONENT_MATERIAL_SHADER);
    const OrrUniform *uniform = defined ? orr_uniform_find(defined, orr_uniform_key(name)) : NULL;
    if (uniform)
        orr_uniform_set(to, entity, uniform, &(OrrError){0});
    else if (orr_component_has(to, entity, ORR_COMPONENT_MATERIAL_SHADER))
        orr_uniform_remove(orr_component_edit(to, entity, ORR_COMPONENT_MATERIAL_SHADER),
                           orr_uniform_key(name));
}

bool orr_edits_write_running(OrrEngine *engine, OrrEntity entity, OrrFieldName name, json_t *value,
                             OrrError *err) {
    OrrSimulation *simulation = engine->simulation;
    OrrComponentId id;
    const OrrField *field = running_field(simulation->world, entity, name, &id);
    OrrValue read;
    if (orr_is_uniforms(name.section))
        return write_uniform(simulation, entity, name.field, value, err);
    if (!field)
        return orr_scripts_set_property(simulation->scripts, entity, name.section, name.field,
                                        value, err);
    return read_running(engine, field, value, &read, err) &&
           orr_field_set(simulation->world, entity, id, field, &read, err);
}

bool orr_edits_set_running(OrrEngine *engine, OrrEntity entity, OrrFieldName name, json_t *value,
                           OrrError *err) {
    bool ok = orr_edits_write_running(engine, entity, name, value, err);
    orr_engine_note_change(engine);
    return ok;
}

void orr_edits_run_as_defined(OrrEngine *engine, OrrSubject subject, OrrFieldName name) {
    OrrSimulation *simulation = engine->simulation;
    OrrEntity entity = subject.entity;
    OrrPlace place;
    OrrComponentId id;
    OrrError ignored;
    OrrWorld *defined =
        orr_place_find(engine, subject, &place, &ignored) ? orr_place_defined(&place) : NULL;
    orr_place_free(&place);
    if (!defined || (entity.index && !orr_entity_is_alive(defined, entity)))
        return;
    const OrrField *field = running_field(simulation->world, entity, name, &id);
    if (orr_is_uniforms(name.section)) {
        copy_uniform(simulation->world, defined, entity, name.field);
    } else if (!field) {
        orr_scripts_set_property(simulation->scripts, entity, name.section, name.field, NULL,
                                 &ignored);
    } else if (defined->pools[id].type->is_required || orr_component_has(defined, entity, id)) {
        OrrValue value = orr_field_get(defined, entity, id, field);
        orr_field_set(simulation->world, entity, id, field, &value, &ignored);
    }
    orr_engine_note_change(engine);
}

bool orr_edits_play_preview(OrrEngine *engine, const char *preview, OrrError *err) {
    json_t *list = json_loads(preview, 0, NULL), *value;
    json_int_t index, generation;
    OrrFieldName name;
    bool ok =
        json_unpack(list, "[IIsso]", &index, &generation, &name.section, &name.field, &value) == 0
            ? orr_edits_write_running(engine, (OrrEntity){(uint32_t)index, (uint32_t)generation},
                                      name, value, err)
            : ORR_FAIL(err, ORR_ERROR_VALUE, "the field's name is not UTF-8");
    json_decref(list);
    orr_simulation_settle(engine->simulation);
    engine->is_picture_current = false;
    return ok;
}

bool orr_edits_preview_running(OrrEngine *engine, OrrEntity entity, OrrFieldName name,
                               json_t *value, OrrError *err) {
    char *text =
        orr_json_to_text(json_pack("[IIssO]", (json_int_t)entity.index,
                                   (json_int_t)entity.generation, name.section, name.field, value));
    bool ok = engine->timeline ? orr_timeline_preview(engine->timeline, text, err)
                               : orr_edits_play_preview(engine, text, err);
    free(text);
    return ok;
}
