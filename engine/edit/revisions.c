/* Revisions of an edited file: writing one, following one through a hand edit, and merging. */
#include "core/hash.h"
#include "edit/state.h"

#include <stdlib.h>
#include <string.h>

OrrRevision orr_revision_copy(const OrrRevision *revision) {
    OrrRevision copy = {.text = orr_strdup(revision->text)};
    for (size_t i = 0; i < revision->ids.count; i++)
        ORR_PUSH(copy.ids, revision->ids.items[i]);
    return copy;
}

void orr_revision_free(OrrRevision *revision) {
    free(revision->text);
    free(revision->ids.items);
    *revision = (OrrRevision){0};
}

char *orr_edits_tidy(const OrrEngine *engine, json_t *root, OrrJsonComments *comments) {
    OrrText text = {0};
    json_object_set_new(root, "format", json_integer(ORR_FILE_FORMAT));
    orr_document_write(engine->simulation->world, root, comments, &text);
    return text.data;
}

OrrRevision orr_revision_write(OrrEngine *engine, const OrrDocumentTree *tree) {
    return (OrrRevision){orr_edits_tidy(engine, tree->nodes.items[0].json, tree->comments),
                         orr_tree_ids(tree, &orr_edits_of(engine)->last_node_id)};
}

OrrDocument *orr_edited_file_parse(const OrrEngine *engine, const OrrEditedFile *file,
                                   const char *text, OrrError *err) {
    return orr_document_create(engine->simulation->world, file->name, file->path,
                               orr_string_value(text).string, err);
}

/* A revision has been a sound document already. */
static OrrDocumentTree parse(const OrrEditedFile *file, const OrrRevision *revision,
                             bool wants_comments) {
    OrrJson json;
    orr_json_parse(file->name, revision->text, strlen(revision->text), &json, &(OrrError){0});
    OrrDocumentTree tree =
        orr_tree_create(json.root, orr_ends_with(file->path, ORR_SCENE_SUFFIX), &revision->ids);
    if (wants_comments && json.has_comments)
        tree.comments = orr_json_comments_read(revision->text, json.root);
    json_object_set_new(json.root, "format", json_integer(ORR_FILE_FORMAT));
    orr_json_free(&json);
    return tree;
}

/* A node that was taken out of the file and has been put back is the one that it was. */
static void match_returned(const OrrEditedFile *file, OrrDocumentTree *tree) {
    OrrDocumentTree again = orr_tree_create(tree->nodes.items[0].json, tree->is_scene, NULL);
    OrrDocumentTree fork = parse(file, &file->fork, false);
    OrrMap taken = {0};
    orr_tree_match(&fork, &again);
    for (size_t i = 0; i < tree->nodes.count; i++)
        *orr_map_at(&taken, tree->nodes.items[i].id) = true;
    for (size_t i = 1; i < tree->nodes.count; i++)
        if (!tree->nodes.items[i].id && !orr_map_get(&taken, again.nodes.items[i].id))
            tree->nodes.items[i].id = again.nodes.items[i].id;
    orr_map_free(&taken);
    orr_tree_free(&again);
    orr_tree_free(&fork);
}

OrrRevision orr_revision_follow(OrrEngine *engine, const OrrEditedFile *file,
                                const OrrDocument *next) {
    OrrDocumentTree tree = orr_tree_create(next->json.root, next->is_scene, NULL);
    if (file->saved.text) {
        OrrDocumentTree old = parse(file, &file->saved, false);
        orr_tree_match(&old, &tree);
        orr_tree_free(&old);
    }
    if (file->has_conflict)
        match_returned(file, &tree);
    OrrRevision revision = {orr_strdup(next->text),
                            orr_tree_ids(&tree, &engine->edits->last_node_id)};
    orr_tree_free(&tree);
    return revision;
}

/* Only setting a scene up shows which of its scripts' properties are entities. */
static OrrMap list_path_fields(const OrrEngine *engine, const OrrEditedFile *file) {
    OrrAssets *assets = engine->simulation->assets;
    const OrrAsset *loaded = orr_assets_get(assets, orr_assets_find_text(assets, file->path));
    const OrrMap *keys = loaded && loaded->document ? &loaded->document->references : &(OrrMap){0};
    OrrMap names = {0};
    for (size_t i = 0; i < keys->capacity; i++)
        if (keys->entries[i].used) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            *orr_map_at(&names, orr_hash_string(0, (const char *)keys->entries[i].key)) = true;
    return names;
}

static void rename_overrides(json_t *root, json_t *renames) {
    json_t *overrides = json_object_get(root, "overrides"), *old = json_copy(overrides);
    json_object_clear(overrides);
    ORR_JSON_EACH_MEMBER(old, path, override) {
        const char *renamed = json_string_value(json_object_get(renames, path));
        orr_json_add_merging(overrides, renamed ? renamed : path, override);
    }
    json_decref(old);
}

bool orr_revision_merge(OrrEngine *engine, const OrrEditedFile *file, const OrrMergeDesc *desc,
                        OrrRevision *out) {
    OrrDocumentTree base = parse(file, desc->base, false), ours = parse(file, desc->ours, false);
    OrrDocumentTree theirs = parse(file, desc->theirs, true);
    const json_t *renames = engine->edits->renames;
    for (size_t i = json_array_size(renames) - desc->missed_renames; i < json_array_size(renames);
         i++) {
        json_t *own = json_object_get(json_array_get(renames, i), file->name);
        rename_overrides(base.nodes.items[0].json, own);
        rename_overrides(ours.nodes.items[0].json, own);
    }
    OrrMap path_fields = list_path_fields(engine, file);
    bool is_clean = orr_tree_merge(&base, &ours, &theirs, &path_fields);
    *out = orr_revision_write(engine, &theirs);
    orr_map_free(&path_fields);
    orr_tree_free(&base);
    orr_tree_free(&ours);
    orr_tree_free(&theirs);
    return is_clean;
}
