#include "editor/panels/fields.h"
#include "reflect/field.h"
#include "scene/components/editor_hints.h"
#include "world/hierarchy.h"

#include <stdlib.h>
#include <string.h>

#define CHECK_WIDTH 20.0F

void orr_field_ask(const OrrFieldView *view, OrrValue value) {
    OrrPanelContext *context = view->context;
    orr_action_ask(&context->pending,
                   (OrrAction){ORR_DO_SET, context->subject, .text = view->section,
                               .field = view->row->field.name, .value = value});
}

static void run_bool(const OrrFieldView *view, OrrRect rect) {
    OrrWidgets *widgets = &view->context->widgets;
    bool is_on = view->row->value.boolean;
    OrrRect box = orr_cut_left(&rect, CHECK_WIDTH);
    OrrInteraction touch = orr_ui_area(widgets->ui, view->id, box);
    orr_widgets_draw_check(widgets, box, is_on, touch.is_hovered, ORR_TINT_ACCENT);
    if (touch.is_clicked)
        orr_field_ask(view, (OrrValue){.boolean = !is_on, .type = ORR_TYPE_BOOL});
}

/* Flags flow like words. `*at` is where the last one ended. */
static OrrRect place_flag(OrrUi *ui, OrrRect rect, const OrrChoice *flag, OrrPoint *at) {
    float width = CHECK_WIDTH + orr_ui_text_width(ui, ORR_FONT_PLAIN, flag->name) + 8;
    if (at->x > 0 && at->x + width > rect.width + 6)
        *at = (OrrPoint){0, at->y + ORR_FIELD_ROW};
    at->x += width;
    return (OrrRect){rect.x + at->x - width, rect.y + at->y, width, rect.height};
}

static void run_flags(const OrrFieldView *view, OrrRect rect) {
    OrrWidgets *widgets = &view->context->widgets;
    const OrrEnum *choices = view->row->field.choices;
    uint32_t flags = view->row->value.flags;
    OrrPoint at = {0};
    for (size_t i = 0; i < choices->value_count; i++) {
        OrrRect box = place_flag(widgets->ui, rect, &choices->values[i], &at);
        OrrInteraction touch = orr_ui_area(widgets->ui, orr_ui_nth_id(view->id, i), box);
        orr_widgets_draw_check(widgets, orr_cut_left(&box, CHECK_WIDTH), flags >> i & 1,
                               touch.is_hovered, ORR_TINT_ACCENT);
        orr_cut_left(&box, 2);
        orr_ui_text(widgets->ui, box, ORR_FONT_PLAIN, 0, ORR_TINT_TEXT, choices->values[i].name);
        if (touch.is_dwelt_on)
            orr_widgets_tip(widgets, choices->values[i].name, choices->values[i].doc, NULL);
        if (touch.is_clicked)
            orr_field_ask(view, (OrrValue){.flags = flags ^ 1U << i, .type = ORR_TYPE_FLAGS});
    }
}

/* A box that opens a list. Returns whether it was clicked, and leaves `*rect` for its contents. */
static bool run_opener(const OrrFieldView *view, OrrRect *rect) {
    OrrWidgets *widgets = &view->context->widgets;
    OrrInteraction touch = orr_ui_area(widgets->ui, orr_ui_id(view->id, "opener"), *rect);
    orr_widgets_draw_well(widgets, *rect, touch.is_hovered,
                          orr_ui_is_popup_open(widgets->ui, view->id));
    orr_icon_draw(widgets->ui, orr_cut_right(rect, 22), ORR_ICON_OPEN, ORR_TINT_DIM);
    return touch.is_clicked;
}

static void run_enum(const OrrFieldView *view, OrrRect rect) {
    OrrWidgets *widgets = &view->context->widgets;
    const OrrEnum *choices = view->row->field.choices;
    uint32_t choice = view->row->value.choice;
    float width = rect.width;
    if (run_opener(view, &rect))
        orr_widgets_open_popup(widgets, view->id, orr_popup_below(rect));
    orr_cut_left(&rect, 7);
    if (choice < choices->value_count)
        orr_ui_text(widgets->ui, rect, ORR_FONT_PLAIN, 0, ORR_TINT_BRIGHT,
                    choices->values[choice].name);
    if (!orr_ui_is_popup_open(widgets->ui, view->id))
        return;
    OrrMenuItem *items = orr_alloc(choices->value_count, sizeof *items);
    for (size_t i = 0; i < choices->value_count; i++)
        items[i] = (OrrMenuItem){i == choice ? ORR_ICON_TICK : ORR_ICON_NONE,
                                 choices->values[i].name, .doc = choices->values[i].doc};
    int chosen = orr_widgets_menu(widgets, view->id, width, items, choices->value_count);
    free(items);
    if (chosen >= 0)
        orr_field_ask(view, (OrrValue){.choice = (uint32_t)chosen, .type = ORR_TYPE_ENUM});
}

static const char *text_of(const OrrValue *value) {
    return value->type == ORR_TYPE_STRING ? value->string.text : NULL;
}

static void run_string(const OrrFieldView *view, OrrRect rect) {
    OrrWidgets *widgets = &view->context->widgets;
    const char *text = text_of(&view->row->value) ? view->row->value.string.text : "";
    OrrTextState state = orr_widgets_typing(widgets, view->id, rect);
    if (state == ORR_TEXT_ENTERED)
        orr_field_ask(view, orr_string_value(widgets->typed));
    if (state != ORR_TEXT_IDLE || !orr_widgets_typable(widgets, view->id, rect, text))
        return;
    if (strlen(text) < ORR_LONGEST_TYPED) {
        orr_widgets_start_typing(widgets, view->id, text);
    } else {
        OrrError err;
        orr_error_set(&err, ORR_ERROR_LIMIT, "a text box holds %d bytes; use :set for this text",
                      ORR_LONGEST_TYPED - 1);
        orr_editor_show_error(view->context->editor, &err);
    }
}

static void offer_assets(OrrPicker *picker, const void *user) {
    const OrrFieldView *view = user;
    orr_picker_offer(picker, "none", (OrrPick){.icon = ORR_ICON_REMOVE});
    const OrrField *field = &view->row->field;
    if (!field->asset_kind) {
        orr_picker_offer_category(picker, orr_category_of(field->type));
        return;
    }
    OrrCandidates others = orr_thumbnails_candidates(picker->thumbnails, ORR_CATEGORY_OTHERS);
    for (size_t i = 0; i < others.count; i++)
        if (orr_has_suffix(others.names[i], field->asset_kind->suffixes))
            orr_picker_offer(picker, others.names[i], (OrrPick){.icon = ORR_ICON_FILE});
}

static void run_asset(const OrrFieldView *view, OrrRect rect) {
    OrrPanelContext *context = view->context;
    OrrWidgets *widgets = &context->widgets;
    const OrrField *field = &view->row->field;
    const char *name = text_of(&view->row->value);
    bool is_none = !name || strcmp(name, "none") == 0;
    if (run_opener(view, &rect))
        orr_picker_open(&context->picker, widgets, view->id, orr_popup_below(rect));
    if (!is_none)
        orr_thumbnail_draw(widgets->ui, orr_inset(orr_cut_left(&rect, rect.height), 2, 2),
                           context->editor->thumbnails, orr_category_of(field->type), name);
    orr_cut_left(&rect, is_none ? 7 : 3);
    orr_ui_text(widgets->ui, rect, ORR_FONT_PLAIN, 0, is_none ? ORR_TINT_FAINT : ORR_TINT_BRIGHT,
                is_none ? "none" : orr_path_name(name));
    OrrPickerDesc desc = {view->id, offer_assets, .user = view};
    const OrrPick *pick = orr_picker_run(&context->picker, widgets, &desc);
    if (pick)
        orr_field_ask(view,
                      pick->icon == ORR_ICON_REMOVE ? (OrrValue){0} : orr_string_value(pick->name));
}

static void offer_entities(OrrPicker *picker, const void *user) {
    const OrrEngine *engine = user;
    const OrrWorld *world = engine->simulation->world;
    orr_picker_offer(picker, "none", (OrrPick){.icon = ORR_ICON_REMOVE});
    for (uint32_t at = 0; !picker->is_cut_short && (at = orr_hierarchy_next(world, 0, at, true));) {
        OrrEntity entity = orr_entity_at(world, at);
        orr_picker_offer(picker, orr_entity_label(engine->simulation->world, entity),
                         (OrrPick){.icon = orr_entity_icon(world, entity), .entity = entity});
    }
}

static void run_entity(const OrrFieldView *view, OrrRect rect) {
    OrrPanelContext *context = view->context;
    OrrWidgets *widgets = &context->widgets;
    const char *path = text_of(&view->row->value);
    if (run_opener(view, &rect))
        orr_picker_open(&context->picker, widgets, view->id, orr_popup_below(rect));
    orr_cut_left(&rect, 7);
    orr_ui_text(widgets->ui, rect, ORR_FONT_PLAIN, 0, path ? ORR_TINT_BRIGHT : ORR_TINT_FAINT,
                view->row->label ? view->row->label
                : path           ? path
                                 : "none");
    OrrPickerDesc desc = {view->id, offer_entities, .user = context->engine};
    const OrrPick *pick = orr_picker_run(&context->picker, widgets, &desc);
    if (!pick)
        return;
    OrrText picked = {0};
    if (orr_entity_is_alive(context->engine->simulation->world, pick->entity))
        orr_edits_write_path(context->engine, pick->entity, &picked);
    orr_field_ask(view, pick->icon == ORR_ICON_REMOVE
                            ? (OrrValue){0}
                            : orr_string_value(picked.length ? picked.data : pick->name));
    orr_text_free(&picked);
}

float orr_field_height(const OrrFieldView *view, float width) {
    const OrrField *field = &view->row->field;
    OrrPoint at = {0};
    for (size_t i = 0; field->type == ORR_TYPE_FLAGS && i < field->choices->value_count; i++)
        place_flag(view->context->widgets.ui, (OrrRect){.width = width}, &field->choices->values[i],
                   &at);
    return at.y + ORR_FIELD_ROW;
}

static void run_widget(const OrrFieldView *view, OrrRect rect) {
    static void (*const widgets[])(const OrrFieldView *, OrrRect) = {
        [ORR_TYPE_BOOL] = run_bool,
        [ORR_TYPE_INT] = orr_field_run_numbers,
        [ORR_TYPE_FLOAT] = orr_field_run_numbers,
        [ORR_TYPE_DOUBLE] = orr_field_run_numbers,
        [ORR_TYPE_STRING] = run_string,
        [ORR_TYPE_VEC3] = orr_field_run_numbers,
        [ORR_TYPE_QUAT] = orr_field_run_numbers,
        [ORR_TYPE_COLOR] = orr_field_run_color,
        [ORR_TYPE_ENUM] = run_enum,
        [ORR_TYPE_FLAGS] = run_flags,
        [ORR_TYPE_ENTITY] = run_entity,
    };
    OrrType type = view->row->field.type;
    if (orr_type_is_asset(type))
        run_asset(view, rect);
    else if (type < ORR_COUNT(widgets) && widgets[type])
        widgets[type](view, rect);
    else
        orr_ui_text(view->context->widgets.ui, rect, ORR_FONT_MONO, 0, ORR_TINT_DIM,
                    view->row->definition ? view->row->definition : "");
}

void orr_field_run(const OrrFieldView *view, OrrRect rect) {
    OrrUi *ui = view->context->widgets.ui;
    bool is_read_only = view->row->field.flags & ORR_FIELD_READ_ONLY;
    if (is_read_only) /* This takes the mouse from the widget. */
        orr_ui_area(ui, orr_ui_id(view->id, "cover"), rect);
    run_widget(view, (OrrRect){rect.x, rect.y + 2, rect.width, ORR_FIELD_ROW - 4});
    if (is_read_only)
        orr_ui_fill(ui, rect, 0, ORR_TINT_PANEL & ~0x80U);
}
