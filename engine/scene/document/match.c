/* Tree matching: which node of a hand-edited document is which node of the version before. Rules
 * are tried from the surest down, and each pairs only what it cannot mistake. A wrong pair would
 * put an edit on another entity, while a missed one is only a conflict. */
#include "core/hash.h"
#include "scene/document/tree.h"

#include <stdlib.h>
#include <string.h>

enum { OLD, NEXT };

typedef struct Facts {
    uint64_t name;       /* 0 if it has none. */
    uint64_t own, whole; /* Hashes of all but its name: without its descendants, and with. */
    uint32_t partner;    /* Its place in the other tree, or 0. */
    uint32_t gap;        /* The old place of the last sibling before it that has a partner. */
    uint32_t double_at;  /* The one node of the next tree with these very contents, or 0. */
    bool is_doubtful;    /* Rules disagree about it, so it stays single. */
} Facts;

/* A value within a node, by hashes of the keys that lead to it, and of those with the value. */
typedef struct Leaf {
    uint64_t field, value;
} Leaf;

typedef ORR_ARRAY(Leaf) Leaves;

typedef struct Matcher {
    const OrrDocumentTree *trees[2];
    Facts *facts[2];
    OrrIndexList group[2]; /* The places of the nodes that rules now choose among. */
} Matcher;

typedef enum Rule {
    BY_NAME = 1 << 0,
    BY_OWN = 1 << 1,
    BY_WHOLE = 1 << 2,
    BY_GAP = 1 << 3,
    IF_ALONE = 1 << 4, /* Else each side must have as many with the key, and they pair in order. */
    IF_NAMED = 1 << 5,
    AMONG_ALL = 1 << 6,      /* Those that have partners are counted too. */
    IF_SAME_FIELDS = 1 << 7, /* For the most part, and likewise the next. */
    IF_SAME_VALUES = 1 << 8,
    IF_NOT_EMPTY = 1 << 9,
} Rule;

static void add_leaves(Leaves *leaves, uint64_t field, json_t *value) {
    if (!json_object_size(value))
        ORR_PUSH(*leaves, (Leaf){field, orr_json_hash(field, value)});
    ORR_JSON_EACH_MEMBER(value, key, item) {
        add_leaves(leaves, orr_hash_string(field, key), item);
    }
}

/* Another template or model makes another kind of thing, so there the value counts as a field. */
static void list_leaves(const OrrDocumentTree *tree, uint32_t place, Leaves *out) {
    out->count = 0;
    ORR_JSON_EACH_MEMBER(tree->nodes.items[place].json, key, value) {
        uint64_t field = orr_hash_string(0, key);
        if (strcmp(key, "name") != 0 && strcmp(key, orr_tree_children_key(tree, place)) != 0)
            add_leaves(out, json_is_string(value) ? orr_json_hash(field, value) : field, value);
    }
}

static Facts *gather_facts(const OrrDocumentTree *tree) {
    Facts *facts = orr_alloc(tree->nodes.count, sizeof *facts);
    Leaves leaves = {0};
    for (uint32_t place = (uint32_t)tree->nodes.count; --place > 0;) {
        const OrrTreeNode *node = &tree->nodes.items[place];
        Facts *fact = &facts[place];
        const char *name = orr_node_name(node->json);
        fact->name = name[0] ? orr_hash_string(0, name) : 0;
        list_leaves(tree, place, &leaves);
        for (size_t i = 0; i < leaves.count; i++)
            fact->own += leaves.items[i].value;
        fact->whole += fact->own;
        Facts *parent = &facts[node->parent];
        parent->whole = orr_hash_mix(orr_hash_mix(parent->whole, fact->name), fact->whole);
    }
    free(leaves.items);
    return facts;
}

static Facts *facts_of(const Matcher *matcher, int side, size_t nth) {
    return &matcher->facts[side][matcher->group[side].items[nth]];
}

/* A node whose contents have gone elsewhere may have gone with them, whatever has taken its name.
 */
static bool pair(const Matcher *matcher, uint32_t old, uint32_t next) {
    Facts *a = &matcher->facts[OLD][old], *b = &matcher->facts[NEXT][next];
    if (a->is_doubtful || b->is_doubtful || (a->double_at && a->double_at != next)) {
        a->is_doubtful = b->is_doubtful = true;
        return false;
    }
    a->partner = next;
    b->partner = old;
    return true;
}

static bool resemble(const Matcher *matcher, uint32_t old, uint32_t next, bool by_value) {
    Leaves leaves[2] = {0};
    OrrMap seen = {0};
    size_t shared = 0;
    list_leaves(matcher->trees[OLD], old, &leaves[OLD]);
    list_leaves(matcher->trees[NEXT], next, &leaves[NEXT]);
    for (int side = OLD; side <= NEXT; side++)
        for (const Leaf *leaf = leaves[side].items;
             leaves[side].count && leaf < leaves[side].items + leaves[side].count; leaf++)
            shared += (*orr_map_at(&seen, by_value ? leaf->value : leaf->field))++;
    size_t counted = by_value ? ORR_MAX(leaves[OLD].count, leaves[NEXT].count)
                              : ORR_MIN(leaves[OLD].count, leaves[NEXT].count);
    free(leaves[OLD].items);
    free(leaves[NEXT].items);
    orr_map_free(&seen);
    return !counted || 2 * shared > counted;
}

/* 0 if the rule does not apply to the node. */
static uint64_t key_of(const Facts *fact, Rule rule) {
    if ((fact->partner && !(rule & AMONG_ALL)) || (rule & IF_NAMED && !fact->name) ||
        (rule & IF_NOT_EMPTY && !fact->whole))
        return 0;
    uint64_t key = orr_hash_mix(rule & BY_NAME ? fact->name : 0, rule & BY_GAP ? fact->gap : 0);
    return orr_hash_mix(key,
                        (rule & BY_OWN ? fact->own : 0) + (rule & BY_WHOLE ? fact->whole : 0)) |
           1;
}

static void note_gaps(const Matcher *matcher) {
    for (int side = OLD; side <= NEXT; side++) {
        uint32_t gap = 0;
        for (size_t i = 0; i < matcher->group[side].count; i++) {
            Facts *fact = facts_of(matcher, side, i);
            fact->gap = gap;
            if (fact->partner)
                gap = side == OLD ? matcher->group[OLD].items[i] : fact->partner;
        }
    }
}

static void apply(const Matcher *matcher, Rule rule) {
    OrrMap counts[2] = {0}, olds = {0}, seen = {0};
    uint64_t key;
    if (rule & BY_GAP)
        note_gaps(matcher);
    for (int side = OLD; side <= NEXT; side++) {
        for (size_t i = 0; i < matcher->group[side].count; i++) {
            if (!(key = key_of(facts_of(matcher, side, i), rule)))
                continue;
            uint64_t nth = ++*orr_map_at(&counts[side], key);
            if (side == OLD)
                *orr_map_at(&olds, orr_hash_mix(key, nth)) = matcher->group[OLD].items[i];
        }
    }
    for (size_t i = 0; i < matcher->group[NEXT].count; i++) {
        key = key_of(facts_of(matcher, NEXT, i), rule);
        uint64_t count = orr_map_get(&counts[OLD], key);
        if (!count || count != orr_map_get(&counts[NEXT], key) || (rule & IF_ALONE && count > 1))
            continue;
        uint32_t next = matcher->group[NEXT].items[i];
        uint32_t old = (uint32_t)orr_map_get(&olds, orr_hash_mix(key, ++*orr_map_at(&seen, key)));
        if (!matcher->facts[OLD][old].partner && !matcher->facts[NEXT][next].partner &&
            (!(rule & (IF_SAME_FIELDS | IF_SAME_VALUES)) ||
             resemble(matcher, old, next, rule & IF_SAME_VALUES)))
            pair(matcher, old, next);
    }
    orr_map_free(&counts[OLD]);
    orr_map_free(&counts[NEXT]);
    orr_map_free(&olds);
    orr_map_free(&seen);
}

/* Identical twins are told apart only by where they stand, as a text diff would. */
static void pair_equal_ends(const Matcher *matcher, bool from_the_end) {
    size_t counts[2] = {matcher->group[OLD].count, matcher->group[NEXT].count}, done[2] = {0};
    note_gaps(matcher);
    while (done[OLD] < counts[OLD] && done[NEXT] < counts[NEXT]) {
        size_t old = from_the_end ? counts[OLD] - 1 - done[OLD] : done[OLD];
        size_t next = from_the_end ? counts[NEXT] - 1 - done[NEXT] : done[NEXT];
        const Facts *a = facts_of(matcher, OLD, old), *b = facts_of(matcher, NEXT, next);
        if (!a->partner && !b->partner) {
            if (a->name != b->name || a->whole != b->whole || a->gap != b->gap ||
                !pair(matcher, matcher->group[OLD].items[old], matcher->group[NEXT].items[next]))
                return;
        }
        done[OLD] += a->partner != 0;
        done[NEXT] += b->partner != 0;
    }
}

#define SEVERAL UINT64_MAX

/* By a name and a value: the one node of the side that has both, or SEVERAL. */
static OrrMap index_values(const Matcher *matcher, int side) {
    OrrMap owners = {0};
    Leaves leaves = {0};
    for (size_t i = 0; i < matcher->group[side].count; i++) {
        uint32_t place = matcher->group[side].items[i];
        list_leaves(matcher->trees[side], place, &leaves);
        for (size_t j = 0; j < leaves.count; j++) {
            uint64_t *owner = orr_map_at(
                &owners, orr_hash_mix(facts_of(matcher, side, i)->name, leaves.items[j].value));
            *owner = *owner ? SEVERAL : place;
        }
    }
    free(leaves.items);
    return owners;
}

/* A value that only one namesake has, before and after, marks that node. Marks must all agree. */
static void pair_by_distinct_values(const Matcher *matcher) {
    OrrMap owners[2] = {index_values(matcher, OLD), index_values(matcher, NEXT)}, votes[2] = {0};
    for (size_t i = 0; i < owners[OLD].capacity; i++) {
        const OrrMapEntry *entry = &owners[OLD].entries[i];
        uint64_t places[2] = {entry->value,
                              entry->used ? orr_map_get(&owners[NEXT], entry->key) : 0};
        if (!places[NEXT] || places[OLD] == SEVERAL || places[NEXT] == SEVERAL ||
            matcher->facts[OLD][places[OLD]].partner || matcher->facts[NEXT][places[NEXT]].partner)
            continue;
        for (int side = OLD; side <= NEXT; side++) {
            uint64_t *vote = orr_map_at(&votes[side], places[side]);
            *vote = *vote && *vote != places[!side] ? SEVERAL : places[!side];
        }
    }
    for (size_t i = 0; i < matcher->group[OLD].count; i++) {
        uint32_t old = matcher->group[OLD].items[i];
        uint64_t next = orr_map_get(&votes[OLD], old);
        if (next && next != SEVERAL && orr_map_get(&votes[NEXT], next) == old)
            pair(matcher, old, (uint32_t)next);
    }
    for (int side = OLD; side <= NEXT; side++) {
        orr_map_free(&owners[side]);
        orr_map_free(&votes[side]);
    }
}

static bool has_singles(const Matcher *matcher, int side) {
    for (size_t i = 0; i < matcher->group[side].count; i++)
        if (!facts_of(matcher, side, i)->partner)
            return true;
    return false;
}

static void match_siblings(const Matcher *matcher, bool follows_renames) {
    apply(matcher, BY_NAME | IF_NAMED | IF_ALONE | AMONG_ALL);
    if (!has_singles(matcher, OLD) || !has_singles(matcher, NEXT))
        return;
    apply(matcher, BY_NAME | BY_WHOLE);
    pair_equal_ends(matcher, false);
    pair_equal_ends(matcher, true);
    apply(matcher, BY_NAME | BY_OWN | IF_NOT_EMPTY);
    pair_by_distinct_values(matcher);
    apply(matcher, BY_NAME | BY_GAP | IF_SAME_FIELDS);
    if (!follows_renames)
        return;
    apply(matcher, BY_WHOLE | IF_ALONE | IF_NOT_EMPTY | AMONG_ALL);
    apply(matcher, BY_GAP | IF_SAME_VALUES);
}

/* Among the children of every pair, from the top down. */
static void match_children(Matcher *matcher, bool follows_renames) {
    for (uint32_t old = 0; old < matcher->trees[OLD]->nodes.count; old++) {
        uint32_t parents[2] = {old, matcher->facts[OLD][old].partner};
        if (old && !parents[NEXT])
            continue;
        for (int side = OLD; side <= NEXT; side++) {
            const OrrTreeNode *nodes = matcher->trees[side]->nodes.items;
            matcher->group[side].count = 0;
            for (uint32_t at = parents[side] + 1; at < nodes[parents[side]].end; at = nodes[at].end)
                ORR_PUSH(matcher->group[side], at);
        }
        match_siblings(matcher, follows_renames);
    }
}

/* What has gone to another parent must be the only one of its kind in the file. */
static void match_moved(Matcher *matcher) {
    for (int side = OLD; side <= NEXT; side++) {
        matcher->group[side].count = 0;
        for (uint32_t at = 1; at < matcher->trees[side]->nodes.count; at++)
            ORR_PUSH(matcher->group[side], at);
    }
    apply(matcher, BY_NAME | IF_NAMED | IF_ALONE | AMONG_ALL);
    apply(matcher, BY_NAME | BY_WHOLE | IF_ALONE | IF_NOT_EMPTY | AMONG_ALL);
}

static void find_doubles(const Matcher *matcher) {
    OrrMap places[2] = {0};
    for (int side = OLD; side <= NEXT; side++) {
        for (uint32_t at = 1; at < matcher->trees[side]->nodes.count; at++) {
            uint64_t *place = orr_map_at(&places[side], matcher->facts[side][at].whole);
            *place = *place ? SEVERAL : at;
        }
    }
    for (uint32_t at = 1; at < matcher->trees[OLD]->nodes.count; at++) {
        Facts *fact = &matcher->facts[OLD][at];
        uint64_t next = orr_map_get(&places[NEXT], fact->whole);
        if (fact->whole && next != SEVERAL && orr_map_get(&places[OLD], fact->whole) == at)
            fact->double_at = (uint32_t)next;
    }
    orr_map_free(&places[OLD]);
    orr_map_free(&places[NEXT]);
}

void orr_tree_match(const OrrDocumentTree *old, OrrDocumentTree *next) {
    Matcher matcher = {{old, next}, .facts = {gather_facts(old), gather_facts(next)}};
    find_doubles(&matcher);
    match_children(&matcher, false);
    match_moved(&matcher);
    match_children(&matcher, true);
    for (size_t i = 1; i < next->nodes.count; i++)
        next->nodes.items[i].id = old->nodes.items[matcher.facts[NEXT][i].partner].id;
    for (int side = OLD; side <= NEXT; side++) {
        free(matcher.facts[side]);
        free(matcher.group[side].items);
    }
}
