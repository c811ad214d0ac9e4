#include "core/log.h"
#include "core/c_locale.h"
#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>

/* True for C0 and C1 controls, in UTF-8 or as lone bytes, apart from tabs and line ends. */
static bool is_control(uint32_t code, const char *start, const char *next, const char *end) {
    if (code == ORR_UTF8_INVALID && next - start == 1)
        code = (uint8_t)*start;
    if (code == '\r')
        return next < end && *next != '\n';
    return (code < 0x20 && code != '\t' && code != '\n') || (code >= 0x7F && code < 0xA0);
}

static OrrText escape(const char *at, const char *end) {
    OrrText out = {0};
    const char *copied = at;
    while (at < end) {
        const char *start = at;
        uint32_t code = orr_utf8_next(&at, end);
        if (!is_control(code, start, at, end))
            continue;
        orr_text_add(&out, copied, (size_t)(start - copied));
        for (copied = start; copied < at; copied++)
            orr_text_printf(&out, "\\x%02x", (uint8_t)*copied);
    }
    orr_text_add(&out, copied, (size_t)(end - copied));
    return out;
}

void orr_log_bytes(const OrrLog *log, OrrLogKind kind, const char *message, size_t length) {
    OrrText clean = escape(message, message + length);
    if (log->write) {
        ORR_USE_HOST_LOCALE();
        log->write(log->user, kind, clean.data);
    } else {
        FILE *stream = kind == ORR_LOG_PRINT ? stdout : stderr;
        fwrite(clean.data, 1, clean.length, stream);
        fputc('\n', stream);
        fflush(stream);
    }
    orr_text_free(&clean);
}

void orr_log(const OrrLog *log, OrrLogKind kind, const char *format, ...) {
    char message[8192];
    va_list args;
    va_start(args, format);
    int length = vsnprintf(message, sizeof message, format, args);
    va_end(args);
    if (length >= 0)
        orr_log_bytes(log, kind, message, ORR_MIN((size_t)length, sizeof message - 1));
}

static void write_nothing(ORR_UNUSED void *user, ORR_UNUSED OrrLogKind kind,
                          ORR_UNUSED const char *message) {
}

const OrrLog orr_log_silent = {.write = write_nothing};
