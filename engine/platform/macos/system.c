/* Memory, cores, places and news of folders. Like all of this folder, it has been compiled, and
 * never run. */
#include "core/system.h"
#include "platform/library.h"
#include "platform/system.h"

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* MADV_DONTNEED would not zero them. */
void orr_pages_discard(void *start, size_t size) {
    mmap(start, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
}

void orr_pages_prefer_huge(ORR_UNUSED void *start, ORR_UNUSED size_t size) {
}

int orr_core_count(void) {
    return (int)ORR_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

bool orr_path_program(OrrPath *out) {
    OrrPath given;
    return _NSGetExecutablePath(given.text, &(uint32_t){sizeof given.text}) == 0 &&
           realpath(given.text, out->text);
}

bool orr_system_own_file(OrrPath *out) {
    Dl_info info;
    return dladdr((const void *)orr_system_own_file, &info) && realpath(info.dli_fname, out->text);
}

bool orr_system_user_folder(OrrUserFolder which, OrrPath *out) {
    const char *home = getenv("HOME");
    return home && home[0] == '/' &&
           orr_path_join(out, home,
                         which == ORR_USER_CACHE ? "Library/Caches"
                                                 : "Library/Application Support");
}

/* There is no news, so the watcher finds saves by looking, four times a second. */
OrrFolderEvents *orr_folder_events_create(void) {
    return NULL;
}

void orr_folder_events_destroy(ORR_UNUSED OrrFolderEvents *events) {
}

int orr_folder_events_listen(ORR_UNUSED OrrFolderEvents *events, ORR_UNUSED const char *folder) {
    return -1;
}

void orr_folder_events_ignore(ORR_UNUSED OrrFolderEvents *events, ORR_UNUSED int folder) {
}

void orr_folder_events_read(ORR_UNUSED OrrFolderEvents *events,
                            ORR_UNUSED void (*handle)(void *user, const OrrFolderEvent *event),
                            ORR_UNUSED void *user) {
}

/* Nothing is exported for macOS. */
void orr_libraries_list(ORR_UNUSED void (*visit)(void *user, const char *name, const char *path),
                        ORR_UNUSED void *user) {
}

bool orr_library_find_licence(ORR_UNUSED const char *path, ORR_UNUSED OrrPath *out) {
    return false;
}
