/* Between points of the world and places in the picture, in the widget layer's units. */
#pragma once
#include "editor/widgets/ui.h"
#include "scene/view/view.h"

/* A view, and where its picture is for the widget layer. */
typedef struct OrrLens {
    OrrView view;
    OrrRect rect;
} OrrLens;

/* Returns the metres that a unit of the screen spans there, or 0 for a point that is not ahead. */
float orr_lens_project(const OrrLens *lens, const float point[3], OrrPoint *out);
/* The part of a line that is ahead. False if there is none. */
bool orr_lens_project_line(const OrrLens *lens, const float from[3], const float to[3],
                           OrrPoint out[2]);
void orr_lens_ray(const OrrLens *lens, OrrPoint point, float origin[3], float direction[3]);
