/* Private to script/. Gives declarations their Lua form, and carries values across. */
#pragma once
#include "script/vm/vm.h"

/* Entities and their components are light userdata: they cost no memory, compare equal by value and
 * work as keys. Above the entity's bits is 0, or a component's id plus one. */
enum { ORR_HANDLE_COMPONENT_SHIFT = ORR_INDEX_BITS + ORR_GENERATION_BITS };

static inline void orr_push_handle(lua_State *L, OrrEntity entity, uint32_t component_plus_one) {
    uintptr_t bits = entity.index | (uintptr_t)entity.generation << ORR_INDEX_BITS |
                     (uintptr_t)component_plus_one << ORR_HANDLE_COMPONENT_SHIFT;
    lua_pushlightuserdata(L, (void *)bits); /* NOLINT(performance-no-int-to-ptr) */
}

static inline OrrEntity orr_handle_entity(const void *handle) {
    uintptr_t bits = (uintptr_t)handle;
    return (OrrEntity){bits & ((1U << ORR_INDEX_BITS) - 1),
                       bits >> ORR_INDEX_BITS & ((1U << ORR_GENERATION_BITS) - 1)};
}

static inline uint32_t orr_handle_component_plus_one(const void *handle) {
    return (uint32_t)((uintptr_t)handle >> ORR_HANDLE_COMPONENT_SHIFT);
}

static inline OrrObject *orr_to_object(lua_State *L, int index) {
    return lua_type(L, index) == LUA_TUSERDATA ? lua_touserdata(L, index) : NULL;
}

/* Pushes a new, zeroed object and returns its struct. */
void *orr_push_object(lua_State *L, const OrrObjectType *type, size_t size, int user_values);
/* `field` may be NULL for types that need no declaration to be understood. */
void orr_push_value(lua_State *L, const OrrField *field, const OrrValue *value);
/* Pushes the one handle of a texture. */
void orr_push_texture(lua_State *L, OrrAssetId id);

/* Some values on the stack, being read as arguments. */
typedef struct OrrReader {
    lua_State *L;
    int at, last;
    const OrrField *following; /* The next parameter, if there is one. */
    OrrAssetId from;           /* The file that paths are relative to. 0: the calling one. */
} OrrReader;

/* Reads and checks one value, which for a vector or a colour may be several numbers, and moves on.
 * It runs no script code. What it needs to keep alive it leaves on the stack, above `last`. The
 * error says what was wanted and what came. */
bool orr_read_value(OrrReader *reader, const OrrField *field, OrrValue *out, OrrError *err);
bool orr_read_at(lua_State *L, int index, const OrrField *field, OrrValue *out, OrrError *err);
bool orr_read_record(const OrrReader *reader, const OrrField *field, OrrValue *out, OrrError *err);
bool orr_read_list(const OrrReader *reader, const OrrField *field, OrrValue *out, OrrError *err);

/* The type that a value has by itself; none for nil, a table, a function or a declared object. */
OrrType orr_type_at(lua_State *L, int index);

/* Sets "expected ..., got ...", with a hint if it is one of the usual slips, and is false. */
bool orr_wrong_type(lua_State *L, int index, const OrrField *wanted, OrrError *err);
/* Appends, say, `a string ("high")`. */
void orr_describe_value(lua_State *L, int index, OrrError *err);

/* Pushes the Lua function for a declaration. `owner` is the type that it is a method of, if any. */
void orr_push_function(lua_State *L, const OrrFunction *function, const OrrItem *item,
                       const OrrObjectType *owner);
/* The declaration behind a function, or NULL if it is not one of those. */
const OrrFunction *orr_to_function(lua_State *L, int index);

/* Makes the metatables, and adds every declared global to ORR_REGISTRY_GLOBALS. */
void orr_bridge_open(lua_State *L);
/* Lets the table of globals on top of the stack reach the declared variables. */
void orr_bridge_add_variables(lua_State *L);
