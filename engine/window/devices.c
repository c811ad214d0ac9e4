#include "window/devices.h"
#include "core/text.h"
#include "window/native.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEAD_ZONE 0.15F /* A stick at rest is seldom quite in the middle. */
#define NO_KEY ORR_KEY_COUNT

/* GLFW's codes for printing keys are the characters of the US layout, in upper case. */
static OrrKey key_of_code(int code) {
    static const struct {
        int code;
        OrrKey key;
    } keys[] = {
        {GLFW_KEY_SPACE, ORR_KEY_SPACE},
        {GLFW_KEY_ENTER, ORR_KEY_ENTER},
        {GLFW_KEY_KP_ENTER, ORR_KEY_ENTER},
        {GLFW_KEY_ESCAPE, ORR_KEY_ESCAPE},
        {GLFW_KEY_TAB, ORR_KEY_TAB},
        {GLFW_KEY_BACKSPACE, ORR_KEY_BACKSPACE},
        {GLFW_KEY_DELETE, ORR_KEY_DELETE},
        {GLFW_KEY_INSERT, ORR_KEY_INSERT},
        {GLFW_KEY_HOME, ORR_KEY_HOME},
        {GLFW_KEY_END, ORR_KEY_END},
        {GLFW_KEY_PAGE_UP, ORR_KEY_PAGE_UP},
        {GLFW_KEY_PAGE_DOWN, ORR_KEY_PAGE_DOWN},
        {GLFW_KEY_LEFT, ORR_KEY_LEFT},
        {GLFW_KEY_RIGHT, ORR_KEY_RIGHT},
        {GLFW_KEY_UP, ORR_KEY_UP},
        {GLFW_KEY_DOWN, ORR_KEY_DOWN},
        {GLFW_KEY_LEFT_SHIFT, ORR_KEY_SHIFT},
        {GLFW_KEY_RIGHT_SHIFT, ORR_KEY_SHIFT},
        {GLFW_KEY_LEFT_CONTROL, ORR_KEY_CTRL},
        {GLFW_KEY_RIGHT_CONTROL, ORR_KEY_CTRL},
        {GLFW_KEY_LEFT_ALT, ORR_KEY_ALT},
        {GLFW_KEY_RIGHT_ALT, ORR_KEY_ALT},
        {GLFW_KEY_MINUS, ORR_KEY_MINUS},
        {GLFW_KEY_KP_SUBTRACT, ORR_KEY_MINUS},
        {GLFW_KEY_EQUAL, ORR_KEY_EQUAL},
        {GLFW_KEY_COMMA, ORR_KEY_COMMA},
        {GLFW_KEY_PERIOD, ORR_KEY_PERIOD},
        {GLFW_KEY_SLASH, ORR_KEY_SLASH},
        {GLFW_KEY_BACKSLASH, ORR_KEY_BACKSLASH},
        {GLFW_KEY_SEMICOLON, ORR_KEY_SEMICOLON},
        {GLFW_KEY_APOSTROPHE, ORR_KEY_APOSTROPHE},
        {GLFW_KEY_GRAVE_ACCENT, ORR_KEY_GRAVE},
        {GLFW_KEY_LEFT_BRACKET, ORR_KEY_LEFT_BRACKET},
        {GLFW_KEY_RIGHT_BRACKET, ORR_KEY_RIGHT_BRACKET},
    };
    if (code >= GLFW_KEY_A && code <= GLFW_KEY_Z)
        return (OrrKey)(ORR_KEY_A + code - GLFW_KEY_A);
    if (code >= GLFW_KEY_0 && code <= GLFW_KEY_9)
        return (OrrKey)(ORR_KEY_0 + code - GLFW_KEY_0);
    if (code >= GLFW_KEY_KP_0 && code <= GLFW_KEY_KP_9)
        return (OrrKey)(ORR_KEY_0 + code - GLFW_KEY_KP_0);
    if (code >= GLFW_KEY_F1 && code <= GLFW_KEY_F12)
        return (OrrKey)(ORR_KEY_F1 + code - GLFW_KEY_F1);
    for (size_t i = 0; i < ORR_COUNT(keys); i++)
        if (keys[i].code == code)
            return keys[i].key;
    return NO_KEY;
}

/* GLFW names a key that prints nothing by its place, though the keymap may have made it another,
 * as ctrl:nocaps does. X11 can be asked. */
static int code_in_keymap(int code, int scancode) {
    static const struct {
        unsigned long keysym;
        int code;
    } keys[] = {{0xFF08, GLFW_KEY_BACKSPACE},    {0xFF1B, GLFW_KEY_ESCAPE},
                {0xFFE1, GLFW_KEY_LEFT_SHIFT},   {0xFFE2, GLFW_KEY_RIGHT_SHIFT},
                {0xFFE3, GLFW_KEY_LEFT_CONTROL}, {0xFFE4, GLFW_KEY_RIGHT_CONTROL},
                {0xFFE5, GLFW_KEY_CAPS_LOCK},    {0xFFE9, GLFW_KEY_LEFT_ALT},
                {0xFFEA, GLFW_KEY_RIGHT_ALT},    {0xFFEB, GLFW_KEY_LEFT_SUPER},
                {0xFFEC, GLFW_KEY_RIGHT_SUPER}};
    unsigned long keysym = orr_x11_keysym(scancode);
    for (size_t i = 0; i < ORR_COUNT(keys); i++)
        if (keys[i].keysym == keysym)
            return keys[i].code;
    return code;
}

/* A key means what the user's layout prints on it. Digits, which need Shift on some layouts, and
 * keys that print something with no name here (a Cyrillic letter) mean what they do in the US. */
static OrrKey key_in_layout(int code) {
    bool is_digit = code >= GLFW_KEY_0 && code <= GLFW_KEY_9;
    const char *name = is_digit ? NULL : glfwGetKeyName(code, 0);
    OrrKey key = NO_KEY;
    if (name && name[0] && !name[1])
        key = key_of_code(name[0] >= 'a' && name[0] <= 'z' ? name[0] - 'a' + 'A' : name[0]);
    return key == NO_KEY ? key_of_code(code) : key;
}

static void note_change(OrrDevices *devices, OrrDeviceEventKind kind, uint32_t code, bool is_down) {
    ORR_PUSH(devices->ordered, (OrrDeviceEvent){.kind = kind, .code = code, .is_down = is_down});
}

static void strike_key(OrrDevices *devices, OrrKey key) {
    orr_keys_set(&devices->repeated, key, true);
    note_change(devices, ORR_EVENT_KEY, key, true);
}

static void press_key(OrrDevices *devices, int code, OrrKey key) {
    if (key == NO_KEY)
        return;
    devices->held[code] = (uint8_t)(key + 1);
    if (!orr_keys_have(devices->input.down, key))
        orr_keys_set(&devices->input.pressed, key, true);
    orr_keys_set(&devices->input.down, key, true);
    strike_key(devices, key);
}

static void release_key(OrrDevices *devices, int code) {
    OrrKey key = (OrrKey)(devices->held[code] - 1);
    devices->held[code] = 0;
    if (!memchr(devices->held, (int)key + 1, sizeof devices->held)) {
        orr_keys_set(&devices->input.down, key, false);
        orr_keys_set(&devices->input.released, key, true);
        note_change(devices, ORR_EVENT_KEY, key, false);
    }
}

static bool is_modifier(OrrKey key) {
    return key == ORR_KEY_SHIFT || key == ORR_KEY_CTRL || key == ORR_KEY_ALT;
}

/* The key that was pressed last has turned it on, unless that has another use. */
static void turn_on_modifier(OrrDevices *devices, OrrKey modifier, int spare_code) {
    int code = devices->last_pressed;
    if (!code || (devices->held[code] && !is_modifier((OrrKey)(devices->held[code] - 1)))) {
        press_key(devices, spare_code, modifier);
        return;
    }
    if (devices->held[code])
        release_key(devices, code);
    press_key(devices, code, modifier);
    devices->remapped[code] = devices->held[code];
    devices->last_pressed = 0;
}

/* The right Alt key stays Alt where it is AltGr, which is not among GLFW's modifiers. */
static void turn_off_modifier(OrrDevices *devices, OrrKey modifier) {
    for (int code = 0; code < ORR_KEY_CODE_COUNT; code++) {
        if (devices->held[code] == modifier + 1 && code != GLFW_KEY_RIGHT_ALT) {
            release_key(devices, code);
            devices->remapped[code] = 0;
        }
    }
}

/* Each key and button event has the modifiers that were on just before it. They overrule the keys
 * that seem to be held, which cannot show a sticky key, or on Wayland a remapped one. */
static void follow_modifiers(OrrDevices *devices, int modifiers) {
    static const struct {
        int bit;
        OrrKey key;
    } all[ORR_MODIFIER_COUNT] = {{GLFW_MOD_SHIFT, ORR_KEY_SHIFT},
                                 {GLFW_MOD_CONTROL, ORR_KEY_CTRL},
                                 {GLFW_MOD_ALT, ORR_KEY_ALT}};
    for (int i = 0; i < ORR_MODIFIER_COUNT; i++)
        if (!(modifiers & all[i].bit) && orr_keys_have(devices->input.down, all[i].key))
            turn_off_modifier(devices, all[i].key);
    for (int i = 0; i < ORR_MODIFIER_COUNT; i++)
        if ((modifiers & all[i].bit) && !orr_keys_have(devices->input.down, all[i].key))
            turn_on_modifier(devices, all[i].key, GLFW_KEY_LAST + 1 + i);
}

/* No event will say when a modifier with no key goes off, so it ends with what it modified. */
static void release_spare_codes(OrrDevices *devices) {
    for (int code = GLFW_KEY_LAST + 1; code < ORR_KEY_CODE_COUNT; code++)
        if (devices->held[code])
            release_key(devices, code);
}

static void on_key(GLFWwindow *window, int code, int scancode, int action, int modifiers) {
    OrrDevices *devices = glfwGetWindowUserPointer(window);
    follow_modifiers(devices, modifiers);
    bool is_known = code > 0 && code <= GLFW_KEY_LAST;
    devices->last_pressed = is_known && action == GLFW_PRESS ? code : 0;
    if (!is_known)
        return;
    if (action == GLFW_PRESS)
        press_key(devices, code,
                  devices->remapped[code] ? (OrrKey)(devices->remapped[code] - 1)
                                          : key_in_layout(code_in_keymap(code, scancode)));
    else if (devices->held[code] && action == GLFW_REPEAT)
        strike_key(devices, (OrrKey)(devices->held[code] - 1));
    else if (devices->held[code])
        release_key(devices, code);
    if (action == GLFW_RELEASE)
        release_spare_codes(devices);
}

static void on_character(GLFWwindow *window, unsigned code_point) {
    OrrDevices *devices = glfwGetWindowUserPointer(window);
    OrrText text = {0};
    orr_utf8_add(&text, code_point);
    orr_input_type(&devices->input, text.data, text.length);
    orr_text_free(&text);
    note_change(devices, ORR_EVENT_CHARACTER, code_point, true);
}

static void on_button(GLFWwindow *window, int code, int action, int modifiers) {
    _Static_assert(GLFW_MOUSE_BUTTON_RIGHT == ORR_BUTTON_RIGHT &&
                       GLFW_MOUSE_BUTTON_MIDDLE == ORR_BUTTON_MIDDLE,
                   "buttons are numbered as in GLFW");
    OrrDevices *devices = glfwGetWindowUserPointer(window);
    OrrInput *input = &devices->input;
    if (code >= ORR_BUTTON_COUNT)
        return;
    uint8_t bit = (uint8_t)(1U << code);
    follow_modifiers(devices, modifiers);
    note_change(devices, ORR_EVENT_BUTTON, (uint32_t)code, action == GLFW_PRESS);
    if (action == GLFW_PRESS) {
        input->buttons_down |= bit;
        input->buttons_pressed |= bit;
        memcpy(devices->pressed_at[code], input->mouse, sizeof input->mouse);
    } else {
        input->buttons_clicked |= input->buttons_down & bit & ~devices->buttons_dragging;
        input->buttons_down &= (uint8_t)~bit;
        devices->buttons_dragging &= (uint8_t)~bit;
        release_spare_codes(devices);
    }
}

static void drag(OrrDevices *devices, int button, const float to[2]) {
    const float *from = devices->input.mouse;
    if (!(devices->buttons_dragging >> button & 1)) {
        from = devices->pressed_at[button];
        if (hypotf(to[0] - from[0], to[1] - from[1]) <= ORR_CLICK_SLIP * devices->scale)
            return;
        devices->buttons_dragging |= (uint8_t)(1U << button);
    }
    for (int i = 0; i < 2; i++)
        devices->input.dragged[button][i] += to[i] - from[i];
}

static void on_move(GLFWwindow *window, double x, double y) {
    OrrDevices *devices = glfwGetWindowUserPointer(window);
    OrrInput *input = &devices->input;
    for (int i = 0; devices->is_locked && i < 2; i++) {
        input->mouse_moved[i] +=
            (float)((i ? y : x) - devices->unbounded[i]) * devices->pixels_per_unit[i];
        devices->unbounded[i] = i ? y : x;
    }
    if (devices->is_locked)
        return;
    float to[2] = {(float)x * devices->pixels_per_unit[0], (float)y * devices->pixels_per_unit[1]};
    ORR_PUSH(devices->ordered, (OrrDeviceEvent){ORR_EVENT_MOVE, .value = {to[0], to[1]}});
    for (int button = 0; button < ORR_BUTTON_COUNT; button++)
        if (input->buttons_down >> button & 1)
            drag(devices, button, to);
    for (int i = 0; i < 2; i++) {
        input->mouse_moved[i] += to[i] - input->mouse[i];
        input->mouse[i] = to[i];
    }
}

static void on_wheel(GLFWwindow *window, ORR_UNUSED double x, double y) {
    OrrDevices *devices = glfwGetWindowUserPointer(window);
    devices->input.wheel += (float)y;
    ORR_PUSH(devices->ordered, (OrrDeviceEvent){ORR_EVENT_WHEEL, .value = {0, (float)y}});
}

static void on_enter(GLFWwindow *window, int has_entered) {
    OrrDevices *devices = glfwGetWindowUserPointer(window);
    devices->has_mouse = has_entered;
}

static void on_refresh(GLFWwindow *window) {
    OrrDevices *devices = glfwGetWindowUserPointer(window);
    devices->is_damaged = true;
}

static void on_drop(GLFWwindow *window, int count, const char **paths) {
    OrrDevices *devices = glfwGetWindowUserPointer(window);
    for (int i = 0; i < count; i++)
        ORR_PUSH(devices->dropped, orr_strdup(paths[i]));
}

static void read_mouse(OrrDevices *devices, GLFWwindow *window) {
    glfwGetCursorPos(window, &devices->unbounded[0], &devices->unbounded[1]);
    for (int i = 0; i < 2; i++)
        devices->input.mouse[i] = (float)devices->unbounded[i] * devices->pixels_per_unit[i];
}

void orr_devices_attach(OrrDevices *devices, GLFWwindow *window) {
    *devices = (OrrDevices){.pixels_per_unit = {1, 1}, .scale = 1};
    glfwSetWindowUserPointer(window, devices);
    glfwSetKeyCallback(window, on_key);
    glfwSetCharCallback(window, on_character);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetCursorPosCallback(window, on_move);
    glfwSetScrollCallback(window, on_wheel);
    glfwSetCursorEnterCallback(window, on_enter);
    glfwSetDropCallback(window, on_drop);
    glfwSetWindowRefreshCallback(window, on_refresh);
    devices->has_mouse = glfwGetWindowAttrib(window, GLFW_HOVERED);

    int width = 0, height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    orr_devices_measure(devices, window, width, height);
    read_mouse(devices, window);
}

void orr_devices_free(OrrDevices *devices) {
    orr_devices_forget(devices);
    free(devices->ordered.items);
}

void orr_devices_forget(OrrDevices *devices) {
    devices->ordered.count = 0;
    orr_strings_free(&devices->dropped);
}

void orr_devices_measure(OrrDevices *devices, GLFWwindow *window, int width, int height) {
    int units[2] = {0};
    float scale = 0;
    glfwGetWindowSize(window, &units[0], &units[1]);
    glfwGetWindowContentScale(window, &scale, NULL);
    devices->scale = scale > 0 ? scale : 1;
    for (int i = 0; devices->is_locked && i < 2; i++)
        devices->input.mouse[i] = floorf((float)(i ? height : width) / 2);
    if (width > 0 && height > 0 && units[0] > 0 && units[1] > 0) {
        devices->pixels_per_unit[0] = (float)width / (float)units[0];
        devices->pixels_per_unit[1] = (float)height / (float)units[1];
    }
}

void orr_devices_lock(OrrDevices *devices, GLFWwindow *window, bool is_locked) {
    glfwSetInputMode(window, GLFW_CURSOR, is_locked ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    devices->is_locked = is_locked;
    read_mouse(devices, window);
}

static OrrPad read_pad(const GLFWgamepadstate *state) {
    OrrPad pad = {0};
    for (int i = 0; i < ORR_PAD_BUTTON_COUNT; i++)
        pad.buttons |= (uint32_t)(state->buttons[i] == GLFW_PRESS) << i;
    for (int x = ORR_PAD_LEFT_X; x <= ORR_PAD_RIGHT_X; x += 2) {
        float tilt = hypotf(state->axes[x], state->axes[x + 1]);
        for (int i = x; tilt > DEAD_ZONE && i <= x + 1; i++)
            pad.axes[i] = state->axes[i] / tilt * fminf((tilt - DEAD_ZONE) / (1 - DEAD_ZONE), 1);
    }
    for (int i = ORR_PAD_LEFT_TRIGGER; i <= ORR_PAD_RIGHT_TRIGGER; i++)
        pad.axes[i] = (state->axes[i] + 1) / 2;
    return pad;
}

/* Each keeps its number for as long as it is plugged in. */
static void read_pads(OrrDevices *devices) {
    memset(devices->input.pads, 0, sizeof devices->input.pads);
    for (int joystick = GLFW_JOYSTICK_1; joystick <= GLFW_JOYSTICK_LAST; joystick++) {
        GLFWgamepadstate state;
        bool is_there = glfwGetGamepadState(joystick, &state);
        uint8_t *place = memchr(devices->joysticks, joystick + 1, ORR_PAD_COUNT);
        if (!place && is_there)
            place = memchr(devices->joysticks, 0, ORR_PAD_COUNT);
        if (place)
            *place = (uint8_t)(is_there ? joystick + 1 : 0);
        if (place && is_there)
            devices->input.pads[place - devices->joysticks] = read_pad(&state);
    }
}

void orr_devices_take(OrrDevices *devices, OrrWindowEvents *events) {
    read_pads(devices);
    events->input = devices->input;
    events->repeated = devices->repeated;
    events->has_mouse = devices->has_mouse;
    events->ordered = devices->ordered.items;
    events->ordered_count = devices->ordered.count;
    events->dropped = devices->dropped.items;
    events->dropped_count = devices->dropped.count;
    events->scale = devices->scale;
    events->is_damaged = devices->is_damaged;
    devices->is_damaged = false;
    devices->input = orr_input_held(&events->input);
    devices->repeated = (OrrKeySet){0};
}
