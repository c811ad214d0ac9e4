/* Private to script/. The properties that an entity script declares, and the `self` tables that
 * are made from them. A file's ORR_FILE_PROPERTIES is false if it declares none, or else a list in
 * order of name, which also maps each name to its entry. */
#pragma once
#include "script/vm.h"

/* Reads the file's declarations, once. False, with the error pushed, if they are wrong. */
bool orr_properties_declare(lua_State *L, OrrAssetId file);

/* Pushes a new `self`: the entity, the defaults, and the checked values of the table at `given`
 * (0: none). A script that declares no properties takes whatever it is given. */
bool orr_properties_push_self(lua_State *L, OrrActor actor, int given, OrrError *err);
