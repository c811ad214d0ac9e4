/* Islands: the bodies that contacts and joints connect, which are solved and sleep together. */
#pragma once
#include "features/physics/dynamics/space.h"

/* Corrects the velocities of all that is awake, to which gravity has been added. Returns the work
 * that it has done. */
int64_t orr_islands_solve(OrrSpace *space, double dt);
