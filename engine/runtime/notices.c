#include "runtime/notices.h"
#include "core/text.h"
#include "platform/clock.h"
#include "runtime/help_overlay.h"

#include <stdio.h>
#include <string.h>

enum { MAX_ROWS = 14 };

#define TOAST_SECONDS 2.5
#define WARNING_SECONDS 8.0

/* Lays cards out down the top left of the picture. */
typedef struct Column {
    OrrOverlay *overlay;
    float x, y, width, size;
    const struct Style *style;
} Column;

typedef struct Row {
    const char *text;
    size_t length;
    bool is_detail; /* It follows the message's first line. */
} Row;

/* Cuts a message into rows of at most `columns` characters, at spaces where it can. */
static size_t wrap(const char *at, size_t columns, Row rows[MAX_ROWS], size_t *widest) {
    const char *end = at + strlen(at);
    size_t count = 0;
    for (bool is_detail = false; at < end && count < MAX_ROWS;) {
        at += *at == '\t';
        const char *start = at, *after_space = NULL;
        size_t width = 0;
        for (; at < end && *at != '\n' && width < columns; width++)
            if (orr_utf8_next(&at, end) == ' ')
                after_space = at;
        if (at < end && *at != '\n' && after_space)
            at = after_space;
        rows[count++] = (Row){start, (size_t)(at - start), is_detail};
        *widest = ORR_MAX(*widest, width);
        is_detail |= *at == '\n';
        at += *at == '\n';
    }
    return count;
}

typedef struct Style {
    float panel[3], stripe[3], title[3];
} Style;

static const Style error_style = {{0.13F, 0.05F, 0.06F}, {1, 0.33F, 0.3F}, {1, 0.5F, 0.46F}};
static const Style warning_style = {{0.12F, 0.09F, 0.04F}, {1, 0.76F, 0.3F}, {1, 0.8F, 0.42F}};
static const Style news_style = {{0.06F, 0.08F, 0.1F}, {0.36F, 0.82F, 0.55F}, {0.9F, 0.96F, 0.92F}};

/* `advice` may be NULL. */
static void add_card(Column *column, const char *title, const char *message, const char *advice) {
    const Style *style = column->style;
    float size = column->size, pad = size, line = size * 1.4F,
          advance = size * ORR_OVERLAY_MONO_WIDTH;
    size_t columns = (size_t)ORR_CLAMP((column->width - 2 * pad) / advance, 8, 110);
    Row titles[MAX_ROWS], rows[MAX_ROWS];
    size_t widest = 0, title_count = wrap(title, columns, titles, &widest);
    size_t count = wrap(message, columns, rows, &widest);
    float x = column->x, y = column->y, gaps = advice ? 1.5F : count ? 0.2F : -0.1F;
    float height = ((float)(title_count + count) + gaps) * line + 1.6F * pad;
    OrrError ignored;
    const OrrOverlayItem panels[] = {
        {ORR_OVERLAY_PANEL, x, y, (float)widest * advance + 2.2F * pad, height, size / 2,
         .color = {style->panel[0], style->panel[1], style->panel[2], 0.92F}},
        {ORR_OVERLAY_PANEL, x + size / 3, y + size / 2, size / 5, height - size, size / 10,
         .color = {style->stripe[0], style->stripe[1], style->stripe[2], 1}},
    };
    for (size_t i = 0; i < ORR_COUNT(panels); i++)
        orr_overlay_add(column->overlay, panels[i], NULL, 0, &ignored);
    OrrOverlayItem text = {ORR_OVERLAY_TEXT,
                           x + 1.2F * pad,
                           y + 0.9F * pad,
                           .size = size,
                           .color = {style->title[0], style->title[1], style->title[2], 1},
                           .is_fixed_width = style != &error_style};
    for (size_t i = 0; i < title_count; i++) {
        text.y += i ? line : 0;
        orr_overlay_add(column->overlay, text, titles[i].text, titles[i].length, &ignored);
    }
    text.is_fixed_width = true;
    text.y += 0.2F * line;
    for (size_t i = 0; i < count; i++) {
        text.y += line;
        text.color[0] = text.color[1] = text.color[2] = rows[i].is_detail ? 0.68F : 1;
        orr_overlay_add(column->overlay, text, rows[i].text, rows[i].length, &ignored);
    }
    if (advice) {
        text = (OrrOverlayItem){ORR_OVERLAY_TEXT, text.x, text.y + 1.3F * line, .size = size,
                                .color = {1, 0.76F, 0.3F, 1}};
        orr_overlay_add(column->overlay, text, advice, ORR_MIN(strlen(advice), columns), &ignored);
    }
    column->y += height + size / 2;
}

void orr_notices_show_toast(OrrEngine *engine, const char *line, const char *warnings) {
    engine->toast.shown_at = 0;
    snprintf(engine->toast.line, sizeof engine->toast.line, "%s", line);
    snprintf(engine->toast.warnings, sizeof engine->toast.warnings, "%s", warnings);
}

static void add_toast(Column *column, OrrToast *toast) {
    double now = orr_clock_now();
    toast->shown_at = toast->shown_at > 0 ? toast->shown_at : now;
    if (!toast->line[0] ||
        now > toast->shown_at + (toast->warnings[0] ? WARNING_SECONDS : TOAST_SECONDS))
        return;
    column->style = toast->warnings[0] ? &warning_style : &news_style;
    add_card(column, toast->line, toast->warnings, NULL);
}

void orr_notices_build(OrrEngine *engine) {
    float size = ORR_CLAMP((float)engine->width / 45, 9, 14 * engine->scale);
    Column column = {&engine->notices, size, size, (float)engine->width - 2 * size, size,
                     &error_style};
    orr_overlay_clear(&engine->notices);
    if (engine->refusal.code)
        add_card(&column,
                 engine->is_started ? "Not applied: the scene runs on as it was"
                                    : "The scene could not start: waiting for a good save",
                 engine->refusal.message, NULL);
    if (engine->shader_fault.code)
        add_card(&column, "Shader not applied: the old one is in use", engine->shader_fault.message,
                 NULL);
    const OrrError *fault =
        engine->renderer ? &orr_render_view_stats(engine->view)->shader_fault : NULL;
    if (fault && fault->code)
        add_card(&column, "Shader not applied: waiting for a good save", fault->message, NULL);
    const OrrProblems *problems = orr_scripts_problems(engine->simulation->scripts);
    bool can_rewind = engine->has_timeline_keys && problems->first_frame > 0;
    for (size_t i = 0; i < ORR_MIN(problems->count, ORR_SHOWN_PROBLEMS); i++) {
        char title[96] = "Script error: paused until the next save";
        if (engine->is_exported)
            *strchr(title, ':') = '\0';
        else if (problems->shown[i].times > 1)
            snprintf(title, sizeof title, "Script error, %zu times: paused until the next save",
                     problems->shown[i].times);
        add_card(&column, title, problems->shown[i].text,
                 i == 0 && can_rewind ? "F8 goes to the frame before this error" : NULL);
    }
    if (engine->is_live && !engine->refusal.code)
        add_toast(&column, &engine->toast);
    if (engine->help)
        orr_help_overlay_build(engine->help, engine);
}
