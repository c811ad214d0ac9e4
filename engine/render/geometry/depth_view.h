/* The scene as light sees it, for shadows and occlusion. */
#pragma once
#include "render/geometry/draw_list.h"

/* Its rows apply to a position relative to the eye. A parallel view's give x, y and z from -1 to 1,
 * with 1 towards the light. Otherwise they give x, y and w, and the depth is 1 / w. */
typedef struct OrrDepthView {
    float rows[3][4];
    bool is_parallel;
} OrrDepthView;

/* Two unit vectors square to a third and to each other, and that one. */
void orr_depth_view_axes(const float direction[3], float axes[3][3]);
/* All that can darken what the view holds. */
OrrVolume orr_depth_view_volume(const OrrDepthView *view);
/* The planes round a part of the view, each of whose edges is from -1 to 1 across that. */
void orr_depth_view_enclose(const OrrDepthView *view, const float low[2], const float high[2],
                            float planes[4][4]);
/* Draws the sides of a volume in to some texels of a map that is `side` across. */
void orr_depth_view_narrow(const OrrDepthView *view, OrrGpuRect part, int side, OrrVolume *volume);
/* Adds to `extent`, from -1 to 1 across the view, all that a sphere relative to the eye may cover.
 */
void orr_depth_view_add_extent(const OrrDepthView *view, const float centre[3], float radius,
                               OrrBox *extent);
/* Draws the depth of what `casters` has gathered for `frame`. */
void orr_depth_view_draw(const OrrDepthView *view, OrrDrawList *casters, const OrrFrame *frame,
                         OrrGpuPassDesc pass);
/* The frame that gathers and draws the meshes in `volume` that have all of `flags`. */
OrrFrame orr_depth_view_frame(const OrrFrame *frame, const OrrVolume *volume, uint32_t flags);
