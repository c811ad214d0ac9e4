#include "platform/spawn.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The processor time of one process, from its /proc/ID/stat, or 0 if it is not in `group`. */
static long long ticks_in_group(const char *path, pid_t group) {
    enum { FIRST_NUMBER = 4, GROUP = 5, USER_TIME = 14, LAST_TIME = 17 }; /* Fields, in proc(5). */
    char line[512] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *at = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    if (!at || strlen(at) < strlen(") R"))
        return 0;
    at += strlen(") R");
    long long ticks = 0;
    for (int field = FIRST_NUMBER; field <= LAST_TIME; field++) {
        long long number = strtoll(at, &at, 10);
        if (field == GROUP && number != group)
            return 0;
        ticks += field >= USER_TIME ? number : 0;
    }
    return ticks;
}

/* It counts the whole group, since the program may be a script that runs the real one. */
double orr_posix_group_seconds(pid_t group) {
    glob_t found = {0};
    long long ticks = 0;
    glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        ticks += ticks_in_group(found.gl_pathv[i], group);
    globfree(&found);
    return (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

/* In memory, so that it needs no disk that may be full. */
int orr_posix_nameless_file(void) {
    return memfd_create("errors", MFD_CLOEXEC);
}

size_t orr_own_memory(void) {
    char line[128] = ""; /* The second number is the resident pages. */
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return 0;
    const char *at = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return at ? strtoull(at, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0;
}
