/* The GPU's copies of assets. Each is made when it is first drawn with, holds a reference to its
 * asset, and goes once only the timeline's snapshots hold another. */
#pragma once
#include "render/environment.h"
#include "render/srgb.h"

/* The locations in shaders/mesh.vert. */
typedef enum OrrAttribute {
    ORR_ATTRIBUTE_POSITION,
    ORR_ATTRIBUTE_NORMAL,
    ORR_ATTRIBUTE_UV,
    ORR_ATTRIBUTE_TANGENT,
    ORR_ATTRIBUTE_COLOR,
    ORR_ATTRIBUTE_SECOND_UV,
    ORR_ATTRIBUTE_JOINTS,
    ORR_ATTRIBUTE_WEIGHTS,
    ORR_ATTRIBUTE_INSTANCE, /* And those after it. */
} OrrAttribute;

typedef struct OrrCopy {
    OrrAsset *asset;
    GLuint vertex_array, vertices, indices;
    GLuint targets, target_texture; /* Morph targets: all positions, then normals, then tangents. */
    GLuint linear, srgb;            /* A texture has a copy for each kind of slot that it is in. */
    OrrRadianceTexture light, sky;
    bool is_broken;
} OrrCopy;

typedef ORR_ARRAY(OrrCopy) OrrCopies;

void orr_copies_bind_mesh(OrrDevice *device, OrrCopies *copies, OrrAsset *asset);
/* `srgb` is NULL to read the texture as linear data. */
GLuint orr_copies_texture(OrrDevice *device, OrrCopies *copies, OrrAsset *asset,
                          const OrrSrgbTables *srgb);
/* The prefiltered light, or the sky. Zero if the file is broken, which is logged once. */
OrrRadianceTexture orr_copies_environment(OrrDevice *device, OrrCopies *copies, OrrAsset *asset,
                                          bool as_sky);

void orr_copies_sweep(OrrDevice *device, OrrCopies *copies);
void orr_copies_free(OrrDevice *device, OrrCopies *copies);
