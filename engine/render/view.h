/* A view: the passes that make one camera's picture of a world, and all that they keep from one
 * picture to the next. Any number may be drawn from the same resources and proxies. */
#pragma once
#include "render/forward.h"
#include "render/frame_variant.h"
#include "render/gi/occlusion.h"
#include "render/lighting/lights.h"
#include "render/lighting/physical_sky.h"
#include "render/overlay/outline.h"
#include "render/overlay/overlay_pass.h"
#include "render/post/bloom.h"
#include "render/post/develop.h"
#include "render/post/resolve.h"
#include "render/target.h"

/* Zeroed is empty. */
typedef struct OrrViewState {
    OrrRenderTarget target;
    OrrGpuTexture scene;     /* Unless it is drawn straight to the target. */
    OrrGpuTexture depth;     /* A float that is 1 at the near plane, and 0 at the far. */
    OrrFrameVariant variant; /* Of the last picture that had no shader missing on its account. */
    bool was_lit, awaits_lighting; /* The last is whether a trial has failed for that alone. */
    bool is_depth_clear, clears_all_depth; /* The last is of the last picture. */
    OrrForwardPass forward;
    OrrTiles drawn;
    OrrDrawList casters; /* Room for the passes that draw depth alone. */
    OrrLights lights;
    OrrOcclusion occlusion;
    OrrPhysicalSky sky;
    OrrDevelop develop;
    OrrBloom bloom;
    OrrResolve resolve;
    OrrOutline outline;
} OrrViewState;

/* These draw into the view's target. `shared` has only what views share, the picture and its
 * quality.
 *
 * A frame that may not wait, and that calls for other variants than the last, is a trial. If that
 * lacks a shader, it returns false, and must be drawn again with `keeps_variant`. A picture that
 * waits for its shaders does not do so for a change of quality. */
bool orr_view_state_draw_scene(OrrViewState *view, const OrrFrame *shared, bool keeps_variant);
/* Clears the depth for the next picture, which a software renderer does while scripts run. */
void orr_view_state_clear_ahead(OrrViewState *view, OrrGpu *gpu);
/* Panels and text. */
void orr_view_state_draw_overlay(OrrViewState *view, const OrrFrame *shared);
void orr_view_state_free(OrrGpu *gpu, OrrViewState *view);
