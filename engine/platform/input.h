/* Keys and the mouse, as plain data that a window fills and a timeline can record. */
#pragma once
#include "core/base.h"

/* X(CONSTANT, name in scripts, doc). The order is part of no file or protocol. */
/* clang-format off */
#define ORR_KEYS(X)                                                                                \
    X(A, "a", "A") X(B, "b", "B") X(C, "c", "C") X(D, "d", "D") X(E, "e", "E") X(F, "f", "F")      \
    X(G, "g", "G") X(H, "h", "H") X(I, "i", "I") X(J, "j", "J") X(K, "k", "K") X(L, "l", "L")      \
    X(M, "m", "M") X(N, "n", "N") X(O, "o", "O") X(P, "p", "P") X(Q, "q", "Q") X(R, "r", "R")      \
    X(S, "s", "S") X(T, "t", "T") X(U, "u", "U") X(V, "v", "V") X(W, "w", "W") X(X, "x", "X")      \
    X(Y, "y", "Y") X(Z, "z", "Z") X(0, "0", "0") X(1, "1", "1") X(2, "2", "2") X(3, "3", "3")      \
    X(4, "4", "4") X(5, "5", "5") X(6, "6", "6") X(7, "7", "7") X(8, "8", "8") X(9, "9", "9")      \
    X(SPACE, "space", "Space") X(ENTER, "enter", "Enter") X(ESCAPE, "escape", "Escape")            \
    X(TAB, "tab", "Tab") X(BACKSPACE, "backspace", "Backspace") X(DELETE, "delete", "Delete")      \
    X(INSERT, "insert", "Insert") X(HOME, "home", "Home") X(END, "end", "End")                     \
    X(PAGE_UP, "pageup", "Page Up") X(PAGE_DOWN, "pagedown", "Page Down")                          \
    X(LEFT, "left", "Left arrow") X(RIGHT, "right", "Right arrow") X(UP, "up", "Up arrow")         \
    X(DOWN, "down", "Down arrow") X(SHIFT, "shift", "Either Shift")                                \
    X(CTRL, "ctrl", "Either Ctrl") X(ALT, "alt", "Either Alt") X(MINUS, "minus", "Minus")          \
    X(EQUAL, "equal", "Equals") X(COMMA, "comma", "Comma") X(PERIOD, "period", "Full stop")        \
    X(SLASH, "slash", "Slash") X(BACKSLASH, "backslash", "Backslash")                              \
    X(SEMICOLON, "semicolon", "Semicolon") X(APOSTROPHE, "apostrophe", "Apostrophe")               \
    X(GRAVE, "grave", "Grave accent") X(LEFT_BRACKET, "leftbracket", "Left bracket")               \
    X(RIGHT_BRACKET, "rightbracket", "Right bracket")                                              \
    X(F1, "f1", "F1") X(F2, "f2", "F2") X(F3, "f3", "F3") X(F4, "f4", "F4") X(F5, "f5", "F5")      \
    X(F6, "f6", "F6") X(F7, "f7", "F7") X(F8, "f8", "F8") X(F9, "f9", "F9") X(F10, "f10", "F10")   \
    X(F11, "f11", "F11") X(F12, "f12", "F12")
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

typedef struct OrrKeySet {
    uint64_t bits[2];
} OrrKeySet;

static inline bool orr_keys_have(OrrKeySet keys, OrrKey key) {
    return keys.bits[key / 64] >> key % 64 & 1;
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
} OrrInput;
