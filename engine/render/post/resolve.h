/* From the scene as it was drawn to the picture: resolving MSAA, adding bloom, and for a window
 * that is short of time, FXAA and upscaling. */
#pragma once
#include "render/geometry/tiles.h"

/* Zeroed is empty. */
typedef struct OrrResolve {
    OrrGpuTexture resolved, smoothed;
} OrrResolve;

typedef struct OrrResolveDesc {
    const OrrGpuTexture *scene, *glow; /* `glow` may be NULL. */
    const OrrTiles *drawn;             /* NULL is all. */
    bool has_fxaa;
    OrrGpuOutput picture; /* It is cleared if the scene does not fill it. */
} OrrResolveDesc;

void orr_resolve_draw(OrrResolve *resolve, const OrrFrame *frame, const OrrResolveDesc *desc);
void orr_resolve_free(OrrGpu *gpu, OrrResolve *resolve);
