#include "platform/files.h"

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

bool orr_folder_create(const char *path, OrrError *err) {
    OrrPath part;
    if (!path[0] || snprintf(part.text, sizeof part.text, "%s/", path) >= (int)sizeof part.text)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the folder's name is empty or too long");
    for (char *slash = part.text; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (orr_file_kind(part.text) != ORR_FILE_FOLDER && mkdir(part.text, 0777) != 0) {
            int cause = errno;
            if (orr_file_kind(part.text) != ORR_FILE_FOLDER) /* Else another process made it. */
                return ORR_FAIL(err, ORR_ERROR_SYSTEM, "cannot make the folder '%s': %s", part.text,
                                strerror(cause));
        }
        *slash = '/';
    }
    return true;
}

void orr_folder_list(const char *path, void (*visit)(void *user, const char *name), void *user) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            visit(user, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

bool orr_path_join(OrrPath *out, const char *folder, const char *name) {
    OrrPath joined;
    bool absolute = name[0] == '/';
    const char *slash = absolute || strcmp(folder, "/") == 0 ? "" : "/";
    int length =
        snprintf(joined.text, sizeof joined.text, "%s%s%s", absolute ? "" : folder, slash, name);
    if (length >= (int)sizeof joined.text)
        return false;
    memcpy(out->text, joined.text, (size_t)length + 1);
    return true;
}

bool orr_path_real(OrrPath *out, const char *path) {
    OrrPath real;
    if (!realpath(path, real.text))
        return false;
    memcpy(out->text, real.text, strlen(real.text) + 1);
    return true;
}

void orr_path_folder(OrrPath *out, const char *path) {
    const char *slash = strrchr(path, '/');
    size_t length = slash && slash > path ? (size_t)(slash - path) : 1;
    length = ORR_MIN(length, sizeof out->text - 1);
    memmove(out->text, slash ? path : ".", length);
    out->text[length] = '\0';
}

const char *orr_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool orr_path_cache(OrrPath *out) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool named = cache && cache[0] == '/'
                     ? orr_path_join(out, cache, "orrery")
                     : home && home[0] == '/' && orr_path_join(out, home, ".cache/orrery");
    OrrError ignored;
    return named && orr_folder_create(out->text, &ignored);
}

bool orr_path_user_data(OrrPath *out) {
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    return data && data[0] == '/'
               ? orr_path_join(out, data, "orrery")
               : home && home[0] == '/' && orr_path_join(out, home, ".local/share/orrery");
}

size_t orr_file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}
