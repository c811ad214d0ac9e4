#include "platform/cache.h"
#include "platform/system.h"

#include <stdlib.h>

typedef struct Entry {
    char *path;
    double age;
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
    orr_system_touch(path->text);
    return orr_file_read(path->text, limit, out, &(OrrError){0});
}

static void list_entry(void *user, const char *name) {
    Listing *listing = user;
    OrrPath path;
    if (orr_path_join(&path, listing->folder.text, name) &&
        orr_file_kind(path.text) == ORR_FILE_REGULAR)
        ORR_PUSH(listing->entries, (Entry){orr_strdup(path.text), orr_system_age(path.text),
                                           orr_file_size(path.text) + ORR_CACHE_FILE_OVERHEAD});
}

static int compare_newest_first(const void *a, const void *b) {
    double x = ((const Entry *)a)->age, y = ((const Entry *)b)->age;
    return (x > y) - (x < y);
}

void orr_cache_trim(const char *folder, size_t most_bytes) {
    Listing listing = {0};
    if (find_folder(folder, &listing.folder))
        orr_folder_list(listing.folder.text, list_entry, &listing);
    if (listing.entries.count)
        qsort(listing.entries.items, listing.entries.count, sizeof(Entry), compare_newest_first);
    for (size_t i = 0, total = 0; i < listing.entries.count; i++) {
        if ((total += listing.entries.items[i].size) > most_bytes)
            orr_file_remove(listing.entries.items[i].path);
        free(listing.entries.items[i].path);
    }
    free(listing.entries.items);
}
