#include "render/lighting/shadows.h"
#include "render/lighting/cascades.h"
#include "render/shader/pass.h"

#include <cglm/cglm.h>
#include <string.h>

enum { MAX_MAPS_OF_A_LIGHT = 6 };

static const float widest_single_spot = 60; /* Degrees from the axis. */
static const float filter_room = 1.015F;    /* A map is wider than what it serves, by this. */

bool orr_shadows_need_cube(const OrrLight *light) {
    return light->type == ORR_LIGHT_POINT ||
           (light->type == ORR_LIGHT_SPOT && light->outer_angle > widest_single_spot);
}

void orr_shadows_begin(OrrShadows *shadows, const OrrBatches *seen) {
    shadows->seen = seen;
    shadows->count = 0;
}

/* The texels of a cone's map that receivers are behind. It goes by eighths, so that it seldom
 * changes, and leaves room for the filter. */
static OrrGpuRect find_used(const OrrReceivers *receivers, const OrrDepthView *view, int side) {
    OrrBox seen = orr_receivers_project(receivers, view->rows);
    int low[2], high[2];
    for (int i = 0; i < 2; i++) {
        if (!(seen.min[i] <= 1 && seen.max[i] >= -1))
            return (OrrGpuRect){0};
        low[i] = ORR_MAX((int)floorf(fmaxf(seen.min[i], -1) * 4 + 4) * side / 8 - 4, 0);
        high[i] = ORR_MIN((int)ceilf(fminf(seen.max[i], 1) * 4 + 4) * side / 8 + 4, side);
    }
    return (OrrGpuRect){low[0], low[1], high[0] - low[0], high[1] - low[1]};
}

static OrrShadowMap cone(const OrrReceivers *receivers, int side, OrrGpuLight *light,
                         const float forward[3], float slope, float reach) {
    float axes[3][3];
    orr_depth_view_axes(forward, axes);
    glm_vec3_divs(axes[0], slope * filter_room, light->shadow_right);
    OrrShadowMap map = {0};
    for (int row = 0; row < 3; row++) {
        float *out = map.view.rows[row];
        glm_vec3_divs(axes[row], light->shadow_depth * (row < 2 ? slope * filter_room : 1), out);
        out[3] = -glm_vec3_dot(out, light->place);
    }
    map.casters = orr_depth_view_volume(&map.view);
    float *end = map.casters.planes[map.casters.count++];
    glm_vec3_negate_to(axes[2], end);
    end[3] = reach - glm_vec3_dot(end, light->place);
    if (orr_receivers_may_touch(receivers, &map.casters))
        map.used = find_used(receivers, &map.view, side);
    return map;
}

static int plan_cones(const OrrReceivers *receivers, const OrrFrame *frame, const OrrLight *light,
                      const float back[3], OrrGpuLight *placed, OrrShadowMap *maps) {
    const OrrFrustum *frustum = &frame->frustum;
    float reach = glm_vec3_norm(placed->place) +
                  receivers->farthest * frustum->secants[0] * frustum->secants[1] +
                  (frustum->is_parallel ? frustum->slopes[0] + frustum->slopes[1] : 0);
    reach = exp2f(ceilf(log2f(reach))); /* So that it seldom changes as things move. */
    reach = light->range > 0 ? fminf(reach, fmaxf(light->range, 1e-6F)) : reach;
    /* What depth can resolve. */
    placed->shadow_depth = reach * (frame->block.far_z == 0 ? 1e-6F : 4e-4F);
    if (!orr_shadows_need_cube(light)) {
        maps[0] = cone(receivers, frame->quality.shadow_side, placed,
                       (vec3){-back[0], -back[1], -back[2]},
                       tanf(glm_rad(fmaxf(light->outer_angle, 0.1F))), reach);
        return 1;
    }
    for (int face = 0; face < 6; face++) {
        vec3 forward = {0};
        forward[face / 2] = face % 2 ? -1 : 1;
        maps[face] = cone(receivers, frame->quality.shadow_side, placed, forward, 1, reach);
    }
    return 6;
}

void orr_shadows_add(OrrShadows *shadows, const OrrFrame *frame, const OrrLight *light,
                     const float back[3], OrrGpuLight *placed, OrrCascades *cascades) {
    if (shadows->seen)
        orr_receivers_measure(&shadows->receivers, shadows->seen, frame);
    shadows->seen = NULL;
    OrrShadowMap maps[MAX_MAPS_OF_A_LIGHT];
    int count = light->type == ORR_LIGHT_DIRECTIONAL
                    ? orr_cascades_plan(&shadows->receivers, frame, placed, cascades, maps)
                    : plan_cones(&shadows->receivers, frame, light, back, placed, maps);
    for (int i = 0; light->radius > 0 && i < count;
         i++) { /* A soft edge is read from far around. */
        maps[i].used = (OrrGpuRect){0, 0, frame->quality.shadow_side, frame->quality.shadow_side};
        maps[i].casters = orr_depth_view_volume(&maps[i].view);
    }
    if (shadows->count + count > ORR_MAX_SHADOW_MAPS) {
        if (!shadows->has_warned)
            orr_log(frame->log, ORR_LOG_WARNING,
                    "the lights in view need more than %d shadow maps; the newest cast no shadow",
                    ORR_MAX_SHADOW_MAPS);
        shadows->has_warned = true;
        return;
    }
    placed->shadow_maps = count ? (float)(shadows->count * 8 + count) : 0;
    memcpy(&shadows->planned[shadows->count], maps, (size_t)count * sizeof *maps);
    shadows->count += count;
}

/* The texels in which casters have changed since the last picture. */
static OrrGpuRect find_disturbed(const OrrShadowMap *map, const OrrFrame *frame) {
    const OrrProxies *proxies = frame->proxies;
    OrrBox extent = orr_box_empty;
    for (size_t i = 0; i < proxies->disturbed.count; i++) {
        const OrrSphere *sphere = &proxies->disturbed.items[i];
        vec3 centre;
        glm_vec3_sub((float *)sphere->centre, (float *)frame->frustum.eye, centre);
        if (orr_volume_touches(&map->casters, frame->frustum.eye, sphere->centre, sphere->radius))
            orr_depth_view_add_extent(&map->view, centre, sphere->radius, &extent);
    }
    if (!(extent.min[0] <= extent.max[0]))
        return (OrrGpuRect){0};
    for (int i = 0; i < 2; i++) {
        extent.min[i] = (extent.min[i] + 1) / 2;
        extent.max[i] = (extent.max[i] + 1) / 2;
    }
    return orr_extent_rect(&extent, frame->quality.shadow_side, frame->quality.shadow_side, 2);
}

/* A user's shader may cut out what it likes, when it likes. */
static bool has_user_shader(const OrrBatches *batches) {
    for (size_t i = 0; i < batches->list.count; i++)
        if (batches->list.items[i].shader)
            return true;
    return false;
}

static void draw_map(OrrShadows *shadows, int map, OrrDrawList *casters, const OrrFrame *frame) {
    OrrShadowMap part = shadows->planned[map];
    int side = frame->quality.shadow_side;
    OrrFrame seen = orr_depth_view_frame(frame, &part.casters, ORR_SHADOW_CAST);
    seen.culls_back_of_solids = part.view.is_parallel;
    OrrDrawnMap *drawn = &shadows->drawn[map],
                now = {frame->proxies->picture, .cull_view = orr_cull_view_of(&seen),
                       .used = part.used};
    memcpy(now.rows, part.view.rows, sizeof now.rows);
    bool is_kept =
        drawn->picture && drawn->picture + 1 == now.picture && frame->proxies->has_few_changes &&
        orr_cull_view_equal(&drawn->cull_view, &now.cull_view) &&
        memcmp((const void *)drawn->rows, (const void *)now.rows, sizeof now.rows) == 0 &&
        memcmp(&drawn->used, &now.used, sizeof now.used) == 0;
    *drawn = now;
    OrrGpuRect disturbed = is_kept ? find_disturbed(&part, frame) : part.used;
    /* To clear a part costs several times as much for each texel. */
    is_kept &= disturbed.width * disturbed.height < part.used.width * part.used.height / 2;
    if (is_kept && !(part.used = orr_rect_meet(part.used, disturbed)).width)
        return;
    if (is_kept)
        orr_depth_view_narrow(&part.view, part.used, side, &part.casters);
    orr_draw_list_gather(casters, &seen);
    orr_depth_view_draw(&part.view, casters, &seen,
                        (OrrGpuPassDesc){"a shadow map", .depth = {&shadows->maps, map, true},
                                         .scissor = part.used, .keeps_rest = is_kept});
    if (has_user_shader(&casters->batches))
        drawn->picture = 0;
}

void orr_shadows_draw(OrrShadows *shadows, OrrDrawList *casters, OrrFrame *frame) {
    orr_frame_share(frame, "shadow_maps", &shadows->maps);
    if (!frame->lighting.SHADOWS) {
        orr_gpu_texture_free(frame->gpu, &shadows->maps);
        return;
    }
    OrrGpuTextureDesc desc = {"shadow maps",
                              ORR_GPU_ARRAY,
                              ORR_GPU_DEPTH32F,
                              frame->quality.shadow_side,
                              frame->quality.shadow_side,
                              ORR_MAX(ORR_MAX(shadows->count, 1), shadows->maps.desc.layers)};
    if (orr_gpu_texture_fit(frame->gpu, &shadows->maps, desc))
        memset(shadows->drawn, 0, sizeof shadows->drawn);
    for (int i = 0; i < shadows->count; i++)
        if (shadows->planned[i].used.width)
            draw_map(shadows, i, casters, frame);
}
