#include "scene/document/paths.h"
#include "core/hash.h"
#include "core/text.h"
#include "platform/files.h"
#include "world/names.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r"
#define HASH_MASK 0xFFFFFFU

enum { FEW_CHILDREN = 32 };

/* Groups of siblings. A name's group is its hash. */
enum { UNMARKED = 1, BY_TEXT, BY_CONTEXT };

/* FNV-1a, of the line less its blanks, so that indenting it changes nothing. */
static uint32_t hash_line(uint32_t hash, const char *line) {
    hash ^= 2166136261U;
    for (; *line && *line != '\n'; line++)
        if (!strchr(BLANKS, *line))
            hash = (hash ^ (unsigned char)*line) * 16777619U;
    return (hash ^ hash >> 24) & HASH_MASK;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static bool has_code(const char *line) {
    line += strspn(line, BLANKS);
    return *line != '\n' && strncmp(line, "--", 2) != 0;
}

static const char *code_before(const char *text, const char *line) {
    while (line > text) {
        const char *end = orr_find_last_byte(text, '\n', (size_t)(line - 1 - text));
        line = end ? end + 1 : text;
        if (has_code(line))
            return line;
    }
    return "";
}

void orr_mark_add(OrrMark *mark, const char *file, const char *text, size_t start, uint32_t line) {
    const char *before = code_before(text, text + start), *after;
    if (!mark->file)
        *mark = (OrrMark){.file = orr_path_name(file), .line = line};
    text += start;
    for (after = next_line(text); !has_code(after);)
        after = next_line(after);
    mark->text = hash_line(mark->text, text);
    mark->context = hash_line(hash_line(mark->context, before), after);
}

void orr_paths_free(OrrPaths *paths) {
    orr_map_free(&paths->indexed);
    orr_map_free(&paths->counts);
    orr_map_free(&paths->children);
    orr_map_free(&paths->places);
}

static uint64_t group_of(uint32_t parent, uint64_t kind, uint32_t hash) {
    return orr_hash_mix(orr_hash_mix(kind, hash), parent);
}

/* Returns its place in the group, from 1. */
static uint64_t join(OrrPaths *paths, uint64_t group, uint32_t index) {
    uint64_t place = ++*orr_map_at(&paths->counts, group);
    *orr_map_at(&paths->children, orr_hash_mix(group, place)) = index;
    return place;
}

static bool join_named(void *user, OrrEntity entity) {
    OrrPaths *paths = user;
    uint64_t name = orr_hash_string(0, orr_entity_name(paths->world, entity));
    uint64_t group = group_of(paths->world->locals[entity.index].parent, name, 0);
    uint64_t place = join(paths, group, entity.index);
    *orr_map_at(&paths->places, entity.index) = place;
    return true;
}

static uint64_t index_name(OrrPaths *paths, const char *name) {
    uint64_t hash = orr_hash_string(0, name);
    if (!(*orr_map_at(&paths->indexed, hash))++)
        orr_world_find(paths->world, ORR_ROOT, name, join_named, paths);
    return hash;
}

static void index_unnamed(OrrPaths *paths, uint32_t parent) {
    const OrrWorld *world = paths->world;
    if ((*orr_map_at(&paths->indexed, parent))++)
        return;
    for (uint32_t at = world->nodes[parent].first_child; at; at = world->nodes[at].next_sibling) {
        if (world->nodes[at].name)
            continue;
        OrrMark mark = paths->mark(paths->user, orr_entity_at(world, at));
        uint64_t place =
            join(paths, group_of(parent, mark.file ? BY_TEXT : UNMARKED, mark.text), at);
        *orr_map_at(&paths->places, at) = place;
        if (mark.file)
            join(paths, group_of(parent, BY_CONTEXT, mark.context), at);
    }
}

static uint32_t member(const OrrPaths *paths, uint64_t group, uint64_t place) {
    return (uint32_t)orr_map_get(&paths->children, orr_hash_mix(group, place));
}

/* A name such as "bulb" may be in every instance, so a few children are quicker than its index. */
static uint32_t find_named(OrrPaths *paths, uint32_t parent, const char *name, uint64_t place) {
    const OrrWorld *world = paths->world;
    uint32_t at = world->nodes[parent].first_child, found = 0, count = 0;
    for (int i = 0; at && i < FEW_CHILDREN; i++, at = world->nodes[at].next_sibling) {
        if (name[0] && strcmp(orr_entity_name(world, orr_entity_at(world, at)), name) == 0) {
            found = at;
            count++;
        }
    }
    if (!at && count <= 1)
        return place == 1 ? found : 0;
    return member(paths, group_of(parent, index_name(paths, name), 0), place);
}

/* It may cut the step short. */
static uint32_t find_child(OrrPaths *paths, uint32_t parent, char *step) {
    uint32_t found = find_named(paths, parent, step, 1);
    char *sign = strrchr(step, '#'), *end;
    uint64_t place = sign ? strtoull(sign + 1, &end, 10) : 1;
    if (found || (sign && *end))
        return found;
    if (sign)
        *sign = '\0';
    const char *hashes = step[0] == '@' ? strrchr(step, '~') : NULL;
    if (step[0] && !hashes)
        return find_named(paths, parent, step, place);
    index_unnamed(paths, parent);
    if (!hashes)
        return sign ? member(paths, group_of(parent, UNMARKED, 0), place) : 0;
    uint64_t both = strtoull(hashes + 1, NULL, 16);
    uint64_t group = group_of(parent, BY_TEXT, both >> 24 & HASH_MASK);
    if (!member(paths, group, 1))
        group = group_of(parent, BY_CONTEXT, both & HASH_MASK);
    return member(paths, group, place);
}

static bool take_first(void *found, OrrEntity entity) {
    *(OrrEntity *)found = entity;
    return false;
}

OrrEntity orr_paths_find_first(const OrrWorld *world, OrrEntity top, const char *path) {
    OrrEntity found = ORR_ROOT;
    orr_world_find(world, top, path, take_first, &found);
    return found;
}

OrrEntity orr_paths_find(OrrPaths *paths, const char *path) {
    char *copy = orr_strdup(path), *rest = copy;
    uint32_t at = paths->top.index;
    do
        at = find_child(paths, at, orr_split(&rest, "/"));
    while (at && rest);
    free(copy);
    return at ? orr_entity_at(paths->world, at)
              : orr_paths_find_first(paths->world, paths->top, path);
}

static void write_step(OrrPaths *paths, uint32_t index, OrrText *out) {
    OrrEntity entity = orr_entity_at(paths->world, index);
    const char *name = orr_entity_name(paths->world, entity);
    OrrMark mark = {0};
    if (name[0]) {
        index_name(paths, name);
        orr_text_put(out, name);
    } else {
        index_unnamed(paths, paths->world->locals[index].parent);
        mark = paths->mark(paths->user, entity);
    }
    if (mark.file)
        orr_text_printf(out, "@%s:%u~%06x%06x", mark.file, mark.line, mark.text, mark.context);
    uint64_t place = orr_map_get(&paths->places, index);
    if (place > 1 || !(name[0] || mark.file))
        orr_text_printf(out, "#%llu", (unsigned long long)place);
}

void orr_paths_write(OrrPaths *paths, OrrEntity entity, OrrText *out) {
    ORR_ARRAY(uint32_t) steps = {0};
    for (uint32_t at = entity.index; at && at != paths->top.index;
         at = paths->world->locals[at].parent)
        ORR_PUSH(steps, at);
    for (size_t i = steps.count; i-- > 0;) {
        write_step(paths, steps.items[i], out);
        orr_text_put(out, i ? "/" : "");
    }
    free(steps.items);
}

static const char *skip_place(const char *step) {
    const char *hashes = step[0] == '@' ? orr_find_last_byte(step, '~', strcspn(step, "/")) : NULL;
    return hashes ? hashes : step;
}

bool orr_paths_differ(const char *a, const char *b) {
    for (;; a++, b++) {
        a = skip_place(a);
        b = skip_place(b);
        size_t length = strcspn(a, "/");
        if (strncmp(a, b, length + 1) != 0)
            return true;
        a += length;
        b += length;
        if (!*a)
            return false;
    }
}
