#include "platform/watch.h"
#include "core/hash.h"
#include "core/map.h"
#include "platform/links.h"
#include "platform/system.h"

#include <stdlib.h>
#include <string.h>

/* Seconds. Files saved within QUIET of each other are one save. One that is empty, missing or still
 * open is taken to be in mid-save for up to GAP, and others wait for it during the first HOLD.
 * Folders that cannot be watched or are replaced from above, and file systems that send no events,
 * are caught by looking every RESCAN. */
#define QUIET 0.012
#define HOLD 0.5
#define GAP 2.0
#define RESCAN 0.25

enum { FILES_PER_RESCAN = 256 };

typedef enum Shape { MISSING, PLAIN, LINK, FOLDER } Shape;

typedef struct File {
    char *path;
    size_t folder, target; /* Places: of its folder, and of the file that its links lead to. */
    uint64_t stamp;        /* When last looked at, */
    Shape shape;           /* and when it last came to rest. */
    double last_event;     /* When we heard of it. */
    double unheard;        /* How long before that we last listened. */
    double began, told;    /* When its writer began; and that, or when we last told of it. */
    bool is_pending;       /* It has been touched, and has yet to come to rest. */
    bool is_open, is_endless;
    bool has_changed; /* Since orr_watch_accept. */
    bool is_awaited;  /* It is missing, as far as orr_watch_take_arrival has told. */
    bool is_named;    /* By the caller, as opposed to found on the way to such a one. */
} File;

typedef struct Folder {
    char *path;
    int descriptor;    /* Negative while it is not watched. */
    uint64_t identity; /* Of the folder that the path led to; 0 if none. */
} Folder;

struct OrrWatch {
    OrrFolderEvents *events;
    ORR_ARRAY(File) files;
    ORR_ARRAY(Folder) folders;
    ORR_ARRAY(size_t) pending; /* Places in `files`. */
    OrrMap places;             /* A path's hash to its place in `files` or `folders`, plus one. */
    size_t name_count, next_file, next_folder;
    double now; /* Of the poll in hand. */
    double last_rescan, last_poll;
    bool must_scan, has_moves;
};

static Shape shape_of(const char *path) {
    if (orr_file_is_link(path))
        return LINK;
    OrrFileKind kind = orr_file_kind(path);
    return kind == ORR_FILE_MISSING ? MISSING : kind == ORR_FILE_FOLDER ? FOLDER : PLAIN;
}

static uint64_t identity_of(const char *folder) {
    OrrPath real;
    return orr_path_real(&real, folder) ? orr_hash_string(orr_path_stamp(real.text), real.text) : 0;
}

static File *find_file(const OrrWatch *watch, const char *path) {
    uint64_t place = orr_map_get(&watch->places, orr_hash_string(0, path));
    return place ? &watch->files.items[place - 1] : NULL;
}

OrrWatch *orr_watch_create(void) {
    OrrWatch *watch = orr_alloc(1, sizeof *watch);
    watch->events = orr_folder_events_create();
    return watch;
}

void orr_watch_destroy(OrrWatch *watch) {
    if (!watch)
        return;
    orr_folder_events_destroy(watch->events);
    for (size_t i = 0; i < watch->files.count; i++)
        free(watch->files.items[i].path);
    for (size_t i = 0; i < watch->folders.count; i++)
        free(watch->folders.items[i].path);
    free(watch->files.items);
    free(watch->folders.items);
    free(watch->pending.items);
    orr_map_free(&watch->places);
    free(watch);
}

/* Two paths that lead to one folder share a descriptor. */
static void listen_to(const OrrWatch *watch, Folder *folder) {
    int old = folder->descriptor;
    folder->identity = identity_of(folder->path);
    folder->descriptor = orr_folder_events_listen(watch->events, folder->path);
    for (size_t i = 0; old >= 0 && i < watch->folders.count; i++)
        if (watch->folders.items[i].descriptor == old)
            old = -1;
    if (old >= 0)
        orr_folder_events_ignore(watch->events, old);
}

static size_t place_of_folder(OrrWatch *watch, const char *path) {
    uint64_t *known = orr_map_at(&watch->places, orr_hash_string(1, path));
    if (!*known) {
        ORR_PUSH(watch->folders, (Folder){orr_strdup(path), .descriptor = -1});
        *known = watch->folders.count;
        listen_to(watch, &watch->folders.items[*known - 1]);
    }
    return *known - 1;
}

static size_t place_of_file(OrrWatch *watch, const char *path) {
    const File *known = find_file(watch, path);
    if (known)
        return (size_t)(known - watch->files.items);
    OrrPath folder;
    orr_path_folder(&folder, path);
    File file = {orr_strdup(path), place_of_folder(watch, folder.text),
                 .target = watch->files.count};
    file.stamp = orr_path_stamp(path);
    file.shape = shape_of(path);
    file.is_awaited = file.shape == MISSING;
    ORR_PUSH(watch->files, file);
    *orr_map_at(&watch->places, orr_hash_string(0, path)) = watch->files.count;
    return file.target;
}

static void add_link(void *watch, const char *link) {
    place_of_file(watch, link);
}

static void follow_links(OrrWatch *watch, size_t place) {
    OrrPath end;
    size_t target = orr_links_follow(&end, watch->files.items[place].path, add_link, watch)
                        ? place_of_file(watch, end.text)
                        : place;
    watch->files.items[place].has_changed |=
        watch->files.items[place].is_named && watch->files.items[place].target != target;
    watch->files.items[place].target = target;
}

bool orr_watch_add(OrrWatch *watch, const char *path) {
    const File *known = find_file(watch, path);
    OrrPath real;
    if (known && known->is_named)
        return true;
    bool is_own_name = orr_path_real(&real, path) && strcmp(real.text, path) == 0;
    if (!is_own_name && watch->name_count == ORR_MAX_WATCHED_NAMES)
        return false;
    watch->name_count += !is_own_name;
    size_t place = place_of_file(watch, path);
    if (!is_own_name)
        follow_links(watch, place);
    return watch->files.items[place].is_named = true;
}

void orr_watch_expect(OrrWatch *watch, const char *path) {
    File *file = find_file(watch, path);
    if (file)
        file->is_awaited = false;
}

static void touch(OrrWatch *watch, File *file, bool is_open) {
    if (!file->is_pending) {
        ORR_PUSH(watch->pending, (size_t)(file - watch->files.items));
        file->told = watch->now;
        file->began = file->is_open ? file->began : watch->now;
    }
    file->is_pending = file->has_changed = true;
    file->is_open = is_open;
    file->last_event = watch->now;
    file->unheard = watch->now - watch->last_poll;
}

static void lose_folder(OrrWatch *watch, size_t folder) {
    watch->must_scan = true; /* Another may take its name, or it may be back already. */
    watch->folders.items[folder].identity = 0;
    for (size_t i = 0; i < watch->files.count; i++)
        if (watch->files.items[i].folder == folder && watch->files.items[i].stamp)
            touch(watch, &watch->files.items[i], false);
}

static void handle(void *user, const OrrFolderEvent *event) {
    OrrWatch *watch = user;
    watch->must_scan |= event->kind == ORR_EVENT_VAGUE;
    for (size_t i = 0; event->kind != ORR_EVENT_VAGUE && i < watch->folders.count; i++) {
        const Folder *folder = &watch->folders.items[i];
        OrrPath path;
        File *file;
        if (folder->descriptor != event->folder)
            continue;
        if (event->kind == ORR_EVENT_FOLDER_LOST) {
            lose_folder(watch, i);
        } else if (orr_path_join(&path, folder->path, event->name) &&
                   (file = find_file(watch, path.text))) {
            touch(watch, file, event->kind == ORR_EVENT_WRITING);
            if (event->kind == ORR_EVENT_NAME)
                watch->must_scan |= file->shape >= LINK || shape_of(file->path) >= LINK;
        }
    }
}

static bool check_file(OrrWatch *watch, File *file) {
    bool differs = !file->is_pending && orr_path_stamp(file->path) != file->stamp;
    if (differs)
        touch(watch, file, false);
    return differs;
}

static bool check_folder(OrrWatch *watch, Folder *folder) {
    bool differs = identity_of(folder->path) != folder->identity;
    if (differs || (folder->identity && folder->descriptor < 0))
        listen_to(watch, folder);
    watch->has_moves |= differs;
    return differs;
}

/* One change that no event told of is seldom alone, and a link may lead many files elsewhere. */
static void scan(OrrWatch *watch) {
    watch->must_scan = false;
    for (size_t i = 0; i < watch->folders.count; i++)
        check_folder(watch, &watch->folders.items[i]);
    for (size_t i = 0; i < watch->files.count; i++) {
        if (watch->files.items[i].is_named)
            follow_links(watch, i);
        check_file(watch, &watch->files.items[i]);
    }
}

static void rescan(OrrWatch *watch) {
    watch->last_rescan = watch->now;
    for (size_t i = 0; i < ORR_MIN(watch->folders.count, FILES_PER_RESCAN); i++)
        watch->must_scan |=
            check_folder(watch, &watch->folders.items[watch->next_folder++ % watch->folders.count]);
    for (size_t i = 0; i < ORR_MIN(watch->files.count, FILES_PER_RESCAN); i++)
        watch->must_scan |=
            check_file(watch, &watch->files.items[watch->next_file++ % watch->files.count]);
}

static void take_in(OrrWatch *watch, double now) {
    watch->last_poll = watch->now;
    watch->now = now;
    orr_folder_events_read(watch->events, handle, watch);
    bool looks = watch->must_scan || now - watch->last_rescan >= RESCAN;
    if (now - watch->last_rescan >= RESCAN)
        rescan(watch);
    if (watch->must_scan)
        scan(watch);
    if (looks) /* Only an event can tell that a file which has just changed is still open. */
        orr_folder_events_read(watch->events, handle, watch);
}

/* A long frame may have kept us from hearing of a save at once, so the file's own time counts. */
static double age_of(const File *file, double now) {
    double age = orr_system_age(file->path);
    return now - file->last_event + ORR_CLAMP(age - (now - file->last_event), 0, file->unheard);
}

/* Or as good as that. */
static bool is_empty(const File *file) {
    return (orr_file_size(file->path) == 0 && orr_file_kind(file->path) != ORR_FILE_FOLDER) ||
           orr_system_is_locked(file->path);
}

static bool is_at_rest(File *file, double now) {
    file->stamp = orr_path_stamp(file->path);
    return age_of(file, now) >= (file->is_open || is_empty(file) ? GAP : QUIET);
}

static void settle(OrrWatch *watch, size_t pending_place) {
    File *file = &watch->files.items[watch->pending.items[pending_place]];
    Shape shape = shape_of(file->path);
    watch->has_moves |= shape != file->shape || shape >= LINK;
    file->shape = shape;
    file->is_awaited = shape == MISSING;
    file->is_pending = file->is_endless = false;
    watch->pending.items[pending_place] = watch->pending.items[--watch->pending.count];
}

bool orr_watch_poll(OrrWatch *watch, double now) {
    take_in(watch, now);
    for (size_t i = 0; i < watch->pending.count; i++) {
        File *file = &watch->files.items[watch->pending.items[i]];
        if (now - file->began < HOLD && !is_at_rest(file, now))
            return false;
    }
    bool has_news = false;
    for (size_t i = watch->pending.count; i-- > 0;) {
        File *file = &watch->files.items[watch->pending.items[i]];
        file->is_endless = false;
        if (is_at_rest(file, now)) {
            settle(watch, i);
            has_news = true;
        } else if (now - file->told >= GAP && !is_empty(file)) {
            file->told = now;
            has_news = file->is_endless = true;
            watch->has_moves |= file->shape != PLAIN;
        }
    }
    return has_news;
}

void orr_watch_catch_up(OrrWatch *watch, double now) {
    watch->must_scan = true;
    take_in(watch, now);
    for (size_t i = watch->pending.count; i-- > 0;) {
        File *file = &watch->files.items[watch->pending.items[i]];
        if (!file->is_open) {
            file->stamp = orr_path_stamp(file->path);
            settle(watch, i);
        }
    }
}

bool orr_watch_take_arrival(OrrWatch *watch, double now) {
    bool has_any = false;
    take_in(watch, now);
    for (size_t i = 0; i < watch->pending.count; i++) {
        File *file = &watch->files.items[watch->pending.items[i]];
        if (file->is_awaited && !file->is_open && !is_empty(file)) {
            file->is_awaited = false;
            has_any = true;
        }
    }
    return has_any;
}

OrrWriting orr_watch_writing(const OrrWatch *watch, const char *path) {
    const File *file = find_file(watch, path);
    if (file && !file->is_pending)
        file = &watch->files.items[file->target];
    if (!file || !file->is_pending)
        return ORR_WRITING_NONE;
    return file->is_endless ? ORR_WRITING_ENDLESS : ORR_WRITING_MID_SAVE;
}

bool orr_watch_has_changed(const OrrWatch *watch, const char *path) {
    const File *file = find_file(watch, path);
    return !file || file->has_changed || watch->files.items[file->target].has_changed;
}

bool orr_watch_has_moves(const OrrWatch *watch) {
    return watch->has_moves;
}

void orr_watch_accept(OrrWatch *watch) {
    watch->has_moves = false;
    for (size_t i = 0; i < watch->files.count; i++)
        watch->files.items[i].has_changed = watch->files.items[i].is_pending;
}
