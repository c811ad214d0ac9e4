/* How a fuzzer reports what it has found: by an abort, which libFuzzer keeps the input for. */
#pragma once
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static inline void require(bool is_true, const char *promise, const char *detail) {
    if (is_true)
        return;
    fprintf(stderr, "broken promise: %s\n%s\n", promise, detail);
    abort();
}
