#include "runtime/simulation/net_events.h"

#include <string.h>

void orr_tiding_write(OrrText *out, OrrTidingHeading heading, OrrString event) {
    orr_text_clear(out);
    orr_text_add(out, (const char *)&heading, sizeof heading);
    orr_text_add(out, event.text, event.length);
}

OrrTidingHeading orr_tiding_heading(const char *tiding) {
    OrrTidingHeading heading;
    memcpy(&heading, tiding, sizeof heading);
    return heading;
}

void orr_tiding_tell_event(OrrSimulation *simulation, const OrrEvent *event, uint32_t client) {
    OrrValue args[] = {orr_string_value(event->name),
                       event->data,
                       {.type = client ? ORR_TYPE_INT : ORR_TYPE_NONE, .integer = client}};
    orr_scripts_tell(simulation->scripts, &orr_event_callback, args, NULL);
}

static void add_answer(void *user, OrrEntity entity) {
    OrrSimulation *simulation = user;
    ORR_PUSH(simulation->answers, entity);
}

void orr_tiding_tell(OrrSimulation *simulation, const char *tiding, size_t length) {
    OrrAudience *audience = &simulation->frame->audience;
    OrrTidingHeading heading = orr_tiding_heading(tiding);
    OrrValue client = {.type = ORR_TYPE_INT, .integer = heading.client};
    OrrListener *listener = orr_audience_find(audience, heading.client);
    simulation->answers.count = 0;
    if (heading.kind == ORR_TIDING_CONNECT && !listener && audience->count < ORR_MAX_CLIENTS) {
        audience->listeners[audience->count++] =
            (OrrListener){heading.client, .meeting = heading.meeting};
        orr_scripts_tell(simulation->scripts, &orr_connect_callback, &client, NULL);
    } else if (heading.kind == ORR_TIDING_DISCONNECT && listener) {
        size_t after = --audience->count - (size_t)(listener - audience->listeners);
        memmove(listener, listener + 1, after * sizeof *listener);
        orr_scripts_tell(simulation->scripts, &orr_disconnect_callback, &client, NULL);
    } else if (heading.kind == ORR_TIDING_QUERY && listener) {
        orr_scripts_tell(simulation->scripts, &orr_scope_query_callback, &client,
                         &(OrrEntitySink){add_answer, simulation});
    } else if (heading.kind == ORR_TIDING_EVENT && listener) {
        OrrWire wire = orr_wire_reader(tiding + sizeof heading, length - sizeof heading);
        OrrEvent event = {0};
        orr_wire_event(&wire, &event, NULL);
        orr_tiding_tell_event(simulation, &event, heading.client);
        orr_event_free(&event);
    }
}
