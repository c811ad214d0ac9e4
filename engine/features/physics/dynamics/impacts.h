/* A blow passes through balls that touch one pair at a time, as in Newton's cradle or a rack of
 * billiard balls. The solver takes all contacts at once, which would make the row one body. */
#pragma once
#include "features/physics/dynamics/space.h"

/* Call it before the solver, which is left with what is no such chain. */
void orr_propagate_impacts(OrrSpace *space, double dt);
