#include "asset/files/save_store.h"
#include "core/hash.h"
#include "core/text.h"
#include "platform/clock.h"

#include <stdlib.h>
#include <string.h>

#define SUFFIX ".json"

enum { BURST = 16, WRITES_A_SECOND = 8 };

OrrSave *orr_saves_find(const OrrSaves *saves, const char *name) {
    for (size_t i = 0; i < saves->count; i++)
        if (strcmp(saves->items[i].name, name) == 0)
            return &saves->items[i];
    return NULL;
}

OrrSave *orr_saves_put(OrrSaves *saves, const char *name, OrrBytes bytes) {
    OrrSave *save = orr_saves_find(saves, name);
    if (!save) {
        ORR_PUSH(*saves, (OrrSave){orr_strdup(name)});
        save = &saves->items[saves->count - 1];
    }
    OrrBytes copy = bytes.size ? orr_bytes_copy(bytes) : (OrrBytes){0};
    orr_bytes_free(&save->bytes);
    save->bytes = copy;
    return save;
}

void orr_saves_free(OrrSaves *saves) {
    for (size_t i = 0; i < saves->count; i++) {
        free(saves->items[i].name);
        orr_bytes_free(&saves->items[i].bytes);
    }
    free(saves->items);
    *saves = (OrrSaves){0};
}

/* Any name becomes one that every system takes, and that differs from others in more than case. */
static void put_escaped(OrrText *out, const char *name, size_t most) {
    for (size_t i = 0; name[i] && i < most; i++) {
        if (strchr("abcdefghijklmnopqrstuvwxyz0123456789-_", name[i]))
            orr_text_add(out, &name[i], 1);
        else
            orr_text_printf(out, "%%%02x", (uint8_t)name[i]);
    }
}

void orr_save_store_open(OrrSaveStore *store, const char *root, const char *label,
                         const char *project) {
    OrrPath parent;
    OrrText name = {0};
    put_escaped(&name, label, ORR_MAX_SAVE_NAME / 2);
    orr_text_printf(&name, "-%016llx", (unsigned long long)orr_hash_string(0, project));
    if (!(root ? orr_path_join(&parent, ".", root) : orr_path_user_data(&parent)) ||
        !orr_path_join(&store->folder, parent.text, name.data))
        store->folder.text[0] = '\0';
    store->credit = BURST;
    orr_text_free(&name);
}

static OrrPath path_of(const OrrSaveStore *store, const char *name) {
    OrrText file = {0};
    OrrPath path = {""};
    orr_text_put(&file, "save-");
    put_escaped(&file, name, ORR_MAX_SAVE_NAME);
    orr_text_put(&file, SUFFIX);
    orr_path_join(&path, store->folder.text, file.data);
    orr_text_free(&file);
    return path;
}

typedef struct Usage {
    const OrrSaveStore *store;
    const char *replaced;
    size_t count, bytes;
} Usage;

static void add_usage(void *user, const char *name) {
    Usage *usage = user;
    OrrPath path;
    if (strcmp(name, usage->replaced) != 0 && orr_ends_with(name, SUFFIX) &&
        orr_path_join(&path, usage->store->folder.text, name)) {
        usage->count++;
        usage->bytes += orr_file_size(path.text);
    }
}

static bool write_file(const OrrSaveStore *store, const OrrSave *save, OrrError *err) {
    OrrPath path = path_of(store, save->name);
    Usage usage = {store, orr_path_name(path.text), 1, save->bytes.size};
    if (!save->bytes.size) {
        orr_file_remove(path.text);
        return true;
    }
    if (!orr_folder_create(store->folder.text, err))
        return false;
    orr_folder_list(store->folder.text, add_usage, &usage);
    if (usage.count > ORR_MAX_SAVE_NAMES || usage.bytes > ORR_MAX_SAVES_BYTES)
        return ORR_FAIL(err, ORR_ERROR_LIMIT,
                        "'%s' would be over its limits of %d files and %zu MB", store->folder.text,
                        ORR_MAX_SAVE_NAMES, ORR_MAX_SAVES_BYTES / ORR_MB);
    return orr_file_save(path.text, save->bytes.data, save->bytes.size, err);
}

static void flush(OrrSaveStore *store, OrrSave *save) {
    OrrError err;
    save->is_dirty = false;
    store->credit--;
    if (write_file(store, save, &err))
        return;
    if (!store->has_failed)
        orr_log(store->log, ORR_LOG_ERROR, "orrery: the data '%s' was not saved: %s", save->name,
                err.message);
    store->has_failed = true;
}

void orr_save_store_poll(OrrSaveStore *store) {
    if (!store->latest.count)
        return;
    double now = orr_clock_now();
    store->credit = ORR_MIN(store->credit + (now - store->credited_at) * WRITES_A_SECOND, BURST);
    store->credited_at = now;
    for (size_t i = 0; i < store->latest.count && store->credit >= 1; i++) {
        store->turn = (store->turn + 1) % store->latest.count;
        if (store->latest.items[store->turn].is_dirty)
            flush(store, &store->latest.items[store->turn]);
    }
}

void orr_save_store_write(OrrSaveStore *store, const char *name, OrrBytes bytes) {
    const OrrSave *last = orr_saves_find(&store->latest, name);
    if (store->is_replaying ||
        (last && last->bytes.size == bytes.size &&
         (!bytes.size || memcmp(last->bytes.data, bytes.data, bytes.size) == 0)))
        return;
    orr_saves_put(&store->latest, name, bytes)->is_dirty = store->folder.text[0];
    orr_save_store_poll(store);
}

bool orr_save_store_close(OrrSaveStore *store) {
    for (size_t i = 0; i < store->latest.count; i++)
        if (store->latest.items[i].is_dirty)
            flush(store, &store->latest.items[i]);
    OrrSaves *all[] = {&store->initial, &store->previous, &store->latest, &store->pending};
    for (size_t i = 0; i < ORR_COUNT(all); i++)
        orr_saves_free(all[i]);
    return !store->has_failed;
}

void orr_save_store_begin_run(OrrSaveStore *store) {
    orr_saves_free(&store->previous);
    if (store->is_replaying)
        return;
    store->previous = store->initial;
    store->initial = (OrrSaves){0};
    const OrrSaves *from = store->next_run ? store->next_run : &store->pending;
    for (size_t i = 0; i < from->count; i++)
        orr_saves_put(&store->initial, from->items[i].name, from->items[i].bytes);
}

void orr_save_store_end_set_up(OrrSaveStore *store, bool has_worked) {
    orr_saves_free(&store->pending);
    store->next_run = NULL;
    if (has_worked || store->is_replaying)
        return;
    orr_saves_free(&store->initial);
    store->initial = store->previous;
    store->previous = (OrrSaves){0};
}

OrrSave *orr_save_store_initial(OrrSaveStore *store, const char *name, OrrError *err) {
    OrrSave *save = orr_saves_find(&store->initial, name);
    const OrrSave *written = orr_saves_find(&store->latest, name);
    if (save || written)
        return save ? save : orr_saves_put(&store->initial, name, written->bytes);
    if (store->initial.count >= (size_t)10 * ORR_MAX_SAVE_NAMES) {
        orr_error_set(err, ORR_ERROR_LIMIT, "over the limit of %d names that are asked for",
                      10 * ORR_MAX_SAVE_NAMES);
        return NULL;
    }
    OrrPath path = path_of(store, name);
    OrrBytes file = {0};
    bool is_there = store->folder.text[0] && orr_file_kind(path.text) != ORR_FILE_MISSING;
    if (is_there && !orr_file_read(path.text, ORR_MAX_SAVE_BYTES, &file, err) &&
        err->code != ORR_ERROR_LIMIT) {
        orr_error_prefix(err, "cannot read the saved data '%s'", name);
        return NULL;
    }
    save = orr_saves_put(&store->initial, name, file);
    if (is_there && !file.size)
        orr_save_store_set_aside(store, save, file.data ? "it is empty" : "it is too large");
    orr_bytes_free(&file);
    return save;
}

void orr_save_store_set_aside(OrrSaveStore *store, OrrSave *initial, const char *cause) {
    OrrPath path = path_of(store, initial->name), kept;
    OrrError err;
    orr_bytes_free(&initial->bytes);
    if (!store->folder.text[0])
        orr_log(store->log, ORR_LOG_WARNING, "orrery: warning: the data '%s' is damaged: %s",
                initial->name, cause);
    else if (orr_file_create_unique(&kept, path.text, ".damaged", path.text, &err) &&
             orr_file_move(path.text, kept.text, &err))
        orr_log(store->log, ORR_LOG_WARNING,
                "orrery: warning: the saved data '%s' is damaged (%s); it is kept as '%s'",
                initial->name, cause, kept.text);
    else
        orr_log(store->log, ORR_LOG_ERROR,
                "orrery: the saved data '%s' is damaged (%s), and cannot be kept aside: %s",
                initial->name, cause, err.message);
}
