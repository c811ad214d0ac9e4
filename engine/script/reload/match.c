/* An entity or a timer is matched by name, else by the chain of calls that made it, then by order.
 * Before order is used, those whose definitions are unchanged are matched. Each rule gives the
 * entries that are still unmatched a key, and those of equal keys are matched in order. What an
 * entity's script made is matched after that entity, and only within it. */
#include "core/hash.h"
#include "core/map.h"
#include "script/reload/align.h"
#include "script/stage/timers.h"
#include "script/trace/shallow_copy.h"

enum {
    BY_NAME = 1 << 0, /* Only for named entities. */
    BY_CHAIN = 1 << 1,
    BY_HOW = 1 << 2,
    BY_MAKER = 1 << 3,
    IF_ALONE = 1 << 4,   /* Only a key that occurs once in each. */
    IF_AS_MANY = 1 << 5, /* Only a key that occurs equally often in each, and not for named ones. */
    BY_ANY_NAME = 1 << 6,
    BY_CONTENTS = 1 << 7,
    BY_PLACE = 1 << 8,
    BY_SHIFTED_PLACE = 1 << 9, /* Where many have been moved alike, and some added or removed. */
};

static const unsigned rules[] = {
    BY_MAKER | BY_ANY_NAME | BY_CHAIN | BY_CONTENTS,
    BY_MAKER | BY_ANY_NAME | BY_CHAIN | BY_PLACE,
    BY_MAKER | BY_ANY_NAME | BY_CHAIN | BY_SHIFTED_PLACE,
    BY_MAKER | BY_NAME | BY_CHAIN,
    BY_MAKER | BY_NAME | BY_CONTENTS,
    BY_MAKER | BY_NAME | BY_PLACE,
    BY_MAKER | BY_NAME,
    BY_MAKER | BY_CHAIN | BY_HOW,
    BY_MAKER | BY_CHAIN,
    BY_MAKER | BY_HOW | IF_AS_MANY, /* The code was moved, say into a helper. */
};

typedef struct Side {
    const OrrStage *stage;
    uint32_t *partners; /* By entry: the other side's, plus one. */
    uint32_t *levels;   /* By entry: how many makers stand above it. */
    uint64_t *chains, *makers;
    uint64_t *contents, *places; /* Hashes of its definition, and of where that puts it. */
    uint32_t *waiting;           /* The entries of the level that is being matched. */
    size_t waiting_count;
} Side;

typedef struct Matching {
    const OrrComparison *comparison;
    OrrJournalKind kind;
    Side old, new;
    OrrMap new_entries; /* The handle of a new entity, to its entry plus one. */
    OrrMap groups;      /* A key, to its first old entry plus one, and above that a count. */
    OrrMap new_counts;
    OrrMap tallies;
    uint32_t *next; /* By old entry: the next of its group, plus one. */
} Matching;

static uint64_t hash_chain(const Matching *matching, const Side *side,
                           const OrrJournalEntry *made) {
    uint64_t hash = 1;
    for (size_t i = 0; i < made->site_count; i++) {
        OrrCallSite site = side->stage->sites.items[made->first_site + i];
        uint32_t line = side == &matching->old
                            ? orr_reload_follow(matching->comparison->reload, site)
                            : site.line;
        hash = orr_hash_mix(hash, (uint64_t)site.file << 32 | line);
    }
    return hash;
}

/* A timer is told from others of its line by the plain values and entities that its function has.
 */
static uint64_t hash_timer(lua_State *L, const OrrStageRef *ref, size_t entry) {
    int top = lua_gettop(L);
    uint64_t hash = 0;
    lua_rawgeti(L, orr_stage_table(ref, ORR_REGISTRY_MADE), (lua_Integer)entry + 1);
    lua_getiuservalue(L, -1, ORR_TIMER_FUNCTION);
    if (lua_rawget(L, orr_stage_table(ref, ORR_REGISTRY_COPIES)) == LUA_TTABLE)
        for (lua_pushnil(L); lua_next(L, top + 2); lua_pop(L, 1))
            hash += lua_type(L, -1) <= LUA_TSTRING ? orr_hash_value(L, -1) : 0;
    lua_settop(L, top);
    return hash;
}

static void hash_contents(const Matching *matching, Side *side, const OrrStageRef *ref,
                          size_t entry) {
    const OrrJournalEntry *made = &ref->stage->journal.items[entry];
    if (made->kind == ORR_MADE_TIMER) {
        side->contents[entry] = hash_timer(matching->comparison->reload->L, ref, entry);
    } else {
        side->places[entry] = made->place;
        side->contents[entry] = (uint64_t)made->place << 32 | made->contents;
    }
}

/* Returns the deepest level. */
static uint32_t prepare(Matching *matching, Side *side, const OrrStageRef *ref, OrrMap *entries) {
    const OrrReload *reload = matching->comparison->reload;
    const OrrStage *stage = ref->stage;
    size_t count = stage->journal.count;
    *side = (Side){.stage = stage,
                   .partners = orr_reload_alloc(reload, count, sizeof(uint32_t)),
                   .levels = orr_reload_alloc(reload, count, sizeof(uint32_t)),
                   .chains = orr_reload_alloc(reload, count, sizeof(uint64_t)),
                   .makers = orr_reload_alloc(reload, count, sizeof(uint64_t)),
                   .contents = orr_reload_alloc(reload, count, sizeof(uint64_t)),
                   .places = orr_reload_alloc(reload, count, sizeof(uint64_t)),
                   .waiting = orr_reload_alloc(reload, count, sizeof(uint32_t))};
    uint32_t deepest = 0;
    for (size_t i = 0; i < count; i++) {
        const OrrJournalEntry *made = &stage->journal.items[i];
        if (made->kind != matching->kind)
            continue;
        side->chains[i] = hash_chain(matching, side, made);
        hash_contents(matching, side, ref, i);
        if (made->kind != ORR_MADE_ENTITY)
            continue;
        uint64_t maker = orr_map_get(entries, orr_entity_bits(made->maker.entity));
        side->levels[i] = maker ? side->levels[maker - 1] + 1 : 0;
        deepest = ORR_MAX(deepest, side->levels[i]);
        if (!orr_entity_is_none(made->entity))
            *orr_map_at(entries, orr_entity_bits(made->entity)) = i + 1;
    }
    return deepest;
}

/* A maker is known by its handle in the old definition. */
static uint64_t maker_key(const Matching *matching, const Side *side, const OrrJournalEntry *made) {
    OrrEntity maker = made->maker.entity;
    uint64_t entry =
        side == &matching->new ? orr_map_get(&matching->new_entries, orr_entity_bits(maker)) : 0;
    if (entry && !side->partners[entry - 1])
        return orr_hash_mix(entry, 0);
    if (entry)
        maker = matching->old.stage->journal.items[side->partners[entry - 1] - 1].entity;
    return orr_entity_is_none(maker) ? 0 : orr_hash_mix(orr_entity_bits(maker), made->maker.file);
}

static void gather(Matching *matching, Side *side, uint32_t level, bool any_level) {
    side->waiting_count = 0;
    for (uint32_t i = 0; i < side->stage->journal.count; i++) {
        const OrrJournalEntry *made = &side->stage->journal.items[i];
        if (made->kind == matching->kind && !side->partners[i] &&
            (any_level || side->levels[i] == level)) {
            side->makers[i] = maker_key(matching, side, made);
            side->waiting[side->waiting_count++] = i;
        }
    }
}

/* 0 if the rule does not apply to the entry. */
static uint64_t key_of(const Side *side, uint32_t entry, unsigned rule) {
    const OrrJournalEntry *made = &side->stage->journal.items[entry];
    if (side->partners[entry] || (rule & BY_NAME && !made->name) ||
        (rule & IF_AS_MANY && made->name) || (rule & BY_PLACE && made->kind != ORR_MADE_ENTITY))
        return 0;
    /* A timer never becomes a task, whatever else is the same. */
    bool by_how = rule & BY_HOW || made->kind == ORR_MADE_TIMER;
    uint64_t key =
        orr_hash_mix(rule & (BY_NAME | BY_ANY_NAME) ? made->name : 0, by_how ? made->how : 0);
    key = orr_hash_mix(key + made->group, rule & BY_CONTENTS ? side->contents[entry]
                                          : rule & BY_PLACE  ? side->places[entry]
                                                             : 0);
    /* An entity that the set-up destroys is matched for the sake of what its scripts made. */
    key = orr_hash_mix(key, made->kind == ORR_MADE_ENTITY && made->is_kept);
    key = orr_hash_mix(key, rule & BY_CHAIN ? side->chains[entry] : 0);
    return orr_hash_mix(key, rule & BY_MAKER ? side->makers[entry] : 0) | 1;
}

enum { OLD_COUNT, NEW_COUNT, EQUAL_COUNT };

static uint64_t *tally(Matching *matching, const Side *side, uint32_t entry, unsigned rule,
                       uint64_t which) {
    return orr_map_at(&matching->tallies,
                      key_of(side, entry, rule & ~(BY_CONTENTS | BY_PLACE)) + 2 * which);
}

static void count_equals(Matching *matching, unsigned rule) {
    const Side *old = &matching->old, *new = &matching->new;
    uint64_t key;
    orr_map_clear(&matching->tallies);
    for (size_t i = 0; i < old->waiting_count; i++)
        if (key_of(old, old->waiting[i], rule))
            ++*tally(matching, old, old->waiting[i], rule, OLD_COUNT);
    for (size_t i = 0; i < new->waiting_count; i++) {
        if (!(key = key_of(new, new->waiting[i], rule)))
            continue;
        ++*tally(matching, new, new->waiting[i], rule, NEW_COUNT);
        if (++*orr_map_at(&matching->new_counts, key) <= orr_map_get(&matching->groups, key) >> 32)
            ++*tally(matching, new, new->waiting[i], rule, EQUAL_COUNT);
    }
}

/* Among as many as before, a few may be equal by chance, as when `x = i` becomes `x = 2 * i`. */
static bool is_equal_by_chance(Matching *matching, uint32_t entry, unsigned rule) {
    uint64_t count = *tally(matching, &matching->new, entry, rule, NEW_COUNT);
    return count == *tally(matching, &matching->new, entry, rule, OLD_COUNT) &&
           2 * *tally(matching, &matching->new, entry, rule, EQUAL_COUNT) <= count;
}

static void apply(Matching *matching, unsigned rule) {
    Side *old = &matching->old, *new = &matching->new;
    const uint64_t one = (uint64_t)1 << 32;
    uint64_t key;
    orr_map_clear(&matching->groups);
    orr_map_clear(&matching->new_counts);
    for (size_t i = old->waiting_count; i-- > 0;) {
        if (!(key = key_of(old, old->waiting[i], rule)))
            continue;
        uint64_t *group = orr_map_at(&matching->groups, key);
        matching->next[old->waiting[i]] = (uint32_t)*group;
        *group = (*group / one + 1) * one + old->waiting[i] + 1;
    }
    for (size_t i = 0; rule & (IF_ALONE | IF_AS_MANY) && i < new->waiting_count; i++)
        if ((key = key_of(new, new->waiting[i], rule)))
            ++*orr_map_at(&matching->new_counts, key);
    if (rule & (BY_CONTENTS | BY_PLACE) && matching->groups.count)
        count_equals(matching, rule);
    for (size_t i = 0; matching->groups.count && i < new->waiting_count; i++) {
        key = key_of(new, new->waiting[i], rule);
        uint64_t group = key ? orr_map_get(&matching->groups, key) : 0;
        uint32_t partner = (uint32_t)group;
        if (!partner || (rule & IF_ALONE && group / one != 1) ||
            (rule & (BY_CONTENTS | BY_PLACE) &&
             is_equal_by_chance(matching, new->waiting[i], rule)) ||
            (rule & (IF_ALONE | IF_AS_MANY) &&
             group / one != orr_map_get(&matching->new_counts, key)))
            continue;
        *orr_map_at(&matching->groups, key) = group - partner + matching->next[partner - 1];
        new->partners[new->waiting[i]] = partner;
        old->partners[partner - 1] = new->waiting[i] + 1;
    }
}

/* The waiting entities of one key. `entries` gets theirs. */
static OrrPoints gather_points(const Matching *matching, const Side *side, unsigned rule,
                               uint64_t key, uint32_t **entries) {
    const OrrComparison *comparison = matching->comparison;
    const OrrWorld *world = side == &matching->old ? comparison->old.world : comparison->new.world;
    size_t most = side->waiting_count;
    OrrPoints points = {orr_reload_alloc(comparison->reload, most, sizeof *points.items),
                        orr_sequence_make(comparison->reload, most)};
    *entries = orr_reload_alloc(comparison->reload, most, sizeof **entries);
    points.sequence.count = 0;
    for (size_t i = 0; i < most; i++) {
        OrrEntity entity = side->stage->journal.items[side->waiting[i]].entity;
        if (key_of(side, side->waiting[i], rule) == key && orr_entity_is_alive(world, entity)) {
            (*entries)[points.sequence.count] = side->waiting[i];
            points.items[points.sequence.count++] = world->locals[entity.index].position;
        }
    }
    return points;
}

static void apply_shifts(Matching *matching, unsigned rule) {
    enum { MOST_KEYS = 16 };
    Side *old = &matching->old, *new = &matching->new;
    orr_map_clear(&matching->groups);
    orr_map_clear(&matching->new_counts);
    for (size_t i = 0; i < old->waiting_count; i++)
        ++*orr_map_at(&matching->groups, key_of(old, old->waiting[i], rule));
    for (size_t i = 0; i < new->waiting_count; i++)
        ++*orr_map_at(&matching->new_counts, key_of(new, new->waiting[i], rule));
    for (size_t i = 0, keys = 0;
         matching->kind == ORR_MADE_ENTITY && i < new->waiting_count &&keys < MOST_KEYS; i++) {
        uint64_t key = key_of(new, new->waiting[i], rule);
        uint64_t had = orr_map_get(&matching->groups, key),
                 *has = orr_map_at(&matching->new_counts, key);
        if (!key || had < 2 || *has < 2 || had == *has)
            continue;
        *has = 0;
        keys++;
        uint32_t *from, *to;
        OrrPoints before = gather_points(matching, old, rule, key, &from);
        OrrPoints after = gather_points(matching, new, rule, key, &to);
        orr_align_by_shift(matching->comparison->reload, before, after);
        for (size_t j = 0, partner; j < after.sequence.count; j++) {
            if ((partner = after.sequence.partners[j])) {
                new->partners[to[j]] = from[partner - 1] + 1;
                old->partners[from[partner - 1]] = to[j] + 1;
            }
        }
    }
}

/* Whether the same lines made the same things in the same order, as after most edits, and no two
 * can have changed places. */
static bool is_in_step(const Matching *matching) {
    const Side *old = &matching->old, *new = &matching->new;
    size_t count = old->stage->journal.count, changed = 0, moved = 0;
    bool is_same = count == new->stage->journal.count;
    for (size_t i = 0; is_same && i < count; i++) {
        const OrrJournalEntry *a = &old->stage->journal.items[i],
                              *b = &new->stage->journal.items[i];
        is_same = a->kind == b->kind &&
                  (a->kind != matching->kind ||
                   (a->name == b->name && a->how == b->how && a->group == b->group &&
                    a->is_kept == b->is_kept && old->chains[i] == new->chains[i] &&
                    memcmp(&a->maker, &b->maker, sizeof a->maker) == 0));
        changed += old->contents[i] != new->contents[i];
        moved += old->places[i] != new->places[i];
    }
    return is_same && (changed <= 1 || (!moved && matching->kind == ORR_MADE_ENTITY));
}

static void apply_rules(Matching *matching, uint32_t deepest) {
    /* A name that only one entity has is enough, wherever it is made. */
    gather(matching, &matching->old, 0, true);
    gather(matching, &matching->new, 0, true);
    apply(matching, BY_NAME | IF_ALONE);
    for (uint32_t level = 0; level <= deepest; level++) {
        gather(matching, &matching->old, level, true);
        gather(matching, &matching->new, level, false);
        for (size_t i = 0; i < ORR_COUNT(rules); i++)
            (rules[i] & BY_SHIFTED_PLACE ? apply_shifts : apply)(matching, rules[i]);
    }
}

const uint32_t *orr_reload_match(const OrrComparison *comparison, OrrJournalKind kind) {
    Matching matching = {.comparison = comparison, .kind = kind};
    const OrrStage *old = comparison->old.stage;
    matching.next = orr_reload_alloc(comparison->reload, old->journal.count, sizeof(uint32_t));
    prepare(&matching, &matching.old, &comparison->old, &matching.groups);
    uint32_t deepest = prepare(&matching, &matching.new, &comparison->new, &matching.new_entries);
    if (is_in_step(&matching))
        for (uint32_t i = 0; i < old->journal.count; i++)
            matching.new.partners[i] = old->journal.items[i].kind == kind ? i + 1 : 0;
    else
        apply_rules(&matching, deepest);
    orr_map_free(&matching.new_entries);
    orr_map_free(&matching.groups);
    orr_map_free(&matching.new_counts);
    orr_map_free(&matching.tallies);
    return matching.new.partners;
}
