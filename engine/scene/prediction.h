/* Client-side prediction. A system that runs on a client too makes the same motion there, so the
 * server need not send it. Its predictor tells the server when a client would go wrong, and keeps
 * the client's system in step with what arrives. net/ finds it in OrrComponentType.predictors. */
#pragma once
#include "asset/store.h"
#include "world/world.h"

/* What may be predicted of an entity. */
typedef enum OrrEntityParts {
    ORR_PART_POSITION = 1 << 0,
    ORR_PART_ROTATION = 1 << 1,
    ORR_PART_SCALE = 1 << 2,
    ORR_PART_FIELDS = 1 << 3, /* Of OrrPredictor.fields_of, and of its auxiliary components. */
    ORR_PART_TRANSFORM = ORR_PART_POSITION | ORR_PART_ROTATION | ORR_PART_SCALE,
} OrrEntityParts;

/* One predictor's work on one entity. */
typedef struct OrrPrediction {
    OrrWorld *world;
    OrrAssets *assets;
    OrrEntity entity;
    double time;    /* The scene's, as the server has it or last said. */
    void *state;    /* Zeroed at first. */
    bool is_active; /* On a client, for the predictor to set: `show` is to be called. */
} OrrPrediction;

typedef struct OrrPredictedParts {
    unsigned predicted; /* A change to these is no reason to send them. */
    unsigned diverged;  /* These are to be sent, changed or not. */
} OrrPredictedParts;

/* An update of a ghost, whose fields have been set. Its Transform has not. */
typedef struct OrrGhostUpdate {
    unsigned parts;
    const float *transform[3]; /* Position, Euler angles and scale, for those among the parts. */
    bool is_new, has_components;
    bool is_sudden; /* It shows at once, and not when its stamp is reached. */
    double stamp;   /* The server's clock. */
} OrrGhostUpdate;

/* The moment that a client is about to show. */
typedef struct OrrGhostFrame {
    double time;           /* The scene's. */
    double stamp;          /* Updates up to this one are due. */
    double lead;           /* The coming frame's systems will move things on by so many seconds. */
    unsigned interpolated; /* The parts that are on their way to an update's values. */
} OrrGhostFrame;

typedef struct OrrPredictor {
    const OrrComponentType *subject; /* It looks after the entities that have this, or just had. */
    const OrrComponentType *fields_of;
    size_t server_state_size, client_state_size;
    unsigned driven; /* The parts of the Transform that a client leaves to it while it is active. */

    OrrPredictedParts (*check)(const OrrPrediction *prediction); /* On the server, at each tick. */

    /* Returns the parts of the Transform that it will set itself. */
    unsigned (*receive)(OrrPrediction *prediction, const OrrGhostUpdate *update);
    void (*show)(OrrPrediction *prediction, const OrrGhostFrame *frame);
    /* May be NULL. The fields have been put back as they were received, at `prediction->time`;
     * brings them up to `now`. It has no state. */
    void (*catch_up)(const OrrPrediction *prediction, double now);
} OrrPredictor;
