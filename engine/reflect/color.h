/* Colours, as they are written in CSS. */
#pragma once
#include "core/error.h"

/* Reads "#rgb" or "#rrggbb", each with or without an alpha, or a name in any case. */
bool orr_color_parse(const char *text, float out[4], OrrError *err);
