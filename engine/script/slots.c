#include "script/slots.h"
#include "script/vm.h"

static bool is_in_heap(lua_State *L, const void *start, size_t size) {
    const OrrArena *blocks = &orr_vm(L)->heap.blocks;
    uintptr_t offset = (uintptr_t)start - (uintptr_t)blocks->base;
    return offset < blocks->used && size <= blocks->used - offset;
}

/* Gets a pointer, 7, 0.5 and a string. */
static int probe(lua_State *L) {
    const OrrSlot *args = orr_slots_top(L) - 4;
    bool ok = is_in_heap(L, args - 1, 5 * sizeof *args) && args[0].tag == ORR_TAG_POINTER &&
              args[0].pointer == L && args[1].tag == ORR_TAG_INTEGER && args[1].integer == 7 &&
              args[2].tag == ORR_TAG_FLOAT && args[2].number == 0.5 &&
              !orr_slot_number(&args[3], &(lua_Number){0}) && is_in_heap(L, args[-1].pointer, 40) &&
              orr_slots_upvalue(args) == lua_touserdata(L, lua_upvalueindex(1));
    lua_pushboolean(L, ok);
    return 1;
}

bool orr_slots_work(lua_State *L) {
    lua_newuserdatauv(L, 1, 0);
    lua_pushcclosure(L, probe, 1);
    lua_pushlightuserdata(L, L);
    lua_pushinteger(L, 7);
    lua_pushnumber(L, 0.5);
    lua_pushliteral(L, "1");
    lua_call(L, 4, 1);
    bool ok = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return ok;
}
