/* What the panels share. */
#pragma once
#include "editor/context/actions.h"
#include "editor/context/picker.h"

typedef struct OrrPanelContext {
    OrrEditor *editor;
    OrrEngine *engine;
    OrrWidgets widgets;
    OrrPicker picker;
    OrrPendingAction pending;

    OrrSubject subject;    /* With nothing selected, the scene's settings. */
    OrrEntity shown;       /* The editor's `selected`, as this last set it. */
    uint64_t reload_count; /* The engine's, likewise. */
    /* Requests from one panel to another, which clears them. */
    bool wants_reveal;   /* That the tree shows the subject. */
    bool wants_template; /* That the user is asked for the name of one, made from the subject. */
    bool wants_save;
    OrrUiId wanted_section; /* orr_ui_id(0, name) of one for the inspector to show. */
    OrrUiId marked_field;   /* The orr_field_id of the one that was chosen in the tree, or 0. */

    float scrubbed_x; /* Where the timeline was last asked to go. */
} OrrPanelContext;

/* The second keeps the others that are selected. */
void orr_panel_select(OrrPanelContext *context, OrrSubject subject);
void orr_panel_select_first(OrrPanelContext *context, OrrSubject subject);
/* Asks for something to be done to the subject. `text` may be NULL. */
void orr_panel_ask(OrrPanelContext *context, OrrActionKind verb, const char *text);

OrrIcon orr_entity_icon(const OrrWorld *world, OrrEntity entity);

/* The pop-up list of things to create, for ORR_DO_CREATE or ORR_DO_CREATE_INSIDE. */
void orr_panel_run_create(OrrPanelContext *context, OrrUiId id, OrrActionKind verb);
