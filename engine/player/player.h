/* Runs an engine to its end: a fixed number of frames, or in real time. */
#pragma once
#include "player/recorder.h"
#include "player/scene_switch.h"
#include "player/state.h"
#include "player/stats.h"

/* How an editor takes its place around the picture. Zeroed, there is none. */
typedef struct OrrPlayerHooks {
    void *user;
    /* Lends it the playback for the run, and takes that back with NULL. */
    void (*attach)(void *user, OrrPlayerState *playback);
    /* Sees a window's events first. It may take from them, and make the picture smaller. */
    void (*take_events)(void *user, OrrWindowEvents *events);
    bool (*is_open)(void *user);
    /* While it is closed, it may still have controls, which go over the picture. */
    bool (*has_controls)(void *user);
    /* While it is open, draws the picture and then the renderer's screen; else the screen alone. */
    bool (*draw)(void *user, OrrError *err);
} OrrPlayerHooks;

typedef struct OrrPlayerDesc {
    int64_t frames; /* Negative: in real time, until told to stop. */
    double dt;      /* Of a frame that is not in real time, or is recorded. */
    float min_fps;  /* Of a window in real time that is not being recorded. */
    bool has_window, has_console, has_timeline, has_speakers;
    bool is_client;   /* It loads a server's scene first. */
    bool is_exported; /* Every key is the game's own. */
    bool is_paused;   /* At the start. */
    OrrPlayerHooks editor;
    OrrRecorder *recorder;     /* Or NULL. */
    struct OrrReplay *replay;  /* To play, or NULL. */
    const char *replay_path;   /* To save one at, or NULL. */
    OrrHelpOverlay help;       /* As it starts. */
    OrrSceneSwitch *departure; /* Gets where the user has left for, if anywhere. */
} OrrPlayerDesc;

/* False if drawing, recording or the connection failed. */
bool orr_player_run(OrrEngine *engine, const OrrPlayerDesc *desc, OrrStats *stats, OrrError *err);
