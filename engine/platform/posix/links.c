#include "platform/links.h"
#include "core/hash.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool orr_path_absolute(OrrPath *out, const char *path) {
    OrrPath here = {"/"};
    return (path[0] == '/' || orr_path_real(&here, ".")) && orr_path_join(out, here.text, path);
}

bool orr_link_read(OrrPath *out, const char *link) {
    OrrPath folder, target;
    ssize_t length = readlink(link, target.text, sizeof target.text - 1);
    if (length <= 0)
        return false;
    target.text[length] = '\0';
    orr_path_folder(&folder, link);
    return orr_path_join(out, folder.text, target.text);
}

bool orr_links_follow(OrrPath *out, const char *path, void (*visit)(void *user, const char *link),
                      void *user) {
    OrrPath rest, name, target;
    int links = 0;
    snprintf(rest.text, sizeof rest.text, "%s", path);
    *out = (OrrPath){"/"};
    for (const char *at = rest.text; *(at += strspn(at, "/"));) {
        int length = (int)strcspn(at, "/");
        snprintf(name.text, sizeof name.text, "%.*s", length, at);
        at += length;
        if (strcmp(name.text, "..") == 0)
            orr_path_folder(out, out->text);
        else if (strcmp(name.text, ".") != 0 && !orr_path_join(out, out->text, name.text))
            return false;
        if (!orr_link_read(&target, out->text))
            continue;
        visit(user, out->text);
        if (++links > ORR_MAX_LINKS || !orr_path_join(&rest, target.text, at + strspn(at, "/")))
            return false;
        at = rest.text;
        *out = (OrrPath){"/"};
    }
    return true;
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
