/* Ctrl+C, `kill` and the closing of the terminal, for a program that wants to finish tidily. A
 * second Ctrl+C or `kill` ends it at once. */
#pragma once
#include "core/base.h"

void orr_interrupt_catch(void);
/* Counts it as one too when whatever read standard output has gone, as `head` does. */
void orr_interrupt_catch_closed_output(void);
bool orr_interrupt_is_pending(void);
/* Makes a write beyond `ulimit -f` fail as on a full disk, rather than end the program. */
void orr_interrupt_ignore_file_limit(void);
