#include "cli/check_shaders.h"

static void load_shader(void *assets, const char *path) {
    OrrAssetId id;
    orr_assets_load(assets, ORR_ASSET_TEXT, NULL, path, &id, &(OrrError){0});
}

static bool start_drawing(OrrEngine *engine) {
    OrrError err;
    if (engine->renderer || orr_engine_use_surface(engine, orr_surface_open_headless(&err), &err))
        return true;
    orr_log(&engine->simulation->log, ORR_LOG_WARNING,
            "orrery: warning: shaders were not compiled: %s", err.message);
    return false;
}

static bool is_a_materials(const OrrWorld *world, OrrAssetId id) {
    OrrComponentList shaders = orr_component_list(world, ORR_COMPONENT_MATERIAL_SHADER);
    for (size_t i = 0; i < shaders.count; i++)
        if (((const OrrMaterialShader *)shaders.items)[i].file == id)
            return true;
    return false;
}

void orr_check_shaders(OrrEngine *engine, void (*on_fault)(void *user, const char *message),
                       void *user) {
    OrrSimulation *simulation = engine->simulation;
    const OrrMaterialShader *effect =
        orr_component_or_defaults(simulation->world, ORR_ROOT, ORR_COMPONENT_RENDER_EFFECT);
    orr_folder_search(simulation->roots.scene.text, ".glsl", load_shader, simulation->assets);
    for (OrrAssetCursor at = {0}; orr_assets_next(simulation->assets, &at);) {
        bool is_shader = at.asset->glsl || (at.asset->kind == ORR_ASSET_TEXT &&
                                            orr_ends_with(at.asset->name, ".glsl"));
        OrrError err;
        const OrrGlsl *glsl = is_shader ? orr_glsl_get(simulation->assets, at.id, &err) : NULL;
        if (!glsl)
            continue; /* If the scene names it, that has been reported. */
        const bool is_called[] = {
            glsl->has_surface || glsl->has_vertex || is_a_materials(simulation->world, at.id),
            effect->file == at.id || (glsl->has_effect && !glsl->has_surface && !glsl->has_vertex)};
        for (int is_effect = 0; is_effect < 2; is_effect++) {
            if (is_called[is_effect] && !start_drawing(engine))
                return;
            if (is_called[is_effect] &&
                !orr_renderer_check_shader(engine->renderer, glsl, is_effect, &err))
                on_fault(user, err.message);
        }
    }
}
