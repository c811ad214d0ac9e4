/* What must hold of an engine between frames, whatever its scripts have done. */
#pragma once
#include "runtime/engine.h"

/* The error names the first rule that is broken. */
bool check_invariants(OrrEngine *engine, OrrError *err);
