/* What the network tells a server's scripts. Each is a run of bytes, so that the timeline can keep
 * it and tell it again, as it does a console line. */
#pragma once
#include "core/text.h"
#include "runtime/simulation/simulation.h"

typedef enum OrrNetEvent {
    ORR_NET_EVENT_CONNECT,
    ORR_NET_EVENT_DISCONNECT,
    ORR_NET_EVENT_QUERY,
    ORR_NET_EVENT_EVENT,
} OrrNetEvent;

typedef struct OrrNetEventHeader {
    uint32_t kind, client;
    uint32_t connection; /* Of a connection: see OrrScriptClient. */
} OrrNetEventHeader;

/* `event` is packed, and is empty for the other kinds. */
void orr_net_event_write(OrrText *out, OrrNetEventHeader header, OrrString event);
OrrNetEventHeader orr_net_event_header(const char *net_event);
/* What a query returns becomes the simulation's `answers`. */
void orr_net_event_tell(OrrSimulation *simulation, const char *net_event, size_t length);
/* Calls OnEvent. A `client` of 0 is the server. */
void orr_net_event_tell_event(OrrSimulation *simulation, const OrrEvent *event, uint32_t client);
