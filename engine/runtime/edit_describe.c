/* Writes an entity that no one node describes as a node. */
#include "reflect/field.h"
#include "runtime/edit_state.h"
#include "scene/json_value.h"
#include "scene/rig.h"
#include "world/hierarchy.h"

#include <string.h>

enum { MOST_ENTITIES = 10000, DEEPEST = 200 };

typedef struct Describing {
    OrrEngine *engine;
    size_t count;
    OrrError *err;
} Describing;

/* One that a script computed, or a part of a model, is not there when a file is read. */
static bool can_be_named(const OrrSheetRow *row) {
    return !orr_type_is_asset(row->field.type) ||
           !(strstr(row->definition, "\"texture:") || strstr(row->definition, "\"mesh:") ||
             strchr(row->definition, '#'));
}

static void describe_section(const Describing *job, const OrrSheetSection *section, json_t *node,
                             OrrLevel least, bool is_inherited) {
    const char *holder = section->script ? "scripts" : "components";
    const char *key = section->script ? section->script : section->name;
    json_t *fields = orr_json_object_at(orr_json_object_at(node, holder), key);
    for (size_t i = 0; i < section->row_count; i++) {
        const OrrSheetRow *row = &section->rows[i];
        if (row->level < least || (row->field.flags & ORR_FIELD_READ_ONLY))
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

static void describe_own(const Describing *job, const OrrPlace *place, json_t *node) {
    OrrSimulation *simulation = job->engine->simulation;
    OrrOwnedSheet owned = {0};
    const OrrModelLink *link;
    orr_sheet_fill(&owned, place);
    const OrrSheet *sheet = &owned.sheet;
    bool is_instance = place->from.file && sheet->template;
    if (sheet->name[0])
        json_object_set_new(node, "name", json_string(sheet->name));
    if (is_instance)
        json_object_set_new(node, "template", json_string(sheet->template));
    else if (orr_rig_model(simulation->world, simulation->assets, place->subject.entity, &link) &&
             link->node == ORR_MODEL_NONE)
        json_object_set_new(node, "model",
                            json_string(orr_assets_name(simulation->assets, link->model)));
    for (const OrrSheetSection *at = sheet->sections; at < sheet->sections + sheet->section_count;
         at++)
        describe_section(
            job, at, node, is_instance ? ORR_LEVEL_INSTANCE : ORR_LEVEL_BASE_TEMPLATE,
            is_instance &&
                orr_layers_of_section(orr_place_layers(place), at->name, at->script).count);
    orr_sheet_free(&owned);
}

/* Whether the copy will make the child by itself, from its template, its model or its scripts. */
static bool comes_with(const OrrPlace *parent, json_t *node, const OrrProvenance *child) {
    if (child->is_self_made)
        return true;
    if (json_object_get(node, "template"))
        return !child->file && child->layer_count && !child->layers[0].document->is_scene;
    return json_object_get(node, "model") && child->file && child->file == parent->from.file &&
           child->line == parent->from.line;
}

static json_t *describe(Describing *job, const OrrPlace *place, int depth) {
    const OrrWorld *world = job->engine->simulation->world;
    if (++job->count > MOST_ENTITIES || depth > DEEPEST) {
        orr_error_set(job->err, ORR_ERROR_LIMIT, "the limit for a copy is %d entities, %d deep",
                      MOST_ENTITIES, DEEPEST);
        return NULL;
    }
    json_t *node = json_object();
    describe_own(job, place, node);
    for (uint32_t at = world->nodes[place->subject.entity.index].first_child; at && node;
         at = world->nodes[at].next_sibling) {
        OrrPlace child;
        orr_place_find(job->engine, (OrrSubject){.entity = orr_entity_at(world, at)}, &child,
                       job->err);
        if (child.from.is_defined && !comes_with(place, node, &child.from) &&
            json_array_append_new(orr_json_list_at(node, "children"),
                                  describe(job, &child, depth + 1)) != 0) {
            json_decref(node);
            node = NULL;
        }
        orr_place_free(&child);
    }
    return node;
}

json_t *orr_place_describe(const OrrPlace *place, OrrError *err) {
    return describe(&(Describing){.engine = place->engine, .err = err}, place, 0);
}
