/* What the parts of the editor share. */
#pragma once
#include "edit/edits.h"
#include "editor/context/log_buffer.h"
#include "editor/widgets/input_feed.h"
#include "player/player.h"

typedef struct OrrEditor {
    OrrEngine *engine;
    const OrrStats *stats;
    OrrPlayerState *playback; /* The player's, while it runs. */
    OrrUi *ui;                /* NULL, like all that the panels need, until it is first opened. */
    bool is_open, has_window;
    bool shows_tweaks; /* While it is closed. */

    /* Where the picture is, in the widget layer's units. In pixels its size is the engine's. */
    OrrRect picture;
    float scale; /* Pixels for each unit. */
    /* None, or an entity that may since have died. Set it, and the tree and inspector follow. */
    OrrEntity selected;
    ORR_ARRAY(OrrEntity) others; /* That are selected with it, likewise. */
    OrrSubject part;             /* Of a template, if `selected` only stands for that. */

    OrrError error; /* Why the last edit failed, which is shown until `error_until`. */
    double error_until;

    OrrInputFeed feed;
    OrrLogBuffer log_buffer;
    struct OrrPanels *panels;
    struct OrrThumbnails *thumbnails;
    struct OrrViewport *viewport;
} OrrEditor;

bool orr_editor_is_selected(const OrrEditor *editor, OrrEntity entity);
/* Adds a live entity to the selection, as its first, or takes it out. */
void orr_editor_toggle(OrrEditor *editor, OrrEntity entity);
/* Whether an ancestor is selected too, so that moving or deleting that sees to it. */
bool orr_editor_is_carried(const OrrEditor *editor, OrrEntity entity);

/* Shows why an edit failed, over the picture and in the log. */
void orr_editor_show_error(OrrEditor *editor, const OrrError *err);
