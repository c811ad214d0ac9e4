#include "render/lighting/shadows.h"
#include "render/shader/pass.h"

#include <cglm/cglm.h>
#include <string.h>

enum { MAX_MAPS_OF_A_LIGHT = 6 };

static const float widest_single_spot = 60; /* Degrees from the axis. */
static const float filter_room = 1.015F;    /* A map is wider than what it serves, by this. */
static const float blend_room = 1.11F;      /* A cascade fades into the next in its outer tenth. */

void orr_shadows_begin(OrrShadows *shadows, const OrrBatches *seen) {
    shadows->seen = seen;
    shadows->count = 0;
    shadows->nearest = shadows->farthest = 0;
}

static void measure_receivers(OrrShadows *shadows, const OrrFrame *frame) {
    const OrrFrustum *frustum = &frame->frustum;
    float nearest = frustum->far, farthest = frustum->near;
    for (size_t i = 0; i < shadows->seen->instances.count; i++) {
        /* A box reaches at most three radii from its sphere's centre, and most can be passed by. */
        const OrrSphere *sphere =
            &frame->proxies->list.items[shadows->seen->instances.items[i]].sphere;
        float at[3], near_enough = nearest + 3 * sphere->radius;
        orr_frustum_locate(frustum, sphere->centre, at);
        if (at[2] + 3 * sphere->radius < farthest && glm_vec3_norm2(at) > near_enough * near_enough)
            continue;
        OrrBox box = orr_batches_box(shadows->seen, frame, i);
        float gap[3], depth = 0;
        for (int axis = 0; axis < 3; axis++) {
            float low = box.min[axis] - frustum->eye[axis];
            float high = box.max[axis] - frustum->eye[axis];
            gap[axis] = fmaxf(fmaxf(low, -high), 0);
            depth += fmaxf(low * frustum->axes[2][axis], high * frustum->axes[2][axis]);
        }
        nearest = fminf(nearest, glm_vec3_norm(gap));
        farthest = fmaxf(farthest, depth);
    }
    shadows->farthest = fminf(farthest, frustum->far);
    shadows->nearest = ORR_CLAMP(nearest, frustum->near, shadows->farthest);
}

/* A sphere around the view from `start` to `depth`. Its size ignores where the camera looks, and it
 * moves by whole texels, so that a shadow's edge stays still. */
static OrrDepthView cascade(const OrrFrustum *frustum, const float to_light[3], double start,
                            double depth) {
    double slope = hypotf(frustum->slopes[0], frustum->slopes[1]);
    double ahead = fmin((start + depth) * (1 + slope * slope) / 2, depth);
    double radius = hypot(depth - ahead, depth * slope) * blend_room;
    double texel = 2 * radius / ORR_SHADOW_SIDE;
    float axes[3][3];
    orr_depth_view_axes(to_light, axes);
    OrrDepthView view = {.is_parallel = true};
    for (int row = 0; row < 3; row++) {
        double eye = 0, centre = 0;
        for (int i = 0; i < 3; i++) {
            view.rows[row][i] = (float)(axes[row][i] / radius);
            eye += (double)axes[row][i] * frustum->eye[i];
            centre += axes[row][i] * (frustum->eye[i] + frustum->axes[2][i] * ahead);
        }
        view.rows[row][3] = (float)((eye - round(centre / texel) * texel) / radius);
    }
    return view;
}

/* A narrow view is a thin beam, which a sphere that reaches back to the eye would mostly miss. So
 * it is cut into slices about as long as it is wide, at roots of two. Returns 0 if that would take
 * too many. */
static int plan_slices(const OrrShadows *shadows, const OrrFrustum *frustum,
                       const float to_light[3], OrrDepthView *views) {
    double slope = hypotf(frustum->slopes[0], frustum->slopes[1]);
    double nearest = log2(shadows->nearest / hypot(1, slope)), farthest = log2f(shadows->farthest);
    for (int steps = 1 << (int)ORR_CLAMP(log2(0.5 / slope), 0, 20); steps > 1; steps /= 2) {
        double first = floor(nearest * steps);
        double count = fmax(ceil(farthest * steps) - first, 1);
        if (count > MAX_MAPS_OF_A_LIGHT)
            continue;
        for (int i = 0; i < (int)count; i++)
            views[i] = cascade(frustum, to_light, exp2((first + i) / steps),
                               exp2((first + i + 1) / steps));
        return (int)count;
    }
    return 0;
}

/* Cascades end at powers of two, so that they keep their sizes as things move. Where there are too
 * few for each to double the last, the far ones take the longer steps. */
static int plan_cascades(const OrrShadows *shadows, const OrrFrustum *frustum,
                         const float to_light[3], OrrDepthView *views) {
    int slices = plan_slices(shadows, frustum, to_light, views);
    if (slices)
        return slices;
    int power = (int)ceilf(log2f(shadows->nearest)), last = (int)ceilf(log2f(shadows->farthest));
    int count = ORR_MIN(last - power + 1, MAX_MAPS_OF_A_LIGHT);
    for (int i = 0; i < count; i++) {
        views[i] = cascade(frustum, to_light, 0, ldexp(1, power));
        power += (last - power) / ORR_MAX(count - 1 - i, 1);
    }
    return count;
}

static OrrDepthView cone(const float place[3], const float forward[3], float slope, float near) {
    float axes[3][3];
    orr_depth_view_axes(forward, axes);
    OrrDepthView view = {0};
    for (int row = 0; row < 3; row++) {
        glm_vec3_divs(axes[row], row < 2 ? near * slope * filter_room : near, view.rows[row]);
        for (int i = 0; i < 3; i++)
            view.rows[row][3] -= view.rows[row][i] * place[i];
    }
    return view;
}

static int plan_cones(const OrrFrame *frame, const OrrLight *light, const float place[3],
                      const float back[3], float reach, OrrDepthView *views) {
    float near = reach * (frame->block.far_z == 0 ? 1e-6F : 5e-4F); /* What depth can resolve. */
    if (light->type == ORR_LIGHT_SPOT && light->outer_angle <= widest_single_spot) {
        views[0] = cone(place, (vec3){-back[0], -back[1], -back[2]},
                        tanf(glm_rad(fmaxf(light->outer_angle, 0.1F))), near);
        return 1;
    }
    for (int face = 0; face < 6; face++) {
        vec3 forward = {0};
        forward[face / 2] = face % 2 ? -1 : 1;
        views[face] = cone(place, forward, 1, near);
    }
    return 6;
}

int orr_shadows_add(OrrShadows *shadows, const OrrFrame *frame, const OrrLight *light,
                    const float place[3], const float back[3]) {
    const OrrFrustum *frustum = &frame->frustum;
    if (shadows->farthest == 0)
        measure_receivers(shadows, frame);
    float reach = hypotf(hypotf(place[0], place[1]), place[2]) +
                  shadows->farthest * frustum->secants[0] * frustum->secants[1];
    reach = light->range > 0 ? fminf(reach, fmaxf(light->range, 1e-6F)) : reach;

    OrrDepthView views[MAX_MAPS_OF_A_LIGHT];
    int count = light->type == ORR_LIGHT_DIRECTIONAL
                    ? plan_cascades(shadows, frustum, back, views)
                    : plan_cones(frame, light, place, back, reach, views);
    int first = shadows->count;
    if (first + count > ORR_MAX_SHADOW_MAPS) {
        if (!shadows->has_warned)
            orr_log(frame->log, ORR_LOG_WARNING,
                    "the lights in view need more than %d shadow maps; the newest cast no shadow",
                    ORR_MAX_SHADOW_MAPS);
        shadows->has_warned = true;
        return 0;
    }
    for (int i = 0; i < count; i++) {
        shadows->views[first + i] = views[i];
        memcpy(shadows->ranges[first + i], place, sizeof(float[3]));
        shadows->ranges[first + i][3] = reach;
    }
    shadows->count += count;
    return first * 8 + count;
}

static OrrVolume casters_of(const OrrShadows *shadows, int map) {
    const OrrDepthView *view = &shadows->views[map];
    OrrVolume volume = orr_depth_view_volume(view);
    if (view->is_parallel)
        return volume;
    const float *range = shadows->ranges[map];
    float *end = volume.planes[volume.count++];
    for (int i = 0; i < 3; i++)
        end[i] = -view->rows[2][i];
    orr_normalize(end, 3);
    end[3] = range[3] - end[0] * range[0] - end[1] * range[1] - end[2] * range[2];
    return volume;
}

static bool is_disturbed(const OrrFrame *frame) {
    const OrrProxies *proxies = frame->proxies;
    for (size_t i = 0; proxies->has_few_changes && i < proxies->disturbed.count; i++) {
        const OrrSphere *sphere = &proxies->disturbed.items[i];
        if (orr_volume_touches(frame->casters, frame->frustum.eye, sphere->centre, sphere->radius))
            return true;
    }
    return !proxies->has_few_changes;
}

/* A user's shader may cut out what it likes, when it likes. */
static bool has_user_shader(const OrrBatches *batches) {
    for (size_t i = 0; i < batches->list.count; i++)
        if (batches->list.items[i].shader)
            return true;
    return false;
}

static void draw_map(OrrShadows *shadows, int map, OrrDrawList *casters, const OrrFrame *frame) {
    const OrrDepthView *view = &shadows->views[map];
    OrrVolume volume = casters_of(shadows, map);
    OrrFrame seen = orr_depth_view_frame(frame, &volume, ORR_SHADOW_CAST);
    OrrDrawnMap *drawn = &shadows->drawn[map],
                now = {frame->proxies->picture, .cull_view = orr_cull_view_of(&seen)};
    memcpy(now.rows, view->rows, sizeof now.rows);
    bool is_kept =
        drawn->picture && drawn->picture + 1 == now.picture &&
        orr_cull_view_equal(&drawn->cull_view, &now.cull_view) &&
        memcmp((const void *)drawn->rows, (const void *)now.rows, sizeof now.rows) == 0 &&
        !is_disturbed(&seen);
    *drawn = now;
    if (is_kept)
        return;
    orr_draw_list_gather(casters, &seen);
    orr_depth_view_draw(view, casters, &seen,
                        (OrrGpuPassDesc){"a shadow map", .depth = {&shadows->maps, map, true}});
    if (has_user_shader(&casters->batches))
        drawn->picture = 0;
}

void orr_shadows_draw(OrrShadows *shadows, OrrDrawList *casters, OrrFrame *frame) {
    if (shadows->count == 0) {
        orr_gpu_texture_free(frame->gpu, &shadows->maps);
        return;
    }
    OrrGpuTextureDesc desc = {"shadow maps",    ORR_GPU_ARRAY,
                              ORR_GPU_DEPTH32F, ORR_SHADOW_SIDE,
                              ORR_SHADOW_SIDE,  ORR_MAX(shadows->count, shadows->maps.desc.layers)};
    if (orr_gpu_texture_fit(frame->gpu, &shadows->maps, desc))
        memset(shadows->drawn, 0, sizeof shadows->drawn);
    for (int i = 0; i < shadows->count; i++)
        draw_map(shadows, i, casters, frame);
    orr_frame_share(frame, "shadow_maps", &shadows->maps);
}
