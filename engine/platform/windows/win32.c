#include "platform/windows/win32.h"
#include "platform/streams.h"

#include <string.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_UNC_PREFIX LONG_PREFIX L"UNC"

wchar_t *orr_wide(const char *text) {
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = orr_alloc((size_t)count + 1, sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

OrrWidePath orr_wide_path(const char *path) {
    OrrWidePath given, full, out = {L""};
    DWORD length = MultiByteToWideChar(CP_UTF8, 0, path, -1, given.text, ORR_PATH_MAX)
                       ? GetFullPathNameW(given.text, ORR_PATH_MAX, full.text, NULL)
                       : 0;
    if (length == 0 || length >= ORR_PATH_MAX)
        return out;
    bool is_share = full.text[0] == L'\\' && full.text[1] == L'\\';
    if (is_share && wcschr(L".?", full.text[2]) &&
        full.text[3] == L'\\') /* A device, such as NUL. */
        return full;
    if (length > 3 && full.text[length - 1] == L'\\' && !is_share)
        full.text[length - 1] = L'\0';
    wcscat(wcscpy(out.text, is_share ? LONG_UNC_PREFIX : LONG_PREFIX), full.text + is_share);
    return out;
}

bool orr_narrow_path(OrrPath *out, const wchar_t *path) {
    bool is_share = wcsncmp(path, LONG_UNC_PREFIX L"\\", wcslen(LONG_UNC_PREFIX) + 1) == 0;
    if (is_share || wcsncmp(path, LONG_PREFIX, wcslen(LONG_PREFIX)) == 0)
        path += wcslen(is_share ? LONG_UNC_PREFIX : LONG_PREFIX);
    OrrPath narrow = {"/"};
    if (!WideCharToMultiByte(CP_UTF8, 0, path, -1, narrow.text + is_share, ORR_PATH_MAX - 1, NULL,
                             NULL))
        return false;
    orr_path_use_slashes(narrow.text);
    if (narrow.text[0] >= 'a' && narrow.text[0] <= 'z' && narrow.text[1] == ':')
        narrow.text[0] -= 'a' - 'A';
    memcpy(out->text, narrow.text, strlen(narrow.text) + 1);
    return true;
}

HANDLE orr_open_existing(const char *path, DWORD access, DWORD flags) {
    return CreateFileW(orr_wide_path(path).text, access, ORR_SHARE_ALL, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
}

bool orr_fail_with(DWORD code, OrrError *err) {
    wchar_t words[256];
    char cause[sizeof words * 2] = "";
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, code, 0, words, ORR_COUNT(words), NULL);
    while (length && wcschr(L" .\r\n", words[length - 1]))
        length--;
    WideCharToMultiByte(CP_UTF8, 0, words, (int)length, cause, sizeof cause - 1, NULL, NULL);
    return length ? ORR_FAIL(err, ORR_ERROR_SYSTEM, "%s", cause)
                  : ORR_FAIL(err, ORR_ERROR_SYSTEM, "error %lu", code);
}

bool orr_should_retry(int *tries) {
    enum { MOST_TRIES = 25, MILLISECONDS = 20 };
    DWORD code = GetLastError();
    if ((code != ERROR_SHARING_VIOLATION && code != ERROR_LOCK_VIOLATION &&
         code != ERROR_ACCESS_DENIED) ||
        ++*tries > MOST_TRIES)
        return false;
    Sleep(MILLISECONDS);
    return true;
}

void orr_socket_error_set(OrrError *err) {
    orr_fail_with(GetLastError(), err);
}
