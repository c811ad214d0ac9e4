/* Values as text that is the same in every run, and a bound on what formatting reads. */
#include "core/hash.h"
#include "script/sandbox/library.h"
#include "script/vm/guard.h"
#include "script/vm/stage_state.h"

#include <stdio.h>
#include <string.h>

enum { FEW_ARGUMENTS = 8 };

/* A bare C function is no object, so it gets a number when it is first shown. */
static uint64_t serial_of_builtin(lua_State *L, int index) {
    const void *function = lua_topointer(L, index);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, function) == LUA_TNIL) {
        lua_pushinteger(L, (lua_Integer)++orr_vm(L)->state->next_serial);
        lua_copy(L, -1, -2);
        lua_rawsetp(L, LUA_REGISTRYINDEX, function);
    }
    uint64_t serial = (uint64_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return serial;
}

/* Given as it is first shown, so that a set-up shows the same ones each time that it runs. */
static uint64_t address_of_object(lua_State *L, int index) {
    enum { FIRST_ADDRESS = 0x10000 };
    index = lua_absindex(L, index);
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_ADDRESSES);
    lua_pushvalue(L, index);
    uint64_t address = lua_rawget(L, -2) == LUA_TNIL ? 0 : (uint64_t)lua_tointeger(L, -1);
    if (!address) {
        address = FIRST_ADDRESS + ++orr_stage(orr_vm(L))->last_address;
        lua_pushvalue(L, index);
        lua_pushinteger(L, (lua_Integer)address);
        lua_rawset(L, -4);
    }
    lua_pop(L, 2);
    return address;
}

/* What is shown as the address of a string, table, function, userdata or thread. */
static void *fake_address(lua_State *L, int index) {
    uint64_t number = orr_vm_serial(L, index);
    if (lua_type(L, index) == LUA_TSTRING)
        number = orr_hash_bytes(0, lua_tostring(L, index), lua_rawlen(L, index)) >> 16 | 1;
    else if (!number)
        number = serial_of_builtin(L, index);
    else if (number > orr_vm(L)->state->library_serial)
        number = address_of_object(L, index);
    return (void *)(uintptr_t)number; /* NOLINT(performance-no-int-to-ptr) */
}

static bool shows_address(lua_State *L, int index) {
    if (lua_type(L, index) < LUA_TTABLE)
        return false;
    if (luaL_getmetafield(L, index, "__tostring") == LUA_TNIL)
        return true;
    lua_pop(L, 1);
    return false;
}

const char *orr_library_to_string(lua_State *L, int index, size_t *length) {
    orr_guard_poll(L);
    if (!shows_address(L, index))
        return luaL_tolstring(L, index, length);
    index = lua_absindex(L, index);
    int top = lua_gettop(L);
    bool has_name = luaL_getmetafield(L, index, "__name") == LUA_TSTRING;
    char address[24]; /* Not by %p, which each system writes in its own way. */
    snprintf(address, sizeof address, "%#llx",
             (unsigned long long)(uintptr_t)fake_address(L, index));
    lua_pushfstring(L, "%s: %s", has_name ? lua_tostring(L, -1) : luaL_typename(L, index), address);
    lua_copy(L, -1, top + 1);
    lua_settop(L, top + 1);
    return lua_tolstring(L, -1, length);
}

/* The stock function reads each argument once, and cannot be stopped. Only by passing one long
 * string many times can a script make that more than a pass over its memory. */
int orr_library_bounded(lua_State *L) {
    int count = lua_gettop(L);
    size_t total = 0;
    orr_guard_poll(L);
    for (int i = 1; count > FEW_ARGUMENTS && i <= count; i++)
        total += lua_type(L, i) == LUA_TSTRING ? lua_rawlen(L, i) : 0;
    if (total > orr_vm(L)->desc.memory_limit)
        return luaL_error(L, "the arguments together are longer than the memory limit of %d MB",
                          (int)(orr_vm(L)->desc.memory_limit / ORR_MB));
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

/* Replaces the arguments of %s and %p that would show an address. Of many arguments, it converts
 * those with a __tostring too, since the stock function would call them all without a poll. */
static void hide_addresses(lua_State *L, const char *at, const char *end) {
    int count = lua_gettop(L);
    for (int argument = 2; argument <= count && (at = memchr(at, '%', (size_t)(end - at)));) {
        if (*++at == '%') {
            at++;
            continue;
        }
        while ((*at >= '0' && *at <= '9') || (*at && strchr("-+ #.", *at)))
            at++;
        if (*at == 'p' && lua_type(L, argument) >= LUA_TSTRING) {
            orr_guard_poll(L);
            lua_pushlightuserdata(L, fake_address(L, argument));
            lua_replace(L, argument);
        } else if (*at == 's' && (count > FEW_ARGUMENTS || shows_address(L, argument))) {
            orr_library_to_string(L, argument, NULL);
            lua_replace(L, argument);
        }
        argument++;
    }
}

int orr_library_format(lua_State *L) {
    size_t length;
    const char *format = luaL_checklstring(L, 1, &length);
    bool may_show_address = memchr(format, 'p', length);
    for (int i = lua_gettop(L); i > 1 && !may_show_address; i--)
        may_show_address = lua_type(L, i) >= LUA_TTABLE;
    if (may_show_address)
        hide_addresses(L, format, format + length);
    return orr_library_bounded(L);
}
