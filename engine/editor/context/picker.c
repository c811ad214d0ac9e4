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

void orr_picker_open(OrrPicker *picker, OrrKit *kit, OrrUiId id, OrrPoint corner) {
    picker->query[0] = '\0';
    picker->is_new = true;
    orr_kit_open_popup(kit, id, corner);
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

static OrrIcon icon_of_shelf(OrrAssetShelf shelf) {
    if (shelf == ORR_SHELF_TEMPLATES)
        return ORR_ICON_TEMPLATE;
    return shelf == ORR_SHELF_SCRIPTS || shelf == ORR_SHELF_SHADERS ? ORR_ICON_SCRIPT
                                                                    : ORR_ICON_FILE;
}

void orr_picker_offer_shelf(OrrPicker *picker, OrrThumbnails *thumbnails, OrrAssetShelf shelf) {
    OrrCandidates candidates = orr_thumbnails_candidates(thumbnails, shelf);
    OrrPick pick = {
        .icon = icon_of_shelf(shelf), .has_thumbnail = shelf < ORR_SHELF_SHADERS, .shelf = shelf};
    for (size_t i = 0; i < candidates.count; i++)
        if (strcmp(candidates.names[i], "none") != 0)
            orr_picker_offer(picker, candidates.names[i], pick);
}

void orr_thumbnail_draw(OrrUi *ui, OrrRect rect, OrrThumbnails *thumbnails, OrrAssetShelf shelf,
                        const char *name) {
    OrrScreenImage image = orr_thumbnails_get(thumbnails, shelf, name);
    if (image)
        orr_ui_image(ui, rect, 3, image);
    else
        orr_icon_draw(ui, rect, icon_of_shelf(shelf), orr_icon_tint(icon_of_shelf(shelf)));
}

static void refill(OrrPicker *picker, OrrKit *kit, const OrrPickerDesc *desc) {
    uint64_t hash = orr_hash_string(0, picker->query);
    if (!picker->is_new && hash == picker->filled_for)
        return;
    clear(picker);
    desc->fill(picker, desc->user);
    picker->filled_for = hash;
    kit->popup_scroll.offset = 0;
    kit->popup_choice = picker->query[0] && picker->picks.count ? 0 : -1;
    for (size_t i = 0; i < picker->picks.count; i++)
        if (picker->query[0] && strcmp(picker->picks.items[i].name, picker->query) == 0)
            kit->popup_choice = (int)i;
}

static float row_height(const OrrPicker *picker, const OrrPickerDesc *desc) {
    for (size_t i = 0; !desc->is_compact && i < picker->picks.count; i++)
        if (picker->picks.items[i].has_thumbnail)
            return 40;
    return 26;
}

static bool run_row(OrrKit *kit, const OrrPickerDesc *desc, OrrRect rect, const OrrPick *pick,
                    size_t index) {
    OrrTouch touch = orr_ui_area(kit->ui, orr_ui_nth_id(desc->id, index), rect);
    if (touch.is_hovered || (int)index == kit->popup_choice)
        orr_ui_fill(kit->ui, rect, ORR_RADIUS, ORR_TINT_SELECTED);
    if (touch.is_dwelt_on)
        orr_kit_tip(kit, NULL, pick->doc, NULL);
    OrrRect badge = orr_inset(orr_cut_left(&rect, rect.height + 6), 5, 2);
    if (pick->has_thumbnail)
        orr_thumbnail_draw(kit->ui, badge, desc->thumbnails, pick->shelf, pick->name);
    else
        orr_icon_draw(kit->ui, badge, pick->icon, orr_icon_tint(pick->icon));
    orr_cut_right(&rect, 8);
    orr_ui_text(kit->ui, rect, ORR_FONT_PLAIN, 0, ORR_TINT_BRIGHT, pick->name);
    return touch.is_clicked;
}

static const OrrPick *run_list(OrrPicker *picker, OrrKit *kit, const OrrPickerDesc *desc,
                               OrrRect view) {
    const OrrPick *picked = NULL;
    size_t count = picker->picks.count;
    float height = row_height(picker, desc);
    if (picker->is_cut_short || !count)
        orr_ui_text(kit->ui, orr_cut_bottom(&view, 26), ORR_FONT_SMALL, 0.5F, ORR_TINT_DIM,
                    count ? "There are more: type to narrow the list" : "Nothing matches");
    orr_ui_clip(kit->ui, view);
    orr_kit_steer_popup(kit, count, height, view.height);
    orr_kit_scroll(kit, desc->id, view, (double)count * height, &kit->popup_scroll);
    float offset = (float)kit->popup_scroll.offset;
    for (size_t i = (size_t)(offset / height);
         i < count && (float)i * height < offset + view.height; i++) {
        OrrRect row = {view.x, view.y + (float)i * height - offset, view.width, height};
        if (run_row(kit, desc, row, &picker->picks.items[i], i))
            picked = &picker->picks.items[i];
    }
    orr_ui_unclip(kit->ui);
    return picked;
}

static const OrrPick *pick_by_key(OrrPicker *picker, const OrrKit *kit, const OrrPickerDesc *desc) {
    if (kit->popup_choice >= 0)
        return &picker->picks.items[kit->popup_choice];
    picker->typed = (OrrPick){.name = picker->query, .icon = ORR_ICON_FILE};
    return desc->takes_any_name && picker->query[0] ? &picker->typed : NULL;
}

const OrrPick *orr_picker_run(OrrPicker *picker, OrrKit *kit, const OrrPickerDesc *desc) {
    if (!orr_ui_is_popup_open(kit->ui, desc->id))
        return NULL;
    refill(picker, kit, desc);
    float list = ORR_CLAMP((float)picker->picks.count * row_height(picker, desc), 26, LIST_HEIGHT);
    OrrRect rect = {kit->popup_corner.x, kit->popup_corner.y, WIDTH, SEARCH_HEIGHT + list + 4};
    if (!orr_ui_begin_popup(kit->ui, desc->id, &rect, false))
        return NULL;
    kit->popup_corner = (OrrPoint){rect.x, rect.y}; /* So it stays put as the list shrinks. */
    orr_kit_draw_card(kit, rect);
    bool wants_keys =
        picker->is_new || !(orr_ui_is_typing(kit->ui) || orr_ui_input(kit->ui)->buttons);
    OrrRect search = orr_inset(orr_cut_top(&rect, SEARCH_HEIGHT), 6, 6);
    orr_cut_bottom(&rect, 4);
    const OrrPick *picked = run_list(picker, kit, desc, orr_inset(rect, 4, 0));
    if (!picked && orr_kit_take_key(kit, ORR_KEY_ENTER, false))
        picked = pick_by_key(picker, kit, desc);
    bool should_close = picked || orr_kit_take_key(kit, ORR_KEY_ESCAPE, false);
    if (!should_close)
        orr_kit_entry(kit, desc->id, search, ORR_ICON_SEARCH, "Search", ORR_FONT_PLAIN,
                      wants_keys ? ORR_FOCUS_AT_END : ORR_FOCUS_LEAVE, picker->query);
    picker->is_new = false;
    orr_ui_end_popup(kit->ui, should_close);
    return picked;
}
