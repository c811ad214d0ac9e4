#include "player/window_settings.h"

void orr_window_follow(OrrWindowFollower *follower, OrrEngine *engine, const OrrInput *input,
                       bool is_playing) {
    const OrrWindowSettings *settings =
        orr_component_get(engine->simulation->world, ORR_ROOT, ORR_COMPONENT_WINDOW);
    if (follower->is_locked && orr_keys_have(input->pressed, ORR_KEY_ESCAPE))
        follower->is_freed = true;
    else if (input->buttons_pressed || !settings->is_mouse_locked)
        follower->is_freed = false;
    follower->is_locked = settings->is_mouse_locked && is_playing && !follower->is_freed;
    orr_window_set_title(engine->surface, settings->title);
    orr_window_set_fullscreen(engine->surface, settings->is_fullscreen);
    orr_window_lock_mouse(engine->surface, follower->is_locked);
}
