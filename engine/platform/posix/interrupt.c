#include "platform/interrupt.h"
#include "platform/system.h"

#include <pthread.h>
#include <signal.h>

/* Signals belong to the process, so this one flag has to as well. */
/* NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables) */
static volatile sig_atomic_t is_pending;

static void note(ORR_UNUSED int signal) {
    is_pending = 1;
}

/* As it is under nohup. */
static void catch_unless_ignored(int signal) {
    struct sigaction old;
    if (sigaction(signal, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
        sigaction(signal, &(struct sigaction){.sa_handler = note, .sa_flags = SA_RESTART}, NULL);
}

void orr_interrupt_catch(void) {
    struct sigaction action = {.sa_handler = note, .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    catch_unless_ignored(SIGHUP);
    catch_unless_ignored(SIGPIPE);
}

void orr_interrupt_ignore_file_limit(void) {
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

bool orr_interrupt_is_pending(void) {
    return is_pending;
}

void orr_system_without_signals(void (*start)(void *user), void *user) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    start(user);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
