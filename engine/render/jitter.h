/* The pictures whose mean is one with several samples. Each is seen through another part of each
 * pixel and of the lens, and at another moment. The last is the plain one. */
#pragma once
#include "render/renderer.h"

/* The world as it was before its last frame. Zeroed is empty. */
typedef struct OrrShutter {
    ORR_ARRAY(OrrMatrix) matrices;
    ORR_ARRAY(uint32_t) generations;
    OrrView view;
    OrrEntity camera;
    double time;
} OrrShutter;

/* The world's matrices must be up to date. */
void orr_shutter_open(OrrShutter *shutter, const OrrWorld *world, const OrrView *view, double time);
void orr_shutter_free(OrrShutter *shutter);

/* With a shutter, this also moves the world's matrices, from where `present` has them. The last
 * sample puts them back. */
OrrPicture orr_jitter(const OrrPicture *picture, const OrrShutter *present, int sample);
