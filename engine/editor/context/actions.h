/* What the user asks for during a pass is done after it, since an edit takes away the lists and
 * the inspector model that the panels are walking. Every change that they make goes through here.
 */
#pragma once
#include "editor/context/state.h"
#include "editor/context/subject.h"

typedef enum OrrActionKind {
    ORR_DO_NOTHING,
    /* These four take `text` as the section, and `field`. */
    ORR_DO_SET,
    ORR_DO_SET_JSON, /* `value` is a string. */
    ORR_DO_OVERRIDE,
    ORR_DO_UNSET,
    ORR_DO_ADD_SECTION,
    ORR_DO_REMOVE_SECTION,
    ORR_DO_CREATE, /* At the top level of `subject`'s file. */
    ORR_DO_CREATE_INSIDE,
    ORR_DO_DUPLICATE,
    ORR_DO_DELETE,
    ORR_DO_RENAME,
    ORR_DO_REPARENT,
    ORR_DO_MAKE_TEMPLATE,
    ORR_DO_UNDO,
    ORR_DO_REDO,
    ORR_DO_REVERT,
    ORR_DO_WRITE,
    ORR_DO_RESTART,
    ORR_DO_SEEK,
    ORR_DO_LINE, /* Of the console. */
} OrrActionKind;

#define ORR_WRITE_TIP "Put the edited values into the scripts' own numbers, and save"

typedef struct OrrAction {
    OrrActionKind verb;
    OrrSubject subject, parent;
    const char *text, *field;
    int64_t frame;
    OrrValue value;
    OrrValue before_preview; /* Unless ORR_TYPE_NONE, what to put back if setting fails. */
} OrrAction;

/* One action, with its own copies of the texts. Zeroed is none. */
typedef struct OrrPendingAction {
    OrrAction action;
    OrrText text, field, string;
} OrrPendingAction;

void orr_action_ask(OrrPendingAction *pending, OrrAction action);
/* Does it, to all that is selected, and complains if it fails. It changes `*selection` if something
 * else should be selected now. */
void orr_action_do(OrrPendingAction *pending, OrrEditor *editor, OrrSubject *selection);
void orr_action_free(OrrPendingAction *pending);
