#include "features/physics/geometry/mass.h"
#include "core/base.h"

static void add_outer_product(OrrVector matrix[3], OrrVector a, OrrVector b) {
    for (int i = 0; i < 3; i++)
        matrix[i] += a * b[i];
}

static OrrMoments centred(double volume, double across, double along) {
    return (OrrMoments){volume, .covariance = {{across, 0, 0}, {0, along, 0}, {0, 0, across}}};
}

static OrrMoments capsule_moments(const OrrConvex *capsule) {
    double h = capsule->core[1], r = 1 - h, tube = 2 * ORR_PI * h, ends = 4 * ORR_PI * r / 3;
    return centred(tube + ends, (tube / 4 + ends / 5) / (tube + ends),
                   (tube * h * h / 3 + ends * (h * h + 0.75 * h * r + r * r / 5)) / (tube + ends));
}

OrrMoments orr_convex_moments(const OrrConvex *shape) {
    OrrMoments unit = shape->kind == ORR_SHAPE_SPHERE     ? centred(4 * ORR_PI / 3, 0.2, 0.2)
                      : shape->kind == ORR_SHAPE_CAPSULE  ? capsule_moments(shape)
                      : shape->kind == ORR_SHAPE_CYLINDER ? centred(2 * ORR_PI, 0.25, 1.0 / 3)
                      : shape->kind == ORR_SHAPE_HULL && shape->hull->moments.volume > 0.01
                          ? shape->hull->moments
                          : centred(8, 1.0 / 3, 1.0 / 3);
    const OrrVector *axes = shape->frame.axes;
    double scale = fabs(orr_dot(axes[0], orr_cross(axes[1], axes[2])));
    OrrMoments moments = {ORR_MAX(unit.volume * scale, 1e-15),
                          orr_affine_point(&shape->frame, unit.centre)};
    for (int i = 0; i < 3; i++)
        add_outer_product(moments.covariance,
                          orr_affine_direction(&shape->frame, unit.covariance[i]), axes[i]);
    return moments;
}

void orr_moments_add(OrrMoments *sum, const OrrMoments *part) {
    if (!(part->volume > 0))
        return;
    double share = part->volume / (sum->volume += part->volume);
    OrrVector offset = part->centre - sum->centre;
    sum->centre += offset * share;
    for (int i = 0; i < 3; i++)
        sum->covariance[i] += (part->covariance[i] - sum->covariance[i]) * share;
    add_outer_product(sum->covariance, offset, offset * (share * (1 - share)));
}

OrrMoments orr_tetrahedron_moments(OrrVector a, OrrVector b, OrrVector c) {
    OrrMoments moments = {fabs(orr_dot(a, orr_cross(b, c))) / 6, (a + b + c) / 4};
    const OrrVector corners[] = {a, b, c, {0}};
    for (int i = 0; i < 4; i++)
        add_outer_product(moments.covariance, corners[i] - moments.centre,
                          (corners[i] - moments.centre) / 20);
    return moments;
}
