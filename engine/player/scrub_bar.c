#include "player/scrub_bar.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* In ems of the bar's text. */
#define MARGIN 0.75F
#define HEIGHT 4.3F
#define BUTTON 2.7F
#define CALLING_HEIGHT 1.5F

typedef const float Color[4];
static Color backing = {0.07F, 0.08F, 0.11F, 0.9F}, raised = {0.2F, 0.22F, 0.28F, 1},
             bright = {0.96F, 0.97F, 1, 1}, dim = {0.6F, 0.64F, 0.72F, 1},
             played = {0.33F, 0.62F, 1, 1}, ahead = {0.36F, 0.4F, 0.5F, 1},
             amber = {1, 0.76F, 0.3F, 1}, red = {1, 0.33F, 0.3F, 1};

/* In pixels. */
typedef struct Layout {
    OrrOverlay *overlay;
    float em;
    float left, right, top;
    float button_left, button_top;
    float track_left, track_right, track_y; /* Its middle. */
} Layout;

static Layout lay_out(const OrrEngine *engine) {
    float width = (float)engine->width, em = roundf(ORR_CLAMP(width / 40, 8, 13 * engine->scale));
    Layout layout = {.em = em, .left = roundf(MARGIN * em)};
    layout.right = width - layout.left;
    layout.top = roundf((float)engine->height - layout.left - HEIGHT * em);
    layout.button_left = layout.left + (HEIGHT - BUTTON) / 2 * em;
    layout.button_top = layout.top + (HEIGHT - BUTTON) / 2 * em;
    layout.track_left = roundf(layout.button_left + (BUTTON + 1.1F) * em);
    layout.track_right = ORR_MAX(roundf(layout.right - 1.3F * em), layout.track_left + 1);
    layout.track_y = roundf(layout.top + 3 * em);
    return layout;
}

OrrScrubBarPart orr_scrub_bar_part_at(const OrrEngine *engine, const float point[2]) {
    Layout layout = lay_out(engine);
    if (point[1] < layout.top)
        return ORR_BAR_NOTHING;
    if (point[0] < layout.button_left + (BUTTON + 0.3F) * layout.em)
        return ORR_BAR_BUTTON;
    return point[1] > layout.track_y - 1.2F * layout.em ? ORR_BAR_TRACK : ORR_BAR_PANEL;
}

bool orr_scrub_bar_is_called_by(const OrrEngine *engine, const float point[2]) {
    return point[1] >= (float)engine->height - CALLING_HEIGHT * lay_out(engine).em;
}

int64_t orr_scrub_bar_frame_at(const OrrEngine *engine, OrrFrameRange recorded, float x) {
    Layout layout = lay_out(engine);
    double along = (x - layout.track_left) / (layout.track_right - layout.track_left);
    return recorded.first +
           llround(ORR_CLAMP(along, 0, 1) * (double)(recorded.last - recorded.first));
}

static float place_of(const Layout *layout, OrrFrameRange recorded, int64_t frame) {
    int64_t length = recorded.last - recorded.first;
    float along = length ? (float)(frame - recorded.first) / (float)length : 0;
    return layout->track_left + along * (layout->track_right - layout->track_left);
}

static void add_item(const Layout *layout, OrrOverlayItem item, const char *text, Color color) {
    OrrError ignored;
    memcpy(item.color, color, sizeof item.color);
    orr_overlay_add(layout->overlay, item, text, text ? strlen(text) : 0, &ignored);
}

/* A shape with round ends, by its middle and its size in ems. */
static void add_pill(const Layout *layout, float x, float y, float width, float height,
                     Color color) {
    width *= layout->em;
    height *= layout->em;
    OrrOverlayItem item = {ORR_OVERLAY_PANEL,
                           x - width / 2,
                           y - height / 2,
                           width,
                           height,
                           .size = ORR_MIN(width, height) / 2};
    add_item(layout, item, NULL, color);
}

static float text_width(const Layout *layout, const char *text) {
    return (float)strlen(text) * ORR_OVERLAY_MONO_WIDTH * layout->em;
}

/* Writes at `*x` in the upper row and moves on, unless that would pass `end`. */
static void add_words(const Layout *layout, float *x, float end, const char *text, Color color) {
    OrrOverlayItem item = {ORR_OVERLAY_TEXT, roundf(*x), roundf(layout->top + 0.7F * layout->em),
                           .size = layout->em, .is_fixed_width = true};
    *x += text_width(layout, text);
    if (*x <= end + 1)
        add_item(layout, item, text, color);
}

static void add_button(const Layout *layout, bool is_paused) {
    float em = layout->em, x = layout->button_left + BUTTON / 2 * em,
          y = layout->button_top + BUTTON / 2 * em;
    add_pill(layout, x, y, BUTTON, BUTTON, raised);
    if (is_paused) {
        OrrOverlayItem play = {ORR_OVERLAY_TEXT, x - 0.42F * em, y - 0.97F * em, .size = 1.5F * em};
        add_item(layout, play, "\u25B6", bright);
    } else {
        add_pill(layout, x - 0.27F * em, y, 0.3F, 1.1F, bright);
        add_pill(layout, x + 0.27F * em, y, 0.3F, 1.1F, bright);
    }
}

static void add_stretch(const Layout *layout, OrrFrameRange recorded, OrrFrameRange stretch,
                        Color color) {
    float from = place_of(layout, recorded, stretch.first);
    float to = place_of(layout, recorded, stretch.last);
    if (stretch.first <= stretch.last)
        add_pill(layout, (from + to) / 2, layout->track_y, (to - from) / layout->em + 0.46F, 0.46F,
                 color);
}

static void add_track(const Layout *layout, const OrrTimelineSummary *summary) {
    OrrFrameRange recorded = summary->recorded;
    float length = layout->track_right - layout->track_left;
    add_pill(layout, layout->track_left + length / 2, layout->track_y, length / layout->em, 0.16F,
             raised);
    for (size_t i = 0; i < summary->reachable_count; i++) {
        OrrFrameRange stretch = summary->reachable[i];
        add_stretch(layout, recorded, stretch, ahead);
        stretch.last = ORR_MIN(stretch.last, summary->present);
        add_stretch(layout, recorded, stretch, played);
    }
    float head = place_of(layout, recorded, summary->present);
    add_pill(layout, head, layout->track_y, 1.05F, 1.05F, bright);
    for (size_t i = 0; i < summary->error_count; i++)
        add_pill(layout, place_of(layout, recorded, ORR_MAX(summary->errors[i], recorded.first)),
                 layout->track_y, 0.24F, 1.5F, red);
}

/* As many of the keys as there is room for, ending at `end`. */
static void add_keys(const Layout *layout, float x, float end, const OrrTimelineSummary *summary,
                     bool is_paused) {
    const char *keys[][2] = {
        {"F5 ", is_paused ? "play   " : "pause   "},
        {"F9 ", summary->present < summary->recorded.last ? "take over   " : NULL},
        {"F6 F7 ", "step   "},
        {"F8 ", summary->error_count ? "before error   " : NULL},
        {"Shift+F6 F7 ", "scrub   "},
    };
    size_t count = 0;
    float start = end;
    for (; count < ORR_COUNT(keys); count++) {
        const char *const *key = keys[count];
        float width = key[1] ? text_width(layout, key[0]) + text_width(layout, key[1]) : 0;
        if (start - width < x)
            break;
        start -= width;
    }
    for (size_t i = 0; i < count; i++) {
        if (keys[i][1]) {
            add_words(layout, &start, end, keys[i][0], played);
            add_words(layout, &start, end, keys[i][1], dim);
        }
    }
}

static void add_labels(const Layout *layout, const OrrTimelineSummary *summary, double time,
                       bool is_paused) {
    char frame[32], seconds[32], range[48];
    bool is_past = summary->present < summary->recorded.last;
    snprintf(frame, sizeof frame, "Frame %lld  ", (long long)summary->present);
    snprintf(seconds, sizeof seconds, "%.2f s  ", time);
    snprintf(range, sizeof range, " %lld to %lld", (long long)summary->recorded.first,
             (long long)summary->recorded.last);
    float x = layout->track_left - 0.2F * layout->em, end = layout->track_right + 0.2F * layout->em;
    float range_x = end - text_width(layout, range), room = range_x;
    add_words(layout, &range_x, end, range, dim);
    add_words(layout, &x, room, frame, bright);
    add_words(layout, &x, room, seconds, dim);
    if (is_past)
        add_words(layout, &x, room, is_paused ? "rewound  " : "replaying  ", amber);
    add_keys(layout, x, room, summary, is_paused);
}

void orr_scrub_bar_build(OrrEngine *engine, const OrrTimelineSummary *summary, bool is_paused) {
    Layout layout = lay_out(engine);
    layout.overlay = &engine->notices;
    OrrOverlayItem panel = {ORR_OVERLAY_PANEL,
                            layout.left,
                            layout.top,
                            .width = layout.right - layout.left,
                            .height = HEIGHT * layout.em,
                            .size = 0.9F * layout.em};
    add_item(&layout, panel, NULL, backing);
    add_button(&layout, is_paused);
    add_track(&layout, summary);
    add_labels(&layout, summary, orr_scripts_clock(engine->simulation->scripts)->time, is_paused);
}
