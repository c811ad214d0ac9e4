/* Carries out a plan. The manifest lists each file before it is written, so an export that was cut
 * short is still known for what it is, and a file that it does not list is never touched. */
#include "asset/convert/assimp.h"
#include "asset/image/image.h"
#include "asset/limits.h"
#include "cli/export/plan.h"
#include "core/log.h"
#include "platform/links.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void sort(OrrStrings *names) {
    if (names->count)
        qsort((void *)names->items, names->count, sizeof *names->items, compare_names);
}

static bool has(const OrrStrings *sorted, const char *name) {
    return sorted->count && bsearch((const void *)&name, (const void *)sorted->items, sorted->count,
                                    sizeof *sorted->items, compare_names);
}

/* A link could lead a write, or a removal, to somebody's own files. */
static bool place(OrrPath *out, const char *folder, const char *name, OrrError *err) {
    OrrPath real;
    if (!orr_path_join(out, folder, name) || !orr_links_follow(&real, out->text, NULL, NULL))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the path of '%s' is too long", name);
    return orr_compare_any_case(real.text, out->text, SIZE_MAX) == 0 ||
           ORR_FAIL(err, ORR_ERROR_DENIED, "will not write '%s': a link leads elsewhere",
                    out->text);
}

static void convert(const OrrCopy *copy, OrrBytes *bytes) {
    OrrError err;
    if (!orr_assimp_convert(copy->name, bytes, ORR_MAX_ASSET_FILE, &err) ||
        !orr_image_convert_exr(bytes, ORR_MAX_ASSET_FILE, &err))
        orr_log(&(OrrLog){0}, ORR_LOG_WARNING,
                "orrery: warning: '%s' is copied as it is, and will not load as a model or an "
                "image: %s",
                copy->name + sizeof ORR_GAME_FOLDER, err.message);
}

/* Sets the subsystem in the header of a PE file. */
static void make_windowed(OrrBytes program) {
    enum { HEADER_OFFSET_AT = 60, SUBSYSTEM_AT = 92, WINDOWED = 2 };
    uint32_t header = 0;
    if (program.size >= HEADER_OFFSET_AT + sizeof header)
        memcpy(&header, program.data + HEADER_OFFSET_AT, sizeof header);
    if ((size_t)header + SUBSYSTEM_AT < program.size)
        program.data[header + SUBSYSTEM_AT] = WINDOWED;
}

static bool write_copy(const OrrCopy *copy, const char *folder, size_t *total, OrrError *err) {
    OrrPath path, parent;
    OrrBytes bytes;
    if (!orr_file_read(copy->from, ORR_MAX_ASSET_FILE, &bytes, err))
        return ORR_FAIL_IN(err, "cannot read '%s'", copy->from);
    if (copy->kind == ORR_COPY_ASSET)
        convert(copy, &bytes);
    else if (copy->kind == ORR_COPY_WINDOWED)
        make_windowed(bytes);
    orr_path_join(&path, folder, copy->name);
    orr_path_folder(&parent, path.text);
    bool ok = orr_folder_create(parent.text, err) &&
              orr_file_write(path.text, bytes.data, bytes.size, err);
    if (ok && (copy->kind == ORR_COPY_PROGRAM || copy->kind == ORR_COPY_WINDOWED))
        orr_file_make_executable(path.text);
    *total += bytes.size;
    orr_bytes_free(&bytes);
    return ok;
}

static void remove_file(const char *folder, const char *name) {
    OrrPath path;
    if (!place(&path, folder, name, &(OrrError){0}))
        return;
    orr_file_remove(path.text);
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
        orr_path_folder(&path, path.text);
        orr_folder_remove_if_empty(path.text);
    }
}

bool orr_export_plan_write(const OrrExportPlan *plan, const char *folder, const OrrManifest *old,
                           OrrManifest *manifest, size_t *bytes, OrrError *err) {
    OrrStrings before = {0};
    OrrPath path;
    for (size_t i = 0; i < old->files.count; i++)
        ORR_PUSH(before, old->files.items[i]);
    sort(&before);
    bool ok = place(&path, folder, ORR_MANIFEST_FILE, err);
    for (size_t i = 0; ok && i < plan->count; i++) {
        const char *name = plan->items[i].name;
        OrrFileKind kind =
            (ok = place(&path, folder, name, err)) ? orr_file_kind(path.text) : ORR_FILE_MISSING;
        if (kind != ORR_FILE_MISSING && kind != ORR_FILE_FOLDER && !has(&before, name))
            ok = ORR_FAIL(err, ORR_ERROR_DENIED, "will not replace '%s', which no export made",
                          path.text);
        ORR_PUSH(manifest->files, orr_strdup(name));
    }
    sort(&manifest->files);
    for (size_t i = 0; ok && i < before.count; i++)
        if (!has(&manifest->files, before.items[i]))
            remove_file(folder, before.items[i]);
    free((void *)before.items);
    ok = ok && orr_manifest_write(folder, manifest, err);
    for (size_t i = 0; ok && i < plan->count; i++)
        ok = write_copy(&plan->items[i], folder, bytes, err);
    return ok;
}
