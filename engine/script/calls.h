/* What bindings may ask of the scripts that called them.
 *
 * Any of these may not return: if script memory runs out, Lua unwinds straight to the script. So a
 * binding holds nothing across them that needs freeing; it uses orr_call_scratch instead. */
#pragma once
#include "asset/store.h"
#include "core/random.h"
#include "reflect/declare.h"

/* Zeroed memory that lasts until the binding's results have been handed over. This one
 * always returns. */
void *orr_call_scratch(OrrCall *call, size_t count, size_t size, OrrError *err);

/* A binding that can take long asks this as it goes, and fails if it does. It is nearly free, and
 * it always returns. */
bool orr_call_check_time(OrrCall *call, OrrError *err);

/* After slow work of the engine's own, which no script can have it repeat. */
void orr_call_restart_deadline(OrrCall *call);

/* Finds an asset as the calling file names it. */
bool orr_call_load_asset(OrrCall *call, const OrrAssetKind *kind, const char *name, OrrAssetId *out,
                         OrrError *err);
/* Likewise, for a script, whose ".lua" may be left out. It does not run it. */
bool orr_call_find_script(OrrCall *call, const char *path, OrrAssetId *out, OrrError *err);
OrrAssets *orr_call_assets(OrrCall *call);
/* Call before adding an asset, so that those that scripts have dropped make room for it. */
void orr_call_sweep_assets(OrrCall *call);
/* Frees a mesh at once, unless something still uses it. */
void orr_call_release_mesh(OrrCall *call, OrrAssetId mesh);

/* The script's value as `tostring` gives it. */
OrrString orr_call_to_string(OrrCall *call, const OrrValue *value);
/* Converts one of the script's values as the declaration says. */
bool orr_call_convert(OrrCall *call, OrrRef value, const OrrField *as, OrrValue *out,
                      OrrError *err);
/* A script's table as a list, counted from 0. Neither runs script code. */
size_t orr_call_list_length(OrrCall *call, OrrRef table);
OrrRef orr_call_list_item(OrrCall *call, OrrRef table, size_t index);

typedef struct OrrPlainLimits {
    size_t values, depth, bytes;
} OrrPlainLimits;

/* Reads plain data, as lists and records of keys and values in turn. It runs no script code. */
bool orr_call_read_plain(OrrCall *call, OrrRef value, OrrPlainLimits limits, OrrValue *out,
                         OrrError *err);

struct json_t;
/* Copies JSON into scratch memory, so that it can be freed before Lua allocates. Always returns. */
bool orr_call_read_json(OrrCall *call, struct json_t *json, OrrValue *out, OrrError *err);

/* Calls a script's function. Its results are read as one value, the way that arguments are. */
bool orr_call_function(OrrCall *call, OrrRef function, const OrrValue *args, size_t arg_count,
                       const OrrField *result, OrrValue *out, OrrError *err);

/* Writes a line, with tabs between the parts. It always returns. */
bool orr_call_print(OrrCall *call, const OrrString *parts, size_t count, OrrError *err);

/* The declaration that a script's value stands for, or the name that it gives as a string. */
typedef struct OrrTopic {
    const char *name;            /* NULL if it is neither. */
    const OrrFunction *function; /* If the value is one of the engine's functions. */
} OrrTopic;

OrrTopic orr_call_topic(OrrCall *call, const OrrValue *value);

/* The handle that `entity.Name` gives. */
OrrRef orr_call_component(OrrCall *call, OrrEntity entity, uint32_t component_id);

/* Bindings make and destroy entities through these alone, so that their scripts follow. */
bool orr_call_create_entity(OrrCall *call, const char *name, OrrEntity *out, OrrError *err);
bool orr_call_destroy_entity(OrrCall *call, OrrEntity entity, OrrError *err); /* Or ORR_ROOT. */
/* Makes an instance of a template, with its scripts. `name` may be NULL. */
bool orr_call_spawn(OrrCall *call, const char *path, const char *name, OrrEntity *out,
                    OrrError *err);

/* `source` is a path or a function. */
bool orr_call_load_scene(OrrCall *call, const OrrValue *source, const OrrValue *args,
                         OrrEntity *out, OrrError *err);

/* `args` are those of Tweak. */
bool orr_call_tweak(OrrCall *call, const OrrValue *args, OrrValue *out, OrrError *err);

/* Each ORR_TYPE_NONE argument is one left out; each `out` is ORR_TYPE_NONE for nil. */
bool orr_call_attach(OrrCall *call, OrrEntity entity, const char *path, const OrrValue *properties,
                     OrrValue *out, OrrError *err);
bool orr_call_detach(OrrCall *call, OrrEntity entity, const char *name, OrrError *err);
void orr_call_get_script(OrrCall *call, OrrEntity entity, const char *name, OrrValue *out);
void orr_call_get_scene_script(OrrCall *call, OrrValue *out);
void orr_call_send(OrrCall *call, OrrEntity entity, const char *function, const OrrValue *args,
                   size_t arg_count, OrrValue *out);
bool orr_call_require(OrrCall *call, const char *name, OrrValue *out, OrrError *err);

typedef enum OrrTimerKind { ORR_TIMER_AFTER, ORR_TIMER_EVERY, ORR_TIMER_TASK } OrrTimerKind;
typedef struct OrrTimer OrrTimer;

typedef struct OrrTimerDesc {
    OrrTimerKind kind;
    double seconds;
    OrrRef function;
    const OrrObjectType *type; /* Of the result. */
    bool is_unscaled;
    bool has_owner;  /* Else it belongs to the script that is running, and ends with that. */
    OrrEntity owner; /* None is the scene. */
} OrrTimerDesc;

bool orr_call_start_timer(OrrCall *call, const OrrTimerDesc *desc, OrrValue *out, OrrError *err);
void orr_call_cancel_timer(OrrCall *call, OrrTimer *timer);
bool orr_timer_is_active(const OrrTimer *timer);
bool orr_timer_has_lost_entity(const OrrWorld *world, const OrrTimer *timer); /* And is to end. */
/* Suspends the running task once the binding has returned. */
bool orr_call_wait(OrrCall *call, double seconds, OrrError *err);

/* The stream behind math.random. */
OrrRandom *orr_call_random(OrrCall *call);
