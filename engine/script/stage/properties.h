/* Private to script/. The properties that an entity script declares, and the `self` tables that
 * are made from them. A file's ORR_FILE_PROPERTIES is false if it declares none, or else a list in
 * order of name, which also maps each name to its entry. */
#pragma once
#include "script/vm/vm.h"

/* Reads the file's declarations, once. False, with the error pushed, if they are wrong. */
bool orr_properties_declare(lua_State *L, OrrAssetId file);

/* Finds a property. `*out` is NULL if the script declares none, and so takes any. */
bool orr_properties_find(lua_State *L, OrrAssetId file, const char *name, const OrrField **out,
                         OrrError *err);
/* Checks the value on top, and puts it in its proper form. Nil becomes the default, unless the
 * property is an entity or a texture. Paths are as the file `from` names them. */
bool orr_properties_convert(lua_State *L, OrrAssetId file, const char *name, OrrAssetId from,
                            OrrError *err);
/* Describes the property at a place, from 0, and pushes its default. False after the last. */
bool orr_properties_describe(lua_State *L, OrrAssetId file, size_t place, OrrField *out);

/* Pushes a new `self`: the entity, the defaults, and the checked values of the table at `given`
 * (0: none). A script that declares no properties takes whatever it is given. */
bool orr_properties_push_self(lua_State *L, OrrActor actor, int given, OrrError *err);

/* The type that a default implies. */
OrrType orr_property_type_of(lua_State *L, int index);
