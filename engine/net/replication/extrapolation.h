/* Where the server last said that a ghost was. If those updates are far apart, gliding between them
 * lags as far, so a ghost that moves steadily is put ahead by what they predict. */
#pragma once
#include "core/base.h"

/* Zeroed is empty. */
typedef struct OrrExtrapolation {
    double stamps[3]; /* Oldest first. */
    float places[3][3];
    int count;
    float ahead[3];
} OrrExtrapolation;

void orr_extrapolation_extend(OrrExtrapolation *extrapolation, double stamp, const float place[3]);
/* Moves `position`, where gliding has put the ghost, towards what is predicted for `time`, never
 * much faster than it goes. For `idle` seconds of the frame, gliding had nowhere further to go.
 * False once it is no longer ahead. */
bool orr_extrapolation_lead(OrrExtrapolation *extrapolation, float position[3], double time,
                            double dt, double idle);
