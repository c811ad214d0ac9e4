/* Feeds a window's events to the panels in the order in which they came, with a pass for each that
 * matters, so that nothing is lost or reordered however slow the frames are. */
#pragma once
#include "core/text.h"
#include "editor/widgets/ui.h"
#include "window/surface.h"

/* What the panels lay claim to, as of the end of a pass. */
typedef struct OrrInputCapture {
    bool has_mouse;    /* Unless it is over the bare picture. */
    bool has_keyboard; /* Text is being typed, or a pop-up is open. */
    bool has_key;      /* The pass acted on its key. */
} OrrInputCapture;

typedef struct OrrInputFeed {
    OrrInputCapture (*run_pass)(void *user, const OrrUiInput *input);
    void *user;

    OrrUiInput input;
    OrrInputCapture claims;
    OrrText typed;
    double time;
    bool has_news;      /* `input` has something that no pass has seen. */
    bool holds_buttons; /* They went down on the panels. */
    OrrKeySet held_keys;
} OrrInputFeed;

/* Runs a pass with no new event. */
void orr_feed_pass(OrrInputFeed *feed);
/* Runs passes for the events, and takes out of them whatever was for the panels. */
void orr_feed_events(OrrInputFeed *feed, OrrWindowEvents *events);
/* Lets go of every button and key, as the panels are put away. */
void orr_feed_release(OrrInputFeed *feed);
