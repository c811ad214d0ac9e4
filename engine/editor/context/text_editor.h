/* The user's own editor for text. */
#pragma once
#include "core/error.h"

/* Opens $VISUAL, or else $EDITOR, at a line of a file, whose path must be absolute. */
bool orr_text_editor_open(const char *path, int line, OrrError *err);
