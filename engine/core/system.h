/* What core needs from the operating system. platform/ provides it. */
#pragma once
#include "core/base.h"

/* Address space with no memory behind it, or NULL. */
void *orr_pages_reserve(size_t size);
/* Makes reserved pages usable. They read as zero until written. */
bool orr_pages_commit(void *start, size_t size);
/* Gives committed pages' memory back. They stay usable, and read as zero again. */
void orr_pages_discard(void *start, size_t size);
/* Asks for huge pages there, which the system may or may not give. */
void orr_pages_prefer_huge(void *start, size_t size);
void orr_pages_release(void *start, size_t size);

/* Bytes, as `ulimit -v` sets it; SIZE_MAX if there is none. */
size_t orr_address_space_limit(void);

/* How many cores this process may use. */
int orr_core_count(void);
