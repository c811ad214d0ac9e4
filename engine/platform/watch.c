#include "platform/watch.h"
#include "core/hash.h"
#include "core/map.h"
#include "platform/files.h"

#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Seconds. Files saved within QUIET of each other are one save. One that is empty, missing or still
 * open is taken to be in mid-save for up to GAP. Folders that cannot be watched, and file systems
 * that send no events, are caught by looking every RESCAN. */
#define QUIET 0.012
#define GAP 2.0
#define RESCAN 0.25

enum { MAX_FILES = 100000, FILES_PER_RESCAN = 256 };

typedef struct File {
    char *path;
    uint64_t stamp;    /* Of its size, times and inode when last looked at; 0 if it was missing. */
    double last_event; /* When we heard of it. */
    double unheard;    /* How long before that we last listened. */
    bool is_pending;   /* It has been touched, and has yet to come to rest. */
    bool is_open;
    bool has_changed; /* Since orr_watch_accept. */
    bool was_missing;
    bool is_new; /* It was missing, and orr_watch_has_new_file has seen it. */
} File;

typedef struct Folder {
    char *path;
    int descriptor; /* Negative while it is not watched. */
} Folder;

struct OrrWatch {
    int events;
    ORR_ARRAY(File) files;
    ORR_ARRAY(Folder) folders;
    OrrMap places; /* A path's hash to its place in `files` or `folders`, plus one. */
    size_t pending, next_rescanned;
    double last_rescan, last_poll;
};

static uint64_t stamp_of(const char *path, bool *is_empty) {
    struct stat info;
    bool exists = stat(path, &info) == 0;
    *is_empty = !exists || info.st_size == 0;
    if (!exists)
        return 0;
    uint64_t hash = orr_hash_mix(info.st_ino, (uint64_t)info.st_size);
    return orr_hash_bytes(hash, &info.st_ctim, sizeof info.st_ctim) | 1;
}

static File *find_file(const OrrWatch *watch, const char *path) {
    uint64_t place = orr_map_get(&watch->places, orr_hash_string(0, path));
    return place ? &watch->files.items[place - 1] : NULL;
}

OrrWatch *orr_watch_create(void) {
    OrrWatch *watch = orr_alloc(1, sizeof *watch);
    watch->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    return watch;
}

void orr_watch_destroy(OrrWatch *watch) {
    if (!watch)
        return;
    if (watch->events >= 0)
        close(watch->events);
    for (size_t i = 0; i < watch->files.count; i++)
        free(watch->files.items[i].path);
    for (size_t i = 0; i < watch->folders.count; i++)
        free(watch->folders.items[i].path);
    free(watch->files.items);
    free(watch->folders.items);
    orr_map_free(&watch->places);
    free(watch);
}

static void listen_to(const OrrWatch *watch, Folder *folder) {
    folder->descriptor = inotify_add_watch(watch->events, folder->path,
                                           IN_MODIFY | IN_CLOSE_WRITE | IN_CREATE | IN_DELETE |
                                               IN_MOVE | IN_MOVE_SELF | IN_ONLYDIR);
}

void orr_watch_add(OrrWatch *watch, const char *path) {
    if (find_file(watch, path) || watch->files.count == MAX_FILES)
        return;
    OrrPath folder;
    orr_path_folder(&folder, path);
    uint64_t *known = orr_map_at(&watch->places, orr_hash_string(1, folder.text));
    if (!*known) {
        ORR_PUSH(watch->folders, (Folder){.path = orr_strdup(folder.text)});
        *known = watch->folders.count;
        listen_to(watch, &watch->folders.items[*known - 1]);
    }
    uint64_t stamp = stamp_of(path, &(bool){0});
    ORR_PUSH(watch->files, (File){.path = orr_strdup(path), .stamp = stamp, .was_missing = !stamp});
    *orr_map_at(&watch->places, orr_hash_string(0, path)) = watch->files.count;
}

void orr_watch_expect(OrrWatch *watch, const char *path) {
    File *file = find_file(watch, path);
    if (file)
        file->was_missing = false;
}

static void touch(OrrWatch *watch, File *file, bool is_open, double now) {
    watch->pending += !file->is_pending;
    file->is_pending = file->has_changed = true;
    file->is_open = is_open;
    file->last_event = now;
    file->unheard = now - watch->last_poll;
}

static void handle(OrrWatch *watch, const struct inotify_event *event, double now) {
    for (size_t i = 0; i < watch->folders.count; i++) {
        Folder *folder = &watch->folders.items[i];
        OrrPath path;
        File *file;
        if (folder->descriptor != event->wd)
            continue;
        if (event->mask & (IN_IGNORED | IN_MOVE_SELF)) { /* Another may take its name. */
            inotify_rm_watch(watch->events, event->wd);
            folder->descriptor = -1;
        } else if (event->len && orr_path_join(&path, folder->path, event->name) &&
                   (file = find_file(watch, path.text))) {
            touch(watch, file, event->mask & (IN_MODIFY | IN_CREATE), now);
        }
    }
}

static void read_events(OrrWatch *watch, double now) {
    _Alignas(struct inotify_event) char buffer[8192];
    for (ssize_t size; (size = read(watch->events, buffer, sizeof buffer)) > 0;) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            handle(watch, event, now);
            at += sizeof *event + event->len;
        }
    }
}

static void rescan(OrrWatch *watch, double now) {
    watch->last_rescan = now;
    for (size_t i = 0; i < watch->folders.count; i++)
        if (watch->folders.items[i].descriptor < 0)
            listen_to(watch, &watch->folders.items[i]);
    for (size_t i = 0; i < ORR_MIN(watch->files.count, FILES_PER_RESCAN); i++) {
        File *file = &watch->files.items[watch->next_rescanned++ % watch->files.count];
        if (!file->is_pending && stamp_of(file->path, &(bool){0}) != file->stamp)
            touch(watch, file, false, now);
    }
}

/* A long frame may have kept us from hearing of a save at once, so the file's own time counts. */
static double age_of(const File *file, double now) {
    struct stat info;
    struct timespec wall;
    if (stat(file->path, &info) != 0 || clock_gettime(CLOCK_REALTIME_COARSE, &wall) != 0)
        return now - file->last_event;
    double age = (double)(wall.tv_sec - info.st_ctim.tv_sec) +
                 (double)(wall.tv_nsec - info.st_ctim.tv_nsec) * 1e-9;
    return now - file->last_event + ORR_CLAMP(age - (now - file->last_event), 0, file->unheard);
}

static bool is_at_rest(File *file, double now) {
    bool is_empty;
    file->stamp = stamp_of(file->path, &is_empty);
    return age_of(file, now) >= (is_empty || file->is_open ? GAP : QUIET);
}

bool orr_watch_poll(OrrWatch *watch, double now) {
    if (now - watch->last_rescan >= RESCAN)
        rescan(watch, now);
    if (watch->events >= 0)
        read_events(watch, now);
    watch->last_poll = now;
    if (!watch->pending)
        return false;
    for (size_t i = 0; i < watch->files.count; i++)
        if (watch->files.items[i].is_pending && !is_at_rest(&watch->files.items[i], now))
            return false;
    for (size_t i = 0; i < watch->files.count; i++)
        watch->files.items[i].is_pending = false;
    watch->pending = 0;
    return true;
}

void orr_watch_catch_up(OrrWatch *watch, double now) {
    if (watch->events >= 0)
        read_events(watch, now);
    for (size_t i = 0; watch->pending && i < watch->files.count; i++) {
        File *file = &watch->files.items[i];
        if (file->is_pending && !file->is_open) {
            file->stamp = stamp_of(file->path, &(bool){0});
            file->is_pending = false;
            watch->pending--;
        }
    }
}

bool orr_watch_has_changed(const OrrWatch *watch, const char *path) {
    const File *file = find_file(watch, path);
    return !file || file->has_changed;
}

bool orr_watch_has_new_file(OrrWatch *watch) {
    bool has_any = false;
    for (size_t i = 0; i < watch->files.count; i++) {
        File *file = &watch->files.items[i];
        file->is_new = file->was_missing && orr_file_kind(file->path) != ORR_FILE_MISSING;
        has_any |= file->is_new;
    }
    return has_any;
}

void orr_watch_accept(OrrWatch *watch) {
    for (size_t i = 0; i < watch->files.count; i++) {
        File *file = &watch->files.items[i];
        file->has_changed = file->is_pending;
        file->was_missing &= !file->is_new; /* One that came since is yet to be told. */
    }
}
