/* Which level of detail a mesh is drawn at. Every pass asks with the camera's frustum, so that a
 * surface meets its own shadow and depth exactly. */
#pragma once
#include "render/frame.h"
#include "scene/lod/lod.h"

/* The error, in metres, that cannot be seen in a mesh within this sphere around a located point.
 * It is 0 for one that is seen large, by its `girth`: that radius or, of a pole, less. */
float orr_detail_allowance(const OrrFrame *frame, const float at[3], float radius, float girth);
/* The level for the Mesh component of the entity at `owner`. `allowance` is in the mesh's space. */
OrrAsset *orr_detail_level(const OrrFrame *frame, uint32_t owner, OrrAssetId id, float allowance);
/* For a mesh that has no allowance: itself or, if it is a round primitive, perhaps a finer one. */
OrrAsset *orr_detail_of_large(const OrrFrame *frame, uint32_t owner, OrrAssetId id, float depth);
