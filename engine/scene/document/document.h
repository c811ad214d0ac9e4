/* A scene file or a template, parsed and checked. docs/scene-files.md gives the format.
 *
 * A *node* is an object that describes one entity: a template's root, or an item of "entities" or
 * "children". A *section* is one component's fields or one script's properties. */
#pragma once
#include "asset/store.h"
#include "asset/text/json.h"
#include "asset/text/json_comments.h"
#include "core/text.h"
#include "world/world.h"

#define ORR_SCENE_SUFFIX ".scene.json"
#define ORR_TEMPLATE_SUFFIX ".template.json"
#define ORR_TWEAKS_KEY "tweaks"
#define ORR_SETTINGS_PATH "/" /* The key of the settings among the overrides. */

enum { ORR_FILE_FORMAT = 1 };

typedef ORR_ARRAY(json_t *) OrrNodeList;

typedef struct OrrDocument {
    OrrJson json;
    const char *name, *path, *text; /* Its asset's. */
    bool is_scene;
    OrrNodeList nodes; /* Each before its children. A node's number is its place here. */
    OrrMap numbers;    /* By a node's address. */
    OrrStrings warnings;
    OrrMap said; /* By the address of what a warning was about: the round in which it was given. */
    OrrMap references; /* The keys whose values have been followed as paths of entities. */
    OrrMap found;      /* Where its names of files have led, in the round `found_in`. */
    uint64_t found_in;
    uint64_t planned_in; /* The last round in which a plan had a layer of it. */
} OrrDocument;

/* What it takes to read documents. */
typedef struct OrrDocumentContext {
    OrrAssets *assets;
    const OrrWorld *world; /* For its component types alone. */
    const OrrLog *log;     /* NULL: give no warnings. */
    uint64_t round;        /* From 1. Each warning is given once a round. */
} OrrDocumentContext;

/* `name`, `path` and `text` must outlive it. The error, like all of this module's, starts with the
 * file and the line. */
OrrDocument *orr_document_create(const OrrWorld *world, const char *name, const char *path,
                                 OrrString text, OrrError *err);
/* The last step of that. Also lists and numbers its nodes. A key that is not known adds a warning,
 * and is no error. */
bool orr_document_check(OrrDocument *document, const OrrWorld *world, OrrError *err);
void orr_document_destroy(OrrDocument *document);
/* The text as a document, which lasts as long as that version does. */
OrrDocument *orr_document_get(const OrrDocumentContext *context, OrrAssetId file, OrrError *err);
/* Loads a file that the document names. It goes to the disk only once a round for each.
 * With no document, it is as the scene's folder names it. */
bool orr_document_load(const OrrDocumentContext *context, OrrDocument *document,
                       const OrrAssetKind *kind, const char *name, OrrAssetId *out, OrrError *err);

/* `at` is an object of the document, or a key. The first puts the place before the error, and is
 * false. The second gives the error's text as a warning. */
bool orr_document_blame(const OrrDocument *document, const void *at, OrrError *err);
void orr_document_warn(const OrrDocumentContext *context, OrrDocument *document, const void *at,
                       const OrrError *what);

/* These work on a document's root or on a copy of it. */
void orr_document_list_nodes(json_t *root, bool is_scene, OrrNodeList *out);
/* The key of the template that a node is an instance of or extends, or NULL. */
const char *orr_node_template_key(const OrrDocument *document, json_t *node);
const char *orr_node_name(const json_t *node); /* "" if it has none. */

/* Finds a component, or settings, that files may name. The error suggests one. */
bool orr_component_find(const OrrWorld *world, const char *name, bool is_settings,
                        OrrComponentId *out, OrrError *err);
/* The error suggests one. */
const OrrField *orr_component_field(const OrrComponentType *type, const char *name, OrrError *err);
/* Whether two names of scripts, such as "ai/bob.lua" and "bob", have one stem. */
bool orr_is_same_script(const char *a, const char *b);
/* The key under which an object holds that script, or NULL. */
const char *orr_script_key(json_t *object, const char *script);

/* The section for a component or a script, in an override or a node's list of them; or NULL. */
json_t *orr_section_of(json_t *holder, const char *name, bool is_script);
/* Whether a key of an override renames, moves or removes, rather than naming a section. */
bool orr_override_key_is_structural(const char *key, const json_t *value);

/* Its comments, for its root or a deep copy that has not been edited yet. The caller frees them. */
OrrJsonComments *orr_document_comments(const OrrDocument *document, json_t *root);
/* Writes a document's JSON in the one order and layout that saving uses. */
void orr_document_write(const OrrWorld *world, json_t *root, OrrJsonComments *comments,
                        OrrText *out);
/* Writes one value on one line. */
void orr_document_write_value(json_t *value, OrrText *out);
