#include "editor/workspace.h"
#include "editor/panels/bars.h"
#include "editor/panels/dialogs.h"
#include "editor/panels/drawer.h"
#include "editor/panels/inspector.h"
#include "editor/panels/tree.h"
#include "platform/clock.h"

#include <math.h>
#include <stdlib.h>

#define TOOL_BAR 40.0F
#define TIME_BAR 32.0F
#define LEAST_PICTURE 260.0F /* Its own buttons need it. */

typedef enum Side { LEFT, RIGHT, BOTTOM, SIDE_COUNT } Side;

/* A panel takes its share of the window, within bounds, until the user drags its edge. */
static const struct {
    float share, least, most, least_dragged;
} sides[SIDE_COUNT] = {[LEFT] = {0.18F, 170, 300, 120},
                       [RIGHT] = {0.265F, 280, 420, 220},
                       [BOTTOM] = {0.25F, 150, 300, TIME_BAR}};

struct OrrPanels {
    OrrDesk desk;
    OrrTree tree;
    OrrInspectorPanel inspector;
    OrrDrawer drawer;
    OrrDialogs dialogs;
    OrrProfile *profile;

    OrrRect window;
    float sizes[SIDE_COUNT];
    float chosen_sizes[SIDE_COUNT]; /* 0: not chosen. */
    float grabbed_size;
    bool is_over_picture; /* The mouse, with nothing between. */
};

OrrPanels *orr_panels_create(OrrEditor *editor) {
    OrrPanels *panels = orr_alloc(1, sizeof *panels);
    panels->desk.editor = editor;
    panels->desk.engine = editor->engine;
    panels->desk.kit.ui = editor->ui;
    panels->tree.rows.is_stale = true;
    panels->profile = orr_profile_create(editor);
    return panels;
}

void orr_panels_destroy(OrrPanels *panels) {
    if (!panels)
        return;
    orr_profile_destroy(panels->profile);
    orr_kit_free(&panels->desk.kit);
    orr_picker_free(&panels->desk.picker);
    orr_action_free(&panels->desk.pending);
    orr_tree_rows_free(&panels->tree.rows);
    orr_inspector_free(&panels->inspector);
    orr_drawer_free(&panels->drawer);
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
    OrrKit *kit = &panels->desk.kit;
    OrrRect grip = side == BOTTOM ? orr_inset(seam, 0, -2) : orr_inset(seam, -2, 0);
    OrrTouch touch = orr_ui_area(kit->ui, orr_ui_nth_id(orr_ui_id(0, "splitter"), side), grip);
    float moves[SIDE_COUNT] = {touch.dragged.x, -touch.dragged.x, -touch.dragged.y};
    if (touch.is_pressed)
        panels->grabbed_size = panels->sizes[side];
    if (touch.is_dragged)
        panels->chosen_sizes[side] = ORR_MAX(panels->grabbed_size + moves[side], 1);
    if (touch.is_double_clicked)
        panels->chosen_sizes[side] = 0;
    bool is_lit = touch.is_hovered || touch.is_held;
    orr_ui_fill(kit->ui, seam, 0, is_lit ? ORR_TINT_ACCENT : ORR_TINT_SEAM);
    if (is_lit)
        kit->cursor = side == BOTTOM ? ORR_CURSOR_UP_AND_DOWN : ORR_CURSOR_SIDEWAYS;
    panels->is_over_picture &= !is_lit;
}

/* Takes up what was selected in the picture, and lets go of what is gone. */
static void follow_selection(OrrDesk *desk) {
    OrrEntity selected = desk->editor->selected;
    if (!orr_entity_equal(selected, desk->subject.template ? ORR_ROOT : desk->subject.entity)) {
        orr_desk_select(desk, (OrrSubject){.entity = selected});
        desk->wants_reveal = !orr_entity_is_none(selected);
    }
    if (!orr_subject_exists(desk->engine, desk->subject))
        orr_desk_select(desk, (OrrSubject){0});
}

static void run_shortcuts(OrrDesk *desk) {
    OrrKit *kit = &desk->kit;
    const OrrUiInput *input = orr_ui_input(kit->ui);
    if (!orr_ui_has_popup(kit->ui) && !input->buttons)
        desk->wants_save |= orr_kit_take_key(kit, ORR_KEY_S, true);
    if (kit->is_busy || input->buttons)
        return;
    if (orr_kit_take_key(kit, ORR_KEY_Z, true))
        orr_desk_ask(desk, input->shift ? ORR_DO_REDO : ORR_DO_UNDO, NULL);
    if (orr_kit_take_key(kit, ORR_KEY_Y, true))
        orr_desk_ask(desk, ORR_DO_REDO, NULL);
    if (orr_subject_is_root(desk->subject))
        return;
    if (orr_kit_take_key(kit, ORR_KEY_D, true))
        orr_desk_ask(desk, ORR_DO_DUPLICATE, NULL);
    if (orr_kit_take_key(kit, ORR_KEY_DELETE, false))
        orr_desk_ask(desk, ORR_DO_DELETE, NULL);
    desk->wants_template |= orr_kit_take_key(kit, ORR_KEY_T, true);
}

void orr_panels_run(OrrPanels *panels) {
    OrrDesk *desk = &panels->desk;
    OrrUi *ui = desk->kit.ui;
    OrrRect rect = panels->window;
    orr_kit_begin(&desk->kit);
    follow_selection(desk);
    run_shortcuts(desk);
    panels->is_over_picture = orr_ui_has_mouse(ui, desk->editor->picture);

    OrrRect tools = orr_cut_top(&rect, TOOL_BAR);
    OrrRect tree = orr_cut_left(&rect, panels->sizes[LEFT]);
    OrrRect inspector = orr_cut_right(&rect, panels->sizes[RIGHT]);
    OrrRect drawer = orr_cut_bottom(&rect, panels->sizes[BOTTOM]);
    orr_ui_fill(ui, orr_cut_bottom(&tools, 1), 0, ORR_TINT_SEAM);
    run_splitter(panels, LEFT, orr_cut_right(&tree, 1));
    run_splitter(panels, RIGHT, orr_cut_left(&inspector, 1));
    run_splitter(panels, BOTTOM, orr_cut_top(&drawer, 1));

    OrrEditStatus status = orr_edits_status(desk->engine);
    tools.height++;
    orr_tool_bar_run(desk, tools, &status);
    orr_tree_run(&panels->tree, desk, tree);
    orr_inspector_run(&panels->inspector, desk, inspector);
    orr_time_bar_run(desk, orr_cut_top(&drawer, TIME_BAR - 1));
    orr_ui_clip(ui, drawer);
    orr_ui_fill(ui, orr_cut_top(&drawer, 1), 0, ORR_TINT_SEAM);
    orr_drawer_run(&panels->drawer, desk, panels->profile, drawer);
    orr_ui_unclip(ui);
}

static void draw_error(OrrPanels *panels) {
    OrrKit *kit = &panels->desk.kit;
    OrrRect picture = orr_inset(panels->desk.editor->picture, 14, 14);
    float room = ORR_CLAMP(picture.width - 52, 60, 520);
    if (orr_clock_now() > panels->desk.editor->error_until)
        return;
    OrrPoint size = orr_ui_paragraph(kit->ui, (OrrPoint){0}, room, ORR_FONT_PLAIN, 0,
                                     panels->desk.editor->error.data);
    orr_cut_bottom(&picture, 36); /* The viewport's buttons. */
    OrrRect card = orr_cut_bottom(&picture, size.y + 20);
    card = orr_inset(card, floorf((card.width - size.x - 52) / 2), 0);
    orr_kit_draw_card(kit, card);
    orr_ui_frame(kit->ui, card, 6, ORR_TINT_RED);
    orr_icon_draw(kit->ui, (OrrRect){card.x + 12, card.y + 11, 16, 16}, ORR_ICON_WARNING,
                  ORR_TINT_RED);
    orr_ui_paragraph(kit->ui, (OrrPoint){card.x + 38, card.y + 10}, room, ORR_FONT_PLAIN,
                     ORR_TINT_BRIGHT, panels->desk.editor->error.data);
}

static void act(OrrPanels *panels) {
    OrrDesk *desk = &panels->desk;
    OrrSubject selection = desk->subject;
    OrrVerb verb = desk->pending.action.verb;
    if (verb == ORR_DO_NOTHING)
        return;
    panels->desk.editor->error_until = 0;
    orr_action_do(&desk->pending, desk->editor, &selection);
    panels->tree.rows.is_stale = true;
    if (verb == ORR_DO_REPARENT || !orr_subject_equal(selection, desk->subject)) {
        orr_desk_select(desk, selection);
        desk->wants_reveal = verb != ORR_DO_DELETE;
    }
}

OrrClaims orr_panels_claims(const OrrPanels *panels) {
    const OrrKit *kit = &panels->desk.kit;
    bool has_popup = orr_ui_has_popup(kit->ui) || panels->dialogs.question;
    return (OrrClaims){.has_mouse = has_popup || !panels->is_over_picture,
                       .has_keyboard = has_popup || kit->typing || orr_ui_is_typing(kit->ui),
                       .has_key = kit->is_key_taken};
}

OrrClaims orr_panels_finish(OrrPanels *panels) {
    OrrDesk *desk = &panels->desk;
    OrrKit *kit = &desk->kit;
    draw_error(panels);
    orr_dialogs_run(&panels->dialogs, desk, panels->window);
    orr_kit_end(kit);
    act(panels);
    return orr_panels_claims(panels);
}

void orr_panels_update(OrrPanels *panels) {
    const OrrEditor *editor = panels->desk.editor;
    orr_profile_update(panels->profile);
    if (editor->has_window)
        orr_window_set_cursor(editor->engine->surface,
                              editor->is_open ? panels->desk.kit.cursor : ORR_CURSOR_ARROW);
}

void orr_panels_abandon(OrrPanels *panels) {
    orr_fields_end(&panels->inspector.fields, &panels->desk);
    orr_ui_let_go(panels->desk.kit.ui);
    panels->desk.kit.typing = 0;
    panels->dialogs.question = ORR_ASK_NOTHING;
}

void orr_panels_ask_about_closing(OrrPanels *panels) {
    orr_dialogs_ask_about_closing(&panels->dialogs);
}
