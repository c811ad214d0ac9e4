/* A function that can fail returns false (or NULL) and fills the OrrError that its caller owns. */
#pragma once
#include "core/base.h"

typedef enum OrrErrorCode {
    ORR_OK,
    ORR_ERROR_VALUE,     /* A wrong type, or a value out of range. */
    ORR_ERROR_STALE,     /* A handle to something that is gone. */
    ORR_ERROR_CYCLE,     /* A thing would contain itself. */
    ORR_ERROR_NOT_FOUND, /* No such file or name. */
    ORR_ERROR_DENIED,    /* Outside what the sandbox allows. */
    ORR_ERROR_FORMAT,    /* A file that cannot be understood. */
    ORR_ERROR_LIMIT,     /* Over a stated limit, memory included. */
    ORR_ERROR_TIMEOUT,   /* The script that asked ran out of time. */
    ORR_ERROR_SCRIPT,    /* A script failed; the message starts with its file and line. */
    ORR_ERROR_SYSTEM,    /* The operating system or the graphics driver refused. */
} OrrErrorCode;

typedef struct OrrError {
    OrrErrorCode code;
    char message[1024];
} OrrError;

void orr_error_set(OrrError *err, OrrErrorCode code, const char *format, ...) ORR_PRINTF(3, 4);

/* Sets the error and is false, for `return ORR_FAIL(err, ...)`. */
#define ORR_FAIL(err, ...) (orr_error_set(err, __VA_ARGS__), false)

/* Puts context and ": " before the message. */
void orr_error_prefix(OrrError *err, const char *format, ...) ORR_PRINTF(2, 3);
/* The same for an error that is being passed on. It is false, as ORR_FAIL is. */
#define ORR_FAIL_IN(err, ...) (orr_error_prefix(err, __VA_ARGS__), false)
void orr_error_append(OrrError *err, const char *format, ...) ORR_PRINTF(2, 3);
