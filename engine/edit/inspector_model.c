/* What an inspector shows of a subject: each value, its definition, and where that comes from. */
#include "edit/state.h"
#include "reflect/field.h"
#include "scene/components/editor_hints.h"
#include "scene/document/json_value.h"
#include "script/tweaks.h"
#include "world/components.h"
#include "world/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Filling {
    OrrOwnedInspectorModel *out;
    const OrrPlace *place;
    OrrSimulation *simulation; /* The scene's, or the scratch simulation. */
} Filling;

const char *orr_tier_name(OrrTier level) {
    static const char *const names[] = {"default", "base template", "template",   "instance",
                                        "script",  "override",      "not defined"};
    return names[level];
}

char *orr_json_to_text(json_t *value) {
    OrrText text = {0};
    orr_document_write_value(value ? value : json_null(), &text);
    json_decref(value);
    return text.data;
}

static void *own(const Filling *job, void *block) {
    ORR_PUSH(job->out->blocks, block);
    return block;
}

static const char *copy(const Filling *job, const char *text) {
    return own(job, orr_strdup(text ? text : ""));
}

static const char *source_at(const Filling *job, const char *file, int line) {
    OrrText text = {0};
    orr_text_printf(&text, "%s:%d", file, line);
    return own(job, text.data);
}

/* In the form that edit/edits.h gives for values. `world` is the one that an entity is of. */
static OrrValue show(const Filling *job, const OrrField *field, const OrrWorld *world,
                     OrrValue value) {
    uint32_t choice;
    if (value.type == ORR_TYPE_STRING && field->type == ORR_TYPE_ENUM)
        return orr_enum_find(field->choices, value.string.text, &choice, &(OrrError){0})
                   ? (OrrValue){.type = ORR_TYPE_ENUM, .choice = choice}
                   : (OrrValue){0};
    if (value.type == ORR_TYPE_STRING)
        return orr_string_value(copy(job, value.string.text));
    if (value.type == ORR_TYPE_ENTITY)
        return world && orr_entity_is_alive(world, value.entity)
                   ? orr_string_value(own(job, orr_edits_path_in(job->place->engine, world,
                                                                 world == job->simulation->world
                                                                     ? ORR_ROOT
                                                                     : job->place->from.scene,
                                                                 value.entity)))
                   : (OrrValue){0};
    if (!orr_type_is_asset(value.type))
        return value;
    return value.asset || value.type == ORR_TYPE_ENVIRONMENT
               ? orr_string_value(copy(job, orr_assets_name(job->simulation->assets, value.asset)))
               : (OrrValue){0};
}

/* A file names an asset or an entity from where it stands, so only the last step is compared. */
static bool is_same(const OrrField *field, const OrrValue *a, const OrrValue *b) {
    if (orr_type_is_named(field->type) && a->type && b->type)
        return strcmp(orr_path_name(a->string.text), orr_path_name(b->string.text)) == 0;
    if (a->type == ORR_TYPE_VEC3 && b->type == ORR_TYPE_VEC3) /* Angles may come back as -0. */
        return a->vec[0] == b->vec[0] && a->vec[1] == b->vec[1] && a->vec[2] == b->vec[2];
    return orr_value_equal(a, b);
}

static OrrTier level_of_layer(const OrrPlace *place, OrrLayers layers, const OrrLayer *layer) {
    if (layer->document->is_scene)
        return ORR_TIER_INSTANCE;
    bool is_last = layer + 1 == layers.items + layers.count || layer[1].document->is_scene;
    return (place->subject.template ? layer->document == place->document : is_last)
               ? ORR_TIER_TEMPLATE
               : ORR_TIER_BASE_TEMPLATE;
}

/* Sets the row's level from the files, and returns what they say, or else `fallback`. */
static OrrValue read_files(const Filling *job, const OrrInspectorSection *section,
                           OrrInspectorRow *row, OrrValue fallback) {
    const OrrPlace *place = job->place;
    OrrLayers layers =
        orr_layers_of_section(orr_place_layers(place), section->name, section->script);
    for (const OrrLayer *layer = layers.items + layers.count; layer-- > layers.items;) {
        json_t *fields = orr_layer_section(layer, section->name, section->script);
        const char *key = orr_json_key(fields, row->field.name);
        OrrValue value;
        if (!key)
            continue;
        row->tier = level_of_layer(place, layers, layer);
        row->source =
            source_at(job, layer->document->name, orr_json_line(&layer->document->json, key));
        row->is_override = layer->document == place->document;
        return orr_row_from_json(row, json_object_get(fields, key), &value, &(OrrError){0})
                   ? show(job, &row->field, NULL, value)
                   : fallback;
    }
    return fallback;
}

static void read_overrides(const Filling *job, const OrrInspectorSection *section,
                           OrrInspectorRow *row) {
    const OrrDocument *document = job->place->document;
    json_t *override;
    for (size_t i = 0; (override = orr_place_override(job->place, document->json.root, i)); i++) {
        const char *key =
            orr_json_key(orr_section_of(override, section->name, section->script), row->field.name);
        if (key) {
            row->tier = ORR_TIER_OVERRIDE;
            row->source = source_at(job, document->name, orr_json_line(&document->json, key));
            row->is_override = true;
            return;
        }
    }
}

/* "cube, main.lua:11" for one that has no name. */
static const char *label_of(const Filling *job, OrrEntity entity) {
    const OrrWorld *world = job->simulation->world;
    OrrProvenance from = {0};
    OrrText text = {0};
    if (!orr_entity_is_alive(world, entity))
        return NULL;
    if (!orr_entity_name(world, entity)[0])
        orr_scripts_provenance(job->simulation->scripts, entity, &from);
    orr_text_put(&text, orr_entity_label(world, entity));
    if (from.file)
        orr_text_printf(&text, ", %s:%u", from.file, from.line);
    return own(job, text.data);
}

/* `row` has whatever a field does not say. */
static void add_row(const Filling *job, const OrrPropertyView *view, OrrInspectorRow row) {
    const OrrPlace *place = job->place;
    OrrInspectorSection *section = &job->out->sections.items[job->out->sections.count - 1];
    row.field = view->field;
    row.source = "";
    row.label = view->running.type == ORR_TYPE_ENTITY ? label_of(job, view->running.entity) : NULL;
    OrrValue defined = read_files(job, section, &row,
                                  show(job, &row.field, job->simulation->world, view->fallback));
    row.value = place->subject.template
                    ? defined
                    : show(job, &row.field, job->simulation->world, view->running);
    if (!place->from.is_defined) {
        row.tier = ORR_TIER_NONE;
    } else if (!place->subject.template) {
        OrrValue in_files = defined;
        defined = show(job, &row.field, orr_place_defined(place), view->defined);
        if (!is_same(&row.field, &in_files, &defined)) {
            row.tier = ORR_TIER_SCRIPT;
            row.source = "";
        }
        read_overrides(job, section, &row);
    }
    row.definition = own(job, orr_json_to_text(orr_row_to_json(&row, &defined)));
    ORR_PUSH(job->out->rows, row);
    section->row_count++;
}

static OrrValue default_of(OrrWorld *world, const OrrComponentType *type, const OrrField *field) {
    const OrrComponentType *holder = field->auxiliary ? field->auxiliary : type;
    if (type == &orr_transform_type) { /* It has no struct to hold its defaults. */
        float part = field->flags & ORR_FIELD_UNIFORM ? 1 : 0;
        return orr_vec3_value((float[]){part, part, part});
    }
    if (holder->defaults || holder->is_required)
        return orr_field_read(field, (OrrOwner){world, ORR_ROOT, (void *)holder->defaults});
    void *zeros = orr_alloc(1, holder->size);
    OrrValue value = orr_field_read(field, (OrrOwner){world, ORR_ROOT, zeros});
    free(zeros);
    return value.type == ORR_TYPE_STRING ? orr_string_value("") : value;
}

static void add_component(const Filling *job, OrrComponentId id) {
    const OrrPlace *place = job->place;
    OrrWorld *world = job->simulation->world;
    const OrrComponentType *type = world->pools[id].type;
    OrrEntity entity = place->subject.entity;
    bool is_part = place->subject.template;
    if (type->primary || type->is_settings != (!is_part && !entity.index) ||
        !(type->is_required ||
          (is_part ? orr_layers_of_section(orr_place_layers(place), type->name, false).count
                   : orr_component_has(world, entity, id))))
        return;
    OrrWorld *defined = place->from.is_defined && !is_part ? orr_place_defined(place) : NULL;
    ORR_PUSH(job->out->sections,
             (OrrInspectorSection){type->name, type->doc,
                                   .can_remove = !type->is_required && !type->is_settings &&
                                                 place->from.is_defined});
    for (const OrrField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (!orr_type_size(field->type) && field->type != ORR_TYPE_STRING)
            continue;
        OrrPropertyView view = {*field, .fallback = default_of(world, type, field)};
        view.running = is_part ? view.fallback : orr_field_get(world, entity, id, field);
        view.defined = defined && (type->is_required || orr_component_has(defined, entity, id))
                           ? orr_field_get(defined, entity, id, field)
                           : view.fallback;
        view.field.flags |= orr_field_is_saved(field) ? 0 : ORR_FIELD_READ_ONLY;
        add_row(job, &view, (OrrInspectorRow){0});
    }
}

/* 0 if it has none. */
static OrrAssetId find_shader(const Filling *job) {
    const OrrPlace *place = job->place;
    OrrAssetId id = 0;
    if (!place->subject.template)
        return ((const OrrMaterialShader *)orr_component_or_defaults(
                    job->simulation->world, place->subject.entity, ORR_COMPONENT_MATERIAL_SHADER))
            ->file;
    OrrLayers layers =
        orr_layers_of_section(orr_place_layers(place), orr_material_type.name, false);
    for (const OrrLayer *layer = layers.items; layer < layers.items + layers.count; layer++) {
        json_t *name =
            json_object_get(orr_layer_section(layer, orr_material_type.name, false), "shader");
        if (name &&
            !(json_is_string(name) &&
              orr_assets_load(job->simulation->assets, ORR_ASSET_TEXT, layer->document->path,
                              json_string_value(name), &id, &(OrrError){0})))
            id = 0;
    }
    return id;
}

static void add_uniforms(const Filling *job) {
    const OrrPlace *place = job->place;
    OrrAssetId shader = find_shader(job);
    const OrrGlsl *glsl =
        shader ? orr_glsl_get(job->simulation->assets, shader, &(OrrError){0}) : NULL;
    const OrrWorld *world = place->subject.template ? NULL : job->simulation->world;
    if (!glsl || !glsl->uniforms.count)
        return;
    ORR_PUSH(
        job->out->sections,
        (OrrInspectorSection){ORR_UNIFORMS_SECTION, .doc = "What the material's shader declares."});
    for (const OrrGlslUniform *at = glsl->uniforms.items;
         at < glsl->uniforms.items + glsl->uniforms.count; at++) {
        OrrUniform fallback = orr_uniform_of(NULL, ORR_ROOT, at),
                   running = orr_uniform_of(world, place->subject.entity, at);
        OrrUniform defined =
            !place->subject.template && place->from.is_defined
                ? orr_uniform_of(orr_place_defined(place), place->subject.entity, at)
                : fallback;
        OrrInspectorRow row = orr_uniform_row(at, &defined);
        row.field.name = copy(job, at->name);
        add_row(job,
                &(OrrPropertyView){row.field, orr_uniform_value(&row, &fallback),
                                   orr_uniform_value(&row, &defined),
                                   orr_uniform_value(&row, &running)},
                row);
    }
}

static void add_tweak(const Filling *job, const OrrTweak *tweak) {
    enum { LEAST_WHOLE_RANGE = 5 };
    OrrScripts *scripts = job->simulation->scripts;
    OrrMovedTweak moved = orr_scripts_moved_tweak(scripts, tweak->name);
    double range = tweak->limits.max - tweak->limits.min;
    OrrInspectorRow row = {orr_tweak_field(tweak), .is_override = moved.json,
                           .is_slider = isfinite(range) && range > 0};
    row.is_whole = tweak->is_whole && row.is_slider && range >= LEAST_WHOLE_RANGE;
    row.tier = !job->place->from.is_defined ? ORR_TIER_NONE
               : moved.json                 ? ORR_TIER_OVERRIDE
                                            : ORR_TIER_SCRIPT;
    row.source = tweak->file ? source_at(job, orr_assets_name(job->simulation->assets, tweak->file),
                                         (int)tweak->line)
                             : "";
    orr_scripts_tweak_value(scripts, tweak, &row.value, &(OrrError){0});
    row.definition = own(job, orr_json_to_text(orr_row_to_json(&row, &row.value)));
    ORR_PUSH(job->out->rows, row);
}

static void add_tweaks(const Filling *job) {
    OrrTweakList tweaks = orr_scripts_tweaks(job->simulation->scripts);
    if (!own(job, tweaks.items))
        return;
    ORR_PUSH(job->out->sections,
             (OrrInspectorSection){ORR_TWEAKS_SECTION,
                                   "The values that scripts have declared with Tweak.",
                                   .row_count = tweaks.count});
    for (size_t i = 0; i < tweaks.count; i++)
        add_tweak(job, &tweaks.items[i]);
}

static void on_script(void *user, OrrAssetId file, bool declares_properties) {
    const Filling *job = user;
    const char *path = orr_assets_name(job->simulation->assets, file);
    char *stem = own(job, orr_strdup(orr_path_name(path)));
    stem[strlen(stem) - (orr_ends_with(stem, ".lua") ? 4 : 0)] = '\0';
    ORR_PUSH(job->out->sections,
             (OrrInspectorSection){
                 stem, declares_properties ? "A script." : "A script with no Properties.",
                 copy(job, path), job->place->from.is_defined,
                 .takes_any_field = !declares_properties});
}

static const OrrEnum *copy_choices(const Filling *job, const OrrEnum *choices) {
    OrrEnum *whole = own(job, orr_alloc(1, sizeof *whole));
    OrrChoice *values = own(job, orr_alloc(choices->value_count, sizeof *values));
    for (size_t i = 0; i < choices->value_count; i++)
        values[i] = (OrrChoice){copy(job, choices->values[i].name), ""};
    *whole = (OrrEnum){"choice", "", values, .value_count = choices->value_count};
    return whole;
}

static void on_property(void *user, const OrrPropertyView *property) {
    const Filling *job = user;
    OrrPropertyView view = *property;
    OrrField *field = &view.field;
    field->name = copy(job, field->name);
    field->doc = copy(job, field->doc);
    if (field->limits)
        field->limits =
            memcpy(own(job, orr_alloc(1, sizeof(OrrLimits))), field->limits, sizeof(OrrLimits));
    if (field->choices) {
        field->choices = copy_choices(job, field->choices);
        field->type = ORR_TYPE_ENUM;
    }
    bool is_untyped = field->type == ORR_TYPE_ANY;
    if (is_untyped && view.running.type)
        field->type = view.running.type;
    field->flags = field->type == ORR_TYPE_ANY      ? ORR_FIELD_READ_ONLY
                   : orr_type_is_named(field->type) ? ORR_FIELD_NULLABLE
                                                    : 0;
    add_row(job, &view, (OrrInspectorRow){.is_untyped = is_untyped});
}

static void add_scripts_of_part(const Filling *job, const OrrPropertyVisitor *visitor) {
    OrrLayers layers = orr_place_layers(job->place);
    for (const OrrLayer *layer = layers.items; layer < layers.items + layers.count; layer++) {
        ORR_JSON_EACH_MEMBER(json_object_get(layer->node, "scripts"), key, properties) {
            OrrAssetId file;
            OrrText name = {0};
            orr_text_printf(&name, "%s%s", key, strchr(orr_path_name(key), '.') ? "" : ".lua");
            if (orr_layers_of_section(layers, key, true).items == layer &&
                orr_assets_load(job->simulation->assets, ORR_ASSET_TEXT, layer->document->path,
                                name.data, &file, &(OrrError){0}))
                orr_scripts_visit_file(job->simulation->scripts, file, visitor);
            orr_text_free(&name);
        }
    }
}

static OrrSourceLink link_to(const Filling *job, const char *name, const char *path, int line) {
    return (OrrSourceLink){source_at(job, name, line), copy(job, path), line};
}

static void fill_heading(const Filling *job) {
    const OrrPlace *place = job->place;
    OrrInspectorModel *inspected = &job->out->inspected;
    OrrSubject subject = place->subject;
    OrrLayers layers = orr_place_layers(place);
    inspected->is_defined = place->from.is_defined;
    inspected->has_scene_file = orr_scripts_scene_file(job->simulation->scripts, ORR_ROOT);
    inspected->name =
        copy(job, subject.template ? (subject.part ? place->plan.parts.items[subject.part].name
                                                   : place->document->name)
                  : subject.entity.index ? orr_entity_name(job->simulation->world, subject.entity)
                                         : "Settings");
    for (size_t i = 0; i < ORR_KEPT_CALLS && place->from.calls[i].file; i++) {
        const OrrAsset *file = orr_assets_get(job->simulation->assets, place->from.calls[i].file);
        OrrSourceLink link = link_to(job, file->name, file->path, (int)place->from.calls[i].line);
        if (!i || strcmp(link.label, inspected->links[0].label) != 0)
            inspected->links[i > 0] = link;
    }
    if (!place->from.file && layers.count && !orr_subject_is_settings(subject)) {
        const OrrLayer *top = &layers.items[layers.count - 1];
        inspected->links[0] = link_to(job, top->document->name, top->document->path,
                                      orr_json_line(&top->document->json, top->node));
    }
    inspected->origin = inspected->links[0].label ? inspected->links[0].label : "";
    for (size_t i = 0; i < layers.count; i++) {
        const OrrDocument *document = layers.items[i].document;
        if (layers.items[i].node == document->json.root && document != place->document &&
            !document->is_scene)
            inspected->template = copy(job, document->name);
    }
}

/* They show below those of its root. */
static void add_settings_of_level(Filling job) {
    OrrSubject level = orr_subject_within(job.place->engine, job.place->subject);
    OrrPlace place;
    if (!job.place->subject.entity.index || level.entity.index)
        return;
    job.out->inspected.is_level = true;
    if (orr_place_find(job.place->engine, level, &place, &(OrrError){0}))
        for (OrrComponentId id = 0; id < job.simulation->world->pool_count; id++)
            add_component(&(Filling){job.out, &place, job.simulation}, id);
    orr_place_free(&place);
}

void orr_inspected_fill(OrrOwnedInspectorModel *out, const OrrPlace *place) {
    OrrEngine *engine = place->engine;
    Filling job = {out, place,
                   place->subject.template ? engine->edits->scratch : engine->simulation};
    OrrPropertyVisitor visitor = {&job, on_script, on_property};
    fill_heading(&job);
    if (orr_subject_is_settings(place->subject))
        add_tweaks(&job);
    for (OrrComponentId id = 0; id < job.simulation->world->pool_count; id++) {
        add_component(&job, id);
        if (id == ORR_COMPONENT_MATERIAL && !orr_subject_is_settings(place->subject))
            add_uniforms(&job);
    }
    if (place->subject.template)
        add_scripts_of_part(&job, &visitor);
    else if (place->subject.entity.index)
        orr_scripts_visit_instances(job.simulation->scripts, place->subject.entity, &visitor);
    add_settings_of_level(job);
    for (size_t i = 0, first = 0; i < out->sections.count;
         first += out->sections.items[i++].row_count)
        out->sections.items[i].rows = out->rows.items + first;
    out->inspected.sections = out->sections.items;
    out->inspected.section_count = out->sections.count;
}

bool orr_inspect_subject(OrrOwnedInspectorModel *out, OrrEngine *engine, OrrSubject subject,
                         OrrError *err) {
    OrrPlace place;
    bool ok = orr_place_find(engine, subject, &place, err);
    if (ok)
        orr_inspected_fill(out, &place);
    orr_place_free(&place);
    return ok;
}

void orr_inspected_free(OrrOwnedInspectorModel *inspected) {
    for (size_t i = 0; i < inspected->blocks.count; i++)
        free(inspected->blocks.items[i]);
    free(inspected->blocks.items);
    free(inspected->sections.items);
    free(inspected->rows.items);
    *inspected = (OrrOwnedInspectorModel){0};
}

const OrrInspectorSection *orr_inspected_section(const OrrInspectorModel *inspected,
                                                 const char *name) {
    for (size_t i = 0; inspected && i < inspected->section_count; i++) {
        const OrrInspectorSection *at = &inspected->sections[i];
        if (at->script ? orr_is_same_script(at->name, name) : strcmp(at->name, name) == 0)
            return at;
    }
    return NULL;
}

const OrrInspectorRow *orr_inspected_row(const OrrInspectorModel *inspected, OrrFieldName name) {
    const OrrInspectorSection *section = orr_inspected_section(inspected, name.section);
    for (size_t i = 0; section && i < section->row_count; i++)
        if (strcmp(section->rows[i].field.name, name.field) == 0)
            return &section->rows[i];
    return NULL;
}

OrrValue orr_row_definition(const OrrInspectorRow *row) {
    json_t *json =
        row->tier == ORR_TIER_NONE ? NULL : json_loads(row->definition, JSON_DECODE_ANY, NULL);
    OrrValue value;
    bool is_read = json && orr_row_from_json(row, json, &value, &(OrrError){0}) &&
                   value.type != ORR_TYPE_STRING;
    json_decref(json);
    return is_read ? value : row->value;
}

const OrrInspectorModel *orr_edits_inspected(OrrEngine *engine, OrrSubject subject) {
    OrrOwnedInspectorModel *shown = &orr_edits_of(engine)->shown;
    orr_inspected_free(shown);
    return orr_inspect_subject(shown, engine, subject, &(OrrError){0}) ? &shown->inspected : NULL;
}
