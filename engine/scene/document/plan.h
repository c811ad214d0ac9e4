/* What a scene file or a template would make, with every template followed. */
#pragma once
#include "scene/document/document.h"

enum {
    ORR_MAX_PLANNED = 2000000, /* Nodes, counting a template's each time that it is used. */
    ORR_MAX_TEMPLATE_DEPTH = 200,
    ORR_MAX_PLAN_DEPTH = 1000,
};

#define ORR_NO_PART UINT32_MAX

/* One node that has a say in an entity. */
typedef struct OrrLayer {
    OrrDocument *document;
    json_t *node;
    OrrAssetId file;
    uint32_t root; /* The part that the document's root describes; ORR_NO_PART for a scene file. */
} OrrLayer;

/* One entity to be. */
typedef struct OrrPart {
    const char *name;
    uint32_t parent;
    uint32_t first_layer, layer_count; /* Later ones win. */
    OrrEntity entity;                  /* For whoever makes it. */
} OrrPart;

/* It points into its documents. Parts come each before its descendants. */
typedef struct OrrPlan {
    ORR_ARRAY(OrrPart) parts;
    ORR_ARRAY(OrrLayer) layers;
} OrrPlan;

/* What a template's name lacks: its suffix may be left out. */
const char *orr_template_suffix_for(const char *name);
bool orr_template_check_kind(OrrAssets *assets, OrrAssetId file, OrrError *err);

/* `out` must be zeroed, and freed even after a failure. */
bool orr_plan_make(const OrrDocumentContext *context, OrrAssetId file, OrrPlan *out, OrrError *err);
void orr_plan_free(OrrPlan *plan);

/* The first child of that name, or 0. */
uint32_t orr_plan_find_child(const OrrPlan *plan, uint32_t parent, const char *name);

typedef struct OrrLayers {
    const OrrLayer *items;
    size_t count;
} OrrLayers;

static inline OrrLayers orr_plan_layers(const OrrPlan *plan, size_t part) {
    const OrrPart *at = &plan->parts.items[part];
    return (OrrLayers){plan->layers.items + at->first_layer, at->layer_count};
}

/* A layer's section for a component, or for a script, which is known by its stem; or NULL. */
json_t *orr_layer_section(const OrrLayer *layer, const char *name, bool is_script);
/* The layers that have a say in a section: from the one that brings it, after any that takes it
 * away. There are none if the entity ends up without it. */
OrrLayers orr_layers_of_section(OrrLayers layers, const char *name, bool is_script);
