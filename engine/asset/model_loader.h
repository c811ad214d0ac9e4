/* Models as assets: which reader a file gets, and the files that it names. */
#pragma once
#include "asset/asset.h"
#include "asset/files/roots.h"

#define ORR_MODEL_FORMATS                                                                          \
    "a .gltf, .glb, .obj, .stl or .ply file, or one for assimp, such as .fbx or .dae"

/* By the end of its name, in any case. NULL if it is no model. */
OrrModelReader *orr_model_reader_for(const char *path);

/* As orr_asset_read, for a model or for a mesh, which is a model's triangles all together. */
bool orr_model_file_read(const OrrRoots *roots, const OrrAssetKind *kind, const char *path,
                         const char *name, const OrrAsset *current, size_t room, OrrAsset **out,
                         OrrError *err);
