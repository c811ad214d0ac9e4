/* What the network tells a server's scripts. Each is a run of bytes, so that the timeline can keep
 * it and tell it again, as it does a console line. */
#pragma once
#include "core/text.h"
#include "runtime/simulation/simulation.h"

typedef enum OrrTiding {
    ORR_TIDING_CONNECT,
    ORR_TIDING_DISCONNECT,
    ORR_TIDING_QUERY,
    ORR_TIDING_EVENT,
} OrrTiding;

typedef struct OrrTidingHeading {
    uint32_t kind, client;
    uint32_t meeting; /* Of a connection: see OrrListener. */
} OrrTidingHeading;

/* `event` is packed, and is empty for the other kinds. */
void orr_tiding_write(OrrText *out, OrrTidingHeading heading, OrrString event);
OrrTidingHeading orr_tiding_heading(const char *tiding);
/* What a query returns becomes the simulation's `answers`. */
void orr_tiding_tell(OrrSimulation *simulation, const char *tiding, size_t length);
/* Calls OnEvent. A `client` of 0 is the server. */
void orr_tiding_tell_event(OrrSimulation *simulation, const OrrEvent *event, uint32_t client);
