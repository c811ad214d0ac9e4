/* Runs a scene's Lua. This is what the frame loop sees; bindings see script/calls.h. The whole Lua
 * heap is in arenas, so between calls it can be snapshotted and restored with the world. */
#pragma once
#include "asset/store.h"
#include "core/text.h"
#include "platform/input.h"
#include "reflect/registry.h"
#include "scene/view/overlay.h"
#include "world/world.h"

/* What it points to must outlive the scripts. */
typedef struct OrrScriptsDesc {
    const OrrRegistry *registry;
    const OrrRoots *roots;
    OrrWorld *world;
    OrrAssets *assets;
    const OrrLog *log;
    int64_t seed;
    int64_t time_limit_ms;
    size_t memory_limit;
    bool is_reloadable;    /* Keep what orr_scripts_reload needs. */
    bool has_no_fast_path; /* No call takes the fast path, so that a test can compare the two. */
    const OrrOverlay *overlay; /* What it shows is in use. May be NULL. */
    OrrModule internals;       /* Functions that only the engine's own scripts are given. */
} OrrScriptsDesc;

OrrScripts *orr_scripts_create(const OrrScriptsDesc *desc, OrrError *err);
void orr_scripts_destroy(OrrScripts *scripts);
void orr_scripts_list_arenas(OrrScripts *scripts, OrrArenaList *list);

/* Replaces whatever scene there is by a fresh set-up of this script and this scene file, which
 * may be 0. False, with the cause among the problems, if either failed; the scene is then half
 * made, and should be rolled back. */
bool orr_scripts_set_up(OrrScripts *scripts, OrrAssetId scene, OrrAssetId scene_file);
/* Tells the scene script that it is ending. */
void orr_scripts_end_scene(OrrScripts *scripts);

/* A text in the store that is not what it was at the last set-up or reload. */
typedef struct OrrEdit {
    OrrAssetId file;
    OrrAsset *before; /* NULL if the file is gone. */
} OrrEdit;

/* What a reload is about to do. In the first three, scripts run aside from the running scene. */
typedef enum OrrReloadStep {
    ORR_RELOAD_OLD_INITS,
    ORR_RELOAD_SET_UP, /* It may come again, and then only the last counts. */
    ORR_RELOAD_NEW_INITS,
    ORR_RELOAD_MERGED, /* OnReload follows. */
} OrrReloadStep;

typedef struct OrrReloadDesc {
    OrrEdit *edits; /* A reload that fails may leave another version in a `before`. */
    size_t edit_count;
    void (*on_step)(void *user, OrrReloadStep step);
    void *user;
    OrrText *summary;  /* Gets what changed, was added and was removed, if anything. */
    OrrText *warnings; /* Gets a line for each thing that the edits could not reach. */
} OrrReloadDesc;

/* False if the scene has to be set up afresh instead. */
bool orr_scripts_can_reload(const OrrScripts *scripts);
/* Runs the set-up again, aside, and gives the running scene what has changed in it. On failure,
 * with the cause among the problems, the simulation is in pieces and must be restored. */
bool orr_scripts_reload(OrrScripts *scripts, const OrrReloadDesc *desc);
OrrAssetId orr_scripts_scene_script(const OrrScripts *scripts);
/* Whether the running world names the asset, a script has a handle to it, or it is a template that
 * has been spawned since the last set-up began. A handle that is garbage counts until it has been
 * collected. */
bool orr_scripts_use_asset(OrrScripts *scripts, OrrAssetId id);
void orr_scripts_collect(OrrScripts *scripts); /* All garbage. */
typedef enum OrrScriptUse {
    ORR_USED_BY_NONE,
    ORR_USED_BY_LEVEL,
    ORR_USED_BY_ENTITY,
    ORR_USED_BY_SCENE
} OrrScriptUse;
/* The last of these that has the file as its script. */
OrrScriptUse orr_scripts_use_file(OrrScripts *scripts, OrrAssetId file);

/* The file of one of a live entity's scripts, counted from 0 as attached; 0 after the last. */
OrrAssetId orr_scripts_attached(const OrrScripts *scripts, OrrEntity entity, size_t index);

/* The root of the last level whose set-up chose a setting, by its orr_setting_key; or none. */
OrrEntity orr_scripts_level_that_chose(OrrScripts *scripts, uint32_t key);
/* The root of the innermost loaded scene that a live entity is in, or none. */
OrrEntity orr_scripts_level_of(const OrrScripts *scripts, OrrEntity entity);

/* The scene's own time, which starts again with each set-up. */
typedef struct OrrSceneClock {
    int64_t frame;
    double time, dt; /* Scaled. */
    double scale;
    double rounding; /* What adding dt to time has lost. */
    double unscaled_time;
} OrrSceneClock;

OrrSceneClock *orr_scripts_clock(OrrScripts *scripts);
void orr_scripts_set_time_scale(OrrScripts *scripts, double scale);

/* A frame calls these in this order. The first moves the clock on by `dt` real seconds. */
void orr_scripts_begin_frame(OrrScripts *scripts, double dt);
void orr_scripts_run_timers(OrrScripts *scripts); /* And tasks. */
void orr_scripts_update(OrrScripts *scripts);
void orr_scripts_late_update(OrrScripts *scripts);
/* Calls every Update and LateUpdate once more, with no time passing. */
void orr_scripts_repeat_updates(OrrScripts *scripts);

/* Calls a callback in the scene script and then in every entity script; or, if `target` is not
 * none, in the scene script and in the scripts of `target` and its ancestors. */
void orr_scripts_notify(OrrScripts *scripts, const OrrCallback *callback, const OrrValue *args,
                        OrrEntity target);

/* Only in the scripts of `target` and its ancestors; or, with none, only in the scenes' scripts. */
void orr_scripts_notify_one(OrrScripts *scripts, const OrrCallback *callback, const OrrValue *args,
                            OrrEntity target);
bool orr_scripts_any_has(OrrScripts *scripts, const OrrCallback *callback); /* Or may have. */

typedef struct OrrEntitySink {
    void (*take)(void *user, OrrEntity entity);
    void *user;
} OrrEntitySink;

/* As orr_scripts_notify with no target, between frames, for what comes from another machine. An
 * error is reported but, short of a time-out, does not pause the scene script's callback, which
 * others rely on. With a sink, only that is called, and the sink gets the entities that it returns.
 */
void orr_scripts_tell(OrrScripts *scripts, const OrrCallback *callback, const OrrValue *args,
                      const OrrEntitySink *sink);
bool orr_scripts_scene_has(OrrScripts *scripts, const OrrCallback *callback);
/* As Destroy, between frames. */
void orr_scripts_destroy_entity(OrrScripts *scripts, OrrEntity entity);

/* The owner of entities that scripts may change, but not destroy. */
typedef struct OrrExternalOwner {
    bool (*is_kept)(void *user, OrrEntity entity);
    /* Undoes what scripts have done to them and to the settings, in the world or a copy of it. */
    void (*restore)(void *user, OrrWorld *world);
    void *user;
} OrrExternalOwner;

/* From now on, a set-up starts among those, rather than on a blank world. */
void orr_scripts_keep_entities(OrrScripts *scripts, OrrExternalOwner keeper);

typedef struct OrrGlobalRequest {
    enum { ORR_GLOBAL_GET, ORR_GLOBAL_SET, ORR_GLOBAL_CALL } action;
    const char *name;
    const OrrValue *args; /* Or the one value to set. */
    size_t arg_count;
    OrrType type;
    OrrValue *result; /* May be NULL. */
    OrrRef function;  /* Unless 0, this value of the running binding's is called, as `name`. */
} OrrGlobalRequest;

/* Reads, writes or calls one of the scene script's globals. An error pauses nothing. */
bool orr_scripts_use_global(OrrScripts *scripts, const OrrGlobalRequest *request, OrrError *err);
/* Runs a line of Lua among those globals, and prints its values. An error pauses nothing. */
bool orr_scripts_evaluate(OrrScripts *scripts, const char *line, size_t length, OrrError *err);
/* As orr_scripts_notify, with a frame's allowance of its own. A stale target is refused. */
bool orr_scripts_notify_for_host(OrrScripts *scripts, const OrrCallback *callback,
                                 const OrrValue *args, OrrEntity target, OrrError *err);
bool orr_scripts_are_running(const OrrScripts *scripts);
/* Goes up with each time-out or memory stop, which a replay would not repeat. */
uint64_t orr_scripts_unrepeatable_events(const OrrScripts *scripts);
/* Hashes the world and all that scripts can observe. It disturbs the state, which the caller must
 * restore. False if memory ran out. */
bool orr_scripts_hash(OrrScripts *scripts, uint64_t *out);

/* Makes the nth allocation that scripts ask for from now on fail, to test what follows. 0: none. */
void orr_scripts_fail_allocation(OrrScripts *scripts, size_t nth);

/* The engine calls these itself. */
extern const OrrCallback orr_init_callback, orr_update_callback, orr_late_update_callback,
    orr_destroy_callback, orr_reload_callback;

enum { ORR_SHOWN_PROBLEMS = 3 };

/* The errors since the last set-up. They are part of the simulation, so rewinding undoes them. */
typedef struct OrrProblems {
    size_t count;        /* Different ones. */
    int64_t first_frame; /* When the first came. */
    struct {
        char text[2048];
        size_t times;
    } shown[ORR_SHOWN_PROBLEMS];
} OrrProblems;

const OrrProblems *orr_scripts_problems(const OrrScripts *scripts);
/* Adds one that a system has found. It is logged the first time. */
void orr_scripts_report(OrrScripts *scripts, const OrrError *err);
