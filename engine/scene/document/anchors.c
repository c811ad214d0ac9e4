/* An anchored path is MARK, the id of the last node on its way, a number, ':' and the rest of the
 * path. A number above 0 says that the rest begins with the name of an entity that a script makes,
 * and is its place among those, which come after the file's own of that name. */
#include "core/hash.h"
#include "core/text.h"
#include "scene/document/tree.h"

#include <stdlib.h>
#include <string.h>

#define MARK '\x01'

typedef struct Anchoring {
    const OrrDocumentTree *tree;
    const OrrMap *path_fields;
    OrrMap counts;   /* By a parent's place and a name. */
    OrrMap children; /* By those and a place among the namesakes, from 1. */
    OrrMap places;   /* By id. */
    uint32_t *ranks; /* By place: its place among its namesakes. */
    /* False if it has no meaning. */
    bool (*rewrite)(const struct Anchoring *job, const char *path, OrrText *out);
    bool is_whole;
} Anchoring;

static uint64_t group_of(uint32_t parent, const char *name, size_t length) {
    return orr_hash_bytes(parent, name, length);
}

static void index_nodes(Anchoring *job) {
    job->ranks = orr_alloc(job->tree->nodes.count, sizeof *job->ranks);
    for (uint32_t at = 1; at < job->tree->nodes.count; at++) {
        const OrrTreeNode *node = &job->tree->nodes.items[at];
        const char *name = orr_node_name(node->json);
        uint64_t group = group_of(node->parent, name, strlen(name));
        job->ranks[at] = (uint32_t)++ * orr_map_at(&job->counts, group);
        *orr_map_at(&job->children, orr_hash_mix(group, job->ranks[at])) = at;
        *orr_map_at(&job->places, node->id) = at;
    }
}

typedef struct Step {
    size_t name_length, length;
    uint64_t group, rank; /* A rank of 0: only the running scene can say where it leads. */
} Step;

/* As scene/document/paths.h reads it. */
static Step read_step(const Anchoring *job, uint32_t parent, const char *path) {
    Step step = {.length = strcspn(path, "/"), .rank = 1};
    step.group = group_of(parent, path, step.name_length = step.length);
    if (step.length && orr_map_get(&job->counts, step.group))
        return step;
    const char *sign = orr_find_last_byte(path, '#', step.length);
    if (sign) {
        char *end;
        step.rank = strtoul(sign + 1, &end, 10);
        step.group = group_of(parent, path, step.name_length = (size_t)(sign - path));
        bool is_as_written = sign[1] >= '1' && sign[1] <= '9' && end == path + step.length &&
                             step.rank < UINT32_MAX && (step.rank > 1 || sign == path);
        step.rank *= is_as_written;
    }
    step.rank *= step.length && path[0] != '@';
    return step;
}

/* Its children are numbered along with those of the other file. */
static bool is_instance(const json_t *node) {
    return json_object_get(node, "template") || json_object_get(node, "model");
}

static bool anchor(const Anchoring *job, const char *path, OrrText *out) {
    const OrrTreeNode *nodes = job->tree->nodes.items;
    for (uint32_t at = 0;;) {
        Step step = read_step(job, at, path);
        bool is_mixed = is_instance(nodes[at].json);
        uint32_t child = (uint32_t)orr_map_get(&job->children, orr_hash_mix(step.group, step.rank));
        bool goes_on = path[step.length] && path[step.length + 1];
        if (child && (step.name_length || !is_mixed) && (goes_on || !path[step.length])) {
            at = child;
            path += step.length + goes_on;
            continue;
        }
        uint64_t rank = step.rank && !is_mixed && !child
                            ? step.rank - orr_map_get(&job->counts, step.group)
                            : 0;
        orr_text_printf(out, "%c%u %u:%.*s%s", MARK, nodes[at].id, (uint32_t)rank,
                        (int)(rank ? step.name_length : step.length), path, path + step.length);
        return true;
    }
}

uint32_t orr_anchor_of(const char *path) {
    return path[0] == MARK ? (uint32_t)strtoul(path + 1, NULL, 10) : 0;
}

static void write_step(OrrText *out, const char *name, size_t length, uint64_t rank) {
    orr_text_printf(out, "%s%.*s", out->length ? "/" : "", (int)length, name);
    if (rank > 1 || (rank && !length))
        orr_text_printf(out, "#%u", (uint32_t)rank);
}

static void write_path(const Anchoring *job, uint32_t place, OrrText *out) {
    if (!place)
        return;
    const OrrTreeNode *node = &job->tree->nodes.items[place];
    write_path(job, node->parent, out);
    write_step(out, orr_node_name(node->json), strlen(orr_node_name(node->json)),
               job->ranks[place]);
}

static bool resolve(const Anchoring *job, const char *path, OrrText *out) {
    const char *blank = strchr(path, ' '), *rest = strchr(path, ':');
    if (path[0] != MARK || !blank || !rest++) {
        orr_text_put(out, path);
        return true;
    }
    uint32_t id = orr_anchor_of(path), place = id ? (uint32_t)orr_map_get(&job->places, id) : 0;
    uint64_t rank = strtoul(blank, NULL, 10);
    size_t length = strcspn(rest, "/");
    write_path(job, place, out);
    if (rank || rest[0])
        write_step(out, rest, length,
                   rank ? rank + orr_map_get(&job->counts, group_of(place, rest, length)) : 0);
    orr_text_put(out, rest + length);
    return place || !id;
}

/* A field that leads nowhere is taken away. */
static void rewrite_member(Anchoring *job, json_t *holder, const char *key) {
    const char *path = json_string_value(json_object_get(holder, key));
    OrrText text = {0};
    if (path && job->rewrite(job, path, &text))
        json_object_set_new(holder, key, json_string(orr_text_string(&text)));
    else if (path && json_object_del(holder, key) == 0)
        job->is_whole = false;
    orr_text_free(&text);
}

static void rewrite_sections(Anchoring *job, json_t *sections) {
    const char *key;
    json_t *value;
    void *next;
    ORR_JSON_EACH_MEMBER(sections, name, fields) {
        json_object_foreach_safe(fields, next, key, value) {
            if (orr_map_get(job->path_fields, orr_hash_string(0, key)))
                rewrite_member(job, fields, key);
        }
    }
}

static void rewrite_overrides(Anchoring *job, json_t *overrides) {
    json_t *old = json_copy(overrides);
    OrrText text = {0};
    json_object_clear(overrides);
    ORR_JSON_EACH_MEMBER(old, path, override) {
        rewrite_member(job, override, "parent");
        rewrite_sections(job, override);
        orr_text_clear(&text);
        if (job->rewrite(job, path, &text))
            orr_json_add_merging(overrides, orr_text_string(&text), override);
        else
            job->is_whole = false;
    }
    orr_text_free(&text);
    json_decref(old);
}

/* In a template, a path is of names alone, and is no instance's own. */
static bool rewrite_paths(Anchoring job) {
    if (!job.tree->is_scene)
        return true;
    json_t *root = job.tree->nodes.items[0].json;
    job.is_whole = true;
    index_nodes(&job);
    rewrite_sections(&job, json_object_get(root, "settings"));
    rewrite_overrides(&job, json_object_get(root, "overrides"));
    for (size_t i = 1; i < job.tree->nodes.count; i++) {
        rewrite_sections(&job, json_object_get(job.tree->nodes.items[i].json, "components"));
        rewrite_sections(&job, json_object_get(job.tree->nodes.items[i].json, "scripts"));
    }
    orr_map_free(&job.counts);
    orr_map_free(&job.children);
    orr_map_free(&job.places);
    free(job.ranks);
    return job.is_whole;
}

void orr_tree_anchor_paths(const OrrDocumentTree *tree, const OrrMap *path_fields) {
    rewrite_paths((Anchoring){tree, path_fields, .rewrite = anchor});
}

bool orr_tree_resolve_paths(const OrrDocumentTree *tree, const OrrMap *path_fields) {
    OrrNodeIds ids = orr_tree_ids(tree, &(uint32_t){0});
    OrrDocumentTree now = orr_tree_create(tree->nodes.items[0].json, tree->is_scene, &ids);
    bool is_whole = rewrite_paths((Anchoring){&now, path_fields, .rewrite = resolve});
    orr_tree_free(&now);
    free(ids.items);
    return is_whole;
}
