#include "asset/files/roots.h"
#include "core/suggest.h"
#include "platform/links.h"
#include "platform/names.h"

#include <stdlib.h>
#include <string.h>

bool orr_roots_init(OrrRoots *roots, const char *data_dir, OrrError *err) {
    if (!data_dir && !orr_path_engine_data(&roots->data, err))
        return false;
    if (data_dir && !orr_path_real(&roots->data, data_dir))
        return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "the engine's folder '%s' is missing", data_dir);
    const char *names[] = {"scripts", "assets"};
    OrrPath *folders[] = {&roots->scripts, &roots->assets};
    for (size_t i = 0; i < ORR_COUNT(names); i++) {
        if (!orr_path_join(folders[i], roots->data.text, names[i]))
            return ORR_FAIL(err, ORR_ERROR_LIMIT, "the engine's folder has too long a path");
        orr_path_real(folders[i], folders[i]->text);
    }
    return true;
}

void orr_roots_free(OrrRoots *roots) {
    free(roots->allowed.items);
}

bool orr_roots_allow(OrrRoots *roots, const char *folder, OrrError *err) {
    OrrAllowedFolder allowed;
    if (!orr_path_absolute(&allowed.given, folder) || !orr_path_real(&allowed.real, folder) ||
        orr_file_kind(allowed.real.text) != ORR_FILE_FOLDER)
        return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "cannot allow reading '%s': no such folder",
                        folder);
    ORR_PUSH(roots->allowed, allowed);
    return true;
}

void orr_roots_follow_allowed(OrrRoots *roots) {
    for (size_t i = 0; i < roots->allowed.count; i++) {
        OrrAllowedFolder *allowed = &roots->allowed.items[i];
        orr_roots_note_look(roots, allowed->given.text);
        orr_path_real(&allowed->real, allowed->given.text);
    }
}

void orr_roots_note_look(const OrrRoots *roots, const char *path) {
    if (roots->on_look)
        roots->on_look(roots->user, path);
}

/* What follows `root` in `path`, or NULL if the path is not inside it. */
static const char *below(const OrrPath *root, const char *path) {
    size_t length = strlen(root->text);
    if (length == 0 || strncmp(path, root->text, length) != 0)
        return NULL;
    if (root->text[length - 1] == '/' || path[length] == '\0')
        return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
}

bool orr_roots_contain(const OrrRoots *roots, const char *path) {
    for (size_t i = 0; i < roots->allowed.count; i++)
        if (below(&roots->allowed.items[i].real, path))
            return true;
    return below(&roots->scene, path) || below(&roots->scripts, path) ||
           below(&roots->assets, path);
}

const char *orr_roots_short_name(const OrrRoots *roots, const char *path) {
    const OrrPath *order[] = {&roots->scene, &roots->scripts, &roots->assets};
    for (size_t i = 0; !roots->pack && i < ORR_COUNT(order); i++)
        if (below(order[i], path))
            return below(order[i], path);
    return path;
}

/* Whether a path that names nothing would be inside the roots: its deepest existing folder is, once
 * any dangling link has been followed. */
static bool would_be_inside(const OrrRoots *roots, OrrPath path) {
    OrrPath real;
    for (int links = 0; !orr_path_real(&real, path.text);) {
        if (links > ORR_MAX_LINKS || strcmp(orr_path_name(path.text), "..") == 0)
            return false;
        if (orr_link_read(&path, path.text))
            links++;
        else if (!path.text[orr_path_root_length(path.text)]) /* A drive that is not there. */
            return false;
        else
            orr_path_folder(&path, path.text);
    }
    return orr_roots_contain(roots, real.text);
}

static OrrErrorCode look(const OrrRoots *roots, const OrrPath *path, OrrPath *out) {
    bool exists = orr_path_real(out, path->text);
    bool is_allowed = exists ? orr_roots_contain(roots, out->text) : would_be_inside(roots, *path);
    /* A link that leads out may be mended. */
    if (is_allowed || (orr_roots_contain(roots, path->text) && !strstr(path->text, "/..")))
        orr_roots_note_look(roots, path->text);
    if (is_allowed && exists && strcmp(out->text, path->text) != 0)
        orr_roots_note_look(roots, out->text);
    return !is_allowed ? ORR_ERROR_DENIED : exists ? ORR_OK : ORR_ERROR_NOT_FOUND;
}

static void offer_file(void *suggestion, const char *name) {
    orr_suggest_offer(suggestion, name);
}

static void suggest_file(const OrrRoots *roots, const char *const *folders, size_t folder_count,
                         const char *name, OrrError *err) {
    OrrSuggestion suggestion = {.wrong = orr_path_name(name)};
    for (size_t i = 0; i < folder_count; i++) {
        OrrPath path;
        if (!orr_path_join(&path, folders[i], name))
            continue;
        orr_path_folder(&path, path.text);
        if (orr_path_real(&path, path.text) && orr_roots_contain(roots, path.text))
            orr_folder_list(path.text, offer_file, &suggestion);
    }
    if (suggestion.best[0])
        orr_error_append(err, "; did you mean '%.*s%s'?", (int)(suggestion.wrong - name), name,
                         suggestion.best);
}

static bool find_in_pack(const OrrPack *pack, const char *from, const char *name, OrrPath *out,
                         OrrError *err) {
    const OrrPackedFile *file =
        orr_pack_join(out, from ? from : "", name) ? orr_pack_get(pack, out->text) : NULL;
    if (!file)
        file = orr_pack_get(pack, name);
    return (file && orr_pack_join(out, "", file->path)) ||
           ORR_FAIL(err, ORR_ERROR_NOT_FOUND,
                    "the server has sent no such file; it sends those that its scene uses, and "
                    "those that the client script names by a literal path");
}

bool orr_roots_read(const OrrRoots *roots, const char *path, size_t limit, OrrBytes *out,
                    OrrError *err) {
    if (!roots->pack)
        return orr_file_read(path, limit, out, err);
    const OrrPackedFile *file = orr_pack_get(roots->pack, path);
    *out = file && file->bytes.size <= limit ? orr_bytes_copy(file->bytes) : (OrrBytes){0};
    return out->data ||
           ORR_FAIL(err, ORR_ERROR_LIMIT, "it is over the limit of %zu MB", limit / ORR_MB);
}

static bool refuse(const OrrRoots *roots, OrrError *err) {
    if (roots->scene.text[0] && orr_file_kind(roots->scene.text) != ORR_FILE_FOLDER)
        return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "the scene's folder '%.900s' is missing",
                        roots->scene.text);
    return ORR_FAIL(err, ORR_ERROR_DENIED,
                    "not allowed: it is outside the scene's folder (--allow-read DIR "
                    "lets a scene read another)");
}

/* Windows takes some names for devices or streams, and merely to look at another machine's path
 * tells it who the user is. */
static bool check_spelling(const OrrRoots *roots, const char *name, OrrError *err) {
    if (!ORR_HAS_DRIVES)
        return true;
    if (name[0] == '/' && (!orr_roots_contain(roots, name) || strstr(name, "/..")))
        return refuse(roots, err);
    const char *fault = orr_path_fault_on_windows(name + orr_path_root_length(name));
    return !fault || ORR_FAIL(err, ORR_ERROR_DENIED, "not allowed: on Windows, %s", fault);
}

static bool find(const OrrRoots *roots, const char *from, const char *name, bool suggests,
                 OrrPath *out, OrrError *err) {
    OrrPath beside, wanted, path;
    size_t length = strlen(name);
    if (length == 0 || length >= sizeof wanted.text)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the path is %s", length ? "too long" : "empty");
    if (roots->pack)
        return find_in_pack(roots->pack, from, name, out, err);
    for (size_t i = 0; i <= length; i++) /* Files written on Windows use backslashes. */
        wanted.text[i] = (char)(name[i] == '\\' ? '/' : name[i]);
    if (ORR_HAS_DRIVES && wanted.text[0] == '/' &&
        wanted.text[1] != '/') { /* On the scene's drive. */
        snprintf(path.text, sizeof path.text, "%.*s", (int)orr_path_root_length(roots->scene.text),
                 roots->scene.text);
        orr_path_join(&wanted, path.text, wanted.text + 1);
    }
    if (!check_spelling(roots, wanted.text, err))
        return false;
    if (from)
        orr_path_folder(&beside, from);

    const char *folders[] = {from ? beside.text : roots->scene.text, roots->scene.text,
                             roots->scripts.text, roots->assets.text};
    for (size_t i = 0; i < ORR_COUNT(folders); i++) {
        if (!orr_path_join(&path, folders[i], wanted.text))
            return ORR_FAIL(err, ORR_ERROR_VALUE, "the path is too long");
        OrrErrorCode result = look(roots, &path, out);
        if (result == ORR_ERROR_DENIED && i == 0)
            return refuse(roots, err);
        if (result != ORR_OK)
            continue;
        OrrFileKind kind = orr_file_kind(out->text);
        return kind == ORR_FILE_REGULAR ||
               ORR_FAIL(err, ORR_ERROR_DENIED, "not allowed: it is %s, not a regular file",
                        kind == ORR_FILE_FOLDER ? "a folder" : "a pipe or a device");
    }
    orr_error_set(err, ORR_ERROR_NOT_FOUND, "no such file");
    if (suggests)
        suggest_file(roots, folders, ORR_COUNT(folders), wanted.text, err);
    return false;
}

bool orr_roots_find(const OrrRoots *roots, const char *from, const char *name, OrrPath *out,
                    OrrError *err) {
    return find(roots, from, name, true, out, err);
}

bool orr_roots_locate(const OrrRoots *roots, const char *from, const char *name, OrrPath *out,
                      OrrError *err) {
    return find(roots, from, name, false, out, err);
}
