/* Making, copying and removing entities, and making templates of them. */
#include "asset/model_loader.h"
#include "core/suggest.h"
#include "core/text.h"
#include "edit/state.h"
#include "reflect/field.h"
#include "scene/components/editor_hints.h"
#include "world/hierarchy.h"

#include <stdlib.h>
#include <string.h>

/* A parent that no node describes is not there when nodes are read, so an override brings them
 * together. */
static bool add_new_node(OrrChange *change, const OrrPlace *parent, json_t *node,
                         const char *name) {
    bool is_apart = !parent->subject.template && !orr_place_has_node(parent);
    if (json_object_set_new(node, "name", json_string(name)) != 0 ||
        (is_apart && json_object_set_new(
                         orr_json_object_at(orr_json_object_at(change->root, "overrides"), name),
                         "parent", orr_change_reference(change, parent->subject.entity)) != 0)) {
        json_decref(node);
        return orr_change_refuse_name(change);
    }
    return orr_change_add_node(change, parent, node);
}

static OrrSubject find_new(OrrEngine *engine, OrrSubject parent, OrrEntity scene,
                           const char *name) {
    OrrPlace place;
    OrrSubject found = {.template = parent.template};
    if (!parent.template)
        found.entity = orr_paths_find_first(engine->simulation->world, scene, name);
    else if (orr_place_find(engine, parent, &place, &(OrrError){0}))
        found.part = orr_plan_find_child(&place.plan, parent.part, name);
    if (parent.template)
        orr_place_free(&place);
    else if (!found.entity.index)
        orr_log(&engine->simulation->log, ORR_LOG_WARNING,
                "orrery: warning: '%s' is in the scene file, but a script destroys it", name);
    return found;
}

/* NULL unless its hints offer `what`. */
static json_t *node_with(const OrrComponentType *type, const char *what) {
    const OrrEditorHints *hints = type->editor_hints;
    if (hints && hints->variants &&
        orr_enum_find(hints->variants->choices, what, &(uint32_t){0}, &(OrrError){0}))
        return json_pack("{s{s{ss}}}", "components", type->name, hints->variants->name, what);
    if (!hints || hints->variants || strcmp(hints->label, what) != 0)
        return NULL;
    const int *at = hints->position;
    return json_pack("{s{s{s[iii]}s{}}}", "components", "Transform", "position", at[0], at[1],
                     at[2], type->name);
}

static json_t *node_for(const OrrWorld *world, const char *what) {
    json_t *node = strcmp(what, "entity") == 0 ? json_object() : NULL;
    for (OrrComponentId id = 0; !node && id < world->pool_count; id++)
        node = node_with(world->pools[id].type, what);
    if (node)
        return node;
    if (orr_model_reader_for(what) || orr_ends_with(what, ".json"))
        return json_pack("{ss}", orr_model_reader_for(what) ? "model" : "template", what);
    return json_pack("{s{s{ss}s{}}}", "components", "Mesh", "source", what, "Material");
}

/* A word with no dot in it names no file, so a mesh of that name must be a shape. */
static bool check_creatable(const OrrWorld *world, const char *what, OrrError *err) {
    json_t *node = node_for(world, what);
    bool is_known =
        strchr(what, '.') || !json_object_get(json_object_get(node, "components"), "Mesh");
    json_decref(node);
    OrrSuggestion suggestion = {.wrong = what};
    for (OrrAssetId shape = 0; shape < ORR_PRIMITIVE_COUNT; shape++) {
        const char *name = orr_builtin_asset_name(ORR_PRIMITIVE_ASSET(shape));
        is_known |= strcmp(what, name) == 0;
        orr_suggest_offer(&suggestion, name);
    }
    if (is_known)
        return true;
    orr_error_set(err, ORR_ERROR_NOT_FOUND, "there is no '%.60s' to create", what);
    if (!orr_suggest_append(&suggestion, err))
        orr_error_append(err, "; an empty one is called 'entity'");
    return false;
}

bool orr_edit_create(OrrEngine *engine, OrrSubject parent, const char *what, OrrSubject *out,
                     OrrError *err) {
    if (!check_creatable(engine->simulation->world, what, err))
        return false;
    OrrChange change;
    if (!orr_change_begin(&change, engine, orr_subject_within(engine, parent), err))
        return orr_change_end(&change, false);
    OrrNewName name =
        orr_place_new_name(&change.place, orr_path_name(what), strcspn(orr_path_name(what), "."));
    bool ok = add_new_node(&change, &change.place, node_for(engine->simulation->world, what),
                           name.text) &&
              orr_change_commit(&change, "create %s", name.text);
    if (ok)
        *out = find_new(engine, parent, change.place.from.scene, name.text);
    return orr_change_end(&change, ok);
}

static bool is_below(const OrrWorld *world, OrrEntity entity, OrrEntity top) {
    while (orr_entity_is_alive(world, entity) && !orr_entity_equal(entity, top))
        entity = orr_entity_parent(world, entity);
    return orr_entity_equal(entity, top);
}

/* An override of an entity that is the subject or is below it, before overrides apply or after. */
typedef struct Inner {
    json_t *json;
    OrrEntity entity;
    bool was_below, is_below;
    char *path; /* If it was below: from the subject, as in "/bulb"; or "" for that itself. */
} Inner;

typedef ORR_ARRAY(Inner) Inners;

static Inners list_inner_overrides(const OrrPlace *place) {
    const OrrWorld *base = orr_place_base(place);
    OrrEntity top = place->subject.entity;
    Inners inners = {0};
    if (place->subject.template)
        return inners;
    OrrPaths paths = orr_edits_paths(place->engine, base, place->from.scene);
    OrrText text = {0};
    orr_paths_write(&paths, top, &text);
    size_t count, i = 0, top_length = text.length;
    const OrrOverrideTarget *targets = orr_place_targets(place, &count);
    ORR_JSON_EACH_MEMBER(json_object_get(place->document->json.root, "overrides"), key, json) {
        OrrEntity entity = i < count ? targets[i++].entity : ORR_ROOT;
        Inner inner = {json, entity, is_below(base, entity, top),
                       is_below(orr_place_defined(place), entity, top), NULL};
        if (inner.was_below) {
            orr_text_clear(&text);
            orr_paths_write(&paths, entity, &text);
            inner.path = orr_strdup(text.data + top_length);
        }
        if (inner.was_below || inner.is_below)
            ORR_PUSH(inners, inner);
    }
    orr_text_free(&text);
    orr_scripts_paths_free(&paths);
    return inners;
}

static void free_inners(Inners inners) {
    for (size_t i = 0; i < inners.count; i++)
        free(inners.items[i].path);
    free(inners.items);
}

/* Gives the copy, which will be at `to`, the overrides of the entity and its descendants. */
static void copy_overrides(const OrrChange *change, const char *to) {
    Inners inners = list_inner_overrides(&change->place);
    OrrText path = {0};
    for (size_t i = 0; i < inners.count; i++) {
        const Inner *inner = &inners.items[i];
        if (!inner->was_below)
            continue;
        json_t *copy = json_deep_copy(inner->json);
        json_object_del(copy, "parent");
        if (!inner->path[0])
            json_object_del(copy, "name");
        orr_text_clear(&path);
        orr_text_printf(&path, "%s%s", to, inner->path);
        json_object_update_new(
            orr_json_object_at(json_object_get(change->root, "overrides"), path.data), copy);
    }
    orr_text_free(&path);
    free_inners(inners);
}

/* Whether overrides move a descendant, so that the entity's node is not the whole of it. With
 * `only_away`, whether one of that node's entities lives on elsewhere. */
static bool is_rearranged(const OrrPlace *place, bool only_away) {
    const OrrWorld *defined = orr_place_defined(place);
    Inners inners = list_inner_overrides(place);
    bool is_so = false;
    for (size_t i = 0; i < inners.count; i++) {
        const Inner *inner = &inners.items[i];
        is_so |= only_away ? !inner->is_below && orr_entity_is_alive(defined, inner->entity)
                           : json_object_get(inner->json, "parent") &&
                                 !orr_entity_equal(inner->entity, place->subject.entity);
    }
    free_inners(inners);
    return is_so;
}

static bool add_copy(OrrChange *change, const OrrPlace *parent, const char *name) {
    const OrrPlace *place = &change->place;
    if (!orr_place_is_owned(place) || is_rearranged(place, false)) {
        json_t *node = orr_place_describe(place, change->err);
        return node && add_new_node(change, parent, node, name);
    }
    if (!place->subject.template) {
        OrrText path = {0};
        if (!orr_subject_is_settings(parent->subject) && orr_place_has_node(parent)) {
            char *above = orr_place_path_to(place, parent->subject.entity);
            orr_text_printf(&path, "%s/", above);
            free(above);
        }
        orr_text_put(&path, name);
        copy_overrides(change, path.data);
        orr_text_free(&path);
    }
    return add_new_node(change, parent, json_deep_copy(orr_change_node(change, place)), name);
}

bool orr_edit_duplicate(OrrEngine *engine, OrrSubject subject, OrrSubject *out, OrrError *err) {
    OrrChange change;
    OrrPlace parent = {0};
    bool ok = orr_change_begin_entity(&change, engine, subject, err) &&
              orr_change_find_parent(&change, orr_place_parent(&change.place), &parent);
    if (ok) {
        const char *label = orr_place_label(&change.place);
        OrrNewName name = orr_place_new_name(&parent, label, strlen(label));
        ok = add_copy(&change, &parent, name.text) &&
             orr_change_commit(&change, "duplicate %s", label);
        if (ok)
            *out = find_new(engine, parent.subject, parent.from.scene, name.text);
    }
    orr_place_free(&parent);
    return orr_change_end(&change, ok);
}

bool orr_edit_delete(OrrEngine *engine, OrrSubject subject, OrrError *err) {
    OrrChange change;
    bool ok = orr_change_begin_entity(&change, engine, subject, err);
    if (ok && orr_place_is_owned(&change.place) && !is_rearranged(&change.place, true)) {
        json_decref(orr_change_take_node(&change, orr_change_node(&change, &change.place)));
        if (!subject.template && (ok = orr_change_foresee(&change)))
            orr_entity_destroy(change.future, subject.entity);
    } else if (ok) {
        ok = json_object_set(orr_change_override(&change, &change.place), "removed", json_true()) ==
             0;
    }
    return orr_change_end(
        &change, ok && orr_change_commit(&change, "delete %s", orr_place_label(&change.place)));
}

/* The node that a path of names such as "/arm/hand" leads to, added if need be. It cuts the path
 * apart. */
static json_t *node_at(json_t *node, char *path) {
    orr_split(&path, "/");
    for (const char *name; (name = orr_split(&path, "/"));)
        node = orr_node_child_at(node, name);
    return node;
}

/* Whether nodes describe it, and each of its ancestors below the subject. */
static bool is_of_nodes(const OrrPlace *place, OrrEntity entity) {
    OrrScripts *scripts = orr_place_scripts(place);
    OrrProvenance from;
    for (; !orr_entity_equal(entity, place->subject.entity);
         entity = orr_entity_parent(orr_place_base(place), entity)) {
        orr_scripts_provenance(scripts, entity, &from);
        if (from.file || !from.layer_count)
            return false;
    }
    return true;
}

/* A copy of the entity's node, with the components that overrides give it and its parts. */
static json_t *copy_as_tuned(const OrrPlace *place, json_t *own) {
    const OrrWorld *world = place->engine->simulation->world;
    Inners inners = list_inner_overrides(place);
    json_t *root = json_deep_copy(own);
    OrrComponentId id;
    for (size_t i = 0; i < inners.count; i++) {
        const Inner *inner = &inners.items[i];
        if (!inner->was_below || !inner->is_below || strchr(inner->path, '#') ||
            (inner->path[0] && json_object_get(inner->json, "parent")) ||
            !is_of_nodes(place, inner->entity))
            continue;
        json_t *components = json_object();
        ORR_JSON_EACH_MEMBER(inner->json, key, section) {
            if (orr_is_uniforms(key) || orr_component_find(world, key, false, &id, &(OrrError){0}))
                json_object_set_new(components, key, json_deep_copy(section));
        }
        if (json_object_size(components))
            json_object_update_recursive(
                orr_json_object_at(node_at(root, inner->path), "components"), components);
        json_decref(components);
    }
    free_inners(inners);
    return root;
}

/* Takes from a node what belongs to an instance of it, as a node of its own. */
static json_t *split_instance(json_t *node, const char *template) {
    json_t *instance = json_pack("{ss}", "template", template);
    json_t *components = json_object_get(node, "components");
    json_t *transform = json_object_get(components, orr_transform_type.name);
    json_object_set(instance, "name", json_object_get(node, "name"));
    if (json_object_get(transform, "position"))
        json_object_set_new(instance, "components",
                            json_pack("{s{sO}}", orr_transform_type.name, "position",
                                      json_object_get(transform, "position")));
    json_object_del(transform, "position");
    orr_json_drop_if_empty(components, orr_transform_type.name);
    orr_json_drop_if_empty(node, "components");
    json_object_set(node, "extends", json_object_get(node, "template"));
    json_object_del(node, "template");
    json_object_del(node, "name");
    return instance;
}

static bool write_template(OrrEngine *engine, const char *name, json_t *root, OrrPath *path,
                           OrrError *err) {
    if (name[0] == '.' || strpbrk(name, "/\\") ||
        !orr_path_join(path, engine->simulation->roots.scene.text, name))
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "a template's name is a plain file name, with no folder");
    if (orr_file_kind(path->text) != ORR_FILE_MISSING || orr_file_is_link(path->text))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "there is a %s already", name);
    char *text = orr_edits_tidy(engine, root, NULL);
    bool ok = orr_file_save(path->text, text, strlen(text), err);
    free(text);
    return ok;
}

bool orr_edit_make_template(OrrEngine *engine, OrrSubject subject, const char *name,
                            OrrError *err) {
    OrrChange change;
    if (!orr_change_begin_entity(&change, engine, subject, err))
        return orr_change_end(&change, false);
    OrrText file = {0};
    OrrPath path;
    orr_text_printf(&file, "%s%s", name,
                    orr_ends_with(name, ORR_TEMPLATE_SUFFIX) ? "" : ORR_TEMPLATE_SUFFIX);
    json_t *own =
        orr_place_is_owned(&change.place) ? orr_change_node(&change, &change.place) : NULL;
    json_t *root = own ? copy_as_tuned(&change.place, own) : orr_place_describe(&change.place, err);
    json_t *instance = root ? split_instance(root, file.data) : NULL;
    bool ok = root && (instance || ORR_FAIL(err, ORR_ERROR_VALUE, "the name is not UTF-8")) &&
              write_template(engine, file.data, root, &path, err);
    if (ok) {
        orr_edits_of(engine)->are_outlines_current = false;
        json_object_clear(own);
        json_object_update(own, instance);
        if ((ok = orr_change_commit(&change, "make %s", file.data)))
            orr_log(&engine->simulation->log, ORR_LOG_INFO, "saved %s", file.data);
        else
            orr_file_remove(path.text);
    }
    json_decref(root);
    json_decref(instance);
    orr_text_free(&file);
    return orr_change_end(&change, ok);
}
