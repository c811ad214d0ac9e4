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

void orr_trail_extend(OrrTrail *trail, double stamp, const float place[3]) {
    memmove(trail->stamps, trail->stamps + 1, 2 * sizeof trail->stamps[0]);
    memmove(trail->places, trail->places + 1, 2 * sizeof trail->places[0]);
    trail->stamps[2] = stamp;
    memcpy(trail->places[2], place, sizeof trail->places[2]);
    trail->count = ORR_MIN(trail->count + 1, 3);
}

/* Follows the parabola through the trail. It returns the speed, or 0 if the updates are frequent,
 * overdue, or too unlike each other to go by. */
static float predict(const OrrTrail *trail, double time, float out[3], float velocity[3]) {
    float early = (float)(trail->stamps[1] - trail->stamps[0]);
    float late = (float)(trail->stamps[2] - trail->stamps[1]);
    float beyond = (float)(time - trail->stamps[2]), square = 0, change = 0;
    if (trail->count < 3 || fminf(early, late) < ORR_TICK_SECONDS / 2 ||
        early + late < 2 * SPARSE || beyond > 1.25F * fmaxf(early, late))
        return 0;
    for (int axis = 0; axis < 3; axis++) {
        float before = (trail->places[1][axis] - trail->places[0][axis]) / early;
        float after = (trail->places[2][axis] - trail->places[1][axis]) / late;
        out[axis] = trail->places[2][axis] +
                    beyond * (after + (after - before) * (beyond + late) / (early + late));
        velocity[axis] = after;
        square += after * after;
        change += (after - before) * (after - before);
    }
    return change < 0.8F * square && square < 1e12F ? sqrtf(square) : 0;
}

bool orr_trail_lead(OrrTrail *trail, float position[3], double time, double dt, double idle) {
    float *ahead = trail->ahead, step[3] = {0}, velocity[3] = {0};
    float speed = predict(trail, time, step, velocity);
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
