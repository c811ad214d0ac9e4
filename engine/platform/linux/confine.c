/* Confines a program with Landlock, where the kernel has that, and with resource limits. */
#include "platform/spawn.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    READING = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    WRITING = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_MAKE_REG |
              LANDLOCK_ACCESS_FS_REMOVE_FILE,
};

typedef struct Launch {
    OrrSpawn *spawn;
    const char *folder;
} Launch;

static void allow(int rules, const char *path, uint64_t access) {
    struct landlock_path_beneath_attr rule = {access, open(path, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0)
        return;
    syscall(SYS_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

/* A program that is installed elsewhere has its libraries beside it, or beside its folder. */
static void allow_program(int rules, const char *program) {
    OrrPath path, folder;
    if (!orr_path_real(&path, program))
        return;
    allow(rules, path.text, LANDLOCK_ACCESS_FS_READ_FILE);
    orr_path_folder(&folder, path.text);
    if (orr_path_join(&path, folder.text, "../lib"))
        allow(rules, path.text, READING);
}

static void restrict_thread(const Launch *launch) {
    static const char *const system[] = {"/usr", "/lib", "/lib64", "/bin", "/nix/store"};
    struct landlock_ruleset_attr handled = {.handled_access_fs = READING | WRITING};
    int rules = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    if (rules < 0)
        return;
    OrrPath temporary;
    orr_path_folder(&temporary, launch->folder);
    for (size_t i = 0; i < ORR_COUNT(system); i++)
        allow(rules, system[i], READING);
    allow(rules, "/etc/ld.so.cache", LANDLOCK_ACCESS_FS_READ_FILE);
    allow(rules, "/dev/null", LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE);
    allow(rules, temporary.text, WRITING);
    allow(rules, launch->folder, READING);
    allow_program(rules, launch->spawn->argv[0]);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    syscall(SYS_landlock_restrict_self, rules, 0);
    close(rules);
}

/* Landlock binds one thread and what it starts, so the engine's own threads stay free. */
static void *start(void *user) {
    Launch *launch = user;
    restrict_thread(launch);
    launch->spawn->start(launch->spawn);
    return NULL;
}

void orr_posix_start_confined(OrrSpawn *spawn, const OrrConfinement *limits) {
    pthread_t thread;
    int cause = pthread_create(&thread, NULL, start, &(Launch){spawn, limits->folder});
    if (cause)
        spawn->cause = cause;
    else
        pthread_join(thread, NULL);
    if (spawn->cause)
        return;
    prlimit(spawn->child, RLIMIT_DATA, &(struct rlimit){limits->memory, limits->memory}, NULL);
    prlimit(spawn->child, RLIMIT_FSIZE, &(struct rlimit){limits->file_size, limits->file_size},
            NULL);
    prlimit(spawn->child, RLIMIT_CORE, &(struct rlimit){0}, NULL);
}
