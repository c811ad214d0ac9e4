/* Ctrl+C, `kill`, the closing of the terminal, and the going of whatever read standard output, for
 * a program that wants to finish tidily. A second Ctrl+C or `kill` ends it at once. */
#pragma once
#include "core/base.h"

void orr_interrupt_catch(void);
bool orr_interrupt_is_pending(void);
/* Makes a write beyond `ulimit -f` fail as on a full disk, rather than end the program. */
void orr_interrupt_ignore_file_limit(void);
