/* Bloom: the glow around what is brighter than white. Meshes and the sky write that excess, the
 * glare, to a second image beside the picture, so the picture itself is the same with bloom as
 * without. */
#pragma once
#include "render/geometry/tiles.h"

enum { ORR_MAX_BLOOM_LEVELS = 12 };

/* Zeroed is empty. */
typedef struct OrrBloom {
    OrrGpuTexture levels[ORR_MAX_BLOOM_LEVELS]; /* The glare, from 0 to 1, and then halves of it. */
    OrrGpuTexture softened, glow;
} OrrBloom;

/* Returns the output for the glare, to go beside one that has so many samples. */
OrrGpuOutput orr_bloom_prepare(OrrBloom *bloom, const OrrFrame *frame, int samples);
/* Blurs the glare, which is all within the tiles, and returns the glow. */
const OrrGpuTexture *orr_bloom_draw(const OrrBloom *bloom, const OrrFrame *frame,
                                    const OrrTiles *tiles);
void orr_bloom_free(OrrGpu *gpu, OrrBloom *bloom);
