/* The panel that lists the scene's entities and its templates. */
#pragma once
#include "editor/context/panel_context.h"
#include "editor/panels/tree_rows.h"

/* Zeroed is ready. */
typedef struct OrrTree {
    OrrTreeRows rows;
    char query[ORR_LONGEST_TYPED];
    OrrScroll scroll;
    bool has_keys;     /* The last click was here, so the arrow keys are the tree's. */
    bool is_carrying;  /* The subject was under the mouse as it went down, and may be dragged. */
    bool wants_rename; /* Of the subject. */
} OrrTree;

void orr_tree_run(OrrTree *tree, OrrPanelContext *context, OrrRect rect);
