/* Reading files and folders, and finding what a path really names. */
#include "core/hash.h"
#include "platform/links.h"
#include "platform/windows/win32.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <winioctl.h>

#define TICKS_A_SECOND 1e7

static bool is_device(const char *path) {
    return wcsncmp(orr_wide_path(path).text, L"\\\\.\\", 4) == 0;
}

/* Of what it leads to. */
static bool describe(const char *path, BY_HANDLE_FILE_INFORMATION *out) {
    HANDLE file = orr_open_existing(path, 0, 0);
    bool ok = file != INVALID_HANDLE_VALUE && GetFileInformationByHandle(file, out);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    return ok;
}

OrrFileKind orr_file_kind(const char *path) {
    BY_HANDLE_FILE_INFORMATION info;
    if (is_device(path))
        return ORR_FILE_SPECIAL;
    if (!describe(path, &info))
        return ORR_FILE_MISSING;
    return info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? ORR_FILE_FOLDER : ORR_FILE_REGULAR;
}

size_t orr_file_size(const char *path) {
    BY_HANDLE_FILE_INFORMATION info;
    return describe(path, &info) ? (size_t)info.nFileSizeHigh << 32 | info.nFileSizeLow : 0;
}

bool orr_file_is_link(const char *path) {
    return orr_link_read(&(OrrPath){0}, path);
}

bool orr_file_is_readable(const char *path) {
    HANDLE file = orr_open_existing(path, GENERIC_READ, 0);
    return file != INVALID_HANDLE_VALUE && CloseHandle(file);
}

bool orr_file_is_writable(const char *path) {
    DWORD attributes = GetFileAttributesW(orr_wide_path(path).text);
    return attributes != INVALID_FILE_ATTRIBUTES &&
           (attributes & FILE_ATTRIBUTE_DIRECTORY || !(attributes & FILE_ATTRIBUTE_READONLY));
}

static bool read_open_file(HANDLE file, size_t limit, OrrBytes *out, OrrError *err) {
    LARGE_INTEGER size;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileSizeEx(file, &size))
        return ORR_FAIL(err, ORR_ERROR_DENIED, "not a regular file");
    size_t wanted = (size_t)size.QuadPart;
    if (wanted > limit)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the file is over the limit of %zu MB", limit >> 20);
    OrrBytes bytes = {.data = orr_alloc(wanted + 1, 1)};
    for (DWORD count = 1; count && bytes.size < wanted; bytes.size += count) {
        if (!ReadFile(file, bytes.data + bytes.size,
                      (DWORD)ORR_MIN(wanted - bytes.size, 64 * ORR_MB), &count, NULL)) {
            orr_fail_with(GetLastError(), err);
            orr_bytes_free(&bytes);
            return false;
        }
    }
    *out = bytes;
    return true;
}

bool orr_file_read(const char *path, size_t limit, OrrBytes *out, OrrError *err) {
    OrrFileKind kind = orr_file_kind(path);
    if (kind == ORR_FILE_FOLDER || kind == ORR_FILE_SPECIAL)
        return ORR_FAIL(err, ORR_ERROR_DENIED, "not a regular file");
    HANDLE file;
    for (int tries = 0;
         (file = orr_open_existing(path, GENERIC_READ, 0)) == INVALID_HANDLE_VALUE;) {
        DWORD code = GetLastError();
        if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND)
            return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "no such file");
        if (!orr_should_retry(&tries))
            return orr_fail_with(code, err);
    }
    bool ok = read_open_file(file, limit, out, err);
    CloseHandle(file);
    return ok;
}

FILE *orr_file_open_to_read(const char *path) {
    return _wfopen(orr_wide_path(path).text, L"rbN");
}

bool orr_system_is_locked(const char *path) {
    HANDLE file = orr_open_existing(path, GENERIC_READ, 0);
    return file == INVALID_HANDLE_VALUE ? GetLastError() == ERROR_SHARING_VIOLATION
                                        : !CloseHandle(file);
}

void orr_system_list(const char *folder,
                     void (*visit)(void *user, const char *name, bool is_hidden), void *user) {
    OrrWidePath pattern = orr_wide_path(folder);
    WIN32_FIND_DATAW found;
    OrrPath name;
    size_t length = wcslen(pattern.text);
    HANDLE search =
        length
            ? FindFirstFileW(
                  wcscat(pattern.text, pattern.text[length - 1] == L'\\' ? L"*" : L"\\*"), &found)
            : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE)
        return;
    do
        if (wcscmp(found.cFileName, L".") != 0 && wcscmp(found.cFileName, L"..") != 0 &&
            orr_narrow_path(&name, found.cFileName))
            visit(user, name.text, found.dwFileAttributes & FILE_ATTRIBUTE_HIDDEN);
    while (FindNextFileW(search, &found));
    FindClose(search);
}

/* The system resolves links and junctions, and gives each name in full and in its own case, so two
 * spellings of one file give one path. Some drives cannot tell the first. */
bool orr_path_real(OrrPath *out, const char *path) {
    OrrWidePath real, spelt;
    HANDLE file = is_device(path) ? INVALID_HANDLE_VALUE : orr_open_existing(path, 0, 0);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    DWORD length = GetFinalPathNameByHandleW(file, real.text, ORR_PATH_MAX, FILE_NAME_NORMALIZED);
    CloseHandle(file);
    if (length >= ORR_PATH_MAX)
        return false;
    if (length == 0)
        real = orr_wide_path(path);
    length = GetLongPathNameW(real.text, spelt.text, ORR_PATH_MAX);
    return orr_narrow_path(out, length && length < ORR_PATH_MAX ? spelt.text : real.text);
}

/* The start of REPARSE_DATA_BUFFER, which only the headers for drivers have. */
typedef struct Reparse {
    DWORD tag;
    WORD size, reserved, target_at, target_size, shown_at, shown_size;
    wchar_t
        rest[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)]; /* A link's starts with flags. */
} Reparse;

bool orr_link_read(OrrPath *out, const char *link) {
    DWORD attributes = GetFileAttributesW(orr_wide_path(link).text), size;
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return false;
    Reparse data = {0};
    HANDLE file = orr_open_existing(link, 0, FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool ok =
        DeviceIoControl(file, FSCTL_GET_REPARSE_POINT, NULL, 0, &data, sizeof data, &size, NULL);
    CloseHandle(file);
    size_t first = data.target_at / sizeof(wchar_t) + (data.tag == IO_REPARSE_TAG_SYMLINK ? 2 : 0);
    size_t end = first + data.target_size / sizeof(wchar_t);
    if (!ok || (data.tag != IO_REPARSE_TAG_SYMLINK && data.tag != IO_REPARSE_TAG_MOUNT_POINT) ||
        end >= ORR_COUNT(data.rest))
        return false;
    wchar_t *name = data.rest + first;
    OrrPath folder, target;
    data.rest[end] = L'\0';
    if (wcsncmp(name, L"\\??\\", 4) == 0)
        name[1] = L'\\';
    orr_path_folder(&folder, link);
    return wcsncmp(name, L"\\\\?\\Volume", 10) != 0 && orr_narrow_path(&target, name) &&
           orr_path_join(out, folder.text, target.text);
}

/* Of a link itself. */
static bool describe_entry(const char *path, BY_HANDLE_FILE_INFORMATION *info,
                           FILE_BASIC_INFO *times) {
    HANDLE file = orr_open_existing(path, FILE_READ_ATTRIBUTES, FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool ok = GetFileInformationByHandle(file, info) &&
              GetFileInformationByHandleEx(file, FileBasicInfo, times, sizeof *times);
    CloseHandle(file);
    return ok;
}

uint64_t orr_path_stamp(const char *path) {
    BY_HANDLE_FILE_INFORMATION info;
    FILE_BASIC_INFO times;
    if (!describe_entry(path, &info, &times))
        return 0;
    const uint64_t parts[] = {info.dwVolumeSerialNumber,
                              info.nFileIndexHigh,
                              info.nFileIndexLow,
                              info.nFileSizeLow,
                              (uint64_t)times.LastWriteTime.QuadPart,
                              (uint64_t)times.ChangeTime.QuadPart};
    bool is_folder = info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY && !orr_file_is_link(path);
    return orr_hash_bytes(1, parts, is_folder ? 3 * sizeof *parts : sizeof parts) | 1;
}

double orr_system_age(const char *path) {
    BY_HANDLE_FILE_INFORMATION info;
    FILE_BASIC_INFO times;
    FILETIME now;
    if (!describe_entry(path, &info, &times))
        return -1;
    GetSystemTimeAsFileTime(&now);
    int64_t ticks = (int64_t)((uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) -
                    ORR_MAX(times.ChangeTime.QuadPart, times.LastWriteTime.QuadPart);
    return (double)ORR_MAX(ticks, 0) / TICKS_A_SECOND;
}

bool orr_path_program(OrrPath *out) {
    OrrWidePath path;
    DWORD length = GetModuleFileNameW(NULL, path.text, ORR_PATH_MAX);
    return length && length < ORR_PATH_MAX && orr_narrow_path(out, path.text) &&
           orr_path_real(out, out->text);
}

bool orr_system_own_file(OrrPath *out) {
    return orr_path_program(out);
}

bool orr_system_user_folder(OrrUserFolder which, OrrPath *out) {
    const wchar_t *folder = _wgetenv(which == ORR_USER_CACHE ? L"LOCALAPPDATA" : L"APPDATA");
    return folder && orr_narrow_path(out, folder) && orr_path_root_length(out->text);
}
