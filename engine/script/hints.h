/* Private to script/. Recognising the usual slips. */
#pragma once
#include "script/files.h"

/* Appends advice to `hint`, if there is any for an error that `thread` has just raised. */
void orr_hint_for_error(lua_State *L, lua_State *thread, const char *message, OrrError *hint);

/* The part of that which is about the parameters of the callback under way. True if it had any. */
bool orr_hint_for_running_callback(lua_State *L, const char *message, OrrError *hint);

/* Advice for a global that people expect and scripts lack, such as `io`; or NULL. */
const char *orr_hint_for_global(const char *name);

/* Warns of callbacks that are misspelt or have the wrong parameters for the file's role. */
void orr_hint_for_callbacks(lua_State *L, OrrAssetId file, OrrRole role);
