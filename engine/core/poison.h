/* Tells AddressSanitizer which bytes of our own allocators are free. Nothing in other builds. */
#pragma once

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ORR_ASAN 1
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) && !defined(ORR_ASAN)
#define ORR_ASAN 1
#endif

#ifdef ORR_ASAN
#include <sanitizer/asan_interface.h>
#define ORR_POISON(start, size) __asan_poison_memory_region(start, size)
#define ORR_UNPOISON(start, size) __asan_unpoison_memory_region(start, size)
#define ORR_READS_POISON __attribute__((no_sanitize_address))
#else
#define ORR_ASAN 0
#define ORR_POISON(start, size) ((void)(start), (void)(size))
#define ORR_UNPOISON(start, size) ((void)(start), (void)(size))
#define ORR_READS_POISON
#endif
