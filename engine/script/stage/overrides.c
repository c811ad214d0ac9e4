#include "script/stage/overrides.h"
#include "core/hash.h"
#include "scene/document/apply.h"
#include "scene/document/uniforms.h"
#include "script/stage/attach.h"
#include "script/stage/definition.h"
#include "script/stage/instances.h"
#include "script/stage/levels.h"
#include "script/stage/spawn.h"
#include "world/entity_image.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <string.h>

enum { DEEPEST_EARLY_PATH = 64, MOST_EARLY_NAMESAKES = 1000 };

typedef struct Override {
    const char *path;
    json_t *json;
    OrrEntity entity, parent;
    bool is_found, is_moved;
} Override;

typedef struct Job {
    lua_State *L;
    OrrScripts *scripts;
    OrrDocumentContext context;
    OrrDocument *document;
    Override *items;
    size_t count;
    OrrError *err;
} Job;

static OrrSceneFile *file_of(const OrrScripts *scripts) {
    return &orr_stage(scripts)->scene_file;
}

static json_t *overrides_of(const OrrDocument *document) {
    return json_object_get(document->json.root, "overrides");
}

static OrrDocument *scene_document(const OrrScripts *scripts) {
    return orr_assets_get(scripts->desc.assets, file_of(scripts)->file)->document;
}

static bool is_removal(const json_t *override) {
    return json_is_true(json_object_get(override, "removed"));
}

bool orr_overrides_begin(lua_State *L, OrrError *err) {
    OrrSceneFile *scene = file_of(orr_vm(L));
    OrrDocumentContext context = orr_spawn_context(orr_vm(L));
    const OrrDocument *document = orr_document_get(&context, scene->file, err);
    if (!document)
        return false;
    scene->awaits_overrides = json_object_size(overrides_of(document)) > 0;
    scene->keeps_journal |= scene->awaits_overrides;
    scene->has_numbered_overrides = false;
    ORR_JSON_EACH_MEMBER(overrides_of(document), path, json) {
        scene->has_numbered_overrides |= strchr(path, '#') != NULL;
    }
    return true;
}

/* Its place among the siblings of its name, from 1; or 0 if too many entities have the name. */
static uint32_t place_among_namesakes(const OrrWorld *world, OrrEntity entity) {
    uint32_t parent = world->locals[entity.index].parent, place = 1;
    uint32_t at = orr_paths_find_first(world, ORR_ROOT, orr_entity_name(world, entity)).index;
    for (int i = 0; at != entity.index; i++, at = world->nodes[at].next_named) {
        if (i == MOST_EARLY_NAMESAKES)
            return 0;
        place += world->locals[at].parent == parent;
    }
    return place;
}

/* False if the entity or an ancestor has no name. Steps are numbered while `*is_exact`. */
static bool write_names(const OrrWorld *world, OrrEntity top, OrrEntity entity, int depth,
                        bool *is_exact, OrrText *out) {
    OrrEntity parent = orr_entity_parent(world, entity);
    bool is_inner = parent.index != top.index;
    if (!world->nodes[entity.index].name || depth == DEEPEST_EARLY_PATH ||
        (is_inner && !write_names(world, top, parent, depth + 1, is_exact, out)))
        return false;
    orr_text_printf(out, "%s%s", is_inner ? "/" : "", orr_entity_name(world, entity));
    uint32_t place = *is_exact ? place_among_namesakes(world, entity) : 0;
    *is_exact = place != 0;
    if (place > 1)
        orr_text_printf(out, "#%u", place);
    return true;
}

void orr_overrides_give_early(lua_State *L, OrrActor actor) {
    OrrScripts *scripts = orr_vm(L);
    bool is_exact = file_of(scripts)->has_numbered_overrides;
    OrrEntity top_level = file_of(scripts)->root;
    orr_text_clear(&scripts->text);
    if (!write_names(scripts->world, top_level, actor.entity, 0, &is_exact, &scripts->text))
        return;
    json_t *override = json_object_get(overrides_of(scene_document(scripts)), scripts->text.data);
    const char *key = orr_script_key(override, orr_assets_name(scripts->desc.assets, actor.file));
    if (!key || !(is_exact || orr_entity_equal(orr_paths_find_first(scripts->world, top_level,
                                                                    scripts->text.data),
                                               actor.entity)))
        return;
    int top = lua_gettop(L);
    OrrDocumentContext context = orr_spawn_context(scripts);
    context.log = NULL; /* Whatever is wrong is said when it applies for good. */
    orr_spawn_give(L, &(OrrPropertySource){&context, file_of(scripts)->file, actor.file, ORR_ROOT},
                   json_object_get(override, key), &(OrrError){0});
    lua_settop(L, top);
}

static void warn(const Job *job, const char *key) {
    orr_error_append(job->err, " (the override is kept, and does nothing)");
    orr_document_warn(&job->context, job->document, key, job->err);
}

static uint32_t place_of(const Job *job, OrrEntity entity) {
    return (uint32_t)orr_entity_hash(job->scripts->world, entity, false);
}

/* A reload knows an unnamed entity better than its path does, and has given it the same handle. */
static OrrEntity find_target(const Job *job, OrrPaths *paths, const OrrMap *before,
                             const Override *override) {
    uint64_t place = orr_map_get(before, orr_hash_string(0, override->path));
    const OrrOverrideTarget *old = place ? &file_of(job->scripts)->old_targets[place - 1] : NULL;
    bool is_there =
        old && !is_removal(override->json) && orr_entity_is_alive(job->scripts->world, old->entity);
    if (is_there && (old->is_pinned || strchr(override->path, '@')))
        return old->entity;
    OrrEntity found = orr_paths_find(paths, override->path);
    return is_there && old->is_pinned_among_namesakes && old->place == place_of(job, old->entity) &&
                   (found.index || strchr(override->path, '#'))
               ? old->entity
               : found;
}

static void resolve(const Job *job, const OrrComponentLoader *loader, const OrrMap *before,
                    Override *override) {
    override->entity = find_target(job, loader->paths, before, override);
    override->is_found = override->entity.index || strcmp(override->path, ORR_SETTINGS_PATH) == 0;
    if (!override->is_found) {
        orr_error_set(job->err, ORR_ERROR_NOT_FOUND, "there is no entity '%.300s'", override->path);
        warn(job, override->path);
    }
    json_t *parent = override->entity.index ? json_object_get(override->json, "parent") : NULL;
    if (json_is_string(parent))
        override->parent =
            orr_loader_find(loader, job->document, orr_json_key(override->json, "parent"),
                            json_string_value(parent), ORR_ROOT)
                .entity;
    override->is_moved = override->parent.index || json_is_null(parent);
}

/* Every path is followed before anything is renamed, moved or removed. */
static bool resolve_and_apply_components(const Job *job) {
    OrrSceneFile *scene = file_of(job->scripts);
    OrrPaths paths = orr_stage_paths(job->scripts);
    OrrComponentLoader loader = {&job->context, job->scripts->world, .paths = &paths};
    OrrMap before = {0};
    for (size_t i = 0; i < scene->old_target_count; i++)
        *orr_map_at(&before, scene->old_targets[i].key) = i + 1;
    bool ok = true;
    for (Override *item = job->items; ok && item < job->items + job->count; item++) {
        resolve(job, &loader, &before, item);
        scene->targets.items[scene->targets.count++] = (OrrOverrideTarget){
            orr_hash_string(0, item->path), item->entity, place_of(job, item->entity)};
        ok = !item->is_found || orr_apply_components(&loader, job->document, item->json,
                                                     item->entity, ORR_ROOT, job->err);
    }
    orr_map_free(&before);
    orr_scripts_paths_free(&paths);
    return ok;
}

/* "bob" changes a script that the entity has; "bob.lua" also attaches it if need be. */
static bool apply_to_script(const Job *job, OrrEntity entity, const char *key, json_t *properties) {
    lua_State *L = job->L;
    const OrrSceneFile *scene = file_of(job->scripts);
    OrrPropertySource giving = {&job->context, .document_file = scene->file};
    uint32_t number = orr_attach_find(job->scripts, entity, key);
    if (!number && !orr_ends_with(key, ".lua")) {
        OrrComponentId id;
        orr_component_find(job->scripts->world, key, false, &id, job->err);
        orr_error_prefix(job->err, "the entity has no script of that name");
        warn(job, key);
        return true;
    }
    if (json_is_null(properties)) {
        orr_instance_remove(L, number);
        return true;
    }
    if (number) {
        giving.script = orr_stage(job->scripts)->instances.items[number].actor.file;
        orr_instance_push_self(L, number);
        return orr_spawn_give(L, &giving, properties, job->err);
    }
    lua_newtable(L);
    if (!orr_spawn_find_script(L, &giving, key, job->err) ||
        !orr_spawn_give(L, &giving, properties, job->err))
        return false;
    return orr_attach(L, (OrrActor){entity, giving.script}, lua_gettop(L), job->err) ||
           orr_document_blame(job->document, key, job->err);
}

static bool apply_to_scripts(const Job *job, const Override *override) {
    int top = lua_gettop(job->L);
    ORR_JSON_EACH_MEMBER(override->json, key, value) {
        OrrComponentId id;
        if (!orr_entity_is_alive(job->scripts->world, override->entity) ||
            orr_override_key_is_structural(key, value) || orr_is_uniforms(key) ||
            orr_component_find(job->scripts->world, key, false, &id, job->err))
            continue;
        if (!json_is_object(value) && !json_is_null(value)) {
            orr_error_set(job->err, ORR_ERROR_VALUE, "unknown key '%.80s'", key);
            warn(job, key);
        } else if (!apply_to_script(job, override->entity, key, value)) {
            return false;
        }
        lua_settop(job->L, top);
    }
    return true;
}

static void rearrange(const Job *job) {
    OrrWorld *world = job->scripts->world;
    const Override *end = job->items + job->count;
    for (const Override *item = job->items; item < end; item++) /* So that two may change places. */
        if (item->is_moved)
            orr_entity_set_parent(world, item->entity, ORR_ROOT, false, job->err);
    for (const Override *item = job->items; item < end; item++) {
        const char *name = json_string_value(json_object_get(item->json, "name"));
        if (!orr_entity_is_alive(world, item->entity))
            continue;
        if (name && !orr_entity_set_name(world, item->entity, name, job->err))
            warn(job, orr_json_key(item->json, "name"));
        if (item->is_moved &&
            !orr_entity_set_parent(world, item->entity,
                                   item->parent.index ? item->parent : file_of(job->scripts)->root,
                                   false, job->err))
            warn(job, orr_json_key(item->json, "parent"));
    }
    for (const Override *item = job->items; item < end; item++)
        if (is_removal(item->json) && orr_entity_is_alive(world, item->entity))
            orr_instances_discard_entity(job->L, item->entity);
}

bool orr_overrides_apply(lua_State *L, OrrError *err) {
    OrrScripts *scripts = orr_vm(L);
    OrrSceneFile *scene = file_of(scripts);
    orr_definition_hash_entities(scripts);
    if (!scene->awaits_overrides ||
        (scene->root.index && !orr_entity_is_alive(scripts->world, scene->root)))
        return true;
    scene->awaits_overrides = false;
    Job job = {L, scripts, orr_spawn_context(scripts), scene_document(scripts), .err = err};
    json_t *overrides = overrides_of(job.document);
    if (!ORR_HEAP_RESERVE(&scripts->heap, scene->targets, json_object_size(overrides)))
        orr_vm_out_of_memory(L);
    if (!(job.items = orr_scratch(scripts, json_object_size(overrides), sizeof(Override), err)) ||
        (scripts->base && !scene->root.index &&
         !orr_world_copy(scripts->base, scripts->world, err)))
        return false;
    orr_level_note_base(L);
    ORR_JSON_EACH_MEMBER(overrides, path, json) {
        job.items[job.count++] = (Override){.path = path, .json = json};
    }
    if (!resolve_and_apply_components(&job))
        return false;
    for (size_t i = 0; i < job.count; i++)
        if (!apply_to_scripts(&job, &job.items[i]))
            return false;
    rearrange(&job);
    return true;
}
