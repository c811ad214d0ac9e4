/* The standard streams, and Ctrl+C. */
#include "platform/interrupt.h"
#include "platform/line_reader.h"
#include "platform/streams.h"
#include "platform/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { STREAM_COUNT = 3, PIECE = 4096 };

/* These belong to the process. */
/* NOLINTBEGIN(*-avoid-non-const-global-variables) */
static atomic_bool is_interrupted;
static bool catches_interrupts, has_nowhere_to_print;
static UINT code_page_before;
static struct {
    HANDLE thread, is_full, is_taken;
    char bytes[4 * PIECE];
    size_t size, start; /* A size of 0 is the end. */
} input;
/* NOLINTEND(*-avoid-non-const-global-variables) */

static HANDLE handle_of(int stream) {
    return (HANDLE)_get_osfhandle(stream);
}

static bool is_console(HANDLE handle) {
    return GetConsoleMode(handle, &(DWORD){0});
}

static void restore_code_page(void) {
    SetConsoleOutputCP(code_page_before);
}

/* An exported game has no console of its own, but may have been started in one. */
void orr_streams_guard(void) {
    FILE *const files[STREAM_COUNT] = {stdin, stdout, stderr};
    for (int i = 0; i < STREAM_COUNT; i++) {
        if (_fileno(files[i]) < 0 ||
            GetFileType(handle_of(_fileno(files[i]))) == FILE_TYPE_UNKNOWN) {
            bool has_console =
                i > 0 && (GetConsoleOutputCP() || AttachConsole(ATTACH_PARENT_PROCESS));
            has_nowhere_to_print = !has_console && files[i] == stderr;
            freopen(has_console ? "CONOUT$" : "NUL", i ? "w" : "r", files[i]);
        }
        _setmode(_fileno(files[i]), _O_BINARY);
        if (i && is_console(handle_of(_fileno(files[i])))) /* Or a letter arrives byte by byte. */
            setvbuf(files[i], NULL, _IOFBF, PIECE);
    }
    DWORD mode;
    if (GetConsoleMode(handle_of(_fileno(stderr)), &mode))
        SetConsoleMode(handle_of(_fileno(stderr)), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    if ((code_page_before = GetConsoleOutputCP()) && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); /* Decoders inherit it. */
}

bool orr_streams_check_output(OrrError *err) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           ORR_FAIL(err, ORR_ERROR_SYSTEM, "%s",
                    GetFileType(handle_of(_fileno(stdout))) == FILE_TYPE_PIPE
                        ? ""
                        : "cannot write to standard output: it is full or closed");
}

int orr_streams_find(const char *path, bool *is_writable) {
    BY_HANDLE_FILE_INFORMATION wanted, held;
    HANDLE file = orr_file_kind(path) == ORR_FILE_REGULAR ? orr_open_existing(path, 0, 0)
                                                          : INVALID_HANDLE_VALUE;
    int found = -1;
    for (int stream = 0; file != INVALID_HANDLE_VALUE && stream < STREAM_COUNT && found < 1;
         stream++)
        if (GetFileType(handle_of(stream)) == FILE_TYPE_DISK &&
            GetFileInformationByHandle(file, &wanted) &&
            GetFileInformationByHandle(handle_of(stream), &held) &&
            held.dwVolumeSerialNumber == wanted.dwVolumeSerialNumber &&
            held.nFileIndexHigh == wanted.nFileIndexHigh &&
            held.nFileIndexLow == wanted.nFileIndexLow)
            found = stream;
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    *is_writable = found > 0;
    return found;
}

int orr_streams_mute_errors(void) {
    int kept = _dup(_fileno(stderr)), nowhere = _open("NUL", _O_WRONLY | _O_BINARY);
    if (kept >= 0 && nowhere >= 0)
        _dup2(nowhere, _fileno(stderr));
    if (nowhere >= 0)
        _close(nowhere);
    return kept;
}

void orr_streams_unmute_errors(int muted) {
    if (muted < 0)
        return;
    fflush(stderr);
    _dup2(muted, _fileno(stderr));
    _close(muted);
}

void orr_streams_alert(const char *message) {
    wchar_t *wide = orr_wide(message);
    if (has_nowhere_to_print)
        MessageBoxW(NULL, wide, NULL, MB_ICONERROR);
    free(wide);
}

bool orr_errors_go_to_terminal(void) {
    return is_console(handle_of(_fileno(stderr)));
}

static size_t read_piece(HANDLE from) {
    wchar_t wide[PIECE];
    DWORD count = 0;
    if (!is_console(from))
        return ReadFile(from, input.bytes, sizeof input.bytes, &count, NULL) ? count : 0;
    if (!ReadConsoleW(from, wide, PIECE, &count, NULL) || !count ||
        wide[0] == L'\x1A') /* Ctrl+Z. */
        return 0;
    return (size_t)WideCharToMultiByte(CP_UTF8, 0, wide, (int)count, input.bytes,
                                       sizeof input.bytes, NULL, NULL);
}

/* Neither a console nor a pipe can be waited on for a line, so a thread reads ahead. */
static DWORD WINAPI read_ahead(void *from) {
    do {
        input.size = read_piece(from);
        input.start = 0;
        SetEvent(input.is_full);
    } while (WaitForSingleObject(input.is_taken, INFINITE) == WAIT_OBJECT_0);
    return 0;
}

bool orr_system_wait_for_input(int milliseconds) {
    enum { FIRST_WAIT = 50 }; /* For what was there from the start. */
    if (!input.thread) {
        input.is_full = CreateEventW(NULL, TRUE, FALSE, NULL);
        input.is_taken = CreateEventW(NULL, FALSE, FALSE, NULL);
        input.thread = CreateThread(NULL, 0, read_ahead, handle_of(_fileno(stdin)), 0, NULL);
        milliseconds = ORR_MAX(milliseconds, FIRST_WAIT);
    }
    return WaitForSingleObject(input.is_full, (DWORD)milliseconds) == WAIT_OBJECT_0;
}

ptrdiff_t orr_system_read_input(char *bytes, size_t size) {
    size = ORR_MIN(size, input.size - input.start);
    memcpy(bytes, input.bytes + input.start, size);
    if (size && (input.start += size) == input.size) {
        ResetEvent(input.is_full);
        SetEvent(input.is_taken);
    }
    return (ptrdiff_t)size;
}

/* When the console closes, the process ends as soon as this returns. */
static BOOL WINAPI note(DWORD event) {
    bool is_first = !atomic_exchange(&is_interrupted, true);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return is_first;
}

void orr_interrupt_catch(void) {
    if (!catches_interrupts)
        catches_interrupts = SetConsoleCtrlHandler(note, TRUE);
}

bool orr_interrupt_is_pending(void) {
    return is_interrupted || (catches_interrupts && ferror(stdout));
}

void orr_interrupt_ignore_file_limit(void) {
}
