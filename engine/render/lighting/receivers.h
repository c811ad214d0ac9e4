/* Where shadows can be seen: the box around the meshes in view that receive them,
 * cut to the view's frustum. */
#pragma once
#include "render/geometry/batches.h"

enum { ORR_MAX_RECEIVER_CORNERS = 6 * 10 + 8 };

typedef struct OrrReceivers {
    float corners[ORR_MAX_RECEIVER_CORNERS][3]; /* Of that convex shape, relative to the eye. */
    int count;
    float nearest, farthest; /* The least distance of a mesh from the eye, and the most depth. */
} OrrReceivers;

void orr_receivers_measure(OrrReceivers *receivers, const OrrBatches *seen, const OrrFrame *frame);
/* Their bounds after a matrix of three rows. */
OrrBox orr_receivers_bounds(const OrrReceivers *receivers, const float rows[3][4]);
/* The same of the first two rows over the third, for the part where that is positive. */
OrrBox orr_receivers_project(const OrrReceivers *receivers, const float rows[3][4]);
bool orr_receivers_may_touch(const OrrReceivers *receivers, const OrrVolume *volume);
