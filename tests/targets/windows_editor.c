/* Does to a file what programs do on Windows, for tests/scenes/program/test_windows.py.
 * usage: windows_editor lock|replace|short FILE [TEXT] */
#include <windows.h>

#include <stdio.h>
#include <string.h>

static HANDLE create(const char *path) {
    return CreateFileA(path, GENERIC_WRITE, 0, NULL, CREATE_ALWAYS, 0, NULL);
}

static BOOL put(HANDLE file, const char *text, size_t length) {
    return WriteFile(file, text, (DWORD)length, &(DWORD){0}, NULL);
}

int main(int argc, char **argv) {
    char name[MAX_PATH];
    if (argc == 3 && strcmp(argv[1], "short") == 0)
        return !GetShortPathNameA(argv[2], name, sizeof name) || puts(name) < 0;
    if (argc != 4)
        return 2;
    size_t length = strlen(argv[3]), half = length / 2;
    HANDLE file = create(strcmp(argv[1], "lock") == 0 ? argv[2] : "new.tmp");
    BOOL ok = put(file, argv[3], half);
    Sleep(700);
    ok = ok && put(file, argv[3] + half, length - half) && CloseHandle(file);
    return !ok || (strcmp(argv[1], "replace") == 0 &&
                   !ReplaceFileA(argv[2], "new.tmp", "old.tmp", 0, NULL, NULL));
}
