#include "editor/panels.h"
#include "editor/theme.h"

#include <math.h>

void orr_panels_lay_out(OrrEditor *editor, float width, float height) {
    float left = roundf(ORR_CLAMP(width * 0.19F, 170, 300));
    float right = roundf(ORR_CLAMP(width * 0.26F, 250, 400));
    float bottom = roundf(ORR_CLAMP(height * 0.26F, 150, 280));
    editor->picture = (OrrRect){left, 40, width - left - right, height - 40 - bottom};
}

OrrClaims orr_panels_run(OrrEditor *editor) {
    return (OrrClaims){.has_mouse = !orr_ui_has_mouse(editor->ui, editor->picture)};
}
