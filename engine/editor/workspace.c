#include "editor/workspace.h"
#include "editor/panels/bars.h"
#include "editor/panels/dialogs.h"
#include "editor/panels/drawer.h"
#include "editor/panels/inspector.h"
#include "editor/panels/tree.h"
#include "editor/panels/tweak_card.h"
#include "editor/viewport/viewport.h"
#include "platform/clock.h"
#include "script/tweaks.h"

#include <math.h>
#include <stdlib.h>

#define TOOL_BAR 40.0F
#define TIME_BAR 32.0F
#define LEAST_PICTURE 285.0F /* Its own buttons need it. */

typedef enum Side { LEFT, RIGHT, BOTTOM, SIDE_COUNT } Side;

/* A panel takes its share of the window, within bounds, until the user drags its edge. */
static const struct {
    float share, least, most, least_dragged;
} sides[SIDE_COUNT] = {[LEFT] = {0.18F, 170, 300, 120},
                       [RIGHT] = {0.265F, 280, 420, 220},
                       [BOTTOM] = {0.25F, 150, 300, TIME_BAR}};

struct OrrPanels {
    OrrPanelContext context;
    OrrTree tree;
    OrrInspectorPanel inspector;
    OrrDrawer drawer;
    OrrDialogs dialogs;
    OrrTweakCard tweaks;

    OrrRect window;
    float sizes[SIDE_COUNT];
    float chosen_sizes[SIDE_COUNT]; /* 0: not chosen. */
    float grabbed_size;
    bool is_over_picture; /* The mouse, with nothing between. */
};

OrrPanels *orr_panels_create(OrrEditor *editor) {
    OrrPanels *panels = orr_alloc(1, sizeof *panels);
    panels->context.editor = editor;
    panels->context.engine = editor->engine;
    panels->context.widgets.ui = editor->ui;
    panels->context.picker.thumbnails = editor->thumbnails;
    panels->tree.rows.is_stale = true;
    return panels;
}

void orr_panels_destroy(OrrPanels *panels) {
    if (!panels)
        return;
    orr_widgets_free(&panels->context.widgets);
    orr_picker_free(&panels->context.picker);
    orr_action_free(&panels->context.pending);
    orr_tree_rows_free(&panels->tree.rows);
    orr_inspector_free(&panels->inspector);
    orr_fields_free(&panels->tweaks.fields);
    orr_drawer_free(&panels->drawer, panels->context.engine->simulation);
    orr_text_free(&panels->dialogs.message);
    free(panels);
}

static float fit_side(OrrPanels *panels, Side side, float whole, float room) {
    float size = panels->chosen_sizes[side];
    if (size <= 0)
        size = ORR_CLAMP(whole * sides[side].share, sides[side].least, sides[side].most);
    return panels->sizes[side] =
               roundf(ORR_MAX(ORR_MIN(size, room - LEAST_PICTURE), sides[side].least_dragged));
}

OrrRect orr_panels_lay_out(OrrPanels *panels, float width, float height) {
    OrrRect rect = panels->window = (OrrRect){0, 0, width, height};
    orr_cut_top(&rect, TOOL_BAR);
    orr_cut_right(&rect, fit_side(panels, RIGHT, width, width - sides[LEFT].least_dragged));
    orr_cut_left(&rect, fit_side(panels, LEFT, width, rect.width));
    orr_cut_bottom(&rect, fit_side(panels, BOTTOM, height, rect.height));
    return rect;
}

/* `seam` is the line between a panel and the picture. A double click gives the usual size back. */
static void run_splitter(OrrPanels *panels, Side side, OrrRect seam) {
    OrrWidgets *widgets = &panels->context.widgets;
    OrrRect grip = side == BOTTOM ? orr_inset(seam, 0, -2) : orr_inset(seam, -2, 0);
    OrrInteraction touch =
        orr_ui_area(widgets->ui, orr_ui_nth_id(orr_ui_id(0, "splitter"), side), grip);
    float moves[SIDE_COUNT] = {touch.dragged.x, -touch.dragged.x, -touch.dragged.y};
    if (touch.is_pressed)
        panels->grabbed_size = panels->sizes[side];
    if (touch.is_dragged)
        panels->chosen_sizes[side] = ORR_MAX(panels->grabbed_size + moves[side], 1);
    if (touch.is_double_clicked)
        panels->chosen_sizes[side] = 0;
    bool is_lit = touch.is_hovered || touch.is_held;
    orr_ui_fill(widgets->ui, seam, 0, is_lit ? ORR_TINT_ACCENT : ORR_TINT_SEAM);
    if (is_lit)
        widgets->cursor = side == BOTTOM ? ORR_CURSOR_UP_AND_DOWN : ORR_CURSOR_SIDEWAYS;
    panels->is_over_picture &= !is_lit;
}

/* Takes up what was selected in the picture, and lets go of what is gone. */
static void follow_selection(OrrPanelContext *context) {
    OrrEditor *editor = context->editor;
    const OrrWorld *world = context->engine->simulation->world;
    size_t kept = 0;
    for (size_t i = 0; i < editor->others.count; i++)
        if (orr_entity_is_alive(world, editor->others.items[i]))
            editor->others.items[kept++] = editor->others.items[i];
    editor->others.count = kept;
    if (kept && !orr_entity_is_alive(world, editor->selected))
        editor->selected = editor->others.items[--editor->others.count];
    if (!orr_entity_equal(editor->selected, context->shown)) {
        context->wants_reveal = editor->selected.index;
        orr_panel_select_first(context, (OrrSubject){.entity = editor->selected});
    }
    if (!orr_subject_exists(context->engine, context->subject))
        orr_panel_select(context, (OrrSubject){0});
    else if (context->subject.template && context->reload_count != context->engine->reload_count)
        orr_panel_select(context, context->subject); /* Its instance may be another. */
    context->reload_count = context->engine->reload_count;
}

static void run_shortcuts(OrrPanelContext *context) {
    OrrWidgets *widgets = &context->widgets;
    const OrrUiInput *input = orr_ui_input(widgets->ui);
    if (!orr_ui_has_popup(widgets->ui) && !input->buttons)
        context->wants_save |= orr_widgets_take_key(widgets, ORR_KEY_S, true);
    if (widgets->is_busy || input->buttons)
        return;
    if (orr_widgets_take_key(widgets, ORR_KEY_Z, true))
        orr_panel_ask(context, input->shift ? ORR_DO_REDO : ORR_DO_UNDO, NULL);
    if (orr_widgets_take_key(widgets, ORR_KEY_Y, true))
        orr_panel_ask(context, ORR_DO_REDO, NULL);
    if (orr_subject_is_root(context->subject))
        return;
    if (orr_widgets_take_key(widgets, ORR_KEY_D, true))
        orr_panel_ask(context, ORR_DO_DUPLICATE, NULL);
    if (orr_widgets_take_key(widgets, ORR_KEY_DELETE, false))
        orr_panel_ask(context, ORR_DO_DELETE, NULL);
    context->wants_template |= orr_widgets_take_key(widgets, ORR_KEY_T, true);
}

static void run_panels(OrrPanels *panels) {
    OrrPanelContext *context = &panels->context;
    OrrUi *ui = context->widgets.ui;
    OrrRect rect = panels->window;
    panels->is_over_picture = orr_ui_has_mouse(ui, context->editor->picture);

    OrrRect tools = orr_cut_top(&rect, TOOL_BAR);
    OrrRect tree = orr_cut_left(&rect, panels->sizes[LEFT]);
    OrrRect inspector = orr_cut_right(&rect, panels->sizes[RIGHT]);
    OrrRect drawer = orr_cut_bottom(&rect, panels->sizes[BOTTOM]);
    orr_ui_fill(ui, orr_cut_bottom(&tools, 1), 0, ORR_TINT_SEAM);
    run_splitter(panels, LEFT, orr_cut_right(&tree, 1));
    run_splitter(panels, RIGHT, orr_cut_left(&inspector, 1));
    run_splitter(panels, BOTTOM, orr_cut_top(&drawer, 1));

    OrrEditStatus status = orr_edits_status(context->engine);
    tools.height++;
    orr_tool_bar_run(context, tools, &status);
    orr_tree_run(&panels->tree, context, tree);
    orr_inspector_run(&panels->inspector, context, inspector);
    orr_time_bar_run(context, orr_cut_top(&drawer, TIME_BAR - 1));
    orr_ui_clip(ui, drawer);
    orr_ui_fill(ui, orr_cut_top(&drawer, 1), 0, ORR_TINT_SEAM);
    orr_drawer_run(&panels->drawer, context, drawer);
    orr_ui_unclip(ui);
    bool are_inspected = orr_subject_is_settings(context->subject);
    if (!are_inspected && orr_scripts_have_tweaks(context->engine->simulation->scripts))
        panels->is_over_picture &=
            !orr_tweak_card_run(&panels->tweaks, context, context->editor->picture);
}

static void draw_error(OrrPanels *panels) {
    OrrWidgets *widgets = &panels->context.widgets;
    const OrrEditor *editor = panels->context.editor;
    OrrRect picture = orr_inset(editor->picture, 14, 14);
    float room = ORR_CLAMP(picture.width - 52, 60, 520);
    if (orr_clock_now() > editor->error_until)
        return;
    OrrPoint size = orr_ui_paragraph(widgets->ui, (OrrPoint){0}, room, ORR_FONT_PLAIN, 0,
                                     editor->error.message);
    orr_cut_bottom(&picture, 36); /* The viewport's buttons. */
    OrrRect card = orr_cut_bottom(&picture, size.y + 20);
    card = orr_inset(card, floorf((card.width - size.x - 52) / 2), 0);
    orr_widgets_draw_card(widgets, card);
    orr_ui_frame(widgets->ui, card, 6, ORR_TINT_RED);
    orr_icon_draw(widgets->ui, (OrrRect){card.x + 12, card.y + 11, 16, 16}, ORR_ICON_WARNING,
                  ORR_TINT_RED);
    orr_ui_paragraph(widgets->ui, (OrrPoint){card.x + 38, card.y + 10}, room, ORR_FONT_PLAIN,
                     ORR_TINT_BRIGHT, editor->error.message);
}

static void act(OrrPanels *panels) {
    OrrPanelContext *context = &panels->context;
    OrrSubject selection = context->subject;
    OrrActionKind verb = context->pending.action.verb;
    if (verb == ORR_DO_NOTHING)
        return;
    panels->context.editor->error_until = 0;
    orr_action_do(&context->pending, context->editor, &selection);
    panels->tree.rows.is_stale = true;
    if (verb == ORR_DO_REPARENT || !orr_subject_equal(selection, context->subject)) {
        size_t others = context->editor->others.count;
        orr_panel_select_first(context, selection);
        context->editor->others.count = selection.template ? 0 : others;
        context->wants_reveal = verb != ORR_DO_DELETE;
    }
}

static OrrInputCapture claims_so_far(const OrrPanels *panels) {
    const OrrWidgets *widgets = &panels->context.widgets;
    bool has_popup = orr_ui_has_popup(widgets->ui) || panels->dialogs.question;
    return (OrrInputCapture){.has_mouse = has_popup || !panels->is_over_picture,
                             .has_keyboard =
                                 has_popup || widgets->typing || orr_ui_is_typing(widgets->ui),
                             .has_key = widgets->is_key_taken};
}

OrrInputCapture orr_panels_run(OrrPanels *panels) {
    OrrPanelContext *context = &panels->context;
    orr_widgets_begin(&context->widgets);
    follow_selection(context);
    run_shortcuts(context);
    run_panels(panels);
    OrrInputCapture picture = claims_so_far(panels);
    orr_viewport_run(context->editor->viewport, &picture);
    draw_error(panels);
    orr_dialogs_run(&panels->dialogs, context, panels->window);
    orr_widgets_end(&context->widgets);
    act(panels);
    OrrInputCapture claims = claims_so_far(panels);
    claims.has_mouse |= picture.has_mouse;
    claims.has_key |= picture.has_key;
    return claims;
}

OrrInputCapture orr_panels_run_closed(OrrPanels *panels) {
    OrrPanelContext *context = &panels->context;
    OrrWidgets *widgets = &context->widgets;
    orr_widgets_begin(widgets);
    panels->is_over_picture =
        !orr_tweak_card_run(&panels->tweaks, context, context->editor->picture);
    draw_error(panels);
    orr_widgets_end(widgets);
    if (context->pending.action.verb)
        orr_action_do(&context->pending, context->editor, &(OrrSubject){0});
    return claims_so_far(panels);
}

void orr_panels_update(OrrPanels *panels) {
    const OrrEditor *editor = panels->context.editor;
    orr_profiler_update(&panels->drawer.profile, editor->engine->simulation);
    if (editor->has_window)
        orr_window_set_cursor(editor->engine->surface, editor->is_open || editor->shows_tweaks
                                                           ? panels->context.widgets.cursor
                                                           : ORR_CURSOR_ARROW);
}

void orr_panels_abandon(OrrPanels *panels) {
    orr_fields_end(&panels->inspector.fields, &panels->context);
    orr_fields_end(&panels->tweaks.fields, &panels->context);
    orr_ui_clear_focus(panels->context.widgets.ui);
    panels->context.widgets.typing = 0;
    panels->dialogs.question = ORR_ASK_NOTHING;
}

void orr_panels_ask_about_closing(OrrPanels *panels) {
    orr_dialogs_ask_about_closing(&panels->dialogs);
}
