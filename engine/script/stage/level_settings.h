/* Private to script/. The settings that a level's set-up chose go back when it is unloaded. Each
 * level has a table from the orr_setting_key of each to the value that it covers, so levels lie on
 * each other in the order loaded, and any may be taken out. */
#pragma once
#include "script/stage/stage.h"

/* Pushes such a table of every setting. */
void orr_level_settings_push_all(lua_State *L);
/* Leaves in a level's table only those that are listed, or that have changed. `place` is from 0. */
void orr_level_settings_keep_chosen(lua_State *L, size_t place, const OrrIndexList *chosen);
void orr_level_settings_give_back(lua_State *L, size_t place);

/* Exchanges those of the late levels with what they cover: to lift them off, or to lay them back.
 */
void orr_level_settings_exchange(lua_State *L, bool lifts);
/* Where the time scale is that holds when no late level covers it. */
double *orr_level_settings_scale_below_late(OrrStage *stage);
/* The three levels on top are a running one, and its old and new definitions. The new is to replace
 * it, and so covers what that does, unless the definitions differ there. */
void orr_level_settings_inherit(lua_State *L);
