/* A tree of boxes around a world's meshes, so that a ray need not try them all. It is built, and
 * kept up with what moves, only once rays have cost as much as that would. */
#pragma once
#include "asset/store.h"
#include "world/changes.h"

enum { ORR_RAY_LEVELS = 9 }; /* Of eight boxes to one, which is enough for every entity. */

/* What the index knows of one entity. A rig is known by the index of its model's root. */
typedef struct OrrRayPlace {
    uint32_t leaf;        /* From 1; or 0; or a mark that it is loose. */
    uint32_t rig;         /* The one that it was part of when it last changed. */
    uint32_t listed_in;   /* The last rig whose list of posed meshes it joined. */
    uint32_t first_posed; /* Of the rig that it is the root of: a place in `posed`, from 1. */
    bool has_rig_moved;
} OrrRayPlace;

typedef struct OrrRayPosed {
    uint32_t entity, next;
} OrrRayPosed;

/* Zeroed is empty. */
typedef struct OrrSceneBvh {
    OrrChangeReader reader;
    ORR_ARRAY(OrrBox) boxes;           /* Level by level: one for each leaf first, the root last. */
    size_t starts[ORR_RAY_LEVELS + 1]; /* Where each level begins, and where the last ends. */
    int level_count;                   /* 0 until it is built. */
    OrrIndexList leaves;               /* The entity of each. */
    OrrIndexList loose; /* Those that every ray tries: new ones, and ones of no finite size. */
    ORR_ARRAY(OrrRayPlace) places; /* By entity. */
    ORR_ARRAY(OrrRayPosed) posed;  /* The rigs' lists, which may name too many. */
    size_t debt;                   /* Meshes tried for want of an index that is up to date. */
    size_t wear;                   /* Steps taken since it was built, */
    bool is_worn;                  /* and whether anything has changed in that time. */
} OrrSceneBvh;

typedef struct OrrRayWalk {
    double origin[3], direction[3];             /* The direction has length 1. */
    const float *reach;                         /* `visit` may shorten it. */
    bool (*visit)(void *user, uint32_t entity); /* False ends the walk. */
    void *user;
} OrrRayWalk;

/* Visits at least every entity whose mesh the ray may hit. Some may have no mesh by now. False,
 * having visited none, if it is cheaper for the caller to try them all. */
bool orr_scene_bvh_walk(OrrSceneBvh *index, OrrWorld *world, OrrAssets *assets,
                        const OrrRayWalk *walk);
void orr_scene_bvh_free(OrrSceneBvh *index);
