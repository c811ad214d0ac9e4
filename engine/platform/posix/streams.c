#include "platform/streams.h"
#include "platform/line_reader.h"
#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DESCRIPTOR_COUNT = 256 }; /* Shells redirect to none beyond. */

void orr_streams_guard(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY); /* It takes the lowest free descriptor. */
}

bool orr_streams_check_output(OrrError *err) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    struct pollfd output = {.fd = STDOUT_FILENO};
    bool has_no_reader = poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP);
    return ORR_FAIL(err, ORR_ERROR_SYSTEM, "%s",
                    has_no_reader ? "" : "cannot write to standard output: it is full or closed");
}

int orr_streams_find(const char *path, bool *is_writable) {
    struct stat wanted, held;
    int found = -1;
    *is_writable = false;
    if (stat(path, &wanted) != 0 || !S_ISREG(wanted.st_mode))
        return found;
    for (int at = 0; at < DESCRIPTOR_COUNT && !*is_writable; at++) {
        /* All that the engine opens itself is closed on exec. */
        if (fcntl(at, F_GETFD) == 0 && fstat(at, &held) == 0 && held.st_dev == wanted.st_dev &&
            held.st_ino == wanted.st_ino) {
            found = at;
            *is_writable = (fcntl(at, F_GETFL) & O_ACCMODE) != O_RDONLY;
        }
    }
    return found;
}

int orr_streams_mute_errors(void) {
    int kept = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3),
        nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (kept >= 0 && nowhere >= 0)
        dup2(nowhere, STDERR_FILENO);
    if (nowhere >= 0)
        close(nowhere);
    return kept;
}

void orr_streams_unmute_errors(int muted) {
    if (muted < 0)
        return;
    dup2(muted, STDERR_FILENO);
    close(muted);
}

bool orr_errors_go_to_terminal(void) {
    return isatty(STDERR_FILENO);
}

bool orr_system_wait_for_input(int milliseconds) {
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, milliseconds) > 0;
}

ptrdiff_t orr_system_read_input(char *bytes, size_t size) {
    ssize_t count = read(STDIN_FILENO, bytes, size);
    return count >= 0 || errno == EINTR || errno == EAGAIN ? count : 0;
}

void orr_streams_alert(ORR_UNUSED const char *message) {
}

void orr_socket_error_set(OrrError *err) {
    orr_error_set(err, ORR_ERROR_SYSTEM, "%s", strerror(errno));
}
