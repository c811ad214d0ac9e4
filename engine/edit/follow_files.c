/* Keeps files true to a template's part that is renamed or moved, with no running scene to go by. A
 * file's plan tells which nodes and paths are of that part. Of what the file's script spawns, only
 * the ends of paths can tell. */
#include "edit/state.h"

#include <stdlib.h>

typedef struct Mending {
    OrrChange *change;
    const OrrPlan *plan; /* The file's. */
    const OrrPartMove *move;
    OrrText old, new; /* The part's paths from its template's root, as in "/arm/bulb". */
    bool is_spawned;  /* The file's script names the template. */
} Mending;

static void write_path(const OrrPlan *plan, uint32_t part, OrrText *out) {
    if (!part)
        return;
    write_path(plan, plan->parts.items[part].parent, out);
    orr_text_printf(out, "/%s", plan->parts.items[part].name);
}

static bool is_moved(const Mending *job, uint32_t index) {
    return orr_layers_have_part(orr_plan_layers(job->plan, index), job->move->plan,
                                job->move->part);
}

/* The part of the file's plan for a part of the template, in the instance that `moved` is in. */
static uint32_t find_fellow(const Mending *job, uint32_t moved, uint32_t part) {
    const OrrPart *parts = job->move->plan->parts.items;
    if (part)
        return orr_plan_find_child(job->plan, find_fellow(job, moved, parts[part].parent),
                                   parts[part].name);
    for (uint32_t at = job->move->part; at; at = parts[at].parent)
        moved = job->plan->parts.items[moved].parent;
    return moved;
}

static bool mend_node(const Mending *job, uint32_t index) {
    const OrrPartMove *move = job->move;
    OrrChange *change = job->change;
    OrrLayers layers = orr_plan_layers(job->plan, index);
    if (layers.items[layers.count - 1].document != change->place.document)
        return true;
    json_t *node = orr_change_layer(change, &layers.items[layers.count - 1]);
    json_object_set_new(node, "name", json_string(move->name));
    if (move->parent == move->plan->parts.items[move->part].parent)
        return true;
    json_t *holder =
        orr_change_node_of_part(change, job->plan, find_fellow(job, index, move->parent));
    return holder && json_array_append_new(orr_json_list_at(holder, "children"),
                                           orr_change_take_node(change, node)) == 0;
}

/* Whether so much of a path may end at the part: a moved one of the plan fits it or, in a scene
 * whose script spawns the template, none does. */
static bool may_lead_to_part(const Mending *job, const char *path, size_t length) {
    bool fits_another = false;
    for (uint32_t at = 0; at < job->plan->parts.count; at++) {
        uint32_t part = at;
        const char *end = path + length;
        for (; part != ORR_NO_PART && end > path; part = job->plan->parts.items[part].parent) {
            const char *name = job->plan->parts.items[part].name,
                       *slash = orr_find_last_byte(path, '/', (size_t)(end - path));
            const char *step = slash ? slash + 1 : path;
            if (strlen(name) != (size_t)(end - step) || strncmp(name, step, strlen(name)) != 0)
                break;
            end = slash ? slash : path;
        }
        if (end == path && is_moved(job, at))
            return true;
        fits_another |= end == path;
    }
    return job->is_spawned && !fits_another;
}

/* False if the path has nothing to do with the part. One that begins within the template begins at
 * its root afterwards. */
static bool mend_path(const Mending *job, const char *path, OrrText *out) {
    const char *old = job->old.data;
    for (size_t end = 0; path[end];) {
        end += 1 + strcspn(path + end + 1, "/");
        size_t shared = ORR_MIN(end, job->old.length);
        const char *tail = old + job->old.length - shared;
        if (strncmp(path + end - shared, tail, shared) != 0 || (tail > old && tail[-1] != '/') ||
            !may_lead_to_part(job, path, end))
            continue;
        const char *new = job->new.data + (shared == end);
        if (shared == end && !memchr(path, '/', end))
            new = job->move->name;
        orr_text_printf(out, "%.*s%s%s", (int)(end - shared), path, new, path + end);
        return true;
    }
    return false;
}

static void mend_string(const Mending *job, json_t *string) {
    OrrText path = {0};
    if (json_is_string(string) && mend_path(job, json_string_value(string), &path))
        json_string_set(string, path.data);
    orr_text_free(&path);
}

typedef struct Properties {
    const Mending *job;
    json_t *values;
} Properties;

static void on_property(void *user, const OrrPropertyView *property) {
    const Properties *properties = user;
    if (property->field.type == ORR_TYPE_ENTITY)
        mend_string(properties->job, json_object_get(properties->values, property->field.name));
}

/* Of components, settings, scripts or an override. */
static void mend_sections(const Mending *job, json_t *sections) {
    OrrSimulation *scratch = job->change->place.engine->edits->scratch;
    ORR_JSON_EACH_MEMBER(sections, key, values) {
        OrrText script = {0};
        OrrComponentId id;
        OrrAssetId file;
        OrrError err;
        orr_text_printf(&script, "%s%s", key, orr_ends_with(key, ".lua") ? "" : ".lua");
        if (orr_component_find(scratch->world, key, false, &id, &err) ||
            orr_component_find(scratch->world, key, true, &id, &err)) {
            const OrrComponentType *type = scratch->world->pools[id].type;
            for (size_t i = 0; i < type->field_count; i++)
                if (type->fields[i].type == ORR_TYPE_ENTITY)
                    mend_string(job, json_object_get(values, type->fields[i].name));
        } else if (json_object_size(values) &&
                   orr_assets_load(scratch->assets, ORR_ASSET_TEXT,
                                   job->change->place.document->path, script.data, &file, &err)) {
            orr_scripts_visit_file(
                scratch->scripts, file,
                &(OrrPropertyVisitor){&(Properties){job, values}, .on_property = on_property});
        }
        orr_text_free(&script);
    }
}

static void mend_references(const Mending *job) {
    const OrrChange *change = job->change;
    json_t *overrides = json_object_get(change->root, "overrides"), *old = json_copy(overrides);
    mend_sections(job, json_object_get(change->root, "settings"));
    for (size_t i = change->tree.is_scene; i < change->tree.nodes.count; i++) {
        mend_sections(job, json_object_get(change->tree.nodes.items[i].json, "components"));
        mend_sections(job, json_object_get(change->tree.nodes.items[i].json, "scripts"));
    }
    json_object_clear(overrides);
    ORR_JSON_EACH_MEMBER(old, key, override) {
        OrrText path = {0};
        mend_sections(job, override);
        mend_string(job, json_object_get(override, "parent"));
        orr_json_add_merging(overrides, mend_path(job, key, &path) ? path.data : key, override);
        orr_text_free(&path);
    }
    json_decref(old);
}

static bool names_template(const OrrChange *change, const OrrPartMove *move) {
    const char *path = change->place.document->path;
    OrrLayers root = orr_plan_layers(move->plan, 0);
    OrrText script = {0};
    OrrBytes text = {0};
    char *stem = orr_strdup(orr_path_name(root.items[root.count - 1].document->path));
    stem[strcspn(stem, ".")] = '\0';
    orr_text_printf(&script, "%.*s.lua", (int)(strlen(path) - strlen(ORR_SCENE_SUFFIX)), path);
    bool does = orr_file_read(script.data, ORR_MAX_TEXT_FILE, &text, &(OrrError){0}) &&
                strstr((const char *)text.data, stem);
    orr_bytes_free(&text);
    orr_text_free(&script);
    free(stem);
    return does;
}

void orr_change_follow_references(OrrChange *change, const OrrPartMove *move) {
    Mending job = {change, &change->place.plan, move,
                   .is_spawned = change->place.document->is_scene && names_template(change, move)};
    write_path(move->plan, move->part, &job.old);
    write_path(move->plan, move->parent, &job.new);
    orr_text_printf(&job.new, "/%s", move->name);
    if (move->plan->parts.items[move->part].name[0])
        mend_references(&job);
    orr_text_free(&job.old);
    orr_text_free(&job.new);
}

bool orr_change_follow_part(OrrChange *change, const OrrPartMove *move) {
    Mending job = {change, &change->place.plan, .move = move};
    for (uint32_t at = 0; at < job.plan->parts.count; at++)
        if (is_moved(&job, at) && !mend_node(&job, at))
            return false;
    orr_change_follow_references(change, move);
    return true;
}

typedef struct Mention {
    const OrrSimulation *simulation;
    const char *name;
} Mention;

static void warn_of_mention(void *user, const char *path) {
    const Mention *mention = user;
    OrrBytes bytes;
    if (!orr_file_read(path, ORR_MAX_TEXT_FILE, &bytes, &(OrrError){0}))
        return;
    const char *text = (const char *)bytes.data;
    size_t length = strlen(mention->name);
    int line = 1;
    for (const char *at = text; *at; line += *at++ == '\n') {
        if (at > text && strchr("\"'/", at[-1]) && strncmp(at, mention->name, length) == 0 &&
            at[length] && strchr("\"'/", at[length])) {
            orr_log(&mention->simulation->log, ORR_LOG_WARNING,
                    "%s:%d: warning: if '%s' here is the part, change it too",
                    orr_roots_short_name(&mention->simulation->roots, path), line, mention->name);
            break;
        }
    }
    orr_bytes_free(&bytes);
}

void orr_edits_warn_of_scripts(OrrEngine *engine, const OrrPartMove *move) {
    Mention mention = {engine->simulation, move->plan->parts.items[move->part].name};
    if (mention.name[0] && strcmp(mention.name, move->name) != 0)
        orr_folder_search(engine->simulation->roots.scene.text, ".lua", warn_of_mention, &mention);
}
