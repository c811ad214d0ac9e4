#include "runtime/simulation/net_events.h"

#include <string.h>

void orr_net_event_write(OrrText *out, OrrNetEventHeader header, OrrString event) {
    orr_text_clear(out);
    orr_text_add(out, (const char *)&header, sizeof header);
    orr_text_add(out, event.text, event.length);
}

OrrNetEventHeader orr_net_event_header(const char *net_event) {
    OrrNetEventHeader header;
    memcpy(&header, net_event, sizeof header);
    return header;
}

void orr_net_event_tell_event(OrrSimulation *simulation, const OrrEvent *event, uint32_t client) {
    OrrValue args[] = {orr_string_value(event->name),
                       event->data,
                       {.type = client ? ORR_TYPE_INT : ORR_TYPE_NONE, .integer = client}};
    orr_scripts_tell(simulation->scripts, &orr_event_callback, args, NULL);
}

static void add_answer(void *user, OrrEntity entity) {
    OrrSimulation *simulation = user;
    ORR_PUSH(simulation->answers, entity);
}

void orr_net_event_tell(OrrSimulation *simulation, const char *net_event, size_t length) {
    OrrScriptClients *clients = &simulation->frame->clients;
    OrrNetEventHeader header = orr_net_event_header(net_event);
    OrrValue client = {.type = ORR_TYPE_INT, .integer = header.client};
    OrrScriptClient *member = orr_script_clients_find(clients, header.client);
    simulation->answers.count = 0;
    if (header.kind == ORR_NET_EVENT_CONNECT && !member && clients->count < ORR_MAX_CLIENTS) {
        clients->members[clients->count++] =
            (OrrScriptClient){header.client, .connection = header.connection};
        orr_scripts_tell(simulation->scripts, &orr_connect_callback, &client, NULL);
    } else if (header.kind == ORR_NET_EVENT_DISCONNECT && member) {
        size_t after = --clients->count - (size_t)(member - clients->members);
        memmove(member, member + 1, after * sizeof *member);
        orr_scripts_tell(simulation->scripts, &orr_disconnect_callback, &client, NULL);
    } else if (header.kind == ORR_NET_EVENT_QUERY && member) {
        orr_scripts_tell(simulation->scripts, &orr_scope_query_callback, &client,
                         &(OrrEntitySink){add_answer, simulation});
    } else if (header.kind == ORR_NET_EVENT_EVENT && member) {
        OrrWire wire = orr_wire_reader(net_event + sizeof header, length - sizeof header);
        OrrEvent event = {0};
        orr_wire_event(&wire, &event, NULL);
        orr_net_event_tell_event(simulation, &event, header.client);
        orr_event_free(&event);
    }
}
