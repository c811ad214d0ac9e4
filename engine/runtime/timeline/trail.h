/* The path of an entity around the present frame, found by running recorded input unseen. */
#pragma once
#include "runtime/timeline/timeline.h"

typedef struct OrrTrailPoint {
    int64_t frame; /* One in which the entity is not there has no point. */
    float position[3];
} OrrTrailPoint;

typedef ORR_ARRAY(OrrTrailPoint) OrrTrail;

typedef struct OrrTrails {
    OrrTrail taken;    /* Before the present and after it, as it was played. */
    OrrTrail foreseen; /* From the present, under the files as they are now. */
} OrrTrails;

/* Replaces both, and leaves the scene as it was. In a slow scene they come out short. */
void orr_trails_trace(OrrTimeline *timeline, OrrEntity entity, OrrTrails *trails);
void orr_trails_free(OrrTrails *trails);
