/* Ordinary memory, outside the simulation. These end the process when the system has none left,
 * so whatever a file or a script can make large is checked against a limit first. */
#pragma once
#include "core/base.h"

void *orr_alloc(size_t count, size_t size) __attribute__((returns_nonnull)); /* Zeroed. */
void *orr_realloc(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *orr_strdup(const char *text) __attribute__((returns_nonnull));

/* A growing array. Zeroed is empty; setting `count` to 0 keeps the memory for the next use. */
#define ORR_ARRAY(Type)                                                                            \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

void *orr_array_grow(void *items, size_t *capacity, size_t wanted, size_t size)
    __attribute__((returns_nonnull));

#define ORR_RESERVE(array, wanted)                                                                 \
    ((size_t)(wanted) > (array).capacity || !(array).items                                         \
         ? (void)((array).items = orr_array_grow((array).items, &(array).capacity, (wanted),       \
                                                 sizeof(__typeof__(*(array).items))))              \
         : (void)0)

#define ORR_PUSH(array, ...)                                                                       \
    (ORR_RESERVE(array, (array).count + 1), (void)((array).items[(array).count] = (__VA_ARGS__)),  \
     (void)(array).count++)

/* Strings that the list owns. */
typedef ORR_ARRAY(char *) OrrStrings;

void orr_strings_free(OrrStrings *strings);

/* Bytes that their holder owns. A NUL follows them, uncounted, so text can be used in place. */
typedef struct OrrBytes {
    uint8_t *data;
    size_t size;
} OrrBytes;

OrrBytes orr_bytes_copy(OrrBytes bytes);
void orr_bytes_free(OrrBytes *bytes);

#define ORR_SWAP(a, b)                                                                             \
    do {                                                                                           \
        __typeof__(a) swapped_out = (a);                                                           \
        (a) = (b);                                                                                 \
        (b) = swapped_out;                                                                         \
    } while (0)

/* Has the next tens of megabytes that malloc hands out come in huge pages, where it can. A software
 * renderer's start is otherwise a tenth page faults. */
void orr_malloc_prefer_huge_pages(void);
