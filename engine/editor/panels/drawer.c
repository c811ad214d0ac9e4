#include "editor/panels/drawer.h"
#include "editor/context/log_buffer.h"

#include <stdio.h>
#include <string.h>

#define LINE 18.0F
#define GUTTER 12.0F

/* Where the row that starts at `at` ends: between words, if it has more than one. */
static const char *end_of_row(const char *at, const char *end, size_t columns) {
    const char *gap = NULL;
    for (size_t i = 0; i < columns && at < end; i++)
        gap = orr_utf8_next(&at, end) == ' ' ? at : gap;
    if (at < end && *at == ' ')
        return at + 1;
    return at < end && gap ? gap : at;
}

static size_t rows_of(OrrLogLine *line, size_t columns) {
    const char *at = orr_text_string(&line->text), *end = at + line->text.length;
    if (line->columns != columns)
        for (line->rows = 1; (at = end_of_row(at, end, columns)) < end;)
            line->rows++;
    line->columns = columns;
    return line->rows;
}

/* A long line goes on in the rows below `rect`. */
static void draw_line(OrrDrawer *drawer, OrrUi *ui, OrrRect rect, const OrrLogLine *line,
                      size_t columns) {
    static const OrrUiColor tints[] = {[ORR_LOG_PRINT] = ORR_TINT_TEXT,
                                       [ORR_LOG_INFO] = ORR_TINT_DIM,
                                       [ORR_LOG_WARNING] = ORR_TINT_AMBER,
                                       [ORR_LOG_ERROR] = ORR_TINT_RED};
    const char *at = orr_text_string(&line->text), *end = at + line->text.length;
    OrrRect gutter = orr_cut_left(&rect, GUTTER);
    if (line->is_typed)
        orr_icon_draw(ui, gutter, ORR_ICON_CLOSED, ORR_TINT_ACCENT);
    while (at < end) {
        const char *start = at;
        at = end_of_row(at, end, columns);
        orr_text_clear(&drawer->scratch);
        orr_text_add(&drawer->scratch, start, (size_t)(at - start));
        orr_ui_text(ui, rect, ORR_FONT_MONO, 0,
                    line->is_typed ? ORR_TINT_ACCENT : tints[line->kind], drawer->scratch.data);
        rect.y += LINE;
    }
}

static void run_log(OrrDrawer *drawer, OrrPanelContext *context, OrrRect view) {
    OrrUi *ui = context->widgets.ui;
    OrrLogBuffer *log_buffer = &context->editor->log_buffer;
    float pitch = orr_ui_text_width(ui, ORR_FONT_MONO, "01234567890123456789") / 20;
    size_t columns = (size_t)ORR_MAX((view.width - GUTTER - 12) / pitch, 8);
    size_t count = orr_log_buffer_count(log_buffer), rows = 0;
    for (size_t i = 0; i < count; i++)
        rows += rows_of(orr_log_buffer_line(log_buffer, i), columns);
    double height = (double)rows * LINE, end = ORR_MAX(height - view.height, 0);
    if (!drawer->has_left_end)
        drawer->scroll.offset = end;
    orr_ui_clip(ui, view);
    orr_widgets_scroll(&context->widgets, orr_ui_id(0, "log"), view, height, &drawer->scroll);
    drawer->has_left_end = drawer->scroll.offset < end - 1;
    float y = view.y - (float)drawer->scroll.offset;
    for (size_t i = 0; i < count && y < view.y + view.height; i++) {
        OrrLogLine *line = orr_log_buffer_line(log_buffer, i);
        float next = y + (float)rows_of(line, columns) * LINE;
        if (next > view.y)
            draw_line(drawer, ui, (OrrRect){view.x, y, view.width, LINE}, line, columns);
        y = next;
    }
    orr_ui_unclip(ui);
}

static void enter_line(OrrDrawer *drawer, OrrPanelContext *context) {
    size_t count = drawer->history.count;
    drawer->focus = ORR_FOCUS_AT_END;
    drawer->recalled = 0;
    drawer->has_left_end = false;
    if (!drawer->line[0])
        return;
    if (!count || strcmp(drawer->history.items[count - 1], drawer->line) != 0)
        ORR_PUSH(drawer->history, orr_strdup(drawer->line));
    orr_log_buffer_add_typed(&context->editor->log_buffer, drawer->line);
    orr_panel_ask(context, ORR_DO_LINE, drawer->line);
    drawer->line[0] = '\0';
}

static void recall(OrrDrawer *drawer, OrrWidgets *widgets) {
    size_t count = drawer->history.count;
    if (drawer->recalled < count && orr_widgets_take_key(widgets, ORR_KEY_UP, false))
        drawer->recalled++;
    else if (drawer->recalled && orr_widgets_take_key(widgets, ORR_KEY_DOWN, false))
        drawer->recalled--;
    else
        return;
    snprintf(drawer->line, sizeof drawer->line, "%s",
             drawer->recalled ? drawer->history.items[count - drawer->recalled] : "");
    drawer->focus = ORR_FOCUS_AT_END;
}

static void run_console(OrrDrawer *drawer, OrrPanelContext *context, OrrRect rect) {
    OrrTextState state = orr_widgets_entry(&context->widgets, orr_ui_id(0, "console"), rect,
                                           ORR_ICON_CLOSED, "Lua, or a command such as :step 10",
                                           ORR_FONT_MONO, drawer->focus, drawer->line);
    drawer->focus = ORR_FOCUS_LEAVE;
    if (state == ORR_TEXT_ENTERED)
        enter_line(drawer, context);
    else if (state == ORR_TEXT_TYPING)
        recall(drawer, &context->widgets);
}

static void draw_badge(OrrUi *ui, OrrRect *strip, size_t count) {
    char text[32];
    snprintf(text, sizeof text, "%zu", count);
    float width = orr_ui_text_width(ui, ORR_FONT_SMALL, text) + 10;
    OrrRect badge = orr_inset(orr_cut_right(strip, width + 8), 4, 7);
    orr_ui_fill(ui, badge, 8, ORR_TINT_RED);
    orr_ui_text(ui, badge, ORR_FONT_SMALL, 0.5F, ORR_TINT_SEAM, text);
}

static void run_tabs(OrrDrawer *drawer, OrrPanelContext *context, OrrRect strip) {
    static const char *const names[ORR_TAB_COUNT] = {"Log", "Frame times"};
    OrrUi *ui = context->widgets.ui;
    OrrLogBuffer *log_buffer = &context->editor->log_buffer;
    OrrUiId id = orr_ui_id(0, "tabs");
    orr_ui_fill(ui, (OrrRect){strip.x, strip.y + strip.height - 1, strip.width, 1}, 0,
                ORR_TINT_RAISED);
    strip = orr_inset(strip, 4, 0);
    for (OrrTab tab = 0; tab < ORR_TAB_COUNT; tab++) {
        OrrRect rect = orr_cut_left(&strip, orr_ui_text_width(ui, ORR_FONT_PLAIN, names[tab]) + 24);
        OrrInteraction touch = orr_ui_area(ui, orr_ui_nth_id(id, tab), rect);
        drawer->tab = touch.is_pressed ? tab : drawer->tab;
        orr_ui_text(ui, rect, ORR_FONT_PLAIN, 0.5F,
                    drawer->tab == tab || touch.is_hovered ? ORR_TINT_BRIGHT : ORR_TINT_DIM,
                    names[tab]);
        if (drawer->tab == tab)
            orr_ui_fill(ui, orr_inset(orr_cut_bottom(&rect, 2), 6, 0), 0, ORR_TINT_ACCENT);
    }
    OrrButtonDesc clear = {ORR_ICON_DELETE, .tip = "Clear the log",
                           .is_disabled = !log_buffer->added};
    if (orr_widgets_button(&context->widgets, id, orr_inset(orr_cut_right(&strip, 28), 0, 3),
                           &clear))
        log_buffer->added = log_buffer->error_count = 0;
    if (log_buffer->error_count)
        draw_badge(ui, &strip, log_buffer->error_count);
}

void orr_drawer_run(OrrDrawer *drawer, OrrPanelContext *context, OrrRect rect) {
    run_tabs(drawer, context, orr_cut_top(&rect, 30));
    if (drawer->tab == ORR_TAB_FRAME_TIMES) {
        orr_profiler_run(&drawer->profile, context->editor, rect);
        return;
    }
    run_console(drawer, context, orr_inset(orr_cut_bottom(&rect, 38), 8, 6));
    orr_cut_top(&rect, 3);
    run_log(drawer, context, orr_inset(rect, 4, 0));
}

void orr_drawer_free(OrrDrawer *drawer, const OrrSimulation *simulation) {
    orr_profiler_free(&drawer->profile, simulation);
    orr_strings_free(&drawer->history);
    orr_text_free(&drawer->scratch);
}
