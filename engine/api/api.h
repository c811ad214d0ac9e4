/* The functions that scripts call, declared a subject to a file. */
#pragma once
#include "api/network.h"
#include "asset/files/save_store.h"
#include "core/side_effects.h"
#include "reflect/registry.h"
#include "scene/query/query.h"
#include "scene/view/overlay.h"
#include "scene/view/view.h"

/* All that a frame depends on besides the state before it. */
typedef struct OrrFrameInput {
    double dt;
    int width, height;
    OrrOrbit orbit;
    OrrInput devices;
    float ray_origin[3], ray_direction[3]; /* Through the mouse, from where the user was looking. */
} OrrFrameInput;

/* What scripts read of the frame and ask of it. It is part of the simulation. */
typedef struct OrrFrameState {
    OrrFrameInput input;
    uint32_t pad_buttons_before[ORR_PAD_COUNT]; /* In the last frame. */
    OrrFraming framing;                         /* Measured again whenever it is empty. */
    OrrScriptClients clients;
    uint32_t clear_count; /* Of ClearScene. */
    bool wants_restart, wants_quit;
    int quit_status;
    OrrOverlayMark overlay_before_update;
    bool is_mouse_taken;   /* It is on a menu, so it neither clicks on meshes nor turns the view. */
    bool is_overlay_stale; /* A reload has changed something since it was drawn. */
    uint32_t latest_live_edit; /* For undo, which has to know what a rewind has taken away. */
} OrrFrameState;

/* The `user` of every built-in module. */
typedef struct OrrApi {
    OrrFrameState *frame;
    OrrOverlay *overlay;
    OrrScripts *scripts;
    const OrrRegistry *registry;
    OrrSideEffects *side_effects;
    uint64_t set_ups; /* How many have begun. */
    OrrSaveStore *saves;
    uint64_t reload_steps;    /* Goes up with each step of a reload. */
    bool is_setting_up_aside; /* That step is the scene's own set-up, */
    bool is_redoing_set_up;   /* and at frame 0, after which all is as after a start. */
    OrrEventQueue *outbox;    /* NULL with no network. */
    OrrSceneBvh rays;
    /* These two are as in OrrSystem, for all of them. */
    void (*derive)(void *systems, OrrWorld *world);
    bool (*cast_ray)(void *systems, OrrCall *call, const OrrColliderRay *ray, OrrHit *out,
                     OrrError *err);
    void *systems;
} OrrApi;

/* Adds the engine's own declarations, which must come first. */
void orr_api_register(OrrRegistry *registry, OrrApi *api);

/* For scripts/ui.lua. It ends with NULL. */
extern const OrrFunction *const orr_api_internals[];

/* Calls OnKey, OnText and OnClick for the frame's input. */
void orr_api_dispatch_input(const OrrApi *api, OrrWorld *world, OrrAssets *assets);

extern const OrrEnum orr_key_enum, orr_button_enum, orr_pad_button_enum, orr_pad_axis_enum;
