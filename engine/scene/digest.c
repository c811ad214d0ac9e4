#include "scene/digest.h"
#include "core/hash.h"
#include "core/sort.h"
#include "reflect/field.h"
#include "world/components.h"
#include "world/hierarchy.h"
#include "world/names.h"

#include <stdlib.h>
#include <string.h>

void orr_digest_integer(OrrDigest *digest, uint64_t value) {
    digest->hash = orr_hash_mix(digest->hash, value);
}

void orr_digest_number(OrrDigest *digest, double value) {
    orr_digest_bytes(digest, &value, sizeof value);
}

void orr_digest_bytes(OrrDigest *digest, const void *bytes, size_t size) {
    digest->hash = orr_hash_bytes(orr_hash_mix(digest->hash, size), bytes, size);
}

void orr_digest_string(OrrDigest *digest, const char *string) {
    orr_digest_bytes(digest, string, strlen(string));
}

void orr_digest_entity(OrrDigest *digest, OrrEntity entity) {
    if (orr_entity_is_alive(digest->world, entity))
        orr_digest_integer(digest, digest->ranks[entity.index]);
    else
        orr_digest_integer(digest, orr_entity_is_none(entity) ? 0 : UINT64_MAX);
}

void orr_digest_asset(OrrDigest *digest, OrrAssetId id) {
    const OrrAsset *asset = id < ORR_FIRST_LOADED_ASSET ? NULL : orr_assets_get(digest->assets, id);
    if (asset)
        orr_digest_integer(digest, asset->hash);
    else
        orr_digest_string(digest, orr_builtin_asset_name(id));
}

static void add_components(OrrDigest *digest, OrrEntity entity) {
    OrrWorld *world = digest->world;
    ORR_EACH_COMPONENT(id, world, entity) {
        const OrrComponentType *type = world->pools[id].type;
        if (type->primary &&
            memcmp(orr_component_get(world, entity, id), type->defaults, type->size) == 0)
            continue;
        orr_digest_string(digest, type->name);
        for (size_t i = 0; i < orr_own_field_count(type); i++) {
            OrrValue value = orr_field_get(world, entity, id, &type->fields[i]);
            if (value.type == ORR_TYPE_ENTITY)
                orr_digest_entity(digest, value.entity);
            else if (orr_type_is_asset(value.type))
                orr_digest_asset(digest, value.asset);
            else
                digest->hash = orr_value_hash(digest->hash, &value);
        }
    }
}

static void add_entity(OrrDigest *digest, OrrEntity entity) {
    const OrrWorld *world = digest->world;
    OrrEntity parent = orr_entity_parent(world, entity);
    orr_digest_string(digest, orr_entity_name(world, entity));
    orr_digest_entity(digest, parent);
    if (!orr_entity_is_none(parent)) /* GetChildren shows their order. */
        orr_digest_integer(digest, digest->ranks[world->nodes[entity.index].next_sibling]);
    add_components(digest, entity);
}

OrrDigest orr_digest_begin(OrrWorld *world, OrrAssets *assets) {
    uint32_t slots = world->state->index_count;
    OrrDigest digest = {
        .world = world, .assets = assets, .ranks = orr_alloc(slots, sizeof(uint32_t))};
    OrrSortList by_age = {0}, spare = {0};
    for (OrrEntity entity = ORR_ROOT; orr_world_next_entity(world, &entity);)
        ORR_PUSH(by_age, (OrrSortItem){world->nodes[entity.index].serial, entity.index});
    orr_sort(&by_age, &spare);
    for (uint32_t i = 0; i < by_age.count; i++)
        digest.ranks[by_age.items[i].value] = i + 1;

    add_components(&digest, ORR_ROOT);
    orr_digest_integer(&digest, by_age.count);
    for (size_t i = 0; i < by_age.count; i++)
        add_entity(&digest, orr_entity_at(world, by_age.items[i].value));
    free(by_age.items);
    free(spare.items);
    return digest;
}

uint64_t orr_digest_end(OrrDigest *digest) {
    free(digest->ranks);
    digest->ranks = NULL;
    return digest->hash;
}
