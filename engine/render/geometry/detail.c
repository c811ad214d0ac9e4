#include "render/geometry/detail.h"
#include "render/material/material_block.h"

/* A mesh that spans this much of the picture's height is the subject: it is drawn in full, and no
 * level is made for it. */
#define LARGE 0.25F

float orr_detail_allowance(const OrrFrame *frame, const float at[3], float radius) {
    float slope = frame->frustum.slopes[1], depth = at[2] - radius;
    if (!(depth > 0 && radius < LARGE * slope * at[2]))
        return 0;
    /* Perspective stretches what is off its axis, by the secant of the angle. */
    float aside = (sqrtf(at[0] * at[0] + at[1] * at[1]) + radius) / depth;
    float pixel = 2 * slope * depth / (float)frame->picture->height;
    return frame->quality.lod_error * pixel / sqrtf(1 + aside * aside);
}

static bool uses_uvs(OrrMaterialParts material) {
    for (int slot = 0; slot < ORR_BASIC_SLOT_COUNT; slot++)
        if (material.base->maps[slot])
            return true;
    return material.layers || material.shader;
}

OrrAsset *orr_detail_level(const OrrFrame *frame, uint32_t owner, OrrAssetId id, float allowance) {
    OrrAsset *mesh = orr_assets_get(frame->picture->assets, id);
    bool has_uvs = uses_uvs(orr_material_parts(frame->picture->world, owner));
    OrrAsset *level = orr_mesh_level_so_far(mesh, allowance, has_uvs);
    if (!orr_lod_is_last_so_far(level) ||
        (!frame->may_wait && orr_background_make_level(frame->background, id, mesh, level)))
        return level;
    return orr_mesh_level(id, mesh, allowance, has_uvs, frame->jobs);
}
