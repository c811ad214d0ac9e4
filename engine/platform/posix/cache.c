#include "platform/cache.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Entry {
    char *path;
    time_t used;
    size_t size;
} Entry;

typedef struct Listing {
    OrrPath folder;
    ORR_ARRAY(Entry) entries;
} Listing;

static bool find_folder(const char *folder, OrrPath *out) {
    OrrPath cache;
    return orr_path_cache(&cache) && orr_path_join(out, cache.text, folder) &&
           orr_folder_create(out->text, &(OrrError){0});
}

bool orr_cache_path(const char *folder, const char *name, OrrPath *out) {
    OrrPath within;
    return find_folder(folder, &within) && orr_path_join(out, within.text, name) &&
           orr_file_kind(out->text) != ORR_FILE_SPECIAL;
}

bool orr_cache_read(const OrrPath *path, size_t limit, OrrBytes *out) {
    utimensat(AT_FDCWD, path->text, NULL, 0);
    return orr_file_read(path->text, limit, out, &(OrrError){0});
}

static void list_entry(void *user, const char *name) {
    Listing *listing = user;
    OrrPath path;
    struct stat status;
    if (orr_path_join(&path, listing->folder.text, name) && lstat(path.text, &status) == 0 &&
        S_ISREG(status.st_mode))
        ORR_PUSH(listing->entries, (Entry){orr_strdup(path.text), status.st_mtime,
                                           (size_t)status.st_size + ORR_CACHE_FILE_OVERHEAD});
}

static int compare_newest_first(const void *a, const void *b) {
    time_t x = ((const Entry *)a)->used, y = ((const Entry *)b)->used;
    return (x < y) - (x > y);
}

void orr_cache_trim(const char *folder, size_t most_bytes) {
    Listing listing = {0};
    if (find_folder(folder, &listing.folder))
        orr_folder_list(listing.folder.text, list_entry, &listing);
    if (listing.entries.count)
        qsort(listing.entries.items, listing.entries.count, sizeof(Entry), compare_newest_first);
    for (size_t i = 0, total = 0; i < listing.entries.count; i++) {
        if ((total += listing.entries.items[i].size) > most_bytes)
            unlink(listing.entries.items[i].path);
        free(listing.entries.items[i].path);
    }
    free(listing.entries.items);
}
