/* What the engine itself shows over the picture. */
#pragma once
#include "runtime/engine.h"

/* Fills `engine->notices` for the coming picture. */
void orr_notices_build(OrrEngine *engine);
