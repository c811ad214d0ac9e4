#include "platform/process.h"
#include "platform/clock.h"
#include "platform/interrupt.h"
#include "platform/posix/children.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool orr_program_find(const char *name, OrrPath *out) {
    for (const char *at = getenv("PATH"); at && *at; at += strspn(at, ":")) {
        int length = (int)strcspn(at, ":");
        if (at[0] == '/' &&
            snprintf(out->text, sizeof out->text, "%.*s/%s", length, at, name) < ORR_PATH_MAX &&
            orr_file_kind(out->text) == ORR_FILE_REGULAR && access(out->text, X_OK) == 0)
            return true;
        at += length;
    }
    return false;
}

bool orr_posix_start(const char *const *argv, const int streams[3], pid_t *child, OrrError *err) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (streams[stream] < 0)
            posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    }
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int cause = posix_spawn(child, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return !cause ||
           ORR_FAIL(err, ORR_ERROR_SYSTEM, "cannot start '%s': %s", argv[0], strerror(cause));
}

static void *reap(void *child) {
    waitpid((pid_t)(intptr_t)child, NULL, 0);
    return NULL;
}

bool orr_program_launch(const char *const *argv, OrrError *err) {
    pid_t child;
    pthread_t reaper;
    int cause = posix_spawnp(&child, argv[0], NULL, NULL, (char *const *)argv, environ);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    if (!cause && pthread_create(&reaper, NULL, reap, (void *)(intptr_t)child) == 0)
        pthread_detach(reaper);
    return !cause ||
           ORR_FAIL(err, ORR_ERROR_SYSTEM, "cannot start '%s': %s", argv[0], strerror(cause));
}

/* The processor time of one process, from its /proc/ID/stat, or 0 if it is not in `group`. */
static long long ticks_in_group(const char *path, pid_t group) {
    enum { FIRST_NUMBER = 4, GROUP = 5, USER_TIME = 14, LAST_TIME = 17 }; /* Fields, in proc(5). */
    char line[512] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    char *at = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    if (!at || strlen(at) < strlen(") R"))
        return 0;
    at += strlen(") R");
    long long ticks = 0;
    for (int field = FIRST_NUMBER; field <= LAST_TIME; field++) {
        long long number = strtoll(at, &at, 10);
        if (field == GROUP && number != group)
            return 0;
        ticks += field >= USER_TIME ? number : 0;
    }
    return ticks;
}

/* It counts the whole group, since the program may be a script that runs the real one. */
static double processor_seconds(pid_t group) {
    glob_t found = {0};
    long long ticks = 0;
    glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        ticks += ticks_in_group(found.gl_pathv[i], group);
    globfree(&found);
    return (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

/* Tells a program that hangs from one that is slow, once the user has asked to stop. */
typedef struct Watchdog {
    pid_t group;
    double next_check; /* 0 before the interrupt. */
    double used;       /* The group's processor time at the last check. */
    bool has_stalled;
} Watchdog;

static bool has_stalled(Watchdog *dog) {
    const double least_work = 0.05; /* Seconds. A program that only waits still wakes at times. */
    if (!dog->has_stalled && orr_interrupt_is_pending() && orr_clock_now() >= dog->next_check) {
        double used = processor_seconds(dog->group);
        dog->has_stalled = dog->next_check > 0 && fabs(used - dog->used) < least_work;
        dog->used = used;
        dog->next_check = orr_clock_now() + ORR_STALL_SECONDS;
    }
    return dog->has_stalled;
}

static OrrChildEnd wait_for_end(Watchdog *dog, double seconds) {
    int status = 0;
    for (double began = orr_clock_now(); waitpid(dog->group, &status, WNOHANG) == 0;) {
        double taken = orr_clock_now() - began;
        if (taken > seconds || has_stalled(dog)) {
            kill(-dog->group, SIGKILL);
            waitpid(dog->group, NULL, 0);
            return ORR_CHILD_KILLED;
        }
        orr_clock_sleep(ORR_CLAMP(taken / 100, 0.0001, 0.005));
    }
    return status == 0 ? ORR_CHILD_SUCCEEDED : ORR_CHILD_FAILED;
}

bool orr_posix_wait(pid_t child, const char *name, double seconds, OrrError *err) {
    double began = orr_clock_now();
    OrrChildEnd end = wait_for_end(&(Watchdog){child}, seconds);
    if (end == ORR_CHILD_KILLED)
        return ORR_FAIL(err, ORR_ERROR_TIMEOUT, "'%s' was stopped after %.0f s", name,
                        orr_clock_now() - began);
    return end == ORR_CHILD_SUCCEEDED || ORR_FAIL(err, ORR_ERROR_SYSTEM, "'%s' failed", name);
}

bool orr_program_run(const char *const *argv, double seconds, OrrError *err) {
    pid_t child;
    return orr_posix_start(argv, (const int[]){-1, -1, -1}, &child, err) &&
           orr_posix_wait(child, argv[0], seconds, err);
}

struct OrrChild {
    Watchdog dog;
    int input;  /* A socket, since writing to a pipe that is closed would end this process. */
    int errors; /* A file in memory, which can neither fill up nor need a disk that has. */
};

OrrChild *orr_child_start(const char *const *argv, OrrError *err) {
    int ends[2] = {-1, -1}, errors = memfd_create("errors", MFD_CLOEXEC);
    OrrChild *child = NULL;
    pid_t id;
    if (errors < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        orr_error_set(err, ORR_ERROR_SYSTEM, "cannot start '%s': %s", argv[0], strerror(errno));
    } else if (orr_posix_start(argv, (const int[]){ends[1], -1, errors}, &id, err)) {
        child = orr_alloc(1, sizeof *child);
        *child = (OrrChild){{.group = id}, ends[0], errors};
        ends[0] = errors = -1;
    }
    const int unwanted[] = {ends[0], ends[1], errors};
    for (size_t i = 0; i < ORR_COUNT(unwanted); i++)
        if (unwanted[i] >= 0)
            close(unwanted[i]);
    return child;
}

bool orr_child_write(OrrChild *child, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count =
            send(child->input, (const char *)data + done, size - done, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count < 0 && (errno != EAGAIN || has_stalled(&child->dog)))
            return false;
        if (count < 0)
            poll(&(struct pollfd){.fd = child->input, .events = POLLOUT}, 1, 100);
        done += (size_t)ORR_MAX(count, 0);
    }
    return true;
}

OrrChildEnd orr_child_finish(OrrChild *child, OrrText *words) {
    char said[4096];
    close(child->input);
    OrrChildEnd end = wait_for_end(&child->dog, INFINITY);
    ssize_t length = pread(child->errors, said, sizeof said, 0);
    if (length > 0)
        orr_text_add(words, said, (size_t)length);
    close(child->errors);
    free(child);
    return end;
}

bool orr_temporary_folder_create(OrrPath *out, OrrError *err) {
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/')
        parent = "/tmp";
    errno = ENAMETOOLONG;
    return (orr_path_join(out, parent, "orrery-XXXXXX") && mkdtemp(out->text) &&
            orr_path_real(out, out->text)) ||
           ORR_FAIL(err, ORR_ERROR_SYSTEM, "cannot make a folder in '%s': %s", parent,
                    strerror(errno));
}

static int remove_entry(const char *path, ORR_UNUSED const struct stat *info, ORR_UNUSED int kind,
                        ORR_UNUSED struct FTW *walk) {
    remove(path);
    return 0;
}

void orr_temporary_folder_remove(const OrrPath *folder) {
    nftw(folder->text, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void orr_environment_remove(const char *name) {
    unsetenv(name);
}

void orr_environment_set(const char *name, const char *value) {
    setenv(name, value, true);
}
