#include "editor/context/picker.h"
#include "core/hash.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

#define WIDTH 280.0F
#define SEARCH_HEIGHT 38.0F
#define LIST_HEIGHT 364.0F

static void clear(OrrPicker *picker) {
    for (size_t i = 0; i < picker->picks.count; i++)
        free(picker->picks.items[i].name);
    picker->picks.count = 0;
    picker->is_cut_short = false;
}

void orr_picker_free(OrrPicker *picker) {
    clear(picker);
    free(picker->picks.items);
}

void orr_picker_open(OrrPicker *picker, OrrWidgets *widgets, OrrUiId id, OrrPoint corner) {
    picker->query[0] = '\0';
    picker->is_new = true;
    orr_widgets_open_popup(widgets, id, corner);
}

void orr_picker_offer(OrrPicker *picker, const char *name, OrrPick pick) {
    if (!orr_find_any_case(name, picker->query))
        return;
    picker->is_cut_short = picker->picks.count == ORR_MOST_PICKS;
    if (picker->is_cut_short)
        return;
    pick.name = orr_strdup(name);
    ORR_PUSH(picker->picks, pick);
}

static OrrIcon icon_of_category(OrrAssetCategory category) {
    if (category == ORR_CATEGORY_TEMPLATES)
        return ORR_ICON_TEMPLATE;
    return category == ORR_CATEGORY_SCRIPTS || category == ORR_CATEGORY_SHADERS ? ORR_ICON_SCRIPT
                                                                                : ORR_ICON_FILE;
}

void orr_picker_offer_category(OrrPicker *picker, OrrAssetCategory category) {
    OrrCandidates candidates = orr_thumbnails_candidates(picker->thumbnails, category);
    OrrPick pick = {.icon = icon_of_category(category),
                    .has_thumbnail = category < ORR_CATEGORY_SHADERS,
                    .category = category};
    for (size_t i = 0; i < candidates.count; i++)
        if (strcmp(candidates.names[i], "none") != 0)
            orr_picker_offer(picker, candidates.names[i], pick);
}

void orr_thumbnail_draw(OrrUi *ui, OrrRect rect, OrrThumbnails *thumbnails,
                        OrrAssetCategory category, const char *name) {
    OrrScreenImage image = orr_thumbnails_get(thumbnails, category, name);
    if (image)
        orr_ui_image(ui, rect, 3, image);
    else
        orr_icon_draw(ui, rect, icon_of_category(category),
                      orr_icon_tint(icon_of_category(category)));
}

static void refill(OrrPicker *picker, OrrWidgets *widgets, const OrrPickerDesc *desc) {
    uint64_t hash = orr_hash_string(0, picker->query);
    if (!picker->is_new && hash == picker->filled_for)
        return;
    clear(picker);
    desc->fill(picker, desc->user);
    picker->filled_for = hash;
    widgets->popup_scroll.offset = 0;
    widgets->popup_choice = picker->query[0] && picker->picks.count ? 0 : -1;
    for (size_t i = 0; i < picker->picks.count; i++)
        if (picker->query[0] && strcmp(picker->picks.items[i].name, picker->query) == 0)
            widgets->popup_choice = (int)i;
}

static float row_height(const OrrPicker *picker, const OrrPickerDesc *desc) {
    for (size_t i = 0; !desc->is_compact && i < picker->picks.count; i++)
        if (picker->picks.items[i].has_thumbnail)
            return 40;
    return 26;
}

static bool run_row(const OrrPicker *picker, OrrWidgets *widgets, OrrUiId id, OrrRect rect,
                    size_t index) {
    const OrrPick *pick = &picker->picks.items[index];
    OrrInteraction touch = orr_ui_area(widgets->ui, orr_ui_nth_id(id, index), rect);
    if (touch.is_hovered || (int)index == widgets->popup_choice)
        orr_ui_fill(widgets->ui, rect, ORR_RADIUS, ORR_TINT_SELECTED);
    if (touch.is_dwelt_on)
        orr_widgets_tip(widgets, NULL, pick->doc, NULL);
    OrrRect badge = orr_inset(orr_cut_left(&rect, rect.height + 6), 5, 2);
    if (pick->has_thumbnail)
        orr_thumbnail_draw(widgets->ui, badge, picker->thumbnails, pick->category, pick->name);
    else
        orr_icon_draw(widgets->ui, badge, pick->icon, orr_icon_tint(pick->icon));
    orr_cut_right(&rect, 8);
    orr_ui_text(widgets->ui, rect, ORR_FONT_PLAIN, 0, ORR_TINT_BRIGHT, pick->name);
    return touch.is_clicked;
}

static const OrrPick *run_list(OrrPicker *picker, OrrWidgets *widgets, const OrrPickerDesc *desc,
                               OrrRect view) {
    const OrrPick *picked = NULL;
    size_t count = picker->picks.count;
    float height = row_height(picker, desc);
    if (picker->is_cut_short || !count)
        orr_ui_text(widgets->ui, orr_cut_bottom(&view, 26), ORR_FONT_SMALL, 0.5F, ORR_TINT_DIM,
                    count ? "There are more: type to narrow the list" : "Nothing matches");
    orr_ui_clip(widgets->ui, view);
    orr_widgets_steer_popup(widgets, count, height, view.height);
    orr_widgets_scroll(widgets, desc->id, view, (double)count * height, &widgets->popup_scroll);
    float offset = (float)widgets->popup_scroll.offset;
    for (size_t i = (size_t)(offset / height);
         i < count && (float)i * height < offset + view.height; i++) {
        OrrRect row = {view.x, view.y + (float)i * height - offset, view.width, height};
        if (run_row(picker, widgets, desc->id, row, i))
            picked = &picker->picks.items[i];
    }
    orr_ui_unclip(widgets->ui);
    return picked;
}

static const OrrPick *pick_by_key(OrrPicker *picker, const OrrWidgets *widgets) {
    if (widgets->popup_choice >= 0)
        return &picker->picks.items[widgets->popup_choice];
    picker->typed = (OrrPick){.name = picker->query, .icon = ORR_ICON_FILE};
    return picker->query[0] ? &picker->typed : NULL;
}

const OrrPick *orr_picker_run(OrrPicker *picker, OrrWidgets *widgets, const OrrPickerDesc *desc) {
    if (!orr_ui_is_popup_open(widgets->ui, desc->id))
        return NULL;
    refill(picker, widgets, desc);
    float list = ORR_CLAMP((float)picker->picks.count * row_height(picker, desc), 26, LIST_HEIGHT);
    OrrRect rect = {widgets->popup_corner.x, widgets->popup_corner.y, WIDTH,
                    SEARCH_HEIGHT + list + 4};
    if (!orr_ui_begin_popup(widgets->ui, desc->id, &rect, false))
        return NULL;
    widgets->popup_corner = (OrrPoint){rect.x, rect.y}; /* So it stays put as the list shrinks. */
    orr_widgets_draw_card(widgets, rect);
    bool wants_keys =
        picker->is_new || !(orr_ui_is_typing(widgets->ui) || orr_ui_input(widgets->ui)->buttons);
    OrrRect search = orr_inset(orr_cut_top(&rect, SEARCH_HEIGHT), 6, 6);
    orr_cut_bottom(&rect, 4);
    const OrrPick *picked = run_list(picker, widgets, desc, orr_inset(rect, 4, 0));
    if (!picked && orr_widgets_take_key(widgets, ORR_KEY_ENTER, false))
        picked = pick_by_key(picker, widgets);
    bool should_close = picked || orr_widgets_take_key(widgets, ORR_KEY_ESCAPE, false);
    if (!should_close)
        orr_widgets_entry(widgets, desc->id, search, ORR_ICON_SEARCH, "Search", ORR_FONT_PLAIN,
                          wants_keys ? ORR_FOCUS_AT_END : ORR_FOCUS_LEAVE, picker->query);
    picker->is_new = false;
    orr_ui_end_popup(widgets->ui, should_close);
    return picked;
}
