/* The part of the world that a view sees. */
#pragma once
#include "scene/view/view.h"

#include <math.h>

typedef struct OrrFrustum {
    float eye[3];
    float axes[3][3]; /* They measure how far right, up and forward a point is. */
    float rays[3][3]; /* To the picture's right and top edges from its middle, and to that. */
    float slopes[2];  /* Half the picture's width and height, one metre away. */
    float secants[2]; /* sqrt(1 + slope^2), or 1 if it is parallel. */
    float near, far;
    int is_parallel;
} OrrFrustum;

/* How many times larger the picture is at a depth than one metre away. */
static inline float orr_frustum_spread(const OrrFrustum *frustum, float depth) {
    return frustum->is_parallel ? 1 : depth;
}

/* Where every plane's dot(xyz, point - eye) + w is at least 0. With no planes, it is all space. */
typedef struct OrrVolume {
    float planes[6][4]; /* Each xyz has length 1. */
    int count;
    int has_hole; /* What is wholly within all of these planes is then left out. */
    float hole[4][4];
} OrrVolume;

static inline bool orr_volume_touches(const OrrVolume *volume, const float eye[3],
                                      const float centre[3], float radius) {
    float x = centre[0] - eye[0], y = centre[1] - eye[1], z = centre[2] - eye[2];
    for (int i = 0; i < volume->count; i++) {
        const float *plane = volume->planes[i];
        if (!(plane[0] * x + plane[1] * y + plane[2] * z + plane[3] >= -radius))
            return false;
    }
    for (int i = 0; volume->has_hole && i < 4; i++) {
        const float *plane = volume->hole[i];
        if (plane[0] * x + plane[1] * y + plane[2] * z + plane[3] < radius)
            return true;
    }
    return !volume->has_hole;
}

OrrFrustum orr_frustum_of(const OrrView *view, int width, int height);
/* By columns, from positions relative to the eye. The near plane's z is 1 and the far's `far_z`. */
void orr_frustum_projection(const OrrFrustum *frustum, float far_z, float out[4][4]);

/* How far right of, above and ahead of the eye a point of the world is. */
static inline void orr_frustum_locate(const OrrFrustum *frustum, const float point[3],
                                      float out[3]) {
    const float *eye = frustum->eye;
    float x = point[0] - eye[0], y = point[1] - eye[1], z = point[2] - eye[2];
    for (int i = 0; i < 3; i++)
        out[i] = frustum->axes[i][0] * x + frustum->axes[i][1] * y + frustum->axes[i][2] * z;
}

/* Does that to the points of an entity's own space, and as precisely far from the origin. */
OrrMatrix orr_frustum_locating(const OrrFrustum *frustum, const OrrMatrix *matrix);

/* The least and the greatest slope along an axis of a sphere around a located point. They are
 * infinite unless it is wholly ahead, so that the eye has two tangents to it. */
static inline void orr_frustum_span(const OrrFrustum *frustum, const float at[3], float radius,
                                    int axis, float out[2]) {
    float x = at[axis], z = at[2], clear = z * z - radius * radius;
    if (frustum->is_parallel) {
        out[0] = x - radius;
        out[1] = x + radius;
    } else if (z > radius * 1.01F) {
        float swing = radius * sqrtf(x * x + clear);
        out[0] = (x * z - swing) / clear;
        out[1] = (x * z + swing) / clear;
    } else {
        out[0] = -INFINITY;
        out[1] = INFINITY;
    }
}

/* Grows an extent, from 0 to 1 across the picture, to hold such a sphere. */
void orr_frustum_add_extent(const OrrFrustum *frustum, const float at[3], float radius,
                            OrrBox *extent);

/* Whether a sphere around a located point may be seen. False for NaN. */
static inline bool orr_frustum_touches(const OrrFrustum *frustum, const float at[3], float radius) {
    float spread = orr_frustum_spread(frustum, at[2]);
    return at[2] + radius >= frustum->near && at[2] - radius <= frustum->far &&
           fabsf(at[0]) - spread * frustum->slopes[0] <= radius * frustum->secants[0] &&
           fabsf(at[1]) - spread * frustum->slopes[1] <= radius * frustum->secants[1];
}
