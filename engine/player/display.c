#include "player/display.h"
#include "platform/clock.h"
#include "render/screen.h"

void orr_display_take_events(OrrDisplay *display, const OrrWindowEvents *events) {
    display->must_present |=
        events->is_damaged || events->width != display->width || events->height != display->height;
    if (events->width > 0 && events->height > 0) {
        display->width = events->width;
        display->height = events->height;
    }
}

void orr_display_present(OrrDisplay *display, OrrEngine *engine, bool is_screen, double start,
                         double update_seconds) {
    const OrrRenderStats *drawn = orr_render_view_stats(engine->view);
    uint64_t version =
        is_screen ? orr_renderer_screen_version(engine->renderer) * 2 + 1 : drawn->version * 2;
    if (!(display->has_presented = display->must_present || version != display->version))
        return;
    display->version = version;
    display->must_present = false;
    if (is_screen)
        orr_renderer_present_screen(engine->renderer, display->width, display->height);
    else
        orr_render_view_present(engine->view, display->width, display->height);

    /* The swap may wait for the monitor, which is no fault of the picture. So where time is short,
     * the picture is timed alone, though the CPU must then wait for it. */
    bool is_timed_alone = engine->min_fps > 0 && (drawn->is_reduced || display->was_slow);
    if (is_timed_alone)
        orr_renderer_finish(engine->renderer);
    double drawn_at = orr_clock_now();
    orr_window_swap(engine->surface);
    display->presented_at = orr_clock_now();
    double seconds = (is_timed_alone ? drawn_at : display->presented_at) - start;
    display->was_slow = (display->presented_at - start + update_seconds) * engine->min_fps > 1;
    if (is_timed_alone || !display->was_slow)
        orr_render_view_note_times(engine->view, seconds, update_seconds);
}
