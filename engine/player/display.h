/* Shows the player's pictures in its window, when they are new, and times that for the renderer. */
#pragma once
#include "runtime/engine.h"

/* Zeroed has shown nothing. */
typedef struct OrrDisplay {
    int width,
        height; /* The window's. The picture of a batch keeps its size, whatever these are. */
    bool must_present, was_slow;
    uint64_t version;    /* Of what it shows. */
    bool has_presented;  /* In the last call. */
    double presented_at; /* By the clock. */
} OrrDisplay;

void orr_display_take_events(OrrDisplay *display, const OrrWindowEvents *events);
/* Shows the editor's screen, or else the engine's picture. Drawing began at `start` by the clock,
 * after `update_seconds` of other work. */
void orr_display_present(OrrDisplay *display, OrrEngine *engine, bool is_screen, double start,
                         double update_seconds);
