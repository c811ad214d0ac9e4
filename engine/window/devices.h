/* Gathers a GLFW window's key and mouse events into one record a frame. Private to this module. */
#pragma once
#include "core/memory.h"
#include "window/surface.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

/* Codes after GLFW's own: one for each modifier, for when it is on and no key is known to hold it.
 */
enum { ORR_MODIFIER_COUNT = 3, ORR_KEY_CODE_COUNT = GLFW_KEY_LAST + 1 + ORR_MODIFIER_COUNT };

typedef struct OrrDevices {
    OrrInput input;
    OrrKeySet repeated;
    ORR_ARRAY(OrrDeviceEvent) ordered;
    OrrStrings dropped;
    /* By GLFW key: 1 + the OrrKey that it meant when it went down, or 0. Two may mean the same. */
    uint8_t held[ORR_KEY_CODE_COUNT];
    /* By GLFW key: 1 + the modifier that it has been seen to be remapped to, or 0. */
    uint8_t remapped[ORR_KEY_CODE_COUNT];
    int last_pressed; /* The GLFW key of the last key event if that was a press, or 0. */
    float pressed_at[ORR_BUTTON_COUNT][2];
    uint8_t buttons_dragging;
    uint8_t joysticks[ORR_PAD_COUNT]; /* By pad: 1 + GLFW's number for it, or 0. */
    float pixels_per_unit[2];         /* GLFW reports the mouse in the window system's units. */
    float scale;
    bool has_mouse, is_damaged;
    bool is_locked;
    double unbounded[2]; /* Where a locked mouse would be by now. */
} OrrDevices;

/* `devices` must last as long as the window. */
void orr_devices_attach(OrrDevices *devices, GLFWwindow *window);
void orr_devices_free(OrrDevices *devices);
/* Drops the lists that the last record pointed to. */
void orr_devices_forget(OrrDevices *devices);
/* Notes the window's new size and scale. */
void orr_devices_measure(OrrDevices *devices, GLFWwindow *window, int width, int height);
/* A locked mouse stays in the middle, and so never drags. */
void orr_devices_lock(OrrDevices *devices, GLFWwindow *window, bool is_locked);
/* Hands over what has been gathered, and starts the next frame's record. */
void orr_devices_take(OrrDevices *devices, OrrWindowEvents *events);
