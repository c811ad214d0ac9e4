/* Private to platform/: the two halves of orr_program_run. */
#pragma once
#include "core/error.h"

#include <sys/types.h>

/* The child leads a process group of its own. A stream that is -1 is /dev/null. */
bool orr_posix_start(const char *const *argv, const int streams[3], pid_t *child, OrrError *err);
bool orr_posix_wait(pid_t child, const char *name, double seconds, OrrError *err);
