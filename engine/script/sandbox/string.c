/* The string functions that search, and string.rep. */
#include "core/text.h"
#include "script/sandbox/library.h"
#include "script/sandbox/pattern.h"
#include "script/vm/guard.h"

#include <limits.h>
#include <string.h>

enum { SUBJECT = 1, PATTERN, REPLACEMENT };

static void begin(OrrMatch *match, lua_State *L, int subject, int pattern) {
    size_t length;
    match->L = L;
    match->subject = luaL_checklstring(L, subject, &length);
    match->subject_end = match->subject + length;
    match->pattern = luaL_checklstring(L, pattern, &length);
    match->pattern_end = match->pattern + length;
}

static bool take_anchor(OrrMatch *match) {
    bool is_anchored = match->pattern[0] == '^';
    match->pattern += is_anchored;
    return is_anchored;
}

/* The `init` argument as an offset, or -1 if it is beyond the end. */
static lua_Integer first_offset(const OrrMatch *match) {
    lua_Integer length = match->subject_end - match->subject;
    lua_Integer init = luaL_optinteger(match->L, 3, 1);
    if (init > 0)
        return init - 1 > length ? -1 : init - 1;
    return init == 0 || init < -length ? 0 : length + init;
}

/* Returns its text, or NULL if it is a position. With no captures, the first is the whole match. */
static const char *capture_text(const OrrMatch *match, int i, size_t *length) {
    if (i >= match->capture_count) {
        if (i > 0)
            luaL_error(match->L, "invalid capture index %%%d", i + 1);
        *length = (size_t)(match->end - match->start);
        return match->start;
    }
    if (match->captures[i].length == ORR_CAPTURE_OPEN)
        luaL_error(match->L, "unfinished capture");
    *length = (size_t)match->captures[i].length;
    return match->captures[i].length == ORR_CAPTURE_POSITION ? NULL : match->captures[i].start;
}

static void push_capture(const OrrMatch *match, int i) {
    size_t length;
    const char *text = capture_text(match, i, &length);
    if (text)
        lua_pushlstring(match->L, text, length);
    else
        lua_pushinteger(match->L, match->captures[i].start - match->subject + 1);
}

static int push_captures(const OrrMatch *match, int at_least) {
    int count = ORR_MAX(match->capture_count, at_least);
    if (count > 1)
        luaL_checkstack(match->L, count, "too many captures");
    for (int i = 0; i < count; i++)
        push_capture(match, i);
    return count;
}

static bool is_plain(const OrrMatch *match) {
    for (const char *at = match->pattern; at < match->pattern_end; at++)
        if (*(at += strcspn(at, "^$*+?.([%-")))
            return false;
    return true;
}

/* In linear time. Short needles go by their first byte, which is quicker to set out on. */
static bool search_plainly(OrrMatch *match, const char *from) {
    enum { SHORT_NEEDLE = 16 };
    size_t length = (size_t)(match->pattern_end - match->pattern);
    orr_guard_poll(match->L);
    if (length == 0 || length > SHORT_NEEDLE) {
        from = orr_find_bytes(from, (size_t)(match->subject_end - from), match->pattern, length);
    } else {
        for (; (from = memchr(from, match->pattern[0], (size_t)(match->subject_end - from))) &&
               ((size_t)(match->subject_end - from) < length ||
                memcmp(from, match->pattern, length) != 0);
             from++)
            orr_guard_poll(match->L);
    }
    match->capture_count = 0;
    match->start = from;
    match->end = from ? from + length : NULL;
    return from;
}

static bool search_with_anchor(OrrMatch *match, const char *from) {
    bool is_anchored = take_anchor(match);
    return orr_pattern_search(match, from, is_anchored, NULL);
}

static int find(lua_State *L) {
    OrrMatch match;
    begin(&match, L, SUBJECT, PATTERN);
    lua_Integer offset = first_offset(&match);
    if (offset < 0 || !(lua_toboolean(L, 4) || is_plain(&match)
                            ? search_plainly(&match, match.subject + offset)
                            : search_with_anchor(&match, match.subject + offset))) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushinteger(L, match.start - match.subject + 1);
    lua_pushinteger(L, match.end - match.subject);
    return 2 + push_captures(&match, 0);
}

static int match_once(lua_State *L) {
    OrrMatch match;
    begin(&match, L, SUBJECT, PATTERN);
    lua_Integer offset = first_offset(&match);
    if (offset >= 0 && search_with_anchor(&match, match.subject + offset))
        return push_captures(&match, 1);
    lua_pushnil(L);
    return 1;
}

/* Its third upvalue is twice the offset to go on from, plus one if a match ended there. */
static int match_next(lua_State *L) {
    OrrMatch match;
    begin(&match, L, lua_upvalueindex(SUBJECT), lua_upvalueindex(PATTERN));
    lua_Integer progress = lua_tointeger(L, lua_upvalueindex(3));
    if (progress < 0)
        return 0;
    const char *from = match.subject + progress / 2;
    if (!orr_pattern_search(&match, from, false, progress % 2 ? from : NULL))
        return 0;
    lua_pushinteger(L, (match.end - match.subject) * 2 + 1);
    lua_copy(L, -1, lua_upvalueindex(3));
    return push_captures(&match, 1);
}

static int gmatch(lua_State *L) {
    OrrMatch match;
    begin(&match, L, SUBJECT, PATTERN);
    lua_Integer offset = first_offset(&match);
    lua_settop(L, PATTERN);
    lua_pushinteger(L, offset * 2);
    lua_pushcclosure(L, match_next, 3);
    return 1;
}

static void add_capture(luaL_Buffer *out, const OrrMatch *match, int i) {
    size_t length;
    const char *text = capture_text(match, i, &length);
    if (text) {
        luaL_addlstring(out, text, length);
    } else {
        push_capture(match, i);
        luaL_addvalue(out);
    }
}

static void add_template(luaL_Buffer *out, const OrrMatch *match, const char *at, size_t length) {
    const char *end = at + length;
    for (const char *escape; (escape = memchr(at, '%', (size_t)(end - at))); at = escape + 2) {
        luaL_addlstring(out, at, (size_t)(escape - at) + (escape[1] == '%'));
        if (escape[1] == '0')
            luaL_addlstring(out, match->start, (size_t)(match->end - match->start));
        else if (escape[1] >= '1' && escape[1] <= '9')
            add_capture(out, match, escape[1] - '1');
        else if (escape[1] != '%')
            luaL_error(match->L, "invalid use of '%%' in replacement string");
        orr_guard_poll(match->L);
    }
    luaL_addlstring(out, at, (size_t)(end - at));
}

/* Asks the function or the table. Returns false, having added nothing, if the match is to stay. */
static bool add_answer(luaL_Buffer *out, const OrrMatch *match, int type) {
    lua_State *L = match->L;
    if (type == LUA_TFUNCTION) {
        lua_pushvalue(L, REPLACEMENT);
        lua_call(L, push_captures(match, 1), 1);
    } else {
        push_capture(match, 0);
        lua_gettable(L, REPLACEMENT);
    }
    if (!lua_toboolean(L, -1)) {
        lua_pop(L, 1);
        return false;
    }
    if (!lua_isstring(L, -1))
        luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
    luaL_addvalue(out);
    return true;
}

static int gsub(lua_State *L) {
    OrrMatch match;
    begin(&match, L, SUBJECT, PATTERN);
    lua_Integer count = 0, most = luaL_optinteger(L, 4, LUA_MAXINTEGER);
    size_t length;
    int type = lua_type(L, REPLACEMENT);
    const char *template = lua_tolstring(L, REPLACEMENT, &length);
    luaL_argexpected(L, template || type == LUA_TFUNCTION || type == LUA_TTABLE, REPLACEMENT,
                     "string/function/table");
    bool is_anchored = take_anchor(&match), is_changed = false;
    if (is_anchored)
        most = ORR_MIN(most, 1);
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    const char *from = match.subject, *copied = from;
    for (; count < most && orr_pattern_search(&match, from, is_anchored, count ? from : NULL);
         count++) {
        luaL_addlstring(&out, copied, (size_t)(match.start - copied));
        if (template)
            add_template(&out, &match, template, length);
        bool is_replaced = template || add_answer(&out, &match, type);
        is_changed |= is_replaced;
        copied = is_replaced ? match.end : match.start;
        from = match.end;
    }
    if (is_changed) {
        luaL_addlstring(&out, copied, (size_t)(match.subject_end - copied));
        luaL_pushresult(&out);
    } else {
        lua_pushvalue(L, SUBJECT);
    }
    lua_pushinteger(L, count);
    return 2;
}

/* Doubles what it has written, so its time goes by the result's length and not by the count. */
static int repeat(lua_State *L) {
    size_t length, separator_length;
    const char *text = luaL_checklstring(L, 1, &length);
    lua_Integer count = luaL_checkinteger(L, 2);
    const char *separator = luaL_optlstring(L, 3, "", &separator_length);
    size_t period = length + separator_length;
    if (count > 0 && period > INT_MAX / (size_t)count)
        return luaL_error(L, "resulting string too large");
    size_t total = count > 0 ? period * (size_t)count - separator_length : 0;
    luaL_Buffer buffer;
    char *out = luaL_buffinitsize(L, &buffer, total);
    if (total)
        memcpy(out, text, length);
    if (total > length)
        memcpy(out + length, separator, separator_length);
    for (size_t done = period; done < total; done *= 2) {
        orr_guard_poll(L);
        memcpy(out + done, out, ORR_MIN(done, total - done));
    }
    luaL_pushresultsize(&buffer, total);
    return 1;
}

const luaL_Reg orr_library_string[] = {{"find", find},        {"gmatch", gmatch}, {"gsub", gsub},
                                       {"match", match_once}, {"rep", repeat},    {NULL, NULL}};
