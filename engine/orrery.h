/* Orrery, for programs that embed it. This header, with those that it includes, is the whole public
 * interface; docs/embedding.md is its manual. Engines share nothing, so a process may have several.
 * Use each from one thread at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "core/log.h"
#include "reflect/declare.h"

typedef struct OrrEngine OrrEngine;

/* A member left zero takes the default in brackets. Fill it with designated initialisers, since
 * members may be added. */
typedef struct OrrEngineDesc {
    bool render;                     /* Draw off screen, which needs OpenGL. [Simulate only.] */
    int width, height;               /* Of the picture. [1280x720] */
    int msaa;                        /* Samples for each pixel. [No antialiasing.] */
    int64_t seed;                    /* Of math.random. [0, where --seed has 1] */
    int time_limit_ms;               /* For one call into a script. [1000] */
    int memory_limit_mb;             /* For all scripts together. [1024] */
    const char *const *allow_read;   /* More folders that scripts may read, ending with NULL. */
    const OrrModule *const *modules; /* Your own declarations, ending with NULL. */
    OrrLog log;                      /* [Standard output and standard error.] */
    const char *data_dir; /* The engine's own files. [share/orrery, found from the library.] */
} OrrEngineDesc;

/* `desc` may be NULL. The declarations, and the `user` of each module and of the log, must outlive
 * the engine. */
OrrEngine *orr_engine_create(const OrrEngineDesc *desc, OrrError *err);
/* Calls the scene script's OnDestroy first. Not from inside a binding. `engine` may be NULL. */
void orr_engine_destroy(OrrEngine *engine);

/* These four are refused inside a binding. */

/* Sets up a scene (a .lua or .scene.json file, or a folder with a main.lua) in place of the present
 * one, which goes on untouched if this fails. */
bool orr_engine_load(OrrEngine *engine, const char *scene, OrrError *err);
/* Applies whichever of the scene's files have changed, all or nothing. */
bool orr_engine_reload(OrrEngine *engine, OrrError *err);
/* Runs one frame. A script that fails is logged and paused, and does not make this fail. */
bool orr_engine_step(OrrEngine *engine, double dt, OrrError *err);
/* Draws the scene as it is now into width x height x 4 bytes: RGBA, straight alpha, top row first.
 * Like making and destroying an engine that draws, it leaves the thread with no OpenGL context. */
bool orr_engine_read_pixels(OrrEngine *engine, uint8_t *pixels, OrrError *err);

/* Whether a script has called Quit, and with what status. `status` may be NULL. */
bool orr_engine_wants_quit(const OrrEngine *engine, int *status);

/* The scene script's globals. A value's `type` must be set, and be one of NONE (nil), BOOL, INT,
 * FLOAT, DOUBLE, STRING, VEC3, QUAT, COLOR and ENTITY. What is read is converted to `type`, as an
 * argument would be; a string lasts until the next call to the engine. `result` may be NULL. */
bool orr_engine_call(OrrEngine *engine, const char *function, const OrrValue *args,
                     size_t arg_count, OrrType type, OrrValue *result, OrrError *err);
bool orr_engine_get(OrrEngine *engine, const char *name, OrrType type, OrrValue *out,
                    OrrError *err);
bool orr_engine_set(OrrEngine *engine, const char *name, OrrValue value, OrrError *err);

/* Calls one of your callbacks, with a value for each of its parameters: in the scene script, then
 * in the scripts of `target` and its ancestors or, if `target` is zeroed, in every entity script.
 * A script that fails is logged and paused, and does not make this fail. */
bool orr_engine_notify(OrrEngine *engine, const OrrCallback *callback, const OrrValue *args,
                       OrrEntity target, OrrError *err);

/* For your bindings. */

/* Calls a function that the script passed, with values as for orr_engine_call. */
bool orr_call_invoke(OrrCall *call, OrrRef function, const OrrValue *args, size_t arg_count,
                     OrrType type, OrrValue *result, OrrError *err);
/* Zeroed memory for results, such as a list's items. The engine frees it once it has read them. */
void *orr_call_alloc(OrrCall *call, size_t count, size_t size, OrrError *err);

/* The running world. In one of your bindings, use OrrCall.world instead: during a reload, scripts
 * run in another. */
OrrWorld *orr_engine_world(OrrEngine *engine);

/* The entity's struct for one of your component types, until the world next changes. NULL if it
 * lacks the component or has been destroyed. For settings, give a zeroed entity. */
void *orr_world_component(OrrWorld *world, OrrEntity entity, const OrrComponentType *type);
/* The entities that have one of your components, from `index` 0 until it gives none. The order
 * lasts until the world next changes. */
OrrEntity orr_world_entity_with(OrrWorld *world, const OrrComponentType *type, size_t index);
/* Any component's field, by a name such as "Transform.position". Setting one checks the value as a
 * script's would be, and adds the component if the entity lacks it. */
bool orr_world_get(OrrWorld *world, OrrEntity entity, const char *field, OrrValue *out,
                   OrrError *err);
bool orr_world_set(OrrWorld *world, OrrEntity entity, const char *field, OrrValue value,
                   OrrError *err);

#ifdef __cplusplus
}
#endif
