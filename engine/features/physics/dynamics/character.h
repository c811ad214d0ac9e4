/* A kinematic character controller, on sweeps. Up is +Y. */
#pragma once
#include "features/physics/dynamics/queries.h"

#define ORR_STEP_HEIGHT 0.3

enum { ORR_MOST_PUSHED = 4 };

typedef struct OrrCharacterMove {
    OrrRigidActor *actor; /* It is not moved. */
    OrrFixtureFilter filter;
    OrrVector motion;
    /* Bodies move a step at a time, so it also pushes those within so many more motions. */
    double foresight;
    OrrVector carried;            /* By its platform, */
    const OrrRigidActor *carrier; /* which is then no obstacle. */
    bool is_on_ground;            /* These three are as it was before, and then as it is after. */
    OrrProximity ground;
    OrrFixture *platform; /* After. */

    OrrVector offset;                    /* How far it has come. */
    OrrSweepHit pushed[ORR_MOST_PUSHED]; /* The bodies that it has run into. */
    int pushed_count;
} OrrCharacterMove;

void orr_character_move(OrrSpace *space, OrrCharacterMove *move);
/* Call it once the move has been made, so that the next step finds the triggers on the way. */
void orr_character_note_walk(OrrSpace *space, const OrrCharacterMove *move);
