/* Private to script/. The scene file's overrides, which are the last step of a set-up. */
#pragma once
#include "script/stage/stage.h"

/* Call before the set-up makes anything. */
bool orr_overrides_begin(lua_State *L, OrrError *err);
/* So that Init sees them, gives the `self` on top the properties that an override with the
 * entity's path of names has for it. */
void orr_overrides_give_early(lua_State *L, OrrActor actor);
bool orr_overrides_apply(lua_State *L, OrrError *err);
