#include "world/names.h"
#include "core/hash.h"
#include "core/text.h"
#include "world/changes.h"
#include "world/hierarchy.h"
#include "world/ring.h"

#include <string.h>

/* One for each distinct name, chained in a hash table. Links are offsets in the names' heap. */
typedef struct Name {
    uint32_t next, hash, length;
    uint32_t first_entity;
    char text[];
} Name;

static Name *name_at(const OrrWorld *world, uint32_t offset) {
    return (Name *)(world->names.blocks.base + offset);
}

static uint32_t offset_of(const OrrWorld *world, const void *block) {
    return (uint32_t)((const uint8_t *)block - world->names.blocks.base);
}

static uint32_t *bucket(const OrrWorld *world, uint32_t hash) {
    uint32_t *buckets = (uint32_t *)(world->names.blocks.base + world->state->name_buckets);
    return &buckets[hash & (world->state->name_bucket_count - 1)];
}

static uint32_t look_up(const OrrWorld *world, const char *text, size_t length) {
    if (!world->state->name_count)
        return 0;
    uint32_t offset = *bucket(world, (uint32_t)orr_hash_bytes(0, text, length));
    while (offset && (name_at(world, offset)->length != length ||
                      memcmp(name_at(world, offset)->text, text, length) != 0))
        offset = name_at(world, offset)->next;
    return offset;
}

static void insert(OrrWorld *world, Name *name) {
    name->next = *bucket(world, name->hash);
    *bucket(world, name->hash) = offset_of(world, name);
}

static bool grow_table(OrrWorld *world) {
    OrrWorldState *state = world->state;
    uint32_t old_count = state->name_bucket_count, count = ORR_MAX(old_count * 2, 64);
    uint32_t *old = (uint32_t *)(world->names.blocks.base + state->name_buckets);
    uint32_t *buckets = orr_heap_alloc(&world->names, count * sizeof *buckets);
    if (!buckets)
        return false;
    memset(buckets, 0, count * sizeof *buckets);
    state->name_buckets = offset_of(world, buckets);
    state->name_bucket_count = count;
    for (uint32_t i = 0; i < old_count; i++) {
        for (uint32_t offset = old[i], next; offset; offset = next) {
            next = name_at(world, offset)->next;
            insert(world, name_at(world, offset));
        }
    }
    if (old_count)
        orr_heap_free(&world->names, old, old_count * sizeof *old);
    return true;
}

static uint32_t intern(OrrWorld *world, const char *text) {
    size_t length = strlen(text);
    uint32_t known = look_up(world, text, length);
    if (known)
        return known;
    if (world->state->name_count == world->state->name_bucket_count && !grow_table(world))
        return 0;
    Name *name = orr_heap_alloc(&world->names, sizeof *name + length + 1);
    if (!name)
        return 0;
    *name = (Name){.hash = (uint32_t)orr_hash_bytes(0, text, length), .length = (uint32_t)length};
    memcpy(name->text, text, length + 1);
    insert(world, name);
    world->state->name_count++;
    return offset_of(world, name);
}

static void drop_name(OrrWorld *world, uint32_t index) {
    uint32_t offset = world->nodes[index].name;
    Name *name = name_at(world, offset);
    world->nodes[index].name = 0;
    orr_ring_remove(world, ORR_NAME_RING, &name->first_entity, index);
    if (name->first_entity)
        return;
    uint32_t *link = bucket(world, name->hash);
    while (*link != offset)
        link = &name_at(world, *link)->next;
    *link = name->next;
    world->state->name_count--;
    orr_heap_free(&world->names, name, sizeof *name + name->length + 1);
}

const char *orr_entity_name(const OrrWorld *world, OrrEntity entity) {
    uint32_t offset = world->nodes[entity.index].name;
    return offset ? name_at(world, offset)->text : "";
}

bool orr_name_check(const char *name, OrrError *err) {
    if (orr_length_within(name, ORR_MAX_NAME + 1) > ORR_MAX_NAME)
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the name is over the limit of %d bytes",
                        ORR_MAX_NAME);
    return !strchr(name, '/') ||
           ORR_FAIL(err, ORR_ERROR_VALUE,
                    "the name \"%.60s\" holds a '/', which separates the names of a path", name);
}

bool orr_entity_set_name(OrrWorld *world, OrrEntity entity, const char *name, OrrError *err) {
    uint32_t offset = 0;
    if (name && name[0]) {
        if (!orr_name_check(name, err))
            return false;
        if (!(offset = intern(world, name)))
            return ORR_FAIL(err, ORR_ERROR_LIMIT, "entities' names are over their memory limit");
    }
    if (offset == world->nodes[entity.index].name)
        return true;
    if (world->nodes[entity.index].name)
        drop_name(world, entity.index);
    world->nodes[entity.index].name = offset;
    orr_changes_note(world, entity.index);
    if (offset)
        orr_ring_append(world, ORR_NAME_RING, &name_at(world, offset)->first_entity, entity.index);
    return true;
}

void orr_entity_list_name_last(OrrWorld *world, OrrEntity entity) {
    if (!world->nodes[entity.index].name)
        return;
    uint32_t *first = &name_at(world, world->nodes[entity.index].name)->first_entity;
    orr_ring_remove(world, ORR_NAME_RING, first, entity.index);
    orr_ring_append(world, ORR_NAME_RING, first, entity.index);
}

enum { MAX_PATH_NAMES = 256, RARE_NAME = 32 };

typedef struct Search {
    const OrrWorld *world;
    uint32_t names[MAX_PATH_NAMES];
    size_t name_count;
    bool (*visit)(void *user, OrrEntity entity);
    void *user;
} Search;

/* Visits the matches at or below `start`, which has the path's name number `first`. */
static bool follow(const Search *search, uint32_t start, size_t first) {
    const OrrWorld *world = search->world;
    size_t depth = first;
    for (uint32_t at = start;;) {
        bool matches = world->nodes[at].name == search->names[depth];
        if (matches && depth + 1 == search->name_count) {
            if (!search->visit(search->user, orr_entity_at(world, at)))
                return false;
        } else if (matches && world->nodes[at].first_child) {
            at = world->nodes[at].first_child;
            depth++;
            continue;
        }
        for (; depth > first && !world->nodes[at].next_sibling; depth--)
            at = world->locals[at].parent;
        if (depth == first)
            return true;
        at = world->nodes[at].next_sibling;
    }
}

/* Whether the names up to number `last` lead to `end` from somewhere below `top`. */
static bool leads_to(const Search *search, size_t last, uint32_t end, uint32_t top) {
    const OrrWorld *world = search->world;
    uint32_t at = end;
    for (size_t i = last + 1; i-- > 0; at = world->locals[at].parent)
        if (world->nodes[at].name != search->names[i])
            return false;
    return !top || orr_hierarchy_is_within(world, at, top);
}

/* Going down may pass any number of children, so start from name number `part` instead. False if
 * that does not settle it: the name is common, or there are several matches to put in order. */
static bool find_through(const Search *search, size_t part, uint32_t top) {
    const OrrWorld *world = search->world;
    uint32_t at = name_at(world, search->names[part])->first_entity, found = 0;
    for (int tried = 0; at; at = world->nodes[at].next_named, tried++) {
        if (tried == RARE_NAME)
            return false;
        if (!leads_to(search, part, at, top))
            continue;
        if (found)
            return false;
        found = at;
    }
    if (found)
        follow(search, found, part);
    return true;
}

void orr_world_find(const OrrWorld *world, OrrEntity top, const char *path,
                    bool (*visit)(void *user, OrrEntity entity), void *user) {
    Search search;
    search.world = world;
    search.name_count = 0;
    search.visit = visit;
    search.user = user;
    for (const char *part = path;; part++) {
        size_t length = strcspn(part, "/");
        uint32_t name = look_up(world, part, length);
        if (!name || search.name_count == MAX_PATH_NAMES)
            return;
        search.names[search.name_count++] = name;
        if (!*(part += length))
            break;
    }
    for (size_t part = search.name_count; part-- > (top.index ? 0 : 1);)
        if (find_through(&search, part, top.index))
            return;
    if (orr_entity_is_none(top)) {
        uint32_t at = name_at(world, search.names[0])->first_entity;
        while (at && follow(&search, at, 0))
            at = world->nodes[at].next_named;
        return;
    }
    for (uint32_t at = top.index; (at = orr_hierarchy_next(world, top.index, at, true));)
        if (world->nodes[at].name == search.names[0] && !follow(&search, at, 0))
            return;
}
