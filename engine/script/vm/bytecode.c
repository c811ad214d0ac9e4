#include "script/vm/bytecode.h"
#include "script/lua54/tokens.h"
#include "script/vm/guard.h"

/* Lua 5.4's instructions, which no release may change. */
enum {
    OP_LFALSESKIP = 6,
    OP_GETUPVAL = 9,
    OP_GETTABLE = 12,
    OP_GETFIELD = 14,
    OP_BAND = 41,
    OP_BXOR = 43,
    OP_CLOSE = 54,
    OP_JMP = 56,
    OP_TFORLOOP = 77,
    OP_EXTRAARG = 82,
};
enum { A_SHIFT = 7, B_SHIFT = 16, C_SHIFT = 24, JUMP_SHIFT = 7, OPERAND_VALUES = 256 };
enum { DEEPEST_NESTING = 256 }; /* More than Lua's parser allows. */
enum { LONGEST_CHAIN = 200 };

static int opcode(uint32_t instruction) {
    return (int)(instruction & 127);
}

static int operand(uint32_t instruction, int shift) {
    return (int)(instruction >> shift & 255);
}

/* In `1 | (a or b)`, once a function has more constants than an operand can name, the 1 is loaded
 * where `a` jumps past it. Right code can look just the same, so the source has to be changed. */
static bool may_skip_a_constant(const OrrLuaProto *proto) { /* NOLINT(misc-no-recursion) */
    for (int at = 0; proto->constant_count > OPERAND_VALUES && at < proto->code_count; at++)
        if (opcode(proto->code[at]) >= OP_BAND && opcode(proto->code[at]) <= OP_BXOR)
            return true;
    for (int i = 0; i < proto->child_count; i++)
        if (may_skip_a_constant(proto->children[i]))
            return true;
    return false;
}

bool orr_bytecode_needs_safe_source(lua_State *L) {
    return may_skip_a_constant(orr_lua_proto(L, -1));
}

/* A right operand `(x)` that may jump becomes `({(x)})[1]`, which is in a register when it ends. */
void orr_bytecode_push_safe_source(lua_State *L) {
    size_t length;
    const char *copied = lua_tolstring(L, -1, &length);
    OrrLexer lexer = {copied, copied + length, 1};
    struct {
        size_t gap; /* Where two bytes are left after it, if it follows the operator. */
        bool may_jump;
    } open[DEEPEST_NESTING] = {0};
    int depth = 0;
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    for (OrrToken token, previous = {0}; (token = orr_lexer_next(&lexer)).kind; previous = token) {
        orr_guard_poll(L);
        luaL_addlstring(&out, copied, (size_t)(lexer.at - copied));
        copied = lexer.at;
        if (orr_token_is(&token, "(")) {
            open[++depth].may_jump = false;
            open[depth].gap = orr_token_is(&previous, "& | ~") ? luaL_bufflen(&out) : 0;
            luaL_addstring(&out, open[depth].gap ? "  " : "");
        } else if (orr_token_is(&token, ")")) {
            if (open[depth].gap && open[depth].may_jump) {
                memcpy(luaL_buffaddr(&out) + open[depth].gap, (char[]){'{', '('}, 2);
                luaL_addstring(&out, "})[1]");
            }
            open[depth - 1].may_jump |= open[depth].may_jump;
            depth--;
        } else if (orr_token_is(&token, "and or == ~= < <= > >=")) {
            open[depth].may_jump = true;
        }
    }
    luaL_pushresult(&out);
}

/* In `upvalue[a < b]`, the table is fetched between the jump and the two loads of a boolean, where
 * a true comparison skips it. It belongs after them. */
static void repair_comparison_as_index(uint32_t code[4]) {
    uint32_t fetch = code[1];
    code[0] -= 1U << JUMP_SHIFT;
    code[1] = code[2];
    code[2] = code[3];
    code[3] = fetch;
}

/* A generic `for` ends by closing its own variables, but after a `break` out of the scope of a
 * captured one, it closes only those above them. */
static void repair_end_of_loop(uint32_t code[2]) {
    const uint32_t a = 255U << A_SHIFT;
    code[1] = (code[1] & ~a) | (code[0] & a);
}

static void repair(OrrLuaProto *proto) { /* NOLINT(misc-no-recursion) */
    uint32_t *end = proto->code + proto->code_count;
    for (uint32_t *code = proto->code; code + 1 < end; code++) {
        if (opcode(code[0]) == OP_JMP && opcode(code[1]) == OP_GETUPVAL &&
            opcode(code[2]) == OP_LFALSESKIP)
            repair_comparison_as_index(code);
        else if (opcode(code[0]) == OP_TFORLOOP && opcode(code[1]) == OP_CLOSE)
            repair_end_of_loop(code);
    }
    for (int i = 0; i < proto->child_count; i++)
        repair(proto->children[i]);
}

static bool is_variable(const OrrLuaProto *proto, int reg, int at) {
    for (int i = 0; i < proto->local_count && proto->locals[i].start <= at; i++)
        reg -= at < proto->locals[i].end;
    return reg < 0;
}

/* To name `a.b.c` in a message, Lua before 5.4.7 recurses for each field, and searches the function
 * each time: a long chain hangs, or overflows the C stack. Returns the line of one, or 0. */
static int find_long_chain(lua_State *L, const OrrLuaProto *proto) { /* NOLINT(misc-no-recursion) */
    int links[OPERAND_VALUES] = {0}, line = 0;
    for (int at = 0; at < proto->code_count; at++) {
        uint32_t instruction = proto->code[at];
        int op = opcode(instruction), a = operand(instruction, A_SHIFT);
        int table = operand(instruction, B_SHIFT), key = operand(instruction, C_SHIFT);
        if (op == OP_GETFIELD || op == OP_GETTABLE)
            links[a] = 1 + (table >= a ? links[table] : 0) +
                       (op == OP_GETTABLE && key >= a && key != table ? links[key] : 0);
        else if (op != OP_JMP && op != OP_EXTRAARG)
            links[a] = 0;
        if (links[a] <= LONGEST_CHAIN)
            continue;
        orr_guard_poll_time(L);
        if (!is_variable(proto, a, at)) /* As in many lines of `node = node.next`. */
            return orr_lua_line_of(proto, at);
        links[a] = 0;
    }
    for (int i = 0; !line && i < proto->child_count; i++)
        line = find_long_chain(L, proto->children[i]);
    return line;
}

bool orr_bytecode_repair(lua_State *L) {
    repair(orr_lua_proto(L, -1));
    int line = find_long_chain(L, orr_lua_proto(L, -1));
    if (!line)
        return true;
    lua_Debug chunk;
    lua_getinfo(L, ">S", &chunk);
    lua_pushfstring(L, "%s:%d: too many fields and indices in a row (limit is %d)", chunk.short_src,
                    line, LONGEST_CHAIN);
    return false;
}
