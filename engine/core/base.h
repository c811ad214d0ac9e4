/* The standard headers and small macros that every module uses. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ORR_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define ORR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define ORR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define ORR_CLAMP(x, low, high) ORR_MIN(ORR_MAX(x, low), high)
#define ORR_MB ((size_t)1 << 20)
#define ORR_LIKELY(x) __builtin_expect(!!(x), 1)
#define ORR_UNLIKELY(x) __builtin_expect(!!(x), 0)
#ifdef __MINGW32__ /* Where "printf" means Microsoft's old one. */
#define ORR_PRINTF(format_index, first) __attribute__((format(gnu_printf, format_index, first)))
#else
#define ORR_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#endif
#define ORR_UNUSED __attribute__((unused))
#define ORR_PI 3.14159265358979323846
