#include "render/gi/virtual_lights.h"

#include <cglm/cglm.h>
#include <string.h>

/* A walk over every glowing triangle, which drops a virtual light each time that it has passed
 * `share`. */
typedef struct Walk {
    double power, share;
    OrrVirtualLight *vpls;
    int count, wanted;
} Walk;

typedef struct Glow {
    const OrrGeometry *geometry;
    OrrMatrix matrix; /* To a position relative to the eye. */
    float radiance[3];
    float side; /* 1 if it leaves the side from which the corners run anticlockwise, or -1. */
} Glow;

/* `along` is from 0 to 1, and so is the share of the triangle that lies before the chosen point. */
static void drop_vpl(Walk *walk, const Glow *glow, float corners[3][3], float normal[3],
                     float along) {
    OrrVirtualLight *vpl = &walk->vpls[walk->count];
    float across = fmodf(0.5F + (float)walk->count++ * 0.618034F, 1), edge[3];
    glm_vec3_lerp(corners[1], corners[2], across, edge);
    glm_vec3_lerp(corners[0], edge, sqrtf(along), vpl->position);
    glm_vec3_divs(normal, glm_vec3_norm(normal) * glow->side, vpl->normal);
    memcpy(vpl->radiance, glow->radiance, sizeof vpl->radiance);
    vpl->area = (float)(walk->share / glm_vec3_hadd(vpl->radiance));
}

static void walk_triangles(Walk *walk, const Glow *glow) {
    const OrrGeometry *geometry = glow->geometry;
    double brightness = (double)glow->radiance[0] + glow->radiance[1] + glow->radiance[2];
    for (uint32_t first = 0; first + 2 < geometry->index_count; first += 3) {
        float corners[3][3], edges[2][3], normal[3];
        for (uint32_t i = 0; i < 3; i++)
            orr_matrix_point(&glow->matrix, geometry->positions[geometry->indices[first + i]],
                             corners[i]);
        glm_vec3_sub(corners[1], corners[0], edges[0]);
        glm_vec3_sub(corners[2], corners[0], edges[1]);
        glm_vec3_cross(edges[0], edges[1], normal);
        double power = brightness * glm_vec3_norm(normal) / 2;
        if (!isnormal(power))
            continue;
        while (walk->count < walk->wanted) {
            double along = ((walk->count + 0.5) * walk->share - walk->power) / power;
            if (along >= 1)
                break;
            drop_vpl(walk, glow, corners, normal, (float)fmax(along, 0));
        }
        walk->power += power;
    }
}

static void walk_mesh(Walk *walk, const OrrFrame *frame, const OrrBatch *batch, uint32_t owner) {
    const OrrWorld *world = frame->picture->world;
    OrrMaterialParts material = orr_material_parts(world, owner);
    if (material.shader ||
        orr_assets_get(frame->picture->assets, material.base->maps[ORR_SLOT_EMISSIVE]))
        return;
    Glow glow = {&batch->mesh->geometry, world->matrices[owner],
                 .side = batch->is_mirrored ? -1 : 1};
    for (int i = 0; i < 3; i++) {
        glow.matrix.rows[i][3] -= frame->frustum.eye[i];
        glow.radiance[i] = orr_srgb_decode(frame->srgb, material.base->emissive[i]) *
                           material.base->emissive_strength;
    }
    walk_triangles(walk, &glow);
    glow.side = -glow.side;
    if (material.base->double_sided)
        walk_triangles(walk, &glow);
}

static void walk_casters(Walk *walk, const OrrBatches *casters, const OrrFrame *frame) {
    const OrrWorld *world = frame->picture->world;
    for (size_t i = 0; i < casters->list.count; i++) {
        const OrrBatch *batch = &casters->list.items[i];
        if (batch->defines.SKINNED || batch->defines.MORPHED || batch->defines.ALPHA_MASK)
            continue;
        for (uint32_t j = 0; j < batch->count; j++) {
            uint32_t owner = casters->instances.items[batch->first + j];
            const OrrMaterial *material = orr_material_parts(world, owner).base;
            const float *glow = material->emissive;
            if (!material->unlit && glow[0] + glow[1] + glow[2] > 0)
                walk_mesh(walk, frame, batch, owner);
        }
    }
}

float orr_virtual_lights_place(const OrrBatches *casters, const OrrFrame *frame,
                               OrrVirtualLight *vpls, int count) {
    Walk measure = {0};
    walk_casters(&measure, casters, frame);
    Walk cut = {.share = measure.power / count, .vpls = vpls, .wanted = count};
    if (!isnormal((float)cut.share))
        return 0;
    walk_casters(&cut, casters, frame);
    return (float)cut.share;
}
