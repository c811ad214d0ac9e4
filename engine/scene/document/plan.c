#include "scene/document/plan.h"
#include "core/hash.h"

#include <stdlib.h>
#include <string.h>

#define BEING_MEASURED UINT64_MAX

/* A node that describes a child, and the next that describes the same one. */
typedef struct Source {
    OrrLayer layer;
    uint32_t next; /* 0: none. */
    bool is_first;
} Source;

typedef struct Planner {
    const OrrDocumentContext *context;
    OrrPlan *plan;
    OrrMap files;              /* By the hash of a file and a name that it gives. */
    OrrMap sizes;              /* By file: how many nodes it comes to, plus one. */
    ORR_ARRAY(Source) sources; /* A stack. */
    OrrAssetId chain[ORR_MAX_TEMPLATE_DEPTH + 1];
    OrrError *err;
} Planner;

static const char *template_name(json_t *node, const char *key) {
    return json_string_value(json_object_get(node, key));
}

static uint64_t *named_file(Planner *planner, OrrAssetId from, const char *name) {
    return orr_map_at(&planner->files, orr_hash_string(from, name));
}

static bool load_template(Planner *planner, OrrAssetId from, const char *name, OrrAssetId *out) {
    OrrAssets *assets = planner->context->assets;
    uint64_t *known = named_file(planner, from, name);
    if ((*out = (OrrAssetId)*known))
        return true;
    OrrText whole = {0};
    orr_text_printf(&whole, "%s%s", name, orr_template_suffix_for(name));
    bool ok = orr_document_load(planner->context, orr_assets_get(assets, from)->document,
                                ORR_ASSET_TEXT, whole.data, out, planner->err) &&
              orr_template_check_kind(assets, *out, planner->err);
    orr_text_free(&whole);
    *known = *out;
    return ok;
}

static bool refuse_cycle(const Planner *planner, OrrAssetId file, size_t depth) {
    size_t first = 0;
    while (planner->chain[first] != file)
        first++;
    orr_error_set(planner->err, ORR_ERROR_CYCLE, "templates contain each other in a cycle: ");
    for (size_t i = first; i <= depth; i++)
        orr_error_append(planner->err, "%s > ",
                         orr_assets_name(planner->context->assets, planner->chain[i]));
    orr_error_append(planner->err, "%s", orr_assets_name(planner->context->assets, file));
    return false;
}

static bool may_enter(const Planner *planner, OrrAssetId file, size_t depth) {
    if (orr_map_get(&planner->sizes, file) == BEING_MEASURED)
        return refuse_cycle(planner, file, depth);
    return depth < ORR_MAX_TEMPLATE_DEPTH ||
           ORR_FAIL(planner->err, ORR_ERROR_LIMIT, "templates are nested more than %d deep",
                    ORR_MAX_TEMPLATE_DEPTH);
}

/* Reads every template that the file leads to, each once, so that a cycle or a count beyond all
 * bounds is found before anything is made. */
static bool measure(Planner *planner, OrrAssetId file, size_t depth) {
    if (orr_map_get(&planner->sizes, file))
        return true;
    const OrrDocument *document = orr_document_get(planner->context, file, planner->err);
    if (!document)
        return false;
    uint64_t size = 0;
    planner->chain[depth] = file;
    *orr_map_at(&planner->sizes, file) = BEING_MEASURED;
    for (size_t i = 0; i < document->nodes.count; i++) {
        json_t *node = document->nodes.items[i];
        const char *key = orr_node_template_key(document, node);
        OrrAssetId inner = 0;
        if (key && !(load_template(planner, file, template_name(node, key), &inner) &&
                     may_enter(planner, inner, depth)))
            return orr_document_blame(document, key, planner->err);
        if (key && !measure(planner, inner, depth + 1))
            return false;
        if ((size += key ? orr_map_get(&planner->sizes, inner) : 1) > ORR_MAX_PLANNED) {
            orr_error_set(planner->err, ORR_ERROR_LIMIT,
                          "with its templates, this comes to more than the limit of %d entities",
                          ORR_MAX_PLANNED);
            return orr_document_blame(document, node, planner->err);
        }
    }
    *orr_map_at(&planner->sizes, file) = size + 1;
    return true;
}

static OrrLayer root_layer(const Planner *planner, OrrAssetId file, uint32_t part) {
    OrrDocument *document = orr_assets_get(planner->context->assets, file)->document;
    return (OrrLayer){document, document->json.root, file, part};
}

/* Adds the node to the newest part, after the templates that it builds on. */
static void add_layer(Planner *planner, OrrLayer layer) {
    OrrPlan *plan = planner->plan;
    uint32_t part = (uint32_t)plan->parts.count - 1;
    for (size_t i = plan->parts.items[part].first_layer; i < plan->layers.count; i++)
        if (plan->layers.items[i].node == layer.node)
            return;
    const char *key = orr_node_template_key(layer.document, layer.node);
    if (key) {
        uint64_t file = *named_file(planner, layer.file, template_name(layer.node, key));
        add_layer(planner, root_layer(planner, (OrrAssetId)file, part));
    }
    ORR_PUSH(plan->layers, layer);
    plan->parts.items[part].layer_count++;
}

/* A child that has the name of one in an earlier layer describes that one further. */
static void gather_children(Planner *planner, OrrLayers layers, const char *key) {
    size_t first = planner->sources.count, lists = 0;
    OrrMap counts = {0}, lasts = {0};
    for (size_t i = 0; i < layers.count; i++)
        lists += json_array_size(json_object_get(layers.items[i].node, key)) > 0;
    for (size_t i = 0; i < layers.count; i++, orr_map_clear(&counts)) {
        ORR_JSON_EACH_ITEM(json_object_get(layers.items[i].node, key), place, child) {
            Source source = {layers.items[i], .is_first = true};
            source.layer.node = child;
            if (lists > 1 && orr_node_name(child)[0]) {
                uint64_t name = orr_hash_string(0, orr_node_name(child));
                uint64_t *last =
                    orr_map_at(&lasts, orr_hash_mix(name, ++*orr_map_at(&counts, name)));
                if (!(source.is_first = !*last))
                    planner->sources.items[first + *last - 1].next =
                        (uint32_t)planner->sources.count;
                *last = planner->sources.count - first + 1;
            }
            ORR_PUSH(planner->sources, source);
        }
    }
    orr_map_free(&counts);
    orr_map_free(&lasts);
}

static uint32_t add_part(OrrPlan *plan, const char *name, uint32_t parent) {
    ORR_PUSH(plan->parts, (OrrPart){name, parent, .first_layer = (uint32_t)plan->layers.count});
    return (uint32_t)plan->parts.count - 1;
}

static bool add_children(Planner *planner, uint32_t parent, OrrLayers layers, int depth) {
    size_t first = planner->sources.count;
    gather_children(planner, layers, parent == ORR_NO_PART ? "entities" : "children");
    for (size_t i = first, end = planner->sources.count; i < end; i++) {
        Source source = planner->sources.items[i];
        if (!source.is_first)
            continue;
        if (depth == ORR_MAX_PLAN_DEPTH) {
            orr_error_set(planner->err, ORR_ERROR_LIMIT, "children are nested more than %d deep",
                          ORR_MAX_PLAN_DEPTH);
            return orr_document_blame(source.layer.document, source.layer.node, planner->err);
        }
        uint32_t part = add_part(planner->plan, orr_node_name(source.layer.node), parent);
        for (add_layer(planner, source.layer); source.next; add_layer(planner, source.layer))
            source = planner->sources.items[source.next];
        if (!add_children(planner, part, orr_plan_layers(planner->plan, part), depth + 1))
            return false;
    }
    planner->sources.count = first;
    return true;
}

static bool expand(Planner *planner, OrrAssetId file) {
    OrrLayer root = root_layer(planner, file, ORR_NO_PART);
    if (root.document->is_scene)
        return add_children(planner, ORR_NO_PART, (OrrLayers){&root, 1}, 0);
    root.root = add_part(planner->plan, "", ORR_NO_PART);
    add_layer(planner, root);
    return add_children(planner, 0, orr_plan_layers(planner->plan, 0), 1);
}

bool orr_plan_make(const OrrDocumentContext *context, OrrAssetId file, OrrPlan *out,
                   OrrError *err) {
    Planner planner = {.context = context, .plan = out, .err = err};
    bool ok = measure(&planner, file, 0) && expand(&planner, file);
    orr_map_free(&planner.files);
    orr_map_free(&planner.sizes);
    free(planner.sources.items);
    return ok;
}

void orr_plan_free(OrrPlan *plan) {
    free(plan->parts.items);
    free(plan->layers.items);
    *plan = (OrrPlan){0};
}

uint32_t orr_plan_find_child(const OrrPlan *plan, uint32_t parent, const char *name) {
    for (uint32_t i = parent + 1; i < plan->parts.count; i++)
        if (plan->parts.items[i].parent == parent && strcmp(plan->parts.items[i].name, name) == 0)
            return i;
    return 0;
}

const char *orr_template_suffix_for(const char *name) {
    return strchr(orr_path_name(name), '.') ? "" : ORR_TEMPLATE_SUFFIX;
}

bool orr_template_check_kind(OrrAssets *assets, OrrAssetId file, OrrError *err) {
    const OrrAsset *asset = orr_assets_get(assets, file);
    return !orr_ends_with(asset->path, ORR_SCENE_SUFFIX) ||
           ORR_FAIL(err, ORR_ERROR_VALUE, "'%s' is a scene, not a template", asset->name);
}

json_t *orr_layer_section(const OrrLayer *layer, const char *name, bool is_script) {
    bool is_settings = layer->document->is_scene && layer->node == layer->document->json.root;
    json_t *sections = json_object_get(layer->node, is_settings ? "settings"
                                                    : is_script ? "scripts"
                                                                : "components");
    return orr_section_of(sections, name, is_script);
}

OrrLayers orr_layers_of_section(OrrLayers layers, const char *name, bool is_script) {
    size_t first = layers.count;
    for (size_t i = layers.count; i-- > 0;) {
        json_t *section = orr_layer_section(&layers.items[i], name, is_script);
        if (json_is_null(section))
            break;
        first = section ? i : first;
    }
    return (OrrLayers){layers.items + first, layers.count - first};
}
