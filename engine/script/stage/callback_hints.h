/* Private to script/. Warnings about callbacks that the engine cannot find or call. */
#pragma once
#include "script/stage/files.h"

/* Appends advice if the error is about the parameters of the callback under way, and is true. */
bool orr_hint_for_running_callback(lua_State *L, const char *message, OrrError *hint);

/* Warns of callbacks that are misspelt or have the wrong parameters for the file's role.
 * `level` is where a level's globals are, or 0. */
void orr_hint_for_callbacks(lua_State *L, OrrAssetId file, int level, OrrRole role);
