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

/* Returns 0 or an errno. The child leads a process group of its own. */
static int start(const char *const *argv, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    int cause = posix_spawn(child, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

bool orr_program_run(const char *const *argv, double seconds, OrrError *err) {
    pid_t child;
    int cause = start(argv, &child);
    if (cause)
        return ORR_FAIL(err, ORR_ERROR_SYSTEM, "cannot start '%s': %s", argv[0], strerror(cause));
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
