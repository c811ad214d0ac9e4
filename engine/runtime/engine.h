/* A simulation with what surrounds it: its picture, the files that it watches, and what went wrong.
 */
#pragma once
#include "orrery.h"
#include "platform/watch.h"
#include "render/jitter.h"
#include "runtime/file_changes.h"
#include "runtime/simulation/simulation.h"
#include "runtime/timeline/timeline.h"
#include "window/surface.h"

typedef struct OrrNetwork OrrNetwork;

/* What an editor changes in a picture, for as long as it is drawing one. */
typedef struct OrrPictureOverrides {
    const OrrView *view;     /* NULL: the scene's. */
    const OrrOverlay *lines; /* Or NULL. */
    const OrrEntity *outlined;
    size_t outlined_count;
    float outline_scale;
} OrrPictureOverrides;

/* What the last save did, which a window shows for a moment. */
typedef struct OrrToast {
    char line[256], warnings[768];
    double shown_at; /* 0 until it has been. */
} OrrToast;

/* How edit/, which is above this module, hears of what concerns it. */
typedef struct OrrEditHooks {
    void (*before_reading_files)(OrrEngine *engine);
    void (*after_reload)(OrrEngine *engine);
    bool (*play_preview)(OrrEngine *engine, const char *preview, OrrError *err);
    bool (*has_unsaved)(const OrrEngine *engine);
    void (*destroy)(OrrEngine *engine);
} OrrEditHooks;

struct OrrEngine {
    OrrSimulation *simulation;
    OrrSurface *surface; /* NULL, like the renderer, if it draws nothing. */
    OrrRenderView *view;
    OrrRenderer *renderer;
    OrrWatch *watch;                       /* NULL if it watches nothing. */
    OrrTimeline *timeline;                 /* NULL if it keeps no past. */
    struct OrrEdits *edits;                /* NULL until something is edited. */
    const OrrEditHooks *edit_hooks;        /* NULL if nothing can be. */
    OrrNetwork *network;                   /* NULL unless it is a server or a client. */
    struct OrrReplay *replay;              /* The one that it plays, or NULL, */
    size_t runs_played;                    /* and how many of its runs have begun. */
    struct OrrReplaySaving *replay_saving; /* Or NULL. */
    OrrOverlay notices;
    OrrSoundscape soundscape;
    OrrToast toast;
    OrrOrbit orbit;
    OrrPictureOverrides aids;
    const struct OrrHelpOverlay *help; /* For as long as a window's picture is drawn with one. */
    int width, height, msaa, samples;
    bool is_exported;   /* So nobody is there to mend it. */
    bool is_filming;    /* Then, with several samples, pictures have motion blur. */
    OrrShutter shutter; /* For that. */
    bool is_fleeting;   /* For as long as it is drawing a picture that nobody saves. */
    bool is_live;       /* For as long as a window in real time is drawing: see OrrPicture. */
    float min_fps;      /* Likewise. */
    float scale;        /* Of the engine's own text, for dense screens. */

    bool is_started;
    bool has_timeline_keys;   /* So notices may name them. */
    bool is_hosted;           /* Made through orrery.h, so destroying it ends its scene. */
    bool is_picture_current;  /* Whoever changes what it should show clears this. */
    bool has_failed;          /* A script or an asset has had an uncaught error, at some time. */
    bool has_failed_to_write; /* A screenshot. */
    uint64_t reload_count;    /* Goes up whenever files were applied. */
    uint64_t file_checks;     /* Goes up whenever files were read again, changed or not. */
    uint64_t retry_round;     /* Goes up whenever a file that could not be had may be there. */
    double retried_at;
    bool has_said_unwatched;
    OrrLastTexts last_texts;
    OrrError shader_fault; /* Why the engine's shaders on disk are not the ones in use. */
    OrrError refusal;      /* Why the last set-up or save was not taken, until one is. */
};

/* It starts with no scene, and draws nothing. */
OrrEngine *orr_engine_new(const OrrSimulationDesc *desc, OrrError *err);
/* As orr_engine_create, with the members of `more` that orrery.h does not offer. */
OrrEngine *orr_engine_create_with(const OrrEngineDesc *desc, const OrrSimulationDesc *more,
                                  OrrError *err);

/* Draws with the surface from now on, and owns it, even on failure. */
bool orr_engine_use_surface(OrrEngine *engine, OrrSurface *surface, OrrError *err);
/* Stops drawing, and hands the surface back to the caller. */
OrrSurface *orr_engine_give_up_surface(OrrEngine *engine);
/* Watches every file that the scene reads from now on. */
void orr_engine_watch(OrrEngine *engine);
void orr_engine_watch_shaders(OrrEngine *engine); /* Again, since an edit may have added one. */

/* Sets the open scene up afresh, from the files as they are now or as they were last applied. A
 * failure is logged, is kept in `refusal`, and changes nothing. */
bool orr_engine_restart(OrrEngine *engine, bool read_files);
/* Applies the files that have changed, likewise: because the watch has told of a save, or else
 * because the user has asked. */
bool orr_engine_apply_files(OrrEngine *engine, bool is_from_watch);
/* The present state, which shares what it can with the timeline's nearest. */
OrrSavedState orr_engine_save(OrrEngine *engine);
/* Keeps a timeline from now on. */
void orr_engine_keep_timeline(OrrEngine *engine);
/* Has scripts' next request for a file that could not be had go to the disk. */
void orr_engine_retry_files(OrrEngine *engine);
/* Applies one file's draft, and no other change, without the set-up's output. */
bool orr_engine_apply_draft(OrrEngine *engine, OrrAssetId file, OrrError *err);
/* Likewise, for a caller that will restore the simulation: nothing else takes note. */
bool orr_engine_try_draft(OrrEngine *engine, OrrAssetId file);
/* Call after changing the simulation between frames by any other means. */
void orr_engine_note_change(OrrEngine *engine);
/* As orr_engine_restart, and the timeline starts afresh too. */
bool orr_engine_start_over(OrrEngine *engine, bool read_files);

/* A frame of the timeline's past has its recorded dt and input in place of these. */
void orr_engine_run_frame(OrrEngine *engine, double dt, const OrrInput *devices);
/* Runs a line of Lua in the scene script's globals, between frames. */
bool orr_engine_run_line(OrrEngine *engine, const char *line, size_t length, OrrError *err);
/* Gives scripts what runtime/simulation/net_events.h has written, between frames. Settle it
 * afterwards. */
void orr_engine_tell(OrrEngine *engine, const char *net_event, size_t length);
/* What the last frame sounded like. It lasts until the next call. */
const OrrSoundscape *orr_engine_listen(OrrEngine *engine);
bool orr_engine_draw(OrrEngine *engine, OrrError *err);
/* Likewise, with `notices` as the caller has filled it, which makes it no picture to save. */
bool orr_engine_draw_with_notices(OrrEngine *engine, OrrError *err);
/* A picture of the present state, which the caller frees. */
bool orr_engine_read_picture(OrrEngine *engine, OrrImage *out, OrrError *err);
/* Writes that as a PNG file. */
bool orr_engine_save_picture(OrrEngine *engine, const char *path, OrrError *err);
