/* Taking saved files into a running scene, all or nothing. */
#include "runtime/engine.h"

/* Swaps in the files that differ from the store's. */
static bool refresh_assets(OrrEngine *engine, bool trust_watch, size_t *count) {
    OrrAssets *assets = engine->simulation->assets;
    for (OrrAssetId id = ORR_FIRST_LOADED_ASSET; id < orr_assets_end(assets); id++) {
        const OrrAsset *old = orr_assets_get(assets, id);
        OrrAsset *version;
        if (!old || !old->path || (trust_watch && !orr_watch_has_changed(engine->watch, old->path)))
            continue;
        if (!orr_assets_read_again(assets, id, &version, &engine->refusal)) {
            orr_log(&engine->simulation->log, ORR_LOG_ERROR, "orrery: %s", engine->refusal.message);
            return false;
        }
        if (version) {
            orr_assets_replace(assets, id, version);
            orr_asset_release(version);
            ++*count;
        }
    }
    return true;
}

static bool conclude(OrrEngine *engine, OrrSavedState *before, bool ok) {
    if (ok)
        engine->refusal.code = ORR_OK;
    else
        orr_simulation_restore(engine->simulation, before);
    orr_saved_state_free(before);
    engine->is_started |= ok;
    engine->has_failed |= !ok || orr_scripts_problems(engine->simulation->scripts)->count > 0;
    if (ok && engine->watch)
        orr_watch_accept(engine->watch);
    return ok;
}

bool orr_engine_restart(OrrEngine *engine) {
    OrrSavedState before = orr_simulation_save(engine->simulation, NULL);
    orr_scripts_end_scene(engine->simulation->scripts);
    return conclude(engine, &before, orr_simulation_set_up(engine->simulation, &engine->refusal));
}

bool orr_engine_apply_files(OrrEngine *engine, bool trust_watch) {
    OrrSimulation *simulation = engine->simulation;
    OrrSavedState before = orr_simulation_save(simulation, NULL);
    size_t count = !engine->is_started || orr_watch_has_new_file(engine->watch);
    bool ok = refresh_assets(engine, trust_watch, &count) &&
              (count == 0 || orr_simulation_set_up(simulation, &engine->refusal));
    const OrrProblems *problems = orr_scripts_problems(simulation->scripts);
    if (ok && count && engine->is_started && problems->count)
        ok = ORR_FAIL(&engine->refusal, ORR_ERROR_SCRIPT, "%s", problems->shown[0].text);
    if (ok && count)
        orr_log(&simulation->log, ORR_LOG_INFO, "reloaded");
    engine->reload_count += ok && count;
    return conclude(engine, &before, ok);
}
