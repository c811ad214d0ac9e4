/* An item of a list or a set is known, wherever it moves in it, by its *anchor*: the entities that
 * it holds, or else its name. Failing that it is known by its contents, and lastly by its place. */
#include "core/hash.h"
#include "script/bind/bridge.h"
#include "script/reload/align.h"
#include "script/reload/pairing.h"
#include "script/trace/shallow_copy.h"

enum { DEEPEST_CONTENTS = 2 };

typedef struct Item {
    uint64_t anchor, contents;
    bool has_entity, has_lost_entity;
} Item;

/* An object's address differs from one definition to the next. */
static uint64_t hash_plain(lua_State *L, int index) {
    const OrrObject *object = orr_to_object(L, index);
    return lua_type(L, index) <= LUA_TSTRING || (object && object->type->builtin)
               ? orr_hash_value(L, index)
               : (uint64_t)lua_type(L, index);
}

static Item read_item(const OrrPairing *pairing, int side, int table,
                      int depth) { /* NOLINT(misc-no-recursion) */
    lua_State *L = pairing->reload->L;
    int copy = lua_gettop(L) + 1, key = copy + 1, value = copy + 2;
    Item item = {0};
    bool has_copy =
        lua_istable(L, table) && orr_pairing_push_copy(pairing, side, table) == LUA_TTABLE;
    for (lua_pushnil(L); has_copy && lua_next(L, copy); lua_settop(L, key)) {
        OrrEntity entity =
            orr_handle_entity(lua_islightuserdata(L, value) ? lua_touserdata(L, value) : NULL);
        uint64_t hash =
            lua_istable(L, value) && depth < DEEPEST_CONTENTS && !orr_is_metatable_key(L, key)
                ? read_item(pairing, side, value, depth + 1).contents
                : hash_plain(L, value);
        item.contents += orr_hash_mix(hash_plain(L, key), hash);
        if (!orr_entity_is_none(entity)) {
            item.anchor += hash;
            item.has_entity = true;
            item.has_lost_entity |= !orr_entity_is_alive(pairing->new_world, entity);
        }
    }
    if (has_copy && depth == 1 && !item.has_entity && lua_getfield(L, copy, "name") == LUA_TSTRING)
        item.anchor = orr_hash_value(L, -1);
    item.contents |= has_copy;
    lua_settop(L, copy - 1);
    return item;
}

bool orr_item_has_entity(const OrrPairing *pairing, int side, int item) {
    return read_item(pairing, side, item, DEEPEST_CONTENTS).has_entity;
}

/* The items of the list, and after them the tables that it holds in other ways. */
typedef struct Side {
    int copy, others;
    size_t length;
    Item *items;
    OrrSequence sequence;
} Side;

static void push_item(lua_State *L, const Side *side, size_t i) {
    if (i < side->length)
        lua_rawgeti(L, side->copy, (lua_Integer)i + 1);
    else
        lua_rawgeti(L, side->others, (lua_Integer)(i - side->length) + 1);
}

/* Pushes the list of the others, or nil. False if it holds no table at all. */
static bool find_items(lua_State *L, int copy, Side *out) {
    *out = (Side){copy, lua_gettop(L) + 1, orr_list_length(L, copy)};
    int key = out->others + 1;
    bool has_table = false;
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, copy); lua_settop(L, key)) {
        bool is_listed = lua_isinteger(L, key) && lua_istable(L, key + 1);
        has_table |= is_listed || lua_istable(L, key);
        if (is_listed ? (lua_Unsigned)lua_tointeger(L, key) - 1 < out->length
                      : !lua_istable(L, key))
            continue;
        if (lua_isnil(L, out->others)) {
            lua_newtable(L);
            lua_replace(L, out->others);
        }
        lua_pushvalue(L, key + is_listed);
        orr_list_append(L, out->others);
    }
    return has_table;
}

static void read_items(const OrrPairing *pairing, int which, Side *side) {
    lua_State *L = pairing->reload->L;
    side->sequence = orr_sequence_make(pairing->reload, side->length + lua_rawlen(L, side->others));
    side->items = orr_reload_alloc(pairing->reload, side->sequence.count, sizeof(Item));
    for (size_t i = 0; i < side->sequence.count; i++, lua_pop(L, 1)) {
        push_item(L, side, i);
        side->items[i] = read_item(pairing, which, lua_gettop(L), 1);
        side->sequence.keys[i] = side->items[i].anchor;
    }
}

static void align_by_contents(const OrrReload *reload, Side sides[2]) {
    for (Side *side = sides; side < sides + 2; side++)
        for (size_t i = 0; i < side->sequence.count; i++)
            side->sequence.keys[i] = i < side->length ? side->items[i].contents : 0;
    OrrSequence old = sides[ORR_OLD].sequence, new = sides[ORR_NEW].sequence;
    size_t *before = orr_reload_alloc(reload, old.count + 1, sizeof *before);
    for (size_t i = 0; i < old.count; i++)
        before[i] = old.partners[i];
    size_t equals = orr_align_by_place(old, new) + orr_align_by_key(reload, old, new, false),
           left = 0;
    for (size_t i = 0; i < old.count; i++)
        left += !before[i];
    /* Among as many as before, a few may be equal by chance. */
    for (size_t i = 0; old.count == new.count && 2 * equals <= left &&i < old.count; i++) {
        if (old.partners[i] && !before[i]) {
            new.partners[old.partners[i] - 1] = 0;
            old.partners[i] = 0;
        }
    }
}

/* An item whose entity is no longer made is not the one that took its place. */
static void align_by_order(Side sides[2]) {
    for (int which = ORR_OLD; which <= ORR_NEW; which++) {
        Side *side = &sides[which];
        for (size_t i = 0; i < side->sequence.count; i++)
            side->sequence.keys[i] =
                i < side->length && !(which == ORR_OLD && side->items[i].has_lost_entity);
    }
    orr_align_in_gaps(sides[ORR_OLD].sequence, sides[ORR_NEW].sequence);
    orr_align_by_place(sides[ORR_OLD].sequence, sides[ORR_NEW].sequence);
}

static void hand_over(OrrPairing *pairing, const Side sides[2], bool *is_done,
                      void (*take)(OrrPairing *)) {
    for (size_t i = 0; i < sides[ORR_NEW].sequence.count; i++) {
        size_t partner = sides[ORR_NEW].sequence.partners[i];
        if (!partner || is_done[i])
            continue;
        is_done[i] = true;
        push_item(pairing->reload->L, &sides[ORR_OLD], partner - 1);
        push_item(pairing->reload->L, &sides[ORR_NEW], i);
        take(pairing);
    }
}

void orr_pair_items(OrrPairing *pairing, int old, int new) {
    lua_State *L = pairing->reload->L;
    int top = lua_gettop(L);
    size_t scratch = orr_vm(L)->scratch.used;
    Side sides[2];
    if (find_items(L, new, &sides[ORR_NEW]) && find_items(L, old, &sides[ORR_OLD])) {
        read_items(pairing, ORR_OLD, &sides[ORR_OLD]);
        read_items(pairing, ORR_NEW, &sides[ORR_NEW]);
        bool *is_done =
            orr_reload_alloc(pairing->reload, sides[ORR_NEW].sequence.count, sizeof *is_done);
        orr_align_by_key(pairing->reload, sides[ORR_OLD].sequence, sides[ORR_NEW].sequence, true);
        align_by_contents(pairing->reload, sides);
        hand_over(pairing, sides, is_done, orr_pairing_add);
        align_by_order(sides);
        hand_over(pairing, sides, is_done, orr_pairing_offer);
    }
    orr_arena_resize(&orr_vm(L)->scratch, scratch);
    lua_settop(L, top);
}
