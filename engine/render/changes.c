#include "render/changes.h"
#include "core/hash.h"
#include "scene/components/components.h"
#include "world/components.h"

enum { MAX_COMPARED = 1024 };

static bool replace(uint64_t *kept, uint64_t hash) {
    bool differs = *kept != hash;
    *kept = hash;
    return differs;
}

/* A node of a model may be a joint. */
static bool can_be_seen(const OrrWorld *world, OrrEntity entity) {
    const OrrMesh *mesh = orr_component_get(world, entity, ORR_COMPONENT_MESH);
    return !entity.index || (mesh && mesh->visible) ||
           orr_component_has(world, entity, ORR_COMPONENT_LIGHT) ||
           orr_component_has(world, entity, ORR_COMPONENT_MODEL_LINK);
}

/* Scripts often set things to what they were, in every frame. */
static uint64_t hash_touched(const OrrWorld *world, const OrrIndexList *touched) {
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
        sum += hash;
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
        has_changed = replace(&changes->touched, hash_touched(world, touched));
    orr_changes_clear(world, &changes->reader);
    return has_changed;
}

static uint64_t hash_arena(uint64_t hash, const OrrArena *arena) {
    return orr_hash_bytes(orr_hash_mix(hash, arena->used), arena->base, arena->used);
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
    bool has_changed = replace(&changes->scene, hash);
    return has_world_changed(changes, picture) || has_changed;
}

bool orr_overlay_has_changed(OrrPictureChanges *changes, const OrrPicture *picture) {
    uint64_t hash = 0;
    for (size_t i = 0; i < ORR_COUNT(picture->overlays); i++) {
        const OrrOverlay *overlay = picture->overlays[i];
        for (size_t at = 0; overlay && at < overlay->items.used; at += sizeof(OrrOverlayItem))
            hash = orr_hash_bytes(hash, overlay->items.base + at,
                                  offsetof(OrrOverlayItem, is_fixed_width) + sizeof(bool));
        hash = overlay ? hash_arena(hash, &overlay->text) : hash;
    }
    return replace(&changes->overlay, hash);
}
