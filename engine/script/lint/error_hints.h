/* Private to script/. Recognising the usual slips. */
#pragma once
#include "script/stage/callback_hints.h"

/* Appends advice to `hint`, if there is any for an error that `thread` has just raised. */
void orr_hint_for_error(lua_State *L, lua_State *thread, const char *message, OrrError *hint);

/* Advice for a global that people expect and scripts lack, such as `io`; or NULL. */
const char *orr_hint_for_global(const char *name);
