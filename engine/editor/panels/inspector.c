#include "editor/panels/inspector.h"
#include "editor/context/text_editor.h"
#include "scene/components/editor_hints.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A section of more rows than the first shows only so many, and any that something has set. */
enum { LONG_SECTION = 12, SHORT_SECTION = 6 };
enum { FOLDED = 1, WHOLE = 2 };
#define HEADER 28.0F

/* One pass down the inspector model. */
typedef struct Walk {
    OrrInspectorPanel *inspector;
    OrrPanelContext *context;
    OrrWidgets *widgets;
    const OrrInspectorModel *inspected;
    OrrUiId id;
    OrrRect view;
    float top, y; /* Of the contents, and of what comes next. */
} Walk;

static OrrRect next_strip(Walk *walk, float height) {
    walk->y += height;
    return (OrrRect){walk->view.x, walk->y - height, walk->view.width, height};
}

static void run_override(const Walk *walk, const OrrFieldView *view, OrrRect rect) {
    const OrrInspectorRow *row = view->row;
    if (row->tier == ORR_TIER_NONE || row->field.flags & ORR_FIELD_READ_ONLY)
        return;
    OrrInteraction touch = orr_ui_area(walk->widgets->ui, orr_ui_id(view->id, "override"), rect);
    orr_widgets_draw_check(walk->widgets, rect, row->is_override, touch.is_hovered, ORR_TINT_AMBER);
    if (touch.is_dwelt_on)
        orr_widgets_tip(walk->widgets, row->is_override ? "Overridden here" : "Inherited",
                        row->is_override
                            ? "Clear it to go back to what it would inherit."
                            : "Tick it to keep this value, whatever its source becomes.",
                        NULL);
    if (touch.is_clicked)
        orr_action_ask(&walk->context->pending,
                       (OrrAction){row->is_override ? ORR_DO_UNSET : ORR_DO_OVERRIDE,
                                   walk->context->subject, .text = view->section,
                                   .field = row->field.name});
}

static void run_row(Walk *walk, const OrrInspectorSection *section, const OrrInspectorRow *row) {
    OrrUi *ui = walk->widgets->ui;
    OrrFieldView view = {&walk->inspector->fields, walk->context, section->name, row,
                         orr_ui_id(orr_ui_id(walk->id, section->name), row->field.name)};
    float label_width = roundf(ORR_MIN(walk->view.width * 0.34F, 170));
    float width = walk->view.width - 30 - label_width - 10;
    OrrRect rect = next_strip(walk, orr_field_height(&view, width));
    if (walk->context->marked_field == orr_field_id(section, row)) {
        orr_ui_fill(ui, rect, 0, ORR_TINT_SELECTED);
        if (walk->context->wanted_section)
            orr_scroll_show(&walk->inspector->scroll, walk->view.height, rect.y - walk->top,
                            rect.height);
    }
    OrrRect line = {rect.x + 6, rect.y, 24 + label_width, ORR_FIELD_ROW};
    OrrRect box = orr_cut_left(&line, 22);
    orr_cut_left(&line, 2);
    if (orr_ui_is_hovered_long(ui, rect))
        orr_row_explain(walk->widgets, row);
    run_override(walk, &view, box);
    orr_cut_right(&line, 4);
    orr_ui_text(ui, line, ORR_FONT_PLAIN, 0, row->is_override ? ORR_TINT_BRIGHT : ORR_TINT_DIM,
                row->field.name);
    orr_field_run(&view, (OrrRect){rect.x + 30 + label_width, rect.y, width, rect.height});
}

static void run_section_header(Walk *walk, const OrrInspectorSection *section, uint64_t *state) {
    OrrWidgets *widgets = walk->widgets;
    OrrUiId id = orr_ui_id(walk->id, section->name);
    OrrRect rect = next_strip(walk, HEADER);
    orr_ui_fill(widgets->ui, rect, 0, ORR_TINT_RAISED);
    orr_cut_right(&rect, 8);
    OrrButtonDesc remove = {ORR_ICON_REMOVE, .tip = "Remove it"};
    if (section->can_remove &&
        orr_widgets_button(widgets, orr_ui_id(id, "(remove)"),
                           orr_inset(orr_cut_right(&rect, 26), 2, 3), &remove))
        orr_panel_ask(walk->context, ORR_DO_REMOVE_SECTION,
                      section->script ? section->script : section->name);
    OrrInteraction touch = orr_ui_area(widgets->ui, id, rect);
    *state ^= touch.is_clicked ? FOLDED : 0;
    if (touch.is_dwelt_on)
        orr_widgets_tip(widgets, section->name, section->doc, section->script);
    orr_cut_left(&rect, 6);
    orr_icon_draw(widgets->ui, orr_cut_left(&rect, 22),
                  *state & FOLDED ? ORR_ICON_CLOSED : ORR_ICON_OPEN,
                  touch.is_hovered ? ORR_TINT_BRIGHT : ORR_TINT_DIM);
    orr_cut_left(&rect, 2);
    orr_cut_left(&rect,
                 orr_ui_text(widgets->ui, rect, ORR_FONT_BOLD, 0, ORR_TINT_TEXT, section->name));
    if (section->script)
        orr_icon_draw(widgets->ui, orr_cut_left(&rect, 30), ORR_ICON_SCRIPT, ORR_TINT_GREEN);
}

static bool is_minor(const OrrInspectorSection *section, size_t index) {
    const OrrInspectorRow *row = &section->rows[index];
    bool is_set = row->tier == ORR_TIER_NONE ? row->value.type == ORR_TYPE_STRING
                                             : row->tier != ORR_TIER_DEFAULT;
    return section->row_count > LONG_SECTION && index >= SHORT_SECTION && !is_set;
}

static void run_more(Walk *walk, const OrrInspectorSection *section, size_t count,
                     uint64_t *state) {
    OrrUi *ui = walk->widgets->ui;
    char label[32];
    snprintf(label, sizeof label, *state & WHOLE ? "Hide %zu unused" : "Show %zu more", count);
    OrrRect rect = orr_inset(next_strip(walk, 22), 30, 0);
    OrrInteraction touch =
        orr_ui_area(ui, orr_ui_id(orr_ui_id(walk->id, section->name), "(more)"), rect);
    orr_ui_text(ui, rect, ORR_FONT_SMALL, 0, touch.is_hovered ? ORR_TINT_BRIGHT : ORR_TINT_ACCENT,
                label);
    *state ^= touch.is_clicked ? WHOLE : 0;
}

static void take_new_property(const Walk *walk, const OrrInspectorSection *section) {
    char *name = walk->widgets->typed + strspn(walk->widgets->typed, " "),
         *equals = strchr(name, '=');
    OrrError err;
    if (!equals || equals == name) {
        orr_error_set(&err, ORR_ERROR_VALUE, "expected a name and a JSON value, as in: speed = 2");
        orr_editor_show_error(walk->context->editor, &err);
        return;
    }
    name[strcspn(name, " =")] = '\0';
    orr_action_ask(&walk->context->pending,
                   (OrrAction){ORR_DO_SET_JSON, walk->context->subject, .text = section->name,
                               .field = name, .value = orr_string_value(equals + 1)});
}

/* For a script that declares none, and so takes any. */
static void run_new_property(Walk *walk, const OrrInspectorSection *section) {
    OrrUi *ui = walk->widgets->ui;
    OrrUiId id = orr_ui_id(orr_ui_id(walk->id, section->name), "(new)");
    OrrRect rect = orr_inset(next_strip(walk, 24), 24, 1);
    OrrTextState state = orr_widgets_typing(walk->widgets, id, rect);
    if (state == ORR_TEXT_ENTERED)
        take_new_property(walk, section);
    if (state != ORR_TEXT_IDLE)
        return;
    OrrInteraction touch = orr_ui_area(ui, id, rect);
    orr_ui_text(ui, orr_inset(rect, 6, 0), ORR_FONT_SMALL, 0,
                touch.is_hovered ? ORR_TINT_BRIGHT : ORR_TINT_ACCENT, "Add a property");
    if (touch.is_clicked)
        orr_widgets_start_typing(walk->widgets, id, "name = 1");
}

static void run_section(Walk *walk, const OrrInspectorSection *section) {
    OrrUiId key = orr_ui_id(0, section->name);
    uint64_t *state = orr_map_at(&walk->inspector->section_states, key);
    if (walk->context->wanted_section == key) {
        *state &= ~(uint64_t)FOLDED;
        if (!walk->context->marked_field)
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
                        walk->context->marked_field != orr_field_id(section, &section->rows[i]);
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

static void offer_sections(OrrPicker *picker, const void *user) {
    const Walk *walk = user;
    const OrrWorld *world = walk->context->engine->simulation->world;
    for (size_t i = 0; i < world->pool_count; i++) {
        const OrrComponentType *type = world->pools[i].type;
        if (!type->primary && !type->is_settings && type->doc &&
            !orr_inspected_section(walk->inspected, type->name))
            orr_picker_offer(picker, type->name,
                             (OrrPick){.icon = ORR_ICON_COMPONENT, .doc = type->doc});
    }
    orr_picker_offer_category(picker, ORR_CATEGORY_SCRIPTS);
}

static void run_add(Walk *walk) {
    OrrPanelContext *context = walk->context;
    OrrUiId id = orr_ui_id(walk->id, "(add)");
    OrrRect rect = orr_inset(next_strip(walk, 44), 10, 8);
    OrrButtonDesc add = {ORR_ICON_ADD, "Add a component or script", .look = ORR_LOOK_RAISED};
    if (orr_widgets_button(walk->widgets, orr_ui_id(id, "button"), rect, &add))
        orr_picker_open(&context->picker, walk->widgets, id, orr_popup_below(rect));
    OrrPickerDesc desc = {id, offer_sections, .user = walk};
    const OrrPick *pick = orr_picker_run(&context->picker, walk->widgets, &desc);
    if (pick)
        orr_panel_ask(context, ORR_DO_ADD_SECTION, pick->name);
}

static void select_template(OrrPanelContext *context, const char *name) {
    size_t count;
    const OrrTemplateOutline *templates = orr_edits_templates(context->engine, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(templates[i].name, name) == 0) {
            orr_panel_select(context, (OrrSubject){.template = i + 1});
            context->wants_reveal = true;
        }
    }
}

/* It takes its room from the left of the strip. */
static void run_link(const Walk *walk, const OrrSourceLink *link, const char *meaning,
                     OrrRect *strip) {
    OrrUi *ui = walk->widgets->ui;
    OrrRect rect = orr_cut_left(
        strip, ORR_MIN(strip->width, orr_ui_text_width(ui, ORR_FONT_SMALL, link->label) + 10));
    OrrInteraction touch = orr_ui_area(ui, orr_ui_id(walk->id, link->label), rect);
    OrrError err;
    orr_ui_text(ui, rect, ORR_FONT_SMALL, 0, touch.is_hovered ? ORR_TINT_BRIGHT : ORR_TINT_ACCENT,
                link->label);
    if (touch.is_dwelt_on)
        orr_widgets_tip(walk->widgets, link->label, meaning,
                        "Click to open it in your text editor.");
    if (touch.is_clicked && !orr_text_editor_open(link->path, link->line, &err))
        orr_editor_show_error(walk->context->editor, &err);
}

/* Returns whether the link to its template was clicked. */
static bool run_title(const Walk *walk, OrrRect rect) {
    OrrUi *ui = walk->widgets->ui;
    const OrrInspectorModel *inspected = walk->inspected;
    OrrSubject subject = walk->context->subject;
    OrrEngine *engine = walk->context->engine;
    OrrIcon icon = subject.template ? ORR_ICON_TEMPLATE
                                    : orr_entity_icon(engine->simulation->world, subject.entity);
    const char *name = subject.template
                           ? inspected->name
                           : orr_entity_label(engine->simulation->world, subject.entity);
    rect = orr_inset(rect, 10, 9);
    OrrRect badge = orr_cut_left(&rect, rect.height);
    orr_ui_fill(ui, badge, 7, orr_icon_tint(icon) & ~0xDDU);
    orr_icon_draw(ui, badge, icon, orr_icon_tint(icon));
    orr_cut_left(&rect, 10);
    orr_ui_text(ui, orr_cut_top(&rect, 19), ORR_FONT_BOLD, 0, ORR_TINT_BRIGHT,
                name[0] ? name : "part");
    if (orr_subject_is_settings(subject))
        orr_ui_text(ui, rect, ORR_FONT_SMALL, 0, ORR_TINT_DIM, "Settings for the whole scene");
    for (size_t i = 0; i < ORR_COUNT(inspected->links) && inspected->links[i].label; i++)
        run_link(walk, &inspected->links[i],
                 i ? "The call that led to that line." : "The line that made it.", &rect);
    if (!inspected->template)
        return false;
    rect.width = ORR_MIN(rect.width, orr_ui_text_width(ui, ORR_FONT_SMALL, inspected->template));
    OrrInteraction touch = orr_ui_area(ui, orr_ui_id(walk->id, "(template)"), rect);
    orr_ui_text(ui, rect, ORR_FONT_SMALL, 0, touch.is_hovered ? ORR_TINT_BRIGHT : ORR_TINT_VIOLET,
                inspected->template);
    if (touch.is_dwelt_on)
        orr_widgets_tip(walk->widgets, inspected->template,
                        "Click to edit the template that it comes from.", inspected->origin);
    return touch.is_clicked;
}

static void draw_note(Walk *walk, OrrUiColor tint, const char *text) {
    OrrPoint corner = {walk->view.x + 12, walk->y + 4};
    walk->y += orr_ui_paragraph(walk->widgets->ui, corner, walk->view.width - 24, ORR_FONT_SMALL,
                                tint, text)
                   .y +
               12;
}

static void run_inspected(Walk *walk) {
    char several[96];
    snprintf(several, sizeof several, "%zu are selected. An edit goes to each that has the field.",
             walk->context->editor->others.count + 1);
    if (walk->context->editor->others.count)
        draw_note(walk, ORR_TINT_ACCENT, several);
    if (!walk->inspected->is_defined && walk->inspected->is_level)
        draw_note(walk, ORR_TINT_AMBER,
                  "Its settings and contents are saved in its file. Its own transform is not.");
    else if (!walk->inspected->is_defined)
        draw_note(walk, ORR_TINT_AMBER,
                  walk->inspected->has_scene_file
                      ? "It was made while the scene ran, so only Write to script can keep an edit."
                      : "This scene has no scene file, so edits are not saved.");
    for (size_t i = 0; i < walk->inspected->section_count; i++)
        run_section(walk, &walk->inspected->sections[i]);
    if (!orr_subject_is_settings(walk->context->subject))
        run_add(walk);
}

void orr_inspector_run(OrrInspectorPanel *inspector, OrrPanelContext *context, OrrRect rect) {
    OrrSubject subject = context->subject;
    const OrrTemplateOutline *outline = orr_template_of(context->engine, subject);
    const char *fault = outline ? outline->fault : NULL;
    OrrUiId id = orr_ui_nth_id(orr_ui_nth_id(subject.template, subject.part), subject.entity.index);
    Walk walk = {inspector, context, &context->widgets, .id = id};
    if (!orr_subject_equal(subject, inspector->subject))
        inspector->scroll.offset = 0;
    inspector->subject = subject;
    walk.inspected = fault ? NULL : orr_edits_inspected(context->engine, subject);
    bool wants_template = walk.inspected && run_title(&walk, orr_cut_top(&rect, 54));

    orr_ui_clip(context->widgets.ui, rect);
    orr_widgets_scroll(&context->widgets, id, rect, inspector->height, &inspector->scroll);
    walk.view = rect;
    walk.top = walk.y = rect.y - (float)inspector->scroll.offset;
    if (fault)
        draw_note(&walk, ORR_TINT_RED, fault);
    else if (walk.inspected)
        run_inspected(&walk);
    orr_widgets_draw_scroll_bar(&context->widgets, &inspector->scroll);
    orr_ui_unclip(context->widgets.ui);
    inspector->height = walk.y - walk.top;
    context->wanted_section = 0;
    orr_fields_end(&inspector->fields, context);
    if (wants_template)
        select_template(context, walk.inspected->template);
}

void orr_inspector_free(OrrInspectorPanel *inspector) {
    orr_fields_free(&inspector->fields);
    orr_map_free(&inspector->section_states);
}
