/* Decoders that a bad file could crash, hang or lead astray. Each is a program that turns one file
 * into another, in a private folder and within limits. What it gives is read as warily as any file.
 */
#pragma once
#include "core/error.h"
#include "core/memory.h"

typedef struct OrrConverter {
    const char *program;
    /* It is the user's, on PATH, and this is what to install. NULL: it is one of the engine's. */
    const char *package;
    const char *before, *const *after; /* Its arguments around the two paths. Each may be NULL. */
    /* Above 0, results are cached. Raise it when they would differ. */
    int cache_version;
} OrrConverter;

/* The program knows the input's format by `suffix`. The result may have `most` bytes. */
bool orr_convert(const OrrConverter *converter, OrrBytes input, const char *suffix, size_t most,
                 OrrBytes *out, OrrError *err);
