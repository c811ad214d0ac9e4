/* Lua shows a function's code only as a dump, and even a stripped one holds line numbers, so this
 * reads the dump to leave them out. The format is that of ldump.c, the same in every 5.4. */
#include "script/lua54/code_hash.h"
#include "core/hash.h"

_Static_assert(LUA_VERSION_NUM == 504, "check this reader against Lua's ldump.c");

enum {
    HEADER_SIZE = 15 + sizeof(lua_Integer) + sizeof(lua_Number) + 1, /* With the upvalue count. */
    SIGNATURE_SIZE = 3, /* Parameters, whether there are varargs, and registers. */
    INSTRUCTION_SIZE = 4,
    UPVALUE_SIZE = 3,
    DEBUG_LISTS = 4,
    BASIC_TYPE_MASK = 0x0F,
};

typedef struct Reader {
    const uint8_t *at;
    uint64_t hash;
} Reader;

/* Seven bits a byte, highest first; the last byte has its top bit set. */
static size_t read_size(Reader *reader) {
    for (size_t size = 0;;) {
        size = size << 7 | (*reader->at & 0x7F);
        if (*reader->at++ & 0x80)
            return size;
    }
}

static void take(Reader *reader, size_t size) {
    reader->hash = orr_hash_bytes(orr_hash_mix(reader->hash, size), reader->at, size);
    reader->at += size;
}

static void take_constant(Reader *reader) {
    int tag = *reader->at;
    take(reader, 1);
    if ((tag & BASIC_TYPE_MASK) == LUA_TSTRING)
        take(reader, read_size(reader) - 1);
    else if ((tag & BASIC_TYPE_MASK) == LUA_TNUMBER)
        take(reader, tag == LUA_TNUMBER ? sizeof(lua_Integer) : sizeof(lua_Number));
}

/* Lua's parser limits how deeply functions nest. */
static void take_function(Reader *reader, bool is_inner) { /* NOLINT(misc-no-recursion) */
    for (int i = 0; i < 3; i++) /* An empty source name, and its first and last lines. */
        read_size(reader);
    take(reader, SIGNATURE_SIZE);
    take(reader, read_size(reader) * INSTRUCTION_SIZE);
    for (size_t count = read_size(reader); count; count--)
        take_constant(reader);
    size_t upvalues = read_size(reader) * UPVALUE_SIZE;
    if (is_inner)
        take(reader, upvalues);
    else
        reader->at += upvalues; /* Where it found them depends on the code around it. */
    for (size_t count = read_size(reader); count; count--)
        take_function(reader, true);
    reader->at += DEBUG_LISTS;
}

static int collect(ORR_UNUSED lua_State *L, const void *bytes, size_t size, void *buffer) {
    orr_text_add(buffer, bytes, size);
    return 0;
}

uint64_t orr_hash_code(lua_State *L, OrrText *buffer) {
    orr_text_clear(buffer);
    lua_dump(L, collect, buffer, true);
    Reader reader = {.at = (const uint8_t *)buffer->data + HEADER_SIZE};
    take_function(&reader, false);
    return reader.hash;
}
