#include "editor/panels/tree.h"
#include "editor/panels/fields.h"
#include "scene/components/editor_hints.h"
#include "world/names.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define ROW 22.0F
#define INDENT 14.0F
#define LEAST_LABEL 150.0F /* What deep rows keep for themselves. */
#define CREEP_SPEED 500.0F /* Units a second, while something is dragged past an end. */

/* The rows that are in view, in one pass. */
typedef struct View {
    OrrTree *tree;
    OrrPanelContext *context;
    OrrWidgets *widgets;
    OrrUiId id;
    OrrRect rect;
    size_t first, end;
    uint32_t least_depth; /* Drawn with no indent, like the top level. */
    float indent;
    OrrInteraction touch;
    size_t hovered;                     /* SIZE_MAX: none. */
    const OrrInspectorModel *inspected; /* The last that a row needed, and whose it is. */
    OrrSubject inspected_of;
} View;

/* Where the parts of a row are. */
typedef struct RowParts {
    OrrRect whole, arrow, icon, label, components;
} RowParts;

/* However deep the rows in view are, their indents fit. */
static void fit_indents(View *view) {
    uint32_t least = UINT32_MAX, most = 0;
    for (size_t i = view->first; i < view->end; i++) {
        uint32_t depth = view->tree->rows.rows.items[i].depth;
        least = depth ? ORR_MIN(least, depth - 1) : least;
        most = ORR_MAX(most, depth);
    }
    float room = ORR_MAX(view->rect.width - LEAST_LABEL, INDENT);
    view->least_depth = (float)most * INDENT > room ? least : 0;
    view->indent = ORR_MIN(INDENT, room / (float)ORR_MAX(most - view->least_depth, 1));
}

static RowParts lay_out_row(const View *view, size_t index) {
    const OrrTreeRow *row = &view->tree->rows.rows.items[index];
    float top = (float)((double)index * ROW - view->tree->scroll.offset);
    RowParts parts = {.whole = {view->rect.x + 4, view->rect.y + top, view->rect.width - 12, ROW}};
    parts.label = parts.whole;
    orr_cut_left(&parts.label,
                 roundf((float)(row->depth ? row->depth - view->least_depth : 0) * view->indent));
    parts.arrow = orr_cut_left(&parts.label, 16);
    parts.icon = orr_cut_left(&parts.label, 18);
    orr_cut_left(&parts.label, 5);
    parts.components = (OrrRect){parts.whole.x + parts.whole.width - 24, parts.whole.y, 24, ROW};
    return parts;
}

typedef struct Caption {
    OrrIcon icon;
    const char *label;
    bool is_nameless;
    const char *fault;
} Caption;

static Caption caption_of(OrrEngine *engine, OrrSubject subject) {
    const OrrSimulation *simulation = engine->simulation;
    if (!subject.template)
        return (Caption){orr_entity_icon(simulation->world, subject.entity),
                         orr_entity_label(engine->simulation->world, subject.entity),
                         .is_nameless = !orr_subject_is_root(subject) &&
                                        !orr_entity_name(simulation->world, subject.entity)[0]};
    const OrrTemplateOutline *outline = orr_template_of(engine, subject);
    if (!subject.part)
        return (Caption){outline->fault ? ORR_ICON_WARNING : ORR_ICON_TEMPLATE, outline->name,
                         .fault = outline->fault};
    const char *name = outline->parts[subject.part].name;
    return (Caption){ORR_ICON_ENTITY, name[0] ? name : "part", .is_nameless = !name[0]};
}

/* False unless the row's name is being typed. */
static bool run_rename(View *view, const RowParts *parts, const Caption *caption) {
    OrrUiId id = orr_ui_id(view->id, "rename");
    OrrRect box = parts->label;
    box.x -= 6;
    box.width += 6;
    const char *name = caption->is_nameless ? "" : caption->label;
    if (view->tree->wants_rename)
        orr_widgets_start_typing(view->widgets, id, name);
    view->tree->wants_rename = false;
    OrrTextState state = orr_widgets_typing(view->widgets, id, box);
    if (state == ORR_TEXT_ENTERED && strcmp(view->widgets->typed, name) != 0)
        orr_panel_ask(view->context, ORR_DO_RENAME, view->widgets->typed);
    return state != ORR_TEXT_IDLE;
}

static const char *cut_ending(char out[ORR_MAX_NAME], const char *name, const char *ending) {
    snprintf(out, ORR_MAX_NAME, "%s", name);
    if (orr_ends_with(out, ending))
        out[strlen(out) - strlen(ending)] = '\0';
    return out;
}

static void draw_heading(const View *view, OrrRect rect) {
    OrrUi *ui = view->widgets->ui;
    rect = orr_inset(rect, 6, 0);
    rect.y += 2;
    orr_cut_left(&rect, orr_ui_text(ui, rect, ORR_FONT_SMALL, 0, ORR_TINT_DIM, "TEMPLATES") + 8);
    orr_ui_fill(ui, (OrrRect){rect.x, rect.y + ROW / 2, rect.width, 1}, 0, ORR_TINT_RAISED);
}

static void draw_toggles(const View *view, size_t index, RowParts *parts) {
    const OrrTreeRows *rows = &view->tree->rows;
    const OrrTreeRow *row = &rows->rows.items[index];
    OrrUi *ui = view->widgets->ui;
    bool is_open = orr_tree_is_unfolded(rows, row->subject, ORR_FOLD_CHILDREN);
    if (row->has_children)
        orr_icon_draw(ui, parts->arrow, is_open ? ORR_ICON_OPEN : ORR_ICON_CLOSED, ORR_TINT_DIM);
    is_open = orr_tree_is_unfolded(rows, row->subject, ORR_FOLD_SECTIONS);
    if (!is_open && index != view->hovered &&
        !orr_subject_equal(row->subject, view->context->subject))
        return;
    orr_cut_right(&parts->label, parts->components.width);
    orr_icon_draw(ui, parts->components, ORR_ICON_COMPONENT,
                  is_open ? ORR_TINT_ACCENT : ORR_TINT_DIM);
    if (view->touch.is_dwelt_on && orr_ui_has_mouse(ui, parts->components))
        orr_widgets_tip(view->widgets, NULL,
                        is_open ? "Hide its components" : "List its components and properties",
                        NULL);
}

/* What a row of a section or a field stands for. Both are NULL if that has gone. */
typedef struct Detail {
    const OrrInspectorSection *section;
    const OrrInspectorRow *row; /* NULL for the section itself. */
} Detail;

static Detail detail_of(View *view, const OrrTreeRow *row) {
    if (!view->inspected || !orr_subject_equal(view->inspected_of, row->subject))
        view->inspected =
            orr_edits_inspected(view->context->engine, view->inspected_of = row->subject);
    if (!view->inspected || row->section >= view->inspected->section_count)
        return (Detail){0};
    const OrrInspectorSection *section = &view->inspected->sections[row->section];
    if (row->kind == ORR_ROW_SECTION)
        return (Detail){.section = section};
    return row->field < section->row_count ? (Detail){section, &section->rows[row->field]}
                                           : (Detail){0};
}

static void draw_field(const View *view, const RowParts *parts, const OrrInspectorRow *row) {
    OrrUi *ui = view->widgets->ui;
    OrrRect rect = parts->whole;
    OrrText value = {0};
    orr_row_write_value(row, &value);
    orr_cut_left(&rect, parts->icon.x - rect.x);
    orr_cut_right(&rect, 6);
    orr_cut_left(&rect, 8 + orr_ui_text(ui, rect, ORR_FONT_SMALL, 0,
                                        row->is_override ? ORR_TINT_AMBER : ORR_TINT_DIM,
                                        row->field.name));
    if (rect.width > 0)
        orr_ui_text(ui, rect, ORR_FONT_SMALL, 1, ORR_TINT_TEXT, orr_text_string(&value));
    orr_text_free(&value);
}

static void draw_detail(View *view, size_t index, const RowParts *parts) {
    const OrrTreeRows *rows = &view->tree->rows;
    const OrrTreeRow *row = &rows->rows.items[index];
    OrrUi *ui = view->widgets->ui;
    Detail detail = detail_of(view, row);
    const OrrInspectorSection *section = detail.section;
    if (!section)
        return;
    bool is_marked = detail.row && orr_subject_equal(row->subject, view->context->subject) &&
                     view->context->marked_field == orr_field_id(section, detail.row);
    if (is_marked || index == view->hovered)
        orr_ui_fill(ui, parts->whole, ORR_RADIUS, ORR_TINT_HOVER);
    if (detail.row) {
        if (index == view->hovered && view->touch.is_dwelt_on)
            orr_row_explain(view->widgets, detail.row);
        draw_field(view, parts, detail.row);
        return;
    }
    bool is_open = orr_tree_is_section_open(rows, row->subject, section->name);
    if (row->has_children)
        orr_icon_draw(ui, parts->arrow, is_open ? ORR_ICON_OPEN : ORR_ICON_CLOSED, ORR_TINT_DIM);
    OrrIcon icon = section->script ? ORR_ICON_SCRIPT : ORR_ICON_COMPONENT;
    orr_icon_draw(ui, parts->icon, icon, orr_icon_tint(icon));
    orr_ui_text(ui, parts->label, ORR_FONT_PLAIN, 0, ORR_TINT_DIM, section->name);
}

static void draw_row(View *view, size_t index) {
    const OrrTreeRow *row = &view->tree->rows.rows.items[index];
    OrrUi *ui = view->widgets->ui;
    RowParts parts = lay_out_row(view, index);
    if (row->kind == ORR_ROW_HEADING)
        draw_heading(view, parts.whole);
    else if (row->kind != ORR_ROW_SUBJECT)
        draw_detail(view, index, &parts);
    if (row->kind != ORR_ROW_SUBJECT || !orr_subject_exists(view->context->engine, row->subject))
        return;
    bool is_selected = orr_subject_equal(row->subject, view->context->subject);
    Caption caption = caption_of(view->context->engine, row->subject);
    bool is_among =
        is_selected || (view->context->editor->others.count &&
                        orr_editor_is_selected(view->context->editor, row->subject.entity));
    if (is_among || index == view->hovered)
        orr_ui_fill(ui, parts.whole, ORR_RADIUS, is_among ? ORR_TINT_SELECTED : ORR_TINT_HOVER);
    if (index == view->hovered && view->touch.is_dwelt_on)
        orr_widgets_tip(view->widgets, NULL, caption.fault, NULL);
    orr_icon_draw(ui, parts.icon, caption.icon,
                  row->subject.part ? ORR_TINT_VIOLET : orr_icon_tint(caption.icon));
    if (is_selected && run_rename(view, &parts, &caption))
        return;
    draw_toggles(view, index, &parts);
    char stem[ORR_MAX_NAME];
    if (row->subject.template && !row->subject.part)
        caption.label = cut_ending(stem, caption.label, ".template.json");
    OrrUiColor ink = is_selected ? ORR_TINT_BRIGHT : ORR_TINT_TEXT;
    orr_ui_text(ui, parts.label, ORR_FONT_PLAIN, 0, caption.is_nameless ? ORR_TINT_DIM : ink,
                caption.label);
}

static void toggle(OrrTreeRows *rows, OrrSubject subject, OrrFold fold) {
    orr_tree_unfold(rows, subject, fold, !orr_tree_is_unfolded(rows, subject, fold));
}

/* The row under the mouse, if it stands for something. */
static const OrrTreeRow *hovered_row(const View *view) {
    if (view->hovered == SIZE_MAX)
        return NULL;
    const OrrTreeRow *row = &view->tree->rows.rows.items[view->hovered];
    return row->kind != ORR_ROW_HEADING && orr_subject_exists(view->context->engine, row->subject)
               ? row
               : NULL;
}

/* The arrow opens a section. Anywhere else, the inspector shows it or its field. */
static void press_detail(View *view, const OrrTreeRow *row, bool is_on_arrow) {
    Detail detail = detail_of(view, row);
    if (!detail.section)
        return;
    if (!detail.row && (is_on_arrow || view->touch.is_double_clicked))
        orr_tree_toggle_section(&view->tree->rows, row->subject, detail.section->name);
    if (!detail.row && is_on_arrow)
        return;
    orr_panel_select(view->context, row->subject);
    view->context->wanted_section = orr_ui_id(0, detail.section->name);
    view->context->marked_field = detail.row ? orr_field_id(detail.section, detail.row) : 0;
}

/* By the hovered row, and with `is_range` by all between that and the subject's. */
static void extend_selection(const View *view, bool is_range) {
    const OrrTreeRows *rows = &view->tree->rows;
    OrrEditor *editor = view->context->editor;
    size_t from = orr_tree_find(rows, view->context->subject), to = view->hovered;
    is_range &= from < rows->rows.count;
    for (size_t at = is_range ? from : to;; at += at < to ? 1 : SIZE_MAX) {
        const OrrTreeRow *row = &rows->rows.items[at];
        if (row->kind == ORR_ROW_SUBJECT && row->subject.entity.index &&
            !(is_range && orr_editor_is_selected(editor, row->subject.entity)))
            orr_editor_toggle(editor, row->subject.entity);
        if (at == to)
            break;
    }
    orr_panel_select_first(view->context, (OrrSubject){.entity = editor->selected});
}

static void press(View *view) {
    const OrrTreeRow *row = hovered_row(view);
    OrrTree *tree = view->tree;
    tree->is_carrying = false;
    if (!row) {
        orr_panel_select(view->context, (OrrSubject){0});
        return;
    }
    RowParts parts = lay_out_row(view, view->hovered);
    OrrPoint mouse = orr_ui_mouse(view->widgets->ui);
    const OrrUiInput *input = orr_ui_input(view->widgets->ui);
    const OrrEditor *editor = view->context->editor;
    bool is_left = view->touch.is_pressed;
    if (row->kind != ORR_ROW_SUBJECT) {
        press_detail(view, row, is_left && mouse.x < parts.icon.x);
    } else if (is_left && row->has_children && mouse.x < parts.icon.x) {
        toggle(&tree->rows, row->subject, ORR_FOLD_CHILDREN);
    } else if (is_left && mouse.x >= parts.components.x) {
        toggle(&tree->rows, row->subject, ORR_FOLD_SECTIONS);
    } else if (is_left && row->subject.entity.index && (input->ctrl || input->shift)) {
        extend_selection(view, input->shift);
    } else {
        if (!editor->others.count || !orr_editor_is_selected(editor, row->subject.entity))
            orr_panel_select(view->context, row->subject);
        tree->is_carrying = is_left && !orr_subject_is_root(row->subject);
    }
}

static void creep(const View *view) {
    OrrUi *ui = view->widgets->ui;
    float y = orr_ui_mouse(ui).y - view->rect.y;
    view->tree->scroll.offset +=
        (float)((y > view->rect.height) - (y < 0)) * CREEP_SPEED * orr_ui_input(ui)->dt;
}

/* Dropping on the scene's row, or below all rows, moves it to the top level. */
static void carry(View *view) {
    OrrPanelContext *context = view->context;
    OrrUi *ui = view->widgets->ui;
    const OrrTreeRow *row = hovered_row(view);
    OrrSubject parent = row ? row->subject : (OrrSubject){.template = context->subject.template};
    creep(view);
    if (orr_widgets_take_key(view->widgets, ORR_KEY_ESCAPE, false) ||
        orr_subject_is_root(context->subject))
        view->tree->is_carrying = false;
    if (!view->tree->is_carrying || !orr_ui_has_mouse(ui, view->rect) ||
        orr_subject_equal(parent, context->subject) ||
        orr_subject_equal(parent, orr_subject_parent(context->engine, context->subject)))
        return;
    orr_ui_frame(ui, row ? lay_out_row(view, view->hovered).whole : orr_inset(view->rect, 2, 1),
                 ORR_RADIUS, ORR_TINT_ACCENT);
    orr_widgets_tip(view->widgets, caption_of(context->engine, context->subject).label, NULL,
                    orr_subject_is_root(parent) ? "to the top level" : "into this");
    if (view->touch.is_released)
        orr_action_ask(&context->pending,
                       (OrrAction){ORR_DO_REPARENT, context->subject, .parent = parent});
}

static void run_menu(View *view) {
    enum { CREATE, DUPLICATE, RENAME, TEMPLATE, DELETE };
    OrrPanelContext *context = view->context;
    bool is_root = orr_subject_is_root(context->subject);
    const OrrMenuItem items[] = {
        [CREATE] = {ORR_ICON_ADD, .label = "Create inside\u2026"},
        [DUPLICATE] = {ORR_ICON_COPY, "Duplicate", "Ctrl+D", .is_disabled = is_root},
        [RENAME] = {ORR_ICON_RENAME, "Rename", "Enter", .is_disabled = is_root},
        [TEMPLATE] = {ORR_ICON_TEMPLATE, "Make a template\u2026", "Ctrl+T", .is_disabled = is_root},
        [DELETE] = {ORR_ICON_DELETE, "Delete", "Delete", .is_disabled = is_root},
    };
    OrrUiId menu = orr_ui_id(view->id, "menu"), create = orr_ui_id(view->id, "create");
    if (view->touch.is_right_clicked)
        orr_widgets_open_popup(view->widgets, menu, orr_ui_mouse(view->widgets->ui));
    int chosen = orr_widgets_menu(view->widgets, menu, 0, items, ORR_COUNT(items));
    if (chosen == CREATE)
        orr_picker_open(&context->picker, view->widgets, create, view->widgets->popup_corner);
    if (chosen == DUPLICATE || chosen == DELETE)
        orr_panel_ask(context, chosen == DELETE ? ORR_DO_DELETE : ORR_DO_DUPLICATE, NULL);
    view->tree->wants_rename |= chosen == RENAME;
    context->wants_template |= chosen == TEMPLATE;
    orr_panel_run_create(context, create, ORR_DO_CREATE_INSIDE);
}

static void select_next(OrrTree *tree, OrrPanelContext *context, bool is_down) {
    size_t count = tree->rows.rows.count, at = orr_tree_find(&tree->rows, context->subject);
    if (at == count)
        at = is_down ? SIZE_MAX : count; /* Unsigned steps wrap, at both ends. */
    while ((at += is_down ? 1 : SIZE_MAX) < count) {
        const OrrTreeRow *row = &tree->rows.rows.items[at];
        if (row->kind == ORR_ROW_SUBJECT && orr_subject_exists(context->engine, row->subject)) {
            orr_panel_select(context, row->subject);
            context->wants_reveal = true;
            return;
        }
    }
}

static void run_keys(OrrTree *tree, OrrPanelContext *context) {
    OrrWidgets *widgets = &context->widgets;
    OrrSubject subject = context->subject;
    bool is_root = orr_subject_is_root(subject);
    if (orr_widgets_take_key(widgets, ORR_KEY_DOWN, false))
        select_next(tree, context, true);
    if (orr_widgets_take_key(widgets, ORR_KEY_UP, false))
        select_next(tree, context, false);
    if (orr_widgets_take_key(widgets, ORR_KEY_RIGHT, false))
        orr_tree_unfold(&tree->rows, subject, ORR_FOLD_CHILDREN, true);
    if (orr_widgets_take_key(widgets, ORR_KEY_LEFT, false)) {
        if (!is_root && !orr_tree_is_unfolded(&tree->rows, subject, ORR_FOLD_CHILDREN))
            orr_panel_select(context, orr_subject_parent(context->engine, subject));
        orr_tree_unfold(&tree->rows, subject, ORR_FOLD_CHILDREN, false);
        context->wants_reveal = true;
    }
    if (!is_root && orr_widgets_take_key(widgets, ORR_KEY_ENTER, false))
        tree->wants_rename = context->wants_reveal = true;
}

static void run_search(OrrTree *tree, OrrPanelContext *context, OrrUiId id, OrrRect rect) {
    OrrWidgets *widgets = &context->widgets;
    bool had_query = tree->query[0], wants_keys = orr_widgets_take_key(widgets, ORR_KEY_F, true);
    OrrButtonDesc clear = {ORR_ICON_REMOVE, .tip = "Clear the search"};
    if (had_query &&
        orr_widgets_button(widgets, orr_ui_id(id, "clear"), orr_cut_right(&rect, 26), &clear))
        tree->query[0] = '\0';
    if (orr_widgets_entry(widgets, id, rect, ORR_ICON_SEARCH, "Search", ORR_FONT_PLAIN,
                          wants_keys ? ORR_FOCUS_SELECT_ALL : ORR_FOCUS_LEAVE,
                          tree->query) == ORR_TEXT_ENTERED) {
        orr_tree_rows_update(&tree->rows, context->engine, tree->query);
        if (orr_tree_find(&tree->rows, context->subject) == tree->rows.rows.count)
            select_next(tree, context, true);
        tree->has_keys = true;
    }
    context->wants_reveal |= had_query && !tree->query[0];
}

static void draw_count(const OrrTree *tree, const OrrPanelContext *context, OrrRect rect) {
    char text[64];
    size_t count = context->engine->simulation->world->state->entity_count;
    if (tree->query[0])
        snprintf(text, sizeof text, "%zu found", tree->rows.match_count);
    else
        snprintf(text, sizeof text, "%zu %s", count, count == 1 ? "entity" : "entities");
    orr_ui_text(context->widgets.ui, orr_inset(rect, 12, 0), ORR_FONT_SMALL, 0, ORR_TINT_FAINT,
                text);
}

static void update_rows(OrrTree *tree, OrrPanelContext *context, float view_height) {
    if (context->wants_reveal)
        orr_tree_unfold_above(&tree->rows, context->engine, context->subject);
    orr_tree_rows_update(&tree->rows, context->engine, tree->query);
    size_t row = context->wants_reveal ? orr_tree_find(&tree->rows, context->subject) : SIZE_MAX;
    if (row < tree->rows.rows.count)
        orr_scroll_show(&tree->scroll, view_height, (double)row * ROW, ROW);
    context->wants_reveal = false;
}

static void run_rows(View *view) {
    OrrTree *tree = view->tree;
    OrrUi *ui = view->widgets->ui;
    size_t count = tree->rows.rows.count;
    /* The spare row is a place to drop things, and to click for the scene. */
    orr_widgets_scroll(view->widgets, view->id, view->rect, (double)(count + 1) * ROW,
                       &tree->scroll);
    view->first = (size_t)(tree->scroll.offset / ROW);
    view->end = ORR_MIN(count, view->first + (size_t)(view->rect.height / ROW) + 2);
    fit_indents(view);
    if (orr_ui_has_mouse(ui, view->rect)) {
        double along = ORR_MAX(orr_ui_mouse(ui).y - view->rect.y, 0) + tree->scroll.offset;
        view->hovered = (size_t)(along / ROW) < view->end ? (size_t)(along / ROW) : SIZE_MAX;
    }
    /* While a name is typed, its box has the first claim on the mouse. */
    bool is_renaming = view->widgets->typing == orr_ui_id(view->id, "rename");
    if (!is_renaming)
        view->touch = orr_ui_area(ui, view->id, view->rect);
    for (size_t i = view->first; i < view->end; i++)
        draw_row(view, i);
    if (is_renaming)
        view->touch = orr_ui_area(ui, view->id, view->rect);
    if (view->touch.is_pressed || view->touch.is_right_clicked)
        press(view);
    if (view->touch.is_clicked && !view->touch.is_dragged && tree->is_carrying &&
        hovered_row(view) && view->context->editor->others.count)
        orr_panel_select(view->context, hovered_row(view)->subject); /* Of several, that alone. */
    tree->wants_rename = view->touch.is_double_clicked && tree->is_carrying;
    if (view->touch.is_dragged && tree->is_carrying)
        carry(view);
}

void orr_tree_run(OrrTree *tree, OrrPanelContext *context, OrrRect rect) {
    OrrWidgets *widgets = &context->widgets;
    OrrUiId id = orr_ui_id(0, "tree");
    if (orr_ui_input(widgets->ui)->buttons && !orr_ui_has_popup(widgets->ui))
        tree->has_keys = orr_ui_has_mouse(widgets->ui, rect);
    run_search(tree, context, orr_ui_id(id, "search"), orr_inset(orr_cut_top(&rect, 42), 8, 8));
    if (tree->has_keys && !widgets->is_busy)
        run_keys(tree, context);
    OrrRect footer = orr_cut_bottom(&rect, 24);
    update_rows(tree, context, rect.height);
    draw_count(tree, context, footer);
    View view = {tree, context, widgets, id, rect, .hovered = SIZE_MAX};
    orr_ui_clip(widgets->ui, rect);
    run_rows(&view);
    orr_ui_unclip(widgets->ui);
    run_menu(&view);
}
