/* The renderer, which holds what pictures share, and its views, each of which draws a world. They
 * only read the simulation. Every call needs the context that was current when the renderer was
 * made. */
#pragma once
#include "asset/glsl.h"
#include "core/jobs.h"
#include "core/log.h"
#include "gpu/gpu.h"
#include "scene/view/overlay.h"
#include "scene/view/sprites.h"
#include "scene/view/view.h"

typedef struct OrrRenderer OrrRenderer;
typedef struct OrrRenderView OrrRenderView;

typedef struct OrrRendererDesc {
    OrrGlLoader load_gl;
    const char *data_dir; /* Holds shaders/. */
    OrrJobs *jobs;
    const OrrLog *log; /* For faults in the engine's shaders. */
} OrrRendererDesc;

typedef struct OrrPicture {
    const OrrWorld *world; /* With its matrices up to date. */
    OrrAssets *assets;
    OrrView view;
    double time; /* The scene's, for its shaders. */
    const OrrOverlay
        *overlays[3];   /* The scripts', the engine's and an editor's. Any may be NULL. */
    float overlay_zoom; /* Of the first, if it was laid out for another size of picture; or 0. */
    const OrrSpriteLists *sprites; /* Or NULL. */
    int width, height;             /* At least 1. */
    int msaa;                      /* 0 is off; more than the driver has means its most. */
    const OrrEntity *outlined;     /* A line is drawn round the live ones and their descendants, */
    size_t outlined_count;
    float outline_scale; /* two pixels wide times this. */
    /* For a window in real time. What has not changed is not drawn again, and the picture does not
     * wait for shaders or levels of detail. */
    bool is_live;
    /* Nobody saves it, so its occlusion may build on the last picture's, and it has one sample. */
    bool is_fleeting;
    bool waits_for_shaders;           /* Even if it is live. */
    int samples;                      /* It is the mean of so many jittered ones. 0 is 1. */
    const struct OrrShutter *shutter; /* The world a frame earlier, for motion blur; or NULL. */
    float min_fps; /* Of a live picture, which gives up quality to keep it. 0: it gives up none. */
} OrrPicture;

typedef struct OrrRenderStats {
    const char *renderer;  /* The driver's name for itself. */
    uint32_t draw_calls;   /* In the last picture, every pass counted. */
    uint64_t triangles;    /* Of the scene's meshes, in the last picture, after culling. */
    uint32_t gl_objects;   /* That the renderer holds now. */
    uint32_t asset_errors; /* Broken environments and shaders so far. Each is logged. */
    /* Why a user's shader was not used in the last picture. Its code is ORR_OK if all were. */
    OrrError shader_fault;
    uint64_t version;    /* Goes up whenever the picture is drawn. */
    float scale;         /* The height at which its scene was, over its own. */
    bool is_reduced;     /* It has less than full quality, or lacks something. */
    bool is_provisional; /* It is fleeting, and so differs from one that would be saved. */
    bool is_settling;    /* Drawn again, it would come nearer to that. */
    bool uses_time;      /* One of its shaders does. */
} OrrRenderStats;

OrrRenderer *orr_renderer_create(const OrrRendererDesc *desc, OrrError *err);
void orr_renderer_destroy(OrrRenderer *renderer); /* After its views. */
/* Waits until the last picture is complete. */
void orr_renderer_finish(OrrRenderer *renderer);

/* Takes the engine's shaders from disk, if they have changed. If one fails, the old programs stay,
 * and the error names its file and line. */
bool orr_renderer_reload_shaders(OrrRenderer *renderer, bool *has_changed, OrrError *err);
/* The files of those shaders, to watch: NULL after the last. */
const char *orr_renderer_shader_path(const OrrRenderer *renderer, size_t index);

/* Compiles a user's shader, as `Render.effect` or as a material's. The error names file and line.
 */
bool orr_renderer_check_shader(OrrRenderer *renderer, const OrrGlsl *glsl, bool is_effect,
                               OrrError *err);

/* `log` is for what is wrong with the worlds that it draws. */
OrrRenderView *orr_render_view_create(OrrRenderer *renderer, const OrrLog *log);
void orr_render_view_destroy(OrrRenderView *view);
/* Draws off screen. It may return before the driver has finished. */
bool orr_render_view_draw(OrrRenderView *view, const OrrPicture *picture, OrrError *err);
/* Says how long the last live picture's frame spent on drawing and on all else. */
void orr_render_view_note_times(OrrRenderView *view, double draw_seconds, double other_seconds);
/* Starts on the next picture, once the last has been shown. */
void orr_render_view_clear_ahead(OrrRenderView *view);
/* Copies the last picture, over black, to the top left of the window's back buffer. */
void orr_render_view_present(OrrRenderView *view, int window_width, int window_height);
/* The last picture, with straight alpha. The caller frees it. */
bool orr_render_view_read(OrrRenderView *view, OrrImage *out, OrrError *err);
const OrrRenderStats *orr_render_view_stats(OrrRenderView *view);
