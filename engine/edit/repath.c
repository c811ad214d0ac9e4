/* Keeps the paths in a scene file, of overrides and of fields that name entities, leading where
 * they did while a change renames, moves or removes entities. */
#include "edit/state.h"

#include <string.h>

typedef struct Repathing {
    OrrPaths before, after;
    json_t *mended;
    OrrText text;
} Repathing;

static bool is_whole(OrrPaths *paths, const char *path, OrrEntity entity, OrrText *text) {
    orr_text_clear(text);
    orr_paths_write(paths, entity, text);
    return strcmp(path, text->data) == 0;
}

/* A path that no longer starts at the top level works only until another entity fits it. */
static bool is_made_partial(Repathing *job, const char *path, OrrEntity entity) {
    return job->before.world != job->after.world &&
           orr_entity_is_alive(job->before.world, entity) &&
           is_whole(&job->before, path, entity, &job->text) &&
           !is_whole(&job->after, path, entity, &job->text);
}

/* The path that will lead to the entity; NULL if that will be gone. */
static const char *repath(Repathing *job, const char *path, OrrEntity entity) {
    if (!entity.index)
        return path;
    if (!orr_entity_is_alive(job->after.world, entity))
        return NULL;
    bool works = orr_entity_equal(orr_paths_find(&job->after, path), entity);
    if (works && (job->mended || !(strchr(path, '@') || is_made_partial(job, path, entity))))
        return path;
    orr_text_clear(&job->text);
    orr_paths_write(&job->after, entity, &job->text);
    return works && !orr_paths_differ(path, job->text.data) ? path : job->text.data;
}

static void repath_references(const OrrChange *change, Repathing *job) {
    ORR_JSON_EACH_ITEM(change->references, i, reference) {
        const char *old = json_string_value(reference);
        const char *path = old ? repath(job, old, orr_paths_find(&job->before, old)) : NULL;
        if (path && path != old)
            json_string_set(reference, path);
    }
}

/* What was moved under an entity goes when that does. */
static void follow_parent(Repathing *job, json_t *override) {
    const char *parent = json_string_value(json_object_get(override, "parent"));
    if (parent && !repath(job, parent, orr_paths_find(&job->before, parent))) {
        json_object_del(override, "parent");
        json_object_set(override, "removed", json_true());
    }
}

static void repath_overrides(const OrrChange *change, Repathing *job) {
    json_t *had = json_object_get(change->place.document->json.root, "overrides");
    json_t *kept = json_object_get(change->root, "overrides"), *old = json_copy(kept);
    size_t count, i = 0;
    const OrrOverrideTarget *targets = orr_place_targets(&change->place, &count);
    json_object_clear(kept);
    ORR_JSON_EACH_MEMBER(old, key, override) {
        follow_parent(job, override);
        const char *path =
            repath(job, key, i < count ? targets[i].entity : orr_paths_find(&job->before, key));
        if (path && (json_object_size(override) || json_equal(override, json_object_get(had, key))))
            orr_json_add_merging(kept, path, override);
        if (path && strcmp(path, key) != 0)
            json_object_set_new(job->mended, key, json_string(path));
        i++;
    }
    if (!json_equal(kept, had))
        orr_json_drop_if_empty(change->root, "overrides");
    json_decref(old);
}

void orr_change_keep_paths_true(const OrrChange *change, json_t *mended) {
    const OrrPlace *place = &change->place;
    Repathing job = {orr_edits_paths(place->engine, orr_place_base(place), place->from.scene),
                     orr_edits_paths(place->engine,
                                     change->future ? change->future : orr_place_base(place),
                                     place->from.scene),
                     .mended = mended};
    repath_overrides(change, &job);
    repath_references(change, &job);
    orr_scripts_paths_free(&job.before);
    orr_scripts_paths_free(&job.after);
    orr_text_free(&job.text);
}
