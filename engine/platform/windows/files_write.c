/* Atomic writes: a temporary file is filled, and then moved over the old one. Its writer does not
 * share the right to delete it, so one that can be deleted was left by a process that was killed.
 */
#include "core/hash.h"
#include "platform/streams.h"
#include "platform/windows/win32.h"

#include <io.h>
#include <string.h>

#define TEMPORARY_PREFIX ".orrery-"
#define TEMPORARY_SUFFIX ".tmp"

static bool cannot_write(const char *path, DWORD code, OrrError *err) {
    orr_fail_with(code, err);
    return ORR_FAIL_IN(err, "cannot write '%s'", path);
}

/* The lock is on a byte far beyond the end, so that the file can still be read. */
bool orr_file_lock(OrrFileLock *out, const char *path) {
    HANDLE file = orr_open_existing(path, GENERIC_READ, 0);
    if (file == INVALID_HANDLE_VALUE)
        file = NULL;
    if (file && !LockFile(file, 0, INT32_MAX, 1, 0)) {
        CloseHandle(file);
        file = NULL;
    }
    out->descriptor_plus_one = HandleToLong(file);
    return file;
}

void orr_file_unlock(OrrFileLock *lock) {
    if (lock->descriptor_plus_one)
        CloseHandle(LongToHandle(lock->descriptor_plus_one));
    lock->descriptor_plus_one = 0;
}

void orr_file_remove(const char *path) {
    if (!DeleteFileW(orr_wide_path(path).text) && orr_file_is_link(path))
        orr_folder_remove_if_empty(path);
}

void orr_folder_remove_if_empty(const char *path) {
    RemoveDirectoryW(orr_wide_path(path).text);
}

/* One that is only just closed is about to be moved. */
static void remove_if_stale(void *folder, const char *name, ORR_UNUSED bool is_hidden) {
    OrrPath path;
    if (strncmp(name, TEMPORARY_PREFIX, strlen(TEMPORARY_PREFIX)) == 0 &&
        orr_ends_with(name, TEMPORARY_SUFFIX) && orr_path_join(&path, folder, name) &&
        orr_system_age(path.text) > 2)
        orr_file_remove(path.text);
}

void orr_folder_remove_stale_temporaries(const char *path) {
    orr_system_list(path, remove_if_stale, (void *)path);
}

static HANDLE create_new(const char *path) {
    return CreateFileW(orr_wide_path(path).text, GENERIC_WRITE, FILE_SHARE_READ, NULL, CREATE_NEW,
                       FILE_ATTRIBUTE_NORMAL, NULL);
}

/* Its name follows from the path, so the next write of that file clears away a stale one. */
static HANDLE create_temporary(OrrPath *out, const char *path) {
    const char *name = orr_path_name(path);
    for (int number = 1;; number++) {
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
        if (snprintf(out->text, ORR_PATH_MAX, "%.*s" TEMPORARY_PREFIX "%016llx-%d" TEMPORARY_SUFFIX,
                     (int)(name - path), path, (unsigned long long)orr_hash_string(0, name),
                     number) >= ORR_PATH_MAX)
            return INVALID_HANDLE_VALUE;
        if (orr_system_age(out->text) > 2)
            orr_file_remove(out->text);
        HANDLE file = create_new(out->text);
        if (file != INVALID_HANDLE_VALUE || GetLastError() != ERROR_FILE_EXISTS)
            return file;
    }
}

/* These return the system's code, which is 0 for success. */
static DWORD write_all(HANDLE file, const uint8_t *data, size_t size) {
    for (DWORD count; size; data += count, size -= count)
        if (!WriteFile(file, data, (DWORD)ORR_MIN(size, 16 * ORR_MB), &count, NULL))
            return GetLastError();
    return 0;
}

static DWORD write_and_close(HANDLE file, const void *data, size_t size, bool should_sync) {
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError();
    DWORD code = write_all(file, data, size);
    if (!code && should_sync && !FlushFileBuffers(file))
        code = GetLastError();
    CloseHandle(file);
    return code;
}

static DWORD move(const char *from, const char *to) {
    for (int tries = 0; !MoveFileExW(orr_wide_path(from).text, orr_wide_path(to).text,
                                     MOVEFILE_REPLACE_EXISTING);) {
        DWORD code = GetLastError();
        if (!orr_should_retry(&tries))
            return code;
    }
    return 0;
}

static DWORD write_by_rename(const char *path, const void *data, size_t size, bool should_sync) {
    OrrPath real, temporary;
    if (orr_path_real(&real, path))
        path = real.text; /* Write through a link, and keep the link. */
    HANDLE file = create_temporary(&temporary, path);
    DWORD code = write_and_close(file, data, size, should_sync);
    if (file != INVALID_HANDLE_VALUE && (code || (code = move(temporary.text, path))))
        orr_file_remove(temporary.text);
    return code;
}

bool orr_file_write(const char *path, const void *data, size_t size, OrrError *err) {
    bool is_redirected;
    int stream = orr_streams_find(path, &is_redirected);
    DWORD code = is_redirected ? write_all((HANDLE)_get_osfhandle(stream), data, size)
                 : orr_file_kind(path) == ORR_FILE_SPECIAL
                     ? write_and_close(orr_open_existing(path, GENERIC_WRITE, 0), data, size, false)
                     : write_by_rename(path, data, size, false);
    return !code || cannot_write(path, code, err);
}

bool orr_file_append(const char *path, const void *data, size_t size, OrrError *err) {
    DWORD code = write_and_close(orr_open_existing(path, FILE_APPEND_DATA, 0), data, size, false);
    return !code || cannot_write(path, code, err);
}

bool orr_file_save(const char *path, const void *data, size_t size, OrrError *err) {
    DWORD code = orr_file_is_writable(path) || orr_file_kind(path) == ORR_FILE_MISSING
                     ? write_by_rename(path, data, size, true)
                     : ERROR_ACCESS_DENIED;
    return !code || cannot_write(path, code, err);
}

/* It has its folder's permissions. */
OrrCreation orr_system_create_file(const char *path, ORR_UNUSED const char *like, OrrError *err) {
    HANDLE file = create_new(path);
    DWORD code = file == INVALID_HANDLE_VALUE ? GetLastError() : !CloseHandle(file);
    if (code)
        orr_fail_with(code, err);
    return !code ? ORR_CREATED : code == ERROR_FILE_EXISTS ? ORR_ALREADY_THERE : ORR_NOT_CREATED;
}

bool orr_system_move(const char *from, const char *to, OrrError *err) {
    DWORD code = move(from, to);
    return !code || orr_fail_with(code, err);
}

bool orr_system_create_folder(const char *path, OrrError *err) {
    return CreateDirectoryW(orr_wide_path(path).text, NULL) || orr_fail_with(GetLastError(), err);
}

/* Each user's folder for such files is private. */
bool orr_temporary_folder_create(OrrPath *out, OrrError *err) {
    OrrWidePath wide;
    OrrPath parent;
    char name[64];
    if (!GetTempPathW(ORR_PATH_MAX, wide.text) || !orr_narrow_path(&parent, wide.text) ||
        !orr_path_real(&parent, parent.text))
        return ORR_FAIL(err, ORR_ERROR_SYSTEM, "there is no folder for temporary files");
    for (unsigned number = 0;; number++) {
        snprintf(name, sizeof name, "orrery-%lu-%u", GetCurrentThreadId(), number);
        if (orr_path_join(out, parent.text, name) && orr_system_create_folder(out->text, err))
            return true;
        if (orr_file_kind(out->text) == ORR_FILE_MISSING || number > 10000)
            return ORR_FAIL_IN(err, "cannot make a folder in '%s'", parent.text);
    }
}

void orr_system_touch(const char *path) {
    HANDLE file = orr_open_existing(path, FILE_WRITE_ATTRIBUTES, 0);
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    if (file != INVALID_HANDLE_VALUE) {
        SetFileTime(file, NULL, NULL, &now);
        CloseHandle(file);
    }
}

void orr_file_make_executable(ORR_UNUSED const char *path) {
}

FILE *orr_file_open_to_write(const char *path) {
    return _wfopen(orr_wide_path(path).text, L"wbN");
}
