#include "edit/literal_search.h"
#include "core/hash.h"
#include "platform/interrupt.h"
#include "reflect/field.h"
#include "scene/digest.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* For one field. One that has its default may well be set by no line at all. */
enum { MOST_TRIALS = 48, MOST_TRIALS_FOR_DEFAULT = 12, FAR_AWAY = 100000 };

#define NO_LITERAL "no one literal in the scripts gives it"
#define SHARED_LITERAL "the literal that gives it gives other things too"

/* A value as literals could give it: some numbers, or else a text. */
typedef struct Parts {
    OrrType type;
    int count;
    double numbers[4];
    char text[ORR_PATH_MAX]; /* Of a colour, "#rrggbb". */
} Parts;

static Parts parts_of(const OrrField *field, const OrrValue *value, int axis_count) {
    Parts parts = {.type = value->type, .count = 1};
    if (value->type == ORR_TYPE_STRING || value->type == ORR_TYPE_ENUM) {
        snprintf(parts.text, sizeof parts.text, "%s",
                 field->choices ? field->choices->values[value->choice].name : value->string.text);
        parts.count = 0;
    } else if (value->type == ORR_TYPE_BOOL || value->type == ORR_TYPE_INT ||
               value->type == ORR_TYPE_DOUBLE) {
        parts.numbers[0] = value->type == ORR_TYPE_BOOL  ? value->boolean
                           : value->type == ORR_TYPE_INT ? (double)value->integer
                                                         : value->f64;
    } else if (value->type != ORR_TYPE_FLOAT) {
        parts.count = value->type == ORR_TYPE_VEC3    ? 3
                      : value->type == ORR_TYPE_COLOR ? 4
                      : value->type == ORR_TYPE_QUAT  ? axis_count
                                                      : 0;
    }
    bool has_floats = value->type == ORR_TYPE_FLOAT || parts.count > 1;
    for (int i = 0; has_floats && i < parts.count; i++)
        parts.numbers[i] = value->vec[i];
    for (int i = 0; value->type == ORR_TYPE_COLOR && i < (value->vec[3] < 1 ? 4 : 3); i++)
        snprintf(parts.text + strlen(parts.text), 4, "%s%02x", i ? "" : "#",
                 (unsigned char)lroundf(ORR_CLAMP(value->vec[i], 0, 1) * 255));
    return parts;
}

typedef struct Search {
    OrrEngine *engine;
    OrrWish *wish;
    OrrPatches *patches;
    OrrProvenance from;
    bool is_script, is_angle;
    OrrTier tier;
    Parts goal, now;
} Search;

/* Reads the field's definition or, of a live edit, its running value. */
static bool read_parts(Search *search, Parts *out) {
    OrrFieldName name = {search->wish->section, search->wish->field};
    OrrOwnedInspectorModel owned = {0};
    OrrPlace place;
    OrrValue value;
    if (orr_place_find(search->engine, search->wish->subject, &place, &(OrrError){0}))
        orr_inspected_fill(&owned, &place);
    const OrrInspectorRow *row = orr_inspected_row(&owned.inspected, name);
    json_t *json = !row                        ? NULL
                   : search->wish->live_before ? orr_row_to_json(row, &row->value)
                                               : json_loads(row->definition, JSON_DECODE_ANY, NULL);
    bool ok = json && orr_row_from_json(row, json, &value, &(OrrError){0});
    if (ok) {
        *out = parts_of(&row->field, &value, row->is_uniform ? row->axis_count : 4);
        search->from = place.from;
        search->is_script = orr_inspected_section(&owned.inspected, name.section)->script;
        search->is_angle = row->field.flags & ORR_FIELD_ROTATION;
        search->tier = row->tier;
    }
    json_decref(json);
    orr_inspected_free(&owned);
    orr_place_free(&place);
    return ok;
}

static bool is_near(const Search *search, double a, double b) {
    return search->is_angle ? fabs(remainder(a - b, 360)) < 0.01 : fabs(a - b) <= 2e-7 * fabs(b);
}

/* A bit for each part that is as wished. A colour that is written as text has only 8 bits. */
static unsigned find_met(const Search *search, const Parts *parts) {
    const Parts *goal = &search->goal;
    unsigned met = 0;
    for (int i = 0; i < goal->count; i++)
        met |= (unsigned)is_near(search, parts->numbers[i], goal->numbers[i]) << i;
    bool is_all = goal->text[0] || !goal->count
                      ? parts->type == goal->type && strcmp(parts->text, goal->text) == 0
                      : met + 1 == 1U << goal->count;
    return is_all ? ~0U : met;
}

/* Literals to try: so many in a row for as many parts, from the first; or else one alone. */
typedef struct Candidate {
    size_t script, literal;
    int count, part;
    long distance;
} Candidate;

typedef ORR_ARRAY(Candidate) Candidates;

/* From the lines that made the entity. What sets it up mostly comes after. */
static long distance_of(const Search *search, OrrAssetId file, uint32_t line) {
    long least = FAR_AWAY;
    for (size_t i = 0; i < ORR_KEPT_CALLS; i++) {
        long gap = (long)line - (long)search->from.calls[i].line;
        if (search->from.calls[i].file == file)
            least = ORR_MIN(least, gap < 0 ? -3 * gap : gap);
    }
    return least;
}

static bool gives_text(const Search *search, const OrrPatchedScript *script,
                       const OrrSourceLiteral *literal) {
    const char *text = (const char *)script->source->bytes.data + literal->start,
               *now = search->now.text;
    if (search->now.type == ORR_TYPE_COLOR)
        return literal->length >= 7 && orr_compare_any_case(text, now, 7) == 0;
    return literal->length && literal->length <= strlen(now) &&
           memcmp(text, now + strlen(now) - literal->length, literal->length) == 0;
}

static bool gives_part(const Search *search, const OrrSourceLiteral *literal, int part) {
    return literal->kind ==
               (search->now.type == ORR_TYPE_BOOL ? ORR_LITERAL_BOOLEAN : ORR_LITERAL_NUMBER) &&
           is_near(search, literal->number, search->now.numbers[part]);
}

static int compare_candidates(const void *a, const void *b) {
    const Candidate *x = a, *y = b;
    if ((x->count > 1) != (y->count > 1) || x->distance != y->distance)
        return (x->count > 1) != (y->count > 1) ? y->count - x->count
               : x->distance < y->distance      ? -1
                                                : 1;
    return x->script != y->script ? (x->script < y->script ? -1 : 1)
                                  : (x->literal > y->literal) - (x->literal < y->literal);
}

/* The likeliest first, for the first part that is not as wished. */
static Candidates list_candidates(const Search *search) {
    const Parts *now = &search->now;
    int part = __builtin_ctz(~find_met(search, now));
    Candidates list = {0};
    for (size_t s = 0; s < search->patches->scripts.count; s++) {
        const OrrPatchedScript *script = &search->patches->scripts.items[s];
        for (size_t i = 0; i < script->literals.count; i++) {
            const OrrSourceLiteral *at = &script->literals.items[i];
            long distance = distance_of(search, script->file, at->line);
            int run = 0;
            if (orr_patches_find(search->patches, s, i))
                continue;
            while (run < now->count && i + (size_t)run < script->literals.count &&
                   (!run || at[run].is_next) && gives_part(search, at + run, run))
                run++;
            if (run > part && run >= ORR_CLAMP(now->count, 2, 3))
                ORR_PUSH(list, (Candidate){s, i, run, 0, distance});
            if (at->kind == ORR_LITERAL_STRING ? gives_text(search, script, at)
                                               : part < now->count && gives_part(search, at, part))
                ORR_PUSH(list, (Candidate){s, i, 1, part, distance});
        }
    }
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, compare_candidates);
    return list;
}

/* Gives a literal that part of the goal, unless it has it. */
static void patch(OrrPatches *patches, size_t script, size_t index, const Parts *goal, int part) {
    const OrrSourceLiteral *literal = &patches->scripts.items[script].literals.items[index];
    double number = goal->numbers[part];
    bool is_float = goal->type != ORR_TYPE_DOUBLE && goal->type != ORR_TYPE_INT;
    if (literal->kind == ORR_LITERAL_STRING)
        orr_patches_add_text(patches, script, index, goal->text);
    else if (literal->kind == ORR_LITERAL_BOOLEAN)
        orr_patches_add_text(patches, script, index, number != 0 ? "true" : "false");
    else if (goal->type == ORR_TYPE_COLOR && fabs(literal->number - number) > 1e-6)
        orr_patches_add_number(patches, script, index, round(number * 1e4) / 1e4, false);
    else if (goal->type != ORR_TYPE_COLOR &&
             (is_float ? (float)literal->number != (float)number : literal->number != number))
        orr_patches_add_number(patches, script, index, number, is_float);
}

/* If it brings the field nearer its goal, the scene and the patches are left with it. */
static bool try_candidate(Search *search, const Candidate *candidate, const OrrSavedState *before) {
    unsigned met = find_met(search, &search->now);
    size_t count = search->patches->list.count;
    Parts after;
    for (int i = 0; i < candidate->count; i++)
        if (!(met >> (candidate->part + i) & 1))
            patch(search->patches, candidate->script, candidate->literal + (size_t)i, &search->goal,
                  candidate->part + i);
    if (orr_patches_try(search->patches) && read_parts(search, &after)) {
        for (int i = 0; after.type == ORR_TYPE_COLOR && i < 4; i++) /* As it was rounded. */
            if (fabs(after.numbers[i] - search->goal.numbers[i]) < 1e-4)
                after.numbers[i] = search->goal.numbers[i];
        unsigned now_met = find_met(search, &after);
        if (now_met != met && (now_met & met) == met) {
            search->now = after;
            return true;
        }
    }
    orr_patches_cut(search->patches, count);
    orr_simulation_restore(search->engine->simulation, before);
    return false;
}

static bool reach_goal(Search *search) {
    int trials = search->tier == ORR_TIER_DEFAULT ? MOST_TRIALS_FOR_DEFAULT : MOST_TRIALS;
    for (bool has_gained = true; has_gained && ~find_met(search, &search->now);) {
        OrrSavedState before = orr_simulation_save(search->engine->simulation, NULL);
        Candidates candidates = list_candidates(search);
        has_gained = false;
        for (size_t i = 0;
             !has_gained && i < candidates.count && (int)i < trials && !orr_interrupt_is_pending();
             i++)
            has_gained = try_candidate(search, &candidates.items[i], &before);
        free(candidates.items);
        orr_saved_state_free(&before);
    }
    return !~find_met(search, &search->now);
}

static bool write_running(OrrEngine *engine, OrrEntity entity, OrrFieldName name,
                          const char *json) {
    json_t *value = json_loads(json, JSON_DECODE_ANY, NULL);
    bool ok = value && orr_edits_write_running(engine, entity, name, value, &(OrrError){0});
    json_decref(value);
    return ok;
}

/* So that the field shows what the scripts give it. */
static bool lift_edit(const Search *search) {
    OrrEngine *engine = search->engine;
    OrrDrafts *drafts = &engine->simulation->drafts;
    const OrrWish *wish = search->wish;
    OrrFieldName name = {wish->section, wish->field};
    OrrChange change;
    if (wish->live_before)
        return write_running(engine, wish->subject.entity, name, wish->live_before);
    if (!orr_change_begin(&change, engine, wish->subject, &(OrrError){0}))
        return orr_change_end(&change, false);
    orr_change_take_out(&change, name, search->is_script);
    char *path = orr_strdup(change.place.document->path),
         *text = orr_edits_tidy(engine, change.root, NULL);
    char *draft = orr_drafts_get(drafts, path) ? orr_strdup(orr_drafts_get(drafts, path)) : NULL;
    orr_change_end(&change, true);
    orr_drafts_set(drafts, path, text);
    bool ok = orr_engine_try_draft(engine, orr_assets_find_text(engine->simulation->assets, path));
    orr_drafts_set(drafts, path, draft);
    free(path);
    free(text);
    free(draft);
    return ok;
}

static void on_property(void *user, const OrrPropertyView *property) {
    uint64_t *hash = user;
    if (orr_type_size(property->running.type) || property->running.type == ORR_TYPE_STRING)
        *hash = orr_value_hash(*hash, &property->running);
}

static uint64_t hash_world(OrrWorld *world, OrrAssets *assets) {
    OrrDigest digest = orr_digest_begin(world, assets);
    return orr_digest_end(&digest);
}

/* Of every entity, as it runs and as it is defined. Variables are left out, since a literal may
 * well pass through one. */
static uint64_t hash_entities(OrrEngine *engine) {
    OrrSimulation *simulation = engine->simulation;
    uint64_t hash = orr_hash_mix(0, hash_world(simulation->world, simulation->assets));
    OrrEntity scene;
    ORR_EACH_SCENE(scene, engine) {
        hash = orr_hash_mix(hash, hash_world(orr_scripts_defined_world(simulation->scripts, scene),
                                             simulation->assets));
    }
    for (OrrEntity entity = ORR_ROOT; orr_world_next_entity(simulation->world, &entity);)
        if (orr_scripts_attached(simulation->scripts, entity, 0))
            orr_scripts_visit_instances(simulation->scripts, entity,
                                        &(OrrPropertyVisitor){&hash, .on_property = on_property});
    return hash;
}

/* With every edit in place, the patches must make no difference. */
static bool changes_nothing_else(const Search *search) {
    OrrEngine *engine = search->engine;
    uint64_t before = hash_entities(engine);
    orr_edits_hold_running(engine);
    if (!orr_patches_try(search->patches))
        return false;
    for (size_t i = 0; i < engine->edits->steps_done; i++) {
        const OrrEditStep *step = &engine->edits->steps.items[i];
        if (step->is_held && orr_step_is_live(step))
            write_running(engine, step->entity, (OrrFieldName){step->section, step->field},
                          step->after.text);
    }
    return hash_entities(engine) == before;
}

static const char *find_obstacle(Search *search, const OrrSavedState *before) {
    size_t count = search->patches->list.count;
    if (!read_parts(search, &search->goal) || !lift_edit(search) ||
        !read_parts(search, &search->now))
        return NO_LITERAL;
    if (search->tier > ORR_TIER_DEFAULT && search->tier < ORR_TIER_SCRIPT)
        return "a template or a scene file gives it, not a script";
    if (!reach_goal(search) || (search->patches->list.count == count &&
                                search->tier == ORR_TIER_DEFAULT && !search->is_script))
        return NO_LITERAL;
    for (size_t i = count; search->from.scene.index && i < search->patches->list.count; i++)
        if (orr_scripts_use_file(
                search->engine->simulation->scripts,
                search->patches->scripts.items[search->patches->list.items[i].script].file) ==
            ORR_USED_BY_ENTITY)
            return "the literal that gives it is in an entity script, which other levels may use";
    orr_simulation_restore(search->engine->simulation, before);
    return changes_nothing_else(search) ? NULL : SHARED_LITERAL;
}

void orr_wish_search(OrrWish *wish, OrrPatches *patches) {
    OrrSimulation *simulation = patches->engine->simulation;
    OrrSavedState before = orr_simulation_save(simulation, NULL);
    size_t count = patches->list.count;
    if ((wish->obstacle = find_obstacle(
             &(Search){.engine = patches->engine, .wish = wish, .patches = patches}, &before))) {
        orr_patches_cut(patches, count);
        orr_simulation_restore(simulation, &before);
    }
    orr_saved_state_free(&before);
}

/* Whether the literals that follow a tweak's name can hold the value. */
static bool can_hold(const OrrSourceLiteral *name, const Parts *value) {
    int count = (int)name->default_count;
    if (count && name[1].kind == ORR_LITERAL_STRING)
        return count == 1 && value->type == ORR_TYPE_COLOR;
    return count == value->count ||
           (count == 3 && value->type == ORR_TYPE_COLOR && value->numbers[3] == 1);
}

void orr_wish_find_tweak(OrrWish *wish, OrrPatches *patches) {
    Parts goal = parts_of(&(OrrField){0}, &wish->value, 0);
    size_t count = patches->list.count, length = strlen(wish->field);
    bool is_found = false, can = true;
    for (size_t s = 0; s < patches->scripts.count; s++) {
        const OrrPatchedScript *script = &patches->scripts.items[s];
        for (size_t i = 0; i < script->literals.count; i++) {
            const OrrSourceLiteral *name = &script->literals.items[i];
            if (!name->names_tweak || name->length != length ||
                memcmp(script->source->bytes.data + name->start, wish->field, length) != 0)
                continue;
            is_found = true;
            can &= can_hold(name, &goal);
            for (size_t part = 0; can && part < name->default_count; part++)
                patch(patches, s, i + 1 + part, &goal, (int)part);
        }
    }
    wish->obstacle = !is_found ? "its name is not a literal"
                     : can     ? NULL
                               : "its default is not a literal that can hold that";
    if (wish->obstacle)
        orr_patches_cut(patches, count);
}
