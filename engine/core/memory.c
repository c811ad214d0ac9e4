#include "core/memory.h"
#include "core/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *block) {
    if (!block) {
        fputs("orrery: the system is out of memory\n", stderr);
        fflush(stderr);
        _Exit(1);
    }
    return block;
}

void *orr_alloc(size_t count, size_t size) {
    return checked(calloc(ORR_MAX(count, 1), ORR_MAX(size, 1)));
}

void *orr_realloc(void *block, size_t count, size_t size) {
    size_t bytes = 0;
    bool overflows = __builtin_mul_overflow(count, size, &bytes);
    return checked(overflows ? NULL : realloc(block, ORR_MAX(bytes, 1)));
}

char *orr_strdup(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(checked(malloc(size)), text, size);
}

void *orr_array_grow(void *items, size_t *capacity, size_t wanted, size_t size) {
    *capacity = ORR_MAX(wanted, *capacity + *capacity / 2 + 8);
    return orr_realloc(items, *capacity, size);
}

void orr_strings_free(OrrStrings *strings) {
    for (size_t i = 0; i < strings->count; i++)
        free(strings->items[i]);
    free((void *)strings->items);
    *strings = (OrrStrings){0};
}

OrrBytes orr_bytes_copy(OrrBytes bytes) {
    OrrBytes copy = {orr_alloc(bytes.size + 1, 1), bytes.size};
    if (bytes.size)
        memcpy(copy.data, bytes.data, bytes.size);
    return copy;
}

void orr_bytes_free(OrrBytes *bytes) {
    free(bytes->data);
    *bytes = (OrrBytes){0};
}

/* Once glibc has freed a block so large, it serves smaller ones from its heap, and keeps as much.
 */
void orr_malloc_prefer_huge_pages(void) {
    const size_t huge_page = 2 << 20, size = 14 * huge_page;
    void *volatile block = malloc(size + huge_page);
    free(block);
    if ((block = malloc(size)))
        orr_pages_prefer_huge((char *)block + -(uintptr_t)block % huge_page, size - huge_page);
    free(block);
}
