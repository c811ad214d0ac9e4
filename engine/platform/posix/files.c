#include "platform/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

OrrFileKind orr_file_kind(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0)
        return ORR_FILE_MISSING;
    if (S_ISREG(info.st_mode))
        return ORR_FILE_REGULAR;
    return S_ISDIR(info.st_mode) ? ORR_FILE_FOLDER : ORR_FILE_SPECIAL;
}

bool orr_file_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool orr_file_is_readable(const char *path) {
    return access(path, orr_file_kind(path) == ORR_FILE_FOLDER ? R_OK | X_OK : R_OK) == 0;
}

bool orr_file_is_writable(const char *path) {
    return access(path, W_OK) == 0;
}

static bool read_open_file(int file, size_t limit, OrrBytes *out, OrrError *err) {
    struct stat info;
    if (fstat(file, &info) != 0 || !S_ISREG(info.st_mode))
        return ORR_FAIL(err, ORR_ERROR_DENIED, "not a regular file");
    size_t size = (size_t)info.st_size;
    if (size > limit)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the file is over the limit of %zu MB", limit >> 20);
    OrrBytes bytes = {.data = orr_alloc(size + 1, 1)};
    while (bytes.size < size) {
        ssize_t count = read(file, bytes.data + bytes.size, size - bytes.size);
        if (count == 0)
            break;
        if (count > 0) {
            bytes.size += (size_t)count;
        } else if (errno != EINTR) {
            orr_error_set(err, ORR_ERROR_SYSTEM, "%s", strerror(errno));
            orr_bytes_free(&bytes);
            return false;
        }
    }
    *out = bytes;
    return true;
}

bool orr_file_read(const char *path, size_t limit, OrrBytes *out, OrrError *err) {
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (file < 0 && errno == ENOENT)
        return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "no such file");
    if (file < 0)
        return ORR_FAIL(err, ORR_ERROR_SYSTEM, "%s", strerror(errno));
    bool ok = read_open_file(file, limit, out, err);
    close(file);
    return ok;
}

bool orr_path_real(OrrPath *out, const char *path) {
    OrrPath real;
    if (!realpath(path, real.text))
        return false;
    memcpy(out->text, real.text, strlen(real.text) + 1);
    return true;
}

size_t orr_file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

void orr_system_list(const char *folder,
                     void (*visit)(void *user, const char *name, bool is_hidden), void *user) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(user, entry->d_name, entry->d_name[0] == '.');
    closedir(listing);
}

bool orr_system_create_folder(const char *path, OrrError *err) {
    return mkdir(path, 0777) == 0 || ORR_FAIL(err, ORR_ERROR_SYSTEM, "%s", strerror(errno));
}

void orr_folder_remove_if_empty(const char *path) {
    rmdir(path);
}

bool orr_temporary_folder_create(OrrPath *out, OrrError *err) {
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/')
        parent = "/tmp";
    errno = ENAMETOOLONG;
    return (orr_path_join(out, parent, "orrery-XXXXXX") && mkdtemp(out->text) &&
            orr_path_real(out, out->text)) ||
           ORR_FAIL(err, ORR_ERROR_SYSTEM, "cannot make a folder in '%s': %s", parent,
                    strerror(errno));
}

FILE *orr_file_open_to_read(const char *path) {
    return fopen(path, "rbe");
}

void orr_system_touch(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}

bool orr_system_is_locked(ORR_UNUSED const char *path) {
    return false;
}
