/* A view: the passes that make one camera's picture of a world, and all that they keep from one
 * picture to the next. Any number may be drawn from the same resources and proxies. */
#pragma once
#include "render/forward.h"
#include "render/gi/occlusion.h"
#include "render/lighting/lights.h"
#include "render/overlay/outline.h"
#include "render/overlay/overlay_pass.h"
#include "render/post/bloom.h"
#include "render/target.h"

/* Zeroed is empty. */
typedef struct OrrViewState {
    OrrRenderTarget target;
    OrrForwardPass forward;
    OrrDrawList casters; /* Room for the passes that draw depth alone. */
    OrrLights lights;
    OrrOcclusion occlusion;
    OrrBloom bloom;
    OrrOutline outline;
} OrrViewState;

/* Draws into the view's target. `shared` has only what views share, and the picture. */
void orr_view_state_draw(OrrViewState *view, const OrrFrame *shared, OrrOverlayPass *overlay);
void orr_view_state_free(OrrGpu *gpu, OrrViewState *view);
