/* Between points of the world and places in the picture, in the widget layer's units. */
#pragma once
#include "editor/widgets/ui.h"
#include "scene/view/view.h"

/* A view, and where its picture is for the widget layer. */
typedef struct OrrProjection {
    OrrView view;
    OrrRect rect;
} OrrProjection;

/* Returns the metres that a unit of the screen spans there, or 0 for a point that is not ahead. */
float orr_projection_project(const OrrProjection *projection, const float point[3], OrrPoint *out);
/* The part of a line that is ahead. False if there is none. */
bool orr_projection_project_line(const OrrProjection *projection, const float from[3],
                                 const float to[3], OrrPoint out[2]);
void orr_projection_ray(const OrrProjection *projection, OrrPoint point, float origin[3],
                        float direction[3]);
