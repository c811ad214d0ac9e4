#include "script/hints.h"
#include "core/suggest.h"
#include "script/bridge.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MOST_CANDIDATES = 2000 };

/* Offers the string keys of the table on top and of those that it inherits from, and pops it. */
static void offer_table(lua_State *L, OrrSuggestion *suggestion) {
    int seen = 0;
    do {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            if (lua_type(L, -2) == LUA_TSTRING)
                orr_suggest_offer(suggestion, lua_tostring(L, -2));
            if (++seen >= MOST_CANDIDATES) {
                lua_pop(L, 3);
                return;
            }
        }
    } while (++seen < MOST_CANDIDATES && orr_vm_step_to_parent(L));
    if (seen >= MOST_CANDIDATES)
        lua_pop(L, 1);
}

/* A global is offered by name; a field, among the keys of a table. Pops the variable's value. */
static void offer_variable(lua_State *L, const char *name, bool is_global,
                           OrrSuggestion *suggestion) {
    bool is_globals = strcmp(name, "_ENV") == 0;
    if (is_global && !is_globals && name[0] != '(')
        orr_suggest_offer(suggestion, name);
    if (!lua_istable(L, -1) || (is_global && !is_globals)) {
        lua_pop(L, 1);
    } else if (is_global || !is_globals) {
        offer_table(L, suggestion);
    } else { /* A field of some global table, such as `math`. */
        int seen = 0;
        for (lua_pushnil(L); lua_next(L, -2);) {
            if (lua_istable(L, -1) && !lua_rawequal(L, -1, -3) && ++seen < 50)
                offer_table(L, suggestion);
            else
                lua_pop(L, 1);
        }
        lua_pop(L, 1);
    }
}

static void offer_scope(lua_State *L, lua_State *thread, lua_Debug *frame, bool is_global,
                        OrrSuggestion *suggestion) {
    const char *name;
    for (int i = 1; (name = lua_getlocal(thread, frame, i)); i++) {
        lua_xmove(thread, L, 1);
        offer_variable(L, name, is_global, suggestion);
    }
    lua_getinfo(thread, "f", frame);
    lua_xmove(thread, L, 1);
    for (int i = 1; (name = lua_getupvalue(L, -1, i)); i++)
        offer_variable(L, name, is_global, suggestion);
    lua_pop(L, 1);
}

static const char *advice_for_global(const char *name) {
    static const char *const advice[][2] = {
        {"self", "only an entity script has one, as its callbacks' first parameter: "
                 "function Update(self, dt)"},
        {"dt", "it is Update's parameter: function Update(dt), or Update(self, dt) in an entity "
               "script"},
        {"io", "scripts have no io library; ReadText and ReadJSON read the scene's files"},
        {"os", "scripts have no os library; GetTime() is the time, and --seed varies math.random"},
        {"debug", "scripts have no debug library"},
        {"package", "scripts have no package library; require(name) loads a module"},
        {"dofile", "scripts have no dofile; require(name) loads a module"},
        {"loadfile", "scripts have no loadfile; require(name) loads a module"},
        {"loadstring", "in Lua 5.4 it is load"},
        {"unpack", "in Lua 5.4 it is table.unpack"},
    };
    for (size_t i = 0; i < ORR_COUNT(advice); i++)
        if (strcmp(name, advice[i][0]) == 0)
            return advice[i][1];
    return NULL;
}

/* Finds the name in Lua's "a nil value (global 'name')". */
static bool nil_name(const char *message, char kind[16], char name[64]) {
    const char *found = strstr(message, "a nil value (");
    return found && sscanf(found, "a nil value (%15[a-z] '%63[^']'", kind, name) == 2;
}

static bool first_param_is(lua_State *L, const char *name) {
    const char *param = lua_getlocal(L, NULL, 1);
    return param && strcmp(param, name) == 0;
}

/* What is wrong with the parameters of the callback on top, if anything. */
static const char *misplaced_self(lua_State *L, const OrrCallback *callback, OrrRole role) {
    if (role == ORR_ROLE_ENTITY && callback->params[0].name &&
        first_param_is(L, callback->params[0].name))
        return "in an entity script, a callback takes self first";
    if (role == ORR_ROLE_SCENE && first_param_is(L, "self"))
        return "the scene script's callbacks take no self";
    return NULL;
}

static void append_signature(const OrrCallback *callback, OrrRole role, OrrError *text) {
    orr_error_append(text, ": function %s(%s", callback->name,
                     role == ORR_ROLE_ENTITY ? "self" : "");
    for (size_t i = 0; i < ORR_MAX_PARAMS && callback->params[i].name; i++)
        orr_error_append(text, "%s%s", i || role == ORR_ROLE_ENTITY ? ", " : "",
                         callback->params[i].name);
    orr_error_append(text, ")");
}

static bool hint_for_running_callback(lua_State *L, OrrError *hint) {
    const OrrScripts *scripts = orr_vm(L);
    if (!scripts->depth)
        return false;
    const OrrInvocation *running = &scripts->invocations[scripts->depth - 1];
    const OrrItem *item =
        orr_registry_find(scripts->desc.registry, ORR_KIND_CALLBACK, running->what);
    if (!item || !orr_files_push_callback(L, running->actor.file, item->name))
        return false;
    OrrRole role = orr_entity_is_none(running->actor.entity) ? ORR_ROLE_SCENE : ORR_ROLE_ENTITY;
    const char *fault = misplaced_self(L, item->callback, role);
    lua_pop(L, 1);
    if (fault) {
        orr_error_append(hint, "; %s", fault);
        append_signature(item->callback, role, hint);
    }
    return fault;
}

void orr_hint_for_error(lua_State *L, lua_State *thread, const char *message, OrrError *hint) {
    char kind[16], name[64];
    lua_Debug frame;
    if (!lua_checkstack(L, 16) || !lua_checkstack(thread, 2) || hint_for_running_callback(L, hint))
        return;
    if (strstr(message, "(local 'self')")) {
        orr_error_append(hint, "; a method is called with a colon: x:Name(...), not x.Name(...)");
        return;
    }
    if (!nil_name(message, kind, name) || !lua_getstack(thread, thread == L, &frame))
        return;
    bool is_global = strcmp(kind, "global") == 0;
    if (is_global && advice_for_global(name)) {
        orr_error_append(hint, "; %s", advice_for_global(name));
    } else if (is_global || strcmp(kind, "field") == 0 || strcmp(kind, "method") == 0) {
        OrrSuggestion suggestion = {.wrong = name};
        offer_scope(L, thread, &frame, is_global, &suggestion);
        if (orr_suggest_append(&suggestion, hint) || strcmp(kind, "method") != 0)
            return;
        lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_ENTITY_MEMBERS);
        if (lua_getfield(L, -1, name) == LUA_TFUNCTION)
            orr_error_append(hint, "; it is a method of entities: did you mean self.entity:%s?",
                             name);
        lua_pop(L, 2);
    }
}

static void warn_at_function(lua_State *L, const char *message) {
    lua_Debug function;
    lua_pushvalue(L, -1);
    lua_getinfo(L, ">S", &function);
    if (function.linedefined > 0)
        orr_log(orr_vm(L)->desc.log, ORR_LOG_WARNING, "%s:%d: warning: %s", function.short_src,
                function.linedefined, message);
}

/* Looks through the table on top for a function that was meant to be the callback. */
static void warn_if_misspelt(lua_State *L, const char *callback) {
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || !lua_isfunction(L, -1) || lua_iscfunction(L, -1))
            continue;
        const char *name = lua_tostring(L, -2);
        OrrSuggestion suggestion = {.wrong = name};
        orr_suggest_offer(&suggestion, callback);
        bool is_extended = strlen(name) > strlen(callback) && /* As `Update2` is. */
                           strncasecmp(name, callback, strlen(callback)) == 0;
        if (suggestion.best[0] && suggestion.distance <= 1 && !is_extended) {
            OrrError warning;
            orr_error_set(&warning, ORR_OK, "the engine never calls '%s'", name);
            orr_suggest_append(&suggestion, &warning);
            warn_at_function(L, warning.message);
        }
    }
}

void orr_hint_for_callbacks(lua_State *L, OrrAssetId file, OrrRole role) {
    const OrrRegistry *registry = orr_vm(L)->desc.registry;
    for (size_t i = 0; i < registry->items.count; i++) {
        const OrrItem *item = &registry->items.items[i];
        if (item->kind != ORR_KIND_CALLBACK)
            continue;
        if (!orr_files_push_callback(L, file, item->name)) {
            orr_files_push_part(L, file, ORR_FILE_GLOBALS);
            warn_if_misspelt(L, item->name);
            if (orr_files_push_part(L, file, ORR_FILE_VALUE) == LUA_TTABLE)
                warn_if_misspelt(L, item->name);
            lua_pop(L, 2);
            continue;
        }
        const char *fault = misplaced_self(L, item->callback, role);
        if (fault) {
            OrrError warning;
            orr_error_set(&warning, ORR_OK, "%s", fault);
            append_signature(item->callback, role, &warning);
            warn_at_function(L, warning.message);
        }
        lua_pop(L, 1);
    }
}
