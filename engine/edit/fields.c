/* Setting and unsetting fields, in the node or the override where that will count. */
#include "core/hash.h"
#include "edit/state.h"
#include "scene/document/json_value.h"
#include "scene/synonyms.h"
#include "script/tweaks.h"

#include <stdlib.h>
#include <string.h>

/* A field of a subject, as it stood before the edit. */
typedef struct Target {
    OrrEngine *engine;
    OrrSubject subject;
    OrrOwnedInspectorModel inspected;
    OrrFieldName name;
    bool is_script;
    const OrrField *field;      /* NULL for a script that declares no properties. */
    const OrrInspectorRow *row; /* NULL then too, and if the subject lacks the component. */
} Target;

static bool find_property(Target *target, const OrrInspectorSection *section, OrrError *err) {
    OrrSuggestion suggestion = {.wrong = target->name.field};
    target->is_script = true;
    target->name.section = section->name;
    if (target->row || section->takes_any_field)
        return true;
    for (size_t i = 0; i < section->row_count; i++)
        orr_suggest_api_name(&suggestion, section->rows[i].field.name);
    return ORR_FAIL_SUGGESTING(&suggestion, err, ORR_ERROR_NOT_FOUND, "%s has no property '%.80s'",
                               section->script, target->name.field);
}

/* Whether a script has it in quotes, and so may declare it once it runs on. */
static bool may_be_declared(OrrAssets *assets, const char *name) {
    for (OrrAssetCursor at = {0}; orr_assets_next(assets, &at);)
        if (at.asset->is_script && strstr((const char *)at.asset->bytes.data, "Tweak") &&
            orr_has_quoted((const char *)at.asset->bytes.data, name))
            return true;
    return false;
}

/* A tweak or a uniform. */
static bool find_declared(Target *target, const OrrInspectorSection *section, OrrError *err) {
    OrrSuggestion suggestion = {.wrong = target->name.field};
    bool is_tweak = orr_is_tweak(target->subject, target->name);
    if (target->row ||
        (is_tweak &&
         (may_be_declared(target->engine->simulation->assets, suggestion.wrong) ||
          orr_scripts_moved_tweak(target->engine->simulation->scripts, suggestion.wrong).json)))
        return true;
    for (size_t i = 0; section && i < section->row_count; i++)
        orr_suggest_offer(&suggestion, section->rows[i].field.name);
    return ORR_FAIL_SUGGESTING(&suggestion, err, ORR_ERROR_NOT_FOUND, "%s '%.80s'",
                               is_tweak ? "no script declares a tweak"
                                        : "the entity has no shader with a uniform",
                               suggestion.wrong);
}

/* A level that chose a setting would cover an edit in the scene's file, so its own file gets it. */
static OrrSubject holder_of_setting(OrrEngine *engine, OrrSubject subject, OrrComponentId id,
                                    const char *name) {
    OrrScripts *scripts = engine->simulation->scripts;
    const OrrComponentType *type = engine->simulation->world->pools[id].type;
    const OrrField *field = orr_component_field(type, name, &(OrrError){0});
    if (!field || subject.entity.index || subject.template || subject.level.index)
        return subject;
    OrrEntity level =
        orr_scripts_level_that_chose(scripts, orr_setting_key(id, (size_t)(field - type->fields)));
    return level.index && orr_scripts_scene_file(scripts, level) ? (OrrSubject){.level = level}
                                                                 : subject;
}

/* Free its inspector model even after a failure. */
static bool find_target(OrrEngine *engine, OrrSubject subject, OrrFieldName name, Target *out,
                        OrrError *err) {
    const OrrWorld *world = engine->simulation->world;
    OrrComponentId id;
    if (orr_is_tweak(subject, name))
        subject = (OrrSubject){0};
    else if (orr_component_find(world, name.section, true, &id, err))
        subject = holder_of_setting(engine, orr_subject_within(engine, subject), id, name.field);
    *out = (Target){.engine = engine, .subject = subject, .name = name};
    if (!orr_inspect_subject(&out->inspected, engine, subject, err))
        return false;
    const OrrInspectorSection *section =
        orr_inspected_section(&out->inspected.inspected, name.section);
    out->row = orr_inspected_row(&out->inspected.inspected, name);
    out->field = out->row ? &out->row->field : NULL;
    if (section && section->script)
        return find_property(out, section, err);
    if (orr_is_tweak(subject, name) || orr_is_uniforms(name.section))
        return find_declared(out, section, err);
    if (orr_component_find(world, name.section, orr_subject_is_settings(subject), &id, err))
        return (out->field = orr_component_field(world->pools[id].type, name.field, err));
    if (err->code == ORR_ERROR_NOT_FOUND && !orr_subject_is_settings(subject))
        orr_error_prefix(err, "the entity has no script of that name");
    return false;
}

static bool end(Target *target, bool ok) {
    orr_inspected_free(&target->inspected);
    return ok;
}

static void run_as_defined(const Target *target) {
    if (!target->subject.template)
        orr_edits_run_as_defined(target->engine, target->subject, target->name);
}

static bool put_in_node(OrrChange *change, OrrFieldName name, bool is_script, json_t *value) {
    json_t *node = orr_change_node(change, &change->place);
    if (!node)
        return false;
    json_t *holder =
        orr_json_object_at(node, orr_subject_holder_key(change->place.subject, is_script));
    const char *key =
        is_script ? orr_place_script_key(&change->place, holder, name.section) : name.section;
    return json_object_set(orr_json_object_at(holder, key), name.field, value) == 0 ||
           orr_change_refuse_name(change);
}

static bool put_in_override(OrrChange *change, OrrFieldName name, bool is_script, json_t *value) {
    json_t *override = orr_change_override(change, &change->place);
    const char *key = is_script ? orr_script_key(override, name.section) : NULL;
    return override && (json_object_set(orr_json_object_at(override, key ? key : name.section),
                                        name.field, value) == 0 ||
                        orr_change_refuse_name(change));
}

static bool can_go_in_node(const OrrPlace *place, OrrFieldName name, bool is_script) {
    return place->subject.template ||
           (orr_place_has_node(place) &&
            (!is_script ||
             orr_layers_of_section(orr_place_layers(place), name.section, true).count));
}

/* A node's value is there for scripts to see as they set up; an override's has the last word. */
static bool put(OrrChange *change, const Target *target, json_t *value, bool must_override) {
    const OrrPlace *place = &change->place;
    bool in_node = can_go_in_node(place, target->name, target->is_script);
    must_override |= !in_node || (target->row && target->row->tier >= ORR_TIER_SCRIPT) ||
                     json_is_null(orr_section_of(orr_place_override(place, change->root, 0),
                                                 target->name.section, target->is_script));
    return (!in_node || put_in_node(change, target->name, target->is_script, value)) &&
           (!must_override || put_in_override(change, target->name, target->is_script, value));
}

bool orr_change_put_field(OrrChange *change, OrrFieldName name, json_t *value) {
    Target target;
    return end(&target, find_target(change->place.engine, change->place.subject, name, &target,
                                    change->err) &&
                            put(change, &target, value, false));
}

/* Files hold an entity's path as it is before overrides. One that a script makes is not there yet
 * when nodes are read. */
static bool put_entity(OrrChange *change, const Target *target, const char *path) {
    OrrPlace other = {0};
    OrrSubject subject = {0};
    bool ok =
        orr_edits_find(target->engine, path, &subject.entity, change->err) &&
        orr_place_find(target->engine, subject, &other, change->err) &&
        ((other.from.is_defined &&
          (change->place.from.scene.index ||
           orr_entity_is_alive(orr_place_base(&change->place), subject.entity))) ||
         ORR_FAIL(change->err, ORR_ERROR_VALUE, "'%.200s' was made while the scene ran", path));
    if (ok) {
        json_t *value = orr_change_reference(change, subject.entity);
        ok = orr_place_has_node(&other)
                 ? put(change, target, value, false)
                 : put_in_override(change, target->name, target->is_script, value);
        json_decref(value);
    }
    orr_place_free(&other);
    return ok;
}

static bool commit_field(OrrChange *change, const Target *target, const char *verb) {
    const char *name = target->inspected.inspected.name;
    change->field = target->subject.template ? NULL : &target->name;
    return orr_change_commit(change, "%s %s%s%s.%s", verb, name, name[0] ? " " : "",
                             target->name.section, target->name.field);
}

static bool define(const Target *target, json_t *value, bool is_second_try, OrrError *err) {
    OrrChange change;
    bool is_entity = target->field && target->field->type == ORR_TYPE_ENTITY &&
                     json_is_string(value) && !target->subject.template;
    bool ok = orr_change_begin(&change, target->engine, target->subject, err) &&
              (is_entity ? put_entity(&change, target, json_string_value(value))
                         : put(&change, target, value, is_second_try));
    change.goes_with_previous = is_second_try;
    return orr_change_end(&change, ok && commit_field(&change, target, "set"));
}

/* The set-up may write the very value that the files gave, which only an edit brings to light. */
static bool define_for_good(const Target *target, json_t *value, OrrError *err) {
    Target after;
    if (!define(target, value, false, err))
        return false;
    bool is_beaten = find_target(target->engine, target->subject, target->name, &after, err) &&
                     after.row && after.row->tier == ORR_TIER_SCRIPT;
    if (!end(&after, !is_beaten || define(&after, value, true, err)))
        return false;
    if (!orr_inspected_section(&target->inspected.inspected, target->name.section))
        *orr_map_at(&target->engine->edits->implied,
                    orr_section_key(target->subject, target->name.section)) = true;
    run_as_defined(target);
    return true;
}

static uint64_t hash_of(const Target *target) {
    return orr_hash_string(
        orr_hash_string(orr_entity_bits(target->subject.entity), target->name.section),
        target->name.field);
}

/* As JSON, which the caller frees. NULL is the running value. */
static char *text_of(const Target *target, const OrrValue *value) {
    const OrrInspectorRow *row = target->row;
    return orr_json_to_text(row ? orr_row_to_json(row, value ? value : &row->value) : NULL);
}

/* Remembers the running value, unless a preview has already changed it. */
static void note_value_before(const Target *target) {
    OrrEdits *edits = orr_edits_of(target->engine);
    if (edits->previewed && edits->previewed_of == hash_of(target))
        return;
    free(edits->previewed);
    edits->previewed = text_of(target, NULL);
    edits->previewed_of = hash_of(target);
}

/* Once the field is as it was, scripts may move it on, so the note would go stale. */
static void forget_if_unchanged(const Target *target, const OrrValue *now) {
    OrrEdits *edits = target->engine->edits;
    char *text = text_of(target, now);
    if (strcmp(text, edits->previewed) == 0) {
        free(edits->previewed);
        edits->previewed = NULL;
    }
    free(text);
}

static bool set_running_only(const Target *target, json_t *value, OrrError *err) {
    OrrEngine *engine = target->engine;
    OrrText label = {0};
    note_value_before(target);
    if (!orr_edits_set_running(engine, target->subject.entity, target->name, value, err)) {
        forget_if_unchanged(target, NULL);
        return false;
    }
    orr_log(&engine->simulation->log, ORR_LOG_WARNING,
            "orrery: warning: no file defines that entity, so the edit cannot be saved");
    orr_text_printf(&label, "set %s.%s", target->name.section, target->name.field);
    orr_edits_record(engine, (OrrEditStep){.label = label.data,
                                           .before.text = engine->edits->previewed,
                                           .after.text = orr_json_to_text(json_incref(value)),
                                           .entity = target->subject.entity,
                                           .section = orr_strdup(target->name.section),
                                           .field = orr_strdup(target->name.field)});
    engine->edits->previewed = NULL;
    return true;
}

static bool check(const Target *target, json_t *value, OrrError *err) {
    OrrValue read;
    bool ok = value || ORR_FAIL(err, ORR_ERROR_VALUE, "a file cannot hold that value");
    /* A property that is shown as what it holds may yet take anything, so its script decides. */
    if (ok && target->field && !(target->is_script && target->row->is_untyped))
        ok = target->row ? orr_row_from_json(target->row, value, &read, err)
                         : orr_value_from_json(target->field, value, &read, err);
    if (!ok)
        orr_error_prefix(err, "%s.%s", target->name.section, target->name.field);
    return ok;
}

/* This and the next take the reference. */
static bool move_tweak(const Target *target, json_t *value, bool is_preview, OrrError *err) {
    char *before = text_of(target, NULL);
    bool ok = check(target, value, err) &&
              orr_tweak_move(target->engine, target->name.field, before, value, is_preview, err);
    json_decref(value);
    free(before);
    return ok;
}

static bool set(const Target *target, json_t *value, OrrError *err) {
    if (orr_is_tweak(target->subject, target->name))
        return move_tweak(target, value, false, err);
    bool ok = check(target, value, err) &&
              (target->inspected.inspected.is_defined ? define_for_good(target, value, err)
                                                      : set_running_only(target, value, err));
    json_decref(value);
    return ok;
}

static json_t *to_json(const Target *target, const OrrValue *value) {
    if (target->row)
        return orr_row_to_json(target->row, value);
    return target->field ? orr_value_to_json(target->field, value) : NULL;
}

bool orr_edit_set(OrrEngine *engine, OrrSubject subject, OrrFieldName name, const OrrValue *value,
                  OrrError *err) {
    Target target;
    return end(&target, find_target(engine, subject, name, &target, err) &&
                            set(&target, to_json(&target, value), err));
}

bool orr_edit_set_json(OrrEngine *engine, OrrSubject subject, OrrFieldName name, const char *json,
                       OrrError *err) {
    Target target;
    json_error_t fault;
    if (!find_target(engine, subject, name, &target, err))
        return end(&target, false);
    json_t *value = json_loads(json, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &fault);
    return end(&target, value ? set(&target, value, err)
                              : ORR_FAIL(err, ORR_ERROR_FORMAT,
                                         "the value is not JSON (%s); write it as 0.5, true, "
                                         "[1, 2, 3] or \"text\"",
                                         fault.text));
}

bool orr_edit_preview(OrrEngine *engine, OrrSubject subject, OrrFieldName name,
                      const OrrValue *value, OrrError *err) {
    orr_edits_attach(engine);
    Target target;
    if (subject.template)
        return true;
    if (!find_target(engine, subject, name, &target, err))
        return end(&target, false);
    json_t *json = to_json(&target, value);
    if (orr_is_tweak(subject, name))
        return end(&target, move_tweak(&target, json, true, err));
    if (!target.inspected.inspected.is_defined)
        note_value_before(&target);
    bool ok = check(&target, json, err) &&
              orr_edits_preview_running(engine, target.subject.entity, target.name, json, err);
    if (!target.inspected.inspected.is_defined)
        forget_if_unchanged(&target, ok ? value : NULL);
    json_decref(json);
    return end(&target, ok);
}

bool orr_edit_override(OrrEngine *engine, OrrSubject subject, OrrFieldName name, OrrError *err) {
    Target target;
    return end(
        &target,
        find_target(engine, subject, name, &target, err) &&
            set(&target,
                target.row ? json_loads(target.row->definition, JSON_DECODE_ANY, NULL) : NULL,
                err));
}

/* A component that came only for the sake of a field goes with the last of its fields. */
bool orr_change_take_out(OrrChange *change, OrrFieldName name, bool is_script) {
    const OrrPlace *place = &change->place;
    bool is_implied = orr_map_get(&orr_edits_of(place->engine)->implied,
                                  orr_section_key(place->subject, name.section));
    bool was_there = false;
    json_t *holder;
    for (size_t i = 0; (holder = orr_place_override(place, change->root, i)); i++) {
        const char *key = is_script ? orr_script_key(holder, name.section) : name.section;
        if (!key || json_object_del(json_object_get(holder, key), name.field) != 0)
            continue;
        was_there = true;
        if (is_script ? !orr_ends_with(key, ".lua")
                      : is_implied || orr_place_has_in_base(place, key))
            orr_json_drop_if_empty(holder, key);
    }
    json_t *node = orr_place_has_node(place) ? orr_change_node(change, place) : NULL;
    holder = json_object_get(node, orr_subject_holder_key(place->subject, is_script));
    const char *key = is_script ? orr_script_key(holder, name.section) : name.section;
    if (!key || json_object_del(json_object_get(holder, key), name.field) != 0)
        return was_there;
    if (is_implied || orr_place_inherits(place, name.section, is_script))
        orr_json_drop_if_empty(holder, key);
    orr_json_drop_if_empty(node, orr_subject_holder_key(place->subject, is_script));
    return true;
}

bool orr_edit_unset(OrrEngine *engine, OrrSubject subject, OrrFieldName name, OrrError *err) {
    Target target;
    OrrChange change;
    if (!find_target(engine, subject, name, &target, err))
        return end(&target, false);
    if (orr_is_tweak(subject, name))
        return end(&target, orr_tweak_unset(engine, name.field, err));
    bool ok = orr_change_begin(&change, engine, target.subject, err) &&
              (!orr_change_take_out(&change, target.name, target.is_script) ||
               commit_field(&change, &target, "unset"));
    if (orr_change_end(&change, ok))
        run_as_defined(&target);
    return end(&target, ok);
}
