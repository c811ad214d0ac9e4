/* What the parts of the editor share. */
#pragma once
#include "editor/widgets/ui.h"
#include "player/player.h"

typedef struct OrrEditor {
    OrrEngine *engine;
    const OrrStats *stats;
    OrrPlayerState *playback; /* The player's, while it runs. */
    OrrUi *ui;                /* NULL, like all that the panels need, until it is first opened. */
    bool is_open, has_window;

    /* Where the picture is, in the widget layer's units. In pixels its size is the engine's. */
    OrrRect picture;
    float scale; /* Pixels for each unit. */
    /* None, or an entity that may since have died. Set it, and the tree and inspector follow. */
    OrrEntity selected;

    OrrText error; /* Why the last edit failed, which is shown until `error_until`. */
    double error_until;

    struct OrrInputFeed *feed;
    struct OrrLogBuffer *log_buffer;
    struct OrrPanels *panels;
    struct OrrThumbnails *thumbnails;
    struct OrrViewport *viewport;
} OrrEditor;

/* Shows why an edit failed, over the picture and in the log. */
void orr_editor_show_error(OrrEditor *editor, const OrrError *err);
