#include "editor/panels/tweak_card.h"

#define WIDTH 284.0F
#define FOLDED_WIDTH 96.0F
#define HEADER 30.0F
#define FOOTER 36.0F
#define LABEL 92.0F
#define MARGIN 12.0F
#define SCRUB_BAR 70.0F /* Room is left for that. */

static void run_header(OrrTweakCard *card, OrrWidgets *widgets, OrrUiId id, OrrRect rect) {
    OrrInteraction touch = orr_ui_area(widgets->ui, orr_ui_id(id, "(header)"), rect);
    card->is_folded ^= touch.is_clicked;
    orr_cut_left(&rect, 4);
    orr_icon_draw(widgets->ui, orr_cut_left(&rect, 22),
                  card->is_folded ? ORR_ICON_CLOSED : ORR_ICON_OPEN,
                  touch.is_hovered ? ORR_TINT_BRIGHT : ORR_TINT_DIM);
    orr_ui_text(widgets->ui, rect, ORR_FONT_BOLD, 0, ORR_TINT_TEXT, "Tweaks");
}

static void run_row(const OrrFieldView *view, OrrRect rect) {
    OrrWidgets *widgets = &view->context->widgets;
    const OrrInspectorRow *row = view->row;
    OrrRect label = orr_cut_left(&rect, LABEL);
    OrrInteraction touch = orr_ui_area(widgets->ui, orr_ui_id(view->id, "(label)"), label);
    orr_cut_right(&label, 6);
    orr_ui_text(widgets->ui, label, ORR_FONT_PLAIN, 0,
                row->is_override ? ORR_TINT_AMBER : ORR_TINT_DIM, row->field.name);
    if (touch.is_dwelt_on)
        orr_widgets_tip(widgets, row->field.name,
                        row->is_override ? "Click to go back to the script's value." : NULL,
                        row->source);
    if (touch.is_clicked && row->is_override)
        orr_action_ask(&view->context->pending,
                       (OrrAction){ORR_DO_UNSET, .text = view->section, .field = row->field.name});
    orr_field_run(view, rect);
}

static void run_rows(OrrTweakCard *card, OrrPanelContext *context,
                     const OrrInspectorSection *section, OrrUiId id, OrrRect rect) {
    OrrWidgets *widgets = &context->widgets;
    bool has_moved = false;
    OrrRect footer = orr_inset(orr_cut_bottom(&rect, FOOTER), 10, 6);
    orr_ui_clip(widgets->ui, rect);
    orr_widgets_scroll(widgets, id, rect, (double)section->row_count * ORR_FIELD_ROW,
                       &card->scroll);
    for (size_t i = 0; i < section->row_count; i++) {
        const OrrInspectorRow *row = &section->rows[i];
        OrrRect strip = {rect.x + 10,
                         rect.y + (float)i * ORR_FIELD_ROW - (float)card->scroll.offset,
                         rect.width - 20, ORR_FIELD_ROW};
        has_moved |= row->is_override;
        run_row(&(OrrFieldView){&card->fields, context, section->name, row,
                                orr_ui_id(id, row->field.name)},
                strip);
    }
    orr_ui_unclip(widgets->ui);
    OrrButtonDesc write = {ORR_ICON_SCRIPT, "Write to script", ORR_WRITE_TIP,
                           .look = has_moved ? ORR_LOOK_PRIMARY : ORR_LOOK_RAISED,
                           .is_disabled = !has_moved};
    if (orr_widgets_button(widgets, orr_ui_id(id, "(write)"), footer, &write))
        orr_panel_ask(context, ORR_DO_WRITE, NULL);
}

bool orr_tweak_card_run(OrrTweakCard *card, OrrPanelContext *context, OrrRect picture) {
    const OrrInspectorModel *inspected = orr_edits_inspected(context->engine, (OrrSubject){0});
    const OrrInspectorSection *section = orr_inspected_section(inspected, ORR_TWEAKS_SECTION);
    OrrWidgets *widgets = &context->widgets;
    OrrUiId id = orr_ui_id(0, "tweaks");
    if (!section)
        return false;
    bool is_folded = card->is_folded;
    float width = is_folded ? FOLDED_WIDTH : WIDTH;
    float rows =
        ORR_MIN((float)section->row_count * ORR_FIELD_ROW,
                ORR_MAX(picture.height - MARGIN - HEADER - FOOTER - SCRUB_BAR, ORR_FIELD_ROW));
    OrrRect whole = {picture.x + picture.width - width - MARGIN, picture.y + MARGIN, width,
                     is_folded ? HEADER : HEADER + rows + FOOTER},
            rect = whole;
    orr_widgets_draw_card(widgets, rect);
    run_header(card, widgets, id, orr_cut_top(&rect, HEADER));
    OrrSubject selected = context->subject;
    context->subject = (OrrSubject){0}; /* Which is whose fields the widgets set. */
    if (!is_folded)
        run_rows(card, context, section, id, rect);
    context->subject = selected;
    orr_fields_end(&card->fields, context);
    return orr_ui_has_mouse(widgets->ui, whole);
}
