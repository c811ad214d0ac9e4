/* Compiles a scene's shaders for `orrery check`, if there is a graphics driver to do it. */
#pragma once
#include "runtime/engine.h"

/* Those that the scene has named, and all others in its folder that have a function to call. */
void orr_check_shaders(OrrEngine *engine, void (*on_fault)(void *user, const char *message),
                       void *user);
