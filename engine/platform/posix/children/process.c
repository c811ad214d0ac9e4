#include "platform/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(*-redundant-declaration, *-non-const-global-variables) */

struct OrrProcess {
    pid_t group;
    int input;  /* A socket, since writing to a pipe that is closed would end this process. */
    int errors; /* A file, which cannot fill up as a pipe would. */
};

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

/* The child leads a process group of its own. */
static void start(OrrSpawn *spawn) {
    const int *streams = spawn->streams;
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
    spawn->cause = posix_spawn(&spawn->child, spawn->argv[0], &actions, &attributes,
                               (char *const *)spawn->argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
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

static void close_if_open(int file) {
    if (file >= 0)
        close(file);
}

static bool open_pair(int ends[2]) {
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 &&
           fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
}

OrrProcess *orr_process_start(const char *const *argv, bool is_fed, const OrrConfinement *limits,
                              OrrError *err) {
    OrrPath log_path;
    int ends[2] = {-1, -1}, errors = is_fed ? orr_posix_nameless_file() : -1;
    int log = limits && orr_path_join(&log_path, limits->folder, "log")
                  ? open(log_path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600)
                  : -1;
    OrrSpawn spawn = {argv, {-1, log, is_fed ? errors : log}, start};
    if (is_fed && (errors < 0 || !open_pair(ends)))
        spawn.cause = errno;
    spawn.streams[STDIN_FILENO] = ends[1];
    if (!spawn.cause && limits)
        orr_posix_start_confined(&spawn, limits);
    else if (!spawn.cause)
        start(&spawn);
    close_if_open(ends[1]);
    close_if_open(log);
    OrrProcess *process = orr_alloc(1, sizeof *process);
    *process = (OrrProcess){spawn.child, ends[0], errors};
    if (!spawn.cause)
        return process;
    orr_error_set(err, ORR_ERROR_SYSTEM, "cannot start '%s': %s", argv[0], strerror(spawn.cause));
    orr_process_free(process, NULL);
    return NULL;
}

ptrdiff_t orr_process_feed(OrrProcess *process, const void *data, size_t size) {
    ssize_t count = send(process->input, data, size, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count >= 0 || errno != EAGAIN)
        return count;
    poll(&(struct pollfd){.fd = process->input, .events = POLLOUT}, 1, 100);
    return 0;
}

void orr_process_end_input(OrrProcess *process) {
    close_if_open(process->input);
    process->input = -1;
}

bool orr_process_has_ended(OrrProcess *process, bool *has_succeeded) {
    int status = 0;
    bool has_ended = waitpid(process->group, &status, WNOHANG) != 0;
    *has_succeeded = status == 0;
    return has_ended;
}

double orr_process_seconds(const OrrProcess *process) {
    return orr_posix_group_seconds(process->group);
}

void orr_process_kill(OrrProcess *process) {
    kill(-process->group, SIGKILL);
    waitpid(process->group, NULL, 0);
}

void orr_process_free(OrrProcess *process, OrrText *words) {
    char said[4096];
    ssize_t length = words ? pread(process->errors, said, sizeof said, 0) : 0;
    if (length > 0)
        orr_text_add(words, said, (size_t)length);
    close_if_open(process->input);
    close_if_open(process->errors);
    free(process);
}

void orr_argument_erase(char *argument) {
    memset(argument, 0, strlen(argument));
}

void orr_environment_remove(const char *name) {
    unsetenv(name);
}

void orr_environment_set(const char *name, const char *value) {
    setenv(name, value, true);
}
