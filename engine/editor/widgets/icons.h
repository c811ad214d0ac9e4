/* Small line drawings, sharp at any scale. */
#pragma once
#include "editor/widgets/ui.h"

typedef enum OrrIcon {
    ORR_ICON_NONE,
    ORR_ICON_SCENE,
    ORR_ICON_ENTITY,
    ORR_ICON_MESH,
    ORR_ICON_LIGHT,
    ORR_ICON_CAMERA,
    ORR_ICON_TEMPLATE,
    ORR_ICON_COMPONENT,
    ORR_ICON_SCRIPT,
    ORR_ICON_FILE,
    ORR_ICON_CLOSED,
    ORR_ICON_OPEN,
    ORR_ICON_ADD,
    ORR_ICON_REMOVE,
    ORR_ICON_TICK,
    ORR_ICON_SEARCH,
    ORR_ICON_COPY,
    ORR_ICON_RENAME,
    ORR_ICON_DELETE,
    ORR_ICON_SAVE,
    ORR_ICON_UNDO,
    ORR_ICON_REDO,
    ORR_ICON_PLAY,
    ORR_ICON_PAUSE,
    ORR_ICON_STEP,
    ORR_ICON_STEP_BACK,
    ORR_ICON_RESTART,
    ORR_ICON_WARNING,
    ORR_ICON_COUNT,
} OrrIcon;

/* Each letter is a shape, followed by its numbers. L is a line through points, P a closed one, and
 * F a filled convex polygon. O is a circle and D a disc: x, y, radius. A is an arc: those three,
 * from and to in degrees, clockwise from the right, and optionally its number of points. R is a
 * filled rectangle and B a border: x, y, width, height, radius. T sets the thickness of lines. */
void orr_shapes_draw(OrrUi *ui, OrrPoint origin, const char *shapes, OrrUiColor tint);
/* 16 units square, in the middle of the rectangle. */
void orr_icon_draw(OrrUi *ui, OrrRect rect, OrrIcon icon, OrrUiColor tint);
/* The colour that an icon has in lists. */
OrrUiColor orr_icon_tint(OrrIcon icon);
