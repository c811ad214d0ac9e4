/* The tool bar along the top, and the timeline under the picture. */
#pragma once
#include "editor/context/panel_context.h"

void orr_tool_bar_run(OrrPanelContext *context, OrrRect rect, const OrrEditStatus *status);
void orr_time_bar_run(OrrPanelContext *context, OrrRect rect);
