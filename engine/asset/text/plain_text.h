/* Text files. They are UTF-8, with or without a byte order mark. */
#pragma once
#include "core/error.h"
#include "core/memory.h"

/* Drops the mark, and gives "\n" line ends. Other bytes pass through. It refuses UTF-16. */
bool orr_plain_text_read(OrrBytes file, OrrBytes *out, OrrError *err);
/* The line, from 1, of the first byte that is not UTF-8; or 0. */
int orr_plain_text_find_invalid(const char *text, size_t length);
/* Fails on such a byte, with the name and the line. */
bool orr_plain_text_check(const char *name, const char *text, size_t length, OrrError *err);
