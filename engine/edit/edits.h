/* Edits to a running scene, which the editor's panels and the console both make. An edit changes a
 * draft of the scene file or of a template, and the draft is taken in as a saved file would be. So
 * it sets the definition and the running value, and costs about as much as a reload.
 *
 * An edit that fails changes nothing. Make none while a script is running. */
#pragma once
#include "core/text.h"
#include "runtime/engine.h"

/* An entity of the running scene, or with ORR_ROOT its settings; or else a part of a template. */
typedef struct OrrSubject {
    OrrEntity entity;
    uint32_t template; /* Its place among orr_edits_templates, from 1; 0 for the running scene. */
    uint32_t part;     /* 0 is the template's root. */
    OrrEntity level; /* With no entity: whose settings and top level it is; none for the scene's. */
} OrrSubject;

static inline bool orr_subject_is_settings(OrrSubject subject) {
    return !subject.template && !subject.entity.index;
}

#define ORR_TWEAKS_SECTION "Tweak" /* Of the settings. */

/* A field of a component, or a property of a script: "Material" and "color"; "bob" and "height". Or
 * a tweak, or a uniform, which each have a section. */
typedef struct OrrFieldName {
    const char *section, *field;
} OrrFieldName;

/* In a value, an asset is its name and an entity is its path, as ORR_TYPE_STRING; and
 * ORR_TYPE_NONE is none. An enum or a flag set is as the field of its OrrInspectorRow declares it.
 */
bool orr_edit_set(OrrEngine *engine, OrrSubject subject, OrrFieldName name, const OrrValue *value,
                  OrrError *err);
bool orr_edit_set_json(OrrEngine *engine, OrrSubject subject, OrrFieldName name, const char *json,
                       OrrError *err);
/* Sets the running value alone, at no cost, for a drag that will end in orr_edit_set. It does
 * nothing to a template. */
bool orr_edit_preview(OrrEngine *engine, OrrSubject subject, OrrFieldName name,
                      const OrrValue *value, OrrError *err);
/* The first makes the field's present definition an override. The second takes one away. */
bool orr_edit_override(OrrEngine *engine, OrrSubject subject, OrrFieldName name, OrrError *err);
bool orr_edit_unset(OrrEngine *engine, OrrSubject subject, OrrFieldName name, OrrError *err);

/* `section` is a component's name, or the path of a script, which ends in ".lua". */
bool orr_edit_add_section(OrrEngine *engine, OrrSubject subject, const char *section,
                          OrrError *err);
bool orr_edit_remove_section(OrrEngine *engine, OrrSubject subject, const char *section,
                             OrrError *err);

/* Each `out` is what to select afterwards. A new entity's name gains a number if it is taken.
 * `what` is "entity", a shape such as "cube", "camera", a type of light such as "spot", or the path
 * of a template or a model. A `parent` of ORR_ROOT is the top level. */
bool orr_edit_create(OrrEngine *engine, OrrSubject parent, const char *what, OrrSubject *out,
                     OrrError *err);
bool orr_edit_duplicate(OrrEngine *engine, OrrSubject subject, OrrSubject *out, OrrError *err);
bool orr_edit_delete(OrrEngine *engine, OrrSubject subject, OrrError *err);
bool orr_edit_rename(OrrEngine *engine, OrrSubject subject, const char *name, OrrSubject *out,
                     OrrError *err);
/* It keeps its place in the world. */
bool orr_edit_reparent(OrrEngine *engine, OrrSubject subject, OrrSubject parent, OrrSubject *out,
                       OrrError *err);
/* Writes NAME.template.json in the scene's folder at once, and refuses to replace a file. An entity
 * of the scene file becomes an instance of it. */
bool orr_edit_make_template(OrrEngine *engine, OrrSubject subject, const char *name, OrrError *err);

/* Makes the edits since the first call, which gives `mark`, one step to undo. */
uint64_t orr_edits_mark(const OrrEngine *engine);
void orr_edits_join(OrrEngine *engine, uint64_t mark);
bool orr_edits_undo(OrrEngine *engine, OrrError *err);
bool orr_edits_redo(OrrEngine *engine, OrrError *err);

typedef struct OrrEditStatus {
    const char *undo, *redo; /* What each would do, as in "set left Light.range"; or NULL. */
    bool has_unsaved;
    const char *changed_on_disk; /* The name of such a file with unsaved edits, or NULL. */
    bool can_merge;              /* As far as is known, its changes and the edits go together. */
} OrrEditStatus;

/* Its texts last until the next edit. */
OrrEditStatus orr_edits_status(const OrrEngine *engine);
/* Writes each file that has unsaved edits. Unless `overwrite`, it fails if one has changed on disk.
 * A file that holds changes which the save replaces is first copied to a new NAME.bak. */
bool orr_edits_save(OrrEngine *engine, bool overwrite, OrrError *err);
/* Moves overrides, tweaks and edits to running values into the scripts, wherever one literal alone
 * gave the value, and saves. It logs why each of the rest stays. One step undoes it. */
bool orr_edits_write_to_scripts(OrrEngine *engine, OrrError *err);
/* Drops every unsaved edit, as one step that can be undone. */
bool orr_edits_revert(OrrEngine *engine, OrrError *err);
/* The user has chosen to leave without saving, so no copy of the unsaved edits is kept at exit. */
void orr_edits_abandon(OrrEngine *engine);

/* Says where the rescue copies of unsaved edits are. False if a save failed and those edits are
 * still unsaved, or if they have no copy. */
bool orr_edits_finish(OrrEngine *engine);
/* Names the rescue copies that earlier runs of the scene left, and clears up after killed saves. */
void orr_edits_recover(const OrrEngine *engine);

/* For the engine, before files are read again: brings into each draft what others have saved. */
void orr_edits_notice_disk(OrrEngine *engine);
/* After they were applied: puts back edits to running values, and mends the overrides' paths. */
void orr_edits_follow_reload(OrrEngine *engine);
/* The user has asked for the files as they are, so saving over them needs no more leave. */
void orr_edits_accept_disk(OrrEngine *engine);
/* Does what orr_edit_preview has written down for the timeline. */
bool orr_edits_play_preview(OrrEngine *engine, const char *preview, OrrError *err);
void orr_edits_destroy(OrrEngine *engine);
/* Gives the engine those as its OrrEditHooks. The first edit does so too. */
void orr_edits_attach(OrrEngine *engine);

/* "/" is the settings, and "lamp.template.json/bulb" a part of a template. */
bool orr_edits_find_subject(OrrEngine *engine, const char *path, OrrSubject *out, OrrError *err);
/* Finds an entity of the running scene as Find does, or by what orr_edits_write_path gives. */
bool orr_edits_find(OrrEngine *engine, const char *path, OrrEntity *out, OrrError *err);
void orr_edits_write_path(OrrEngine *engine, OrrEntity entity, OrrText *out);

typedef struct OrrTemplatePart {
    const char *name; /* Empty for the root, and for a part with none. */
    uint32_t parent;  /* Parts are listed each before its descendants. */
} OrrTemplatePart;

typedef struct OrrTemplateOutline {
    const char *name;  /* As Spawn takes it. */
    const char *fault; /* Why it has no parts, or NULL. */
    const OrrTemplatePart *parts;
    size_t part_count;
} OrrTemplateOutline;

/* The templates that the scene uses or its folder holds. Each keeps its place. Cheap to call every
 * frame; the list lasts until the next edit or reload. */
const OrrTemplateOutline *orr_edits_templates(OrrEngine *engine, size_t *count);

/* The running entity that a template's part is in the template's first instance, or none. */
OrrEntity orr_edits_instance_of(OrrEngine *engine, OrrSubject part);
/* If the scene only shows a template, the part that an entity stands for, or with none its root.
 * Otherwise the subject itself. */
OrrSubject orr_edits_viewed_part(OrrEngine *engine, OrrSubject subject);

/* The top level of the template, the level or the scene that the subject is defined in. */
OrrSubject orr_edits_top_level(OrrEngine *engine, OrrSubject subject);

/* Where a definition comes from. Later levels win. */
typedef enum OrrTier {
    ORR_TIER_DEFAULT,
    ORR_TIER_BASE_TEMPLATE,
    ORR_TIER_TEMPLATE,
    ORR_TIER_INSTANCE,
    ORR_TIER_SCRIPT,
    ORR_TIER_OVERRIDE,
    ORR_TIER_NONE, /* The entity was made while the scene ran, so edits to it are not saved. */
} OrrTier;

const char *orr_tier_name(OrrTier level); /* "base template" */

typedef struct OrrInspectorRow {
    OrrField field; /* A script's choice is an enum here. ORR_FIELD_READ_ONLY: show it only. */
    OrrValue value; /* The running one, as for orr_edit_set; of a template, the definition. */
    const char *definition; /* As JSON. */
    OrrTier tier;
    const char *source; /* "lamp.template.json:4", or "". */
    bool is_override;   /* The subject sets it itself, so orr_edit_unset applies. */
    bool is_untyped;    /* A property of any type: its field has that of the value that it holds. */
    bool is_uniform;
    uint8_t axis_count; /* Of a uniform that is a vec2 or a vec4, whose field is a quaternion. */
    bool is_slider, is_whole; /* Of a tweak: it has a range, and moves in whole steps. */
    const char *label; /* Of an entity, for people to read in place of its path; else NULL. */
} OrrInspectorRow;

/* The row's definition, unless it has none or that is a string; then its value. */
OrrValue orr_row_definition(const OrrInspectorRow *row);

typedef struct OrrInspectorSection {
    const char *name, *doc;
    const char *script; /* Its path, or NULL for a component. */
    bool can_remove;
    OrrInspectorRow *rows;
    size_t row_count;
    bool takes_any_field; /* A script that declares no properties. */
} OrrInspectorSection;

typedef struct OrrSourceLink {
    const char *label, *path; /* "main.lua:12", and the file's full path; or both NULL. */
    int line;
} OrrSourceLink;

/* All that an inspector shows of one subject. */
typedef struct OrrInspectorModel {
    const char *name;
    const char *origin;     /* The file and line that made it, as in "main.lua:12", or "". */
    OrrSourceLink links[2]; /* To that line, and to the outermost call if that is another. */
    const char *template;   /* The one that it is an instance of, or extends; or NULL. */
    bool is_defined;        /* Else its rows are all of ORR_TIER_NONE. */
    bool is_level;          /* Its root, which has its settings too. */
    bool has_scene_file;    /* Else nothing in the scene is defined, as in the model viewer. */
    OrrInspectorSection *sections;
    size_t section_count;
} OrrInspectorModel;

/* NULL if the subject is gone. Cheap enough for every frame; it lasts until the next call. */
const OrrInspectorModel *orr_edits_inspected(OrrEngine *engine, OrrSubject subject);
/* Both are NULL if there is none, or no model. */
const OrrInspectorSection *orr_inspected_section(const OrrInspectorModel *inspected,
                                                 const char *name);
const OrrInspectorRow *orr_inspected_row(const OrrInspectorModel *inspected, OrrFieldName name);
