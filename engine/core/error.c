#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void orr_error_set(OrrError *err, OrrErrorCode code, const char *format, ...) {
    va_list args;
    va_start(args, format);
    err->code = code;
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
}

void orr_error_prefix(OrrError *err, const char *format, ...) {
    OrrError cause = *err;
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message / 2, format, args); /* Leave the cause room. */
    va_end(args);
    orr_error_append(err, ": %s", cause.message);
}

void orr_error_append(OrrError *err, const char *format, ...) {
    size_t length = strlen(err->message);
    va_list args;
    va_start(args, format);
    vsnprintf(err->message + length, sizeof err->message - length, format, args);
    va_end(args);
}
