/* Text files, as editors really save them. */
#pragma once
#include "core/memory.h"

/* Gives UTF-8 with no byte order mark and "\n" line ends. It reads UTF-16, with or without a mark,
 * and takes any byte that is not valid UTF-8 as Windows-1252, which extends Latin-1. */
OrrBytes orr_plain_text_decode(OrrBytes file);
