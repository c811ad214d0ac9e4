/* Ctrl+C and `kill`, for a program that wants to finish tidily. A second one ends it at once. */
#pragma once
#include "core/base.h"

void orr_interrupt_catch(void);
bool orr_interrupt_is_pending(void);
/* Makes a write beyond `ulimit -f` fail as on a full disk, rather than end the program. */
void orr_interrupt_ignore_file_limit(void);
