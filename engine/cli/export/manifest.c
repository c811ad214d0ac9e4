#include "cli/export/manifest.h"
#include "asset/text/json.h"

#include <string.h>

enum { FORMAT = 1 };

static OrrPath path_in(const char *folder) {
    OrrPath path = {""};
    orr_path_join(&path, folder, ORR_MANIFEST_FILE);
    return path;
}

bool orr_manifest_is_in(const char *folder) {
    return orr_file_kind(path_in(folder).text) == ORR_FILE_REGULAR;
}

static bool stays_inside(const char *name) {
    return name && name[0] && !orr_path_root_length(name) && name[0] != '.' && !strstr(name, "/.");
}

static bool unpack(json_t *root, OrrManifest *out) {
    const char *name, *id, *scene;
    json_int_t time_limit, memory_limit;
    json_t *files;
    if (json_unpack(root, "{s:s, s:s, s:s, s:[ii], s:I, s:I, s:o}", "name", &name, "id", &id,
                    "scene", &scene, "size", &out->size[0], &out->size[1], "timeLimit", &time_limit,
                    "memoryLimit", &memory_limit, "files", &files) != 0)
        return false;
    snprintf(out->name, sizeof out->name, "%s", name);
    snprintf(out->id, sizeof out->id, "%s", id);
    snprintf(out->scene.text, sizeof out->scene.text, "%s", scene);
    out->time_limit = time_limit;
    out->memory_limit = memory_limit;
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *file = json_string_value(json_array_get(files, i));
        if (!stays_inside(file))
            return false;
        ORR_PUSH(out->files, orr_strdup(file));
    }
    return out->size[0] > 0 && out->size[1] > 0 && time_limit > 0 && memory_limit > 0;
}

bool orr_manifest_read(const char *folder, OrrManifest *out, OrrError *err) {
    OrrPath path = path_in(folder);
    OrrBytes bytes;
    OrrJson json = {0};
    *out = (OrrManifest){0};
    if (!orr_file_read(path.text, 64 * ORR_MB, &bytes, err))
        return ORR_FAIL_IN(err, "%s", path.text);
    bool ok = orr_json_parse(path.text, (char *)bytes.data, bytes.size, &json, err) &&
              ((json_integer_value(json_object_get(json.root, "format")) == FORMAT &&
                unpack(json.root, out)) ||
               ORR_FAIL(err, ORR_ERROR_FORMAT, "%s: it is damaged, or is from a newer Orrery",
                        path.text));
    orr_json_free(&json);
    orr_bytes_free(&bytes);
    if (!ok)
        orr_manifest_free(out);
    return ok;
}

static void put_member(OrrText *text, const char *key, const char *value) {
    orr_text_printf(text, "  \"%s\": ", key);
    orr_text_quote(text, value);
    orr_text_put(text, ",\n");
}

bool orr_manifest_write(const char *folder, const OrrManifest *manifest, OrrError *err) {
    OrrText text = {0};
    OrrPath path = path_in(folder), parent;
    orr_text_printf(&text, "{\n  \"format\": %d,\n", FORMAT);
    put_member(&text, "name", manifest->name);
    put_member(&text, "id", manifest->id);
    put_member(&text, "scene", manifest->scene.text);
    orr_text_printf(
        &text,
        "  \"size\": [%d, %d],\n  \"timeLimit\": %lld,\n  \"memoryLimit\": %lld,\n  \"files\": [",
        manifest->size[0], manifest->size[1], (long long)manifest->time_limit,
        (long long)manifest->memory_limit);
    for (size_t i = 0; i < manifest->files.count; i++) {
        orr_text_put(&text, i ? ",\n    " : "\n    ");
        orr_text_quote(&text, manifest->files.items[i]);
    }
    orr_text_put(&text, "\n  ]\n}\n");
    orr_path_folder(&parent, path.text);
    bool ok = orr_folder_create(parent.text, err) &&
              orr_file_write(path.text, text.data, text.length, err);
    orr_text_free(&text);
    return ok;
}

void orr_manifest_free(OrrManifest *manifest) {
    orr_strings_free(&manifest->files);
}
