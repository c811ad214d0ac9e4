/* Where an engine's words go. Text is escaped on the way, so it can never drive a terminal. */
#pragma once
#include "core/base.h"

typedef enum OrrLogKind {
    ORR_LOG_PRINT, /* What scripts print. */
    ORR_LOG_INFO,
    ORR_LOG_WARNING,
    ORR_LOG_ERROR,
} OrrLogKind;

/* Zeroed, it writes ORR_LOG_PRINT to standard output and all else to standard error. */
typedef struct OrrLog {
    /* Gets one message, which may have several lines and has no final newline. */
    void (*write)(void *user, OrrLogKind kind, const char *message);
    void *user;
} OrrLog;

extern const OrrLog orr_log_silent;

void orr_log_bytes(const OrrLog *log, OrrLogKind kind, const char *message, size_t length);
void orr_log(const OrrLog *log, OrrLogKind kind, const char *format, ...) ORR_PRINTF(3, 4);
