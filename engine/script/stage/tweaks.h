/* Private to script/. What a reload does with the tweaks that have been declared. */
#pragma once
#include "script/stage/stage.h"

/* Drops those of an edited file that no longer has their names. */
void orr_tweaks_drop_unnamed(lua_State *L, const OrrReloadDesc *desc);
/* Gives the current stage those of another. */
void orr_tweaks_take(lua_State *L, const OrrStageRef *from);
