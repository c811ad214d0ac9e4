#include "editor/editor.h"
#include "edit/edits.h"
#include "editor/thumbnails/thumbnails.h"
#include "editor/viewport/viewport.h"
#include "editor/widgets/theme.h"
#include "editor/workspace.h"
#include "script/tweaks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The least room, in units, that the layout is made for. */
#define LEAST_WIDTH 760.0F
#define LEAST_HEIGHT 500.0F

/* The monitor's scale, raised on a very large window and lowered on a very small one. It goes in
 * quarters, since the fonts are drawn anew for each. */
static float choose_scale(int width, int height, float monitor) {
    float roomy = floorf(ORR_MIN((float)width / 1920, (float)height / 1080));
    float fitting = floorf(4 * ORR_MIN((float)width / LEAST_WIDTH, (float)height / LEAST_HEIGHT));
    return ORR_CLAMP(ORR_MIN(ORR_MAX(monitor, roomy), fitting / 4), 0.75F, 4);
}

static void take_size(OrrEditor *editor, int width, int height) {
    OrrUiInput *input = &editor->feed.input;
    input->width = width;
    input->height = height;
    input->scale = editor->scale = choose_scale(width, height, editor->engine->scale);
}

/* Gives the engine the picture's size, and makes the picture's edges fall between pixels. */
static void place_picture(OrrEditor *editor) {
    const OrrUiInput *input = &editor->feed.input;
    OrrEngine *engine = editor->engine;
    float scale = editor->scale;
    OrrRect rect = orr_panels_lay_out(editor->panels, (float)input->width / scale,
                                      (float)input->height / scale);
    float left = roundf(rect.x * scale), top = roundf(rect.y * scale);
    float width = ORR_MAX(roundf((rect.x + rect.width) * scale) - left, 1);
    float height = ORR_MAX(roundf((rect.y + rect.height) * scale) - top, 1);
    editor->picture = (OrrRect){left / scale, top / scale, width / scale, height / scale};
    engine->width = (int)width;
    engine->height = (int)height;
}

static OrrInputCapture run_pass(void *user, const OrrUiInput *input) {
    OrrEditor *editor = user;
    if (editor->is_open)
        place_picture(editor);
    else
        editor->picture = (OrrRect){0, 0, (float)input->width / editor->scale,
                                    (float)input->height / editor->scale};
    orr_ui_begin(editor->ui, input);
    OrrInputCapture claims =
        editor->is_open ? orr_panels_run(editor->panels) : orr_panels_run_closed(editor->panels);
    orr_ui_end(editor->ui);
    return claims;
}

OrrEditor *orr_editor_create(OrrEngine *engine, const OrrStats *stats, bool has_window) {
    OrrEditor *editor = orr_alloc(1, sizeof *editor);
    *editor = (OrrEditor){.engine = engine, .stats = stats, .has_window = has_window};
    orr_log_buffer_init(&editor->log_buffer, &engine->simulation->output);
    editor->feed = (OrrInputFeed){.run_pass = run_pass, .user = editor};
    return editor;
}

void orr_editor_destroy(OrrEditor *editor) {
    if (!editor)
        return;
    orr_viewport_destroy(editor->viewport);
    orr_panels_destroy(editor->panels);
    orr_thumbnails_destroy(editor->thumbnails);
    orr_ui_destroy(editor->ui);
    orr_log_buffer_free(&editor->log_buffer);
    orr_text_free(&editor->feed.typed);
    free(editor->others.items);
    free(editor);
}

static bool make_parts(OrrEditor *editor, OrrError *err) {
    OrrEngine *engine = editor->engine;
    editor->ui = orr_ui_create(engine->renderer, engine->simulation->roots.data.text,
                               editor->has_window ? engine->surface : NULL, err);
    if (!editor->ui)
        return false;
    editor->thumbnails = orr_thumbnails_create(engine);
    editor->panels = orr_panels_create(editor);
    editor->viewport = orr_viewport_create(editor);
    return true;
}

bool orr_editor_open(OrrEditor *editor, OrrError *err) {
    const OrrEngine *engine = editor->engine;
    if (!editor->ui && !make_parts(editor, err))
        return false;
    if (editor->shows_tweaks)
        orr_panels_abandon(editor->panels);
    editor->shows_tweaks = false;
    editor->is_open = true;
    take_size(editor, engine->width, engine->height);
    place_picture(editor);
    return true;
}

static void close_panels(OrrEditor *editor) {
    editor->is_open = false;
    editor->engine->width = editor->feed.input.width;
    editor->engine->height = editor->feed.input.height;
    orr_feed_release(&editor->feed);
    orr_viewport_abandon(editor->viewport);
    orr_panels_abandon(editor->panels);
    orr_panels_update(editor->panels);
}

static void attach(void *user, OrrPlayerState *playback) {
    OrrEditor *editor = user;
    editor->playback = playback;
}

static bool is_open(void *user) {
    const OrrEditor *editor = user;
    return editor->is_open;
}

/* Marks the window's title, and turns a request to close it into a question. */
static void guard_edits(OrrEditor *editor, OrrWindowEvents *events) {
    OrrEngine *engine = editor->engine;
    bool has_unsaved = orr_edits_status(engine).has_unsaved;
    orr_window_mark_unsaved(engine->surface, has_unsaved);
    if (!events->should_close || !has_unsaved ||
        !(editor->is_open || orr_editor_open(editor, &(OrrError){0})))
        return;
    events->should_close = false;
    orr_window_keep_open(engine->surface);
    orr_panels_ask_about_closing(editor->panels);
}

static void follow_tweaks(OrrEditor *editor, const OrrWindowEvents *events) {
    bool showed = editor->shows_tweaks;
    editor->shows_tweaks = !editor->is_open && events->width > 0 &&
                           orr_scripts_have_tweaks(editor->engine->simulation->scripts) &&
                           orr_scripts_can_reload(editor->engine->simulation->scripts) &&
                           (editor->ui || make_parts(editor, &(OrrError){0}));
    if (editor->shows_tweaks) {
        take_size(editor, events->width, events->height);
        memcpy(editor->feed.input.mouse, events->input.mouse, sizeof events->input.mouse);
    } else if (showed) {
        orr_feed_release(&editor->feed);
        orr_panels_abandon(editor->panels);
    }
}

static void take_events(void *user, OrrWindowEvents *events) {
    OrrEditor *editor = user;
    OrrError err;
    if (editor->is_open && events->width > 0)
        take_size(editor, events->width, events->height);
    if (editor->is_open || editor->shows_tweaks)
        orr_feed_events(&editor->feed, events);
    if (orr_keys_have(events->input.pressed, ORR_KEY_F1)) {
        if (editor->is_open)
            close_panels(editor);
        else if (!orr_editor_open(editor, &err))
            orr_editor_show_error(editor, &err);
    }
    guard_edits(editor, events);
    follow_tweaks(editor, events);
    if (!editor->is_open)
        return;
    place_picture(editor);
    memcpy(editor->feed.input.mouse, events->input.mouse, sizeof events->input.mouse);
    events->input.mouse[0] -= roundf(editor->picture.x * editor->scale);
    events->input.mouse[1] -= roundf(editor->picture.y * editor->scale);
}

static bool draw(void *user, OrrError *err) {
    OrrEditor *editor = user;
    if (editor->is_open)
        orr_thumbnails_update(editor->thumbnails);
    orr_feed_pass(&editor->feed);
    orr_panels_update(editor->panels);
    return (!editor->is_open || orr_viewport_draw(editor->viewport, err)) &&
           orr_ui_draw(editor->ui, editor->engine->view,
                       (int)roundf(editor->picture.x * editor->scale),
                       (int)roundf(editor->picture.y * editor->scale),
                       editor->is_open ? ORR_TINT_PANEL : 0x000000FF, err);
}

static bool has_controls(void *user) {
    const OrrEditor *editor = user;
    return editor->shows_tweaks;
}

OrrPlayerHooks orr_editor_hooks(OrrEditor *editor) {
    return (OrrPlayerHooks){editor, attach, take_events, is_open, has_controls, draw};
}

bool orr_editor_save_screen(OrrEditor *editor, const char *path, OrrError *err) {
    OrrImage image = {0};
    OrrPlayerState stopped = {.is_paused = true};
    editor->playback = &stopped;
    bool ok = draw(editor, err) &&
              orr_renderer_read_screen(editor->engine->renderer, &image, err) &&
              orr_image_write_png(&image, path, err);
    editor->playback = NULL;
    orr_image_free(&image);
    return ok;
}
