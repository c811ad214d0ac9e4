#include "net/replication/extrapolation.h"
#include "net/transport/protocol.h"

#include <cglm/cglm.h>
#include <math.h>
#include <string.h>

/* Only updates further apart than this are extrapolated. */
#define SPARSE (2.5 * ORR_TICK_SECONDS)

#define FOLLOW_SECONDS 0.05 /* How quickly a ghost takes to a new prediction, */
#define RETURN_SECONDS 0.15 /* and gives up one that has failed, */
#define RETURN_SPEED 0.25F  /* with so many metres a second more, so that this ends. */

void orr_extrapolation_extend(OrrExtrapolation *extrapolation, double stamp, const float place[3]) {
    memmove(extrapolation->stamps, extrapolation->stamps + 1, 2 * sizeof extrapolation->stamps[0]);
    memmove(extrapolation->places, extrapolation->places + 1, 2 * sizeof extrapolation->places[0]);
    extrapolation->stamps[2] = stamp;
    memcpy(extrapolation->places[2], place, sizeof extrapolation->places[2]);
    extrapolation->count = ORR_MIN(extrapolation->count + 1, 3);
}

/* Follows the parabola through the last three positions. It returns the speed, or 0 if the updates
 * are frequent, overdue, or too unlike each other to go by. */
static float predict(const OrrExtrapolation *extrapolation, double time, float out[3],
                     float velocity[3]) {
    float early = (float)(extrapolation->stamps[1] - extrapolation->stamps[0]);
    float late = (float)(extrapolation->stamps[2] - extrapolation->stamps[1]);
    float beyond = (float)(time - extrapolation->stamps[2]), square = 0, change = 0;
    if (extrapolation->count < 3 || fminf(early, late) < ORR_TICK_SECONDS / 2 ||
        early + late < 2 * SPARSE || beyond > 1.25F * fmaxf(early, late))
        return 0;
    for (int axis = 0; axis < 3; axis++) {
        float before = (extrapolation->places[1][axis] - extrapolation->places[0][axis]) / early;
        float after = (extrapolation->places[2][axis] - extrapolation->places[1][axis]) / late;
        out[axis] = extrapolation->places[2][axis] +
                    beyond * (after + (after - before) * (beyond + late) / (early + late));
        velocity[axis] = after;
        square += after * after;
        change += (after - before) * (after - before);
    }
    return change < 0.8F * square && square < 1e12F ? sqrtf(square) : 0;
}

bool orr_extrapolation_lead(OrrExtrapolation *extrapolation, float position[3], double time,
                            double dt, double idle) {
    float *ahead = extrapolation->ahead, step[3] = {0}, velocity[3] = {0};
    float speed = predict(extrapolation, time, step, velocity);
    if (speed > 0) {
        glm_vec3_muladds(velocity, (float)idle, ahead);
        glm_vec3_sub(step, position, step);
        glm_vec3_sub(step, ahead, step);
        float most = speed * (float)dt * 0.6F;
        float share = fminf(1 - expf((float)(-dt / FOLLOW_SECONDS)),
                            most / fmaxf(glm_vec3_norm(step), 1e-9F));
        glm_vec3_muladds(step, share, ahead);
    } else {
        float length = glm_vec3_norm(ahead);
        float left = length * expf((float)(-dt / RETURN_SECONDS)) - RETURN_SPEED * (float)dt;
        glm_vec3_scale(ahead, left > 0 ? left / length : 0, ahead);
        if (!(left > 0))
            return false;
    }
    glm_vec3_add(position, ahead, position);
    return true;
}
