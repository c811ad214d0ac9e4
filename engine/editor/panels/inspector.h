/* The panel that shows the subject's inspector model. It knows no component or script by name. */
#pragma once
#include "core/map.h"
#include "editor/panels/fields.h"

/* Zeroed is ready. */
typedef struct OrrInspectorPanel {
    OrrFields fields;
    OrrMap section_states; /* By a hash of the section's name: whether it is folded or is whole. */
    OrrScroll scroll;
    OrrSubject subject; /* Of the last pass. */
    float height;       /* Of its contents then. */
} OrrInspectorPanel;

void orr_inspector_run(OrrInspectorPanel *inspector, OrrPanelContext *context, OrrRect rect);
void orr_inspector_free(OrrInspectorPanel *inspector);
