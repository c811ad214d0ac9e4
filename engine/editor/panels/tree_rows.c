#include "editor/panels/tree_rows.h"
#include "core/hash.h"
#include "core/text.h"
#include "platform/clock.h"
#include "scene/components/editor_hints.h"
#include "world/hierarchy.h"

#include <stdlib.h>
#include <string.h>

/* A scene that changes all the time gives the list at most one part in this of its time. */
#define TIME_SHARE 20
#define DETAIL_PERIOD 0.5 /* Seconds. */

/* A live entity's generation is odd, which keeps the two kinds apart. */
static uint64_t key_of(OrrSubject subject) {
    return subject.template ? (uint64_t)subject.part << 32 | subject.template << 1
                            : (uint64_t)subject.entity.index << 32 | subject.entity.generation;
}

bool orr_tree_is_unfolded(const OrrTreeRows *tree, OrrSubject subject, OrrFold fold) {
    return orr_map_get(&tree->unfolded, key_of(subject)) & fold;
}

void orr_tree_unfold(OrrTreeRows *tree, OrrSubject subject, OrrFold fold, bool is_unfolded) {
    if (orr_tree_is_unfolded(tree, subject, fold) == is_unfolded)
        return;
    *orr_map_at(&tree->unfolded, key_of(subject)) ^= fold;
    tree->is_stale = true;
}

void orr_tree_unfold_above(OrrTreeRows *tree, OrrEngine *engine, OrrSubject subject) {
    while (!orr_subject_is_root(subject)) {
        subject = orr_subject_parent(engine, subject);
        orr_tree_unfold(tree, subject, ORR_FOLD_CHILDREN, true);
    }
}

bool orr_tree_is_section_open(const OrrTreeRows *tree, OrrSubject subject, const char *section) {
    return orr_map_get(&tree->unfolded, orr_hash_string(key_of(subject), section));
}

void orr_tree_toggle_section(OrrTreeRows *tree, OrrSubject subject, const char *section) {
    *orr_map_at(&tree->unfolded, orr_hash_string(key_of(subject), section)) ^= 1;
    tree->is_stale = true;
}

size_t orr_tree_find(const OrrTreeRows *tree, OrrSubject subject) {
    size_t i = 0;
    while (i < tree->rows.count && (tree->rows.items[i].kind != ORR_ROW_SUBJECT ||
                                    !orr_subject_equal(tree->rows.items[i].subject, subject)))
        i++;
    return i;
}

static void add_sections(OrrTreeRows *tree, OrrEngine *engine, OrrTreeRow above) {
    const OrrInspectorModel *inspected = orr_edits_inspected(engine, above.subject);
    for (uint32_t i = 0; inspected && i < inspected->section_count; i++) {
        const OrrInspectorSection *section = &inspected->sections[i];
        ORR_PUSH(tree->rows,
                 (OrrTreeRow){above.subject, i, .depth = above.depth + 1U, .kind = ORR_ROW_SECTION,
                              .has_children = section->row_count > 0});
        bool is_open = orr_tree_is_section_open(tree, above.subject, section->name);
        for (uint32_t j = 0; is_open && j < section->row_count; j++)
            ORR_PUSH(tree->rows, (OrrTreeRow){above.subject, i, j, .depth = above.depth + 2U,
                                              .kind = ORR_ROW_FIELD});
    }
    tree->has_details = true;
}

/* Returns whether its children follow. */
static bool add_subject(OrrTreeRows *tree, OrrEngine *engine, OrrTreeRow row) {
    uint64_t folds = orr_map_get(&tree->unfolded, key_of(row.subject));
    ORR_PUSH(tree->rows, row);
    if (folds & ORR_FOLD_SECTIONS)
        add_sections(tree, engine, row);
    return row.has_children && folds & ORR_FOLD_CHILDREN;
}

static void add_entities(OrrTreeRows *tree, OrrEngine *engine) {
    const OrrWorld *world = engine->simulation->world;
    uint32_t depth = 0;
    add_subject(tree, engine, (OrrTreeRow){0});
    bool shows_template = orr_edits_viewed_part(engine, (OrrSubject){0}).template;
    for (uint32_t at = shows_template ? 0 : world->nodes[0].first_child; at;) {
        OrrTreeRow row = {.subject.entity = orr_entity_at(world, at),
                          .depth = depth,
                          .has_children = world->nodes[at].first_child != 0};
        if (add_subject(tree, engine, row)) {
            at = world->nodes[at].first_child;
            depth++;
            continue;
        }
        for (; depth && !world->nodes[at].next_sibling; depth--)
            at = world->locals[at].parent;
        at = world->nodes[at].next_sibling;
    }
}

static bool has_script_like(const OrrSimulation *simulation, OrrEntity entity, const char *query) {
    OrrAssetId file;
    for (size_t i = 0; (file = orr_scripts_attached(simulation->scripts, entity, i)); i++) {
        const char *name = orr_path_name(orr_assets_name(simulation->assets, file));
        const char *found = orr_find_any_case(name, query);
        if (found && found < name + strcspn(name, "."))
            return true;
    }
    return false;
}

static bool has_component_like(const OrrWorld *world, OrrEntity entity, const char *query) {
    ORR_EACH_COMPONENT(id, world, entity) {
        const OrrComponentType *type = world->pools[id].type;
        /* What every entity has would drown the matches by name. */
        if (!type->primary && !type->is_required &&
            orr_find_any_case(type->name, query) == type->name)
            return true;
    }
    return false;
}

static void add_matching_entities(OrrTreeRows *tree, OrrEngine *engine, const char *query) {
    const OrrSimulation *simulation = engine->simulation;
    const OrrWorld *world = simulation->world;
    for (uint32_t at = 0; (at = orr_hierarchy_next(world, 0, at, true));) {
        OrrEntity entity = orr_entity_at(world, at);
        if (has_component_like(world, entity, query) ||
            orr_find_any_case(orr_entity_label(engine->simulation->world, entity), query) ||
            has_script_like(simulation, entity, query)) {
            add_subject(tree, engine, (OrrTreeRow){.subject.entity = entity});
            tree->match_count++;
        }
    }
    tree->has_details = true;
}

static void add_parts(OrrTreeRows *tree, OrrEngine *engine, uint32_t template, const char *query) {
    const OrrTemplateOutline *outline = orr_template_of(engine, (OrrSubject){.template = template});
    size_t count = ORR_MAX(outline->part_count, 1);
    /* For each part, 1 + the row of its own if its children are shown. */
    size_t *open_rows = orr_alloc(count, sizeof *open_rows);
    for (uint32_t part = 0; part < count; part++) {
        OrrTreeRow row = {.subject = {.template = template, .part = part}};
        if (query[0]) {
            if (!orr_find_any_case(part ? outline->parts[part].name : outline->name, query))
                continue;
            tree->match_count++;
        } else if (part) {
            size_t parent_row = open_rows[outline->parts[part].parent];
            if (!parent_row)
                continue;
            OrrTreeRow *parent = &tree->rows.items[parent_row - 1];
            parent->has_children = true;
            row.depth = parent->depth + 1U;
            if (!orr_tree_is_unfolded(tree, parent->subject, ORR_FOLD_CHILDREN))
                continue;
        }
        open_rows[part] = tree->rows.count + 1;
        add_subject(tree, engine, row);
    }
    free(open_rows);
}

static void make_rows(OrrTreeRows *tree, OrrEngine *engine, const char *query) {
    tree->rows.count = tree->match_count = 0;
    tree->has_details = false;
    if (query[0])
        add_matching_entities(tree, engine, query);
    else
        add_entities(tree, engine);

    size_t count, heading = tree->rows.count;
    orr_edits_templates(engine, &count);
    ORR_PUSH(tree->rows, (OrrTreeRow){.kind = ORR_ROW_HEADING});
    for (uint32_t i = 0; i < count; i++)
        add_parts(tree, engine, i + 1, query);
    if (tree->rows.count == heading + 1)
        tree->rows.count = heading;
}

static uint64_t stamp_world(OrrEngine *engine) {
    const OrrWorld *world = engine->simulation->world;
    size_t count;
    const OrrTemplateOutline *templates = orr_edits_templates(engine, &count);
    uint64_t counts[] = {world->state->entity_count, world->state->next_serial,
                         world->reparent_count, engine->reload_count, count};
    uint64_t stamp = orr_hash_bytes(0, counts, sizeof counts);
    for (size_t i = 0; i < count; i++)
        stamp = orr_hash_mix(stamp, templates[i].part_count);
    return stamp;
}

void orr_tree_rows_update(OrrTreeRows *tree, OrrEngine *engine, const char *query) {
    uint64_t world_stamp = stamp_world(engine), query_stamp = orr_hash_string(0, query);
    int64_t frame = orr_scripts_clock(engine->simulation->scripts)->frame;
    double now = orr_clock_now(), age = now - tree->made_at;
    bool has_leapt = frame != tree->frame && frame != tree->frame + 1;
    bool may_differ =
        world_stamp != tree->world_stamp || (tree->has_details && age > DETAIL_PERIOD);
    tree->frame = frame;
    if (!tree->is_stale && !has_leapt && query_stamp == tree->query_stamp &&
        !(may_differ && age > TIME_SHARE * tree->cost))
        return;
    make_rows(tree, engine, query);
    tree->is_stale = false;
    tree->world_stamp = world_stamp;
    tree->query_stamp = query_stamp;
    tree->made_at = now;
    tree->cost = orr_clock_now() - now;
}

void orr_tree_rows_free(OrrTreeRows *tree) {
    free(tree->rows.items);
    orr_map_free(&tree->unfolded);
}
