/* Two objects are the same one if the same path leads to both: a key of a paired table, or a
 * variable of a paired function. Paths can disagree, as when `current = a` becomes `current = b`.
 * So a candidate is taken at once only if it looks right, and the others wait to see who is left.
 */
#include "core/hash.h"
#include "script/bind/bridge.h"
#include "script/reload/renames.h"
#include "script/sandbox/library.h"
#include "script/stage/files.h"
#include "script/trace/shallow_copy.h"

#include <string.h>

typedef enum Queue { TO_EXPAND, DOUBTFUL_TABLES, DOUBTFUL_FUNCTIONS, OBJECT_KEYS, RENAMED } Queue;

enum { MOST_ROUNDS = 8 };

void orr_pairing_begin(OrrPairing *pairing) {
    lua_State *L = pairing->reload->L;
    luaL_checkstack(L, 100, NULL);
    pairing->partners = orr_table_push_new(L);
    pairing->replacements = orr_table_push_new(L);
    pairing->variables = orr_table_push_new(L);
    for (size_t i = 0; i < ORR_COUNT(pairing->queues); i++)
        pairing->queues[i] = orr_table_push_new(L);
}

static void enqueue(OrrPairing *pairing, Queue queue, int old, int new) {
    lua_State *L = pairing->reload->L;
    lua_pushvalue(L, old);
    lua_rawseti(L, pairing->queues[queue], ++pairing->tails[queue]);
    lua_pushvalue(L, new);
    lua_rawseti(L, pairing->queues[queue], ++pairing->tails[queue]);
}

static bool dequeue(OrrPairing *pairing, Queue queue) {
    if (pairing->heads[queue] == pairing->tails[queue])
        return false;
    lua_rawgeti(pairing->reload->L, pairing->queues[queue], ++pairing->heads[queue]);
    lua_rawgeti(pairing->reload->L, pairing->queues[queue], ++pairing->heads[queue]);
    return true;
}

int orr_pairing_push_copy(const OrrPairing *pairing, int side, int object) {
    lua_State *L = pairing->reload->L;
    int copies = side == ORR_OLD ? pairing->old_copies : pairing->new_copies;
    if (pairing->is_linking && side == ORR_OLD && !orr_table_has(L, copies, object) &&
        orr_copy_push(L, object, 0)) {
        orr_table_put(L, copies, object, lua_gettop(L));
        lua_pop(L, 1);
    }
    return orr_table_get(L, copies, object);
}

/* Whether both are unpaired objects of one kind, each from its definition. If so, it pushes their
 * copies; if not, it may push them. */
static bool can_pair(const OrrPairing *pairing, int old, int new) {
    lua_State *L = pairing->reload->L;
    int type = lua_type(L, new);
    if (type <= LUA_TSTRING || type != lua_type(L, old) || lua_rawequal(L, old, new) ||
        orr_table_has(L, pairing->partners, old) || orr_table_has(L, pairing->partners, new) ||
        !orr_table_has(L, pairing->new_copies, new))
        return false;
    int copy_type = orr_pairing_push_copy(pairing, ORR_OLD, old);
    return copy_type == orr_table_get(L, pairing->new_copies, new);
}

static void accept(OrrPairing *pairing, int old, int new) {
    lua_State *L = pairing->reload->L;
    orr_table_put(L, pairing->partners, old, new);
    orr_table_put(L, pairing->partners, new, old);
    /* The running object lives on, but code is always the new. */
    if (lua_isfunction(L, new) && !lua_iscfunction(L, new) && !pairing->is_linking)
        orr_table_put(L, pairing->replacements, old, new);
    else
        orr_table_put(L, pairing->replacements, new, old);
    enqueue(pairing, TO_EXPAND, old, new);
}

void orr_pairing_add(OrrPairing *pairing) {
    lua_State *L = pairing->reload->L;
    int new = lua_gettop(L);
    if (can_pair(pairing, new - 1, new))
        accept(pairing, new - 1, new);
    lua_settop(L, new - 2);
}

/* Where a function starts, in the new text; 0 if that line is gone. */
static uint64_t site_of(const OrrPairing *pairing, int function, bool is_old) {
    lua_State *L = pairing->reload->L;
    lua_Debug info = orr_vm_function_info(L, function);
    OrrCallSite site = {orr_files_of_source(L, info.source), (uint32_t)info.linedefined};
    if (is_old && !pairing->is_linking && !(site.line = orr_reload_follow(pairing->reload, site)))
        return 0;
    return (uint64_t)site.file << 32 | site.line;
}

/* Whether two copies have the same plain keys, and the same plain values under them. */
static bool look_alike(lua_State *L, int old, int new) {
    int top = lua_gettop(L);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, new); lua_settop(L, top + 1), count++) {
        int type = orr_table_get(L, old, top + 1);
        bool is_plain = type <= LUA_TSTRING || type == LUA_TUSERDATA;
        if (lua_type(L, top + 1) <= LUA_TSTRING &&
            (is_plain ? !orr_same_value(L, -1, -2) : type != lua_type(L, -2))) {
            lua_settop(L, top);
            return false;
        }
    }
    return count == orr_table_count(L, old);
}

void orr_pairing_offer(OrrPairing *pairing) {
    lua_State *L = pairing->reload->L;
    int new = lua_gettop(L), old = new - 1;
    if (!can_pair(pairing, old, new)) {
        lua_settop(L, old - 1);
        return;
    }
    if (lua_istable(L, new)) {
        if (look_alike(L, new + 1, new + 2))
            accept(pairing, old, new);
        else
            enqueue(pairing, DOUBTFUL_TABLES, old, new);
    } else if (lua_isuserdata(L, new)) { /* A struct is one value: if it differs, it is replaced. */
        if (orr_to_object(L, old)->type == orr_to_object(L, new)->type &&
            (pairing->is_linking || lua_rawequal(L, -1, -2)))
            accept(pairing, old, new);
    } else if (lua_isboolean(L, -1)) { /* A coroutine cannot be merged, so it runs on. */
        if (pairing->reload->running.stage->clock.frame > 0)
            accept(pairing, old, new);
    } else if (site_of(pairing, old, true) == site_of(pairing, new, false)) {
        accept(pairing, old, new);
    } else if (!pairing->is_linking) {
        enqueue(pairing, DOUBTFUL_FUNCTIONS, old, new);
    }
    lua_settop(L, old - 1);
}

static bool is_unpaired_key(const OrrPairing *pairing, int key) {
    lua_State *L = pairing->reload->L;
    return (lua_istable(L, key) || lua_isfunction(L, key)) &&
           !orr_table_has(L, pairing->partners, key);
}

/* Offers the values that two copies have under one key. False if some key has no partner yet. */
static bool offer_values(OrrPairing *pairing, int old, int new) {
    lua_State *L = pairing->reload->L;
    bool knows_keys = true;
    lua_Unsigned length = orr_list_length(L, new);
    int key = lua_gettop(L) + 1;
    for (lua_pushnil(L); lua_next(L, new); lua_settop(L, key)) {
        knows_keys = knows_keys && !is_unpaired_key(pairing, key);
        bool is_item = lua_istable(L, -1) && lua_isinteger(L, key) &&
                       (lua_Unsigned)lua_tointeger(L, key) - 1 < length;
        if (lua_type(L, -1) <= LUA_TSTRING || is_item)
            continue;
        if (lua_type(L, key) <= LUA_TSTRING || orr_table_get(L, pairing->partners, key) == LUA_TNIL)
            lua_pushvalue(L, key);
        lua_rawget(L, old);
        lua_pushvalue(L, key + 1);
        orr_pairing_offer(pairing);
    }
    return knows_keys;
}

void orr_pairing_offer_contents(OrrPairing *pairing, int running, int old, int new) {
    if (!pairing->is_linking) {
        orr_rename_defined_keys(pairing->reload, running, old, new);
        orr_shared_lists_adopt(pairing, running, old, new);
    }
    orr_pair_items(pairing, old, new);
    if (!offer_values(pairing, old, new))
        enqueue(pairing, OBJECT_KEYS, old, new);
}

/* Pushes the next of the sorted keys that is an object which nothing but its order identifies. */
static bool push_next_key(const OrrPairing *pairing, int keys, lua_Integer *at, int side) {
    lua_State *L = pairing->reload->L;
    for (; lua_rawgeti(L, keys, ++*at) != LUA_TNIL; lua_pop(L, 1))
        if (is_unpaired_key(pairing, lua_gettop(L)) &&
            !orr_item_has_entity(pairing, side, lua_gettop(L)))
            return true;
    return false;
}

/* Keys that no other path has led to are paired in the order in which they were made. */
static void pair_object_keys(OrrPairing *pairing) {
    lua_State *L = pairing->reload->L;
    for (int old = lua_gettop(L) + 1; dequeue(pairing, OBJECT_KEYS); lua_settop(L, old - 1)) {
        lua_Integer old_at = 0, new_at = 0;
        orr_keys_push_sorted(L, old);
        orr_keys_push_sorted(L, old + 1);
        while (push_next_key(pairing, old + 2, &old_at, ORR_OLD) &&
               push_next_key(pairing, old + 3, &new_at, ORR_NEW))
            orr_pairing_add(pairing);
        offer_values(pairing, old, old + 1);
    }
}

/* A function and the index of one of its variables, with its copy. */
typedef struct Variable {
    int function, copy, index;
} Variable;

static bool is_unpaired(const OrrPairing *pairing, Variable variable) {
    lua_State *L = pairing->reload->L;
    bool is_own = lua_rawgeti(L, variable.copy, -variable.index) != LUA_TNIL;
    bool is_paired = lua_rawgetp(L, pairing->variables,
                                 lua_upvalueid(L, variable.function, variable.index)) != LUA_TNIL;
    lua_pop(L, 2);
    return is_own && !is_paired;
}

static void pair_variables(OrrPairing *pairing, Variable old, Variable new) {
    lua_State *L = pairing->reload->L;
    const void *old_id = lua_upvalueid(L, old.function, old.index);
    const void *new_id = lua_upvalueid(L, new.function, new.index);
    if (old_id == new_id || !is_unpaired(pairing, old) || !is_unpaired(pairing, new))
        return;
    lua_pushboolean(L, true);
    lua_rawsetp(L, pairing->variables, old_id);
    lua_createtable(L, 2, 0);
    lua_pushvalue(L, old.function);
    lua_rawseti(L, -2, 1);
    lua_pushinteger(L, old.index);
    lua_rawseti(L, -2, 2);
    lua_rawsetp(L, pairing->variables, new_id);
    lua_rawgeti(L, old.copy, old.index);
    lua_rawgeti(L, new.copy, new.index);
    orr_pairing_offer(pairing);
}

void orr_pairing_add_variable(OrrPairing *pairing, int old, int old_index, int new, int new_index) {
    int top = lua_gettop(pairing->reload->L);
    orr_pairing_push_copy(pairing, ORR_OLD, old);
    orr_pairing_push_copy(pairing, ORR_NEW, new);
    pair_variables(pairing, (Variable){old, top + 1, old_index},
                   (Variable){new, top + 2, new_index});
    lua_settop(pairing->reload->L, top);
}

static const char *variable_name(lua_State *L, int function, int index) {
    const char *name = lua_getupvalue(L, function, index);
    lua_pop(L, name ? 1 : 0);
    return name;
}

/* The two functions are on top, and then their copies. A new name waits its turn, since the old
 * variable may yet prove to be there still. */
static void expand_functions(OrrPairing *pairing, bool takes_new_names) {
    lua_State *L = pairing->reload->L;
    int top = lua_gettop(L);
    Variable old = {top - 3, top - 1, 0}, new = {top - 2, top, 0};
    bool may_be_renamed = pairing->reload->renames.count && !pairing->is_linking,
         has_new_name = false;
    OrrAssetId file =
        may_be_renamed ? (OrrAssetId)(site_of(pairing, new.function, false) >> 32) : 0;
    const char *name, *other;
    for (new.index = 1; (name = variable_name(L, new.function, new.index)); new.index++) {
        for (old.index = 1; (other = variable_name(L, old.function, old.index)); old.index++) {
            bool is_renamed = file && orr_is_renamed_variable(pairing->reload, file, other, name);
            has_new_name |= is_renamed;
            if (takes_new_names ? is_renamed : strcmp(name, other) == 0)
                pair_variables(pairing, old, new);
        }
    }
    if (has_new_name && !takes_new_names)
        enqueue(pairing, RENAMED, old.function, new.function);
}

static void pair_renamed_variables(OrrPairing *pairing) {
    lua_State *L = pairing->reload->L;
    for (int old = lua_gettop(L) + 1; dequeue(pairing, RENAMED); lua_settop(L, old - 1)) {
        orr_pairing_push_copy(pairing, ORR_OLD, old);
        orr_pairing_push_copy(pairing, ORR_NEW, old + 1);
        expand_functions(pairing, true);
    }
}

static void expand_all(OrrPairing *pairing) {
    lua_State *L = pairing->reload->L;
    for (int old = lua_gettop(L) + 1; dequeue(pairing, TO_EXPAND); lua_settop(L, old - 1)) {
        orr_pairing_push_copy(pairing, ORR_OLD, old);
        if (orr_table_get(L, pairing->new_copies, old + 1) != LUA_TTABLE)
            continue;
        if (lua_istable(L, old))
            orr_pairing_offer_contents(pairing, old, old + 2, old + 3);
        else
            expand_functions(pairing, false);
    }
}

static void accept_doubtful(OrrPairing *pairing, Queue queue) {
    for (expand_all(pairing); dequeue(pairing, queue); expand_all(pairing))
        orr_pairing_add(pairing);
}

/* Enters the function on top in the index as {function, variable, id}; false for a shared key. */
static void index_once(lua_State *L, int index, uint64_t key, int variable, const void *id) {
    int function = lua_gettop(L);
    int type = lua_rawgeti(L, index, (lua_Integer)key);
    if (type == LUA_TNIL) {
        lua_createtable(L, 3, 0);
        lua_pushvalue(L, function);
        lua_rawseti(L, -2, 1);
        lua_pushinteger(L, variable);
        lua_rawseti(L, -2, 2);
        lua_pushlightuserdata(L, (void *)id);
        lua_rawseti(L, -2, 3);
        lua_rawseti(L, index, (lua_Integer)key);
    } else if (type == LUA_TTABLE && lua_rawgeti(L, -1, 3) && lua_touserdata(L, -1) != id) {
        lua_pushboolean(L, false);
        lua_rawseti(L, index, (lua_Integer)key);
    }
    lua_settop(L, function);
}

/* Pushes an index of one definition's unpaired functions by their sites, and of its unpaired
 * variables by their files and names. */
static void push_leftovers(const OrrPairing *pairing, bool is_old) {
    lua_State *L = pairing->reload->L;
    int index = orr_table_push_new(L), function = index + 1, copy = index + 2;
    for (lua_pushnil(L); lua_next(L, is_old ? pairing->old_copies : pairing->new_copies);
         lua_settop(L, function)) {
        if (!lua_isfunction(L, function) || !lua_istable(L, copy))
            continue;
        lua_pushvalue(L, function);
        uint64_t site =
            orr_table_has(L, pairing->partners, function) ? 0 : site_of(pairing, function, is_old);
        if (site)
            index_once(L, index, site, 0, lua_topointer(L, function));
        const char *name;
        for (int i = 1; (name = variable_name(L, function, i)); i++)
            if (is_unpaired(pairing, (Variable){function, copy, i}))
                index_once(L, index, orr_hash_string(site_of(pairing, function, false) >> 32, name),
                           i, lua_upvalueid(L, function, i));
    }
}

/* Pairs what no path leads to, where only one on each side could be meant: a function that moved to
 * another table, or a variable that other functions use now. */
static void pair_leftovers(OrrPairing *pairing) {
    lua_State *L = pairing->reload->L;
    int old = lua_gettop(L) + 1, new = old + 1, key = old + 2;
    push_leftovers(pairing, true);
    push_leftovers(pairing, false);
    for (lua_pushnil(L); lua_next(L, new); lua_settop(L, key)) {
        if (!lua_istable(L, key + 1) || orr_table_get(L, old, key) != LUA_TTABLE)
            continue;
        Variable sides[2];
        for (int side = 0; side < 2; side++) {
            lua_rawgeti(L, key + 2 - side, 2);
            int variable = (int)lua_tointeger(L, -1);
            lua_rawgeti(L, key + 2 - side, 1);
            orr_table_get(L, side ? pairing->new_copies : pairing->old_copies, -1);
            sides[side] = (Variable){lua_gettop(L) - 1, lua_gettop(L), variable};
        }
        if (sides[0].index && sides[1].index) {
            pair_variables(pairing, sides[0], sides[1]);
        } else {
            lua_pushvalue(L, sides[0].function);
            lua_pushvalue(L, sides[1].function);
            orr_pairing_add(pairing);
        }
    }
    lua_settop(L, old - 1);
}

void orr_pairing_finish(OrrPairing *pairing) {
    accept_doubtful(pairing, DOUBTFUL_TABLES);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        lua_Integer progress = pairing->tails[TO_EXPAND];
        if (pairing->pairs_leftovers)
            pair_leftovers(pairing);
        accept_doubtful(pairing, DOUBTFUL_TABLES);
        accept_doubtful(pairing, DOUBTFUL_FUNCTIONS);
        pair_object_keys(pairing);
        pair_renamed_variables(pairing);
        accept_doubtful(pairing, DOUBTFUL_TABLES);
        if (progress == pairing->tails[TO_EXPAND])
            return;
    }
}
