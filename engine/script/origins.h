/* Where the entities of a scene that can be reloaded came from, and what their scripts declare:
 * what an editor needs to know. No script may be running.
 *
 * A `scene` is ORR_ROOT for the main one, or else the root of a level that was loaded from files.
 */
#pragma once
#include "scene/document/paths.h"
#include "scene/document/plan.h"
#include "script/scripts.h"

enum { ORR_KEPT_LAYERS = 32, ORR_KEPT_CALLS = 4 };

typedef struct OrrProvenance {
    bool is_defined; /* The set-up of `scene` made it. */
    OrrEntity scene;
    bool is_self_made; /* An entity's script made it, or it is a node of a document's model. */
    const char *file;  /* The script whose line made it, or NULL. */
    uint32_t line;
    struct {
        OrrAssetId file;
        uint32_t line;
    } calls[ORR_KEPT_CALLS]; /* That line, and those that led to it. The rest have no file. */
    size_t layer_count;
    OrrLayer layers[ORR_KEPT_LAYERS]; /* The last so many. Their `root` is not kept. */
} OrrProvenance;

void orr_scripts_provenance(OrrScripts *scripts, OrrEntity entity, OrrProvenance *out);

/* The first living entity that a set-up made from a template's root, or none. */
OrrEntity orr_scripts_find_instance(OrrScripts *scripts, OrrAssetId template);

/* Gives each scene in turn, the main one first. `*cursor` starts at 0. */
bool orr_scripts_next_scene(const OrrScripts *scripts, size_t *cursor, OrrEntity *out);

/* The world as the last set-up or reload defined it; NULL if it cannot be reloaded. That of a level
 * has nothing else, and lasts until another level's is asked for. */
OrrWorld *orr_scripts_defined_world(OrrScripts *scripts, OrrEntity scene);
/* The same before any override applied. Overrides' paths are of this. */
OrrWorld *orr_scripts_base_world(OrrScripts *scripts, OrrEntity scene);
OrrAssetId orr_scripts_scene_file(const OrrScripts *scripts,
                                  OrrEntity scene); /* 0 if it can have none. */

typedef struct OrrOverrideTarget {
    uint64_t key;     /* A hash of the override's path. */
    OrrEntity entity; /* None if it was not found. */
    uint32_t place;   /* A hash of its transform, before the override. */
    /* An editor may set these. The next reload keeps the entity, whatever the path; or only if
     * it is where it was, and namesakes have come or gone before it. */
    bool is_pinned, is_pinned_among_namesakes;
} OrrOverrideTarget;

/* One for each of the scene file's overrides, in order. */
OrrOverrideTarget *orr_scripts_targets(const OrrScripts *scripts, OrrEntity scene, size_t *count);

/* For any world whose entities have the handles that the set-up gave them. */
OrrPaths orr_scripts_paths(OrrScripts *scripts, const OrrWorld *world);
void orr_scripts_paths_free(OrrPaths *paths);

/* What it points to lasts until the visitor returns. A value that does not fit the field is nil. */
typedef struct OrrPropertyView {
    OrrField field; /* A choice is a string that has `choices`. */
    OrrValue fallback, defined, running;
} OrrPropertyView;

typedef struct OrrPropertyVisitor {
    void *user;
    void (*on_script)(void *user, OrrAssetId file, bool declares_properties); /* Or NULL. */
    void (*on_property)(void *user, const OrrPropertyView *property);
} OrrPropertyVisitor;

/* Visits each script of a running entity, and then its properties. It changes nothing. */
void orr_scripts_visit_instances(OrrScripts *scripts, OrrEntity entity,
                                 const OrrPropertyVisitor *visitor);
/* The same for a file, whose top level it runs if need be. Every value is the default. */
void orr_scripts_visit_file(OrrScripts *scripts, OrrAssetId file,
                            const OrrPropertyVisitor *visitor);

/* Sets a property of a running instance: to the value, or with NULL to its definition. */
bool orr_scripts_set_property(OrrScripts *scripts, OrrEntity entity, const char *script,
                              const char *property, json_t *value, OrrError *err);
