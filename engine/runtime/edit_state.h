/* Private to the edit_*.c files of runtime/, which between them are runtime/edits.h. */
#pragma once
#include "runtime/edits.h"
#include "script/origins.h"

/* A file that has a draft. */
typedef struct OrrEditedFile {
    char *path, *name;
    char *saved;      /* What the disk held when it was last read or written; "" if nothing. */
    char *saved_tidy; /* The same as a save would write it. */
    uint64_t saved_hash;
    uint64_t seen; /* A hash of what the disk held when it was last looked at. */
    bool has_comments, has_changed, has_conflict;
} OrrEditedFile;

/* A change to a file or, with no `path`, to the running value of a field, as JSON. */
typedef struct OrrEditStep {
    char *label, *path, *before, *after;
    bool goes_with_previous;
    OrrEntity entity;
    char *section, *field; /* NULL unless it is an edit of one field of the scene. */
    bool is_held;          /* The field had the value `after` as the reload under way began. */
    size_t size;           /* Of `before` and `after`. */
} OrrEditStep;

/* A sheet with all that it points to. Zeroed is empty. */
typedef struct OrrOwnedSheet {
    OrrSheet sheet;
    ORR_ARRAY(OrrSheetSection) sections;
    ORR_ARRAY(OrrSheetRow) rows;
    ORR_ARRAY(void *) blocks;
} OrrOwnedSheet;

typedef struct OrrEdits {
    ORR_ARRAY(OrrEditedFile) files;
    ORR_ARRAY(OrrEditStep) steps;
    size_t steps_done;
    bool is_abandoned;
    char *previewed;       /* The running value before the previews under way, as JSON, */
    uint64_t previewed_of; /* and a hash of whose it is. */
    OrrMap implied;        /* By orr_section_key: setting one of its fields added the component. */
    OrrOwnedSheet shown;

    OrrSimulation *bench; /* Reads templates and their scripts, so that the scene need not. */
    ORR_ARRAY(char *) template_paths;
    ORR_ARRAY(OrrTemplateOutline) outlines;
    bool are_outlines_current;
} OrrEdits;

OrrEdits *orr_edits_of(OrrEngine *engine); /* Made at first need. */

/* edit_files.c */

/* Makes the text the file's draft, and takes that into the scene. */
bool orr_edits_put(OrrEngine *engine, const char *path, const char *text, OrrError *err);
/* The file's draft, or else the text that the scene or the bench has. It lasts until an edit. */
const char *orr_edits_text(OrrEngine *engine, const char *path, OrrError *err);
/* The text that the merge gives, which the caller frees. */
char *orr_edits_merge(OrrEngine *engine, const char *path, const char *const base_ours_theirs[3],
                      bool *has_conflict, OrrError *err);
/* Writes JSON as a save does, with its format. The caller frees the text. */
char *orr_edits_tidy(const OrrEngine *engine, json_t *root);

/* edit_history.c */

/* Takes the step's texts, and drops whatever could have been redone. */
void orr_edits_record(OrrEngine *engine, OrrEditStep step);
/* An edit to a running value stands as an override would. These come before and after a reload. */
void orr_edits_hold_running(OrrEngine *engine);
void orr_edits_restore_running(OrrEngine *engine);
/* Of overrides that find no entity. Count before an edit, and warn when all its steps are done. */
size_t orr_edits_count_lost(const OrrEngine *engine);
void orr_edits_warn_of_lost(const OrrEngine *engine, size_t lost_before);
void orr_edit_step_free(OrrEditStep *step);
void orr_edits_free_steps(OrrEdits *edits, size_t first);

/* edit_templates.c */

/* Whatever has been read on the bench is out of date. */
void orr_edits_clear_bench(OrrEdits *edits);
void orr_edits_free_templates(OrrEdits *edits);
OrrSimulation *orr_edits_bench(OrrEngine *engine, OrrError *err);
/* `out` is as for orr_plan_make, and lasts until the bench is cleared. */
bool orr_edits_plan(OrrEngine *engine, const char *path, OrrPlan *out, OrrError *err);

/* edit_place.c */

/* A subject, found. */
typedef struct OrrPlace {
    OrrEngine *engine;
    OrrSubject subject;
    OrrProvenance from;    /* Settings have the scene file's root as their one layer. */
    OrrDocument *document; /* The one that edits to it go to; NULL if it is not defined. */
    OrrPlan plan;          /* Of its template. */
} OrrPlace;

/* Free it even after a failure. */
bool orr_place_find(OrrEngine *engine, OrrSubject subject, OrrPlace *out, OrrError *err);
void orr_place_free(OrrPlace *place);
OrrLayers orr_place_layers(const OrrPlace *place);
/* Whether a node of its document describes it; and whether it is there only because of that. */
bool orr_place_has_node(const OrrPlace *place);
bool orr_place_is_owned(const OrrPlace *place);
/* The nth override, from the last, that `root` has for the entity; or NULL. */
json_t *orr_place_override(const OrrPlace *place, json_t *root, size_t nth);
OrrScripts *orr_place_scripts(const OrrPlace *place);
const char *orr_place_name(const OrrPlace *place);
const char *orr_place_label(const OrrPlace *place);
OrrSubject orr_place_parent(const OrrPlace *place);

/* The caller frees it. */
char *orr_edits_path_in(OrrEngine *engine, const OrrWorld *world, OrrEntity entity);
OrrEntity orr_edits_find_in(OrrEngine *engine, const OrrWorld *world, const char *path);

/* edit_change.c */

/* An edit under way: a copy of a subject's document, to be changed and then committed. */
typedef struct OrrChange {
    OrrPlace place;
    json_t *root;
    OrrNodeList nodes;       /* As they were numbered at the start. */
    json_t *references;      /* A list of the strings in `root` that are paths of entities. */
    OrrWorld *future;        /* The base world as the change will leave it, or NULL if as it is. */
    bool goes_with_previous; /* For undo. */
    const OrrFieldName *field; /* The one of the scene's that it sets or unsets, or NULL. */
    struct OrrChange *sequel;  /* A change to the scene file that is committed after it, or NULL. */
    OrrError *err;
} OrrChange;

/* It fails for a subject that is not defined. End it even then. */
bool orr_change_begin(OrrChange *change, OrrEngine *engine, OrrSubject subject, OrrError *err);
/* The node of any place in the same document, or NULL if there can be none. One is made for a
 * template's inherited part. */
json_t *orr_change_node(OrrChange *change, const OrrPlace *place);
/* Likewise its override, made if there is none. */
json_t *orr_change_override(OrrChange *change, const OrrPlace *place);
/* The change's copy of a layer of its document. */
json_t *orr_change_layer(const OrrChange *change, const OrrLayer *layer);
/* For when jansson has refused a key or a string. It is false. */
bool orr_change_refuse_name(const OrrChange *change);
/* A new string: the entity's path, kept true through the change. NULL is an error. */
json_t *orr_change_reference(OrrChange *change, OrrEntity entity);
/* The scene as it is before overrides apply, which is what paths in its file lead through. */
OrrWorld *orr_change_base(const OrrChange *change);
/* Makes `future`, unless there is one, for the caller to rename, move or destroy in. */
bool orr_change_foresee(OrrChange *change);
/* The change is spent afterwards: its place points to what may be gone. */
bool orr_change_commit(OrrChange *change, const char *format, ...) ORR_PRINTF(2, 3);
bool orr_change_end(OrrChange *change, bool ok); /* Returns `ok`. */

OrrWorld *orr_edits_make_world(const OrrEngine *engine, OrrError *err); /* A blank one. */

/* edit_repath.c */

/* Rewrites the paths in a change to the scene file, to suit its `future`. Unless
 * `keeps_what_works`, a path whose script line has been edited is written afresh too. */
void orr_change_keep_paths_true(const OrrChange *change, bool keeps_what_works);

/* edit_nodes.c */

typedef struct OrrNewName {
    char text[ORR_MAX_NAME + 1];
} OrrNewName;

/* In a scene, a name that no other entity has is the surest identity, for paths and for reloads. */
bool orr_place_is_name_taken(const OrrPlace *parent, const char *name);
/* "lamp", or else "lamp-2" and so on. `length` bytes of `wanted` count. */
OrrNewName orr_place_new_name(const OrrPlace *parent, const char *wanted, size_t length);
/* The node's child of that name, added if need be. It is NULL if `node` is. */
json_t *orr_node_child_at(json_t *node, const char *name);
/* Adds a node, whose reference it takes, as the parent's last child. */
bool orr_change_add_node(OrrChange *change, const OrrPlace *parent, json_t *node);
/* Begins a change to an entity or a part, as opposed to the settings or a whole template. */
bool orr_change_begin_entity(OrrChange *change, OrrEngine *engine, OrrSubject subject,
                             OrrError *err);
/* Finds a place that must be in the change's document. Free it even after a failure. */
bool orr_change_find_parent(const OrrChange *change, OrrSubject parent, OrrPlace *out);
/* Takes a node out of its list, and returns a reference to it. */
json_t *orr_change_take_node(OrrChange *change, json_t *node);

/* edit_follow.c */

/* Commits a change that gives a template's part that parent and name, together with whatever keeps
 * the scene file's words about the part's instances true. */
bool orr_change_commit_part(OrrChange *change, const char *verb, uint32_t parent, const char *name);

/* edit_describe.c */

/* A new node that makes the entity and its descendants as they are defined. */
json_t *orr_place_describe(const OrrPlace *place, OrrError *err);

/* edit_sections.c */

bool orr_subject_is_settings(OrrSubject subject);
uint64_t orr_section_key(OrrSubject subject, const char *section);
/* The key under which a node holds its sections of that kind. */
const char *orr_subject_holder_key(OrrSubject subject, bool is_script);
/* The key for a script in a node: the one that it has, or else the one that brings the script. */
const char *orr_place_script_key(const OrrPlace *place, json_t *scripts, const char *name);
/* Whether the subject would have the section even if its own node did not name it. */
bool orr_place_inherits(const OrrPlace *place, const char *section, bool is_script);
/* Whether the entity has the component before any override applies. */
bool orr_place_has_in_base(const OrrPlace *place, const char *component);

/* edit_fields.c */

/* Puts a value where it will decide the field of a component. */
bool orr_change_put_field(OrrChange *change, OrrFieldName name, json_t *value);

/* edit_running.c */

/* The running value may have strayed from a definition that an edit has left as it was. */
void orr_edits_run_as_defined(OrrEngine *engine, OrrEntity entity, OrrFieldName name);
/* A `value` of NULL is the definition. */
bool orr_edits_set_running(OrrEngine *engine, OrrEntity entity, OrrFieldName name, json_t *value,
                           OrrError *err);
/* Sets it in a way that the timeline can replay, so that no snapshot is forced. */
bool orr_edits_preview_running(OrrEngine *engine, OrrEntity entity, OrrFieldName name,
                               json_t *value, OrrError *err);

/* edit_sheet.c */

void orr_sheet_fill(OrrOwnedSheet *out, const OrrPlace *place);
void orr_sheet_free(OrrOwnedSheet *sheet);
const OrrSheetSection *orr_sheet_section(const OrrSheet *sheet, const char *name);
const OrrSheetRow *orr_sheet_row(const OrrSheet *sheet, OrrFieldName name);
/* On one line. The caller frees it. It takes the reference. */
char *orr_json_to_text(json_t *value);
