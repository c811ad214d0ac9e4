/* Pages of memory, cores, time, locales and libraries. */
#include "core/system.h"
#include "core/c_locale.h"
#include "platform/clock.h"
#include "platform/library.h"
#include "platform/windows/win32.h"

#include <stdlib.h>
#include <time.h>

#define HIGH_RESOLUTION_TIMER 2 /* Windows 10 has it from version 1803 on. */

void *orr_pages_reserve(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS);
}

bool orr_pages_commit(void *start, size_t size) {
    return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE);
}

void orr_pages_discard(void *start, size_t size) {
    if (size && VirtualFree(start, size, MEM_DECOMMIT))
        orr_pages_commit(start, size);
}

void orr_pages_prefer_huge(ORR_UNUSED void *start, ORR_UNUSED size_t size) {
}

void orr_pages_release(void *start, ORR_UNUSED size_t size) {
    VirtualFree(start, 0, MEM_RELEASE);
}

size_t orr_address_space_limit(void) {
    return SIZE_MAX;
}

int orr_core_count(void) {
    DWORD_PTR own, all;
    return GetProcessAffinityMask(GetCurrentProcess(), &own, &all) && own
               ? __builtin_popcountll(own)
               : 1;
}

double orr_clock_now(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

/* Sleep alone would take 16 ms at least. */
void orr_clock_sleep(double seconds) {
    if (seconds <= 0)
        return;
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION_TIMER, TIMER_ALL_ACCESS);
    if (timer &&
        SetWaitableTimer(timer, &(LARGE_INTEGER){.QuadPart = -(LONGLONG)(seconds * 1e7) - 1}, 0,
                         NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep((DWORD)(seconds * 1000 + 0.999));
    if (timer)
        CloseHandle(timer);
}

void orr_clock_stamp(char out[32]) {
    strftime(out, 32, "%Y%m%d-%H%M%S", localtime(&(time_t){time(NULL)}));
}

/* The engine is in no host here, so nothing changes the "C" locale that a program starts with. */
OrrLocaleScope orr_locale_use_c(void) {
    return (OrrLocaleScope){0};
}

OrrLocaleScope orr_locale_use_host(void) {
    return (OrrLocaleScope){0};
}

void orr_locale_restore(ORR_UNUSED const OrrLocaleScope *scope) {
}

/* A bare name is looked for among the system's own alone, and never on PATH. */
OrrLibrary *orr_library_load(const char *name, OrrError *err) {
    wchar_t *bare = orr_wide(name);
    bool is_path = orr_path_root_length(name);
    HMODULE library = LoadLibraryExW(is_path ? orr_wide_path(name).text : bare, NULL,
                                     LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (!library) {
        orr_fail_with(GetLastError(), err);
        orr_error_prefix(err, "%s", name);
    }
    free(bare);
    return (OrrLibrary *)library;
}

OrrLibrary *orr_library_if_loaded(const char *name) {
    return (OrrLibrary *)GetModuleHandleA(name);
}

OrrLibraryFunction orr_library_function(OrrLibrary *library, const char *name) {
    return (OrrLibraryFunction)GetProcAddress((HMODULE)library, name);
}

/* A package for Windows already has them all among its plugins. */
void orr_libraries_list(ORR_UNUSED void (*visit)(void *user, const char *name, const char *path),
                        ORR_UNUSED void *user) {
}

bool orr_library_find_licence(ORR_UNUSED const char *path, ORR_UNUSED OrrPath *out) {
    return false;
}

void orr_system_without_signals(void (*start)(void *user), void *user) {
    start(user);
}
