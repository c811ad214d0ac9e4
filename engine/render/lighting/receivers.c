#include "render/lighting/receivers.h"

#include <cglm/cglm.h>
#include <string.h>

enum { MAX_POLYGON = 10 }; /* A quadrilateral, cut six times. */

typedef double Point[3];

static bool box_holds(const OrrBox *box, const OrrSphere *sphere) {
    for (int i = 0; i < 3; i++)
        if (sphere->centre[i] - sphere->radius < box->min[i] ||
            sphere->centre[i] + sphere->radius > box->max[i])
            return false;
    return true;
}

static OrrBox measure_meshes(OrrReceivers *receivers, const OrrBatches *seen,
                             const OrrFrame *frame) {
    const OrrFrustum *frustum = &frame->frustum;
    OrrBox all = orr_box_empty;
    float nearest = frustum->far, farthest = frustum->near;
    for (size_t i = 0; i < seen->instances.count; i++) {
        /* A box reaches at most three radii from its sphere's centre, and most can be passed by. */
        const OrrProxy *proxy = &frame->proxies->list.items[seen->instances.items[i]];
        const OrrSphere *sphere = &proxy->sphere;
        if (!(proxy->shadows & ORR_SHADOW_RECEIVE))
            continue;
        float at[3], near_enough = nearest + 3 * sphere->radius;
        orr_frustum_locate(frustum, sphere->centre, at);
        if (at[2] + 3 * sphere->radius < farthest &&
            glm_vec3_norm2(at) > near_enough * near_enough && box_holds(&all, sphere))
            continue;
        OrrBox box = orr_batches_box(seen, frame, i);
        float gap[3], depth = 0;
        for (int axis = 0; axis < 3; axis++) {
            float low = box.min[axis] - frustum->eye[axis];
            float high = box.max[axis] - frustum->eye[axis];
            gap[axis] = fmaxf(fmaxf(low, -high), 0);
            depth += fmaxf(low * frustum->axes[2][axis], high * frustum->axes[2][axis]);
        }
        nearest = fminf(nearest, glm_vec3_norm(gap));
        farthest = fmaxf(farthest, depth);
        orr_box_add(&all, box.min);
        orr_box_add(&all, box.max);
    }
    receivers->farthest = fminf(farthest, frustum->far);
    receivers->nearest = ORR_CLAMP(nearest, frustum->near, receivers->farthest);
    return all;
}

/* Sutherland and Hodgman's clipping: keeps what is within `limit` along the axis, or its negative.
 */
static int clip(Point *polygon, int count, int axis, double side, double limit) {
    Point kept[MAX_POLYGON];
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        const double *a = polygon[i], *b = polygon[(i + 1) % count];
        double from = side * (limit - a[axis]), to = side * (limit - b[axis]);
        if (from >= 0 && kept_count < MAX_POLYGON)
            memcpy(kept[kept_count++], a, sizeof(Point));
        if ((from >= 0) == (to >= 0) || kept_count == MAX_POLYGON)
            continue;
        for (int c = 0; c < 3; c++)
            kept[kept_count][c] = a[c] + (b[c] - a[c]) * from / (from - to);
        kept_count++;
    }
    memcpy(polygon, kept, (size_t)kept_count * sizeof(Point));
    return kept_count;
}

static void add_corner(OrrReceivers *receivers, const Point point) {
    for (int i = 0; i < 3; i++)
        receivers->corners[receivers->count][i] = (float)point[i];
    receivers->count++;
}

/* From the eye. The bits of `corner` say right, top and far. */
static void frustum_corner(const OrrFrustum *frustum, int corner, double far, Point out) {
    double depth = corner & 4 ? far : frustum->near, spread = frustum->is_parallel ? 1 : depth;
    double x = corner & 1 ? spread : -spread, y = corner & 2 ? spread : -spread;
    for (int c = 0; c < 3; c++)
        out[c] = depth * frustum->rays[2][c] + x * frustum->rays[0][c] + y * frustum->rays[1][c];
}

/* Its corners are those of the frustum's faces within the box, and the box's own in the frustum. */
void orr_receivers_measure(OrrReceivers *receivers, const OrrBatches *seen, const OrrFrame *frame) {
    static const int faces[6][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}};
    const OrrFrustum *frustum = &frame->frustum;
    OrrBox box = measure_meshes(receivers, seen, frame);
    double margin = receivers->farthest * 1e-5;
    receivers->count = 0;
    if (!(box.min[0] <= box.max[0]))
        return;
    for (int face = 0; face < 6; face++) {
        Point polygon[MAX_POLYGON];
        int count = 4;
        for (int i = 0; i < 4; i++)
            frustum_corner(frustum, faces[face][i], receivers->farthest + margin, polygon[i]);
        for (int axis = 0; axis < 3; axis++) {
            count = clip(polygon, count, axis, 1, box.max[axis] + margin - frustum->eye[axis]);
            count = clip(polygon, count, axis, -1, box.min[axis] - margin - frustum->eye[axis]);
        }
        for (int i = 0; i < count; i++)
            add_corner(receivers, polygon[i]);
    }
    for (int corner = 0; corner < 8; corner++) {
        float point[3], at[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = corner >> axis & 1 ? box.max[axis] : box.min[axis];
        orr_frustum_locate(frustum, point, at);
        glm_vec3_sub(point, (float *)frustum->eye, point);
        if (orr_frustum_touches(frustum, at, (float)margin))
            add_corner(receivers, (Point){point[0], point[1], point[2]});
    }
}

static float apply(const float row[4], const float point[3]) {
    return row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
}

OrrBox orr_receivers_bounds(const OrrReceivers *receivers, const float rows[3][4]) {
    OrrBox box = orr_box_empty;
    for (int i = 0; i < receivers->count; i++) {
        const float *corner = receivers->corners[i];
        orr_box_add(&box, (float[3]){apply(rows[0], corner), apply(rows[1], corner),
                                     apply(rows[2], corner)});
    }
    return box;
}

OrrBox orr_receivers_project(const OrrReceivers *receivers, const float rows[3][4]) {
    OrrBox box = orr_box_empty;
    vec3 at[ORR_COUNT(receivers->corners)];
    for (int i = 0; i < receivers->count; i++)
        for (int row = 0; row < 3; row++)
            at[i][row] = apply(rows[row], receivers->corners[i]);
    for (vec3 *a = at; a < at + receivers->count; a++) {
        if (!((*a)[2] > 0))
            continue;
        orr_box_add(&box, (vec3){(*a)[0] / (*a)[2], (*a)[1] / (*a)[2]});
        /* The way to a corner that is behind leaves the picture, at one side or the other. */
        for (vec3 *b = at; b < at + receivers->count; b++)
            for (int i = 0; (*b)[2] <= 0 && i < 2; i++) {
                float side = (*b)[i] * (*a)[2] - (*a)[i] * (*b)[2];
                box.min[i] = side < 0 ? -INFINITY : box.min[i];
                box.max[i] = side > 0 ? INFINITY : box.max[i];
            }
    }
    return box;
}

bool orr_receivers_may_touch(const OrrReceivers *receivers, const OrrVolume *volume) {
    for (int plane = 0; plane < volume->count; plane++) {
        int outside = 0;
        while (outside < receivers->count &&
               apply(volume->planes[plane], receivers->corners[outside]) < 0)
            outside++;
        if (outside == receivers->count)
            return false;
    }
    return true;
}
