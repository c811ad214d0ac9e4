/* Laying widgets out by cutting rectangles up. */
#pragma once
#include "editor/widgets/ui.h"

/* Each takes a strip off one side of a rectangle, and returns it. */
OrrRect orr_cut_left(OrrRect *rect, float width);
OrrRect orr_cut_right(OrrRect *rect, float width);
OrrRect orr_cut_top(OrrRect *rect, float height);
OrrRect orr_cut_bottom(OrrRect *rect, float height);
OrrRect orr_inset(OrrRect rect, float x, float y);

/* The corner for a pop-up that hangs from the rectangle. */
OrrPoint orr_popup_below(OrrRect rect);
