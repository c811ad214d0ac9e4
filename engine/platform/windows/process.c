/* Other programs. Each is in a job, which holds whatever it starts, and ends with this process.
 * Only .exe files are run, since the system would hand a batch file's arguments to a shell. */
#include "platform/windows/win32.h"

#include <psapi.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

struct OrrProcess {
    HANDLE job, process, input, errors;
    OVERLAPPED writing;
    bool is_writing;
};

bool orr_program_find(const char *name, OrrPath *out) {
    const wchar_t *variable = _wgetenv(L"PATH");
    for (const wchar_t *at = variable; at && *at; at += wcsspn(at, L";")) {
        OrrWidePath wide = {L""};
        OrrPath folder;
        size_t length = wcscspn(at, L";");
        wcsncat(wide.text, at, ORR_MIN(length, ORR_PATH_MAX));
        at += length;
        if (orr_narrow_path(&folder, wide.text) && orr_path_root_length(folder.text) &&
            snprintf(out->text, sizeof out->text, "%s/%s%s", folder.text, name,
                     orr_ends_with_any_case(name, ".exe") ? "" : ".exe") < ORR_PATH_MAX &&
            orr_file_kind(out->text) == ORR_FILE_REGULAR)
            return true;
    }
    return false;
}

/* As the C library splits it again: backslashes are doubled before a quote. */
static wchar_t *command_line(const char *const *argv) {
    OrrText line = {0};
    for (; *argv; argv++) {
        orr_text_put(&line, line.length ? " \"" : "\"");
        for (const char *at = *argv; *at; at++) {
            char after = at[strspn(at, "\\")];
            if (after == '"' || after == '\0')
                orr_text_put(&line, "\\");
            orr_text_add(&line, at, 1);
        }
        orr_text_put(&line, "\"");
    }
    wchar_t *wide = orr_wide(line.data);
    orr_text_free(&line);
    return wide;
}

static void close_if_open(HANDLE handle) {
    if (handle && handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
}

static HANDLE open_for_child(const wchar_t *name, DWORD access, DWORD creation, DWORD flags) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(name, access, ORR_SHARE_ALL, &inherited, creation, flags, NULL);
}

/* Returns the child's end. Only a named pipe can be written to without waiting. */
static HANDLE open_pipe(OrrProcess *process) {
    wchar_t name[96];
    swprintf(name, ORR_COUNT(name), L"\\\\.\\pipe\\orrery-%lu-%llx", GetCurrentProcessId(),
             (unsigned long long)(uintptr_t)process);
    process->input = CreateNamedPipeW(
        name, PIPE_ACCESS_OUTBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_REJECT_REMOTE_CLIENTS, 1, ORR_MB, 0, 0, NULL);
    process->writing.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    return process->input == INVALID_HANDLE_VALUE
               ? process->input
               : open_for_child(name, GENERIC_READ, OPEN_EXISTING, 0);
}

static HANDLE open_nameless_file(void) {
    wchar_t folder[MAX_PATH + 1], name[MAX_PATH + 1];
    return GetTempPathW(ORR_COUNT(folder), folder) && GetTempFileNameW(folder, L"orr", 0, name)
               ? open_for_child(name, GENERIC_READ | GENERIC_WRITE, CREATE_ALWAYS,
                                FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE)
               : INVALID_HANDLE_VALUE;
}

static bool create_job(OrrProcess *process, const OrrConfinement *limits) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job = {.BasicLimitInformation.LimitFlags =
                                                    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
                                                    (limits ? JOB_OBJECT_LIMIT_JOB_MEMORY : 0),
                                                .JobMemoryLimit = limits ? limits->memory : 0};
    return (process->job = CreateJobObjectW(NULL, NULL)) &&
           SetInformationJobObject(process->job, JobObjectExtendedLimitInformation, &job,
                                   sizeof job);
}

/* It inherits the streams alone. Returns the system's code, which is 0 for success. */
static DWORD create_process(const char *const *argv, HANDLE streams[3], DWORD flags,
                            PROCESS_INFORMATION *out) {
    _Alignas(void *) char room[256];
    STARTUPINFOEXW startup = {{.cb = sizeof startup}, (LPPROC_THREAD_ATTRIBUTE_LIST)room};
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &(SIZE_T){sizeof room}))
        return GetLastError();
    if (streams) {
        startup.StartupInfo = (STARTUPINFOW){.cb = sizeof startup,
                                             .dwFlags = STARTF_USESTDHANDLES,
                                             .hStdInput = streams[0],
                                             .hStdOutput = streams[1],
                                             .hStdError = streams[2]};
        UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  streams, (streams[2] == streams[1] ? 2 : 3) * sizeof *streams,
                                  NULL, NULL);
    }
    wchar_t *line = command_line(argv), *program = orr_wide(argv[0]);
    DWORD code = !orr_ends_with_any_case(argv[0], ".exe") ? ERROR_BAD_EXE_FORMAT
                 : CreateProcessW(program, line, NULL, NULL, streams != NULL,
                                  flags | EXTENDED_STARTUPINFO_PRESENT, NULL, NULL,
                                  &startup.StartupInfo, out)
                     ? 0
                     : GetLastError();
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    free(line);
    free(program);
    return code;
}

static bool cannot_start(const char *program, DWORD code, OrrError *err) {
    orr_fail_with(code, err);
    return ORR_FAIL_IN(err, "cannot start '%s'", program);
}

OrrProcess *orr_process_start(const char *const *argv, bool is_fed, const OrrConfinement *limits,
                              OrrError *err) {
    OrrProcess *process = orr_alloc(1, sizeof *process);
    PROCESS_INFORMATION made = {0};
    OrrPath log = {"NUL"};
    if (limits)
        orr_path_join(&log, limits->folder, "log");
    HANDLE streams[] = {
        is_fed ? open_pipe(process) : open_for_child(L"NUL", GENERIC_READ, OPEN_EXISTING, 0),
        open_for_child(orr_wide_path(log.text).text, GENERIC_WRITE, OPEN_ALWAYS, 0), NULL};
    streams[2] = is_fed ? (process->errors = open_nameless_file()) : streams[1];
    bool is_ready = streams[0] != INVALID_HANDLE_VALUE && streams[1] != INVALID_HANDLE_VALUE &&
                    streams[2] != INVALID_HANDLE_VALUE && create_job(process, limits);
    DWORD code =
        is_ready
            ? create_process(argv, streams,
                             CREATE_SUSPENDED | DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP, &made)
            : ERROR_OPEN_FAILED;
    close_if_open(streams[0]);
    close_if_open(streams[1]);
    if (code) {
        cannot_start(argv[0], code, err);
        orr_process_free(process, NULL);
        return NULL;
    }
    AssignProcessToJobObject(process->job, process->process = made.hProcess);
    ResumeThread(made.hThread);
    CloseHandle(made.hThread);
    return process;
}

bool orr_program_launch(const char *const *argv, OrrError *err) {
    enum { MOST_WORDS = 64 };
    const char *words[MOST_WORDS + 1] = {0};
    PROCESS_INFORMATION made = {0};
    OrrPath program;
    for (size_t i = 0; i < MOST_WORDS && argv[i]; i++)
        words[i] = argv[i];
    if (orr_program_find(argv[0], &program))
        words[0] = program.text;
    DWORD code = create_process(words, NULL, 0, &made);
    close_if_open(made.hProcess);
    close_if_open(made.hThread);
    return !code || cannot_start(argv[0], code, err);
}

/* A write that has not ended is left pending, and the caller comes back with the same data. */
ptrdiff_t orr_process_feed(OrrProcess *process, const void *data, size_t size) {
    enum { MILLISECONDS = 100 };
    DWORD count;
    if (!process->is_writing &&
        !WriteFile(process->input, data, (DWORD)ORR_MIN(size, ORR_MB), NULL, &process->writing) &&
        GetLastError() != ERROR_IO_PENDING)
        return -1;
    if ((process->is_writing =
             WaitForSingleObject(process->writing.hEvent, MILLISECONDS) == WAIT_TIMEOUT))
        return 0;
    return GetOverlappedResult(process->input, &process->writing, &count, FALSE) ? (ptrdiff_t)count
                                                                                 : -1;
}

void orr_process_end_input(OrrProcess *process) {
    if (process->is_writing && CancelIo(process->input))
        GetOverlappedResult(process->input, &process->writing, &(DWORD){0}, TRUE);
    close_if_open(process->input);
    process->input = NULL;
    process->is_writing = false;
}

bool orr_process_has_ended(OrrProcess *process, bool *has_succeeded) {
    DWORD status = 1;
    bool has_ended = WaitForSingleObject(process->process, 0) != WAIT_TIMEOUT;
    *has_succeeded = GetExitCodeProcess(process->process, &status) && status == 0;
    return has_ended;
}

double orr_process_seconds(const OrrProcess *process) {
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION used = {0};
    QueryInformationJobObject(process->job, JobObjectBasicAccountingInformation, &used, sizeof used,
                              NULL);
    return (double)(used.TotalUserTime.QuadPart + used.TotalKernelTime.QuadPart) / 1e7;
}

void orr_process_kill(OrrProcess *process) {
    TerminateJobObject(process->job, 1);
    TerminateProcess(process->process, 1);
    WaitForSingleObject(process->process, INFINITE);
}

void orr_process_free(OrrProcess *process, OrrText *words) {
    char said[4096];
    DWORD length;
    if (words && ReadFile(process->errors, said, sizeof said, &length, &(OVERLAPPED){0}))
        orr_text_add(words, said, length);
    orr_process_end_input(process);
    const HANDLE handles[] = {process->job, process->process, process->errors,
                              process->writing.hEvent};
    for (size_t i = 0; i < ORR_COUNT(handles); i++)
        close_if_open(handles[i]);
    free(process);
}

size_t orr_own_memory(void) {
    PROCESS_MEMORY_COUNTERS used = {0};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &used, sizeof used);
    return used.WorkingSetSize;
}

/* Others read the system's own copy of the line, in which it may be quoted. So all of that goes. */
void orr_argument_erase(char *argument) {
    wmemset(GetCommandLineW(), L' ', wcslen(GetCommandLineW()));
    memset(argument, 0, strlen(argument));
}

void orr_environment_remove(const char *name) {
    orr_environment_set(name, "");
}

void orr_environment_set(const char *name, const char *value) {
    wchar_t *wide_name = orr_wide(name), *wide_value = orr_wide(value);
    _wputenv_s(wide_name, wide_value);
    free(wide_name);
    free(wide_value);
}
