/* Continuous collision detection, between the solver and the motion of a step. */
#pragma once
#include "features/physics/dynamics/space.h"

/* The most that `turn`, about the actor's centre, moves any part of the fixture's surface. */
double orr_turning_distance(const OrrFixture *fixture, OrrVector turn);
/* Whether it turns so far in a step that an end could pass through something. */
bool orr_actor_whirls(const OrrRigidActor *actor, OrrVector turn);
/* As orr_actor_place, for an actor that is about to turn as well. */
void orr_actor_place_turning(OrrSpace *space, OrrRigidActor *actor, OrrVector turn);
/* The share of its motion and its turn that takes it no deeper into anything than a contact can
 * push it out. */
double orr_time_of_impact(OrrSpace *space, OrrRigidActor *actor, OrrVector turn);
/* Takes from the motion of a body that has turned the part that would go through something. It
 * keeps its speed for the solver. */
void orr_stop_at_impacts(OrrSpace *space, OrrRigidActor *actor, double dt);
