/* The questions that stand between the user and a loss: on closing, and on saving. And the name of
 * a new template. */
#pragma once
#include "editor/context/panel_context.h"

typedef enum OrrDialogKind {
    ORR_ASK_NOTHING,
    ORR_ASK_CLOSE,
    ORR_ASK_OVERWRITE,
    ORR_ASK_TEMPLATE_NAME,
} OrrDialogKind;

/* Zeroed is ready. */
typedef struct OrrDialogs {
    OrrDialogKind question;
    bool is_new;
    OrrText message;
    bool leaves_after_save, may_overwrite;
    char name[ORR_LONGEST_TYPED];
} OrrDialogs;

void orr_dialogs_ask_about_closing(OrrDialogs *dialogs);
/* Also takes up the panel context's wishes to save and to make a template. It may save, so it comes
 * after the panels that hold what an edit takes away. */
void orr_dialogs_run(OrrDialogs *dialogs, OrrPanelContext *context, OrrRect window);
