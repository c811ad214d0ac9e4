#include "script/lua54/code_hash.h"
#include "core/hash.h"

static uint64_t hash_constant(uint64_t hash, const OrrStackValue *constant) {
    hash = orr_hash_mix(hash, constant->tag);
    if (constant->tag & ORR_TAG_OBJECT)
        return orr_hash_bytes(hash, orr_lua_string_text(constant->pointer),
                              orr_lua_string_size(constant->pointer) - sizeof(OrrLuaString));
    bool is_number = constant->tag == ORR_TAG_INTEGER || constant->tag == ORR_TAG_FLOAT;
    return is_number ? orr_hash_mix(hash, (uint64_t)constant->integer) : hash;
}

/* Lua's parser limits how deeply functions nest. */
uint64_t orr_hash_code(const OrrLuaProto *proto) { /* NOLINT(misc-no-recursion) */
    uint64_t hash = orr_hash_bytes(proto->parameter_count, proto->code,
                                   (size_t)proto->code_count * sizeof *proto->code);
    for (int i = 0; i < proto->constant_count; i++)
        hash = hash_constant(hash, &proto->constants[i]);
    for (int i = 0; i < proto->child_count; i++) {
        const OrrLuaProto *child = proto->children[i];
        hash = orr_hash_mix(hash, orr_hash_code(child));
        for (int j = 0; j < child->upvalue_count; j++)
            hash = orr_hash_mix(hash, child->upvalues[j].index * 2U + child->upvalues[j].is_local);
    }
    return hash;
}

uint64_t orr_hash_code_and_names(const OrrLuaProto *proto) {
    uint64_t hash = orr_hash_code(proto);
    for (int i = 0; i < proto->upvalue_count; i++)
        hash = orr_hash_string(hash, orr_lua_string_text(proto->upvalues[i].name));
    return hash;
}
