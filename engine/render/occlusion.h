/* What meshes block of the environment's light, and the light that they send each other.
 *
 * The environment is cut into beams, each with a small depth map of the whole scene. A survey draws
 * the view at a reduced size, with its light, depth and normals. From each of its pixels, rays go
 * along the beams: a map says whether a ray is blocked, and a march through the survey finds what
 * blocks it, and whatever is too small for the maps. Each round is lit by the one before, and so
 * adds a bounce. Glowing meshes are cut into lamps, which have depth maps too, and need no rays. */
#pragma once
#include "render/beams.h"
#include "render/canvas.h"
#include "render/scene_pass.h"

/* Zeroed is empty. */
typedef struct OrrOcclusion {
    OrrBeam beams[ORR_MAX_BEAMS]; /* Along the axes of the environment's image. */
    int beam_count;
    uint64_t beam_source; /* That environment's hash, or 0 for none. */
    OrrStream block;
    OrrCanvas maps, survey, survey_depth;
    OrrCanvas result, spare; /* Each pass reads one and draws to the other. */
} OrrOcclusion;

/* Works it out for what `scene` has prepared, with `casters` as room to work in, and binds it. */
bool orr_occlusion_draw(OrrOcclusion *occlusion, OrrScenePass *scene, OrrScenePass *casters,
                        const OrrFrame *frame, OrrError *err);
void orr_occlusion_free(OrrDevice *device, OrrOcclusion *occlusion);
