/* The editor's colours, as OrrUiColor. */
#pragma once

/* Surfaces, from the lowest to the highest. */
#define ORR_TINT_SEAM 0x0E1015FFU /* Between panels. */
#define ORR_TINT_WELL 0x171920FFU /* What can be typed in. */
#define ORR_TINT_PANEL 0x22252EFFU
#define ORR_TINT_RAISED 0x2D313DFFU
#define ORR_TINT_EDGE 0x434A5BFFU
#define ORR_TINT_HOVER 0xFFFFFF12U /* Laid over any of them. */
#define ORR_TINT_SELECTED 0x549EFF48U

#define ORR_TINT_BRIGHT 0xF5F7FFFFU
#define ORR_TINT_TEXT 0xCDD3E0FFU
#define ORR_TINT_DIM 0x9AA2B4FFU
#define ORR_TINT_FAINT 0x6A7285FFU

#define ORR_TINT_ACCENT 0x549EFFFFU
#define ORR_TINT_AMBER 0xFFC24DFFU
#define ORR_TINT_RED 0xFF6B63FFU
#define ORR_TINT_GREEN 0x7BD17FFFU
#define ORR_TINT_VIOLET 0xB99CFFFFU
