/* The standard streams, and any other descriptors that the program was started with. */
#pragma once
#include "core/error.h"

/* Call first. A standard stream that is closed then reads as empty or fails to write, instead of
 * becoming the next file that is opened. */
void orr_streams_guard(void);
/* Call last. False if some of what was printed could not be written. The message is empty when the
 * cause is that the reader has gone, as `head` does. */
bool orr_streams_check_output(OrrError *err);

/* The inherited descriptor that has this regular file open, as `>> log` does; or -1. One that is
 * open for writing is preferred. */
int orr_streams_find(const char *path, bool *is_writable);

/* For as long as a library that cannot be told to be quiet is at work. */
int orr_streams_mute_errors(void);
void orr_streams_unmute_errors(int muted);

/* Shows the error that ends the program in a box, if the system has given it nowhere to print. */
void orr_streams_alert(const char *message);
void orr_socket_error_set(OrrError *err); /* To why the last call on a socket failed. */
