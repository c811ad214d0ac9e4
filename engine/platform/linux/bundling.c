/* Which libraries a program must take along to another Linux, and their licences. */
#include "platform/library.h"
#include "platform/system.h"

#include <link.h>
#include <string.h>

#define PACKAGE_LISTS "/var/lib/dpkg/info"

typedef struct Visit {
    void (*visit)(void *user, const char *name, const char *path);
    void *user;
} Visit;

static int visit_object(struct dl_phdr_info *object, ORR_UNUSED size_t size, void *user) {
    static const char *const everywhere[] = {
        "ld-",         "libc.",  "libdl.",     "libgcc_s.", "libm.",      "libmvec.",
        "libpthread.", "librt.", "libstdc++.", "libz.",     "libasan.",   "libubsan.",
        "libX",        "libxcb", "libGL",      "libEGL",    "libwayland-"};
    const char *name = orr_path_name(object->dlpi_name);
    bool is_needed = object->dlpi_name[0] == '/' && strncmp(name, "lib", 3) == 0;
    for (size_t i = 0; i < ORR_COUNT(everywhere); i++)
        is_needed &= strncmp(name, everywhere[i], strlen(everywhere[i])) != 0;
    if (is_needed)
        ((Visit *)user)->visit(((Visit *)user)->user, name, object->dlpi_name);
    return 0;
}

void orr_libraries_list(void (*visit)(void *user, const char *name, const char *path), void *user) {
    dl_iterate_phdr(visit_object, &(Visit){visit, user});
}

typedef struct Search {
    OrrText line;
    OrrPath *out;
    bool has_found;
} Search;

static void search_list(void *user, const char *name, ORR_UNUSED bool is_hidden) {
    Search *search = user;
    OrrPath path;
    OrrBytes list = {0};
    if (search->has_found || strncmp(name, "lib", 3) != 0 || !orr_ends_with(name, ".list") ||
        !orr_path_join(&path, PACKAGE_LISTS, name) ||
        !orr_file_read(path.text, ORR_MB, &list, &(OrrError){0}))
        return;
    size_t length = ORR_MIN(strcspn(name, ":"), strlen(name) - strlen(".list"));
    snprintf(search->out->text, sizeof search->out->text, "/usr/share/doc/%.*s/copyright",
             (int)length, name);
    search->has_found = strstr((char *)list.data, search->line.data) &&
                        orr_file_kind(search->out->text) == ORR_FILE_REGULAR;
    orr_bytes_free(&list);
}

bool orr_library_find_licence(const char *path, OrrPath *out) {
    Search search = {.out = out};
    orr_text_printf(&search.line, "/%s\n", orr_path_name(path));
    orr_system_list(PACKAGE_LISTS, search_list, &search);
    orr_text_free(&search.line);
    return search.has_found;
}
