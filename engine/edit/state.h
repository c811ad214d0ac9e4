/* Private to edit/, whose files between them are edit/edits.h. */
#pragma once
#include "asset/glsl.h"
#include "edit/edits.h"
#include "scene/document/tree.h"
#include "scene/document/uniforms.h"
#include "script/origins.h"

/* One version of a file. */
typedef struct OrrRevision {
    char *text; /* NULL: none. */
    OrrNodeIds ids;
} OrrRevision;

/* A file that has been edited in this run. */
typedef struct OrrEditedFile {
    char *path, *name;
    OrrRevision saved; /* What the disk held when it was last read or written; "" if nothing. */
    char *saved_tidy;  /* The same as a save would write it. */
    json_t *saved_overrides;
    uint64_t saved_hash;
    uint64_t seen;           /* A hash of what the disk held when it was last looked at. */
    OrrRevision draft;       /* What the scene reads in its place. */
    OrrRevision fork, clash; /* What `saved` was before the last conflict, and in it. */
    OrrAssetId asset;        /* The scene's, as the reload under way began; or 0. */
    bool is_unsaved, has_changed, has_conflict;
    bool needs_backup; /* A save would replace a change that was made on disk. */
    bool is_gone;      /* It was deleted, and the user knows. */
    char *rescue_path;
    OrrFileLock rescue_lock;
} OrrEditedFile;

/* A script that has been rewritten on disk, with all its bytes before and after. */
typedef struct OrrRewrite {
    char *path;
    OrrText before, after;
    uint64_t mark; /* The edits', once it had been recorded. */
} OrrRewrite;

/* A `rewrite`; a change to a file; or, with no `file`, a *live edit*: one to the running value of a
 * field, whose texts are that value as JSON. */
typedef struct OrrEditStep {
    char *label;
    OrrEditedFile *file;
    OrrRevision before, after;
    bool goes_with_previous;
    OrrRewrite *rewrite;
    bool precedes_conflict;
    OrrEntity entity, scene;
    char *section, *field; /* NULL unless it is an edit of one field of the scene. */
    char *entity_path;     /* Likewise, and only for a file. */
    uint32_t live_edit;    /* Its number, from 1. */
    uint64_t written_at;   /* The `mark` of the rewrite that has put it in a script, or 0. */
    bool is_held;          /* The field had the value `after` as the reload under way began, or,
                            * of a step to redo, its path led to its entity. */
    size_t renames;        /* How many of the edits' there were when it was made. */
    size_t size;           /* Of `before` and `after`. */
} OrrEditStep;

/* An inspector model with all that it points to. Zeroed is empty. */
typedef struct OrrOwnedInspectorModel {
    OrrInspectorModel inspected;
    ORR_ARRAY(OrrInspectorSection) sections;
    ORR_ARRAY(OrrInspectorRow) rows;
    ORR_ARRAY(void *) blocks;
} OrrOwnedInspectorModel;

typedef struct OrrEdits {
    ORR_ARRAY(OrrEditedFile *) files;
    uint32_t last_node_id;
    ORR_ARRAY(OrrEditStep) steps;
    size_t steps_done;
    uint64_t steps_recorded; /* Ever. */
    /* By a live edit's number less one: the one before it in its own history. The latest is part of
     * the simulation, so a rewind goes back along this chain. */
    ORR_ARRAY(uint32_t) earlier_live_edits;
    json_t *renames;      /* For each reload that mended paths of overrides: by file, new by old. */
    OrrMap pinned;        /* By an override's scene and path: its entity, through this reload. */
    OrrMap pinned_places; /* Likewise: a hash of where its entity stood. */
    OrrMap pinned_namesakes; /* Likewise, for a saved one: how many siblings had its name. */
    OrrMap gone_places;      /* As `pinned_places`, for good, for those whose entities have gone. */
    OrrMap pinned_references; /* Likewise, by the path in a field that names an entity. */
    bool is_abandoned, has_failed_to_save;
    char *previewed;       /* The running value before the previews under way, as JSON, */
    uint64_t previewed_of; /* and a hash of whose it is. */
    struct {
        uint64_t of, mark;  /* A hash of its name, or 0; and the edits' mark as the drag began. */
        char *first, *last; /* Its values then and lately, as JSON. */
        double next_at;
    } sliding;      /* A tweak. */
    OrrMap implied; /* By orr_section_key: setting one of its fields added the component. */
    OrrOwnedInspectorModel shown;

    OrrSimulation *scratch; /* Reads templates and their scripts, so that the scene need not. */
    OrrStrings template_paths;
    ORR_ARRAY(OrrTemplateOutline) outlines;
    bool are_outlines_current;
} OrrEdits;

OrrEdits *orr_edits_of(OrrEngine *engine); /* Made at first need. */

/* revisions.c */

OrrRevision orr_revision_copy(const OrrRevision *revision);
void orr_revision_free(OrrRevision *revision);
/* Writes JSON as a save does, and gives it its format. The caller frees the text. */
char *orr_edits_tidy(const OrrEngine *engine, json_t *root, OrrJsonComments *comments);
/* Likewise, of a tree's root, which may have been edited. */
OrrRevision orr_revision_write(OrrEngine *engine, const OrrDocumentTree *tree);
/* A document that someone has made of the saved file, with the ids that its nodes had there. */
OrrRevision orr_revision_follow(OrrEngine *engine, const OrrEditedFile *file,
                                const OrrDocument *next);
OrrDocument *orr_edited_file_parse(const OrrEngine *engine, const OrrEditedFile *file,
                                   const char *text, OrrError *err);

typedef struct OrrMergeDesc {
    const OrrRevision *base, *ours, *theirs;
    size_t missed_renames; /* The first two are from before the last so many of the edits'. */
} OrrMergeDesc;

/* As orr_tree_merge. The comments are theirs. */
bool orr_revision_merge(OrrEngine *engine, const OrrEditedFile *file, const OrrMergeDesc *desc,
                        OrrRevision *out);

/* drafts.c */

OrrEditedFile *orr_edits_find_file(const OrrEdits *edits, const char *path);
/* The document's file, whose present revision is then that document. */
OrrEditedFile *orr_edits_open(OrrEngine *engine, const OrrDocument *document);
/* Makes its present revision the one that the scene or the scratch simulation has. */
bool orr_edits_catch_up(OrrEngine *engine, OrrEditedFile *file, OrrError *err);
const OrrRevision *orr_edited_file_present(const OrrEditedFile *file);
/* It takes the revision, which `document` is parsed from. */
void orr_edited_file_set_saved(OrrEngine *engine, OrrEditedFile *file, OrrRevision saved,
                               const OrrDocument *document);
/* It copies the revision. With NULL, the scene reads the disk again. */
void orr_edited_file_set_draft(OrrEngine *engine, OrrEditedFile *file, const OrrRevision *draft);
/* The same, and takes that into the scene. */
bool orr_edits_put(OrrEngine *engine, OrrEditedFile *file, const OrrRevision *draft, OrrError *err);

/* rescue.c */

void orr_rescue_remove(OrrEditedFile *file);
/* Call whenever the file's draft has changed, or has been saved. */
void orr_rescue_update(const OrrEngine *engine, OrrEditedFile *file);

/* reload.c */

void orr_edits_pin_overrides(OrrEngine *engine);
void orr_edits_unpin_overrides(OrrEngine *engine);
bool orr_edits_have_overrides(const OrrEngine *engine);
/* Call once the scene file's draft may have been merged with the disk. */
void orr_edits_pin_merged_overrides(OrrEngine *engine);

/* disk.c */

bool orr_edits_is_on_disk(const char *path, const char *text);
/* Fails if a file with unsaved edits has changed on disk. */
bool orr_edits_check_disk(OrrEngine *engine, OrrError *err);
/* Whether the draft's edits clash with what the disk has done since the fork. */
bool orr_edited_file_clashes(OrrEngine *engine, const OrrEditedFile *file);
/* Takes unsaved edits along to where a repointed or replaced link has led their files. */
void orr_edits_follow_moves(OrrEngine *engine);

/* history.c */

static inline bool orr_step_is_live(const OrrEditStep *step) {
    return !step->file && !step->rewrite;
}

/* Whether it is a live edit whose field still has its value. */
bool orr_step_holds(OrrEngine *engine, const OrrEditStep *step);
/* Makes the last two steps one, if they are the only ones since the mark, and of one file. */
void orr_edits_fuse(OrrEngine *engine, uint64_t mark);
/* Takes the step's texts, and drops whatever could have been redone. */
void orr_edits_record(OrrEngine *engine, OrrEditStep step);
/* An edit to a running value stands as an override would. These come before and after a reload. */
void orr_edits_hold_running(OrrEngine *engine);
void orr_edits_restore_running(OrrEngine *engine);
/* Likewise, for the steps that can be redone. The second adds their entities' new paths. */
void orr_edits_pin_undone(OrrEngine *engine);
void orr_edits_follow_undone(OrrEngine *engine, json_t *renames); /* By file. */
/* Of overrides that find no entity. Count before an edit, and warn when all its steps are done. */
size_t orr_edits_count_lost(const OrrEngine *engine);
void orr_edits_warn_of_lost(const OrrEngine *engine, size_t lost_before);
void orr_edit_step_free(OrrEditStep *step);
void orr_edits_free_steps(OrrEdits *edits, size_t first);

/* templates.c */

/* Whatever has been read on the scratch simulation is out of date. */
void orr_edits_clear_scratch(OrrEdits *edits);
uint32_t orr_edits_add_template(OrrEdits *edits, const char *path); /* Its place, from 1. */
void orr_edits_free_templates(OrrEdits *edits);
OrrSimulation *orr_edits_scratch(OrrEngine *engine, OrrError *err);
/* `out` is as for orr_plan_make, and lasts until the scratch simulation is cleared. */
bool orr_edits_plan(OrrEngine *engine, const char *path, OrrPlan *out, OrrError *err);

/* place.c */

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

OrrWorld *orr_place_base(const OrrPlace *place); /* These are as in script/origins.h. */
OrrWorld *orr_place_defined(const OrrPlace *place);
OrrOverrideTarget *orr_place_targets(const OrrPlace *place, size_t *count);
OrrEntity orr_place_as_parent(const OrrPlace *place); /* Its entity, or else its scene's root. */
/* A level's root stands for its settings and its top level, where those are wanted. */
OrrSubject orr_subject_within(const OrrEngine *engine, OrrSubject subject);

/* Paths in a scene's file start at its root. The caller frees the first two. */
OrrPaths orr_edits_paths(OrrEngine *engine, const OrrWorld *world, OrrEntity scene);
char *orr_edits_path_in(OrrEngine *engine, const OrrWorld *world, OrrEntity scene,
                        OrrEntity entity);
OrrEntity orr_edits_find_in(OrrEngine *engine, const OrrWorld *world, OrrEntity scene,
                            const char *path);
/* The same in the base world of a place's scene. */
char *orr_place_path_to(const OrrPlace *place, OrrEntity entity);
OrrEntity orr_place_find_path(const OrrPlace *place, const char *path);

#define ORR_EACH_SCENE(scene, engine)                                                              \
    for (size_t cursor = 0;                                                                        \
         orr_scripts_next_scene((engine)->simulation->scripts, &cursor, &(scene));)

/* change.c */

/* An edit under way: a copy of a subject's document, to be changed and then committed. */
typedef struct OrrChange {
    OrrPlace place;
    json_t *root;
    OrrDocumentTree tree;    /* Of `root`, as it was at the start. */
    json_t *references;      /* A list of the strings in `root` that are paths of entities. */
    OrrWorld *future;        /* The base world as the change will leave it, or NULL if as it is. */
    bool goes_with_previous; /* For undo. */
    bool is_unloaded;        /* No running scene has its file, so it has no worlds. */
    const OrrFieldName *field; /* The one of the scene's that it sets or unsets, or NULL. */
    struct OrrChange *sequel;  /* A change to another file that is committed after it, or NULL. */
    OrrError *err;
} OrrChange;

/* It fails for a subject that is not defined. End it even then. */
bool orr_change_begin(OrrChange *change, OrrEngine *engine, OrrSubject subject, OrrError *err);
/* Likewise, for a scene file or a template as it is apart from any running scene. */
bool orr_change_begin_file(OrrChange *change, OrrEngine *engine, const char *path, OrrError *err);
/* As the next, for a part of the change's own plan. */
json_t *orr_change_node_of_part(OrrChange *change, const OrrPlan *plan, uint32_t index);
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
/* Makes `future`, unless there is one, for the caller to rename, move or destroy in. */
bool orr_change_foresee(OrrChange *change);
/* The change is spent afterwards: its place points to what may be gone. */
bool orr_change_commit(OrrChange *change, const char *format, ...) ORR_PRINTF(2, 3);
/* The same, for one whose paths are true already. With no label, it is no step to undo. */
bool orr_change_put(OrrChange *change, const char *label);
bool orr_change_end(OrrChange *change, bool ok); /* Returns `ok`. */

OrrWorld *orr_edits_make_world(const OrrEngine *engine, OrrError *err); /* A blank one. */

/* repath.c */

/* Rewrites the paths in a change to the scene file, to suit its `future`. A path whose script line
 * has been edited is written afresh too, unless there is a `mended`: that gets the new path of each
 * override whose old one no longer worked. */
void orr_change_keep_paths_true(const OrrChange *change, json_t *mended);

/* nodes.c */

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

/* instances.c */

/* Whether a set-up made the entity from that part of a plan, which may be another store's. */
bool orr_is_made_from(OrrScripts *scripts, OrrEntity entity, const OrrPlan *plan, uint32_t part);
/* The entity for a part, below that for the plan's root. None if a script has rearranged them. */
OrrEntity orr_instance_find_part(OrrScripts *scripts, const OrrWorld *world, OrrEntity root,
                                 const OrrPlan *plan, uint32_t part);
bool orr_layers_have_part(OrrLayers layers, const OrrPlan *plan, uint32_t part);

/* follow_files.c */

/* A template's part that is given another name or parent. */
typedef struct OrrPartMove {
    const OrrPlan *plan; /* Of the template, as it was. */
    uint32_t part, parent;
    const char *name;
} OrrPartMove;

/* Keeps true what a file that no running scene has says of that part. */
bool orr_change_follow_part(OrrChange *change, const OrrPartMove *move);
/* The part of that which is for fields and properties that name it. */
void orr_change_follow_references(OrrChange *change, const OrrPartMove *move);
/* Names the scripts that have its old name in a string, which only the user can judge. */
void orr_edits_warn_of_scripts(OrrEngine *engine, const OrrPartMove *move);

/* follow.c */

/* Commits a change that gives a template's part that parent and name, together with whatever keeps
 * the project's words about the part's instances true. */
bool orr_change_commit_part(OrrChange *change, const char *verb, uint32_t parent, const char *name);

/* describe.c */

/* A new node that makes the entity and its descendants as they are defined. */
json_t *orr_place_describe(const OrrPlace *place, OrrError *err);

/* sections.c */

uint64_t orr_section_key(OrrSubject subject, const char *section);
/* The key under which a node holds its sections of that kind. */
const char *orr_subject_holder_key(OrrSubject subject, bool is_script);
/* The key for a script in a node: the one that it has, or else the one that brings the script. */
const char *orr_place_script_key(const OrrPlace *place, json_t *scripts, const char *name);
/* Whether the subject would have the section even if its own node did not name it. */
bool orr_place_inherits(const OrrPlace *place, const char *section, bool is_script);
/* Whether the entity has the component before any override applies. */
bool orr_place_has_in_base(const OrrPlace *place, const char *component);
/* Takes away whatever the overrides say of a section, or under another key such as "name", and
 * tells whether one had removed it. */
bool orr_change_clear_overrides(const OrrChange *change, const char *section, bool is_script);

/* fields.c */

/* Puts a value where it will decide the field of a component. */
bool orr_change_put_field(OrrChange *change, OrrFieldName name, json_t *value);

/* Takes a field out of its node and its overrides, and tells whether it was there. */
bool orr_change_take_out(OrrChange *change, OrrFieldName name, bool is_script);

/* tweaks.c */

static inline bool orr_is_tweak(OrrSubject subject, OrrFieldName name) {
    return !subject.template && strcmp(name.section, ORR_TWEAKS_SECTION) == 0;
}

/* `before` is its present value, as JSON. The edits of a drag, which are previews but for the last,
 * become one. */
bool orr_tweak_move(OrrEngine *engine, const char *name, const char *before, json_t *value,
                    bool is_preview, OrrError *err);
bool orr_tweak_unset(OrrEngine *engine, const char *name, OrrError *err);
void orr_change_take_out_tweak(OrrChange *change, const char *name);
void orr_tweaks_end_drag(OrrEdits *edits);

/* uniforms.c */

/* A row's field, and a value for it. A texture is its id. */
OrrInspectorRow orr_uniform_row(const OrrGlslUniform *declared, const OrrUniform *defined);
OrrValue orr_uniform_value(const OrrInspectorRow *row, const OrrUniform *uniform);
/* The entity's own or, if it has none, the one that the shader declares. */
OrrUniform orr_uniform_of(const OrrWorld *world, OrrEntity entity, const OrrGlslUniform *declared);

/* rewrites.c */

/* Puts back the text from before or, with `is_redo`, from after. `*is_stale` tells whether the file
 * has been changed since, in which case it is left alone. */
bool orr_rewrite_replay(OrrEngine *engine, const OrrRewrite *rewrite, bool is_redo, bool *is_stale,
                        OrrError *err);
void orr_rewrite_free(OrrRewrite *rewrite);

/* running.c */

/* The running value may have strayed from a definition that an edit has left as it was. */
void orr_edits_run_as_defined(OrrEngine *engine, OrrSubject subject, OrrFieldName name);
bool orr_edits_set_running(OrrEngine *engine, OrrEntity entity, OrrFieldName name, json_t *value,
                           OrrError *err);
/* The same, for a caller that will restore the simulation. */
bool orr_edits_write_running(OrrEngine *engine, OrrEntity entity, OrrFieldName name, json_t *value,
                             OrrError *err);
/* Sets it in a way that the timeline can replay, so that no snapshot is forced. */
bool orr_edits_preview_running(OrrEngine *engine, OrrEntity entity, OrrFieldName name,
                               json_t *value, OrrError *err);

/* inspector_model.c */

void orr_inspected_fill(OrrOwnedInspectorModel *out, const OrrPlace *place);
/* Leaves it empty if the subject is gone. */
bool orr_inspect_subject(OrrOwnedInspectorModel *out, OrrEngine *engine, OrrSubject subject,
                         OrrError *err);
void orr_inspected_free(OrrOwnedInspectorModel *inspected);
/* As orr_value_to_json and orr_value_from_json. */
json_t *orr_row_to_json(const OrrInspectorRow *row, const OrrValue *value);
bool orr_row_from_json(const OrrInspectorRow *row, json_t *json, OrrValue *out, OrrError *err);
/* On one line. The caller frees it. It takes the reference. */
char *orr_json_to_text(json_t *value);
