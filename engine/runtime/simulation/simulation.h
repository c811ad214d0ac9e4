/* One scene being simulated, with no picture and no real time. A frame is a function of the state
 * before it and one OrrFrameInput, and the whole state can be saved and put back. */
#pragma once
#include "api/api.h"
#include "core/jobs.h"
#include "core/snapshot.h"
#include "runtime/simulation/systems.h"
#include "script/scripts.h"

enum { ORR_DEFAULT_TIME_LIMIT_MS = 1000, ORR_DEFAULT_MEMORY_MB = 1024, ORR_LONGEST_FRAME = 86400 };

typedef struct OrrSimulationDesc {
    const char *data_dir;              /* NULL: beside the program. */
    const OrrModule *const *modules;   /* Beside the engine's own; ends with NULL, or is NULL. */
    const OrrFeature *const *features; /* Likewise. */
    OrrLog log;
    int64_t seed;
    int64_t time_limit_ms; /* 0: the default. */
    size_t memory_limit;
    bool is_reloadable;    /* Without it, a reload starts the scene afresh. */
    bool has_no_fast_path; /* As in OrrScriptsDesc. */
    int width, height;     /* What scripts are told until a frame says otherwise. */
} OrrSimulationDesc;

typedef struct OrrSimulation {
    OrrLog log; /* Leads through `side_effects` to `output`. */
    OrrLog output;
    OrrSideEffects side_effects;
    OrrRoots roots;
    OrrRegistry registry;
    OrrApi api;
    OrrJobs *jobs;
    OrrWorld *world;
    OrrAssets *assets;
    OrrScripts *scripts;
    OrrOverlay overlay;
    OrrSystems systems;
    OrrArena frame_arena;
    OrrFrameState *frame;
    OrrArenaList arenas;
    size_t snapshot_bytes; /* Held by all of its saved states. */
    uint64_t file_set;     /* Stands for which files had gone by the last reload. */
    OrrPath scene_path;    /* Its script, which may be absent, or a model. */
    OrrPath scene_name;    /* That path as it was given, links and all; empty on a client. */
    uint64_t viewed;       /* Stands for the model or template that was last set up; else 0. */
    bool is_new;           /* Its scene file may be absent too. */
    OrrDrafts drafts;
    OrrSaveStore saves;
    ORR_ARRAY(OrrEntity) answers; /* What OnScopeQuery last returned. */
    OrrSimulationDesc desc;
} OrrSimulation;

OrrSimulation *orr_simulation_create(const OrrSimulationDesc *desc, OrrError *err);
/* A silent one with no scene, which reads the same files and drafts. `scene` must outlive it. */
OrrSimulation *orr_simulation_create_scratch(const OrrSimulation *scene, OrrError *err);
void orr_simulation_destroy(OrrSimulation *simulation);

/* Whether it exists, and is plainly something that the next function opens. */
bool orr_path_is_scene(const char *path);
/* Names the scene: its script or its scene file, a folder with a main.lua or a main.scene.json, a
 * model or a template. Scripts may read its folder. */
bool orr_simulation_open(OrrSimulation *simulation, const char *path, OrrError *err);
/* Names an empty scene, which a save will make: a scene file, or the folder for a main.scene.json.
 * False if the path is neither, or its folder does not exist. */
bool orr_simulation_open_new(OrrSimulation *simulation, const char *path);
/* Finds the open scene again, since a link on the way to it may have been repointed. It fails if
 * its folder is missing, or such a link leads nowhere. */
bool orr_simulation_find_again(OrrSimulation *simulation, OrrError *err);
/* Adds to `moves` the running scene's script and scene file, if they are no longer the open ones.
 * `scene_file` is room for that one's path. */
void orr_simulation_add_moves(OrrSimulation *simulation, OrrPath *scene_file, OrrMoves *moves);
/* Whether the model or template that was set up is no longer the open one. */
bool orr_simulation_views_another(const OrrSimulation *simulation);
/* Whether the open scene is a model or a template, which a script of the engine's shows. */
bool orr_simulation_is_viewer(const OrrSimulation *simulation);
/* Reads such a file, which is in the scene's folder, and adds that script as a text. */
bool orr_viewer_write(OrrAssets *assets, const char *path, OrrAssetId *script, OrrError *err);
/* Starts the scene afresh. On failure, which scripts have logged, it is half made: restore it. */
bool orr_simulation_set_up(OrrSimulation *simulation, OrrError *err);
/* Works out the ray through the mouse, for the next frame. */
void orr_simulation_aim(OrrSimulation *simulation, OrrFrameInput *input);
void orr_simulation_step(OrrSimulation *simulation, const OrrFrameInput *input);
/* Makes it ready to be drawn, after anything that may have changed it between frames. */
void orr_simulation_settle(OrrSimulation *simulation);
/* If a reload has changed something since the last frame, has the scripts draw their overlay again,
 * and takes back all else that they do. */
void orr_simulation_redraw_overlay(OrrSimulation *simulation);
/* Runs a line of Lua in the scene script's globals, between frames. */
bool orr_simulation_run_line(OrrSimulation *simulation, const char *line, size_t length,
                             OrrError *err);
/* A hash of what the state means, not of how it is laid out. It leaves the state as it was. */
bool orr_simulation_hash(OrrSimulation *simulation, uint64_t *out, OrrError *err);

/* What a set-up is given: the picture's size, and no devices. */
static inline OrrFrameInput orr_set_up_input(int width, int height) {
    return (OrrFrameInput){.width = width, .height = height, .ray_direction[2] = -1};
}

/* Zeroed, it holds nothing. */
typedef struct OrrSavedState {
    OrrSnapshot *snapshot;
    OrrAssetPins assets;
    uint64_t file_set;
} OrrSavedState;

/* No script may be running. What equals `similar` (which may be NULL) is shared with it. */
OrrSavedState orr_simulation_save(OrrSimulation *simulation, const OrrSavedState *similar);
void orr_simulation_restore(OrrSimulation *simulation, const OrrSavedState *state);
void orr_saved_state_free(OrrSavedState *state);
