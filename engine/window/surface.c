#include "window/surface.h"
#include "core/memory.h"
#include "core/text.h"
#include "platform/headless.h"
#include "platform/names.h"
#include "window/devices.h"
#include "window/native.h"

#include <stdlib.h>
#include <string.h>

#define UNSAVED_MARK "* "

/* GLFW 3.3 refuses this hint harmlessly, and a program built with it may run with 3.4. */
#ifndef GLFW_WAYLAND_APP_ID
#define GLFW_WAYLAND_APP_ID 0x00026001
#endif

/* Has either a window or a headless context. */
struct OrrSurface {
    GLFWwindow *window;
    OrrDevices devices;
    OrrFrameCallback *frame_callback; /* In place of vsync on Wayland, or NULL. */
    int asked_width, asked_height;
    OrrHeadless *headless;
    OrrText marked_title; /* UNSAVED_MARK, then the title. */
    bool is_marked;
    char *own_title;                       /* For when the scene gives none. */
    int windowed[4];                       /* Its place and size, while it is full screen. */
    GLFWcursor *cursors[ORR_CURSOR_COUNT]; /* Each is made at its first use. */
    OrrCursor cursor;
};

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && value[0];
}

bool orr_display_is_named(void) {
    return !ORR_NAMES_DISPLAYS || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
}

static const char *glfw_cause(void) {
    const char *cause = NULL;
    glfwGetError(&cause);
    return cause ? cause : "no cause given";
}

/* GLFW is one for the whole process and other surfaces may be using it, so it is never ended. */
static bool start_glfw(OrrError *err) {
    enum { PLATFORM_HINT = 0x00050003, PLATFORM_X11 = 0x00060004 }; /* From GLFW 3.4 on. */
    int major, minor;
    glfwGetVersion(&major, &minor, NULL);
    /* Or it tries Wayland first, whose library then complains on standard error. */
    if (ORR_NAMES_DISPLAYS && (major > 3 || minor >= 4) && is_set("DISPLAY") &&
        !is_set("WAYLAND_DISPLAY"))
        glfwInitHint(PLATFORM_HINT, PLATFORM_X11);
    if (glfwInit()) {
        const char *mappings = getenv("SDL_GAMECONTROLLERCONFIG");
        if (mappings)
            glfwUpdateGamepadMappings(mappings);
        return true;
    }
    if (orr_display_is_named())
        orr_error_set(err, ORR_ERROR_SYSTEM,
                      "cannot open a window: the display does not answer (%s)", glfw_cause());
    else
        orr_error_set(err, ORR_ERROR_SYSTEM,
                      "cannot open a window: there is no display (DISPLAY is not set)");
    orr_error_append(err, "\nRun it on a desktop, or draw with no display: "
                          "--headless --frames 60 --screenshot picture.png");
    if (ORR_NAMES_DISPLAYS)
        orr_error_append(err,
                         "\nOn Debian, the package xvfb gives a virtual display (xvfb-run), and "
                         "xwayland gives one under Wayland.");
    return false;
}

static GLFWwindow *create_window(const OrrWindowDesc *desc, OrrError *err) {
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 1);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    /* The renderer draws off screen and copies the colours here. */
    glfwWindowHint(GLFW_SAMPLES, 0);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, !desc->is_hidden);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Orrery");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "orrery");
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "orrery");
    GLFWwindow *window = glfwCreateWindow(desc->width, desc->height, desc->title, NULL, NULL);
    if (!window)
        orr_error_set(err, ORR_ERROR_SYSTEM,
                      "cannot open a window: the display does not offer OpenGL 4.1 core (%s)\n"
                      "Install your graphics card's driver, or Mesa's. On Debian: "
                      "sudo apt install libgl1 libglx-mesa0 libgl1-mesa-dri\n"
                      "With Mesa, LIBGL_ALWAYS_SOFTWARE=1 draws on the CPU. "
                      "--no-render needs no OpenGL.",
                      glfw_cause());
    return window;
}

OrrSurface *orr_surface_open_window(const OrrWindowDesc *desc, OrrError *err) {
    if (!start_glfw(err))
        return NULL;
    orr_headless_release_current();
    GLFWwindow *window = create_window(desc, err);
    if (!window)
        return NULL;
    OrrSurface *surface = orr_alloc(1, sizeof *surface);
    surface->window = window;
    surface->asked_width = desc->width;
    surface->asked_height = desc->height;
    orr_text_printf(&surface->marked_title, UNSAVED_MARK "%s", desc->title);
    surface->own_title = orr_strdup(desc->title);
    orr_devices_attach(&surface->devices, window);
    glfwMakeContextCurrent(window);
    if (desc->vsync)
        surface->frame_callback = orr_frame_callback_create(window);
    glfwSwapInterval(desc->vsync && !surface->frame_callback ? 1 : 0);
    return surface;
}

/* A thread cannot have a window's context and a headless one current at once. */
static void release_current_window(void) {
    if (glfwGetCurrentContext()) /* NULL, harmlessly, before GLFW has started. */
        glfwMakeContextCurrent(NULL);
}

OrrSurface *orr_surface_open_headless(OrrError *err) {
    release_current_window();
    OrrHeadless *headless = orr_headless_open(err);
    if (!headless) {
        orr_error_prefix(err, "cannot start OpenGL");
        orr_error_append(err, "\nInstall your graphics card's driver, or Mesa's, which also draws "
                              "on the CPU. On Debian: "
                              "sudo apt install libegl1 libegl-mesa0 libgl1-mesa-dri\n"
                              "--no-render needs no OpenGL.");
        return NULL;
    }
    OrrSurface *surface = orr_alloc(1, sizeof *surface);
    surface->headless = headless;
    return surface;
}

void orr_surface_close(OrrSurface *surface) {
    if (!surface)
        return;
    orr_frame_callback_destroy(surface->frame_callback);
    if (surface->window)
        glfwDestroyWindow(surface->window);
    else
        orr_headless_close(surface->headless);
    for (size_t i = 0; i < ORR_CURSOR_COUNT; i++)
        if (surface->cursors[i])
            glfwDestroyCursor(surface->cursors[i]);
    orr_text_free(&surface->marked_title);
    free(surface->own_title);
    orr_devices_free(&surface->devices);
    free(surface);
}

void orr_surface_make_current(OrrSurface *surface) {
    if (surface->headless) {
        release_current_window();
        orr_headless_make_current(surface->headless);
    } else if (glfwGetCurrentContext() != surface->window) {
        orr_headless_release_current();
        glfwMakeContextCurrent(surface->window);
    }
}

void orr_surface_release(OrrSurface *surface) {
    if (surface->headless)
        orr_headless_release_current();
    else
        release_current_window();
}

OrrGlLoader orr_surface_gl_loader(const OrrSurface *surface) {
    return surface->window ? glfwGetProcAddress : orr_headless_gl_loader(surface->headless);
}

void orr_window_poll(OrrSurface *surface, OrrWindowEvents *events) {
    GLFWwindow *window = surface->window;
    orr_devices_forget(&surface->devices);
    glfwPollEvents();
    bool is_wanted = !surface->frame_callback || orr_frame_callback_wait(surface->frame_callback);
    *events = (OrrWindowEvents){.should_close = glfwWindowShouldClose(window)};
    /* On X11 a minimised window keeps its size. */
    if (is_wanted && glfwGetWindowAttrib(window, GLFW_VISIBLE) &&
        !glfwGetWindowAttrib(window, GLFW_ICONIFIED))
        glfwGetFramebufferSize(window, &events->width, &events->height);
    if (events->width <= 0 || events->height <= 0)
        events->width = events->height = 0;
    orr_devices_measure(&surface->devices, window, events->width, events->height);
    orr_devices_take(&surface->devices, events);
}

void orr_window_size(const OrrSurface *surface, int *width, int *height) {
    int size[2] = {0};
    glfwGetFramebufferSize(surface->window, &size[0], &size[1]);
    if (size[0] > 0 && size[1] > 0) {
        *width = size[0];
        *height = size[1];
    }
}

void orr_window_asked_size(const OrrSurface *surface, int *width, int *height) {
    *width = ORR_MAX((int)((float)surface->asked_width * surface->devices.scale), 1);
    *height = ORR_MAX((int)((float)surface->asked_height * surface->devices.scale), 1);
}

void orr_window_swap(OrrSurface *surface) {
    if (surface->frame_callback)
        orr_frame_callback_request(surface->frame_callback);
    glfwSwapBuffers(surface->window);
}

void orr_window_set_title(OrrSurface *surface, const char *title) {
    title = title[0] ? title : surface->own_title;
    if (strcmp(title, surface->marked_title.data + strlen(UNSAVED_MARK)) == 0)
        return;
    orr_text_clear(&surface->marked_title);
    orr_text_printf(&surface->marked_title, UNSAVED_MARK "%s", title);
    glfwSetWindowTitle(surface->window, surface->is_marked ? surface->marked_title.data : title);
}

/* The one that holds the window's middle. */
static GLFWmonitor *monitor_of(const int place[4]) {
    int count = 0, middle[] = {place[0] + place[2] / 2, place[1] + place[3] / 2};
    GLFWmonitor **all = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(all[i]);
        int x = 0, y = 0;
        glfwGetMonitorPos(all[i], &x, &y);
        if (mode && middle[0] >= x && middle[0] < x + mode->width && middle[1] >= y &&
            middle[1] < y + mode->height)
            return all[i];
    }
    return glfwGetPrimaryMonitor();
}

void orr_window_set_fullscreen(OrrSurface *surface, bool is_fullscreen) {
    GLFWwindow *window = surface->window;
    int *place = surface->windowed;
    if (is_fullscreen == (glfwGetWindowMonitor(window) != NULL))
        return;
    if (!is_fullscreen) {
        glfwSetWindowMonitor(window, NULL, place[0], place[1], place[2], place[3], GLFW_DONT_CARE);
        return;
    }
    glfwGetWindowPos(window, &place[0], &place[1]);
    glfwGetWindowSize(window, &place[2], &place[3]);
    GLFWmonitor *monitor = monitor_of(place);
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    glfwSetWindowAttrib(window, GLFW_AUTO_ICONIFY, GLFW_FALSE);
    if (mode)
        glfwSetWindowMonitor(window, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void orr_window_lock_mouse(OrrSurface *surface, bool is_locked) {
    if (is_locked != surface->devices.is_locked)
        orr_devices_lock(&surface->devices, surface->window, is_locked);
}

void orr_window_reuse(OrrSurface *surface, const char *title) {
    free(surface->own_title);
    surface->own_title = orr_strdup(title);
    orr_window_mark_unsaved(surface, false);
    orr_window_set_title(surface, "");
    orr_window_set_cursor(surface, ORR_CURSOR_ARROW);
}

void orr_window_keep_open(OrrSurface *surface) {
    glfwSetWindowShouldClose(surface->window, GLFW_FALSE);
}

void orr_window_mark_unsaved(OrrSurface *surface, bool has_unsaved) {
    if (surface->is_marked != has_unsaved)
        glfwSetWindowTitle(surface->window,
                           surface->marked_title.data + (has_unsaved ? 0 : strlen(UNSAVED_MARK)));
    surface->is_marked = has_unsaved;
}

void orr_window_set_cursor(OrrSurface *surface, OrrCursor cursor) {
    static const int shapes[ORR_CURSOR_COUNT] = {[ORR_CURSOR_TEXT] = GLFW_IBEAM_CURSOR,
                                                 [ORR_CURSOR_SIDEWAYS] = GLFW_HRESIZE_CURSOR,
                                                 [ORR_CURSOR_UP_AND_DOWN] = GLFW_VRESIZE_CURSOR};
    if (surface->cursor == cursor)
        return;
    if (cursor != ORR_CURSOR_ARROW && !surface->cursors[cursor])
        surface->cursors[cursor] = glfwCreateStandardCursor(shapes[cursor]);
    glfwSetCursor(surface->window, surface->cursors[cursor]);
    surface->cursor = cursor;
}

const char *orr_window_clipboard(OrrSurface *surface) {
    return glfwGetClipboardString(surface->window);
}

void orr_window_set_clipboard(OrrSurface *surface, const char *text) {
    glfwSetClipboardString(surface->window, text);
}
