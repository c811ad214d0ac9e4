#include "runtime/simulation/simulation.h"
#include "asset/model_loader.h"
#include "core/hash.h"
#include "core/system.h"
#include "core/text.h"
#include "platform/links.h"
#include "reflect/validate.h"
#include "scene/document/document.h"
#include "script/origins.h"
#include "world/transform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_log(const OrrSideEffect *effect) {
    orr_log_bytes(effect->user, (OrrLogKind)effect->numbers[0], (const char *)effect->data.data,
                  effect->data.size);
}

static void post_log(void *user, OrrLogKind kind, const char *message) {
    OrrSimulation *sim = user;
    orr_side_effects_post(&sim->side_effects,
                          (OrrSideEffect){kind == ORR_LOG_PRINT   ? ORR_SIDE_EFFECT_PRINT
                                          : kind == ORR_LOG_ERROR ? ORR_SIDE_EFFECT_ERROR
                                                                  : ORR_SIDE_EFFECT_NOTICE,
                                          write_log,
                                          &sim->output,
                                          {kind},
                                          {(uint8_t *)message, strlen(message)}});
}

static bool create_parts(OrrSimulation *sim, const OrrSimulationDesc *desc, OrrError *err) {
    if (!orr_roots_init(&sim->roots, desc->data_dir, err) ||
        !orr_overlay_init(&sim->overlay, err) ||
        !orr_arena_init(&sim->frame_arena, sizeof *sim->frame, err))
        return false;
    if (!(sim->frame = orr_arena_push(&sim->frame_arena, sizeof *sim->frame)))
        return ORR_FAIL(err, ORR_ERROR_LIMIT, "the system is out of memory");
    sim->frame->input = orr_set_up_input(desc->width, desc->height);
    sim->api = (OrrApi){.frame = sim->frame,
                        .overlay = &sim->overlay,
                        .registry = &sim->registry,
                        .side_effects = &sim->side_effects,
                        .saves = &sim->saves,
                        .derive = orr_systems_derive,
                        .cast_ray = orr_systems_cast_ray,
                        .systems = &sim->systems};
    orr_api_register(&sim->registry, &sim->api);
    orr_systems_register(&sim->systems, &sim->registry, desc->features);
    size_t own_items = sim->registry.items.count;
    for (const OrrModule *const *module = desc->modules; module && *module; module++)
        orr_registry_add(&sim->registry, *module, (*module)->user);
    for (size_t i = own_items; i < sim->registry.items.count; i++)
        sim->registry.items.items[i].is_from_host = true;
    if (!orr_registry_validate(&sim->registry, false, err))
        return false;

    sim->jobs = orr_jobs_create(orr_core_count());
    if (!(sim->world = orr_world_create(sim->registry.components.items,
                                        sim->registry.components.count, sim->jobs, err)) ||
        !(sim->assets = orr_assets_create(&sim->roots, &sim->log, err)))
        return false;
    orr_assets_use_drafts(sim->assets, &sim->drafts);
    OrrScriptsDesc scripts = {.registry = &sim->registry,
                              .roots = &sim->roots,
                              .world = sim->world,
                              .assets = sim->assets,
                              .log = &sim->log,
                              .seed = desc->seed,
                              .time_limit_ms = desc->time_limit_ms ? desc->time_limit_ms
                                                                   : ORR_DEFAULT_TIME_LIMIT_MS,
                              .is_reloadable = desc->is_reloadable,
                              .has_no_fast_path = desc->has_no_fast_path,
                              .memory_limit = desc->memory_limit,
                              .overlay = &sim->overlay,
                              .internals = {.functions = orr_api_internals, .user = &sim->api}};
    sim->api.scripts = sim->scripts = orr_scripts_create(&scripts, err);
    return sim->scripts && orr_systems_start(&sim->systems,
                                             (OrrSystemContext){.world = sim->world,
                                                                .assets = sim->assets,
                                                                .scripts = sim->scripts,
                                                                .side_effects = &sim->side_effects,
                                                                .api = &sim->api,
                                                                .log = &sim->log,
                                                                .seed = desc->seed},
                                             err);
}

OrrSimulation *orr_simulation_create(const OrrSimulationDesc *desc, OrrError *err) {
    OrrSimulation *sim = orr_alloc(1, sizeof *sim);
    sim->desc = *desc;
    sim->output = desc->log;
    sim->saves.log = &sim->output;
    sim->log = (OrrLog){post_log, sim};
    if (!create_parts(sim, desc, err)) {
        orr_simulation_destroy(sim);
        return NULL;
    }
    orr_arena_list_add(&sim->arenas, &sim->frame_arena);
    orr_overlay_list_arenas(&sim->overlay, &sim->arenas);
    orr_world_list_arenas(sim->world, &sim->arenas);
    orr_assets_list_arenas(sim->assets, &sim->arenas);
    orr_scripts_list_arenas(sim->scripts, &sim->arenas);
    orr_systems_list_arenas(&sim->systems, &sim->arenas);
    return sim;
}

OrrSimulation *orr_simulation_create_scratch(const OrrSimulation *scene, OrrError *err) {
    OrrSimulationDesc desc = scene->desc;
    desc.log = orr_log_silent;
    desc.is_reloadable = false;
    OrrSimulation *aside = orr_simulation_create(&desc, err);
    if (!aside)
        return NULL;
    OrrRoots *roots = &aside->roots;
    roots->scene = scene->roots.scene;
    roots->on_look = scene->roots.on_look;
    roots->user = scene->roots.user;
    roots->keeps_files = scene->roots.keeps_files;
    for (size_t i = 0; i < scene->roots.allowed.count; i++)
        ORR_PUSH(roots->allowed, scene->roots.allowed.items[i]);
    orr_assets_use_drafts(aside->assets, &scene->drafts);
    return aside;
}

void orr_simulation_destroy(OrrSimulation *simulation) {
    if (!simulation)
        return;
    orr_save_store_close(&simulation->saves);
    orr_systems_free(&simulation->systems);
    orr_scripts_destroy(simulation->scripts);
    orr_assets_destroy(simulation->assets);
    orr_world_destroy(simulation->world);
    orr_jobs_destroy(simulation->jobs);
    orr_registry_free(&simulation->registry);
    orr_arena_free(&simulation->frame_arena);
    free(simulation->arenas.items);
    orr_scene_bvh_free(&simulation->api.rays);
    orr_overlay_free(&simulation->overlay);
    free(simulation->answers.items);
    orr_drafts_free(&simulation->drafts);
    orr_roots_free(&simulation->roots);
    free(simulation);
}

/* False if the path does not end in `from`. */
static bool swap_suffix(OrrPath *out, const char *path, const char *from, const char *to) {
    OrrPath swapped;
    if (!orr_ends_with(path, from) ||
        snprintf(swapped.text, sizeof swapped.text, "%.*s%s", (int)(strlen(path) - strlen(from)),
                 path, to) >= (int)sizeof swapped.text)
        return false;
    *out = swapped;
    return true;
}

static bool find_script(OrrPath *out, const char *path) {
    OrrPath file;
    if (!orr_path_real(out, path) &&
        !(swap_suffix(&file, path, ".lua", ORR_SCENE_SUFFIX) && orr_path_real(out, file.text)))
        return false;
    swap_suffix(out, out->text, ORR_SCENE_SUFFIX, ".lua");
    return true;
}

static bool is_for_viewer(const char *path) {
    return orr_model_reader_for(path) || orr_ends_with(path, ORR_TEMPLATE_SUFFIX);
}

bool orr_path_is_scene(const char *path) {
    OrrPath named, script;
    if (orr_file_kind(path) == ORR_FILE_FOLDER)
        return orr_path_join(&named, path, "main.lua") && find_script(&script, named.text);
    return orr_file_kind(path) == ORR_FILE_REGULAR &&
           (orr_ends_with_any_case(path, ".lua") || orr_ends_with(path, ORR_SCENE_SUFFIX) ||
            is_for_viewer(path));
}

bool orr_simulation_open(OrrSimulation *simulation, const char *path, OrrError *err) {
    OrrPath named, script;
    bool is_folder = orr_file_kind(path) == ORR_FILE_FOLDER;
    if (is_folder && !orr_path_join(&named, path, "main.lua"))
        return ORR_FAIL(err, ORR_ERROR_LIMIT,
                        "cannot open the scene '%.300s': the path is too long", path);
    if (!is_folder && !swap_suffix(&named, path, ORR_SCENE_SUFFIX, ".lua"))
        snprintf(named.text, sizeof named.text, "%s", path);
    if (!find_script(&script, named.text))
        return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "cannot open the scene '%s': %s", path,
                        is_folder ? "the folder has no main.lua or main.scene.json"
                                  : "no such file");
    if (orr_ends_with_any_case(script.text, ".json") && !is_for_viewer(script.text))
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "cannot open the scene '%s': the name of a JSON file must end in "
                        "'" ORR_SCENE_SUFFIX "' or '" ORR_TEMPLATE_SUFFIX "', in lower case",
                        path);
    if (!is_for_viewer(script.text) && !orr_ends_with_any_case(script.text, ".lua") &&
        !orr_ends_with_any_case(named.text, ".lua"))
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "cannot open '%s': a scene is a folder, a .lua or " ORR_SCENE_SUFFIX
                        " file, or a model, which is " ORR_MODEL_FORMATS,
                        path);
    simulation->scene_path = script;
    orr_path_folder(&simulation->roots.scene, script.text);
    if (!orr_path_absolute(&simulation->scene_name, named.text))
        simulation->scene_name = script;
    return true;
}

bool orr_simulation_find_again(OrrSimulation *simulation, OrrError *err) {
    const char *name = simulation->scene_name.text;
    OrrPath found, folder;
    if (!name[0])
        return true;
    orr_roots_follow_allowed(&simulation->roots);
    orr_roots_note_look(&simulation->roots, name);
    if (swap_suffix(&found, name, ".lua", ORR_SCENE_SUFFIX))
        orr_roots_note_look(&simulation->roots, found.text);
    if (find_script(&found, name)) {
        simulation->scene_path = found;
        orr_path_folder(&simulation->roots.scene, found.text);
        return true;
    }
    orr_path_folder(&folder, name);
    if (strcmp(orr_path_name(folder.text), ".") == 0)
        orr_path_folder(&folder, folder.text);
    if (orr_file_kind(folder.text) != ORR_FILE_FOLDER)
        return ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "the scene's folder '%.900s' is missing",
                        folder.text);
    /* A file that is simply gone is reported when it is read. */
    return (!orr_file_is_link(name) &&
            orr_file_kind(simulation->scene_path.text) == ORR_FILE_MISSING) ||
           ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "cannot open the scene '%.900s': no such file", name);
}

static void add_move(OrrSimulation *simulation, OrrAssetId id, const char *to, OrrMoves *moves) {
    const OrrAsset *file = orr_assets_get(simulation->assets, id);
    if (file && strcmp(file->path, to) != 0)
        orr_moves_set(moves, ORR_ASSET_TEXT, file->path, to);
}

void orr_simulation_add_moves(OrrSimulation *simulation, OrrPath *scene_file, OrrMoves *moves) {
    const char *script = simulation->scene_path.text;
    if (!simulation->scene_name.text[0] || simulation->viewed || is_for_viewer(script))
        return;
    add_move(simulation, orr_scripts_scene_script(simulation->scripts), script, moves);
    if (swap_suffix(scene_file, script, ".lua", ORR_SCENE_SUFFIX))
        add_move(simulation, orr_scripts_scene_file(simulation->scripts, ORR_ROOT),
                 scene_file->text, moves);
}

static uint64_t hash_viewed(const OrrSimulation *simulation) {
    const char *path = simulation->scene_path.text;
    return is_for_viewer(path) ? orr_hash_string(0, path) | 1 : 0;
}

bool orr_simulation_views_another(const OrrSimulation *simulation) {
    return simulation->viewed != hash_viewed(simulation);
}

bool orr_simulation_open_new(OrrSimulation *simulation, const char *path) {
    OrrPath named, folder;
    if (!(orr_file_kind(path) == ORR_FILE_FOLDER
              ? orr_path_join(&named, path, "main.lua")
              : swap_suffix(&named, path, ORR_SCENE_SUFFIX, ".lua")))
        return false;
    orr_path_folder(&folder, named.text);
    return simulation->is_new = orr_file_kind(folder.text) == ORR_FILE_FOLDER &&
                                orr_path_absolute(&simulation->scene_name, named.text) &&
                                orr_path_real(&simulation->roots.scene, folder.text) &&
                                orr_path_join(&simulation->scene_path, simulation->roots.scene.text,
                                              orr_path_name(named.text));
}

bool orr_simulation_is_viewer(const OrrSimulation *simulation) {
    return is_for_viewer(simulation->scene_path.text);
}

static bool load_scene(OrrSimulation *simulation, OrrAssetId *script, OrrAssetId *scene_file,
                       OrrError *err) {
    OrrAssets *assets = simulation->assets;
    const char *path = simulation->scene_path.text;
    OrrPath file;
    *scene_file = 0;
    if (simulation->roots.pack)
        return orr_assets_load(assets, ORR_ASSET_TEXT, NULL, path, script, err);
    if (orr_simulation_is_viewer(simulation))
        return orr_viewer_write(assets, path, script, err);
    if (swap_suffix(&file, path, ".lua", ORR_SCENE_SUFFIX) &&
        !orr_assets_load_optional(assets, file.text, scene_file, err))
        return false;
    return *scene_file && orr_file_kind(path) == ORR_FILE_MISSING &&
                   (simulation->is_new || orr_file_kind(file.text) != ORR_FILE_MISSING)
               ? orr_assets_load_optional(assets, path, script, err)
               : orr_assets_load(assets, ORR_ASSET_TEXT, NULL, path, script, err);
}

bool orr_simulation_set_up(OrrSimulation *simulation, OrrError *err) {
    OrrAssetId scene, scene_file;
    if (!load_scene(simulation, &scene, &scene_file, err)) {
        orr_log(&simulation->log, ORR_LOG_ERROR, "orrery: %s", err->message);
        return false;
    }
    const OrrFrameInput *last = &simulation->frame->input;
    *simulation->frame = (OrrFrameState){.input = orr_set_up_input(last->width, last->height)};
    simulation->api.set_ups++;
    orr_systems_reset(&simulation->systems);
    orr_overlay_clear(&simulation->overlay);
    if (!orr_scripts_set_up(simulation->scripts, scene, scene_file)) {
        const OrrProblems *problems = orr_scripts_problems(simulation->scripts);
        return ORR_FAIL(err, ORR_ERROR_SCRIPT, "%s", problems->shown[0].text);
    }
    simulation->viewed = hash_viewed(simulation);
    orr_simulation_settle(simulation);
    return true;
}

void orr_simulation_settle(OrrSimulation *simulation) {
    OrrWorld *world = simulation->world;
    orr_systems_derive(&simulation->systems, world);
    orr_transforms_update(world);
    if ((simulation->frame->framing.radius == 0 || orr_framing_is_chosen(world)) &&
        orr_entity_is_none(orr_view_camera(world)))
        simulation->frame->framing = orr_framing_measure(world, simulation->assets);
}

void orr_simulation_aim(OrrSimulation *simulation, OrrFrameInput *input) {
    OrrView view = orr_view_get(simulation->world, &simulation->frame->framing, &input->orbit,
                                (float)input->width / (float)input->height);
    orr_view_ray(&view, input->devices.mouse[0] + 0.5F, input->devices.mouse[1] + 0.5F,
                 input->width, input->height, input->ray_origin, input->ray_direction);
}

void orr_simulation_step(OrrSimulation *simulation, const OrrFrameInput *input) {
    OrrScripts *scripts = simulation->scripts;
    for (int i = 0; i < ORR_PAD_COUNT; i++)
        simulation->frame->pad_buttons_before[i] = simulation->frame->input.devices.pads[i].buttons;
    simulation->frame->input = *input;
    orr_overlay_clear(&simulation->overlay);
    orr_scripts_begin_frame(scripts, input->dt);
    orr_api_dispatch_input(&simulation->api, simulation->world, simulation->assets);
    orr_systems_run(&simulation->systems, ORR_PHASE_BEFORE_UPDATE, orr_scripts_clock(scripts)->dt);
    orr_scripts_run_timers(scripts);
    simulation->frame->overlay_before_update = orr_overlay_mark(&simulation->overlay);
    simulation->frame->is_overlay_stale = false;
    orr_scripts_update(scripts);
    orr_systems_run(&simulation->systems, ORR_PHASE_AFTER_UPDATE, orr_scripts_clock(scripts)->dt);
    orr_scripts_late_update(scripts);
    orr_systems_run(&simulation->systems, ORR_PHASE_AFTER_LATE_UPDATE,
                    orr_scripts_clock(scripts)->dt);
    orr_simulation_settle(simulation);
}

void orr_simulation_redraw_overlay(OrrSimulation *simulation) {
    OrrFrameState *frame = simulation->frame;
    OrrOverlay drawn;
    if (!frame->is_overlay_stale || !orr_overlay_init(&drawn, &(OrrError){0}))
        return;
    frame->is_overlay_stale = false;
    OrrSavedState before = orr_simulation_save(simulation, NULL);
    unsigned discarded = simulation->side_effects.discarded;
    size_t problems = orr_scripts_problems(simulation->scripts)->count;
    simulation->side_effects.discarded = ORR_SIDE_EFFECT_ALL;
    frame->input.devices = orr_input_held(&frame->input.devices);
    orr_overlay_cut(&simulation->overlay, frame->overlay_before_update);
    orr_scripts_repeat_updates(simulation->scripts);
    bool is_whole = orr_scripts_problems(simulation->scripts)->count == problems;
    orr_overlay_copy(&drawn, &simulation->overlay);
    orr_simulation_restore(simulation, &before);
    if (is_whole)
        orr_overlay_copy(&simulation->overlay, &drawn);
    simulation->side_effects.discarded = discarded;
    orr_saved_state_free(&before);
    orr_overlay_free(&drawn);
}

OrrSavedState orr_simulation_save(OrrSimulation *simulation, const OrrSavedState *similar) {
    return (OrrSavedState){.snapshot = orr_snapshot_take(&simulation->arenas,
                                                         similar ? similar->snapshot : NULL,
                                                         &simulation->snapshot_bytes),
                           .assets = orr_assets_pin(simulation->assets),
                           .file_set = simulation->file_set};
}

void orr_simulation_restore(OrrSimulation *simulation, const OrrSavedState *state) {
    orr_assets_begin_restore(simulation->assets);
    orr_snapshot_restore(state->snapshot, &simulation->arenas);
    orr_assets_end_restore(simulation->assets);
    orr_changes_note_all(simulation->world);
    orr_systems_note_restore(&simulation->systems);
    simulation->file_set = state->file_set;
}

void orr_saved_state_free(OrrSavedState *state) {
    orr_snapshot_free(state->snapshot);
    orr_assets_unpin(&state->assets);
    state->snapshot = NULL;
}

bool orr_simulation_run_line(OrrSimulation *simulation, const char *line, size_t length,
                             OrrError *err) {
    bool ok = orr_scripts_evaluate(simulation->scripts, line, length, err);
    orr_simulation_settle(simulation);
    return ok;
}

bool orr_simulation_hash(OrrSimulation *simulation, uint64_t *out, OrrError *err) {
    OrrSavedState before = orr_simulation_save(simulation, NULL);
    bool ok = orr_scripts_hash(simulation->scripts, out);
    *out = orr_systems_hash(&simulation->systems, *out);
    orr_simulation_restore(simulation, &before);
    orr_saved_state_free(&before);
    return ok || ORR_FAIL(err, ORR_ERROR_LIMIT, "there is not enough memory to hash the scene");
}
