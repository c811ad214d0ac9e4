#include "player/timeline_controls.h"
#include "runtime/replay.h"

#include <math.h>
#include <string.h>

enum { SCRUB_FRAMES = 30 };

void orr_controls_go_to(OrrEngine *engine, OrrPlayerState *playback, int64_t frame) {
    OrrTimelineSummary summary = orr_timeline_summarise(engine->timeline);
    int64_t goal = summary.recorded.first;
    for (size_t i = 0; i < summary.reachable_count; i++) {
        OrrFrameRange range = summary.reachable[i];
        if (range.first <= frame || (frame > summary.present && goal <= summary.present))
            goal = ORR_CLAMP(frame, range.first, range.last);
    }
    OrrError err;
    playback->is_paused = true;
    playback->steps_left = 0;
    if (goal != summary.present && !orr_timeline_seek(engine->timeline, goal, &err))
        orr_log(&engine->simulation->log, ORR_LOG_ERROR, "orrery: %s", err.message);
}

/* The error on show or, if a save has mended that, the last on the bar. */
static void go_before_error(OrrEngine *engine, OrrPlayerState *playback) {
    const OrrProblems *problems = orr_scripts_problems(engine->simulation->scripts);
    OrrTimelineSummary summary = orr_timeline_summarise(engine->timeline);
    if (problems->count)
        orr_controls_go_to(engine, playback, problems->first_frame - 1);
    else if (summary.error_count)
        orr_controls_go_to(engine, playback, summary.errors[summary.error_count - 1] - 1);
}

void orr_controls_toggle_pause(OrrPlayerState *playback) {
    playback->is_paused = !playback->is_paused || playback->steps_left;
    playback->steps_left = 0;
}

static void apply_keys(OrrEngine *engine, OrrPlayerState *playback, const OrrWindowEvents *events) {
    const OrrInput *input = &events->input;
    int64_t present = orr_scripts_clock(engine->simulation->scripts)->frame;
    bool is_scrub =
        orr_keys_have(input->down, ORR_KEY_SHIFT) || orr_keys_have(input->released, ORR_KEY_SHIFT);
    OrrError err;
    if (orr_keys_have(input->pressed, ORR_KEY_F4) && !orr_keys_have(input->down, ORR_KEY_ALT) &&
        !orr_engine_replay(engine, &err))
        orr_log(&engine->simulation->log, ORR_LOG_ERROR, "orrery: %s", err.message);
    if (orr_keys_have(input->pressed, ORR_KEY_F5))
        orr_controls_toggle_pause(playback);
    if (orr_keys_have(events->repeated, ORR_KEY_F6))
        orr_controls_go_to(engine, playback, present - (is_scrub ? SCRUB_FRAMES : 1));
    if (orr_keys_have(events->repeated, ORR_KEY_F7)) {
        if (is_scrub) {
            orr_controls_go_to(engine, playback, present + SCRUB_FRAMES);
        } else {
            playback->is_paused = true;
            playback->steps_left++;
        }
    }
    if (orr_keys_have(input->pressed, ORR_KEY_F8))
        go_before_error(engine, playback);
    if (orr_keys_have(input->pressed, ORR_KEY_F9)) {
        orr_engine_take_over(engine);
        playback->is_paused = false;
    }
}

/* The part of the bar on which a button has just gone down, though the mouse may have moved on. */
static OrrScrubBarPart find_pressed_part(const OrrEngine *engine, const OrrInput *input) {
    const float *dragged = input->dragged[__builtin_ctz(input->buttons_pressed)];
    float point[2] = {input->mouse[0] - dragged[0], input->mouse[1] - dragged[1]};
    OrrScrubBarPart part = orr_scrub_bar_part_at(engine, point);
    return part && !(input->buttons_pressed >> ORR_BUTTON_LEFT & 1) ? ORR_BAR_PANEL : part;
}

static void apply_mouse(OrrTimelineControls *controls, OrrEngine *engine, OrrPlayerState *playback,
                        OrrInput *input) {
    bool is_fresh_press =
        input->buttons_pressed && !(input->buttons_down & ~input->buttons_pressed);
    if (controls->is_bar_shown && !controls->held && is_fresh_press) {
        controls->held = find_pressed_part(engine, input);
        controls->scrubbed_x = NAN;
        if (controls->held == ORR_BAR_BUTTON)
            orr_controls_toggle_pause(playback);
    }
    if (!controls->held)
        return;
    if (controls->held == ORR_BAR_TRACK && input->mouse[0] != controls->scrubbed_x) {
        OrrFrameRange recorded = orr_timeline_summarise(engine->timeline).recorded;
        controls->scrubbed_x = input->mouse[0];
        orr_controls_go_to(engine, playback,
                           orr_scrub_bar_frame_at(engine, recorded, input->mouse[0]));
    }
    if (!input->buttons_down)
        controls->held = ORR_BAR_NOTHING;
    input->buttons_down = input->buttons_pressed = input->buttons_clicked = 0;
    memset(input->dragged, 0, sizeof input->dragged);
}

/* A drag that began in the scene does not call it up. Once up, it stays under the mouse. */
static bool is_bar_wanted_by_mouse(const OrrTimelineControls *controls, const OrrEngine *engine,
                                   const OrrWindowEvents *events) {
    const OrrInput *input = &events->input;
    if (controls->held)
        return true;
    if (!events->has_mouse || input->buttons_down)
        return false;
    return controls->is_bar_shown ? orr_scrub_bar_part_at(engine, input->mouse) != ORR_BAR_NOTHING
                                  : orr_scrub_bar_is_called_by(engine, input->mouse);
}

void orr_controls_apply(OrrTimelineControls *controls, OrrEngine *engine, OrrPlayerState *playback,
                        OrrWindowEvents *events) {
    if (!engine->timeline || !engine->is_started)
        return;
    apply_keys(engine, playback, events);
    if (controls->is_bar_banned) {
        *controls = (OrrTimelineControls){.is_bar_banned = true};
        return;
    }
    apply_mouse(controls, engine, playback, &events->input);
    OrrTimelineSummary summary = orr_timeline_summarise(engine->timeline);
    controls->is_bar_shown = playback->is_paused || summary.present < summary.recorded.last ||
                             is_bar_wanted_by_mouse(controls, engine, events);
}
