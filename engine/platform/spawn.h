/* Private to platform/. What posix/children/process.c needs that differs between such systems. */
#pragma once
#include "platform/system.h"

#include <sys/types.h>

typedef struct OrrSpawn {
    const char *const *argv;
    int streams[3]; /* -1 is /dev/null. */
    void (*start)(struct OrrSpawn *spawn);
    pid_t child;
    int cause; /* Of a failure, as errno. */
} OrrSpawn;

void orr_posix_start_confined(OrrSpawn *spawn, const OrrConfinement *limits);
double orr_posix_group_seconds(pid_t group);
int orr_posix_nameless_file(void); /* No child inherits it. -1 on failure. */
