#include "core/text.h"
#include "platform/files.h"

enum { DEEPEST_FOLDER = 4, MOST_NAMES = 20000 };

typedef struct Search {
    const char *suffix;
    void (*visit)(void *user, const char *path);
    void *user;
    const char *folder;
    int depth, *count;
} Search;

static void consider(void *user, const char *name) {
    Search search = *(const Search *)user;
    OrrPath path;
    if (++*search.count > MOST_NAMES || !orr_path_join(&path, search.folder, name) ||
        orr_file_is_link(path.text))
        return;
    OrrFileKind kind = orr_file_kind(path.text);
    search.folder = path.text;
    if (kind == ORR_FILE_REGULAR && orr_ends_with(name, search.suffix))
        search.visit(search.user, path.text);
    else if (kind == ORR_FILE_FOLDER && search.depth++ < DEEPEST_FOLDER)
        orr_folder_list(path.text, consider, &search);
}

void orr_folder_search(const char *path, const char *suffix,
                       void (*visit)(void *user, const char *path), void *user) {
    orr_folder_list(path, consider, &(Search){suffix, visit, user, path, 0, &(int){0}});
}
