/* A three-way merge of lists. Once a script has added to a list or removed from it, its indices no
 * longer mean what they did in the definition, so it gains and loses items rather than indices. */
#include "script/reload/align.h"
#include "script/reload/pairing.h"
#include "script/trace/shallow_copy.h"

static bool are_equal(lua_State *L, int a, int b) {
    bool equal = true, is_over = false;
    for (lua_Integer i = 1; equal && !is_over; i++, lua_pop(L, 2)) {
        is_over = lua_rawgeti(L, a, i) == LUA_TNIL;
        lua_rawgeti(L, b, i);
        equal = orr_same_value(L, -1, -2);
    }
    return equal;
}

/* Whether its integer keys run from 1 with no hole. */
static bool is_list(lua_State *L, int table) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1))
        count += lua_isinteger(L, -2);
    return count == orr_list_length(L, table);
}

static OrrSequence read_values(const OrrReload *reload, int list) {
    OrrSequence sequence = orr_sequence_make(reload, orr_list_length(reload->L, list));
    for (size_t i = 0; i < sequence.count; i++, lua_pop(reload->L, 1)) {
        lua_rawgeti(reload->L, list, (lua_Integer)i + 1);
        sequence.keys[i] = orr_hash_value(reload->L, -1) | 1;
    }
    return sequence;
}

static bool is_plain(int type) {
    return type == LUA_TNUMBER || type == LUA_TBOOLEAN || type == LUA_TUSERDATA ||
           type == LUA_TSTRING;
}

/* A value may be the next state of the one that was in its place, which an object cannot. */
static void read_types(lua_State *L, int list, OrrSequence sequence, bool has_strings) {
    for (size_t i = 0; i < sequence.count; i++, lua_pop(L, 1)) {
        int type = lua_rawgeti(L, list, (lua_Integer)i + 1);
        sequence.keys[i] =
            is_plain(type) && (has_strings || type != LUA_TSTRING) ? (uint64_t)type : 0;
    }
}

typedef struct Alignment {
    OrrSequence old, other;
} Alignment;

static Alignment align(const OrrTableMerge *merge, int other) {
    const OrrReload *reload = merge->reload;
    Alignment both = {read_values(reload, merge->old), read_values(reload, other)};
    bool is_as_long = both.old.count == both.other.count;
    orr_align_by_place(both.old, both.other);
    orr_align_by_key(reload, both.old, both.other, false);
    read_types(reload->L, merge->old, both.old, is_as_long || other == merge->new);
    read_types(reload->L, other, both.other, true);
    orr_align_in_gaps(both.old, both.other);
    return both;
}

typedef struct Merging {
    const OrrTableMerge *merge;
    lua_State *L;
    Alignment edited, played;
    size_t *sources; /* By new item: the running one that it stands for, plus one. */
    bool *is_added;  /* By new item. */
    int before;      /* A copy of the running list. */
} Merging;

static bool is_edited(const Merging *job, size_t old, size_t new) {
    lua_rawgeti(job->L, job->merge->old, (lua_Integer)old);
    lua_rawgeti(job->L, job->merge->new, (lua_Integer) new);
    bool differs = !orr_same_value(job->L, -1, -2);
    lua_pop(job->L, 2);
    return differs;
}

/* Takes away the additions that the running list has gained already. An equal plain value may be
 * another one. */
static void drop_early_additions(const Merging *job) {
    OrrSequence running = read_values(job->merge->reload, job->before);
    OrrSequence new = read_values(job->merge->reload, job->merge->new);
    for (size_t i = 0; i < running.count; i++)
        running.keys[i] *= !job->played.other.partners[i];
    for (size_t i = 0; i < new.count; i++, lua_pop(job->L, 1)) {
        int type = lua_rawgeti(job->L, job->merge->new, (lua_Integer)i + 1);
        new.keys[i] *= job->is_added[i] && (job->merge->is_late || !is_plain(type));
    }
    orr_align_by_key(job->merge->reload, running, new, false);
    for (size_t i = 0; i < new.count; i++)
        job->is_added[i] &= !new.partners[i];
}

static void classify(const Merging *job) {
    for (size_t new = 0; new < job->edited.other.count; new ++) {
        size_t old = job->edited.other.partners[new];
        job->sources[new] = old ? job->played.old.partners[old - 1] : 0;
        job->is_added[new] = !old || (!job->sources[new] && is_edited(job, old, new + 1));
    }
    drop_early_additions(job);
}

/* For each running item, the new one that takes its place, plus one. If the edit has put the items
 * in another order, they take that order among the places that they have. */
static const size_t *place_items(const Merging *job) {
    size_t *places =
        orr_reload_alloc(job->merge->reload, job->played.other.count + 1, sizeof *places);
    bool is_reordered = false;
    for (size_t new = 0, last = 0; new < job->edited.other.count; new ++) {
        size_t old = job->edited.other.partners[new];
        is_reordered |= old && old < last;
        last = old ? old : last;
        if (job->sources[new])
            places[job->sources[new] - 1] = new + 1;
    }
    for (size_t i = 0, next = 0; is_reordered && i < job->played.other.count; i++) {
        while (places[i] && !job->sources[next])
            next++;
        places[i] = places[i] ? ++next : 0;
    }
    return places;
}

static void push_defined_item(const Merging *job, size_t new) {
    if (is_edited(job, job->edited.other.partners[new - 1], new))
        lua_rawgeti(job->L, job->merge->new, (lua_Integer) new);
    else
        lua_rawgeti(job->L, job->before, (lua_Integer)job->sources[new - 1]);
}

/* A new item goes before the first that follows it in the new definition, or else after the last
 * that was defined. */
static void rewrite(const Merging *job) {
    lua_State *L = job->L;
    const size_t *places = place_items(job), *defined = job->played.other.partners;
    size_t length = job->played.other.count, after_defined = 0, next = 0;
    lua_Integer count = 0;
    for (size_t i = 0; i < length; i++)
        after_defined = defined[i] ? i + 1 : after_defined;
    for (size_t i = 0; i <= length; i++) {
        for (; next < (i >= after_defined ? job->edited.other.count : places[i]); next++) {
            if (job->is_added[next]) {
                lua_rawgeti(L, job->merge->new, (lua_Integer)next + 1);
                lua_rawseti(L, job->merge->running, ++count);
            }
        }
        if (i == length || (defined[i] && !places[i]))
            continue;
        if (places[i])
            push_defined_item(job, places[i]);
        else
            lua_rawgeti(L, job->before, (lua_Integer)i + 1);
        lua_rawseti(L, job->merge->running, ++count);
    }
    for (; (lua_Integer)length > count; length--) {
        lua_pushnil(L);
        lua_rawseti(L, job->merge->running, (lua_Integer)length);
    }
}

bool orr_merge_list(const OrrTableMerge *merge) {
    lua_State *L = merge->reload->L;
    if (are_equal(L, merge->old, merge->new) || are_equal(L, merge->old, merge->running) ||
        !is_list(L, merge->old) || !is_list(L, merge->new) || !is_list(L, merge->running))
        return false;
    size_t scratch = orr_vm(L)->scratch.used;
    Merging job = {merge, L, align(merge, merge->new), align(merge, merge->running)};
    job.sources = orr_reload_alloc(merge->reload, job.edited.other.count, sizeof *job.sources);
    job.is_added = orr_reload_alloc(merge->reload, job.edited.other.count, sizeof *job.is_added);
    orr_vm_copy_table(L, merge->running);
    job.before = lua_gettop(L);
    classify(&job);
    rewrite(&job);
    lua_pop(L, 1);
    orr_arena_resize(&orr_vm(L)->scratch, scratch);
    return true;
}
