/* Private to script/. A file that is first loaded after set-up adds its top level to the
 * definition: what it makes, and what it does to the things that the set-up made. A reload runs it
 * again after the new set-up, so both definitions have all of that, and nothing is done twice. */
#pragma once
#include "script/stage/definition.h"

/* Around the top level of any file. `serial` is from before its globals were made. */
OrrDefining orr_late_file_begin(lua_State *L, OrrAssetId file, uint64_t serial);
void orr_late_file_end(lua_State *L, OrrDefining defining);

/* Lists the file, and marks the journal's entries from `first_entry` on as late. */
void orr_late_file_add(lua_State *L, OrrLateFile file, size_t first_entry);
