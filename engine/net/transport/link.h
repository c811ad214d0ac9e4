/* Sealed links over ENet: a server's to its clients, or a client's to its server. */
#pragma once
#include "net/transport/protocol.h"

enum { ORR_CONNECT_SECONDS = 8, ORR_SILENCE_SECONDS = 15, ORR_LONGEST_LEAVE_SECONDS = 5 };

typedef struct OrrEndpoint OrrEndpoint;
typedef struct OrrLink OrrLink;

typedef struct OrrEndpointDesc {
    OrrNetworkDesc network;
    size_t most_links; /* 0 connects, and any more listens. */
    void *user;
    /* The handshake is done, though with a key the other end has yet to prove that it has it. */
    void (*on_open)(void *user, OrrLink *link);
    /* Anything but ORR_DISCONNECT_NONE ends the link. */
    OrrDisconnectReason (*on_message)(void *user, OrrLink *link, int channel, OrrString message);
    /* The link is gone once this returns. It may never have opened. */
    void (*on_close)(void *user, OrrLink *link, OrrDisconnectReason why);
} OrrEndpointDesc;

OrrEndpoint *orr_endpoint_create(const OrrEndpointDesc *desc, OrrError *err);
/* Takes leave of every link, waiting up to `patience` seconds for that to arrive. It calls none of
 * the callbacks. */
void orr_endpoint_destroy(OrrEndpoint *endpoint, double patience);
uint16_t orr_endpoint_port(const OrrEndpoint *endpoint);
/* Takes in what has arrived, up to a bound, and sends what is waiting. */
void orr_endpoint_serve(OrrEndpoint *endpoint);
void orr_endpoint_flush(OrrEndpoint *endpoint);

/* Whether only this machine can reach the address. It fails for one that cannot be found. */
bool orr_address_is_loopback(const char *address, bool *out, OrrError *err);

OrrPipe orr_link_pipe(OrrLink *link);
void **orr_link_user(OrrLink *link);
const char *orr_link_address(const OrrLink *link); /* "127.0.0.1:50312" */
/* Tells the other end why, and calls `on_close`. */
void orr_link_drop(OrrLink *link, OrrDisconnectReason why);
