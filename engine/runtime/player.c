#include "runtime/player.h"
#include "platform/clock.h"
#include "platform/interrupt.h"

#include <stdio.h>
#include <time.h>

/* Seconds. After a stall, the scene slows for a moment rather than leaping. */
#define LONGEST_DT 0.1
/* With nothing to wait for the screen, frames come at the rate of one. */
#define UNSEEN_PERIOD (1.0 / 60)
#define SHORTEST_PERIOD (1.0 / 250)
#define WATCH_PERIOD 0.004

typedef struct Player {
    OrrEngine *engine;
    const OrrPlayerDesc *desc;
    OrrStats *stats;
    OrrWindowEvents events;
    bool is_visible;
} Player;

static void save_screenshot(OrrEngine *engine) {
    char stamp[32], path[64];
    struct tm local;
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &local));
    snprintf(path, sizeof path, "orrery-%s.png", stamp);
    for (int copy = 2; orr_file_kind(path) != ORR_FILE_MISSING; copy++)
        snprintf(path, sizeof path, "orrery-%s-%d.png", stamp, copy);
    OrrError err;
    if (orr_engine_save_picture(engine, path, &err))
        orr_log(&engine->simulation->log, ORR_LOG_INFO, "saved %s", path);
    else
        orr_log(&engine->simulation->log, ORR_LOG_ERROR, "orrery: %s", err.message);
}

static void poll_window(Player *player) {
    OrrEngine *engine = player->engine;
    OrrWindowEvents *events = &player->events;
    orr_window_poll(engine->surface, events);
    if ((player->is_visible = events->width > 0 && events->height > 0)) {
        engine->width = events->width;
        engine->height = events->height;
        engine->scale = events->scale;
    }
    if (orr_entity_is_none(orr_view_camera(engine->simulation->world)))
        orr_orbit_apply(&engine->orbit, &engine->simulation->frame->framing, &events->input,
                        engine->width, engine->height);
    if (orr_keys_have(events->input.pressed, ORR_KEY_F12))
        save_screenshot(engine);
}

static bool show(const Player *player, OrrError *err) {
    OrrEngine *engine = player->engine;
    if (!player->is_visible)
        return true;
    if (!orr_engine_draw(engine, err))
        return false;
    if (player->desc->has_window) {
        orr_renderer_present(engine->renderer);
        orr_window_swap(engine->surface);
    }
    if (!player->desc->has_window || player->desc->frames >= 0)
        orr_renderer_finish(engine->renderer);
    return true;
}

static bool play_frame(Player *player, double dt, OrrError *err) {
    if (player->desc->has_window)
        poll_window(player);
    double start = orr_clock_now();
    if (player->engine->is_started)
        orr_engine_run_frame(player->engine, dt, &player->events.input);
    double updated = orr_clock_now();
    if (!show(player, err))
        return false;
    orr_stats_add(player->stats, updated - start,
                  player->is_visible ? orr_clock_now() - updated : 0);
    return true;
}

static bool should_stop(const Player *player) {
    return player->events.should_close || player->engine->simulation->frame->wants_quit ||
           orr_interrupt_is_pending();
}

/* Waits for the next frame's time, or for a save, which is applied. Returns how long that took. */
static double wait_until(const Player *player, double deadline) {
    for (;;) {
        double now = orr_clock_now();
        if (orr_watch_poll(player->engine->watch, now)) {
            orr_engine_apply_files(player->engine, true);
            return orr_clock_now() - now;
        }
        if (now >= deadline)
            return 0;
        orr_clock_sleep(ORR_MIN(deadline - now, WATCH_PERIOD));
    }
}

static bool play_in_real_time(Player *player, OrrError *err) {
    for (double last = orr_clock_now() - UNSEEN_PERIOD; !should_stop(player);) {
        bool has_vsync = player->desc->has_window && player->is_visible;
        last += wait_until(player, last + (has_vsync ? SHORTEST_PERIOD : UNSEEN_PERIOD));
        double now = orr_clock_now();
        if (!play_frame(player, ORR_MIN(now - last, LONGEST_DT), err))
            return false;
        last = now;
    }
    return true;
}

bool orr_player_run(OrrEngine *engine, const OrrPlayerDesc *desc, OrrStats *stats, OrrError *err) {
    Player player = {
        .engine = engine, .desc = desc, .stats = stats, .is_visible = engine->renderer};
    if (desc->frames < 0)
        return play_in_real_time(&player, err);
    for (int64_t i = 0; i < desc->frames && !should_stop(&player); i++)
        if (!play_frame(&player, desc->dt, err))
            return false;
    return stats->frames > 0 || show(&player, err);
}
