/* The features that the build has found, one in each folder beside this file. */
#pragma once
#include "api/feature.h"

extern const OrrFeature *const orr_features[]; /* It ends with NULL. */

/* Adds all the engine's declarations, the features' included, to be read and never called. */
void orr_declare_all(OrrRegistry *registry);
