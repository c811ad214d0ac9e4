/* Private to platform/windows/. The engine's text is UTF-8, and the system's UTF-16. */
#pragma once
#include "platform/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#define ORR_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

typedef struct OrrWidePath {
    wchar_t text[ORR_PATH_MAX + 16];
} OrrWidePath;

wchar_t *orr_wide(const char *text); /* The caller frees it. */
/* Absolute, and with the prefix that lifts the limit on its length. Empty if it is too long. */
OrrWidePath orr_wide_path(const char *path);
/* With slashes, and with no such prefix. */
bool orr_narrow_path(OrrPath *out, const wchar_t *path);
/* Shares it with all. `flags` are added to those that let a folder be opened. */
HANDLE orr_open_existing(const char *path, DWORD access, DWORD flags);
bool orr_fail_with(DWORD code, OrrError *err); /* Always false. */
/* Virus scanners, indexers and editors hold files for a moment. After a failure that may be such,
 * this waits, and says whether to try again. */
bool orr_should_retry(int *tries);
