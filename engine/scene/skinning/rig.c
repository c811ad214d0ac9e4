#include "scene/skinning/rig.h"
#include "core/hash.h"
#include "world/hierarchy.h"

#include <string.h>

static const OrrField link_fields[] = {
    {.name = "root", .type = ORR_TYPE_ENTITY, .offset = offsetof(OrrModelLink, root)},
    {.name = "model", .type = ORR_TYPE_MESH, .offset = offsetof(OrrModelLink, model)},
    {.name = "node", .type = ORR_TYPE_INT, .offset = offsetof(OrrModelLink, node)},
    {.name = "isPart", .type = ORR_TYPE_BOOL, .offset = offsetof(OrrModelLink, is_part)},
};

const OrrComponentType orr_model_link_type = {
    .name = "ModelLink",
    .primary = &orr_transform_type,
    .size = sizeof(OrrModelLink),
    .defaults = &(const OrrModelLink){.model = 0},
    ORR_FIELDS(link_fields),
};

static void get_weights(OrrOwner owner, OrrValue *out) {
    out->string = (OrrString){owner.data, sizeof(OrrMorph)};
}

static bool set_weights(OrrOwner owner, const OrrValue *value, OrrError *err) {
    OrrMorph morph = {0};
    memcpy(&morph, value->string.text, ORR_MIN(value->string.length, sizeof morph));
    if (!orr_all_finite(morph.weights, ORR_MAX_MORPH_TARGETS))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "a weight is not finite");
    *(OrrMorph *)owner.data = morph;
    return true;
}

const OrrComponentType orr_morph_type = {
    .name = "Morph",
    .primary = &orr_transform_type,
    .size = sizeof(OrrMorph),
    .defaults = &(const OrrMorph){.weights = {0}},
    .fields = &(const OrrField){.name = "weights",
                                .type = ORR_TYPE_STRING,
                                .flags = ORR_FIELD_BINARY,
                                .get = get_weights,
                                .set = set_weights},
    .field_count = 1,
};

const OrrModel *orr_rig_model(const OrrWorld *world, OrrAssets *assets, OrrEntity entity,
                              const OrrModelLink **link) {
    *link = orr_component_get(world, entity, ORR_COMPONENT_MODEL_LINK);
    const OrrAsset *asset = *link ? orr_assets_get(assets, (*link)->model) : NULL;
    return asset ? asset->model : NULL;
}

uint64_t orr_rig_key(OrrEntity root, uint32_t number) {
    return orr_hash_mix(orr_hash_mix(0, orr_entity_bits(root)), number);
}

static void note(OrrRigs *rigs, const OrrModelLink *link, uint32_t index) {
    if (link && !link->is_part)
        *orr_map_at(&rigs->entities, orr_rig_key(link->root, link->node)) = index;
}

/* The root's own link is noted too, which shows that this has been done. */
static void note_descendants(OrrRigs *rigs, const OrrWorld *world, OrrEntity root) {
    if (!orr_entity_is_alive(world, root) ||
        orr_map_get(&rigs->entities, orr_rig_key(root, ORR_MODEL_NONE)))
        return;
    for (uint32_t at = root.index; at; at = orr_hierarchy_next(world, root.index, at, true))
        note(rigs, orr_component_get(world, orr_entity_at(world, at), ORR_COMPONENT_MODEL_LINK),
             at);
}

static void note_all(OrrRigs *rigs, const OrrWorld *world) {
    OrrComponentList links = orr_component_list(world, ORR_COMPONENT_MODEL_LINK);
    for (size_t i = 0; i < links.count; i++)
        note(rigs, (const OrrModelLink *)links.items + i, links.owners[i]);
    rigs->is_complete = true;
}

OrrEntity orr_rigs_find(OrrRigs *rigs, const OrrWorld *world, OrrEntity root, uint32_t node) {
    uint64_t key = orr_rig_key(root, node), index = orr_map_get(&rigs->entities, key);
    if (!index && !rigs->is_complete) {
        note_descendants(rigs, world, root);
        if (!orr_map_get(&rigs->entities, key))
            note_all(rigs, world);
        index = orr_map_get(&rigs->entities, key);
    }
    return orr_entity_at(world, (uint32_t)index);
}

void orr_rigs_clear(OrrRigs *rigs) {
    orr_map_clear(&rigs->entities);
    rigs->is_complete = false;
}

void orr_rigs_free(OrrRigs *rigs) {
    orr_map_free(&rigs->entities);
    *rigs = (OrrRigs){0};
}
