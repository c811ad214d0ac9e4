/* The textures of an environment asset. Each fails only if the file cannot be decoded. */
#pragma once
#include "render/device.h"

typedef struct OrrRadianceTexture {
    GLuint texture;
    float scale; /* Multiplies its texels. */
} OrrRadianceTexture;

/* The prefiltered cube map, from the user's cache if it is there and sound. */
bool orr_environment_upload_light(OrrDevice *device, const OrrAsset *asset, OrrRadianceTexture *out,
                                  OrrError *err);
/* The image itself. */
bool orr_environment_upload_sky(OrrDevice *device, const OrrAsset *asset, OrrRadianceTexture *out,
                                OrrError *err);
