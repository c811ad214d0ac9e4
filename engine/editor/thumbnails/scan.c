#include "editor/thumbnails/scan.h"
#include "asset/model_loader.h"
#include "core/hash.h"

#include <string.h>

typedef struct Scan {
    OrrAssetLists *lists;
    const OrrRoots *roots;
    const char *scene_path;
    OrrMap offered; /* By a name's hash. The scene's file hides the engine's of the same name. */
    const char *root;
    OrrText folder; /* Relative to the root, with a slash at its end unless it is empty. */
    int depth;
    size_t seen;
} Scan;

static OrrAssetCategory category_for(const char *name) {
    return orr_has_suffix(name, orr_texture_kind.suffixes)       ? ORR_CATEGORY_TEXTURES
           : orr_has_suffix(name, orr_environment_kind.suffixes) ? ORR_CATEGORY_ENVIRONMENTS
           : orr_ends_with_any_case(name, ".glsl")               ? ORR_CATEGORY_SHADERS
           : orr_ends_with_any_case(name, ".lua")                ? ORR_CATEGORY_SCRIPTS
           : orr_ends_with_any_case(name, ".template.json")      ? ORR_CATEGORY_TEMPLATES
           : orr_model_reader_for(name)                          ? ORR_CATEGORY_MODELS
                                                                 : ORR_CATEGORY_OTHERS;
}

/* Whether a script is for attaching: not the scene's own, nor a module, which returns its table. */
static bool is_for_entities(const Scan *scan, const char *path) {
    OrrBytes text = {0};
    bool is = strcmp(path, scan->scene_path) != 0 &&
              orr_file_read(path, ORR_MB, &text, &(OrrError){0}) &&
              !strstr((const char *)text.data, "\nreturn ");
    orr_bytes_free(&text);
    return is;
}

static void offer(Scan *scan, const char *name) {
    OrrAssetCategory category = category_for(name);
    OrrPath path;
    if (!orr_roots_find(scan->roots, NULL, name, &path, &(OrrError){0}) ||
        (category == ORR_CATEGORY_SCRIPTS && !is_for_entities(scan, path.text)) ||
        (*orr_map_at(&scan->offered, orr_hash_string(0, name)))++)
        return;
    ORR_PUSH(scan->lists->names[category], orr_strdup(name));
    if (category == ORR_CATEGORY_MODELS)
        ORR_PUSH(scan->lists->names[ORR_CATEGORY_MESHES], orr_strdup(name));
}

/* A link to a folder may lead in a circle, or out of what the scene may read. */
static bool is_plain_folder(const char *path) {
    OrrPath real;
    return orr_file_kind(path) == ORR_FILE_FOLDER && orr_path_real(&real, path) &&
           strcmp(real.text, path) == 0;
}

/* Folders of scripts that are not for attaching. */
static bool is_passed_over(const Scan *scan, const char *name) {
    return strcmp(name, "stubs") == 0 ||
           (scan->root == scan->roots->assets.text && strcmp(name, "starter") == 0);
}

static void visit(void *user, const char *name) {
    Scan *scan = user;
    if (++scan->seen > ORR_MOST_SCANNED_NAMES) {
        scan->lists->is_cut_short = true;
        return;
    }
    size_t length = scan->folder.length;
    OrrPath path;
    orr_text_put(&scan->folder, name);
    if (!orr_path_join(&path, scan->root, scan->folder.data) || !is_plain_folder(path.text)) {
        offer(scan, scan->folder.data);
    } else if (scan->depth == ORR_DEEPEST_SCAN) {
        scan->lists->is_cut_short = true;
    } else if (!is_passed_over(scan, scan->folder.data)) {
        orr_text_put(&scan->folder, "/");
        scan->depth++;
        orr_folder_list(path.text, visit, scan);
        scan->depth--;
    }
    scan->folder.data[scan->folder.length = length] = '\0';
}

void orr_asset_lists_scan(OrrAssetLists *lists, const OrrRoots *roots, const char *scene_path) {
    orr_asset_lists_free(lists);
    for (OrrAssetId id = ORR_PRIMITIVE_ASSET(0); id < ORR_DEFAULT_ENVIRONMENT; id++)
        ORR_PUSH(lists->names[ORR_CATEGORY_MESHES], orr_strdup(orr_builtin_asset_name(id)));
    for (OrrAssetId id = ORR_DEFAULT_ENVIRONMENT; id <= ORR_SKY_ENVIRONMENT; id++)
        ORR_PUSH(lists->names[ORR_CATEGORY_ENVIRONMENTS], orr_strdup(orr_builtin_asset_name(id)));

    Scan scan = {.lists = lists, .roots = roots, .scene_path = scene_path};
    *orr_map_at(&scan.offered, orr_hash_string(0, "environments/default.hdr")) = 1;
    const char *const folders[] = {roots->scene.text, roots->scripts.text, roots->assets.text};
    for (size_t i = 0; i < ORR_COUNT(folders); i++) {
        scan.root = folders[i];
        scan.seen = 0;
        orr_folder_list(scan.root, visit, &scan);
    }
    orr_map_free(&scan.offered);
    orr_text_free(&scan.folder);
}

void orr_asset_lists_free(OrrAssetLists *lists) {
    for (size_t category = 0; category < ORR_CATEGORY_COUNT; category++)
        orr_strings_free(&lists->names[category]);
    *lists = (OrrAssetLists){0};
}
