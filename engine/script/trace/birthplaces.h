/* Private to script/. The lines that made each entity that came after the scene's set-up, in a
 * scene that can be reloaded. */
#pragma once
#include "script/vm/vm.h"

enum { ORR_BIRTHPLACE_CALLS = 4 };

/* The innermost calls in the scene's own files. Those that there were not have no file. */
typedef struct OrrBirthplace {
    struct OrrBirthCall {
        OrrAssetId file;
        uint32_t line, first_line, last_line; /* The last two are of its function. */
    } calls[ORR_BIRTHPLACE_CALLS];
    uint32_t is_defined; /* A late set-up made it, so saves reach it. */
} OrrBirthplace;

struct OrrBirth {
    uint32_t generation, place;
};

void orr_birthplace_note(lua_State *L, OrrEntity entity, bool is_defined);
/* Its place in the list, plus one; or 0. */
uint32_t orr_birthplace_number(const OrrScripts *scripts, OrrEntity entity);
/* Call once their lines have been changed. It lets go of the places of dead entities. */
void orr_birthplaces_forget_chains(lua_State *L);
