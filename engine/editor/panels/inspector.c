#include "editor/panels/inspector.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A section of more rows than the first shows only so many, and any that something has set. */
enum { LONG_SECTION = 12, SHORT_SECTION = 6 };
enum { FOLDED = 1, WHOLE = 2 };
#define HEADER 28.0F

/* One pass down the sheet. */
typedef struct Walk {
    OrrInspectorPanel *inspector;
    OrrDesk *desk;
    OrrKit *kit;
    const OrrSheet *sheet;
    OrrUiId id;
    OrrRect view;
    float top, y; /* Of the contents, and of what comes next. */
} Walk;

static OrrRect next_strip(Walk *walk, float height) {
    walk->y += height;
    return (OrrRect){walk->view.x, walk->y - height, walk->view.width, height};
}

static void run_override(const Walk *walk, const OrrFieldView *view, OrrRect rect) {
    const OrrSheetRow *row = view->row;
    if (row->level == ORR_LEVEL_NONE || row->field.flags & ORR_FIELD_READ_ONLY)
        return;
    OrrTouch touch = orr_ui_area(walk->kit->ui, orr_ui_id(view->id, "override"), rect);
    orr_kit_draw_check(walk->kit, rect, row->is_override, touch.is_hovered, ORR_TINT_AMBER);
    if (touch.is_dwelt_on)
        orr_kit_tip(walk->kit, row->is_override ? "Overridden here" : "Inherited",
                    row->is_override ? "Clear it to go back to what it would inherit."
                                     : "Tick it to keep this value, whatever its source becomes.",
                    NULL);
    if (touch.is_clicked)
        orr_action_ask(&walk->desk->pending,
                       (OrrAction){row->is_override ? ORR_DO_UNSET : ORR_DO_OVERRIDE,
                                   walk->desk->subject, .text = view->section,
                                   .field = row->field.name});
}

static void run_row(Walk *walk, const OrrSheetSection *section, const OrrSheetRow *row) {
    OrrUi *ui = walk->kit->ui;
    OrrFieldView view = {&walk->inspector->fields, walk->desk, section->name, row,
                         orr_ui_id(orr_ui_id(walk->id, section->name), row->field.name)};
    float label_width = roundf(ORR_MIN(walk->view.width * 0.34F, 170));
    float width = walk->view.width - 30 - label_width - 10;
    OrrRect rect = next_strip(walk, orr_field_height(&view, width));
    if (walk->desk->marked_field == orr_field_id(section, row)) {
        orr_ui_fill(ui, rect, 0, ORR_TINT_SELECTED);
        if (walk->desk->wanted_section)
            orr_scroll_show(&walk->inspector->scroll, walk->view.height, rect.y - walk->top,
                            rect.height);
    }
    OrrRect line = {rect.x + 6, rect.y, 24 + label_width, ORR_FIELD_ROW};
    OrrRect box = orr_cut_left(&line, 22);
    orr_cut_left(&line, 2);
    if (orr_ui_is_dwelt_on(ui, rect))
        orr_row_explain(walk->kit, row);
    run_override(walk, &view, box);
    orr_cut_right(&line, 4);
    orr_ui_text(ui, line, ORR_FONT_PLAIN, 0, row->is_override ? ORR_TINT_BRIGHT : ORR_TINT_DIM,
                row->field.name);
    orr_field_run(&view, (OrrRect){rect.x + 30 + label_width, rect.y, width, rect.height});
}

static void run_section_header(Walk *walk, const OrrSheetSection *section, uint64_t *state) {
    OrrKit *kit = walk->kit;
    OrrUiId id = orr_ui_id(walk->id, section->name);
    OrrRect rect = next_strip(walk, HEADER);
    orr_ui_fill(kit->ui, rect, 0, ORR_TINT_RAISED);
    orr_cut_right(&rect, 8);
    OrrButtonDesc remove = {ORR_ICON_REMOVE, .tip = "Remove it"};
    if (section->can_remove && orr_kit_button(kit, orr_ui_id(id, "(remove)"),
                                              orr_inset(orr_cut_right(&rect, 26), 2, 3), &remove))
        orr_desk_ask(walk->desk, ORR_DO_REMOVE_SECTION,
                     section->script ? section->script : section->name);
    OrrTouch touch = orr_ui_area(kit->ui, id, rect);
    *state ^= touch.is_clicked ? FOLDED : 0;
    if (touch.is_dwelt_on)
        orr_kit_tip(kit, section->name, section->doc, section->script);
    orr_cut_left(&rect, 6);
    orr_icon_draw(kit->ui, orr_cut_left(&rect, 22),
                  *state & FOLDED ? ORR_ICON_CLOSED : ORR_ICON_OPEN,
                  touch.is_hovered ? ORR_TINT_BRIGHT : ORR_TINT_DIM);
    orr_cut_left(&rect, 2);
    orr_cut_left(&rect, orr_ui_text(kit->ui, rect, ORR_FONT_BOLD, 0, ORR_TINT_TEXT, section->name));
    if (section->script)
        orr_icon_draw(kit->ui, orr_cut_left(&rect, 30), ORR_ICON_SCRIPT, ORR_TINT_GREEN);
}

static bool is_minor(const OrrSheetSection *section, size_t index) {
    const OrrSheetRow *row = &section->rows[index];
    bool is_set = row->level == ORR_LEVEL_NONE ? row->value.type == ORR_TYPE_STRING
                                               : row->level != ORR_LEVEL_DEFAULT;
    return section->row_count > LONG_SECTION && index >= SHORT_SECTION && !is_set;
}

static void run_more(Walk *walk, const OrrSheetSection *section, size_t count, uint64_t *state) {
    OrrUi *ui = walk->kit->ui;
    char label[32];
    snprintf(label, sizeof label, *state & WHOLE ? "Hide %zu unused" : "Show %zu more", count);
    OrrRect rect = orr_inset(next_strip(walk, 22), 30, 0);
    OrrTouch touch = orr_ui_area(ui, orr_ui_id(orr_ui_id(walk->id, section->name), "(more)"), rect);
    orr_ui_text(ui, rect, ORR_FONT_SMALL, 0, touch.is_hovered ? ORR_TINT_BRIGHT : ORR_TINT_ACCENT,
                label);
    *state ^= touch.is_clicked ? WHOLE : 0;
}

static void take_new_property(const Walk *walk, const OrrSheetSection *section) {
    char *name = walk->kit->typed + strspn(walk->kit->typed, " "), *equals = strchr(name, '=');
    OrrError err;
    if (!equals || equals == name) {
        orr_error_set(&err, ORR_ERROR_VALUE, "expected a name and a JSON value, as in: speed = 2");
        orr_editor_complain(walk->desk->editor, &err);
        return;
    }
    name[strcspn(name, " =")] = '\0';
    orr_action_ask(&walk->desk->pending,
                   (OrrAction){ORR_DO_SET_JSON, walk->desk->subject, .text = section->name,
                               .field = name, .value = orr_string_value(equals + 1)});
}

/* For a script that declares none, and so takes any. */
static void run_new_property(Walk *walk, const OrrSheetSection *section) {
    OrrUi *ui = walk->kit->ui;
    OrrUiId id = orr_ui_id(orr_ui_id(walk->id, section->name), "(new)");
    OrrRect rect = orr_inset(next_strip(walk, 24), 24, 1);
    OrrTextState state = orr_kit_typing(walk->kit, id, rect);
    if (state == ORR_TEXT_ENTERED)
        take_new_property(walk, section);
    if (state != ORR_TEXT_IDLE)
        return;
    OrrTouch touch = orr_ui_area(ui, id, rect);
    orr_ui_text(ui, orr_inset(rect, 6, 0), ORR_FONT_SMALL, 0,
                touch.is_hovered ? ORR_TINT_BRIGHT : ORR_TINT_ACCENT, "Add a property");
    if (touch.is_clicked)
        orr_kit_start_typing(walk->kit, id, "name = 1");
}

static void run_section(Walk *walk, const OrrSheetSection *section) {
    OrrUiId key = orr_ui_id(0, section->name);
    uint64_t *state = orr_map_at(&walk->inspector->section_states, key);
    if (walk->desk->wanted_section == key) {
        *state &= ~(uint64_t)FOLDED;
        if (!walk->desk->marked_field)
            walk->inspector->scroll.offset = walk->y - walk->top;
    }
    run_section_header(walk, section, state);
    if (*state & FOLDED || !(section->row_count || section->takes_any_field)) {
        walk->y += 1;
        return;
    }
    size_t minor_count = 0;
    walk->y += 4;
    for (size_t i = 0; i < section->row_count; i++) {
        bool is_spare = is_minor(section, i) &&
                        walk->desk->marked_field != orr_field_id(section, &section->rows[i]);
        minor_count += is_spare;
        if (*state & WHOLE || !is_spare)
            run_row(walk, section, &section->rows[i]);
    }
    if (minor_count)
        run_more(walk, section, minor_count, state);
    if (section->takes_any_field)
        run_new_property(walk, section);
    walk->y += 6;
}

static bool has_section(const OrrSheet *sheet, const char *name) {
    for (size_t i = 0; i < sheet->section_count; i++)
        if (strcmp(sheet->sections[i].name, name) == 0)
            return true;
    return false;
}

static void offer_sections(OrrPicker *picker, const void *user) {
    const Walk *walk = user;
    const OrrWorld *world = walk->desk->engine->simulation->world;
    for (size_t i = 0; i < world->pool_count; i++) {
        const OrrComponentType *type = world->pools[i].type;
        if (!type->host && !type->is_settings && type->doc && !has_section(walk->sheet, type->name))
            orr_picker_offer(picker, type->name,
                             (OrrPick){.icon = ORR_ICON_COMPONENT, .doc = type->doc});
    }
    orr_picker_offer_shelf(picker, walk->desk->editor->thumbnails, ORR_SHELF_SCRIPTS);
}

static void run_add(Walk *walk) {
    OrrDesk *desk = walk->desk;
    OrrUiId id = orr_ui_id(walk->id, "(add)");
    OrrRect rect = orr_inset(next_strip(walk, 44), 10, 8);
    OrrButtonDesc add = {ORR_ICON_ADD, "Add a component or script", .look = ORR_LOOK_RAISED};
    if (orr_kit_button(walk->kit, orr_ui_id(id, "button"), rect, &add))
        orr_picker_open(&desk->picker, walk->kit, id, orr_popup_below(rect));
    OrrPickerDesc desc = {id, desk->editor->thumbnails, offer_sections, walk,
                          .takes_any_name = true};
    const OrrPick *pick = orr_picker_run(&desk->picker, walk->kit, &desc);
    if (pick)
        orr_desk_ask(desk, ORR_DO_ADD_SECTION, pick->name);
}

static void select_template(OrrDesk *desk, const char *name) {
    size_t count;
    const OrrTemplateOutline *templates = orr_edits_templates(desk->engine, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(templates[i].name, name) == 0) {
            orr_desk_select(desk, (OrrSubject){.template = i + 1});
            desk->wants_reveal = true;
        }
    }
}

/* Returns whether the link to its template was clicked. */
static bool run_title(const Walk *walk, OrrRect rect) {
    OrrUi *ui = walk->kit->ui;
    const OrrSheet *sheet = walk->sheet;
    OrrSubject subject = walk->desk->subject;
    OrrEngine *engine = walk->desk->engine;
    OrrIcon icon = subject.template ? ORR_ICON_TEMPLATE
                                    : orr_entity_icon(engine->simulation->world, subject.entity);
    const char *name = subject.template ? sheet->name : orr_entity_label(engine, subject.entity);
    rect = orr_inset(rect, 10, 9);
    OrrRect badge = orr_cut_left(&rect, rect.height);
    orr_ui_fill(ui, badge, 7, orr_icon_tint(icon) & ~0xDDU);
    orr_icon_draw(ui, badge, icon, orr_icon_tint(icon));
    orr_cut_left(&rect, 10);
    orr_ui_text(ui, orr_cut_top(&rect, 19), ORR_FONT_BOLD, 0, ORR_TINT_BRIGHT,
                name[0] ? name : "part");
    const char *origin = sheet->origin;
    if (!origin[0] && !subject.template && orr_subject_is_root(subject))
        origin = "Settings for the whole scene";
    if (origin[0])
        orr_cut_left(&rect, orr_ui_text(ui, rect, ORR_FONT_SMALL, 0, ORR_TINT_DIM, origin) + 10);
    if (!sheet->template)
        return false;
    rect.width = ORR_MIN(rect.width, orr_ui_text_width(ui, ORR_FONT_SMALL, sheet->template));
    OrrTouch touch = orr_ui_area(ui, orr_ui_id(walk->id, "(template)"), rect);
    orr_ui_text(ui, rect, ORR_FONT_SMALL, 0, touch.is_hovered ? ORR_TINT_BRIGHT : ORR_TINT_VIOLET,
                sheet->template);
    if (touch.is_dwelt_on)
        orr_kit_tip(walk->kit, sheet->template, "Click to edit the template that it comes from.",
                    sheet->origin);
    return touch.is_clicked;
}

static void draw_note(Walk *walk, OrrTint tint, const char *text) {
    OrrPoint corner = {walk->view.x + 12, walk->y + 4};
    walk->y +=
        orr_ui_paragraph(walk->kit->ui, corner, walk->view.width - 24, ORR_FONT_SMALL, tint, text)
            .y +
        12;
}

static void run_sheet(Walk *walk) {
    OrrSubject subject = walk->desk->subject;
    if (!walk->sheet->is_defined)
        draw_note(walk, ORR_TINT_AMBER,
                  walk->sheet->has_scene_file
                      ? "It was made while the scene ran, so edits are not saved."
                      : "This scene has no scene file, so edits are not saved.");
    for (size_t i = 0; i < walk->sheet->section_count; i++)
        run_section(walk, &walk->sheet->sections[i]);
    if (subject.template || !orr_subject_is_root(subject))
        run_add(walk);
}

void orr_inspector_run(OrrInspectorPanel *inspector, OrrDesk *desk, OrrRect rect) {
    OrrSubject subject = desk->subject;
    const OrrTemplateOutline *outline = orr_template_of(desk->engine, subject);
    const char *fault = outline ? outline->fault : NULL;
    OrrUiId id = orr_ui_nth_id(orr_ui_nth_id(subject.template, subject.part), subject.entity.index);
    Walk walk = {inspector, desk, &desk->kit, .id = id};
    if (!orr_subject_equal(subject, inspector->subject))
        inspector->scroll.offset = 0;
    inspector->subject = subject;
    walk.sheet = fault ? NULL : orr_edits_sheet(desk->engine, subject);
    bool wants_template = walk.sheet && run_title(&walk, orr_cut_top(&rect, 54));

    orr_ui_clip(desk->kit.ui, rect);
    orr_kit_scroll(&desk->kit, id, rect, inspector->height, &inspector->scroll);
    walk.view = rect;
    walk.top = walk.y = rect.y - (float)inspector->scroll.offset;
    if (fault)
        draw_note(&walk, ORR_TINT_RED, fault);
    else if (walk.sheet)
        run_sheet(&walk);
    orr_kit_draw_scroll_bar(&desk->kit, &inspector->scroll);
    orr_ui_unclip(desk->kit.ui);
    inspector->height = walk.y - walk.top;
    desk->wanted_section = 0;
    orr_fields_end(&inspector->fields, desk);
    if (wants_template)
        select_template(desk, walk.sheet->template);
}

void orr_inspector_free(OrrInspectorPanel *inspector) {
    orr_fields_free(&inspector->fields);
    orr_map_free(&inspector->section_states);
}
