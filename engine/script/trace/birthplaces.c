#include "script/trace/birthplaces.h"
#include "script/vm/sources.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 10 };

static OrrBirthplace read_calls(lua_State *L) {
    OrrBirthplace place = {0};
    lua_Debug frame;
    size_t count = 0;
    bool has_more = lua_getstack(L, 1, &frame);
    for (int level = 0; has_more && level < DEEPEST && count < ORR_BIRTHPLACE_CALLS;
         level++, has_more = orr_lua_step_out(&frame)) {
        lua_getinfo(L, "Sl", &frame);
        OrrAssetId file = orr_files_of_source(L, frame.source);
        if (file && strncmp(frame.source, ORR_SHIPPED_CHUNK, strlen(ORR_SHIPPED_CHUNK)) != 0)
            place.calls[count++] =
                (struct OrrBirthCall){file, (uint32_t)frame.currentline,
                                      (uint32_t)frame.linedefined, (uint32_t)frame.lastlinedefined};
    }
    return place;
}

static uint32_t number_of(lua_State *L, const OrrBirthplace *place) {
    OrrBirthplaces *places = &orr_vm(L)->state->birthplaces;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_BIRTHPLACES);
    lua_pushlstring(L, (const char *)place, sizeof *place);
    lua_pushvalue(L, -1);
    lua_rawget(L, -3);
    uint32_t number = (uint32_t)lua_tointeger(L, -1);
    if (!number) {
        if (!ORR_HEAP_RESERVE(&orr_vm(L)->heap, places->list, places->list.count + 1))
            orr_vm_out_of_memory(L);
        places->list.items[places->list.count++] = *place;
        lua_pushvalue(L, -2);
        lua_pushinteger(L, number = (uint32_t)places->list.count);
        lua_rawset(L, -5);
    }
    lua_pop(L, 3);
    return number;
}

void orr_birthplace_note(lua_State *L, OrrEntity entity, bool is_defined) {
    OrrScripts *scripts = orr_vm(L);
    OrrBirthplaces *places = &scripts->state->birthplaces;
    OrrBirthplace place = read_calls(L);
    place.is_defined = is_defined;
    if (!place.calls[0].file && orr_birthplace_number(scripts, entity))
        return; /* A reload is spawning it again, with no line of a script. */
    uint32_t number = number_of(L, &place);
    if (!ORR_HEAP_RESERVE(&scripts->heap, places->births, (size_t)entity.index + 1))
        orr_vm_out_of_memory(L);
    while (places->births.count <= entity.index)
        places->births.items[places->births.count++] = (struct OrrBirth){0};
    places->births.items[entity.index] = (struct OrrBirth){entity.generation, number};
}

uint32_t orr_birthplace_number(const OrrScripts *scripts, OrrEntity entity) {
    const OrrBirthplaces *places = &scripts->state->birthplaces;
    const struct OrrBirth *birth =
        entity.index < places->births.count ? &places->births.items[entity.index] : NULL;
    return birth && birth->generation == entity.generation ? birth->place : 0;
}

/* Drops the places that no living entity has, and numbers the rest afresh. */
static void compact(const OrrWorld *world, OrrBirthplaces *places) {
    uint32_t *numbers = orr_alloc(places->list.count + 1, sizeof *numbers), count = 0;
    for (uint32_t i = 0; i < places->births.count; i++) {
        struct OrrBirth *birth = &places->births.items[i];
        if (!orr_entity_is_alive(world, (OrrEntity){i, birth->generation}))
            birth->place = 0;
        numbers[birth->place] = birth->place;
    }
    for (size_t i = 1; i <= places->list.count; i++) {
        if (numbers[i]) {
            places->list.items[count] = places->list.items[i - 1];
            numbers[i] = ++count;
        }
    }
    places->list.count = count;
    for (size_t i = 0; i < places->births.count; i++)
        places->births.items[i].place = numbers[places->births.items[i].place];
    free(numbers);
}

void orr_birthplaces_forget_chains(lua_State *L) {
    compact(orr_vm(L)->world, &orr_vm(L)->state->birthplaces);
    lua_newtable(L);
    lua_rawseti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_BIRTHPLACES);
}
