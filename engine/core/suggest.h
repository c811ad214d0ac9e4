/* "Did you mean": finds the known name that a misspelt one is closest to. */
#pragma once
#include "core/error.h"

/* Set `wrong`, leave the rest zero, and offer every candidate. */
typedef struct OrrSuggestion {
    const char *wrong;
    char best[128]; /* Empty if none was close. */
    size_t distance;
} OrrSuggestion;

void orr_suggest_offer(OrrSuggestion *suggestion, const char *candidate);
/* Appends the question to the error, and returns true, if a candidate was close. */
bool orr_suggest_append(const OrrSuggestion *suggestion, OrrError *err);
/* ORR_FAIL, with the question after the message. */
#define ORR_FAIL_SUGGESTING(suggestion, err, ...)                                                  \
    (orr_error_set(err, __VA_ARGS__), orr_suggest_append(suggestion, err), false)
/* Whether they differ at most in case and underscores. */
bool orr_names_are_alike(const char *a, const char *b);
