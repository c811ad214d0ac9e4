/* An OpenGL 4.1 core context, either in a window or off screen with no display. It is current from
 * its creation on. When there is none to be had, the error says what is missing and how to get it.
 */
#pragma once
#include "core/error.h"
#include "platform/input.h"

typedef struct OrrSurface OrrSurface;
typedef void (*OrrGlFunction)(void);
typedef OrrGlFunction (*OrrGlLoader)(const char *name);

typedef struct OrrWindowDesc {
    const char *title;
    int width, height; /* Before the monitor's scale is applied. */
    bool vsync, is_hidden;
} OrrWindowDesc;

typedef enum OrrDeviceEventKind {
    ORR_EVENT_KEY,       /* `code` is an OrrKey. A repeat is another press. */
    ORR_EVENT_CHARACTER, /* `code` is a code point. */
    ORR_EVENT_BUTTON,    /* `code` is an OrrButton. */
    ORR_EVENT_MOVE,      /* `value` is the mouse, in pixels. */
    ORR_EVENT_WHEEL,     /* `value` is in notches. */
} OrrDeviceEventKind;

typedef struct OrrDeviceEvent {
    OrrDeviceEventKind kind;
    uint32_t code;
    bool is_down;
    float value[2];
} OrrDeviceEvent;

typedef enum OrrCursor {
    ORR_CURSOR_ARROW,
    ORR_CURSOR_TEXT,
    ORR_CURSOR_SIDEWAYS,
    ORR_CURSOR_UP_AND_DOWN,
    ORR_CURSOR_COUNT,
} OrrCursor;

/* What happened to a window since it was last asked. */
typedef struct OrrWindowEvents {
    OrrInput input;
    OrrKeySet repeated; /* Pressed, or held long enough to repeat. */
    int width, height;  /* In pixels; 0 while minimised or hidden. */
    float scale;        /* Pixels for each unit of a 96 dpi screen. */
    bool has_mouse;     /* It is over the window. */
    bool should_close;
    bool is_damaged;               /* What it showed must be shown again. */
    const OrrDeviceEvent *ordered; /* All that led to `input`. It lasts until the next poll. */
    size_t ordered_count;
    char *const *dropped; /* The paths of files, which last as long. */
    size_t dropped_count;
} OrrWindowEvents;

/* Whether the environment names a display to try. */
bool orr_display_is_named(void);

OrrSurface *orr_surface_open_window(const OrrWindowDesc *desc, OrrError *err);
OrrSurface *orr_surface_open_headless(OrrError *err);
void orr_surface_close(OrrSurface *surface);

/* Needed only when one thread uses several surfaces. */
void orr_surface_make_current(OrrSurface *surface);
/* Leaves the thread with no context, so that another thread may take this one. */
void orr_surface_release(OrrSurface *surface);
OrrGlLoader orr_surface_gl_loader(const OrrSurface *surface);

/* For windows alone. */
void orr_window_poll(OrrSurface *surface, OrrWindowEvents *events);
/* In pixels. It leaves them as they are if the window has no size. */
void orr_window_size(const OrrSurface *surface, int *width, int *height);
/* In pixels: the size that it was opened with, which a window manager need not grant. */
void orr_window_asked_size(const OrrSurface *surface, int *width, int *height);
void orr_window_swap(OrrSurface *surface);
/* Hands it on to another scene, as if newly opened with this title. */
void orr_window_reuse(OrrSurface *surface, const char *title);
/* These three cost nothing if it is so already. An empty title is the one that it was opened with.
 */
void orr_window_set_title(OrrSurface *surface, const char *title);
void orr_window_set_fullscreen(OrrSurface *surface, bool is_fullscreen);
void orr_window_lock_mouse(OrrSurface *surface, bool is_locked);
/* Turns down the user's request to close it. */
void orr_window_keep_open(OrrSurface *surface);
/* Puts a star before its title, or takes that away. */
void orr_window_mark_unsaved(OrrSurface *surface, bool has_unsaved);
void orr_window_set_cursor(OrrSurface *surface, OrrCursor cursor);
/* NULL if it holds no text. It lasts until the next call. */
const char *orr_window_clipboard(OrrSurface *surface);
void orr_window_set_clipboard(OrrSurface *surface, const char *text);
