/* orrery.h, over the engine that the program itself uses. */
#include "core/c_locale.h"
#include "reflect/field.h"
#include "runtime/engine.h"
#include "scene/synonyms.h"
#include "script/calls.h"
#include "world/components.h"

#include <stdio.h>
#include <string.h>

static bool check_desc(const OrrEngineDesc *desc, OrrError *err) {
    return (desc->width >= 0 && desc->height >= 0 && desc->msaa >= 0 && desc->time_limit_ms >= 0 &&
            desc->memory_limit_mb >= 0) ||
           ORR_FAIL(err, ORR_ERROR_VALUE, "an OrrEngineDesc has no use for negative numbers");
}

OrrEngine *orr_engine_create(const OrrEngineDesc *desc, OrrError *err) {
    return orr_engine_create_with(desc, &(OrrSimulationDesc){0}, err);
}

OrrEngine *orr_engine_create_with(const OrrEngineDesc *desc, const OrrSimulationDesc *more,
                                  OrrError *err) {
    ORR_USE_C_LOCALE();
    static const OrrEngineDesc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!check_desc(desc, err))
        return NULL;
    OrrSimulationDesc simulation = {
        .data_dir = desc->data_dir,
        .modules = desc->modules,
        .features = more->features,
        .has_no_fast_path = more->has_no_fast_path,
        .log = desc->log,
        .seed = desc->seed,
        .is_reloadable = true,
        .time_limit_ms = desc->time_limit_ms,
        .memory_limit =
            (size_t)(desc->memory_limit_mb ? desc->memory_limit_mb : ORR_DEFAULT_MEMORY_MB) *
            ORR_MB,
        .width = desc->width ? desc->width : 1280,
        .height = desc->height ? desc->height : 720};

    OrrEngine *engine = orr_engine_new(&simulation, err);
    bool ok = engine && (!desc->render ||
                         orr_engine_use_surface(engine, orr_surface_open_headless(err), err));
    for (const char *const *folder = desc->allow_read; ok && folder && *folder; folder++)
        ok = orr_roots_allow(&engine->simulation->roots, *folder, err);
    if (!ok) {
        orr_engine_destroy(engine);
        return NULL;
    }
    engine->msaa = desc->msaa;
    engine->is_hosted = true;
    if (engine->surface)
        orr_surface_release(engine->surface);
    return engine;
}

static bool check_idle(const OrrEngine *engine, OrrError *err) {
    return !orr_scripts_are_running(engine->simulation->scripts) ||
           ORR_FAIL(err, ORR_ERROR_VALUE, "that cannot be done from inside a script's call");
}

/* Hands a refusal to the host, in place of showing it over the picture. */
static bool take_refusal(OrrEngine *engine, OrrError *err) {
    *err = engine->refusal;
    engine->refusal.code = ORR_OK;
    return false;
}

bool orr_engine_load(OrrEngine *engine, const char *scene, OrrError *err) {
    ORR_USE_C_LOCALE();
    OrrSimulation *simulation = engine->simulation;
    OrrPath previous = simulation->scene_path, previous_folder = simulation->roots.scene;
    OrrPath previous_name = simulation->scene_name;
    if (!check_idle(engine, err) || !orr_simulation_open(simulation, scene, err))
        return false;
    if (orr_engine_restart(engine, true))
        return true;
    simulation->scene_path = previous;
    simulation->scene_name = previous_name;
    simulation->roots.scene = previous_folder;
    return take_refusal(engine, err);
}

bool orr_engine_reload(OrrEngine *engine, OrrError *err) {
    ORR_USE_C_LOCALE();
    if (!engine->is_started)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "no scene has been loaded");
    return check_idle(engine, err) &&
           (orr_engine_apply_files(engine, false) || take_refusal(engine, err));
}

bool orr_engine_step(OrrEngine *engine, double dt, OrrError *err) {
    ORR_USE_C_LOCALE();
    if (!(dt >= 0 && dt <= ORR_LONGEST_FRAME))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected a dt from 0 to %d seconds, got %g",
                        ORR_LONGEST_FRAME, dt);
    if (!check_idle(engine, err))
        return false;
    orr_engine_run_frame(engine, dt, &(OrrInput){0});
    return true;
}

bool orr_engine_read_pixels(OrrEngine *engine, uint8_t *pixels, OrrError *err) {
    ORR_USE_C_LOCALE();
    OrrImage image = {0};
    if (!engine->renderer)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the engine was made without `render`");
    if (!check_idle(engine, err))
        return false;
    orr_surface_make_current(engine->surface);
    orr_simulation_settle(engine->simulation);
    bool ok = orr_engine_draw(engine, err) && orr_render_view_read(engine->view, &image, err);
    orr_surface_release(engine->surface);
    if (ok)
        memcpy(pixels, image.pixels, orr_image_size(&image));
    orr_image_free(&image);
    return ok;
}

bool orr_engine_wants_quit(const OrrEngine *engine, int *status) {
    if (status)
        *status = engine->simulation->frame->quit_status;
    return engine->simulation->frame->wants_quit;
}

static bool check_type(OrrType type, OrrError *err) {
    return type <= ORR_TYPE_COLOR || type == ORR_TYPE_ENTITY ||
           ORR_FAIL(err, ORR_ERROR_VALUE, "values of that type cannot pass to or from a host");
}

static bool ask(OrrScripts *scripts, OrrGlobalRequest request, OrrError *err) {
    ORR_USE_C_LOCALE();
    for (size_t i = 0; i < request.arg_count; i++)
        if (!check_type(request.args[i].type, err))
            return false;
    return check_type(request.type, err) && orr_scripts_use_global(scripts, &request, err);
}

bool orr_engine_call(OrrEngine *engine, const char *function, const OrrValue *args,
                     size_t arg_count, OrrType type, OrrValue *result, OrrError *err) {
    return ask(engine->simulation->scripts,
               (OrrGlobalRequest){ORR_GLOBAL_CALL, function, args, arg_count, type, result, 0},
               err);
}

bool orr_engine_get(OrrEngine *engine, const char *name, OrrType type, OrrValue *out,
                    OrrError *err) {
    return ask(engine->simulation->scripts,
               (OrrGlobalRequest){ORR_GLOBAL_GET, name, .type = type, .result = out}, err);
}

bool orr_engine_set(OrrEngine *engine, const char *name, OrrValue value, OrrError *err) {
    return ask(engine->simulation->scripts,
               (OrrGlobalRequest){ORR_GLOBAL_SET, name, .args = &value, .arg_count = 1}, err);
}

bool orr_call_invoke(OrrCall *call, OrrRef function, const OrrValue *args, size_t arg_count,
                     OrrType type, OrrValue *result, OrrError *err) {
    if (function <= 0)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the script passed no function");
    return ask(call->scripts,
               (OrrGlobalRequest){ORR_GLOBAL_CALL, "a function given to it", args, arg_count, type,
                                  result, function},
               err);
}

void *orr_call_alloc(OrrCall *call, size_t count, size_t size, OrrError *err) {
    return orr_call_scratch(call, count, size, err);
}

static bool check_argument(const OrrField *param, OrrValue value, OrrError *err) {
    if (value.type == ORR_TYPE_NONE && (param->flags & (ORR_FIELD_OPTIONAL | ORR_FIELD_NULLABLE)))
        return true;
    if (value.type != param->type)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the value's `type` is not the parameter's");
    if (value.type >= ORR_TYPE_FUNCTION || orr_type_is_asset(value.type))
        return check_type(value.type, err);
    return orr_value_check(param, &value, err);
}

bool orr_engine_notify(OrrEngine *engine, const OrrCallback *callback, const OrrValue *args,
                       OrrEntity target, OrrError *err) {
    ORR_USE_C_LOCALE();
    OrrSimulation *simulation = engine->simulation;
    const OrrItem *item =
        orr_registry_find(&simulation->registry, ORR_KIND_CALLBACK, callback->name);
    if (!item || item->callback != callback)
        return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "the callback '%s' is in no module's `callbacks`",
                        callback->name);
    for (size_t i = 0; i < orr_field_count(callback->params, ORR_MAX_PARAMS); i++) {
        if (!check_argument(&callback->params[i], args[i], err))
            return ORR_FAIL_IN(err, "%s: argument %zu (%s)", callback->name, i + 1,
                               callback->params[i].name);
    }
    return orr_scripts_notify_for_host(simulation->scripts, callback, args, target, err);
}

OrrWorld *orr_engine_world(OrrEngine *engine) {
    return engine->simulation->world;
}

static bool find_pool(const OrrWorld *world, const OrrComponentType *type, OrrComponentId *id) {
    for (*id = 0; *id < world->pool_count; ++*id)
        if (world->pools[*id].type == type)
            return true;
    return false;
}

void *orr_world_component(OrrWorld *world, OrrEntity entity, const OrrComponentType *type) {
    OrrComponentId id;
    if (!find_pool(world, type, &id) || !(type->is_settings || orr_entity_is_alive(world, entity)))
        return NULL;
    return orr_component_edit(world, type->is_settings ? ORR_ROOT : entity, id);
}

OrrEntity orr_world_entity_with(OrrWorld *world, const OrrComponentType *type, size_t index) {
    OrrComponentId id;
    if (!find_pool(world, type, &id))
        return ORR_ROOT;
    OrrComponentList list = orr_component_list(world, id);
    return index < list.count ? orr_entity_at(world, list.owners[index]) : ORR_ROOT;
}

/* Finds "Component.field", and makes the entity ORR_ROOT if that is one of the settings. */
static const OrrField *find_field(const OrrWorld *world, const char *name, OrrEntity *entity,
                                  OrrComponentId *id, OrrError *err) {
    OrrSuggestion suggestion = {.wrong = name};
    for (*id = 0; *id < world->pool_count; ++*id) {
        const OrrComponentType *type = world->pools[*id].type;
        for (size_t i = 0; !type->primary && i < type->field_count; i++) {
            char full_name[256];
            snprintf(full_name, sizeof full_name, "%s.%s", type->name, type->fields[i].name);
            if (strcmp(full_name, name) != 0) {
                orr_suggest_api_name(&suggestion, full_name);
                continue;
            }
            if (type->is_settings)
                *entity = ORR_ROOT;
            return type->is_settings || orr_entity_check(world, *entity, err) ? &type->fields[i]
                                                                              : NULL;
        }
    }
    orr_error_set(err, ORR_ERROR_NOT_FOUND, "there is no field '%.100s'", name);
    orr_suggest_append(&suggestion, err);
    return NULL;
}

bool orr_world_get(OrrWorld *world, OrrEntity entity, const char *field, OrrValue *out,
                   OrrError *err) {
    OrrComponentId id;
    const OrrField *found = find_field(world, field, &entity, &id, err);
    if (!found)
        return false;
    if (!orr_component_has(world, entity, id))
        return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "the entity has no %s",
                        world->pools[id].type->name);
    *out = orr_field_get(world, entity, id, found);
    return true;
}

bool orr_world_set(OrrWorld *world, OrrEntity entity, const char *field, OrrValue value,
                   OrrError *err) {
    ORR_USE_C_LOCALE();
    OrrComponentId id;
    const OrrField *found = find_field(world, field, &entity, &id, err);
    if (!found)
        return false;
    if (orr_type_is_asset(found->type))
        orr_error_set(err, ORR_ERROR_VALUE, "only a script can name an asset");
    else if (value.type != found->type)
        orr_error_set(err, ORR_ERROR_VALUE, "the value's `type` is not the field's");
    else if (orr_field_set(world, entity, id, found, &value, err))
        return true;
    return ORR_FAIL_IN(err, "%s", field);
}
