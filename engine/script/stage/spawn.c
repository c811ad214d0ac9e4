#include "script/stage/spawn.h"
#include "scene/components/components.h"
#include "scene/document/apply.h"
#include "scene/model/instantiate.h"
#include "script/bind/bridge.h"
#include "script/origins.h"
#include "script/stage/attach.h"
#include "script/stage/definition.h"
#include "script/stage/files.h"
#include "script/stage/instances.h"
#include "script/stage/properties.h"
#include "script/stage/records.h"
#include "world/hierarchy.h"

#include <string.h>

/* Lua may unwind from any call, so the plan is in scratch memory and nothing needs freeing. */
typedef struct Build {
    lua_State *L;
    OrrCall call;
    OrrDocumentContext context;
    OrrPlan plan;
    OrrEntity model; /* The root of the model being made. */
    OrrError *err;
} Build;

OrrDocumentContext orr_spawn_context(const OrrScripts *scripts) {
    return (OrrDocumentContext){scripts->desc.assets, scripts->world, scripts->desc.log,
                                scripts->set_ups};
}

OrrPaths orr_stage_paths(OrrScripts *scripts) {
    OrrPaths paths = orr_scripts_paths(scripts, scripts->world);
    paths.top = orr_stage(scripts)->scene_file.root;
    return paths;
}

static OrrDocument *document_of(lua_State *L, OrrAssetId file) {
    return orr_assets_get(orr_vm(L)->desc.assets, file)->document;
}

static void *copy_to_scratch(const Build *build, const void *items, size_t count, size_t size) {
    void *copy = orr_scratch(build->call.scripts, count + 1, size, build->err);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static bool begin(Build *build, lua_State *L, OrrAssetId file, OrrError *err) {
    OrrScripts *scripts = orr_vm(L);
    OrrPlan plan = {0};
    luaL_checkstack(L, 32, NULL);
    *build = (Build){
        L, {.world = scripts->world, .scripts = scripts}, orr_spawn_context(scripts), .err = err};
    bool ok = orr_plan_make(&build->context, file, &plan, err) &&
              (build->plan.parts.items =
                   copy_to_scratch(build, plan.parts.items, plan.parts.count, sizeof(OrrPart))) &&
              (build->plan.layers.items =
                   copy_to_scratch(build, plan.layers.items, plan.layers.count, sizeof(OrrLayer)));
    build->plan.parts.count = plan.parts.count;
    for (size_t i = 0; i < plan.layers.count; i++)
        plan.layers.items[i].document->planned_in = scripts->set_ups;
    orr_plan_free(&plan);
    return ok;
}

static bool create(Build *build, const char *name, const OrrOrigin *origin, OrrEntity *out) {
    return orr_call_check_time(&build->call, build->err) &&
           orr_definition_create_entity(build->L, name, origin, out, build->err);
}

static bool create_model_node(void *user, const char *name, OrrEntity *out,
                              ORR_UNUSED OrrError *err) {
    Build *build = user;
    return create(build, name, &(OrrOrigin){.parent = build->model}, out);
}

static bool make_model(Build *build, const OrrLayer *layer, const char *key, OrrEntity root) {
    OrrModelCopy copy = {build->call.world, build->context.assets, .root = build->model = root,
                         .create = create_model_node, .user = build};
    if (orr_assets_load(copy.assets, ORR_ASSET_MODEL, layer->document->path,
                        json_string_value(json_object_get(layer->node, key)), &copy.model,
                        build->err) &&
        (copy.nodes = orr_call_scratch(
             &build->call, orr_assets_get(copy.assets, copy.model)->model->scene_node_count + 1,
             sizeof *copy.nodes, build->err)) &&
        orr_model_make_entities(&copy, build->err))
        return true;
    return orr_document_blame(layer->document, key, build->err);
}

/* `name` is for the root of a spawn, which a script's line makes; else it is NULL. */
static bool make_part(Build *build, size_t index, const char *name) {
    OrrPart *part = &build->plan.parts.items[index];
    OrrOrigin origin = {.layers = orr_plan_layers(&build->plan, index), .is_scripted = name};
    if (part->parent != ORR_NO_PART)
        origin.parent = build->plan.parts.items[part->parent].entity;
    else if (!name)
        origin.parent = orr_stage(build->call.scripts)->scene_file.root;
    if (!create(build, name ? name : part->name, &origin, &part->entity))
        return false;
    if (part->parent != ORR_NO_PART &&
        !orr_entity_set_parent(build->call.world, part->entity, origin.parent, false, build->err)) {
        orr_entity_destroy(build->call.world, part->entity);
        return false;
    }
    for (size_t i = origin.layers.count; i-- > 0;) {
        const char *key = orr_json_key(origin.layers.items[i].node, "model");
        if (key)
            return make_model(build, &origin.layers.items[i], key, part->entity);
    }
    return true;
}

static OrrEntity top_of(const Build *build, const OrrLayer *layer) {
    return layer->root == ORR_NO_PART ? ORR_ROOT : build->plan.parts.items[layer->root].entity;
}

static bool apply_components_part(const Build *build, OrrComponentLoader *loader, size_t index) {
    OrrLayers layers = orr_plan_layers(&build->plan, index);
    OrrEntity entity = build->plan.parts.items[index].entity;
    for (const OrrLayer *layer = layers.items; layer < layers.items + layers.count; layer++)
        if (!orr_apply_components(loader, layer->document,
                                  json_object_get(layer->node, "components"), entity,
                                  top_of(build, layer), build->err))
            return false;
    if (orr_component_has(loader->world, entity, ORR_COMPONENT_CAMERA) &&
        (layers = orr_layers_of_section(layers, orr_camera_type.name, false)).count &&
        layers.items[0].document->is_scene) {
        OrrRenderSettings *render =
            orr_component_edit(loader->world, ORR_ROOT, ORR_COMPONENT_RENDER);
        render->camera = entity;
    }
    return true;
}

static bool apply_components_all(const Build *build, OrrDocument *scene) {
    OrrPaths paths = orr_stage_paths(build->call.scripts);
    OrrComponentLoader loader = {&build->context, build->call.world, .paths = &paths};
    bool ok = true;
    for (size_t i = 0; ok && i < build->plan.parts.count; i++)
        ok = apply_components_part(build, &loader, i);
    ok = ok && (!scene ||
                orr_apply_components(&loader, scene, json_object_get(scene->json.root, "settings"),
                                     ORR_ROOT, ORR_ROOT, build->err));
    orr_scripts_paths_free(&paths);
    return ok;
}

bool orr_spawn_find_script(lua_State *L, OrrPropertySource *giving, const char *key,
                           OrrError *err) {
    OrrDocument *document = document_of(L, giving->document_file);
    const char *name = lua_pushfstring(L, "%s%s", key, orr_files_script_suffix(key));
    bool ok =
        orr_document_load(giving->context, document, ORR_ASSET_TEXT, name, &giving->script, err);
    lua_pop(L, 1);
    return (ok && orr_attach_prepare(L, giving->script, err)) ||
           orr_document_blame(document, key, err);
}

static bool give_one(lua_State *L, const OrrPropertySource *giving, const char *key, json_t *json,
                     OrrError *err) {
    OrrScripts *scripts = orr_vm(L);
    OrrDocument *document = document_of(L, giving->document_file);
    const OrrField *field;
    OrrValue value;
    if (!orr_properties_find(L, giving->script, key, &field, err)) {
        orr_error_append(err, " (it is kept, and does nothing)");
        orr_document_warn(giving->context, document, key, err);
        return true;
    }
    if (field && field->type == ORR_TYPE_ENTITY && json_is_string(json)) {
        OrrPaths paths = orr_stage_paths(scripts);
        value =
            orr_loader_find(&(OrrComponentLoader){giving->context, scripts->world, .paths = &paths},
                            document, key, json_string_value(json), giving->top);
        orr_scripts_paths_free(&paths);
    } else if (!orr_call_read_json(&(OrrCall){.scripts = scripts}, json, &value, err)) {
        return false;
    }
    orr_push_value(L, NULL, &value);
    if (!orr_properties_convert(L, giving->script, key, giving->document_file, err))
        return false;
    lua_pushstring(L, key);
    lua_insert(L, -2);
    lua_rawset(L, -3);
    return true;
}

bool orr_spawn_give(lua_State *L, const OrrPropertySource *giving, json_t *properties,
                    OrrError *err) {
    ORR_JSON_EACH_MEMBER(properties, key, json) {
        if (!give_one(L, giving, key, json, err))
            return orr_document_blame(document_of(L, giving->document_file), key, err);
    }
    return true;
}

/* `layers` begin with the one that brings the script. */
static bool attach(const Build *build, OrrEntity entity, OrrLayers layers, const char *key) {
    lua_State *L = build->L;
    OrrPropertySource giving = {&build->context, .document_file = layers.items[0].file};
    if (!orr_spawn_find_script(L, &giving, key, build->err))
        return false;
    if (!orr_entity_is_alive(build->call.world, entity)) /* Scripts can do anything. */
        return true;
    lua_newtable(L);
    int given = lua_gettop(L);
    for (const OrrLayer *layer = layers.items; layer < layers.items + layers.count; layer++) {
        giving.document_file = layer->file;
        giving.top = top_of(build, layer);
        if (!orr_spawn_give(L, &giving, orr_layer_section(layer, key, true), build->err))
            return false;
    }
    /* An Init's error stays its own, but scripts that spawn each other would go on multiplying. */
    uint64_t overflows = build->call.scripts->overflows;
    if (!orr_attach(L, (OrrActor){entity, giving.script}, given, build->err) ||
        !(build->call.scripts->overflows == overflows ||
          ORR_FAIL(build->err, ORR_ERROR_LIMIT, "the Init of %.200s is nested without end", key)))
        return orr_document_blame(layers.items[0].document, key, build->err);
    lua_settop(L, given - 1);
    return true;
}

static bool attach_all(const Build *build, size_t index) {
    OrrLayers layers = orr_plan_layers(&build->plan, index);
    for (const OrrLayer *layer = layers.items; layer < layers.items + layers.count; layer++) {
        ORR_JSON_EACH_MEMBER(json_object_get(layer->node, "scripts"), key, properties) {
            OrrLayers own = orr_layers_of_section(layers, key, true);
            if (own.items == layer &&
                !attach(build, build->plan.parts.items[index].entity, own, key))
                return false;
        }
    }
    return true;
}

/* Every entity is whole before the first Init runs. */
static bool make_all(Build *build, const char *root_name, OrrDocument *scene) {
    size_t count = build->plan.parts.count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = make_part(build, i, i ? NULL : root_name);
    ok = ok && apply_components_all(build, scene);
    for (size_t i = 0; ok && i < count; i++)
        ok = orr_call_check_time(&build->call, build->err) && attach_all(build, i);
    return ok;
}

bool orr_spawn(lua_State *L, OrrAssetId template, const char *name, OrrEntity *out, OrrError *err) {
    Build build;
    int top = lua_gettop(L);
    if (!begin(&build, L, template, err))
        return false;
    OrrRecord *record = orr_record_begin(L, ORR_RECORD_SPAWN, (OrrActor){.file = template}, 0, 0);
    bool ok = make_all(&build, name ? name : "", NULL);
    *out = build.plan.parts.items[0].entity;
    if (!ok && orr_entity_is_alive(build.call.world, *out))
        orr_instances_discard_entity(L, *out);
    if (record)
        record->actor.entity = *out;
    orr_record_end(L, record, ok);
    lua_settop(L, top);
    return ok;
}

bool orr_spawn_scene(lua_State *L, OrrError *err) {
    Build build;
    int top = lua_gettop(L);
    OrrAssetId file = orr_stage(orr_vm(L))->scene_file.file;
    bool ok = begin(&build, L, file, err) && make_all(&build, NULL, document_of(L, file));
    lua_settop(L, top);
    return ok;
}

bool orr_call_spawn(OrrCall *call, const char *path, const char *name, OrrEntity *out,
                    OrrError *err) {
    lua_State *L = call->scripts->running;
    OrrAssetId file;
    orr_files_sweep_assets(L);
    return orr_files_find(L, 0, ORR_ASSET_TEXT,
                          lua_pushfstring(L, "%s%s", path, orr_template_suffix_for(path)), &file,
                          err) &&
           orr_template_check_kind(orr_call_assets(call), file, err) &&
           orr_spawn(L, file, name, out, err);
}
