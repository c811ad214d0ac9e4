/* Draws the world itself: opaque meshes, the sky behind them, then blended meshes. With glass in
 * view, it first draws all but the glass into the backdrop. */
#pragma once
#include "render/backdrop.h"
#include "render/canvas.h"
#include "render/lights.h"
#include "render/mesh_draws.h"

/* Zeroed is empty. */
typedef struct OrrScenePass {
    OrrBatches batches;
    OrrLights lights;
    OrrMeshDraws draws;
    OrrBackdrop backdrop;
    OrrCanvas glass_depth;
    bool table_has_sheen;
    GLuint brdf_table, empty_vertex_array;
    GLuint sky; /* Of this picture, or 0. Borrowed from the copies. */
} OrrScenePass;

/* Finds and uploads the meshes to be drawn: those in view, or the frame's casters. They can then be
 * drawn many times, by whatever Frame block is bound. */
bool orr_scene_pass_gather(OrrScenePass *pass, const OrrFrame *frame, OrrError *err);
bool orr_scene_pass_draw_opaque(OrrScenePass *pass, const OrrFrame *frame, OrrError *err);

/* Gathers, and completes the frame's block and lighting. */
bool orr_scene_pass_prepare(OrrScenePass *pass, OrrFrame *frame, OrrError *err);
bool orr_scene_pass_draw(OrrScenePass *pass, const OrrFrame *frame, OrrError *err);
void orr_scene_pass_free(OrrDevice *device, OrrScenePass *pass);
