#include "platform/process.h"
#include "platform/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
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

/* The child leads a process group of its own. A stream that is -1 is /dev/null. */
static bool start(const char *const *argv, const int streams[3], pid_t *child, OrrError *err) {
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

bool orr_program_run(const char *const *argv, double seconds, OrrError *err) {
    pid_t child;
    if (!start(argv, (const int[]){-1, -1, -1}, &child, err))
        return false;
    for (double deadline = orr_clock_now() + seconds; waitpid(child, NULL, WNOHANG) == 0;) {
        if (orr_clock_now() > deadline) {
            kill(-child, SIGKILL);
            waitpid(child, NULL, 0);
            return ORR_FAIL(err, ORR_ERROR_TIMEOUT, "'%s' was stopped after %g s", argv[0],
                            seconds);
        }
        orr_clock_sleep(0.01);
    }
    return true;
}

struct OrrChild {
    pid_t id;
    int input;  /* A socket, since writing to a pipe that is closed would end this process. */
    int errors; /* A file in memory, which can neither fill up nor need a disk that has. */
};

OrrChild *orr_child_start(const char *const *argv, OrrError *err) {
    int ends[2] = {-1, -1}, errors = memfd_create("errors", MFD_CLOEXEC);
    OrrChild *child = NULL;
    pid_t id;
    if (errors < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        orr_error_set(err, ORR_ERROR_SYSTEM, "cannot start '%s': %s", argv[0], strerror(errno));
    } else if (start(argv, (const int[]){ends[1], -1, errors}, &id, err)) {
        child = orr_alloc(1, sizeof *child);
        *child = (OrrChild){id, ends[0], errors};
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
        ssize_t count = send(child->input, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += (size_t)ORR_MAX(count, 0);
    }
    return true;
}

bool orr_child_finish(OrrChild *child, OrrText *words) {
    int status = 0;
    char said[4096];
    close(child->input);
    while (waitpid(child->id, &status, 0) < 0 && errno == EINTR) {
    }
    ssize_t length = pread(child->errors, said, sizeof said, 0);
    if (length > 0)
        orr_text_add(words, said, (size_t)length);
    close(child->errors);
    free(child);
    return status == 0;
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
