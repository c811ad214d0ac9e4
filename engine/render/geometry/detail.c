#include "render/geometry/detail.h"
#include "render/geometry/proxies.h"

/* A mesh that spans this much of the picture's height is the subject: it is drawn in full, and no
 * level is made for it. */
#define LARGE 0.25F

float orr_detail_allowance(const OrrFrame *frame, const float at[3], float radius, float girth) {
    const OrrFrustum *frustum = &frame->frustum;
    float slope = frustum->slopes[1], spread = orr_frustum_spread(frustum, at[2] - radius);
    if (!(spread > 0 && girth < LARGE * slope * orr_frustum_spread(frustum, at[2])))
        return 0;
    /* Perspective stretches what is off its axis, by the secant of the angle. */
    float aside =
        frustum->is_parallel ? 0 : (sqrtf(at[0] * at[0] + at[1] * at[1]) + radius) / spread;
    float pixel = 2 * slope * spread / (float)frame->picture->height;
    return frame->quality.lod_error * pixel / sqrtf(1 + aside * aside);
}

static bool is_bare_sphere(const OrrFrame *frame, uint32_t owner, OrrAssetId id) {
    return id == ORR_PRIMITIVE_ASSET(ORR_PRIMITIVE_SPHERE) &&
           !frame->proxies->list.items[owner].uses_uvs;
}

OrrAsset *orr_detail_of_large(const OrrFrame *frame, uint32_t owner, OrrAssetId id, float depth) {
    const OrrMatrix *matrix = &frame->picture->world->matrices[owner];
    float width = 0, column[3];
    for (int axis = 0; axis < 3; axis += orr_mesh_is_straight(id) ? 2 : 1) {
        orr_matrix_column(matrix, axis, column);
        width = fmaxf(width, hypotf(hypotf(column[0], column[1]), column[2]));
    }
    float spread = orr_frustum_spread(&frame->frustum, fmaxf(depth - width / 2, width / 8));
    float pixel = 2 * frame->frustum.slopes[1] * spread / (float)frame->picture->height;
    float allowance = frame->quality.lod_error * pixel / width;
    OrrAsset *mesh = orr_assets_get(frame->picture->assets, id);
    return allowance < ORR_ROUND_ERROR && is_bare_sphere(frame, owner, id)
               ? orr_sphere_level(mesh, ORR_SPHERE_ERROR / ORR_ROUND_ERROR * allowance)
               : orr_mesh_finer_level(id, mesh, allowance);
}

OrrAsset *orr_detail_level(const OrrFrame *frame, uint32_t owner, OrrAssetId id, float allowance) {
    OrrAsset *mesh = orr_assets_get(frame->picture->assets, id);
    if (is_bare_sphere(frame, owner, id))
        return orr_sphere_level(mesh, fmaxf(allowance, ORR_SPHERE_ERROR));
    bool has_uvs = frame->proxies->list.items[owner].uses_uvs;
    OrrAsset *level = orr_mesh_level_so_far(mesh, allowance, has_uvs);
    if (!orr_lod_is_last_so_far(level) ||
        (!frame->may_wait && orr_background_make_level(frame->background, id, mesh, level)))
        return level;
    return orr_mesh_level(id, mesh, allowance, has_uvs, frame->jobs);
}
