#include "script/lint/error_hints.h"
#include "scene/components/components.h"
#include "scene/synonyms.h"
#include "script/bind/bridge.h"
#include "script/lua54/identifiers.h"

#include <stdio.h>
#include <string.h>

enum { MOST_CANDIDATES = 2000 };

/* The function that failed. */
typedef struct Scope {
    lua_State *L, *thread;
    lua_Debug frame;
    const char *source; /* Of its file; empty if it has none. */
} Scope;

/* Offers the string keys of the table on top and of those that it inherits from, and pops it. */
static void offer_table(lua_State *L, OrrSuggestion *suggestion) {
    int seen = 0;
    do {
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            if (lua_type(L, -2) == LUA_TSTRING)
                orr_suggest_api_name(suggestion, lua_tostring(L, -2));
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
        orr_suggest_api_name(suggestion, name);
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

static void offer_scope(Scope *scope, bool is_global, OrrSuggestion *suggestion) {
    lua_State *L = scope->L, *thread = scope->thread;
    const char *name;
    for (int i = 1; (name = lua_getlocal(thread, &scope->frame, i)); i++) {
        lua_xmove(thread, L, 1);
        offer_variable(L, name, is_global, suggestion);
    }
    lua_getinfo(thread, "f", &scope->frame);
    lua_xmove(thread, L, 1);
    for (int i = 1; (name = lua_getupvalue(L, -1, i)); i++)
        offer_variable(L, name, is_global, suggestion);
    lua_pop(L, 1);
}

const char *orr_hint_for_global(const char *name) {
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

/* Pushes the local or upvalue of this name. False, pushing nil, if there is none. */
static bool push_variable(Scope *scope, const char *wanted) {
    lua_State *L = scope->L;
    const char *name;
    bool found = false;
    lua_pushnil(L);
    for (int i = 1; (name = lua_getlocal(scope->thread, &scope->frame, i)); i++) {
        lua_xmove(scope->thread, L, 1);
        found |= strcmp(name, wanted) == 0;
        lua_remove(L, strcmp(name, wanted) == 0 ? -2 : -1); /* The innermost comes last. */
    }
    lua_getinfo(scope->thread, "f", &scope->frame);
    lua_xmove(scope->thread, L, 1);
    for (int i = 1; !found && (name = lua_getupvalue(L, -1, i)); i++) {
        if ((found = strcmp(name, wanted) == 0))
            lua_copy(L, -1, -3);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return found;
}

static bool has_variable(Scope *scope, const char *name) {
    bool found = push_variable(scope, name);
    lua_pop(scope->L, 1);
    return found;
}

/* The type of `variable.field`; LUA_TNONE unless the variable holds a table. */
static int type_of_field(Scope *scope, const char *variable, const char *field) {
    int top = lua_gettop(scope->L);
    push_variable(scope, variable);
    int type = lua_istable(scope->L, -1) ? orr_vm_get_inherited(scope->L, -1, field) : LUA_TNONE;
    lua_settop(scope->L, top);
    return type;
}

static void hint_for_global(Scope *scope, const char *name, OrrError *hint) {
    if (type_of_field(scope, "self", name) > LUA_TNIL) {
        orr_error_append(hint, "; did you mean self.%s?", name);
        return;
    }
    if (orr_hint_for_global(name)) {
        orr_error_append(hint, "; %s", orr_hint_for_global(name));
        return;
    }
    OrrSuggestion suggestion = {.wrong = name};
    offer_scope(scope, true, &suggestion);
    /* A local that the function never names rightly is none of its upvalues. */
    for (OrrIdentifiers words = orr_identifiers_of(scope->source); orr_identifiers_next(&words);) {
        if (strcmp(words.previous, "local") != 0 && strcmp(words.previous, "function") != 0)
            continue;
        if (strcmp(words.word, name) == 0 && words.previous[0] == 'l') {
            orr_error_append(hint, "; the local '%s' of line %d is out of scope here", name,
                             words.lexer.line);
            return;
        }
        if (!words.is_keyword)
            orr_suggest_api_name(&suggestion, words.word);
    }
    orr_suggest_append(&suggestion, hint);
}

/* Whether the failing line has `self.name` or `self:name`. */
static bool is_member_of_self(const Scope *scope, const char *name) {
    for (OrrIdentifiers words = orr_identifiers_of(scope->source); orr_identifiers_next(&words);)
        if (words.lexer.line == scope->frame.currentline && words.is_member &&
            strcmp(words.previous, "self") == 0 && strcmp(words.word, name) == 0)
            return true;
    return false;
}

static bool has_models(lua_State *L) {
    return orr_component_list(orr_vm(L)->world, ORR_COMPONENT_MODEL_LINK).count;
}

static void hint_for_member(Scope *scope, const char *name, OrrError *hint) {
    lua_State *L = scope->L;
    lua_rawgeti(L, LUA_REGISTRYINDEX, ORR_REGISTRY_ENTITY_MEMBERS);
    int of_entities = lua_getfield(L, -1, name);
    lua_pop(L, 2);
    OrrSuggestion suggestion = {.wrong = name};
    if (of_entities != LUA_TNIL && is_member_of_self(scope, name)) {
        orr_error_append(hint, "; it belongs to entities: did you mean self.entity%c%s?",
                         of_entities == LUA_TFUNCTION ? ':' : '.', name);
    } else if ((strcmp(name, "Material") == 0 || strcmp(name, "Mesh") == 0) && has_models(L)) {
        orr_error_append(hint,
                         "; an entity has no %s until AddComponent(entity, \"%s\"), and a model's "
                         "root has none, since its meshes are on its descendants: use SetColor, "
                         "SetTexture and the like, which reach them all, or set the field on each "
                         "part that GetChildren or Find gives",
                         name, name);
    } else if (of_entities == LUA_TNUMBER) {
        orr_error_append(hint, "; an entity has no %s until AddComponent(entity, \"%s\")", name,
                         name);
    } else {
        offer_scope(scope, false, &suggestion);
        if (!orr_suggest_append(&suggestion, hint) && of_entities != LUA_TNIL)
            orr_error_append(hint, "; it is a method of entities");
    }
}

/* Lua does not say where a nil argument came from, so this looks along the line for a name that
 * is unset and has a likely replacement. */
static void hint_for_nil_argument(Scope *scope, OrrError *hint) {
    enum { MOST_WORDS = 40 };
    int seen = 0;
    for (OrrIdentifiers words = orr_identifiers_of(scope->source);
         orr_identifiers_next(&words) && seen < MOST_WORDS;) {
        const char *word = words.word;
        bool is_assigned = words.lexer.at[strspn(words.lexer.at, " ")] == '=';
        if (words.lexer.line != scope->frame.currentline || words.is_keyword)
            continue;
        seen++;
        OrrError advice = {0};
        if (words.is_member && type_of_field(scope, words.previous, word) == LUA_TNIL) {
            OrrSuggestion suggestion = {.wrong = word};
            push_variable(scope, words.previous);
            offer_table(scope->L, &suggestion);
            orr_suggest_append(&suggestion, &advice);
        } else if (!words.is_member && !is_assigned && !has_variable(scope, word) &&
                   type_of_field(scope, "_ENV", word) == LUA_TNIL) {
            hint_for_global(scope, word, &advice);
        }
        if (advice.message[0] && !is_assigned) {
            orr_error_append(hint, "\n  '%s' is nil%s", word, advice.message);
            return;
        }
    }
}

/* As after `local x, y, z = GetPosition(entity)`. */
static bool is_part_of_split_vector(Scope *scope, const char *name) {
    push_variable(scope, "x");
    const OrrObject *x = orr_to_object(scope->L, -1);
    lua_pop(scope->L, 1);
    return x && x->type->builtin == ORR_TYPE_VEC3 &&
           (strcmp(name, "y") == 0 || strcmp(name, "z") == 0);
}

/* As after `local material = model.Material`. */
static const char *find_assigned_component(const Scope *scope, const char *name) {
    int line = 0;
    for (OrrIdentifiers words = orr_identifiers_of(scope->source); orr_identifiers_next(&words);) {
        if (strcmp(words.word, name) == 0 && strcmp(words.previous, "local") == 0)
            line = words.lexer.line;
        if (words.lexer.line == line && words.is_member && *words.lexer.at != '.' &&
            (strcmp(words.word, "Material") == 0 || strcmp(words.word, "Mesh") == 0))
            return strcmp(words.word, "Mesh") == 0 ? "Mesh" : "Material";
    }
    return NULL;
}

static bool find_scope(Scope *scope) {
    for (int level = 0; level < 4 && lua_getstack(scope->thread, level, &scope->frame); level++) {
        lua_getinfo(scope->thread, "Sl", &scope->frame);
        if (scope->frame.currentline <= 0)
            continue;
        OrrAssetId file = orr_files_of_source(scope->L, scope->frame.source);
        const OrrAsset *asset = orr_assets_get(orr_vm(scope->L)->desc.assets, file);
        scope->source = asset ? (const char *)asset->bytes.data : "";
        return true;
    }
    return false;
}

void orr_hint_for_error(lua_State *L, lua_State *thread, const char *message, OrrError *hint) {
    char kind[16], name[64];
    Scope scope = {.L = L, .thread = thread};
    if (!lua_checkstack(L, 16) || !lua_checkstack(thread, 2) ||
        orr_hint_for_running_callback(L, message, hint) || !find_scope(&scope))
        return;
    if (strstr(message, "(local 'self')")) {
        orr_error_append(hint, "; a method is called with a colon: x:Name(...), not x.Name(...)");
    } else if (strstr(message, "attempt to concatenate") && !strstr(message, "a nil value")) {
        orr_error_append(hint, "; tostring(value) makes text of anything");
    } else if (!nil_name(message, kind, name)) {
        if (strstr(message, "got nil") || strstr(message, "and then nil"))
            hint_for_nil_argument(&scope, hint);
    } else if (strcmp(kind, "global") == 0) {
        hint_for_global(&scope, name, hint);
    } else if (strcmp(kind, "field") == 0 || strcmp(kind, "method") == 0) {
        hint_for_member(&scope, name, hint);
    } else if (find_assigned_component(&scope, name)) {
        hint_for_member(&scope, find_assigned_component(&scope, name), hint);
    } else if (is_part_of_split_vector(&scope, name)) {
        orr_error_append(hint, "; a getter returns one Vec3, with the fields x, y and z");
    }
}
