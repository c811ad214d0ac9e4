#include "script/stage/callback_hints.h"
#include "core/suggest.h"
#include "core/text.h"
#include "reflect/field.h"
#include "script/lua54/identifiers.h"

#include <string.h>

#define TAKES_SELF "in an entity script, a callback takes self first"

static bool first_param_is(lua_State *L, const char *name) {
    const char *param = lua_getlocal(L, NULL, 1);
    return param && strcmp(param, name) == 0;
}

/* What is wrong with the parameters of the callback on top, if anything. */
static const char *misplaced_self(lua_State *L, const OrrCallback *callback, OrrRole role) {
    if (role == ORR_ROLE_ENTITY && callback->params[0].name &&
        first_param_is(L, callback->params[0].name))
        return TAKES_SELF;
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

/* Whether the callback on top has no room for `self` beside its other parameters. */
static bool lacks_self(lua_State *L, const OrrCallback *callback) {
    lua_Debug function = orr_vm_function_info(L, -1);
    return function.nparams > 0 && !first_param_is(L, "self") &&
           function.nparams <= orr_field_count(callback->params, ORR_MAX_PARAMS);
}

bool orr_hint_for_running_callback(lua_State *L, const char *message, OrrError *hint) {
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
    bool is_about_table =
        strstr(message, "arithmetic on a table") || strstr(message, "got a table");
    if (role == ORR_ROLE_ENTITY && is_about_table && !strstr(message, "self.entity") &&
        lacks_self(L, item->callback))
        fault = TAKES_SELF;
    lua_pop(L, 1);
    if (fault) {
        orr_error_append(hint, "; %s", fault);
        append_signature(item->callback, role, hint);
    }
    return fault;
}

static void warn_at_function(lua_State *L, const char *message) {
    lua_Debug function = orr_vm_function_info(L, -1);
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
                           orr_compare_any_case(name, callback, strlen(callback)) == 0;
        if (suggestion.best[0] && suggestion.distance <= 1 && !is_extended) {
            OrrError warning;
            orr_error_set(&warning, ORR_OK, "the engine never calls '%s'", name);
            orr_suggest_append(&suggestion, &warning);
            warn_at_function(L, warning.message);
        }
    }
}

/* Warns of a callback that is local and unused, and of `Properties` in the wrong case or file. */
static void warn_from_source(lua_State *L, OrrAssetId file, int globals, OrrRole role) {
    const OrrScripts *scripts = orr_vm(L);
    const char *source = (const char *)orr_assets_get(scripts->desc.assets, file)->bytes.data;
    const char *stray = role == ORR_ROLE_ENTITY ? "properties" : "Properties";
    bool has_stray = orr_vm_get_inherited(L, globals, stray) != LUA_TNIL;
    lua_pop(L, 1);
    bool is_local = false;
    for (OrrIdentifiers words = orr_identifiers_of(source); orr_identifiers_next(&words);) {
        const char *word = words.word, *name = orr_files_name(scripts, file);
        bool is_callback =
            is_local && orr_registry_find(scripts->desc.registry, ORR_KIND_CALLBACK, word);
        is_local = strcmp(word, "local") == 0 || (is_local && strcmp(word, "function") == 0);
        if (is_callback && orr_identifiers_count(source, word) == 1)
            orr_log(scripts->desc.log, ORR_LOG_WARNING,
                    "%s:%d: warning: the engine cannot call '%s', which is local", name,
                    words.lexer.line, word);
        if (has_stray && !words.is_member && strcmp(word, stray) == 0) {
            has_stray = false;
            if (role == ORR_ROLE_SCENE)
                orr_log(scripts->desc.log, ORR_LOG_WARNING,
                        "%s:%d: warning: only an entity script has Properties; for a value with a "
                        "control, write: local speed = Tweak(\"speed\", 5, 0, 20)",
                        name, words.lexer.line);
            else if (!orr_identifiers_count(source, "Properties"))
                orr_log(scripts->desc.log, ORR_LOG_WARNING,
                        "%s:%d: warning: the engine never reads '%s'; did you mean 'Properties'?",
                        name, words.lexer.line, word);
        }
    }
}

void orr_hint_for_callbacks(lua_State *L, OrrAssetId file, int level, OrrRole role) {
    const OrrRegistry *registry = orr_vm(L)->desc.registry;
    if (level)
        lua_pushvalue(L, level);
    else
        orr_files_push_part(L, file, ORR_FILE_GLOBALS);
    int globals = lua_gettop(L);
    warn_from_source(L, file, globals, role);
    ORR_EACH_ITEM(item, registry) {
        if (item->kind != ORR_KIND_CALLBACK)
            continue;
        if (!(level ? orr_files_push_global_function(L, level, item->name)
                    : orr_files_push_callback(L, file, item->name))) {
            warn_if_misspelt(L, item->name);
            if (orr_files_push_part(L, file, ORR_FILE_VALUE) == LUA_TTABLE)
                warn_if_misspelt(L, item->name);
            lua_pop(L, 1);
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
    lua_pop(L, 1);
}
