/* Atomic writes: a temporary file is filled, and then renamed over the old one. Its writer holds a
 * lock on it, so one that nobody holds was left by a process that was killed. */
#include "core/hash.h"
#include "core/text.h"
#include "platform/streams.h"
#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".orrery-"
#define TEMPORARY_SUFFIX ".tmp"
#define CREATE_NEW (O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC)

static bool cannot_write(const char *path, OrrError *err) {
    return ORR_FAIL(err, ORR_ERROR_SYSTEM, "cannot write '%s': %s", path, strerror(errno));
}

/* Whether the open file is ours now, and is still the one at the path. */
static bool take_lock(int file, const char *path) {
    struct stat held, named;
    return (flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
           fstat(file, &held) == 0 && lstat(path, &named) == 0 && held.st_ino == named.st_ino;
}

bool orr_file_lock(OrrFileLock *out, const char *path) {
    /* Over NFS, only a writer may lock. */
    int file = open(path, O_RDWR | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC | O_NOCTTY);
    out->descriptor_plus_one = file + 1;
    if (file >= 0 && !take_lock(file, path))
        orr_file_unlock(out);
    return out->descriptor_plus_one;
}

void orr_file_unlock(OrrFileLock *lock) {
    if (lock->descriptor_plus_one)
        close(lock->descriptor_plus_one - 1);
    lock->descriptor_plus_one = 0;
}

void orr_file_remove(const char *path) {
    unlink(path);
}

static void remove_if_stale(const char *path) {
    OrrFileLock lock;
    if (orr_file_lock(&lock, path))
        unlink(path);
    orr_file_unlock(&lock);
}

static void remove_stale_temporary(void *folder, const char *name, ORR_UNUSED bool is_hidden) {
    OrrPath file;
    if (strncmp(name, TEMPORARY_PREFIX, strlen(TEMPORARY_PREFIX)) == 0 &&
        orr_ends_with(name, TEMPORARY_SUFFIX) && orr_path_join(&file, folder, name))
        remove_if_stale(file.text);
}

void orr_folder_remove_stale_temporaries(const char *path) {
    orr_system_list(path, remove_stale_temporary, (void *)path);
}

/* Its name follows from the path, so the next write of that file clears away a stale one. */
static int create_temporary(OrrPath *out, const char *path) {
    const char *name = orr_path_name(path);
    for (int number = 1;; number++) {
        errno = ENAMETOOLONG;
        if (snprintf(out->text, ORR_PATH_MAX, "%.*s" TEMPORARY_PREFIX "%016llx-%d" TEMPORARY_SUFFIX,
                     (int)(name - path), path, (unsigned long long)orr_hash_string(0, name),
                     number) >= ORR_PATH_MAX)
            return -1;
        remove_if_stale(out->text);
        int file = open(out->text, CREATE_NEW, 0666);
        if (file < 0 ? errno != EEXIST : take_lock(file, out->text))
            return file;
        if (file >= 0)
            close(file);
    }
}

static bool write_and_close(int file, const uint8_t *data, size_t size, bool should_sync) {
    bool ok = file >= 0;
    while (ok && size) {
        ssize_t count = write(file, data, size);
        ok = count >= 0 || errno == EINTR;
        data += ORR_MAX(count, 0);
        size -= (size_t)ORR_MAX(count, 0);
    }
    if (ok && (!should_sync || fsync(file) == 0 || errno == EINVAL))
        return close(file) == 0;
    int cause = errno;
    if (file >= 0)
        close(file);
    errno = cause;
    return false;
}

static int duplicate(int file) {
    return fcntl(file, F_DUPFD_CLOEXEC, 0);
}

static void copy_permissions(int file, const char *from, mode_t added) {
    struct stat old;
    if (stat(from, &old) == 0)
        fchmod(file, (old.st_mode & 0777) | added); /* Some file systems have none to keep. */
}

static bool write_by_rename(const char *path, const void *data, size_t size, bool should_sync) {
    OrrPath real, temporary;
    if (orr_path_real(&real, path))
        path = real.text; /* Write through a link, and keep the link. */
    int file = create_temporary(&temporary, path);
    if (file < 0)
        return false;
    copy_permissions(file, path, 0);
    /* Closing reports late errors, but the lock has to last until the rename. */
    bool ok = write_and_close(duplicate(file), data, size, should_sync) &&
              rename(temporary.text, path) == 0;
    int cause = errno;
    if (!ok)
        unlink(temporary.text);
    close(file);
    errno = cause;
    return ok;
}

bool orr_file_write(const char *path, const void *data, size_t size, OrrError *err) {
    bool is_redirected, ok;
    int stream = orr_streams_find(path, &is_redirected);
    if (is_redirected)
        ok = write_and_close(duplicate(stream), data, size, false);
    else if (orr_file_kind(path) == ORR_FILE_SPECIAL)
        ok = write_and_close(open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY), data, size, false);
    else
        ok = write_by_rename(path, data, size, false);
    return ok || cannot_write(path, err);
}

bool orr_file_append(const char *path, const void *data, size_t size, OrrError *err) {
    return write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), data, size, false) ||
           cannot_write(path, err);
}

bool orr_file_save(const char *path, const void *data, size_t size, OrrError *err) {
    return ((access(path, W_OK) == 0 || errno == ENOENT) &&
            write_by_rename(path, data, size, true)) ||
           cannot_write(path, err);
}

OrrCreation orr_system_create_file(const char *path, const char *like, OrrError *err) {
    int file = open(path, CREATE_NEW, 0666);
    if (file < 0) {
        OrrCreation result = errno == EEXIST ? ORR_ALREADY_THERE : ORR_NOT_CREATED;
        orr_error_set(err, ORR_ERROR_SYSTEM, "%s", strerror(errno));
        return result;
    }
    copy_permissions(file, like, S_IRUSR | S_IWUSR);
    close(file);
    return ORR_CREATED;
}

bool orr_system_move(const char *from, const char *to, OrrError *err) {
    return rename(from, to) == 0 || ORR_FAIL(err, ORR_ERROR_SYSTEM, "%s", strerror(errno));
}

void orr_file_make_executable(const char *path) {
    struct stat info;
    if (stat(path, &info) == 0)
        chmod(path, (info.st_mode & 0777) | (info.st_mode & 0444) >> 2);
}

FILE *orr_file_open_to_write(const char *path) {
    return fopen(path, "wbe");
}
