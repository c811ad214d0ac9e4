/* The glow around what is brighter than white. Meshes and the sky write that excess, the glare, to
 * a second image beside the picture, so the picture itself is the same with bloom as without. */
#pragma once
#include "render/canvas.h"
#include "render/target.h"

enum { ORR_MAX_BLOOM_LEVELS = 12 };

/* Zeroed is empty. */
typedef struct OrrBloom {
    GLuint glare; /* A renderbuffer with the target's size and samples. */
    int samples;
    OrrCanvas levels[ORR_MAX_BLOOM_LEVELS]; /* The glare, and then halves of it. */
} OrrBloom;

/* Before the target is begun. */
bool orr_bloom_prepare(OrrBloom *bloom, const OrrFrame *frame, OrrError *err);
/* Between these, what is drawn to the bound target writes glare too. */
void orr_bloom_begin(OrrDevice *device, OrrBloom *bloom, const OrrTarget *target);
void orr_bloom_end(OrrDevice *device, const OrrBloom *bloom, const OrrTarget *target);
/* Blurs the glare, and lays it over the resolved picture. */
bool orr_bloom_spread(const OrrBloom *bloom, const OrrFrame *frame, const OrrTarget *target,
                      OrrError *err);
void orr_bloom_free(OrrDevice *device, OrrBloom *bloom);
