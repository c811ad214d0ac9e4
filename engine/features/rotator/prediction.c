/* A client turns a ghost itself, from the rotation that the server last sent. */
#include "features/rotator/rotator.h"
#include "world/components.h"
#include "world/transform.h"

#include <cglm/cglm.h>
#include <math.h>
#include <string.h>

#define TOLERANCE 0.0005F /* Between quaternions: about 0.06 degrees. */

typedef struct Spin {
    OrrRotator rotator;
    float from[4], euler[3]; /* The same rotation. */
    double since;            /* The scene's time. */
} Spin;

typedef struct Client {
    Spin spin, old_spin;
    double old_until; /* The stamp at which the spin changed. 0 once that has been shown. */
} Client;

/* The quaternion that a Rotator makes of `from` in that time, all at once. */
static void turn_by(const OrrRotator *rotator, const float from[4], double seconds, float out[4]) {
    double half = fmod(rotator->speed * seconds, 720) * (ORR_PI / 360);
    versor start, turn = {rotator->axis[0], rotator->axis[1], rotator->axis[2], (float)cos(half)},
                  end;
    orr_normalize(turn, 3);
    glm_vec3_scale(turn, (float)sin(half), turn);
    memcpy(start, from, sizeof start);
    glm_quat_mul(start, turn, end);
    memcpy(out, end, sizeof end);
}

static const OrrRotator *rotator_of(const OrrPrediction *prediction) {
    return orr_component_or_defaults(prediction->world, prediction->entity,
                                     orr_component_id(prediction->world, &orr_rotator_type));
}

static bool is_same(const OrrRotator *a, const OrrRotator *b) {
    return a->speed == b->speed && glm_vec3_eqv((float *)a->axis, (float *)b->axis);
}

static bool follows(const Spin *spin, const float actual[4], double time) {
    float expected[4], same = 0, opposite = 0;
    turn_by(&spin->rotator, spin->from, time - spin->since, expected);
    for (int i = 0; i < 4; i++) {
        same += (expected[i] - actual[i]) * (expected[i] - actual[i]);
        opposite += (expected[i] + actual[i]) * (expected[i] + actual[i]);
    }
    return fminf(same, opposite) < TOLERANCE * TOLERANCE;
}

/* A Rotator's fields and the rotation that it starts from go together. */
static OrrPredictedParts check(const OrrPrediction *prediction) {
    Spin *spin = prediction->state, now = {*rotator_of(prediction), .since = prediction->time};
    OrrPredictedParts parts = {.predicted = now.rotator.speed != 0 ? ORR_PART_ROTATION : 0};
    orr_entity_quat(prediction->world, prediction->entity, now.from);
    if (!is_same(&spin->rotator, &now.rotator) ||
        (parts.predicted && !follows(spin, now.from, now.since))) {
        *spin = now;
        parts.diverged = ORR_PART_ROTATION;
    }
    return parts;
}

/* What it was doing goes on until the moment of the change is shown. */
static unsigned receive(OrrPrediction *prediction, const OrrGhostUpdate *update) {
    Client *client = prediction->state;
    const OrrRotator *rotator = rotator_of(prediction);
    if (!(update->parts & ORR_PART_ROTATION) || !(prediction->is_active || rotator->speed != 0))
        return 0;
    client->old_spin = client->spin;
    if (!prediction->is_active) {
        client->old_spin.rotator = *(const OrrRotator *)orr_rotator_type.defaults;
        orr_entity_quat(prediction->world, prediction->entity, client->old_spin.from);
    }
    client->old_until = update->is_sudden ? 0 : update->stamp;
    client->spin = (Spin){*rotator, .since = prediction->time};
    memcpy(client->spin.euler, update->transform[1], sizeof client->spin.euler);
    orr_quat_from_euler(client->spin.euler, client->spin.from);
    prediction->is_active = true;
    return update->is_sudden ? 0 : ORR_PART_ROTATION;
}

static void show(OrrPrediction *prediction, const OrrGhostFrame *frame) {
    Client *client = prediction->state;
    if (frame->stamp >= client->old_until)
        client->old_until = 0;
    const Spin *shown = client->old_until != 0 ? &client->old_spin : &client->spin;
    if (shown == &client->spin && shown->rotator.speed == 0) {
        orr_entity_set_euler(prediction->world, prediction->entity, shown->euler);
        prediction->is_active = false;
        return;
    }
    /* One that a script here has given a Rotator of its own choosing is left to that. */
    if (!is_same(rotator_of(prediction), &client->spin.rotator))
        return;
    float quat[4];
    turn_by(&shown->rotator, shown->from, frame->time - shown->since, quat);
    turn_by(&client->spin.rotator, quat, -frame->lead, quat);
    orr_entity_set_quat(prediction->world, prediction->entity, quat);
}

const OrrPredictor orr_rotator_predictor = {
    .subject = &orr_rotator_type,
    .fields_of = &orr_rotator_type,
    .server_state_size = sizeof(Spin),
    .client_state_size = sizeof(Client),
    .driven = ORR_PART_ROTATION,
    .check = check,
    .receive = receive,
    .show = show,
};
