#include "editor/panels/bars.h"
#include "player/timeline_controls.h"
#include "runtime/replay.h"

#include <math.h>
#include <stdio.h>

#define TRANSPORT_BUTTON 32.0F

/* Takes the button's room from the left of the strip. */
static bool run_button(OrrWidgets *widgets, OrrRect *strip, const char *name, OrrButtonDesc desc) {
    OrrRect rect = orr_cut_left(strip, orr_widgets_button_width(widgets, &desc));
    orr_cut_left(strip, 4);
    return orr_widgets_button(widgets, orr_ui_id(orr_ui_id(0, "tools"), name), rect, &desc);
}

static void run_file_tools(OrrPanelContext *context, OrrRect strip, const OrrEditStatus *status) {
    OrrWidgets *widgets = &context->widgets;
    OrrUiId create = orr_ui_id(0, "create");
    OrrPoint corner = {strip.x, strip.y + strip.height + 4};
    if (run_button(widgets, &strip, "create",
                   (OrrButtonDesc){ORR_ICON_ADD, "Create", .look = ORR_LOOK_RAISED}))
        orr_picker_open(&context->picker, widgets, create, corner);
    orr_panel_run_create(context, create, ORR_DO_CREATE);
    context->wants_save |= run_button(
        widgets, &strip, "save",
        (OrrButtonDesc){ORR_ICON_SAVE, "Save",
                        status->has_unsaved ? "Save the edits" : "There is nothing to save",
                        "Ctrl+S", status->has_unsaved ? ORR_LOOK_PRIMARY : ORR_LOOK_FLAT,
                        !status->has_unsaved});
    OrrPoint mark = {strip.x - 5, strip.y + 1};
    if (status->has_unsaved) {
        orr_ui_circle(widgets->ui, mark, 5.5F, 0, ORR_TINT_PANEL);
        orr_ui_circle(widgets->ui, mark, 3.5F, 0, ORR_TINT_AMBER);
    }
    if (status->has_unsaved &&
        run_button(widgets, &strip, "revert",
                   (OrrButtonDesc){.label = "Revert",
                                   .tip = "Drop every unsaved edit. This can be undone."}))
        orr_panel_ask(context, ORR_DO_REVERT, NULL);
    OrrButtonDesc write = {ORR_ICON_SCRIPT, "Write to script", ORR_WRITE_TIP,
                           .look = ORR_LOOK_FLAT};
    if (orr_widgets_button_width(widgets, &write) > strip.width)
        write.label = NULL;
    if (run_button(widgets, &strip, "write", write))
        orr_panel_ask(context, ORR_DO_WRITE, NULL);
}

static void run_transport(OrrPanelContext *context, OrrRect strip) {
    enum { RESTART, BACK, PLAY, STEP, COUNT };
    OrrEngine *engine = context->engine;
    OrrPlayerState *playback = context->editor->playback;
    bool is_paused = playback->is_paused, is_clicked[COUNT];
    int64_t frame = orr_scripts_clock(engine->simulation->scripts)->frame;
    const OrrButtonDesc buttons[COUNT] = {
        {ORR_ICON_RESTART, .tip = "Restart the scene, with its edits"},
        {ORR_ICON_STEP_BACK, .tip = "Step back", .keys = "F6",
         .is_disabled = !engine->timeline || !frame},
        {is_paused ? ORR_ICON_PLAY : ORR_ICON_PAUSE, .tip = is_paused ? "Play" : "Pause",
         .keys = "F5", .look = is_paused ? ORR_LOOK_PRIMARY : ORR_LOOK_FLAT,
         .is_disabled = !engine->timeline},
        {ORR_ICON_STEP, .tip = "Step forward", .keys = "F7", .is_disabled = !engine->timeline},
    };
    orr_ui_fill(context->widgets.ui, strip, ORR_RADIUS, ORR_TINT_RAISED);
    for (int i = 0; i < COUNT; i++)
        is_clicked[i] = orr_widgets_button(&context->widgets, orr_ui_id(0, buttons[i].tip),
                                           orr_cut_left(&strip, TRANSPORT_BUTTON), &buttons[i]);
    if (is_clicked[RESTART])
        orr_panel_ask(context, ORR_DO_RESTART, NULL);
    if (is_clicked[BACK])
        orr_action_ask(&context->pending, (OrrAction){ORR_DO_SEEK, .frame = frame - 1});
    if (is_clicked[PLAY])
        orr_controls_toggle_pause(playback);
    if (is_clicked[STEP]) {
        playback->is_paused = true;
        playback->steps_left++;
    }
}

/* It takes what it needs of the strip's right, up to `most`. */
static void run_history_button(OrrPanelContext *context, OrrRect *strip, float most,
                               OrrActionKind verb, const char *what) {
    char tip[256];
    bool is_undo = verb == ORR_DO_UNDO;
    snprintf(tip, sizeof tip, "%s %s", is_undo ? "Undo" : "Redo", what ? what : "");
    OrrButtonDesc desc = {is_undo ? ORR_ICON_UNDO : ORR_ICON_REDO, what, tip,
                          is_undo ? "Ctrl+Z" : "Ctrl+Y", .is_disabled = !what};
    OrrRect rect =
        orr_cut_right(strip, ORR_MIN(orr_widgets_button_width(&context->widgets, &desc), most));
    if (orr_widgets_button(&context->widgets, orr_ui_id(0, desc.keys), rect, &desc))
        orr_panel_ask(context, verb, NULL);
}

void orr_tool_bar_run(OrrPanelContext *context, OrrRect rect, const OrrEditStatus *status) {
    OrrRect picture = context->editor->picture;
    rect = orr_inset(rect, 8, 6);
    float middle = ORR_CLAMP(picture.x + picture.width / 2, 330, rect.width - 150);
    run_file_tools(context, orr_cut_left(&rect, roundf(middle - 2 * TRANSPORT_BUTTON - rect.x)),
                   status);
    run_transport(context, orr_cut_left(&rect, 4 * TRANSPORT_BUTTON));
    orr_cut_left(&rect, 12);
    run_history_button(context, &rect, status->undo ? rect.width / 2 : rect.width - 30, ORR_DO_REDO,
                       status->redo);
    run_history_button(context, &rect, rect.width, ORR_DO_UNDO, status->undo);
}

static float place_of(OrrRect track, OrrFrameRange recorded, int64_t frame) {
    int64_t length = recorded.last - recorded.first;
    frame = ORR_MAX(frame, recorded.first);
    return track.x + (length ? track.width * (float)(frame - recorded.first) / (float)length : 0);
}

static void draw_stretch(OrrUi *ui, OrrRect track, OrrFrameRange recorded, OrrFrameRange stretch,
                         OrrUiColor tint) {
    float from = place_of(track, recorded, stretch.first);
    float to = place_of(track, recorded, stretch.last);
    if (stretch.first <= stretch.last)
        orr_ui_fill(ui, (OrrRect){from - 2, track.y, to - from + 4, track.height}, 2, tint);
}

static void run_track(OrrPanelContext *context, OrrRect rect, const OrrTimelineSummary *summary) {
    OrrUi *ui = context->widgets.ui;
    OrrFrameRange recorded = summary->recorded;
    OrrRect track = orr_inset(rect, 8, (rect.height - 4) / 2);
    OrrInteraction touch = orr_ui_area(ui, orr_ui_id(0, "track"), rect);
    orr_ui_fill(ui, track, 2, ORR_TINT_WELL);
    for (size_t i = 0; i < summary->reachable_count; i++) {
        OrrFrameRange stretch = summary->reachable[i];
        draw_stretch(ui, track, recorded, stretch, ORR_TINT_FAINT);
        stretch.last = ORR_MIN(stretch.last, summary->present);
        draw_stretch(ui, track, recorded, stretch, ORR_TINT_ACCENT);
    }
    for (size_t i = 0; i < summary->error_count; i++)
        orr_ui_fill(
            ui, (OrrRect){place_of(track, recorded, summary->errors[i]) - 1, track.y - 6, 2, 16}, 0,
            ORR_TINT_RED);
    orr_ui_circle(ui, (OrrPoint){place_of(track, recorded, summary->present), track.y + 2},
                  touch.is_hovered || touch.is_held ? 6.5F : 5.5F, 0, ORR_TINT_BRIGHT);
    /* A frame that cannot be reached is asked for once, not in every pass. */
    float x = orr_ui_mouse(ui).x;
    if (touch.is_pressed || (touch.is_held && x != context->scrubbed_x)) {
        double along = ORR_CLAMP((x - track.x) / ORR_MAX(track.width, 1), 0, 1);
        int64_t frame = recorded.first + llround(along * (double)(recorded.last - recorded.first));
        orr_action_ask(&context->pending, (OrrAction){ORR_DO_SEEK, .frame = frame});
        context->scrubbed_x = x;
    }
}

void orr_time_bar_run(OrrPanelContext *context, OrrRect rect) {
    OrrEngine *engine = context->engine;
    OrrUi *ui = context->widgets.ui;
    const OrrSceneClock *clock = orr_scripts_clock(engine->simulation->scripts);
    char frame[32], seconds[32];
    snprintf(frame, sizeof frame, "Frame %lld", (long long)clock->frame);
    snprintf(seconds, sizeof seconds, "%.2f s", clock->time);
    rect = orr_inset(rect, 12, 4);
    orr_ui_text(ui, orr_cut_left(&rect, 92), ORR_FONT_PLAIN, 0, ORR_TINT_TEXT, frame);
    /* The time and the button share a place, so that the track never moves under the mouse. */
    OrrRect end = orr_cut_right(&rect, 88);
    OrrTimelineSummary summary = {0};
    if (engine->timeline && engine->is_started) {
        summary = orr_timeline_summarise(engine->timeline);
        run_track(context, orr_inset(rect, 4, 0), &summary);
    }
    OrrButtonDesc take_over = {.label = "Take over",
                               .tip = "Drop the recorded future, and play on from here",
                               .keys = "F9",
                               .look = ORR_LOOK_RAISED};
    if (summary.present >= summary.recorded.last) {
        orr_ui_text(ui, end, ORR_FONT_PLAIN, 1, ORR_TINT_DIM, seconds);
    } else if (orr_widgets_button(&context->widgets, orr_ui_id(0, "take over"), end, &take_over)) {
        orr_engine_take_over(engine);
        context->editor->playback->is_paused = false;
    }
}
