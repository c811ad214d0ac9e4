#include "script/reload/renames.h"
#include "core/hash.h"
#include "script/vm/walk.h"

#include <stdio.h>
#include <string.h>

enum { MOST_RENAMES = 64, CONTEXT = 3, DEEPEST_BRACKET = 256 };

/* What is counted, in the reload's first map, for a name, a pair of names or a context. */
typedef enum Count {
    USES,
    LOST = USES + 2,
    GAINED,
    ASSIGNED,
    VOTES,
    SURPLUS,
    QUEUED,
    TAKEN,
    ITEM
} Count;

typedef struct Finder {
    OrrReload *reload;
    const OrrEditedScript *script;
    uint64_t *names[2]; /* By token: a hash of its name, odd for a field; 0 if it is no name. */
} Finder;

static uint64_t *count(const Finder *finder, Count what, uint64_t key) {
    return orr_map_at(&finder->reload->maps[0], orr_hash_mix(what, key));
}

static void read_names(Finder *finder, int side) {
    const OrrTokens *tokens = &finder->script->tokens[side];
    uint64_t *names = finder->names[side] =
        orr_reload_alloc(finder->reload, tokens->count, sizeof *names);
    char brackets[DEEPEST_BRACKET] = "";
    size_t depth = 0;
    for (const OrrToken *at = tokens->items; at->kind != ORR_TOKEN_END; at++) {
        if (at->kind != ORR_TOKEN_NAME) {
            if (orr_token_is(at, "( [ { function if do"))
                brackets[++depth % DEEPEST_BRACKET] = at->text[0];
            depth -= orr_token_is(at, ") ] } end");
            continue;
        }
        bool is_field = (at > tokens->items && orr_token_is(at - 1, ". :")) ||
                        (brackets[depth % DEEPEST_BRACKET] == '{' && orr_token_is(at + 1, "="));
        uint64_t name = orr_hash_bytes(0, at->text, at->length) << 2 | 2 | is_field;
        ++*count(finder, USES + side, names[at - tokens->items] = name);
    }
}

static bool has_other_count(const Finder *finder, uint64_t name) {
    uint64_t old = name ? *count(finder, USES + ORR_OLD, name) : 0;
    return name && old != *count(finder, USES + ORR_NEW, name);
}

/* The tokens around it, less the names that may have been renamed too. */
static uint64_t context_of(const Finder *finder, int side, size_t token) {
    const OrrTokens *tokens = &finder->script->tokens[side];
    uint64_t hash = finder->names[side][token] & 1;
    for (size_t i = token - ORR_MIN(token, CONTEXT); i <= token + CONTEXT && i < tokens->count; i++)
        if (tokens->items[i].line == tokens->items[token].line)
            hash = has_other_count(finder, finder->names[side][i])
                       ? orr_hash_mix(hash, i == token)
                       : orr_hash_bytes(hash, tokens->items[i].text, tokens->items[i].length);
    return hash;
}

/* Calls `each` for every use of a name that one text has more or less often than the other. */
static void each_use(const Finder *finder, int side,
                     void (*each)(const Finder *finder, size_t token, uint64_t name,
                                  uint64_t context)) {
    for (size_t i = 0; i < finder->script->tokens[side].count; i++)
        if (has_other_count(finder, finder->names[side][i]))
            each(finder, i, finder->names[side][i], context_of(finder, side, i));
}

static void add_old(const Finder *finder, ORR_UNUSED size_t token, uint64_t name,
                    uint64_t context) {
    ++*count(finder, SURPLUS, name ^ context);
}

static void subtract_new(const Finder *finder, ORR_UNUSED size_t token, uint64_t name,
                         uint64_t context) {
    --*count(finder, SURPLUS, name ^ context);
}

static void queue_lost(const Finder *finder, size_t token, uint64_t name, uint64_t context) {
    if ((int64_t)*count(finder, SURPLUS, name ^ context) <= 0)
        return;
    --*count(finder, SURPLUS, name ^ context);
    ++*count(finder, LOST, name);
    *count(finder, ASSIGNED, name) |=
        orr_token_is(&finder->script->tokens[ORR_OLD].items[token + 1], "= ,");
    uint64_t place = ++*count(finder, QUEUED, context);
    *count(finder, ITEM, orr_hash_mix(context, place)) = token + 1;
}

static void vote(const Finder *finder, size_t token, uint64_t name, uint64_t context) {
    if ((int64_t)*count(finder, SURPLUS, name ^ context) >= 0)
        return;
    ++*count(finder, SURPLUS, name ^ context);
    ++*count(finder, GAINED, name);
    uint64_t place = ++*count(finder, TAKEN, context),
             lost = *count(finder, ITEM, orr_hash_mix(context, place));
    *count(finder, ITEM, token) = lost;
    if (lost)
        ++*count(finder, VOTES, orr_hash_mix(finder->names[ORR_OLD][lost - 1], name));
}

static void elect(const Finder *finder, size_t token, uint64_t name, ORR_UNUSED uint64_t context) {
    uint64_t lost = *count(finder, ITEM, token), old = lost ? finder->names[ORR_OLD][lost - 1] : 0;
    uint64_t votes = *count(finder, VOTES, orr_hash_mix(old, name));
    if (2 * votes <= *count(finder, LOST, old) || 2 * votes <= *count(finder, GAINED, name) ||
        finder->reload->renames.count == MOST_RENAMES)
        return;
    *count(finder, VOTES, orr_hash_mix(old, name)) = 0;
    const OrrToken *from = &finder->script->tokens[ORR_OLD].items[lost - 1];
    const OrrToken *to = &finder->script->tokens[ORR_NEW].items[token];
    OrrRename rename = {finder->script->file, .is_field = name & 1};
    rename.is_gone = !*count(finder, USES + ORR_NEW, old) && *count(finder, ASSIGNED, old);
    snprintf(rename.from, sizeof rename.from, "%.*s", (int)from->length, from->text);
    snprintf(rename.to, sizeof rename.to, "%.*s", (int)to->length, to->text);
    ORR_PUSH(finder->reload->renames, rename);
}

void orr_renames_find(OrrReload *reload) {
    for (size_t i = 0; i < reload->scripts.count; i++) {
        Finder finder = {reload, &reload->scripts.items[i]};
        if (!finder.script->has_new_code)
            continue;
        orr_map_clear(&reload->maps[0]);
        read_names(&finder, ORR_OLD);
        read_names(&finder, ORR_NEW);
        each_use(&finder, ORR_OLD, add_old);
        each_use(&finder, ORR_NEW, subtract_new);
        each_use(&finder, ORR_OLD, queue_lost);
        each_use(&finder, ORR_NEW, vote);
        each_use(&finder, ORR_NEW, elect);
    }
}

#define EACH_RENAME(rename, reload)                                                                \
    for (const OrrRename *(rename) = (reload)->renames.items;                                      \
         (rename) && (rename) < (reload)->renames.items + (reload)->renames.count; (rename)++)

bool orr_is_renamed_variable(const OrrReload *reload, OrrAssetId file, const char *from,
                             const char *to) {
    EACH_RENAME(rename, reload) {
        if (rename->file == file && !rename->is_field && strcmp(rename->from, from) == 0 &&
            strcmp(rename->to, to) == 0)
            return true;
    }
    return false;
}

static bool has_key(lua_State *L, int table, const char *key) {
    lua_pushstring(L, key);
    bool is_there = lua_rawget(L, table) != LUA_TNIL;
    lua_pop(L, 1);
    return is_there;
}

static bool has_only(lua_State *L, int table, const char *key, const char *other) {
    return lua_istable(L, table) && has_key(L, table, key) && !has_key(L, table, other);
}

static void rename_key(lua_State *L, int table, const OrrRename *rename) {
    if (!has_only(L, table, rename->from, rename->to))
        return;
    lua_pushstring(L, rename->to);
    lua_pushstring(L, rename->from);
    lua_rawget(L, table);
    lua_rawset(L, table);
    lua_pushstring(L, rename->from);
    lua_pushnil(L);
    lua_rawset(L, table);
}

/* As a field, or as a string that may be used as a key. */
static bool is_named_by(const OrrAsset *script, const char *name) {
    const char *text = (const char *)script->bytes.data;
    OrrLexer lexer = {text, text + script->bytes.size, 1};
    size_t length = strlen(name);
    bool has_word = strstr(text, name);
    for (OrrToken token; has_word && (token = orr_lexer_next(&lexer)).kind != ORR_TOKEN_END;) {
        size_t quotes = token.kind == ORR_TOKEN_STRING;
        if (token.length == length + 2 * quotes && strncmp(token.text + quotes, name, length) == 0)
            return true;
    }
    return false;
}

static bool is_gone_everywhere(const OrrReload *reload, const OrrRename *rename) {
    OrrAssets *assets = orr_vm(reload->L)->desc.assets;
    bool is_gone = rename->is_field && rename->is_gone;
    for (OrrAssetCursor at = {0}; is_gone && orr_assets_next(assets, &at);)
        is_gone = !(at.asset->is_script || orr_reload_script(reload, at.id)) ||
                  !is_named_by(at.asset, rename->from);
    return is_gone;
}

static bool rename_in(OrrWalk *walk) {
    lua_State *L = walk->L;
    if (!lua_isuserdata(L, -1) && orr_vm_serial(L, -1) <= orr_vm(L)->state->library_serial)
        return false;
    for (const OrrRename *const *rename = walk->user; *rename; rename++)
        rename_key(L, lua_gettop(L), *rename);
    return true;
}

void orr_rename_fields_everywhere(const OrrReload *reload) {
    lua_State *L = reload->L;
    const OrrRename *chosen[MOST_RENAMES + 1] = {0}, **end = chosen;
    EACH_RENAME(rename, reload) {
        if (is_gone_everywhere(reload, rename))
            *end++ = rename;
    }
    if (end == chosen)
        return;
    OrrWalk walk = orr_walk_begin(L, rename_in, (void *)chosen);
    for (int key = ORR_REGISTRY_FILES; key <= ORR_REGISTRY_END; key++) {
        lua_pushvalue(L, key < ORR_REGISTRY_END ? orr_stage_table(&reload->running, key)
                                                : reload->held);
        orr_walk_from_unseen(&walk);
    }
    lua_pop(L, 2);
}

void orr_rename_own_keys(const OrrPairing *pairing, OrrAssetId file, bool are_fields) {
    lua_State *L = pairing->reload->L;
    int running = lua_gettop(L) - 1;
    EACH_RENAME(rename, pairing->reload) {
        if (rename->file != file || rename->is_field != are_fields || !rename->is_gone)
            continue;
        orr_pairing_push_copy(pairing, ORR_OLD, running);
        orr_pairing_push_copy(pairing, ORR_NEW, running + 1);
        if (lua_istable(L, -1) && !has_key(L, running + 3, rename->from)) {
            rename_key(L, running, rename);
            rename_key(L, running + 2, rename);
        }
        lua_pop(L, 2);
    }
}

void orr_rename_defined_keys(const OrrReload *reload, int running, int old, int new) {
    EACH_RENAME(rename, reload) {
        if (has_only(reload->L, old, rename->from, rename->to) &&
            has_only(reload->L, new, rename->to, rename->from)) {
            rename_key(reload->L, running, rename);
            rename_key(reload->L, old, rename);
        }
    }
}

void orr_rename_follow_key(const OrrReload *reload, int table) {
    lua_State *L = reload->L;
    EACH_RENAME(rename, reload) {
        if (lua_type(L, -1) == LUA_TSTRING && strcmp(lua_tostring(L, -1), rename->from) == 0 &&
            has_only(L, table, rename->to, rename->from)) {
            lua_pop(L, 1);
            lua_pushstring(L, rename->to);
        }
    }
}
