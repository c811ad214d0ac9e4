#include "window/native.h"
#include "core/memory.h"
#include "platform/clock.h"

#include <stdlib.h>

/* Seconds. Longer than a frame of any monitor. */
#define HIDDEN_AFTER 0.1

/* Each of GLFW's native accessors exists only if it was built for that window system, and gives
 * NULL if another is in use. */
static void *find(const char *library_name, const char *name) {
    OrrLibrary *library = orr_library_if_loaded(library_name);
    return library ? (void *)orr_library_function(library, name) : NULL;
}

unsigned long orr_x11_keysym(int scancode) {
    void *(*get_display)(void) = find("libglfw.so.3", "glfwGetX11Display");
    unsigned long (*look_up)(void *display, uint8_t keycode, int group, int level) =
        find("libX11.so.6", "XkbKeycodeToKeysym");
    void *display = get_display && look_up ? get_display() : NULL;
    return display ? look_up(display, (uint8_t)scancode, 0, 0) : 0;
}

struct OrrFrameCallback {
    void *surface;
    void *pending; /* A wl_callback, or NULL. */
    double requested_at;
    /* From libwayland-client. */
    const void *interface;
    void *(*send_request)(void *proxy, uint32_t opcode, const void *interface, ...);
    int (*add_listener)(void *proxy, const void *listener, void *user);
    void (*destroy)(void *proxy);
};

OrrFrameCallback *orr_frame_callback_create(GLFWwindow *window) {
    const char *client = "libwayland-client.so.0";
    void *(*get_surface)(GLFWwindow * window) = find("libglfw.so.3", "glfwGetWaylandWindow");
    void *surface = get_surface ? get_surface(window) : NULL;
    if (!surface)
        return NULL;
    OrrFrameCallback *callback = orr_alloc(1, sizeof *callback);
    *callback = (OrrFrameCallback){.surface = surface,
                                   .interface = find(client, "wl_callback_interface"),
                                   .send_request = find(client, "wl_proxy_marshal_constructor"),
                                   .add_listener = find(client, "wl_proxy_add_listener"),
                                   .destroy = find(client, "wl_proxy_destroy")};
    return callback;
}

void orr_frame_callback_destroy(OrrFrameCallback *callback) {
    if (callback && callback->pending)
        callback->destroy(callback->pending);
    free(callback);
}

static void on_done(void *user, void *proxy, ORR_UNUSED uint32_t time) {
    OrrFrameCallback *callback = user;
    callback->destroy(proxy);
    callback->pending = NULL;
}

void orr_frame_callback_request(OrrFrameCallback *callback) {
    enum { WL_SURFACE_FRAME = 3 };
    static void (*const listener[])(void *user, void *proxy, uint32_t time) = {on_done};
    if (callback->pending)
        return;
    callback->requested_at = orr_clock_now();
    callback->pending =
        callback->send_request(callback->surface, WL_SURFACE_FRAME, callback->interface, NULL);
    if (callback->pending)
        callback->add_listener(callback->pending, listener, callback);
}

bool orr_frame_callback_wait(OrrFrameCallback *callback) {
    while (callback->pending) {
        double left = callback->requested_at + HIDDEN_AFTER - orr_clock_now();
        if (left <= 0)
            return false;
        glfwWaitEventsTimeout(left);
    }
    return true;
}
