#include "script/lua54/collisions.h"
#include "core/memory.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { COMPARISONS_PER_US = 250, LONGEST_NEWINDEX_CHAIN = 2000 };

/* Lua's hash of a float is its exponent plus the top 31 bits of its mantissa. */
static uint64_t hash_float(double number) {
    int exponent;
    double mantissa = frexp(number, &exponent);
    uint32_t sum = isfinite(mantissa) ? (uint32_t)(int64_t)ldexp(mantissa, 31) + exponent : 0;
    return sum <= INT_MAX ? sum : ~sum;
}

/* A table that is being rehashed has no free node, and its hash part is still the old one. */
static uint64_t count_comparisons(const OrrLuaTable *table, size_t new_count) {
    uint32_t *chains = NULL;
    uint64_t comparisons = 0;
    for (size_t i = 0; table->last_free == table->nodes && i < orr_lua_node_count(table); i++) {
        const OrrLuaNode *node = &table->nodes[i];
        if (orr_tag_is_nil(node->tag) || (node->key_tag & 15) != LUA_TNUMBER)
            continue;
        chains = chains ? chains : orr_alloc(new_count, sizeof *chains);
        uint64_t hash = node->key_tag == ORR_TAG_INTEGER ? (uint64_t)node->key.integer
                                                         : hash_float(node->key.number);
        comparisons += chains[hash % (new_count - 1)]++;
    }
    free(chains);
    return comparisons;
}

static const OrrLuaTable *newindex_of(const OrrLuaGlobal *global, const OrrLuaTable *table) {
    const OrrLuaString *name = global->event_names[ORR_LUA_NEWINDEX_EVENT];
    const OrrLuaTable *meta = table->metatable;
    if (!meta || !meta->last_free)
        return NULL;
    for (const OrrLuaNode *node = &meta->nodes[name->hash % orr_lua_node_count(meta)];;
         node += node->next) {
        if (node->key_tag == ORR_TAG_SHORT_STRING && node->key.pointer == name)
            return node->tag == ORR_TAG_TABLE ? node->value.pointer : NULL;
        if (!node->next)
            return NULL;
    }
}

/* A write ends in the table itself, if it is raw, or else at the end of the chain of __newindex. */
static uint64_t foresee_write(const OrrLuaGlobal *global, const OrrStackValue *slot,
                              size_t new_count) {
    if (slot->tag != ORR_TAG_TABLE)
        return 0;
    const OrrLuaTable *first = slot->pointer, *last = first, *next;
    for (int steps = 0; steps < LONGEST_NEWINDEX_CHAIN && (next = newindex_of(global, last));
         steps++)
        last = next;
    return count_comparisons(first, new_count) +
           (last == first ? 0 : count_comparisons(last, new_count));
}

/* The allocator is not told which table it is, but the running function has it at hand. */
int64_t orr_collisions_foresee(lua_State *L, size_t size) {
    const OrrLuaThread *thread = orr_lua_thread(L);
    const OrrStackValue *function = thread->frame->function;
    const OrrLuaClosure *closure = function->tag == ORR_TAG_LUA_FUNCTION ? function->pointer : NULL;
    size_t count = size / sizeof(OrrLuaNode);
    uint64_t most = 0;
    for (int i = 0; closure && i < closure->upvalue_count; i++) {
        uint64_t comparisons = foresee_write(thread->global, closure->upvalues[i]->value, count);
        most = ORR_MAX(most, comparisons);
    }
    for (const OrrStackValue *slot = function + 1; slot < thread->top && slot <= function + 256;
         slot++) {
        uint64_t comparisons = foresee_write(thread->global, slot, count);
        most = ORR_MAX(most, comparisons);
    }
    return (int64_t)(most / COMPARISONS_PER_US);
}
