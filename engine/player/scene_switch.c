#include "player/scene_switch.h"

static bool take_drop(OrrSceneSwitch *departure, const OrrHelpOverlay *help, const char *path,
                      OrrError *err) {
    if (!help->takes_drops)
        return ORR_FAIL(err, ORR_ERROR_VALUE, "This window cannot open another scene");
    if (!orr_path_is_scene(path) || !orr_path_real(&departure->scene, path))
        return ORR_FAIL(err, ORR_ERROR_VALUE,
                        "Cannot open '%s': drop a script, a model, a scene or its folder",
                        orr_path_name(path));
    return true;
}

void orr_scene_switch_take(OrrSceneSwitch *departure, OrrHelpOverlay *help,
                           OrrWindowEvents *events) {
    OrrError err;
    if (events->should_close) {
        departure->to = ORR_TO_NOWHERE;
    } else if (help->leads_to_gallery && orr_keys_have(events->input.pressed, ORR_KEY_F3)) {
        departure->to = ORR_TO_GALLERY;
        events->should_close = true;
    } else if (events->dropped_count) {
        /* A model often comes with its textures and buffers. */
        size_t i = 0;
        while (i + 1 < events->dropped_count && !orr_path_is_scene(events->dropped[i]))
            i++;
        if ((events->should_close = take_drop(departure, help, events->dropped[i], &err)))
            departure->to = ORR_TO_SCENE;
        else
            orr_help_overlay_show_toast(help, err.message);
    }
}
