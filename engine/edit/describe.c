/* Writes an entity that no one node describes as a node. */
#include "edit/state.h"
#include "reflect/field.h"
#include "scene/skinning/rig.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <string.h>

enum { MOST_ENTITIES = 10000, DEEPEST = 200 };

typedef struct Describing {
    OrrEngine *engine;
    size_t count;
    bool is_too_large, has_unpacked;
} Describing;

/* What a node builds on: nothing, a template of its own, or a part of an ancestor's. */
typedef enum Link { PLAIN, INSTANCE, PART } Link;

/* One that a script computed, or a part of a model, is not there when a file is read. */
static bool can_be_named(const OrrInspectorRow *row) {
    return !orr_type_is_asset(row->field.type) ||
           !(strstr(row->definition, "\"texture:") || strstr(row->definition, "\"mesh:") ||
             strchr(row->definition, '#'));
}

static void describe_section(const Describing *job, const OrrInspectorSection *section,
                             json_t *node, OrrTier least, bool is_inherited) {
    const char *holder = section->script ? "scripts" : "components";
    const char *key = section->script ? section->script : section->name;
    json_t *fields = orr_json_object_at(orr_json_object_at(node, holder), key);
    for (size_t i = 0; i < section->row_count; i++) {
        const OrrInspectorRow *row = &section->rows[i];
        if (row->tier < least || (row->field.flags & ORR_FIELD_READ_ONLY))
            continue;
        if (can_be_named(row))
            json_object_set_new(fields, row->field.name,
                                json_loads(row->definition, JSON_DECODE_ANY, NULL));
        else
            orr_log(&job->engine->simulation->log, ORR_LOG_WARNING,
                    "orrery: warning: %s.%s is left out of the copy, since no file holds it",
                    section->name, row->field.name);
    }
    if (is_inherited || (!section->script && !section->can_remove))
        orr_json_drop_if_empty(json_object_get(node, holder), key);
    orr_json_drop_if_empty(node, holder);
}

/* Writes a null for each section of a kind that the templates give and the entity is without. */
static void describe_removals(const OrrPlace *place, const OrrInspectorModel *inspected,
                              json_t *node, bool is_script) {
    const OrrWorld *world = place->engine->simulation->world;
    const char *holder = orr_subject_holder_key(place->subject, is_script);
    OrrLayers layers = orr_place_layers(place);
    OrrComponentId id;
    for (size_t i = 0; i < layers.count - orr_place_has_node(place); i++) {
        ORR_JSON_EACH_MEMBER(json_object_get(layers.items[i].node, holder), key, section) {
            if (!orr_inspected_section(inspected, key) &&
                orr_place_inherits(place, key, is_script) &&
                (is_script || orr_component_find(world, key, false, &id, &(OrrError){0})))
                json_object_set(orr_json_object_at(node, holder), key, json_null());
        }
    }
}

static json_t *describe_own(const Describing *job, const OrrPlace *place, Link link) {
    OrrSimulation *simulation = job->engine->simulation;
    OrrOwnedInspectorModel owned = {0};
    const OrrModelLink *model;
    json_t *node = json_object();
    orr_inspected_fill(&owned, place);
    const OrrInspectorModel *inspected = &owned.inspected;
    if (inspected->name[0])
        json_object_set_new(node, "name", json_string(inspected->name));
    if (link == INSTANCE)
        json_object_set_new(node, "template", json_string(inspected->template));
    else if (link == PLAIN &&
             orr_rig_model(simulation->world, simulation->assets, place->subject.entity, &model) &&
             model->node == ORR_MODEL_NONE)
        json_object_set_new(node, "model",
                            json_string(orr_assets_name(simulation->assets, model->model)));
    for (const OrrInspectorSection *at = inspected->sections;
         at < inspected->sections + inspected->section_count; at++)
        describe_section(job, at, node, link == PLAIN ? ORR_TIER_BASE_TEMPLATE : ORR_TIER_INSTANCE,
                         link != PLAIN && orr_place_inherits(place, at->name, at->script));
    for (int is_script = 0; link != PLAIN && is_script < 2; is_script++)
        describe_removals(place, inspected, node, is_script);
    orr_inspected_free(&owned);
    return node;
}

/* Whether a template lists it among its children. */
static bool is_part(const OrrProvenance *from) {
    for (const OrrLayer *at = from->layers; at < from->layers + from->layer_count; at++)
        if (!at->document->is_scene && at->node != at->document->json.root)
            return true;
    return false;
}

static bool is_instance(const OrrProvenance *from) {
    return from->layer_count && !from->layers[0].document->is_scene && !is_part(from);
}

/* Whether the parts that its templates give the entity are all its children still, by name. */
static bool has_its_parts(const OrrPlace *place) {
    OrrScripts *scripts = orr_place_scripts(place);
    const OrrWorld *base = orr_place_base(place);
    const OrrWorld *defined = orr_place_defined(place);
    for (uint32_t at = base->nodes[place->subject.entity.index].first_child; at;
         at = base->nodes[at].next_sibling) {
        OrrEntity child = orr_entity_at(base, at);
        OrrProvenance from;
        if (orr_entity_is_alive(defined, child) &&
            orr_entity_equal(orr_entity_parent(defined, child), place->subject.entity) &&
            strcmp(orr_entity_name(base, child), orr_entity_name(defined, child)) == 0)
            continue;
        orr_scripts_provenance(scripts, child, &from);
        if (is_part(&from))
            return false;
    }
    return true;
}

/* Whether the copy will make the child by itself, from its model or its scripts. */
static bool comes_with(const OrrPlace *parent, json_t *node, const OrrProvenance *child) {
    return child->is_self_made ||
           (json_object_get(node, "model") && child->file && child->file == parent->from.file &&
            child->line == parent->from.line);
}

static json_t *describe(Describing *job, const OrrPlace *place, Link link, int depth);

/* An instance stays one, unless it differs from its template in ways that nodes cannot say. */
static json_t *describe_tree(Describing *job, const OrrPlace *place, int depth) {
    size_t count = job->count;
    json_t *node = is_instance(&place->from) ? describe(job, place, INSTANCE, depth) : NULL;
    if (node || job->is_too_large)
        return node;
    job->count = count;
    node = describe(job, place, PLAIN, depth);
    job->has_unpacked |= is_instance(&place->from);
    return node;
}

static bool describe_child(Describing *job, const OrrPlace *child, json_t *node, bool is_inherited,
                           int depth) {
    json_t *own =
        is_inherited ? describe(job, child, PART, depth) : describe_tree(job, child, depth);
    bool has_name = orr_node_name(own)[0];
    if (!own)
        return false;
    if (!is_inherited || (has_name && json_object_size(own) > 1))
        return json_array_append_new(orr_json_list_at(node, "children"), own) == 0;
    bool says_nothing = json_object_size(own) == has_name; /* No node can name it otherwise. */
    json_decref(own);
    return says_nothing;
}

/* NULL if it is too large, or cannot be said with that link. */
static json_t *describe(Describing *job, const OrrPlace *place, Link link, int depth) {
    const OrrWorld *base = orr_place_base(place);
    const OrrWorld *world = orr_place_defined(place);
    OrrEntity entity = place->subject.entity;
    job->is_too_large |= ++job->count > MOST_ENTITIES || depth > DEEPEST;
    if (job->is_too_large || (link != PLAIN && !has_its_parts(place)))
        return NULL;
    json_t *node = describe_own(job, place, link);
    for (uint32_t at = world->nodes[entity.index].first_child; at && node;
         at = orr_place_defined(place)->nodes[at].next_sibling) {
        OrrPlace child;
        orr_place_find(job->engine, (OrrSubject){.entity = orr_entity_at(world, at)}, &child,
                       &(OrrError){0});
        bool is_inherited = link != PLAIN && child.from.is_defined && is_part(&child.from) &&
                            base->locals[at].parent == entity.index;
        if (child.from.is_defined && orr_entity_equal(child.from.scene, place->from.scene) &&
            !comes_with(place, node, &child.from) &&
            !describe_child(job, &child, node, is_inherited, depth + 1)) {
            json_decref(node);
            node = NULL;
        }
        orr_place_free(&child);
    }
    return node;
}

json_t *orr_place_describe(const OrrPlace *place, OrrError *err) {
    Describing job = {.engine = place->engine};
    json_t *node = describe_tree(&job, place, 0);
    if (!node)
        orr_error_set(err, ORR_ERROR_LIMIT, "the limit for a copy is %d entities, %d deep",
                      MOST_ENTITIES, DEEPEST);
    else if (job.has_unpacked)
        orr_log(&place->engine->simulation->log, ORR_LOG_WARNING,
                "orrery: warning: an instance differs too much from its template, so its copy is "
                "of plain entities");
    return node;
}
