/* The editor: panels around the picture of a running scene. This is what its parts share. */
#pragma once
#include "editor/ui.h"
#include "runtime/player.h"

typedef struct OrrEditor {
    OrrEngine *engine;
    const OrrStats *stats;
    OrrPlayback *playback; /* The player's, while it runs. */
    OrrUi *ui;             /* NULL, like all that the panels need, until it is first opened. */
    bool is_open, has_window;

    /* Where the picture is, in the widget layer's units. In pixels its size is the engine's. */
    OrrRect picture;
    float scale; /* Pixels for each unit. */
    /* None, or an entity that may since have died. Set it, and the tree and inspector follow. */
    OrrEntity selected;

    struct OrrFeed *feed;
    struct OrrJournal *journal;
    struct OrrPanels *panels;
    struct OrrThumbnails *thumbnails;
    struct OrrViewport *viewport;
} OrrEditor;

/* It starts closed, keeping the engine's log for its own. Destroy it before the engine. */
OrrEditor *orr_editor_create(OrrEngine *engine, const OrrStats *stats, bool has_window);
void orr_editor_destroy(OrrEditor *editor);
bool orr_editor_open(OrrEditor *editor, OrrError *err);
OrrPlayerHooks orr_editor_hooks(OrrEditor *editor);
/* Writes the picture with the panels around it as a PNG file. */
bool orr_editor_save_screen(OrrEditor *editor, const char *path, OrrError *err);

/* Shows why an edit failed, over the picture and in the log. */
void orr_editor_complain(OrrEditor *editor, const OrrError *err);

/* Where a place in the picture, in its pixels, is for the widget layer. */
static inline OrrPoint orr_editor_point(const OrrEditor *editor, float x, float y) {
    return (OrrPoint){editor->picture.x + x / editor->scale, editor->picture.y + y / editor->scale};
}
