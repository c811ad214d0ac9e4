#include "editor/widgets/input_feed.h"
#include "platform/clock.h"

#include <string.h>

/* Seconds. So that a slow frame between two clicks does not undo a double click. */
#define LONGEST_DT 0.1

static void run_pass(OrrInputFeed *feed, OrrKey key) {
    double now = orr_clock_now();
    feed->input.dt = (float)ORR_MIN(now - feed->time, LONGEST_DT);
    feed->input.key = key;
    feed->input.typed = orr_text_string(&feed->typed);
    feed->time = now;
    feed->claims = feed->run_pass(feed->user, &feed->input);
    feed->input.wheel = 0;
    feed->has_news = false;
    orr_text_clear(&feed->typed);
}

void orr_feed_pass(OrrInputFeed *feed) {
    run_pass(feed, ORR_KEY_COUNT);
}

static void catch_up(OrrInputFeed *feed) {
    if (feed->has_news)
        orr_feed_pass(feed);
}

/* The passes before and after let widgets see the mouse arrive, and act on what they opened. */
static void feed_button(OrrInputFeed *feed, const OrrDeviceEvent *event) {
    uint8_t bit = (uint8_t)(1U << event->code);
    catch_up(feed);
    if (event->is_down && !feed->input.buttons)
        feed->holds_buttons = feed->claims.has_mouse;
    feed->input.buttons = event->is_down ? feed->input.buttons | bit : feed->input.buttons & ~bit;
    orr_feed_pass(feed);
    orr_feed_pass(feed);
}

static void feed_key(OrrInputFeed *feed, const OrrDeviceEvent *event) {
    OrrKey key = (OrrKey)event->code;
    bool is_taken = feed->claims.has_keyboard && key < ORR_KEY_F1;
    if (key == ORR_KEY_CTRL || key == ORR_KEY_SHIFT || key == ORR_KEY_ALT) {
        catch_up(feed);
        bool *other = key == ORR_KEY_SHIFT ? &feed->input.shift : &feed->input.alt;
        *(key == ORR_KEY_CTRL ? &feed->input.ctrl : other) = event->is_down;
    } else if (event->is_down && (key > ORR_KEY_SPACE || feed->input.ctrl || !is_taken)) {
        catch_up(feed);
        run_pass(feed, key);
        is_taken |= feed->claims.has_key;
        orr_feed_pass(feed);
    }
    if (event->is_down && is_taken)
        orr_keys_set(&feed->held_keys, key, true);
}

static void feed_event(OrrInputFeed *feed, const OrrDeviceEvent *event) {
    switch (event->kind) {
    case ORR_EVENT_KEY:
        feed_key(feed, event);
        return;
    case ORR_EVENT_BUTTON:
        feed_button(feed, event);
        return;
    case ORR_EVENT_CHARACTER:
        orr_utf8_add(&feed->typed, event->code);
        break;
    case ORR_EVENT_MOVE:
        memcpy(feed->input.mouse, event->value, sizeof feed->input.mouse);
        feed->input.has_mouse = true;
        break;
    case ORR_EVENT_WHEEL:
        feed->input.wheel += event->value[1];
        break;
    }
    feed->has_news = true;
}

static void withhold_keys(OrrInputFeed *feed, OrrWindowEvents *events) {
    OrrInput *input = &events->input;
    for (size_t i = 0; i < ORR_COUNT(feed->held_keys.bits); i++) {
        uint64_t held = feed->held_keys.bits[i];
        feed->held_keys.bits[i] &= input->down.bits[i];
        input->down.bits[i] &= ~held;
        input->pressed.bits[i] &= ~held;
        input->released.bits[i] &= ~held;
        events->repeated.bits[i] &= ~held;
        if (held)
            memset(input->text, 0, sizeof input->text);
    }
}

static void withhold_mouse(OrrInputFeed *feed, OrrWindowEvents *events) {
    OrrInput *input = &events->input;
    bool is_scenes = input->buttons_down ? !feed->holds_buttons : !feed->claims.has_mouse;
    if (feed->holds_buttons) {
        input->buttons_down = input->buttons_pressed = input->buttons_clicked = 0;
        memset(input->dragged, 0, sizeof input->dragged);
    }
    if (!is_scenes) {
        input->wheel = input->mouse_moved[0] = input->mouse_moved[1] = 0;
        events->has_mouse = false;
    }
}

void orr_feed_events(OrrInputFeed *feed, OrrWindowEvents *events) {
    for (size_t i = 0; i < events->ordered_count; i++)
        feed_event(feed, &events->ordered[i]);
    catch_up(feed);
    feed->input.has_mouse = events->has_mouse;
    withhold_keys(feed, events);
    withhold_mouse(feed, events);
}

void orr_feed_release(OrrInputFeed *feed) {
    feed->input.buttons = 0;
    feed->input.ctrl = feed->input.shift = feed->input.alt = false;
    feed->holds_buttons = false;
    feed->held_keys = (OrrKeySet){0};
}
