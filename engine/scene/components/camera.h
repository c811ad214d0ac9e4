/* The Camera component. */
#pragma once
#include "reflect/declare.h"

typedef struct OrrCamera {
    float fov, near, far; /* `far` may be less than `near`; scene/view/view.h puts that right. */
    float height;         /* Above 0, the view is orthographic. */
    float focus_distance, f_stop;
} OrrCamera;
