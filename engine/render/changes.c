#include "render/changes.h"
#include "core/hash.h"
#include "render/view_textures.h"
#include "world/components.h"

enum { MAX_COMPARED = 1024 };

static bool replace(uint64_t *kept, uint64_t hash) {
    bool differs = *kept != hash;
    *kept = hash;
    return differs;
}

/* An id that was freed may stand for something else by the next picture. */
static uint64_t hash_asset(uint64_t hash, OrrAssets *assets, OrrAssetId id) {
    const OrrAsset *asset = orr_assets_get(assets, id);
    return asset ? orr_hash_mix(hash, asset->hash) : hash;
}

/* A node of a model may be a joint. */
static bool can_be_seen(const OrrWorld *world, OrrEntity entity) {
    const OrrMesh *mesh = orr_component_get(world, entity, ORR_COMPONENT_MESH);
    return !entity.index || (mesh && mesh->visible) ||
           orr_component_has(world, entity, ORR_COMPONENT_LIGHT) ||
           orr_component_has(world, entity, ORR_COMPONENT_VIEW_TEXTURES) ||
           orr_component_has(world, entity, ORR_COMPONENT_MODEL_LINK);
}

/* Scripts often set things to what they were, in every frame. */
static uint64_t hash_touched(const OrrPicture *picture, const OrrIndexList *touched) {
    const OrrWorld *world = picture->world;
    uint64_t sum = 1;
    for (size_t i = 0; i < touched->count; i++) {
        OrrEntity entity = orr_entity_at(world, touched->items[i]);
        if (!can_be_seen(world, entity)) {
            sum += orr_hash_mix(0, entity.index); /* It may have been until now. */
            continue;
        }
        uint64_t hash =
            orr_hash_bytes(entity.index, &world->matrices[entity.index], sizeof(OrrMatrix));
        ORR_EACH_COMPONENT(id, world, entity) {
            const void *data = orr_component_get(world, entity, id);
            hash = orr_hash_bytes(hash + id, data, data ? world->pools[id].type->size : 0);
        }
        const OrrMesh *mesh = orr_component_get(world, entity, ORR_COMPONENT_MESH);
        sum += hash_asset(hash, picture->assets, mesh ? mesh->source : 0);
    }
    return sum;
}

static bool has_world_changed(OrrPictureChanges *changes, const OrrPicture *picture) {
    OrrWorld *world = (OrrWorld *)picture->world;
    const OrrIndexList *touched =
        orr_changes_read(world, &changes->reader, orr_assets_revision(picture->assets));
    bool has_changed = !touched || touched->count > MAX_COMPARED;
    if (has_changed)
        changes->touched = 0;
    else if (touched->count)
        has_changed = replace(&changes->touched, hash_touched(picture, touched));
    orr_changes_clear(world, &changes->reader);
    return has_changed;
}

static uint64_t hash_arena(uint64_t hash, const OrrArena *arena) {
    return orr_hash_bytes(orr_hash_mix(hash, arena->used), arena->base, arena->used);
}

/* A list's sprites all age together, so its ends stand for it. */
static uint64_t hash_sprites(uint64_t hash, const OrrSpriteLists *lists) {
    for (size_t i = 0; lists && i < lists->count; i++) {
        const OrrSpriteList *list = &lists->items[i];
        hash = orr_hash_bytes(hash + list->count, &list->look,
                              offsetof(OrrSpriteLook, is_additive) + 1);
        hash = orr_hash_bytes(hash, &list->items[0], sizeof(OrrSprite));
        hash = orr_hash_bytes(hash, &list->items[list->count - 1], sizeof(OrrSprite));
    }
    return hash;
}

bool orr_scene_has_changed(OrrPictureChanges *changes, const OrrPicture *picture, bool uses_time) {
    const double numbers[] = {picture->width,         picture->height,
                              picture->msaa,          (double)picture->outlined_count,
                              picture->outline_scale, uses_time ? picture->time : 0};
    uint64_t hash = orr_hash_bytes(orr_hash_bytes(0, numbers, sizeof numbers), &picture->view,
                                   sizeof picture->view);
    for (size_t i = 0; i < picture->outlined_count; i++)
        hash = orr_hash_mix(hash, orr_entity_bits(picture->outlined[i]));
    for (size_t i = 0; i < ORR_COUNT(picture->overlays); i++)
        hash = picture->overlays[i] ? hash_arena(hash, &picture->overlays[i]->lines) : hash;
    hash = hash_sprites(orr_hash_mix(hash, orr_texture_views_hash(picture)), picture->sprites);
    bool has_changed = replace(&changes->scene, hash);
    return has_world_changed(changes, picture) || has_changed;
}

bool orr_overlay_has_changed(OrrPictureChanges *changes, const OrrPicture *picture) {
    uint64_t hash = orr_assets_revision(picture->assets);
    for (size_t i = 0; i < ORR_COUNT(picture->overlays); i++) {
        const OrrOverlay *overlay = picture->overlays[i];
        hash = overlay ? hash_arena(hash_arena(hash, &overlay->items), &overlay->text) : hash;
        for (size_t j = 0; overlay && j < overlay->items.used / sizeof(OrrOverlayItem); j++)
            hash = hash_asset(hash, picture->assets,
                              ((const OrrOverlayItem *)overlay->items.base)[j].asset);
    }
    return replace(&changes->overlay, hash);
}
