/* The Camera component. */
#pragma once
#include "reflect/declare.h"

typedef struct OrrCamera {
    float fov, near, far; /* `far` may be less than `near`; scene/view/view.h puts that right. */
    float height;         /* Above 0, the view is orthographic. */
    float focus_distance, f_stop;
} OrrCamera;

enum { ORR_MAX_VIEW_TEXTURES = 4 }; /* Of one camera. */

/* An auxiliary component: the textures in whose place the renderer shows the camera's view. */
typedef struct OrrViewTextures {
    OrrAssetId textures[ORR_MAX_VIEW_TEXTURES];
} OrrViewTextures;
