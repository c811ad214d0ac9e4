#include "player/console_input.h"
#include "api/api.h"
#include "asset/text/plain_text.h"
#include "reflect/field.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define FARTHEST 1e6

/* Cuts off the first word, and returns the rest. */
static char *cut_word(char *text) {
    char *gap = text + strcspn(text, BLANKS), *rest = gap + strspn(gap, BLANKS);
    *gap = '\0';
    return rest;
}

static bool read_number(const char *text, double least, double most, float *out, OrrError *err) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end || !(number >= least && number <= most))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected a number from %.0f to %.0f, not '%.80s'",
                        least, most, text);
    *out = (float)number;
    return true;
}

static bool read_way(const char *word, bool *is_down, OrrError *err) {
    return (*is_down = strcmp(word, "down") == 0) || strcmp(word, "up") == 0 ||
           ORR_FAIL(err, ORR_ERROR_VALUE, "expected 'down' or 'up' after the name, not '%.80s'",
                    word);
}

bool orr_console_key(OrrConsoleInput *input, char *argument, OrrError *err) {
    const char *way = cut_word(argument);
    OrrInput *next = &input->next;
    uint32_t key;
    bool is_down;
    if (!orr_enum_find(&orr_key_enum, argument, &key, err) || !read_way(way, &is_down, err))
        return false;
    if (orr_keys_have(next->down, key) != is_down)
        orr_keys_set(is_down ? &next->pressed : &next->released, key, true);
    orr_keys_set(&next->down, key, is_down);
    return true;
}

bool orr_console_mouse(OrrConsoleInput *input, char *argument, OrrError *err) {
    const char *y = cut_word(argument);
    float to[2];
    if (!read_number(argument, -FARTHEST, FARTHEST, &to[0], err) ||
        !read_number(y, -FARTHEST, FARTHEST, &to[1], err))
        return false;
    for (int i = 0; i < ORR_BUTTON_COUNT; i++)
        if (hypotf(to[0] - input->pressed_at[i][0], to[1] - input->pressed_at[i][1]) >
            ORR_CLICK_SLIP)
            input->buttons_dragging |= (uint8_t)(1U << i);
    for (int i = 0; i < 2; i++) {
        input->next.mouse_moved[i] += to[i] - input->next.mouse[i];
        input->next.mouse[i] = to[i];
    }
    return input->has_mouse = true;
}

bool orr_console_button(OrrConsoleInput *input, char *argument, OrrError *err) {
    const char *way = cut_word(argument);
    OrrInput *next = &input->next;
    uint32_t button;
    bool is_down;
    if (!orr_enum_find(&orr_button_enum, argument, &button, err) || !read_way(way, &is_down, err))
        return false;
    uint8_t bit = (uint8_t)(1U << button);
    if (!is_down) {
        next->buttons_clicked |= next->buttons_down & bit & ~input->buttons_dragging;
        next->buttons_down &= (uint8_t)~bit;
    } else if (!(next->buttons_down & bit)) {
        next->buttons_down |= bit;
        next->buttons_pressed |= bit;
        input->buttons_dragging &= (uint8_t)~bit;
        memcpy(input->pressed_at[button], next->mouse, sizeof next->mouse);
    }
    return true;
}

bool orr_console_wheel(OrrConsoleInput *input, char *argument, OrrError *err) {
    float notches;
    if (!read_number(argument, -FARTHEST, FARTHEST, &notches, err))
        return false;
    input->next.wheel += notches;
    return true;
}

bool orr_console_type(OrrConsoleInput *input, char *argument, OrrError *err) {
    if (orr_plain_text_find_invalid(argument, strlen(argument)))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "the text is not UTF-8");
    orr_text_put(&input->typed, argument);
    return true;
}

bool orr_console_pad(OrrConsoleInput *input, char *argument, OrrError *err) {
    const char *value = cut_word(argument);
    OrrPad *pad = &input->next.pads[0];
    uint32_t choice;
    bool is_down = strcmp(value, "1") == 0;
    if (orr_enum_find(&orr_pad_axis_enum, argument, &choice, err))
        return read_number(value, choice < ORR_PAD_LEFT_TRIGGER ? -1 : 0, 1, &pad->axes[choice],
                           err);
    OrrError as_axis = *err;
    if (!orr_enum_find(&orr_pad_button_enum, argument, &choice, err)) {
        orr_error_append(err, "; or for an axis, %s", as_axis.message);
        return false;
    }
    if (!is_down && strcmp(value, "0") != 0 && !read_way(value, &is_down, err))
        return ORR_FAIL(err, ORR_ERROR_VALUE, "expected 1 or 0 for a button, not '%.80s'", value);
    pad->buttons = (pad->buttons & ~(1U << choice)) | (uint32_t)is_down << choice;
    return true;
}

void orr_console_input_take(OrrConsoleInput *input, OrrInput *frame) {
    OrrInput *next = &input->next;
    for (size_t i = 0; i < ORR_COUNT(next->down.bits); i++) {
        frame->down.bits[i] |= next->down.bits[i];
        frame->pressed.bits[i] |= next->pressed.bits[i];
        frame->released.bits[i] |= next->released.bits[i];
    }
    input->has_mouse &= frame->mouse_moved[0] == 0 && frame->mouse_moved[1] == 0;
    for (int i = 0; i < 2; i++) {
        frame->mouse_moved[i] += next->mouse_moved[i];
        frame->mouse[i] = next->mouse[i] = input->has_mouse ? next->mouse[i] : frame->mouse[i];
    }
    frame->wheel += next->wheel;
    frame->buttons_down |= next->buttons_down;
    frame->buttons_pressed |= next->buttons_pressed;
    frame->buttons_clicked |= next->buttons_clicked;
    frame->pads[0].buttons |= next->pads[0].buttons;
    for (int i = 0; i < ORR_PAD_AXIS_COUNT; i++)
        if (next->pads[0].axes[i] != 0)
            frame->pads[0].axes[i] = next->pads[0].axes[i];
    OrrText *typed = &input->typed;
    if (typed->length) {
        size_t taken = orr_input_type(frame, typed->data, typed->length);
        memmove(typed->data, typed->data + taken, (typed->length -= taken) + 1);
    }
    *next = orr_input_held(next);
}

void orr_console_input_keep_taps(OrrConsoleInput *input, const OrrInput *window) {
    for (OrrKey key = 0; key < ORR_KEY_F1; key++) {
        if (orr_keys_have(window->pressed, key) && key != ORR_KEY_SHIFT &&
            !orr_keys_have(window->down, ORR_KEY_CTRL))
            orr_keys_set(&input->next.pressed, key, true);
        if (orr_keys_have(window->released, key) && orr_keys_have(input->next.pressed, key))
            orr_keys_set(&input->next.released, key, true);
    }
    orr_text_put(&input->typed, window->text);
}
