/* Rotators: entities that turn steadily, with no script. */
#pragma once
#include "scene/prediction.h"

typedef struct OrrRotator {
    float axis[3]; /* Not zero, and of any length. */
    float speed;   /* Degrees a second. */
} OrrRotator;

extern const OrrComponentType orr_rotator_type;
extern const OrrPredictor orr_rotator_predictor;
