/* Gives entities the components that documents describe. It runs no script, and frees no asset. */
#pragma once
#include "scene/document/document.h"
#include "scene/document/paths.h"

typedef struct OrrComponentLoader {
    const OrrDocumentContext *context;
    OrrWorld *world;
    OrrPaths *paths; /* Of that world. */
} OrrComponentLoader;

/* Keys that name no component are passed over. Paths of entities are tried below `top` first. */
bool orr_apply_components(OrrComponentLoader *loader, OrrDocument *document, json_t *sections,
                          OrrEntity entity, OrrEntity top, OrrError *err);
/* The entity that the value of `key` names, or else nil, with a warning. */
OrrValue orr_loader_find(const OrrComponentLoader *loader, OrrDocument *document, const char *key,
                         const char *path, OrrEntity top);
/* Replaces the name of an asset by the asset, as orr_document_load finds it. */
bool orr_value_load(const OrrDocumentContext *context, OrrDocument *document, const OrrField *field,
                    OrrValue *value, OrrError *err);
