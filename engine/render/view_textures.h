/* Render to texture: draws what cameras see into their textures, before the picture that shows
 * them. In its own view and in those of older ones, such a texture is black. */
#pragma once
#include "render/view.h"

/* Zeroed is empty. */
typedef struct OrrTextureViews {
    ORR_ARRAY(OrrViewState *) states;
    OrrSortList due, spare;
    bool has_warned;
} OrrTextureViews;

/* Stands for which of them are in use. */
uint64_t orr_texture_views_hash(const OrrPicture *picture);
/* As orr_view_state_draw_scene. */
bool orr_texture_views_draw(OrrTextureViews *views, const OrrFrame *shared, bool keeps_variant);
void orr_texture_views_free(OrrGpu *gpu, OrrTextureViews *views);
