#include "runtime/help_overlay.h"
#include "core/text.h"
#include "platform/clock.h"
#include "script/tweaks.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define REMARK_SECONDS 5.0
#define COPY_COMMAND "orrery new my-scene --from %s"
/* In ems. */
#define KEYS_WIDTH 34.0F
#define MARGIN 1.6F
#define ROW 1.65F
#define KEY_COLUMN 11.5F

static const float backing[4] = {0.07F, 0.08F, 0.11F, 0.93F}, bright[4] = {0.96F, 0.97F, 1, 1},
                   dim[4] = {0.6F, 0.64F, 0.72F, 1}, amber[4] = {1, 0.76F, 0.3F, 1};

typedef struct Row {
    const char *keys, *meaning;
    bool applies;
} Row;

void orr_help_overlay_show_toast(OrrHelpOverlay *help, const char *words) {
    snprintf(help->remark, sizeof help->remark, "%s", words);
    help->remark_end = 0;
}

void orr_help_overlay_advise_copy(OrrHelpOverlay *help) {
    char words[sizeof help->remark];
    if (!help->demo)
        return;
    snprintf(words, sizeof words, "Saving changes the demo itself. For a copy: " COPY_COMMAND,
             help->demo);
    orr_help_overlay_show_toast(help, words);
}

void orr_help_overlay_update(OrrHelpOverlay *help, const OrrInput *input) {
    if (orr_keys_have(input->pressed, ORR_KEY_F2)) {
        help->shows_keys = !help->shows_keys;
        help->remark[0] = '\0';
    }
    help->shows_keys &= !orr_keys_have(input->pressed, ORR_KEY_ESCAPE);
    if (help->remark_end == 0)
        help->remark_end = orr_clock_now() + REMARK_SECONDS;
    else if (orr_clock_now() > help->remark_end)
        help->remark[0] = '\0';
}

bool orr_help_overlay_is_shown(const OrrHelpOverlay *help) {
    return help->shows_keys || help->remark[0];
}

static void add(OrrEngine *engine, OrrOverlayItem item, const char *text, const float color[4]) {
    item.x = roundf(item.x);
    item.y = roundf(item.y);
    memcpy(item.color, color, sizeof item.color);
    orr_overlay_add(&engine->notices, item, text, text ? strlen(text) : 0, &(OrrError){0});
}

static size_t count_characters(const char *text) {
    size_t count = 0;
    for (const char *end = text + strlen(text); text < end; count++)
        orr_utf8_next(&text, end);
    return count;
}

static void add_remark(OrrEngine *engine, const char *words) {
    float ems = (float)count_characters(words) * ORR_OVERLAY_MONO_WIDTH + 2;
    float em = ORR_MIN(13 * engine->scale, (float)engine->width / (ems + 2));
    bool is_corner_taken = orr_scripts_have_tweaks(engine->simulation->scripts);
    float x = is_corner_taken ? em : (float)engine->width - (ems + 1) * em;
    add(engine, (OrrOverlayItem){ORR_OVERLAY_PANEL, x, em, ems * em, 2.4F * em, .size = 1.2F * em},
        NULL, backing);
    add(engine,
        (OrrOverlayItem){ORR_OVERLAY_TEXT, x + em, 1.6F * em, .size = em, .is_fixed_width = true},
        words, bright);
}

/* Where the scene's file is, cut to its end if it is long. */
static void add_path(OrrEngine *engine, OrrOverlayItem item, float width) {
    const char *path = engine->simulation->scene_path.text, *end = path + strlen(path);
    size_t room = (size_t)(width / (item.size * ORR_OVERLAY_MONO_WIDTH));
    size_t count = count_characters(path);
    OrrText text = {0};
    orr_text_put(&text, count > room ? "\u2026" : "");
    for (size_t excess = count > room ? count - room + 1 : 0; excess > 0; excess--)
        orr_utf8_next(&path, end);
    orr_text_put(&text, path);
    item.is_fixed_width = true;
    add(engine, item, text.data, dim);
    orr_text_free(&text);
}

static void add_rate(const OrrHelpOverlay *help, OrrEngine *engine, OrrOverlayItem pen) {
    char rate[32] = "Paused", line[96];
    if (help->frame_rate > 0)
        snprintf(rate, sizeof rate, "%.0f frames a second", help->frame_rate);
    snprintf(line, sizeof line, "%s, at %.0f%% scale", rate, help->scale * 100);
    pen.x += KEY_COLUMN * pen.size;
    pen.y += 0.35F * pen.size;
    add(engine, pen, line, dim);
}

static void add_keys(const OrrHelpOverlay *help, OrrEngine *engine) {
    bool orbits = orr_entity_is_none(orr_view_camera(engine->simulation->world));
    bool rewinds = engine->has_timeline_keys;
    const Row rows[] = {
        {"Arrows", "Choose a demo", help->is_gallery},
        {"Enter, click", "Open it", help->is_gallery},
        {"Drag", "Orbit", orbits},
        {"Right drag", "Pan", orbits},
        {"Wheel", "Zoom", orbits},
        {"F1", "Open or close the editor", help->has_editor},
        {"F2", "Show or hide these keys", true},
        {"F3", "Go to the gallery of demos", help->leads_to_gallery},
        {"F4", "Replay from the start, as edited", rewinds && !engine->network},
        {"F5", "Pause or play", rewinds},
        {"F6, F7", "Step back, step forward", rewinds},
        {"Shift+F6, F7", "Scrub back, scrub forward", rewinds},
        {"F8", "Go to the frame before an error", rewinds},
        {"F9", "Take over from a rewound frame", rewinds},
        {"F12", "Save a screenshot", true},
        {"Drop a file", "Open a script or a model", help->takes_drops},
    };
    float height = 2 * MARGIN + 2 * ROW + (engine->watch ? 2.2F * ROW : 0) - 0.5F;
    height += engine->watch && help->demo ? 1.1F * ROW : 0;
    for (size_t i = 0; i < ORR_COUNT(rows); i++)
        height += rows[i].applies ? ROW : 0;
    float em = ORR_MIN(15 * engine->scale, ORR_MIN((float)engine->width / (KEYS_WIDTH + 2),
                                                   (float)engine->height / (height + 2)));
    float left = ((float)engine->width - KEYS_WIDTH * em) / 2;
    float top = ((float)engine->height - height * em) / 2;
    add(engine,
        (OrrOverlayItem){ORR_OVERLAY_PANEL, left, top, KEYS_WIDTH * em, height * em, .size = em},
        NULL, backing);
    OrrOverlayItem pen = {ORR_OVERLAY_TEXT, left + MARGIN * em, top + MARGIN * em,
                          .size = 1.4F * em};
    add(engine, pen, "Keys", bright);
    pen.size = em;
    add_rate(help, engine, pen);
    pen.y += 2 * ROW * em;
    for (size_t i = 0; i < ORR_COUNT(rows); i++) {
        if (!rows[i].applies)
            continue;
        OrrOverlayItem meaning = pen;
        meaning.x += KEY_COLUMN * em;
        add(engine, pen, rows[i].keys, amber);
        add(engine, meaning, rows[i].meaning, bright);
        pen.y += ROW * em;
    }
    if (!engine->watch)
        return;
    pen.y += 0.5F * ROW * em;
    pen.size = 0.85F * em;
    add(engine, pen, "Save this file, or any that it reads, and the picture follows:", dim);
    pen.y += 0.85F * ROW * em;
    add_path(engine, pen, (KEYS_WIDTH - 2 * MARGIN) * em);
    if (help->demo) {
        char line[128];
        snprintf(line, sizeof line, "To edit a copy instead:  " COPY_COMMAND, help->demo);
        pen.y += 1.1F * ROW * em;
        add(engine, pen, line, dim);
    }
}

void orr_help_overlay_build(const OrrHelpOverlay *help, OrrEngine *engine) {
    if (help->shows_keys)
        add_keys(help, engine);
    if (help->remark[0])
        add_remark(engine, help->remark);
}
