#include "asset/glsl.h"
#include "core/hash.h"
#include "core/map.h"
#include "reflect/field.h"
#include "reflect/function.h"
#include "scene/document/json_value.h"
#include "scene/document/plan.h"
#include "scene/synonyms.h"
#include "script/lint.h"
#include "script/lint/error_hints.h"
#include "script/lint/outline.h"
#include "script/stage/files.h"
#include "script/stage/spawn.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CANDIDATES = 2000, LONGEST_NAME = 128 };

typedef struct Inspection {
    OrrScripts *scripts;
    const OrrLinter *inspector;
    lua_State *compiler; /* Apart from the scene's state, whose memory a script may have used up. */
    ORR_ARRAY(OrrAssetId) files;

    const OrrAsset *source; /* The file being inspected, */
    OrrStrings globals;     /* the globals that it knows, */
    OrrMap known, assigned; /* and sets of their hashes. */
    OrrMap reported;        /* So that a name is reported once a line. */
} Inspection;

typedef enum PathKind { NO_PATH, ASSET, SHADER, SCRIPT, MODULE, TEMPLATE, SCENE } PathKind;

/* The string parameters that name files. Textures and the like are known by their types. */
static const struct {
    const char *function;
    size_t argument;
    PathKind kind;
    const OrrAssetKind *asset;
} path_params[] = {
    {"AttachScript", 1, SCRIPT, ORR_ASSET_TEXT},    {"require", 0, MODULE, ORR_ASSET_TEXT},
    {"CreateTexture", 0, ASSET, ORR_ASSET_TEXTURE}, {"ReadText", 0, ASSET, ORR_ASSET_TEXT},
    {"ReadJSON", 0, ASSET, ORR_ASSET_TEXT},         {"CreateModel", 0, ASSET, ORR_ASSET_MODEL},
    {"Spawn", 0, TEMPLATE, ORR_ASSET_TEXT},         {"SetClientScript", 0, SCRIPT, ORR_ASSET_TEXT},
    {"LoadScene", 0, SCENE, ORR_ASSET_TEXT},
};

static uint64_t hash_of(const OrrToken *name) {
    return orr_hash_bytes(0, name->text, name->length);
}

static const char *text_of(const OrrToken *name, char out[LONGEST_NAME]) {
    snprintf(out, LONGEST_NAME, "%.*s", (int)name->length, name->text);
    return out;
}

static void report(const Inspection *job, int line, OrrError *fault, const char *subject) {
    orr_error_prefix(fault, "%s:%d", job->source->name, line);
    job->inspector->on_fault(job->inspector->user, fault->message, subject);
}

static void add_file(Inspection *job, OrrAssetId file) {
    for (size_t i = 0; i < job->files.count; i++)
        if (job->files.items[i] == file)
            return;
    ORR_PUSH(job->files, file);
}

static void know(Inspection *job, const OrrToken *name) {
    char text[LONGEST_NAME];
    if (!(*orr_map_at(&job->known, hash_of(name)))++ && job->globals.count < MOST_CANDIDATES)
        ORR_PUSH(job->globals, orr_strdup(text_of(name, text)));
}

/* Pops what is on top, which is skipped unless it is a table. */
static void know_keys(Inspection *job, lua_State *L) {
    int table = lua_gettop(L);
    for (lua_pushnil(L); lua_istable(L, table) && lua_next(L, table); lua_pop(L, 1))
        if (lua_type(L, -2) == LUA_TSTRING)
            know(job, &(OrrToken){.text = lua_tostring(L, -2), .length = lua_rawlen(L, -2)});
    lua_settop(L, table - 1);
}

static void note_assignment(void *user, const OrrToken *name) {
    Inspection *job = user;
    know(job, name);
    *orr_map_at(&job->assigned, hash_of(name)) = 1;
}

static void check_global(void *user, const OrrToken *token, const OrrToken *locals, size_t count) {
    Inspection *job = user;
    if (orr_map_get(&job->known, hash_of(token)) || job->reported.count > ORR_MAX_FINDINGS ||
        (*orr_map_at(&job->reported, hash_of(token) + (uint64_t)token->line))++)
        return;
    char name[LONGEST_NAME], local[LONGEST_NAME];
    OrrSuggestion suggestion = {.wrong = text_of(token, name)};
    OrrError fault;
    orr_error_set(&fault, ORR_ERROR_SCRIPT, "unknown global '%s'", name);
    for (size_t i = 0; i < job->globals.count; i++)
        orr_suggest_api_name(&suggestion, job->globals.items[i]);
    for (size_t i = 0; i < count; i++)
        orr_suggest_api_name(&suggestion, text_of(&locals[i], local));
    if (orr_hint_for_global(name))
        orr_error_append(&fault, "; %s", orr_hint_for_global(name));
    else
        orr_suggest_append(&suggestion, &fault);
    report(job, token->line, &fault, name);
}

static PathKind path_kind_of_field(const OrrField *field, const OrrAssetKind **asset) {
    if (!field || !orr_type_is_asset(field->type))
        return NO_PATH;
    *asset = orr_asset_kind_of(field);
    return field->type == ORR_TYPE_SHADER ? SHADER : ASSET;
}

static PathKind path_kind_of(const Inspection *job, const OrrLiteral *literal,
                             const OrrAssetKind **asset) {
    const OrrRegistry *registry = job->scripts->desc.registry;
    char name[LONGEST_NAME], owner[LONGEST_NAME];
    text_of(&literal->name, name);
    if (literal->place == ORR_LITERAL_IN_FIELD) {
        const OrrItem *item =
            literal->owner.kind
                ? orr_registry_find(registry, ORR_KIND_COMPONENT, text_of(&literal->owner, owner))
                : NULL;
        return path_kind_of_field(
            item ? orr_field_find(item->component->fields, item->component->field_count, name)
                 : NULL,
            asset);
    }
    const OrrItem *item = orr_registry_find(registry, ORR_KIND_FUNCTION, name);
    if (!item || literal->argument >= ORR_MAX_PARAMS ||
        (literal->place == ORR_LITERAL_IN_METHOD
             ? !orr_function_is_method(item->function)
             : orr_map_get(&job->assigned, hash_of(&literal->name)) != 0))
        return NO_PATH;
    for (size_t i = 0; i < ORR_COUNT(path_params); i++) {
        if (path_params[i].argument == literal->argument &&
            strcmp(path_params[i].function, name) == 0) {
            *asset = path_params[i].asset;
            return path_params[i].kind;
        }
    }
    return path_kind_of_field(&item->function->params[literal->argument], asset);
}

/* Lua itself reads the escapes. */
static void read_literal(const Inspection *job, const OrrToken *string, OrrText *out) {
    lua_State *L = job->compiler;
    orr_text_put(out, "return ");
    orr_text_add(out, string->text, string->length);
    bool ok = luaL_loadbufferx(L, out->data, out->length, "", "t") == LUA_OK &&
              lua_pcall(L, 0, 1, 0) == LUA_OK;
    orr_text_clear(out);
    orr_text_put(out, ok ? lua_tostring(L, -1) : "");
    lua_settop(L, 0);
}

/* As AttachScript, require and Spawn do. */
static void complete_path(OrrText *path, PathKind kind) {
    OrrPath module;
    if (kind == MODULE && orr_files_module_path(&module, path->data)) {
        orr_text_clear(path);
        orr_text_put(path, module.text);
    }
    if (kind == SCRIPT)
        orr_text_put(path, orr_files_script_suffix(path->data));
    if (kind == TEMPLATE)
        orr_text_put(path, orr_template_suffix_for(path->data));
}

/* Only a shader's includes are loaded: a fault in it is reported when it is used. */
static void follow(Inspection *job, OrrAssetId file, PathKind kind) {
    if (kind == SHADER)
        orr_glsl_get(job->scripts->desc.assets, file, &(OrrError){0});
    else if (kind == SCRIPT || kind == MODULE)
        add_file(job, file);
}

/* `key` is where the layer names the file. */
static void check_named(Inspection *job, const OrrLayer *layer, const char *key, const char *name,
                        const OrrAssetKind *asset, PathKind kind) {
    OrrText path = {0};
    OrrAssetId found;
    OrrError fault;
    orr_text_put(&path, name);
    complete_path(&path, kind);
    if (!orr_assets_load(job->scripts->desc.assets, asset, layer->document->path, path.data, &found,
                         &fault)) {
        orr_document_blame(layer->document, key, &fault);
        job->inspector->on_fault(job->inspector->user, fault.message, path.data);
    } else {
        follow(job, found, kind);
    }
    orr_text_free(&path);
}

/* Checks the files that the last of the layers names. */
static void check_layer(Inspection *job, OrrLayers layers) {
    const OrrLayer *layer = &layers.items[layers.count - 1];
    const OrrWorld *world = job->scripts->world;
    const char *model = orr_json_key(layer->node, "model");
    if (model)
        check_named(job, layer, model, json_string_value(json_object_get(layer->node, model)),
                    ORR_ASSET_MODEL, ASSET);
    ORR_JSON_EACH_MEMBER(json_object_get(layer->node, "scripts"), name, section) {
        if (orr_layers_of_section(layers, name, true).items == layer)
            check_named(job, layer, name, name, ORR_ASSET_TEXT, SCRIPT);
    }
    ORR_JSON_EACH_MEMBER(json_object_get(layer->node, "components"), name, section) {
        OrrComponentId id;
        OrrError ignored;
        if (!orr_component_find(world, name, false, &id, &ignored))
            continue;
        ORR_JSON_EACH_MEMBER(section, key, value) {
            const OrrField *field = orr_component_field(world->pools[id].type, key, &ignored);
            if (field && orr_type_is_asset(field->type) && json_is_string(value))
                check_named(job, layer, key, json_string_value(value), orr_asset_kind_of(field),
                            field->type == ORR_TYPE_SHADER ? SHADER : ASSET);
        }
    }
}

static void check_template(Inspection *job, OrrAssetId file) {
    OrrDocumentContext context = orr_spawn_context(job->scripts);
    OrrPlan plan = {0};
    OrrError fault;
    if (!orr_plan_make(&context, file, &plan, &fault))
        job->inspector->on_fault(job->inspector->user, fault.message, "");
    OrrMap seen = {0};
    for (size_t i = 0; i < plan.parts.count; i++) {
        OrrLayers layers = orr_plan_layers(&plan, i);
        for (size_t j = 0; j < layers.count; j++)
            if (!(*orr_map_at(&seen, (uintptr_t)layers.items[j].node))++)
                check_layer(job, (OrrLayers){layers.items, j + 1});
    }
    orr_map_free(&seen);
    orr_plan_free(&plan);
}

/* Either of a pair may be named, and either may be absent. */
static void check_scene(Inspection *job, OrrText *path, int line) {
    static const char *const suffixes[] = {".lua", ORR_SCENE_SUFFIX};
    OrrError faults[2];
    bool is_any = false, names_file = orr_ends_with(path->data, ORR_SCENE_SUFFIX);
    size_t stem =
        path->length -
        (orr_ends_with(path->data, suffixes[names_file]) ? strlen(suffixes[names_file]) : 0);
    for (size_t i = 0; i < ORR_COUNT(suffixes); i++) {
        OrrAssetId found;
        path->length = stem;
        orr_text_put(path, suffixes[i]);
        if (!orr_assets_load(job->scripts->desc.assets, ORR_ASSET_TEXT, job->source->path,
                             path->data, &found, &faults[i]))
            continue;
        is_any = true;
        (i ? check_template : add_file)(job, found);
    }
    path->data[stem] = '\0';
    if (!is_any)
        report(job, line, &faults[names_file], path->data);
}

static void check_literal(void *user, const OrrLiteral *literal) {
    Inspection *job = user;
    const OrrAssetKind *asset = ORR_ASSET_TEXT;
    PathKind kind = path_kind_of(job, literal, &asset);
    if (kind == NO_PATH)
        return;
    OrrText path = {0};
    OrrAssetId found;
    OrrError fault;
    read_literal(job, &literal->string, &path);
    complete_path(&path, kind);
    if (kind == SCENE)
        check_scene(job, &path, literal->string.line);
    else if (!orr_assets_load(job->scripts->desc.assets, asset, job->source->path, path.data,
                              &found, &fault))
        report(job, literal->string.line, &fault, path.data);
    else if (kind == TEMPLATE)
        check_template(job, found);
    else
        follow(job, found, kind);
    orr_text_free(&path);
}

static bool compiles(const Inspection *job, OrrString code) {
    lua_State *L = job->compiler;
    bool ok = luaL_loadbufferx(L, code.text, code.length, "=", "t") == LUA_OK;
    if (!ok) {
        const char *message = lua_tostring(L, -1); /* ":12: cause", as the chunk has no name. */
        char *cause = NULL;
        long line = message[0] == ':' ? strtol(message + 1, &cause, 10) : 1;
        OrrError fault;
        orr_error_set(&fault, ORR_ERROR_SCRIPT, "%s",
                      cause ? cause + strspn(cause, ": ") : message);
        report(job, (int)line, &fault, "");
    }
    lua_settop(L, 0);
    return ok;
}

static void forget_globals(Inspection *job) {
    orr_strings_free(&job->globals);
    orr_map_free(&job->known);
    orr_map_free(&job->assigned);
    orr_map_free(&job->reported);
}

static void inspect_file(Inspection *job, lua_State *L, OrrAssetId file) {
    OrrString code = orr_lua_code(job->source->bytes.data, job->source->bytes.size);
    if (!compiles(job, code))
        return;
    job->inspector->on_file(job->inspector->user, job->source);
    know(job, &(OrrToken){.text = "_G", .length = 2});
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_GLOBALS);
    know_keys(job, L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_VARIABLES);
    know_keys(job, L);
    orr_files_push_part(L, file, ORR_FILE_GLOBALS); /* Whatever its set-up made, by any means. */
    know_keys(job, L);
    orr_outline(code, &(OrrOutliner){job, .assigns_global = note_assignment});
    orr_outline(code,
                &(OrrOutliner){job, .reads_global = check_global, .has_literal = check_literal});
    forget_globals(job);
}

/* It makes nothing in the scene's state, so no Lua error can interrupt it. */
static void inspect_files(lua_State *L, void *user) {
    Inspection *job = user;
    const OrrScriptsDesc *desc = &job->scripts->desc;
    for (OrrAssetId id = ORR_FIRST_LOADED_ASSET; id < orr_assets_end(desc->assets); id++) {
        if (orr_files_push_part(L, id, ORR_FILE_GLOBALS) != LUA_TNIL)
            add_file(job, id);
        lua_pop(L, 1);
    }
    for (size_t i = 0; i < job->files.count; i++) {
        job->source = orr_assets_get(desc->assets, job->files.items[i]);
        if (i == 0 || job->inspector->follows_shipped ||
            !orr_files_is_shipped(job->scripts, job->files.items[i]))
            inspect_file(job, L, job->files.items[i]);
    }
}

void orr_scripts_inspect(OrrScripts *scripts, OrrAssetId scene, const OrrLinter *inspector) {
    Inspection job = {.scripts = scripts, .inspector = inspector, .compiler = luaL_newstate()};
    if (!job.compiler) {
        inspector->on_fault(inspector->user, "orrery: the system is out of memory", "");
        return;
    }
    add_file(&job, scene);
    for (size_t i = 0; i < inspector->other_count; i++)
        add_file(&job, inspector->others[i]);
    orr_vm_run(scripts, inspect_files, &job);
    lua_close(job.compiler);
    free(job.files.items);
}
