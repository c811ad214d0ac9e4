/* What the engine itself shows over the picture. */
#pragma once
#include "runtime/engine.h"

/* Fills `engine->notices` for the coming picture. */
void orr_notices_build(OrrEngine *engine);
/* `warnings` has a line for each, or is empty. */
void orr_notices_show_toast(OrrEngine *engine, const char *line, const char *warnings);
