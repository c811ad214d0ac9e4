#include "editor/widgets/widgets.h"
#include "core/hash.h"

#include <math.h>
#include <stdio.h>

#define TIP_WIDTH 320.0F
#define MENU_ROW 26.0F
#define WHEEL_STEP 66 /* Units for each notch. */

void orr_widgets_begin(OrrWidgets *widgets) {
    widgets->cursor = ORR_CURSOR_ARROW;
    widgets->is_busy =
        widgets->typing || orr_ui_is_typing(widgets->ui) || orr_ui_has_popup(widgets->ui);
    widgets->is_key_taken = widgets->is_typing_seen = false;
    orr_widgets_tip(widgets, NULL, NULL, NULL);
}

/* Returns its size. */
static OrrPoint write_tip(OrrWidgets *widgets, OrrPoint corner, bool is_drawn) {
    const struct {
        const OrrText *text;
        OrrUiFont font;
        OrrUiColor tint;
    } parts[] = {{&widgets->tip_title, ORR_FONT_BOLD, ORR_TINT_BRIGHT},
                 {&widgets->tip_body, ORR_FONT_PLAIN, ORR_TINT_TEXT},
                 {&widgets->tip_note, ORR_FONT_PLAIN, ORR_TINT_DIM}};
    OrrPoint size = {0};
    for (size_t i = 0; i < ORR_COUNT(parts); i++) {
        if (!parts[i].text->length)
            continue;
        size.y += size.y > 0 ? 4.0F : 0.0F;
        OrrPoint part =
            orr_ui_paragraph(widgets->ui, (OrrPoint){corner.x, corner.y + size.y}, TIP_WIDTH,
                             parts[i].font, is_drawn ? parts[i].tint : 0, parts[i].text->data);
        size = (OrrPoint){ORR_MAX(size.x, part.x), size.y + part.y};
    }
    return size;
}

static void draw_tip(OrrWidgets *widgets) {
    const OrrUiInput *input = orr_ui_input(widgets->ui);
    OrrPoint mouse = orr_ui_mouse(widgets->ui), size = write_tip(widgets, mouse, false);
    if (size.y <= 0)
        return;
    OrrRect card = {mouse.x + 8, mouse.y + 22, size.x + 20, size.y + 14};
    card.x = roundf(ORR_MIN(card.x, (float)input->width / input->scale - card.width - 6));
    if (card.y + card.height > (float)input->height / input->scale - 6)
        card.y = mouse.y - 12 - card.height;
    orr_ui_draw_on_top(widgets->ui);
    orr_widgets_draw_card(widgets, card);
    write_tip(widgets, (OrrPoint){card.x + 10, card.y + 7}, true);
}

void orr_widgets_end(OrrWidgets *widgets) {
    if (!widgets->is_typing_seen)
        widgets->typing = 0;
    draw_tip(widgets);
}

void orr_widgets_free(OrrWidgets *widgets) {
    orr_text_free(&widgets->tip_title);
    orr_text_free(&widgets->tip_body);
    orr_text_free(&widgets->tip_note);
}

bool orr_widgets_take_key(OrrWidgets *widgets, OrrKey key, bool with_ctrl) {
    const OrrUiInput *input = orr_ui_input(widgets->ui);
    if (widgets->is_key_taken || input->key != key || input->ctrl != with_ctrl)
        return false;
    return widgets->is_key_taken = true;
}

static void replace(OrrText *text, const char *with) {
    orr_text_clear(text);
    if (with)
        orr_text_put(text, with);
}

void orr_widgets_tip(OrrWidgets *widgets, const char *title, const char *body, const char *note) {
    replace(&widgets->tip_title, title);
    replace(&widgets->tip_body, body);
    replace(&widgets->tip_note, note);
}

float orr_widgets_button_width(OrrWidgets *widgets, const OrrButtonDesc *desc) {
    if (!desc->label)
        return 30;
    return orr_ui_text_width(widgets->ui, ORR_FONT_PLAIN, desc->label) +
           (desc->icon ? 42.0F : 28.0F);
}

bool orr_widgets_button(OrrWidgets *widgets, OrrUiId id, OrrRect rect, const OrrButtonDesc *desc) {
    static const OrrUiColor grounds[] = {
        [ORR_LOOK_FLAT] = 0, [ORR_LOOK_RAISED] = 0x383E4DFF, [ORR_LOOK_PRIMARY] = 0x2F74D6FF};
    OrrInteraction touch = orr_ui_area(widgets->ui, id, rect);
    OrrUiColor ink =
        touch.is_hovered || desc->look == ORR_LOOK_PRIMARY ? ORR_TINT_BRIGHT : ORR_TINT_TEXT;
    ink = desc->is_disabled ? ORR_TINT_FAINT : ink;
    orr_ui_fill(widgets->ui, rect, ORR_RADIUS, desc->is_disabled ? 0 : grounds[desc->look]);
    if (touch.is_hovered && !desc->is_disabled)
        orr_ui_fill(widgets->ui, rect, ORR_RADIUS, touch.is_held ? 0x00000030 : ORR_TINT_HOVER);
    if (touch.is_dwelt_on)
        orr_widgets_tip(widgets, NULL, desc->tip, desc->keys);
    rect = orr_inset(rect, ORR_MAX(rect.width - orr_widgets_button_width(widgets, desc), 0) / 2, 0);
    if (desc->icon && desc->label)
        orr_cut_left(&rect, 3);
    if (desc->icon)
        orr_icon_draw(widgets->ui, desc->label ? orr_cut_left(&rect, 27) : rect, desc->icon, ink);
    if (desc->label)
        orr_ui_text(widgets->ui, rect, ORR_FONT_PLAIN, desc->icon ? 0 : 0.5F, ink, desc->label);
    return touch.is_clicked && !desc->is_disabled;
}

void orr_widgets_draw_check(OrrWidgets *widgets, OrrRect rect, bool is_on, bool is_hovered,
                            OrrUiColor tint) {
    OrrRect box = orr_inset(rect, (rect.width - 14) / 2, (rect.height - 14) / 2);
    orr_ui_fill(widgets->ui, box, 3, is_on ? tint : ORR_TINT_WELL);
    if (is_on)
        orr_icon_draw(widgets->ui, box, ORR_ICON_TICK, ORR_TINT_SEAM);
    else
        orr_ui_frame(widgets->ui, box, 3, is_hovered ? tint : ORR_TINT_EDGE);
}

void orr_widgets_draw_well(OrrWidgets *widgets, OrrRect rect, bool is_hovered, bool is_focused) {
    orr_ui_fill(widgets->ui, rect, ORR_RADIUS, ORR_TINT_WELL);
    if (is_hovered || is_focused)
        orr_ui_frame(widgets->ui, rect, ORR_RADIUS, is_focused ? ORR_TINT_ACCENT : ORR_TINT_EDGE);
}

void orr_widgets_draw_card(OrrWidgets *widgets, OrrRect rect) {
    for (int i = 1; i <= 4; i++) {
        float spread = 2 * (float)i;
        OrrRect shadow = orr_inset(rect, -spread, -spread);
        shadow.y += 2;
        orr_ui_fill(widgets->ui, shadow, 6 + spread, 0x00000016);
    }
    orr_ui_fill(widgets->ui, rect, 6, ORR_TINT_RAISED);
    orr_ui_frame(widgets->ui, rect, 6, ORR_TINT_EDGE);
}

void orr_widgets_start_typing(OrrWidgets *widgets, OrrUiId id, const char *text) {
    widgets->typing = id;
    widgets->is_typing_new = widgets->is_typing_seen = true;
    snprintf(widgets->typed, sizeof widgets->typed, "%s", text);
    widgets->untyped = orr_hash_string(0, widgets->typed);
}

OrrTextState orr_widgets_typing(OrrWidgets *widgets, OrrUiId id, OrrRect rect) {
    if (widgets->typing != id)
        return ORR_TEXT_IDLE;
    orr_widgets_draw_well(widgets, rect, true, true);
    OrrTextState state =
        orr_ui_text_box(widgets->ui, id, rect, ORR_FONT_PLAIN,
                        widgets->is_typing_new ? ORR_FOCUS_SELECT_ALL : ORR_FOCUS_LEAVE,
                        widgets->typed, sizeof widgets->typed);
    if (orr_ui_has_mouse(widgets->ui, rect))
        widgets->cursor = ORR_CURSOR_TEXT;
    widgets->is_typing_new = false;
    widgets->is_typing_seen = true;
    if (state != ORR_TEXT_TYPING)
        widgets->typing = 0;
    return state;
}

bool orr_widgets_typable(OrrWidgets *widgets, OrrUiId id, OrrRect rect, const char *text) {
    OrrInteraction touch = orr_ui_area(widgets->ui, id, rect);
    orr_widgets_draw_well(widgets, rect, touch.is_hovered, false);
    orr_ui_text(widgets->ui, orr_inset(rect, 6, 0), ORR_FONT_PLAIN, 0, ORR_TINT_BRIGHT, text);
    if (touch.is_hovered)
        widgets->cursor = ORR_CURSOR_TEXT;
    return touch.is_clicked;
}

OrrTextState orr_widgets_entry(OrrWidgets *widgets, OrrUiId id, OrrRect rect, OrrIcon icon,
                               const char *hint, OrrUiFont font, OrrTextFocus focus,
                               char text[ORR_LONGEST_TYPED]) {
    OrrRect box = rect;
    orr_widgets_draw_well(widgets, rect, false, false);
    orr_cut_left(&box, 5);
    orr_icon_draw(widgets->ui, orr_cut_left(&box, 16), icon, ORR_TINT_DIM);
    OrrTextState state =
        orr_ui_text_box(widgets->ui, id, box, font, focus, text, ORR_LONGEST_TYPED);
    if (!text[0])
        orr_ui_text(widgets->ui, orr_inset(box, 7, 0), font, 0, ORR_TINT_FAINT, hint);
    if (state != ORR_TEXT_IDLE)
        orr_ui_frame(widgets->ui, rect, ORR_RADIUS, ORR_TINT_ACCENT);
    if (orr_ui_has_mouse(widgets->ui, box))
        widgets->cursor = ORR_CURSOR_TEXT;
    return state;
}

void orr_widgets_scroll(OrrWidgets *widgets, OrrUiId id, OrrRect view, double height,
                        OrrScroll *scroll) {
    double most = height - view.height;
    if (most <= 0) {
        *scroll = (OrrScroll){0};
        return;
    }
    if (orr_ui_has_mouse(widgets->ui, view))
        scroll->offset -= orr_ui_input(widgets->ui)->wheel * WHEEL_STEP;
    OrrRect track = orr_inset(orr_cut_right(&view, 8), 0, 2);
    float length = ORR_MAX((float)(track.height * view.height / height), 24);
    double pace = most / ORR_MAX(track.height - length, 1);
    OrrInteraction touch = orr_ui_area(widgets->ui, orr_ui_id(id, "scroll"), track);
    if (touch.is_pressed) {
        double along = orr_ui_mouse(widgets->ui).y - track.y,
               past_top = along - scroll->offset / pace;
        bool is_on_thumb = past_top >= 0 && past_top <= length;
        scroll->grabbed_at = is_on_thumb ? scroll->offset : (along - length / 2) * pace;
    }
    if (touch.is_held)
        scroll->offset = scroll->grabbed_at + touch.dragged.y * pace;
    scroll->offset = ORR_CLAMP(round(scroll->offset), 0, most);
    scroll->thumb = (OrrRect){track.x + 2, track.y + (float)(scroll->offset / pace), 4, length};
    scroll->is_touched = touch.is_hovered || touch.is_held;
    orr_widgets_draw_scroll_bar(widgets, scroll);
}

void orr_widgets_draw_scroll_bar(OrrWidgets *widgets, const OrrScroll *scroll) {
    orr_ui_fill(widgets->ui, scroll->thumb, 2, scroll->is_touched ? ORR_TINT_DIM : 0x4A5265FF);
}

void orr_scroll_show(OrrScroll *scroll, float view_height, double top, float height) {
    scroll->offset = ORR_CLAMP(scroll->offset, top + height - view_height, top);
}

void orr_widgets_open_popup(OrrWidgets *widgets, OrrUiId id, OrrPoint corner) {
    widgets->popup_corner = corner;
    widgets->popup_scroll = (OrrScroll){0};
    widgets->popup_choice = -1;
    orr_ui_open_popup(widgets->ui, id);
}

void orr_widgets_steer_popup(OrrWidgets *widgets, size_t count, float row_height,
                             float view_height) {
    int by = orr_widgets_take_key(widgets, ORR_KEY_DOWN, false) -
             orr_widgets_take_key(widgets, ORR_KEY_UP, false);
    if (!by || !count)
        return;
    widgets->popup_choice = ORR_CLAMP(widgets->popup_choice + by, 0, (int)count - 1);
    orr_scroll_show(&widgets->popup_scroll, view_height, (double)widgets->popup_choice * row_height,
                    row_height);
}

static float menu_width(OrrWidgets *widgets, const OrrMenuItem *items, size_t count) {
    float widest = 0;
    for (size_t i = 0; i < count; i++) {
        float width = orr_ui_text_width(widgets->ui, ORR_FONT_PLAIN, items[i].label);
        if (items[i].keys)
            width += 24 + orr_ui_text_width(widgets->ui, ORR_FONT_SMALL, items[i].keys);
        widest = ORR_MAX(widest, width);
    }
    return ORR_MIN(widest + 54, 400);
}

static bool menu_row(OrrWidgets *widgets, OrrUiId id, OrrRect rect, const OrrMenuItem *item,
                     bool is_choice) {
    OrrInteraction touch = orr_ui_area(widgets->ui, id, rect);
    if ((touch.is_hovered || is_choice) && !item->is_disabled)
        orr_ui_fill(widgets->ui, rect, ORR_RADIUS, ORR_TINT_SELECTED);
    if (touch.is_dwelt_on)
        orr_widgets_tip(widgets, NULL, item->doc, NULL);
    orr_icon_draw(widgets->ui, orr_cut_left(&rect, 30), item->icon,
                  item->is_disabled ? ORR_TINT_FAINT : ORR_TINT_TEXT);
    orr_cut_right(&rect, 8);
    if (item->keys)
        orr_ui_text(widgets->ui, rect, ORR_FONT_SMALL, 1, ORR_TINT_DIM, item->keys);
    orr_ui_text(widgets->ui, rect, ORR_FONT_PLAIN, 0,
                item->is_disabled ? ORR_TINT_FAINT : ORR_TINT_BRIGHT, item->label);
    return !item->is_disabled &&
           (touch.is_clicked || (is_choice && orr_widgets_take_key(widgets, ORR_KEY_ENTER, false)));
}

int orr_widgets_menu(OrrWidgets *widgets, OrrUiId id, float least_width, const OrrMenuItem *items,
                     size_t count) {
    if (!orr_ui_is_popup_open(widgets->ui, id))
        return -1;
    float width = menu_width(widgets, items, count), height = (float)count * MENU_ROW;
    OrrRect rect = {widgets->popup_corner.x, widgets->popup_corner.y, ORR_MAX(width, least_width),
                    height + 8};
    if (!orr_ui_begin_popup(widgets->ui, id, &rect, false))
        return -1;
    int chosen = -1;
    orr_widgets_draw_card(widgets, rect);
    rect = orr_inset(rect, 4, 4);
    orr_ui_clip(widgets->ui, rect);
    orr_widgets_steer_popup(widgets, count, MENU_ROW, rect.height);
    orr_widgets_scroll(widgets, id, rect, height, &widgets->popup_scroll);
    for (int i = 0; i < (int)count; i++) {
        OrrRect row = {rect.x, rect.y + (float)i * MENU_ROW - (float)widgets->popup_scroll.offset,
                       rect.width, MENU_ROW};
        if (menu_row(widgets, orr_ui_nth_id(id, (uint64_t)i), row, &items[i],
                     i == widgets->popup_choice))
            chosen = i;
    }
    orr_ui_unclip(widgets->ui);
    orr_ui_end_popup(widgets->ui,
                     chosen >= 0 || orr_widgets_take_key(widgets, ORR_KEY_ESCAPE, false));
    return chosen;
}
