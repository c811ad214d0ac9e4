#include "player/player.h"
#include "audio/mixer.h"
#include "platform/clock.h"
#include "platform/interrupt.h"
#include "player/console.h"
#include "player/display.h"
#include "player/loading_screen.h"
#include "player/timeline_controls.h"
#include "player/window_settings.h"
#include "render/screen.h"
#include "runtime/notices.h"
#include "runtime/replay.h"

#include <math.h>
#include <stdio.h>

/* Seconds. After a stall, the scene slows for a moment rather than leaping. */
#define LONGEST_DT 0.1
#define TICKS_A_SECOND 1e6 /* A frame lasts a whole number, which keeps replay files short. */
/* With nothing to wait for the screen, frames come at the rate of one. */
#define UNSEEN_PERIOD (1.0 / 60)
#define SHORTEST_PERIOD (1.0 / 250)
#define WATCH_PERIOD 0.004
/* How long steps and console lines may keep a window waiting. */
#define BUSY_PERIOD 0.1
/* A paused window that nothing has happened to for this long looks for changes only now and then.
 */
#define IDLE_AFTER 2.0
#define IDLE_PERIOD 0.5
/* How often the editor then shows the time of a scene that looks still. */
#define CLOCK_PERIOD 1.0
#define RATE_PERIOD 0.5

typedef struct Player {
    OrrEngine *engine;
    const OrrPlayerDesc *desc;
    OrrStats *stats;
    OrrWindowEvents events;
    OrrDisplay display;
    OrrPlayerState playback;
    OrrTimelineControls controls;
    OrrHelpOverlay help;
    OrrWindowFollower window;
    OrrMixer *speakers; /* Or NULL. */
    OrrSceneSwitch departure;
    OrrLineReader lines;
    bool is_visible, was_editing;
    OrrError lost;               /* Why the connection has ended. */
    double active_at, looked_at; /* When anything last happened; when a still was last shown. */
    double counted_at;           /* When the frame rate was last worked out, */
    size_t counted_frames;       /* and the frames by then. */
    double replay_due;           /* When the next frame is due, if it is a recorded one. */
} Player;

static void save_screenshot(OrrEngine *engine) {
    char stamp[32], path[64];
    orr_clock_stamp(stamp);
    snprintf(path, sizeof path, "orrery-%s.png", stamp);
    for (int copy = 2; orr_file_kind(path) != ORR_FILE_MISSING; copy++)
        snprintf(path, sizeof path, "orrery-%s-%d.png", stamp, copy);
    OrrError err;
    if (orr_engine_save_picture(engine, path, &err))
        orr_log(&engine->simulation->log, ORR_LOG_INFO, "saved %s", path);
    else
        orr_log(&engine->simulation->log, ORR_LOG_ERROR, "orrery: %s", err.message);
}

static bool is_editing(const Player *player) {
    const OrrPlayerHooks *editor = &player->desc->editor;
    return editor->user && editor->is_open(editor->user);
}

static bool has_controls(const Player *player) {
    const OrrPlayerHooks *editor = &player->desc->editor;
    return editor->user && editor->has_controls(editor->user);
}

static float scale_of(OrrEngine *engine) {
    return engine->view ? orr_render_view_stats(engine->view)->scale : 1;
}

static void count_frames(Player *player) {
    double now = orr_clock_now();
    if (now - player->counted_at < RATE_PERIOD)
        return;
    player->help.frame_rate = (float)((double)(player->stats->frames - player->counted_frames) /
                                      (now - player->counted_at));
    player->help.scale = scale_of(player->engine);
    player->counted_frames = player->stats->frames;
    player->counted_at = now;
}

static bool is_in_past(const Player *player) {
    if (!player->engine->timeline)
        return false;
    OrrTimelineSummary summary = orr_timeline_summarise(player->engine->timeline);
    return summary.present < summary.recorded.last;
}

static void poll_window(Player *player) {
    OrrEngine *engine = player->engine;
    OrrWindowEvents *events = &player->events;
    orr_window_poll(engine->surface, events);
    orr_display_take_events(&player->display, events);
    if (events->ordered_count || player->display.must_present)
        player->active_at = orr_clock_now();
    if ((player->is_visible = events->width > 0 && events->height > 0)) {
        if (player->desc->frames >= 0)
            orr_window_asked_size(engine->surface, &events->width, &events->height);
        engine->width = events->width;
        engine->height = events->height;
        engine->scale = events->scale;
    }
    count_frames(player);
    if (!player->desc->is_exported) {
        orr_help_overlay_update(&player->help, &events->input);
        orr_scene_switch_take(&player->departure, &player->help, events);
    }
    if (player->desc->editor.user)
        player->desc->editor.take_events(player->desc->editor.user, events);
    if (is_editing(player) && !player->was_editing)
        orr_help_overlay_advise_copy(&player->help);
    player->was_editing = is_editing(player);
    player->controls.is_bar_banned = is_editing(player) || player->help.shows_keys;
    orr_controls_apply(&player->controls, engine, &player->playback, events);
    if (orr_entity_is_none(orr_view_camera(engine->simulation->world)) &&
        (!engine->simulation->frame->is_mouse_taken || player->playback.is_paused))
        orr_orbit_apply(&engine->orbit, &engine->simulation->frame->framing, &events->input,
                        engine->width, engine->height);
    if (!player->desc->is_exported && orr_keys_have(events->input.pressed, ORR_KEY_F12))
        save_screenshot(engine);
    if (player->desc->frames < 0)
        orr_window_follow(&player->window, engine, &events->input,
                          !player->playback.is_paused && !is_editing(player) &&
                              !is_in_past(player));
    if (player->playback.is_paused)
        orr_console_input_keep_taps(&player->playback.input, &events->input);
}

static void fall_silent(const Player *player) {
    if (player->speakers)
        orr_mixer_play(player->speakers, &(OrrSoundscape){0}, &player->engine->simulation->output);
}

static bool draw(const Player *player, OrrError *err) {
    OrrEngine *engine = player->engine;
    if (is_editing(player))
        return player->desc->editor.draw(player->desc->editor.user, err);
    if (!player->controls.is_bar_shown)
        return orr_engine_draw(engine, err);
    OrrTimelineSummary summary = orr_timeline_summarise(engine->timeline);
    orr_notices_build(engine);
    orr_scrub_bar_build(engine, &summary, player->playback.is_paused);
    return orr_engine_draw_with_notices(engine, err);
}

static bool show(Player *player, double update_seconds, OrrError *err) {
    OrrEngine *engine = player->engine;
    const OrrPlayerDesc *desc = player->desc;
    double start = orr_clock_now();
    player->display.has_presented = false;
    if (!player->is_visible)
        return true;
    engine->help = orr_help_overlay_is_shown(&player->help) ? &player->help : NULL;
    engine->is_live = desc->has_window && desc->frames < 0 && !desc->recorder;
    engine->is_fleeting = !desc->recorder;
    engine->min_fps = engine->is_live ? desc->min_fps : 0;
    orr_renderer_hold_screen(engine->renderer,
                             engine->is_live && start - player->active_at > IDLE_AFTER &&
                                 start - player->display.presented_at < CLOCK_PERIOD);
    bool is_drawn =
        draw(player, err) && (!has_controls(player) || desc->editor.draw(desc->editor.user, err));
    orr_renderer_hold_screen(engine->renderer, false);
    engine->is_picture_current &= !engine->help && !engine->is_live;
    engine->help = NULL;
    engine->is_live = engine->is_fleeting = false;
    if (is_drawn && desc->has_window)
        orr_display_present(&player->display, engine, is_editing(player) || has_controls(player),
                            start, update_seconds);
    if (is_drawn && (!desc->has_window || desc->frames >= 0))
        orr_renderer_finish(engine->renderer);
    orr_render_view_clear_ahead(engine->view);
    return is_drawn;
}

static void keep_in_touch(Player *player) {
    OrrNetwork *network = player->engine->network;
    orr_save_store_poll(&player->engine->simulation->saves);
    if (player->playback.is_paused)
        fall_silent(player);
    if (network && !player->lost.code)
        network->idle(network, player->playback.is_paused, &player->lost);
}

static void run_frame(Player *player, double dt, OrrInput input) {
    bool is_replaying = player->engine->replay && is_in_past(player);
    OrrNetwork *network = player->engine->network;
    if (network && !network->before_frame(network, dt, &player->lost))
        return;
    orr_console_input_take(&player->playback.input, &input);
    orr_engine_run_frame(player->engine, dt, &input);
    player->playback.is_paused |= is_replaying && player->desc->frames < 0 && !is_in_past(player);
    if (network)
        network->after_frame(network, &player->lost);
}

static bool record(const Player *player, OrrError *err) {
    OrrRecorder *recorder = player->desc->recorder;
    return !recorder || player->lost.code || orr_recorder_add(recorder, player->engine, err);
}

static bool play_frame(Player *player, double dt, OrrError *err) {
    if (player->desc->has_window)
        poll_window(player);
    if (player->playback.is_paused) /* By a key, just now. */
        return show(player, 0, err);
    double start = orr_clock_now();
    if (player->engine->is_started)
        run_frame(player, dt, player->events.input);
    if (player->speakers)
        orr_mixer_play(player->speakers, orr_engine_listen(player->engine),
                       &player->engine->simulation->output);
    double updated = orr_clock_now();
    if (!player->desc->has_window && player->desc->recorder &&
        orr_recorder_is_waiting(player->desc->recorder)) {
        player->stats->skipped_frames++;
        return record(player, err);
    }
    if (!show(player, updated - start, err))
        return false;
    orr_stats_add(player->stats, updated - start,
                  player->is_visible ? orr_clock_now() - updated : 0, scale_of(player->engine));
    return record(player, err);
}

static bool is_idle(const Player *player, double now) {
    return player->playback.is_paused && !player->engine->network && player->desc->has_window &&
           now - ORR_MAX(player->active_at, player->display.presented_at) > IDLE_AFTER;
}

/* Keeps a window alive while no frame is played. */
static bool show_still(Player *player, OrrError *err) {
    if (!player->desc->has_window)
        return true;
    poll_window(player);
    double now = orr_clock_now();
    if (is_idle(player, now) && now - player->looked_at < IDLE_PERIOD)
        return true;
    player->looked_at = now;
    return show(player, 0, err);
}

static bool is_closing(const Player *player) {
    return player->events.should_close || player->playback.may_close;
}

static bool should_stop(const Player *player) {
    return is_closing(player) || player->playback.wants_quit || player->lost.code ||
           player->engine->simulation->frame->wants_quit || orr_interrupt_is_pending();
}

static bool step(Player *player, OrrError *err) {
    OrrInput held = orr_input_held(&player->events.input);
    held.buttons_down = 0; /* It may be on the button that steps. */
    double start = orr_clock_now();
    if (!player->engine->is_started) {
        player->playback.steps_left = 0;
        return true;
    }
    player->playback.steps_left--;
    fall_silent(player);
    run_frame(player, player->desc->dt, held);
    orr_stats_add(player->stats, orr_clock_now() - start, 0, 1);
    return record(player, err);
}

/* False if there was none. A batch that is playing has an end of its own, and goes on to that. */
static bool run_line(Player *player) {
    OrrPlayerState *playback = &player->playback;
    if (!player->desc->has_console)
        return false;
    OrrLineStatus status = orr_console_run_next(&player->lines, player->engine, playback);
    if (status == ORR_LINE_NO_MORE && (player->desc->frames < 0 || playback->is_paused))
        playback->wants_quit = true;
    return status == ORR_LINE_READ || status == ORR_LINE_TOO_LONG;
}

/* Runs the steps that were asked for and the lines that have come, in order. */
static bool obey(Player *player, OrrError *err) {
    for (double shown = orr_clock_now(); !should_stop(player);) {
        if (player->playback.steps_left > 0) {
            if (!step(player, err))
                return false;
        } else if (run_line(player)) {
            keep_in_touch(player);
        } else {
            break;
        }
        player->active_at = orr_clock_now();
        if (player->desc->has_window && orr_clock_now() - shown > BUSY_PERIOD) {
            if (!show_still(player, err))
                return false;
            shown = orr_clock_now();
        }
    }
    return true;
}

/* Waits until `period` after `*last`, or for a save, which is applied; the time that this takes is
 * added to `*last`, so that the scene does not leap. False if console input came first. */
static bool wait_for_frame(Player *player, double *last, double period) {
    for (;;) {
        double now = orr_clock_now();
        if (player->desc->has_console && orr_lines_wait(&player->lines, 0))
            return false;
        keep_in_touch(player);
        if (player->desc->frames < 0 && player->engine->watch &&
            orr_watch_poll(player->engine->watch, now)) {
            orr_engine_apply_files(player->engine, true);
            player->active_at = orr_clock_now();
            *last += player->active_at - now;
            return true;
        }
        double span = ORR_MIN(
            *last + period - now,
            player->display.has_presented || !player->desc->has_window ? WATCH_PERIOD : period);
        if (span <= 0)
            return true;
        if (player->desc->has_console)
            orr_lines_wait(&player->lines, span);
        else
            orr_clock_sleep(span);
    }
}

/* How long after the last frame, which began at `last`, the next may come. */
static double period_after(const Player *player, double last) {
    if (player->playback.is_paused)
        return is_idle(player, last) ? 3 * UNSEEN_PERIOD : UNSEEN_PERIOD;
    if (is_in_past(player))
        return player->replay_due - last;
    if (player->desc->recorder)
        return player->desc->dt;
    return player->display.has_presented ? SHORTEST_PERIOD : UNSEEN_PERIOD;
}

static bool play_in_real_time(Player *player, double *last, OrrError *err) {
    if (!wait_for_frame(player, last, period_after(player, *last)))
        return true;
    double now = orr_clock_now();
    double dt = player->desc->recorder
                    ? player->desc->dt
                    : ceil(ORR_MIN(now - *last, LONGEST_DT) * TICKS_A_SECOND) / TICKS_A_SECOND;
    *last = now;
    bool ok = player->playback.is_paused ? show_still(player, err) : play_frame(player, dt, err);
    /* A replay keeps its own pace, and may make up for a frame that the screen held back. */
    player->replay_due = ORR_MAX(player->replay_due, now - UNSEEN_PERIOD) +
                         ORR_MIN(player->engine->simulation->frame->input.dt, LONGEST_DT);
    player->replay_due = ORR_MIN(player->replay_due, now + LONGEST_DT);
    return ok;
}

/* A batch on a network takes its time, since the other end does. */
static bool play_batch_frame(Player *player, double *last, OrrError *err) {
    double dt = player->desc->dt;
    if (player->engine->network && !wait_for_frame(player, last, dt))
        return true;
    *last = ORR_MAX(*last + dt, orr_clock_now() - dt);
    return play_frame(player, dt, err);
}

/* Waits for a client to load the server's scene. */
static bool load(Player *player, OrrError *err) {
    OrrEngine *engine = player->engine;
    OrrLoading loading = {0};
    bool ok = true;
    for (double shown = 0; ok && !engine->is_started && !should_stop(player);) {
        orr_clock_sleep(WATCH_PERIOD / 2);
        keep_in_touch(player);
        orr_loading_report(&loading, engine);
        if (!player->desc->has_window || orr_clock_now() - shown < BUSY_PERIOD)
            continue;
        poll_window(player);
        orr_loading_build(engine);
        if (player->is_visible && (ok = orr_engine_draw_with_notices(engine, err)))
            orr_display_present(&player->display, engine, false, orr_clock_now(), 0);
        shown = orr_clock_now();
    }
    orr_progress_erase(&loading.progress);
    return ok;
}

static bool play(Player *player, OrrError *err) {
    const OrrPlayerDesc *desc = player->desc;
    bool is_batch = desc->frames >= 0;
    for (double last = orr_clock_now() - UNSEEN_PERIOD;;) {
        if (!obey(player, err))
            return false;
        bool is_paused = player->playback.is_paused;
        /* Only a console could set a paused batch going. */
        uint64_t played = player->stats->frames + player->stats->skipped_frames;
        bool is_over = is_paused ? !desc->has_console : played >= (uint64_t)desc->frames;
        if (should_stop(player) || (is_batch && is_over))
            return true;
        if (!(is_batch && !is_paused ? play_batch_frame(player, &last, err)
                                     : play_in_real_time(player, &last, err)))
            return false;
    }
}

bool orr_player_run(OrrEngine *engine, const OrrPlayerDesc *desc, OrrStats *stats, OrrError *err) {
    Player player = {.engine = engine,
                     .desc = desc,
                     .stats = stats,
                     .help = desc->help,
                     .playback.is_paused = desc->is_paused,
                     .speakers = desc->has_speakers ? orr_mixer_create(NULL) : NULL,
                     .is_visible = engine->renderer};
    engine->is_filming = desc->recorder;
    engine->is_exported = desc->is_exported;
    if (desc->has_timeline) {
        orr_engine_keep_timeline(engine);
        engine->has_timeline_keys = desc->has_window;
    }
    if (desc->replay)
        orr_engine_play(engine, desc->replay);
    if (desc->replay_path)
        orr_replay_saving_begin(engine, desc->replay_path);
    if (desc->editor.user)
        desc->editor.attach(desc->editor.user, &player.playback);
    bool ok = (!desc->is_client || load(&player, err)) && play(&player, err);
    if (player.lost.code) {
        *err = player.lost;
        ok = false;
    }
    engine->has_failed_to_write |= !orr_replay_saving_end(engine);
    orr_mixer_destroy(player.speakers);
    orr_lines_free(&player.lines);
    orr_text_free(&player.playback.input.typed);
    *desc->departure = is_closing(&player) ? player.departure : (OrrSceneSwitch){0};
    /* Even a batch of no frames meets what drawing finds wrong. */
    ok = ok && (desc->frames < 0 || engine->is_picture_current || show(&player, 0, err));
    if (desc->editor.user)
        desc->editor.attach(desc->editor.user, NULL);
    return ok;
}
