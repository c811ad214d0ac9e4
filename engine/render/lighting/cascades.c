#include "render/lighting/cascades.h"

#include <string.h>

/* A cascade fades into the next in its outer tenth: see shaders/mesh/shadows.glsl. */
static const float blend_room = 1.11F, inner_share = 0.905F;
/* Radii along the light. At this, a float's depth is still good to a small part of a texel. */
static const double most_depth = 512;

/* A stretch of the view, by depth. */
typedef struct Slice {
    double start, end;
} Slice;

/* A narrow view is a thin beam, which a sphere that reaches back to the eye would mostly miss. So
 * it is cut into slices about as long as it is wide, at roots of two. Returns 0 if that would take
 * too many. */
static int cut_narrow_view(const OrrReceivers *receivers, double slope, Slice *slices) {
    double nearest = log2(receivers->nearest / hypot(1, slope));
    double farthest = log2f(receivers->farthest);
    for (int steps = 1 << (int)ORR_CLAMP(log2(0.5 / slope), 0, 20); steps > 1; steps /= 2) {
        double first = floor(nearest * steps);
        double count = fmax(ceil(farthest * steps) - first, 1);
        if (count > ORR_MAX_CASCADES)
            continue;
        for (int i = 0; i < (int)count; i++)
            slices[i] = (Slice){exp2((first + i) / steps), exp2((first + i + 1) / steps)};
        return (int)count;
    }
    return 0;
}

/* Slices end at powers of two, so that they keep their sizes as things move. Where there are too
 * few for each to double the last, the far ones take the longer steps. */
static int cut_view(const OrrReceivers *receivers, double slope, Slice *slices) {
    int count = cut_narrow_view(receivers, slope, slices);
    if (count)
        return count;
    int power = (int)ceilf(log2f(receivers->nearest));
    int last = (int)ceilf(log2f(receivers->farthest));
    count = ORR_MIN(last - power + 1, ORR_MAX_CASCADES);
    for (int i = 0; i < count; i++) {
        slices[i] = (Slice){0, ldexp(1, power)};
        power += (last - power) / ORR_MAX(count - 1 - i, 1);
    }
    return count;
}

/* A parallel view is as wide at every depth, so its slices are all as long. */
static int cut_parallel_view(const OrrReceivers *receivers, const OrrFrustum *frustum,
                             double radius, Slice *slices) {
    const float *ahead = frustum->axes[2];
    OrrBox depths =
        orr_receivers_bounds(receivers, (const float[3][4]){{ahead[0], ahead[1], ahead[2]}});
    double length = radius / 2, first, count;
    do {
        length *= 2;
        first = floor(depths.min[0] / length);
        count = floor(depths.max[0] / length) - first + 1;
    } while (count > ORR_MAX_CASCADES);
    for (int i = 0; i < count; i++)
        slices[i] = (Slice){(first + i) * length, (first + i + 1) * length};
    return count > 0 ? (int)count : 0;
}

static double along(const float axis[3], const float vector[3]) {
    return (double)axis[0] * vector[0] + (double)axis[1] * vector[1] + (double)axis[2] * vector[2];
}

/* A sphere around the slice. Its size ignores where the camera looks, and it moves by whole texels,
 * so that a shadow's edge stays still. Returns how far it is towards the light from the eye. */
static float fit_sphere(const OrrFrustum *frustum, int side, double slope, Slice slice,
                        float axes[3][3], struct OrrCascade *out) {
    bool is_parallel = frustum->is_parallel;
    double ahead =
        fmin((slice.start + slice.end) * (is_parallel ? 1 : 1 + slope * slope) / 2, slice.end);
    double radius = hypot(slice.end - ahead, is_parallel ? slope : slice.end * slope) * blend_room;
    double texel = 2 * radius / side;
    out->scale = (float)(1 / radius);
    for (int row = 0; row < 2; row++) {
        double eye = along(axes[row], frustum->eye);
        double centre = eye + along(axes[row], frustum->axes[2]) * ahead;
        out->offset[row] = (float)((eye - round(centre / texel) * texel) / radius);
    }
    return (float)(along(axes[2], frustum->axes[2]) * ahead);
}

static OrrDepthView view_of(const struct OrrCascade *cascade, float axes[3][3], float middle) {
    OrrDepthView view = {.is_parallel = true};
    for (int row = 0; row < 3; row++) {
        float scale = row < 2 ? cascade->scale : cascade->depth_scale;
        for (int i = 0; i < 3; i++)
            view.rows[row][i] = axes[row][i] * scale;
        view.rows[row][3] = row < 2 ? cascade->offset[row] : -middle * scale;
    }
    return view;
}

/* In steps of a sixteenth of the map, so that it seldom changes, and with room for the filter. */
static int texel_at(float clip, float side, bool rounds_up) {
    const float step = side / 16.0F, room = 4;
    float texel = (ORR_CLAMP(clip, -1, 1) + 1) * side / 2;
    texel = step * (rounds_up ? ceilf((texel + room) / step) : floorf((texel - room) / step));
    return (int)ORR_CLAMP(texel, 0, side);
}

static void find_casters(OrrShadowMap *map, float side, const OrrBox *seen) {
    int left = texel_at(seen->min[0], side, false), bottom = texel_at(seen->min[1], side, false);
    int right = texel_at(seen->max[0], side, true), top = texel_at(seen->max[1], side, true);
    OrrGpuRect part = {left, bottom, right - left, top - bottom};
    if (seen->min[0] < 1 && seen->min[1] < 1 && seen->max[0] > -1 && seen->max[1] > -1)
        map->used = part;
    map->casters = orr_depth_view_volume(&map->view);
    orr_depth_view_narrow(&map->view, part, (int)side, &map->casters);
}

/* What a finer cascade decides alone, less the reach of this one's filter, needs no casters.
 * `texel` is this one's, in the other's clip space. */
static void cut_hole(OrrShadowMap *map, const OrrShadowMap *finer, float texel) {
    float half = inner_share - 4 * texel;
    if ((map->casters.has_hole = half > 0))
        orr_depth_view_enclose(&finer->view, (float[]){-half, -half}, (float[]){half, half},
                               map->casters.hole);
}

static float reach_of(const OrrBox *box, int axis) {
    return fmaxf(-box->min[axis], box->max[axis]);
}

int orr_cascades_plan(const OrrReceivers *receivers, const OrrFrame *frame, OrrGpuLight *light,
                      OrrCascades *cascades, OrrShadowMap *maps) {
    const OrrFrustum *frustum = &frame->frustum;
    int side = frame->quality.shadow_side;
    double slope = hypotf(frustum->slopes[0], frustum->slopes[1]);
    Slice slices[ORR_MAX_CASCADES];
    int most = !receivers->count      ? 0
               : frustum->is_parallel ? cut_parallel_view(receivers, frustum, slope, slices)
                                      : cut_view(receivers, slope, slices);
    int count = 0;
    float axes[3][3];
    orr_depth_view_axes(light->place, axes);
    memcpy(light->shadow_right, axes[0], sizeof axes[0]);
    for (int i = 0; i < ORR_MAX_CASCADES; i++)
        cascades->list[i] = (struct OrrCascade){.offset = {2, 2}}; /* It holds nothing. */
    for (bool is_enough = false, was_deep = false; count < most && !is_enough; count++) {
        struct OrrCascade *cascade = &cascades->list[count];
        OrrShadowMap *map = &maps[count];
        float middle = fit_sphere(frustum, side, slope, slices[count], axes, cascade);
        light->shadow_depth = count ? light->shadow_depth : middle;
        cascade->depth_scale = cascade->scale;
        OrrDepthView cube = view_of(cascade, axes, light->shadow_depth);
        OrrBox seen = orr_receivers_bounds(receivers, cube.rows);
        double depth = exp2(ceil(log2(fmax(reach_of(&seen, 2) / inner_share, 1))));
        cascade->depth_scale /= (float)fmin(depth, most_depth);
        *map = (OrrShadowMap){view_of(cascade, axes, light->shadow_depth)};
        find_casters(map, (float)side, &seen);
        if (was_deep)
            cut_hole(map, map - 1, cascade[-1].scale / cascade->scale * 2 / (float)side);
        was_deep = depth <= most_depth;
        is_enough = was_deep && fmaxf(reach_of(&seen, 0), reach_of(&seen, 1)) < inner_share;
    }
    return count;
}
