/* What GLFW does not tell, asked of X11 or Wayland. Their libraries are not linked: GLFW has loaded
 * the one that it uses, and may be a later version than the build saw. Private to this module. */
#pragma once
#include "platform/library.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

/* The keysym that the X11 keymap gives a key with no modifier held. 0 on Wayland. */
unsigned long orr_x11_keysym(int scancode);

/* Wayland's frame callback, by which the compositor asks for the next picture. It does not while
 * the window is hidden, and a swap with vsync would wait for it for that long. */
typedef struct OrrFrameCallback OrrFrameCallback;

/* NULL on X11. */
OrrFrameCallback *orr_frame_callback_create(GLFWwindow *window);
/* Before the window is destroyed. */
void orr_frame_callback_destroy(OrrFrameCallback *callback);
/* Before a swap. */
void orr_frame_callback_request(OrrFrameCallback *callback);
/* Handles GLFW's events until the callback comes, or for a moment after the request. False if it
 * has not come, and so the window is hidden. */
bool orr_frame_callback_wait(OrrFrameCallback *callback);
