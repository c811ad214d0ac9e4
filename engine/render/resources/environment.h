/* The textures of an environment asset. Each fails only if the file cannot be decoded. */
#pragma once
#include "asset/store.h"
#include "core/jobs.h"
#include "gpu/gpu.h"

typedef struct OrrRadianceTexture {
    OrrGpuTexture texture;
    float scale; /* Multiplies its texels. */
} OrrRadianceTexture;

/* The prefiltered levels, from the user's cache if it is there and sound. */
bool orr_environment_upload_light(OrrGpu *gpu, OrrJobs *jobs, const OrrAsset *asset,
                                  OrrRadianceTexture *out, OrrError *err);
/* The image itself. */
bool orr_environment_upload_sky(OrrGpu *gpu, const OrrAsset *asset, OrrRadianceTexture *out,
                                OrrError *err);
