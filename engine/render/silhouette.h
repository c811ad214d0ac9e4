/* A line round some of the meshes in the picture, whatever stands in front of them. */
#pragma once
#include "render/canvas.h"
#include "render/scene_pass.h"
#include "render/target.h"

/* Zeroed is empty. */
typedef struct OrrSilhouette {
    OrrCanvas mask;
    ORR_ARRAY(bool) members; /* By entity index. */
} OrrSilhouette;

/* Draws the picture's `outlined` on the resolved target. With none, it gives back its memory. */
bool orr_silhouette_draw(OrrSilhouette *silhouette, OrrScenePass *casters, const OrrFrame *frame,
                         const OrrTarget *target, OrrError *err);
void orr_silhouette_free(OrrDevice *device, OrrSilhouette *silhouette);
