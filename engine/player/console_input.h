/* The keys, mouse and gamepad that the console's commands work. Zeroed, nothing is held. */
#pragma once
#include "core/error.h"
#include "core/text.h"
#include "platform/input.h"

typedef struct OrrConsoleInput {
    OrrInput next;  /* For the next frame. */
    OrrText typed;  /* What a frame has no room for waits here. */
    bool has_mouse; /* It has placed the mouse, and the real one has not moved since. */
    float pressed_at[ORR_BUTTON_COUNT][2];
    uint8_t buttons_dragging;
} OrrConsoleInput;

/* Each takes a command's argument, which it may cut apart. */
bool orr_console_key(OrrConsoleInput *input, char *argument, OrrError *err);
bool orr_console_mouse(OrrConsoleInput *input, char *argument, OrrError *err);
bool orr_console_button(OrrConsoleInput *input, char *argument, OrrError *err);
bool orr_console_wheel(OrrConsoleInput *input, char *argument, OrrError *err);
bool orr_console_type(OrrConsoleInput *input, char *argument, OrrError *err);
bool orr_console_pad(OrrConsoleInput *input, char *argument, OrrError *err);

/* Adds what has been asked for to a frame's real input. */
void orr_console_input_take(OrrConsoleInput *input, OrrInput *frame);
/* Keeps for the next frame the keys that a paused window has had tapped, but for the player's own.
 */
void orr_console_input_keep_taps(OrrConsoleInput *input, const OrrInput *window);
