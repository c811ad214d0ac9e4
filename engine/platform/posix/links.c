#include "platform/links.h"
#include "core/hash.h"
#include "platform/system.h"

#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#define CLOCK_REALTIME_COARSE CLOCK_REALTIME
#endif

bool orr_link_read(OrrPath *out, const char *link) {
    OrrPath folder, target;
    ssize_t length = readlink(link, target.text, sizeof target.text - 1);
    if (length <= 0)
        return false;
    target.text[length] = '\0';
    orr_path_folder(&folder, link);
    return orr_path_join(out, folder.text, target.text);
}

uint64_t orr_path_stamp(const char *path) {
    struct stat info;
    if (lstat(path, &info) != 0)
        return 0;
    uint64_t hash = orr_hash_mix(orr_hash_mix(1, info.st_dev), info.st_ino);
    if (!S_ISDIR(info.st_mode))
        hash = orr_hash_bytes(orr_hash_mix(hash, (uint64_t)info.st_size), &info.st_ctim,
                              sizeof info.st_ctim);
    return hash | 1;
}

double orr_system_age(const char *path) {
    struct stat info;
    struct timespec wall;
    if (lstat(path, &info) != 0 || clock_gettime(CLOCK_REALTIME_COARSE, &wall) != 0)
        return -1;
    double age = (double)(wall.tv_sec - info.st_ctim.tv_sec) +
                 (double)(wall.tv_nsec - info.st_ctim.tv_nsec) * 1e-9;
    return ORR_MAX(age, 0);
}
