/* Keys, the mouse and gamepads, as plain data that a window fills and a timeline can record. */
#pragma once
#include "core/base.h"

/* _(CONSTANT, name in scripts, doc). The order is part of no file or protocol. The
 * parameter is no letter, since each letter is a key. */
/* clang-format off */
#define ORR_KEYS(_)                                                                                \
    _(A, "a", "A") _(B, "b", "B") _(C, "c", "C") _(D, "d", "D") _(E, "e", "E") _(F, "f", "F")      \
    _(G, "g", "G") _(H, "h", "H") _(I, "i", "I") _(J, "j", "J") _(K, "k", "K") _(L, "l", "L")      \
    _(M, "m", "M") _(N, "n", "N") _(O, "o", "O") _(P, "p", "P") _(Q, "q", "Q") _(R, "r", "R")      \
    _(S, "s", "S") _(T, "t", "T") _(U, "u", "U") _(V, "v", "V") _(W, "w", "W") _(X, "x", "X")      \
    _(Y, "y", "Y") _(Z, "z", "Z") _(0, "0", "0") _(1, "1", "1") _(2, "2", "2") _(3, "3", "3")      \
    _(4, "4", "4") _(5, "5", "5") _(6, "6", "6") _(7, "7", "7") _(8, "8", "8") _(9, "9", "9")      \
    _(SPACE, "space", "Space") _(ENTER, "enter", "Enter") _(ESCAPE, "escape", "Escape")            \
    _(TAB, "tab", "Tab") _(BACKSPACE, "backspace", "Backspace") _(DELETE, "delete", "Delete")      \
    _(INSERT, "insert", "Insert") _(HOME, "home", "Home") _(END, "end", "End")                     \
    _(PAGE_UP, "pageup", "Page Up") _(PAGE_DOWN, "pagedown", "Page Down")                          \
    _(LEFT, "left", "Left arrow") _(RIGHT, "right", "Right arrow") _(UP, "up", "Up arrow")         \
    _(DOWN, "down", "Down arrow") _(SHIFT, "shift", "Either Shift")                                \
    _(CTRL, "ctrl", "Either Ctrl") _(ALT, "alt", "Either Alt") _(MINUS, "minus", "Minus")          \
    _(EQUAL, "equal", "Equals") _(COMMA, "comma", "Comma") _(PERIOD, "period", "Full stop")        \
    _(SLASH, "slash", "Slash") _(BACKSLASH, "backslash", "Backslash")                              \
    _(SEMICOLON, "semicolon", "Semicolon") _(APOSTROPHE, "apostrophe", "Apostrophe")               \
    _(GRAVE, "grave", "Grave accent") _(LEFT_BRACKET, "leftbracket", "Left bracket")               \
    _(RIGHT_BRACKET, "rightbracket", "Right bracket")                                              \
    _(F1, "f1", "F1") _(F2, "f2", "F2") _(F3, "f3", "F3") _(F4, "f4", "F4") _(F5, "f5", "F5")      \
    _(F6, "f6", "F6") _(F7, "f7", "F7") _(F8, "f8", "F8") _(F9, "f9", "F9") _(F10, "f10", "F10")   \
    _(F11, "f11", "F11") _(F12, "f12", "F12")
/* clang-format on */

#define ORR_KEY_CONSTANT(constant, name, doc) ORR_KEY_##constant,
typedef enum OrrKey { ORR_KEYS(ORR_KEY_CONSTANT) ORR_KEY_COUNT } OrrKey;
#undef ORR_KEY_CONSTANT

typedef enum OrrButton {
    ORR_BUTTON_LEFT,
    ORR_BUTTON_RIGHT,
    ORR_BUTTON_MIDDLE,
    ORR_BUTTON_COUNT,
} OrrButton;

/* As above. Both are in GLFW's order, with SDL's names. */
/* clang-format off */
#define ORR_PAD_BUTTONS(_)                                                                         \
    _(A, "a", "The bottom face button") _(B, "b", "The right face button")                         \
    _(X, "x", "The left face button") _(Y, "y", "The top face button")                             \
    _(LEFT_SHOULDER, "leftshoulder", "The left bumper")                                            \
    _(RIGHT_SHOULDER, "rightshoulder", "The right bumper") _(BACK, "back", "Back, or Select")      \
    _(START, "start", "Start") _(GUIDE, "guide", "The maker's logo")                               \
    _(LEFT_STICK, "leftstick", "The left stick, pressed")                                          \
    _(RIGHT_STICK, "rightstick", "The right stick, pressed") _(UP, "dpup", "Up on the cross")      \
    _(RIGHT, "dpright", "Right on the cross") _(DOWN, "dpdown", "Down on the cross")               \
    _(LEFT, "dpleft", "Left on the cross")
#define ORR_PAD_AXES(_)                                                                            \
    _(LEFT_X, "leftx", "The left stick: -1 is left, and 1 right")                                  \
    _(LEFT_Y, "lefty", "The left stick: -1 is up, and 1 down")                                     \
    _(RIGHT_X, "rightx", "The right stick, across") _(RIGHT_Y, "righty", "The right stick, down")  \
    _(LEFT_TRIGGER, "lefttrigger", "From 0 to 1") _(RIGHT_TRIGGER, "righttrigger", "From 0 to 1")
/* clang-format on */

#define ORR_PAD_CONSTANT(constant, name, doc) ORR_PAD_##constant,
enum { ORR_PAD_BUTTONS(ORR_PAD_CONSTANT) ORR_PAD_BUTTON_COUNT };
enum { ORR_PAD_AXES(ORR_PAD_CONSTANT) ORR_PAD_AXIS_COUNT };
#undef ORR_PAD_CONSTANT

enum { ORR_PAD_COUNT = 4, ORR_MOST_TYPED = 255 };

/* How far the mouse may slip during a click, in units of a 96 dpi screen. */
#define ORR_CLICK_SLIP 4.0F

typedef struct OrrPad {
    uint32_t buttons; /* A bit for each that is down. */
    float axes[ORR_PAD_AXIS_COUNT];
} OrrPad;

typedef struct OrrKeySet {
    uint64_t bits[2];
} OrrKeySet;

static inline bool orr_keys_have(OrrKeySet keys, OrrKey key) {
    return (keys.bits[key / 64] >> key % 64 & 1) != 0;
}

static inline void orr_keys_set(OrrKeySet *keys, OrrKey key, bool on) {
    uint64_t bit = (uint64_t)1 << key % 64;
    keys->bits[key / 64] = on ? keys->bits[key / 64] | bit : keys->bits[key / 64] & ~bit;
}

/* The devices during one frame. A tap shorter than a frame is pressed and released, not down. */
typedef struct OrrInput {
    OrrKeySet down, pressed, released;
    float mouse[2];       /* Pixels of the picture, from its top left. */
    float mouse_moved[2]; /* Since the frame before. */
    float wheel;          /* Notches; positive is away from the user. */
    /* The part of `mouse_moved` that was a drag with each button. */
    float dragged[ORR_BUTTON_COUNT][2];
    /* A bit for each OrrButton. A click is a press and a release with no drag between them. */
    uint8_t buttons_down, buttons_pressed, buttons_clicked;
    OrrPad pads[ORR_PAD_COUNT];
    char text[ORR_MOST_TYPED + 1]; /* What was typed, as UTF-8. */
} OrrInput;

/* What goes on into the next frame if nothing happens. */
static inline OrrInput orr_input_held(const OrrInput *input) {
    OrrInput held = {.down = input->down,
                     .mouse = {input->mouse[0], input->mouse[1]},
                     .buttons_down = input->buttons_down};
    for (int i = 0; i < ORR_PAD_COUNT; i++)
        held.pads[i] = input->pads[i];
    return held;
}

/* Adds as many whole characters as there is room for, and returns how many bytes they are. */
size_t orr_input_type(OrrInput *input, const char *text, size_t length);
