/* A function that was made in play is in no definition. It gets the edited code all the same, if
 * that needs only variables that it has, or that its file has at the top level. */
#include "core/hash.h"
#include "script/lua54/code_hash.h"
#include "script/reload/renames.h"
#include "script/stage/files.h"
#include "script/stage/records.h"
#include "script/vm/memory.h"

#include <stdio.h>

/* One function in a version of a file. They are listed each before those within it. */
typedef struct Function {
    OrrLuaProto *proto;
    const struct Function *outer; /* NULL for the file itself. */
    struct Function *partner;
    uint64_t hash;
} Function;

typedef struct Version {
    Function *functions;
    size_t count;
} Version;

/* Lua's parser limits how deeply functions nest. With no room yet, it only counts. */
static void list_functions(Version *version, OrrLuaProto *proto,
                           const Function *outer) { /* NOLINT(misc-no-recursion) */
    Function *function = version->functions ? &version->functions[version->count] : NULL;
    version->count++;
    if (function)
        *function = (Function){proto, outer, .hash = outer ? orr_hash_code_and_names(proto) : 0};
    for (int i = 0; i < proto->child_count; i++)
        list_functions(version, proto->children[i], function);
}

/* It pushes a value that keeps them. One that does not compile has none. */
static Version compile(const OrrReload *reload, const OrrEditedScript *script, int side) {
    Version version = {0};
    if (!orr_files_compile(reload->L, script->file, script->versions[side]))
        return version;
    list_functions(&version, orr_lua_proto(reload->L, -1), NULL);
    version = (Version){orr_reload_alloc(reload, version.count, sizeof(Function))};
    list_functions(&version, orr_lua_proto(reload->L, -1), NULL);
    return version;
}

/* By the line on which each begins, and then in order. */
static void match(OrrReload *reload, const OrrEditedScript *script, Version old, Version new) {
    OrrMap *firsts = &reload->maps[0];
    orr_map_clear(firsts);
    for (size_t i = new.count; i-- > 1;)
        *orr_map_at(firsts, (uint64_t) new.functions[i].proto->first_line) = i;
    for (size_t i = 1; i < old.count; i++) {
        uint32_t line =
            orr_line_map_get(&script->lines, (uint32_t)old.functions[i].proto->first_line);
        uint64_t *next = orr_map_at(firsts, line);
        if (!script->has_new_code && old.count == new.count)
            *next = i;
        else if (!*next || *next >= new.count ||
                 (uint32_t) new.functions[*next].proto->first_line != line)
            continue;
        old.functions[i].partner = &new.functions[*next];
        new.functions[(*next)++].partner = &old.functions[i];
    }
}

/* "function a.b:c" and "a.b = function" are known by what they are assigned to. */
static void note_function(OrrReload *reload, const OrrTokens *tokens, const Function *function,
                          OrrOutcome outcome) {
    int line = function->proto->first_line;
    const OrrToken *start = orr_tokens_at_line(tokens, (uint32_t)line), *at = start;
    while (at->line == line && at->kind != ORR_TOKEN_END && !orr_token_is(at, "function"))
        at++;
    const OrrToken *first = at, *last = at;
    if (at->kind != ORR_TOKEN_END && at[1].kind == ORR_TOKEN_NAME)
        for (first = last = at + 1; orr_token_is(last + 1, ". :");)
            last += 2;
    else if (at >= start + 2 && orr_token_is(at - 1, "=") && at[-2].kind == ORR_TOKEN_NAME)
        first = last = at - 2;
    char name[64];
    if (first == at)
        snprintf(name, sizeof name, "the function at line %d", line);
    else
        snprintf(name, sizeof name, "%.*s", (int)(last->text + last->length - first->text),
                 first->text);
    orr_summary_note(&reload->summary, outcome, name);
}

static void note_functions(OrrReload *reload, const OrrEditedScript *script, Version version,
                           int side) {
    for (size_t i = 1; script->has_new_code && i < version.count; i++) {
        const Function *function = &version.functions[i];
        if (function->outer == version.functions &&
            (!function->partner || (side == ORR_NEW && function->hash != function->partner->hash)))
            note_function(reload, &script->tokens[side], function,
                          function->partner ? ORR_CHANGED
                          : side == ORR_NEW ? ORR_ADDED
                                            : ORR_REMOVED);
    }
}

typedef struct Upgrade {
    OrrReload *reload;
    OrrAssetId file;
    int old; /* The closure. */
    const Function *new;
} Upgrade;

static bool is_of_file(lua_State *L, const OrrLuaProto *proto, OrrAssetId file) {
    return orr_files_of_source(L, orr_lua_string_text(proto->source)) == file;
}

static bool shares_a_variable(lua_State *L, int a, int b) {
    for (int i = 1; lua_upvalueid(L, a, i); i++)
        for (int j = 1; lua_upvalueid(L, b, j); j++)
            if (lua_upvalueid(L, a, i) == lua_upvalueid(L, b, j))
                return true;
    return false;
}

/* Leaves at `found` a closure of a definition that has the code of `outermost`. A level may be
 * loaded twice, so one that shares a variable with the old closure is the best. */
static void search_definition(const Upgrade *job, const Function *outermost, int copies,
                              int found) {
    lua_State *L = job->reload->L;
    int key = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, copies); lua_settop(L, key)) {
        const OrrLuaProto *proto = orr_lua_proto(L, key);
        if (proto && proto->first_line == outermost->proto->first_line &&
            is_of_file(L, proto, job->file) && orr_hash_code_and_names(proto) == outermost->hash &&
            (lua_isnil(L, found) || shares_a_variable(L, key, job->old)))
            lua_copy(L, key, found);
    }
}

/* Pushes a function that has the new code's variable, if that is of the file's top level, and
 * returns its index there; or else 0. */
static int push_top_level_holder(const Upgrade *job, int upvalue) {
    lua_State *L = job->reload->L;
    const Function *at = job->new;
    for (; at->outer->outer && !at->proto->upvalues[upvalue].is_local; at = at->outer)
        upvalue = at->proto->upvalues[upvalue].index;
    lua_pushnil(L);
    int found = lua_gettop(L);
    if (at->outer->outer)
        return 0;
    search_definition(job, at, orr_stage_table(&job->reload->running, ORR_REGISTRY_COPIES), found);
    for (lua_pushnil(L); lua_next(L, orr_stage_table(&job->reload->running, ORR_REGISTRY_RECORDS));
         lua_settop(L, found + 1))
        if (lua_getiuservalue(L, -1, ORR_RECORD_COPIES) == LUA_TTABLE)
            search_definition(job, at, lua_gettop(L), found);
    return lua_isnil(L, found) ? 0 : upvalue + 1;
}

/* Likewise, for any variable. */
static int push_holder(const Upgrade *job, int upvalue) {
    lua_State *L = job->reload->L;
    const char *name = orr_lua_string_text(job->new->proto->upvalues[upvalue].name);
    const OrrLuaProto *old = orr_lua_proto(L, job->old);
    for (int i = 0; i < 2 * old->upvalue_count; i++) {
        const char *had = orr_lua_string_text(old->upvalues[i % old->upvalue_count].name);
        if (i < old->upvalue_count ? strcmp(had, name) == 0
                                   : orr_is_renamed_variable(job->reload, job->file, had, name)) {
            lua_pushvalue(L, job->old);
            return i % old->upvalue_count + 1;
        }
    }
    return push_top_level_holder(job, upvalue);
}

/* Lua makes a closure only by running code, so this has one made with as many variables. */
static void push_blank_closure(lua_State *L, OrrLuaProto *proto) {
    OrrText *text = &orr_vm(L)->text;
    orr_text_clear(text);
    for (int i = 0; i < proto->upvalue_count; i++)
        orr_text_printf(text, "local v%d %s", i, i == 150 ? "return (function() " : "");
    orr_text_put(text, "return function() ");
    for (int i = 0; i < proto->upvalue_count; i++)
        orr_text_printf(text, "v%d = nil ", i);
    orr_text_put(text, proto->upvalue_count > 150 ? "end end)()"
                                                  : "end"); /* Over Lua's limit of locals. */
    if (luaL_loadbufferx(L, text->data, text->length, "=a closure", "t") != LUA_OK)
        lua_error(L);
    lua_call(L, 0, 1);
    ((OrrLuaClosure *)lua_topointer(L, -1))->proto = proto;
}

/* Pushes the new closure, or else pushes nothing and is false. */
static bool push_upgraded(const Upgrade *job) {
    lua_State *L = job->reload->L;
    push_blank_closure(L, job->new->proto);
    int closure = lua_gettop(L);
    for (int i = 0; i < job->new->proto->upvalue_count; i++, lua_pop(L, 1)) {
        int index = push_holder(job, i);
        if (!index) {
            lua_settop(L, closure - 1);
            return false;
        }
        lua_upvaluejoin(L, closure, i + 1, closure + 1, index);
    }
    *orr_table_marks(L, closure) = orr_vm_serial(L, job->old); /* It keeps its place as a key. */
    return true;
}

static uint64_t key_of(const OrrLuaProto *proto, uint64_t hash) {
    return orr_hash_mix(hash, (uint64_t)proto->first_line << 32 | (uint32_t)proto->last_line);
}

/* Returns whether any is to be replaced. */
static bool upgrade_file(OrrPairing *pairing, const OrrEditedScript *script, int closures) {
    OrrReload *reload = pairing->reload;
    lua_State *L = reload->L;
    Version old = compile(reload, script, ORR_OLD), new = compile(reload, script, ORR_NEW);
    match(reload, script, old, new);
    note_functions(reload, script, new, ORR_NEW);
    note_functions(reload, script, old, ORR_OLD);
    OrrMap *by_code = &reload->maps[0], *by_proto = &reload->maps[2];
    orr_map_clear(by_code);
    orr_map_clear(by_proto);
    for (size_t i = old.count; i-- > 1;)
        *orr_map_at(by_code, key_of(old.functions[i].proto, old.functions[i].hash)) = i;
    bool has_any = false;
    Upgrade job = {reload, script->file, lua_gettop(L) + 1};
    for (lua_Integer i = 1; lua_rawgeti(L, closures, i) != LUA_TNIL;
         i++, lua_settop(L, job.old - 1)) {
        const OrrLuaProto *proto = orr_lua_proto(L, job.old);
        uint64_t *known = orr_map_at(by_proto, (uintptr_t)proto); /* Its place, plus one. */
        if (proto && !*known)
            *known = 1 + (is_of_file(L, proto, script->file)
                              ? orr_map_get(by_code, key_of(proto, orr_hash_code_and_names(proto)))
                              : 0);
        if (*known <= 1 || !old.functions || !(job.new = old.functions[*known - 1].partner))
            continue;
        if (push_upgraded(&job)) {
            orr_table_put(L, pairing->replacements, job.old, job.old + 1);
            has_any = true;
            continue;
        }
        *known = 1;
        orr_text_printf(reload->desc->warnings,
                        "%s:%d: a function that was made in play keeps its old code, since the new "
                        "needs a variable that it lacks; F4 replays the scene\n",
                        orr_files_name(orr_vm(L), script->file), job.new->proto->first_line);
    }
    lua_settop(L, job.old - 3);
    return has_any;
}

void orr_reload_upgrade_closures(OrrReload *reload, int closures) {
    int top = lua_gettop(reload->L);
    OrrPairing pairing = {reload, .replacements = orr_table_push_new(reload->L)};
    bool has_any = false;
    for (size_t i = 0; i < reload->scripts.count; i++)
        has_any |= upgrade_file(&pairing, &reload->scripts.items[i], closures);
    for (int key = ORR_REGISTRY_FILES; has_any && key < ORR_REGISTRY_END; key++)
        lua_pushvalue(reload->L, orr_stage_table(&reload->running, key));
    if (has_any)
        orr_reload_replace(&pairing, ORR_REGISTRY_END - ORR_REGISTRY_FILES);
    lua_settop(reload->L, top);
}
