/* Private to script/. Reads a C function's arguments straight from Lua's stack. Asking through the
 * API costs some 50 instructions a value, which was a quarter of a scripted frame.
 *
 * The layout is Lua 5.4's own business, so orr_layout_check (script/lua54/layout.h) tests every
 * assumption here against the library that was loaded. */
#pragma once
#include "core/base.h"

#include <lua.h>
#include <string.h>

typedef union OrrRawValue {
    void *pointer;
    lua_Integer integer;
    lua_Number number;
} OrrRawValue;

typedef struct OrrStackValue {
    union {
        void *pointer;
        lua_Integer integer;
        lua_Number number;
    };
    uint8_t tag;
} OrrStackValue;

enum {
    ORR_TAG_POINTER = LUA_TLIGHTUSERDATA,
    ORR_TAG_INTEGER = LUA_TNUMBER,
    ORR_TAG_FLOAT = LUA_TNUMBER | 1 << 4,
    ORR_TAG_OBJECT = 1 << 6, /* Set for whatever is collected. */
    ORR_TAG_SHORT_STRING = LUA_TSTRING | ORR_TAG_OBJECT,
    ORR_TAG_TABLE = LUA_TTABLE | ORR_TAG_OBJECT,
    ORR_TAG_LUA_FUNCTION = LUA_TFUNCTION | ORR_TAG_OBJECT,
};

static inline bool orr_tag_is_nil(uint8_t tag) {
    return (tag & 15) == LUA_TNIL;
}

/* The value above the last value. It holds until the next call into Lua. */
static inline OrrStackValue *orr_stack_top(lua_State *L) {
    OrrStackValue *top;
    memcpy(&top, (const char *)L + 2 * sizeof(void *), sizeof(void *));
    return top;
}

/* The block of the running closure's first upvalue, which is a userdata with no user values. */
static inline void *orr_stack_upvalue(const OrrStackValue *first_argument) {
    const OrrStackValue *upvalue =
        (const OrrStackValue *)((const char *)first_argument[-1].pointer + 32);
    return (char *)upvalue->pointer + 32;
}

/* Tables made in turn lie in turn, and so do their keys. This starts to fetch those that come a
 * little after the table in `slot`. A wrong guess does no harm. */
static inline void orr_stack_fetch_ahead(const OrrStackValue *slot) {
    const char *keys;
    memcpy(&keys, (const char *)slot->pointer + 3 * sizeof(void *), sizeof keys);
    __builtin_prefetch((const char *)slot->pointer + 512);
    __builtin_prefetch((const char *)slot->pointer + 576);
    for (size_t i = 0; i < 4; i++)
        __builtin_prefetch(keys + 1024 + 64 * i);
}

static inline bool orr_stack_number(const OrrStackValue *slot, lua_Number *out) {
    if (ORR_LIKELY(slot->tag == ORR_TAG_FLOAT))
        *out = slot->number;
    else if (slot->tag == ORR_TAG_INTEGER)
        *out = (lua_Number)slot->integer;
    else
        return false;
    return true;
}
