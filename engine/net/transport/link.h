/* Sealed links over ENet: a server's to its clients, or a client's to its server. */
#pragma once
#include "net/transport/protocol.h"

enum { ORR_CONNECT_SECONDS = 8, ORR_SILENCE_SECONDS = 15, ORR_LONGEST_LEAVE_SECONDS = 5 };

typedef struct OrrHost OrrHost;
typedef struct OrrLink OrrLink;

typedef struct OrrHostDesc {
    const char *address; /* A name or an IPv4 address: to listen on, or to connect to. */
    uint16_t port;       /* To listen, 0 takes any that is free. */
    const char *key;     /* NULL: none. It must outlive the host. */
    size_t most_links;   /* 0 connects, and any more listens. */
    void *user;
    /* The handshake is done, though with a key the other end has yet to prove that it has it. */
    void (*on_open)(void *user, OrrLink *link);
    /* Anything but ORR_PARTING_NONE ends the link. */
    OrrParting (*on_message)(void *user, OrrLink *link, int channel, OrrString message);
    /* The link is gone once this returns. It may never have opened. */
    void (*on_close)(void *user, OrrLink *link, OrrParting why);
} OrrHostDesc;

OrrHost *orr_host_create(const OrrHostDesc *desc, OrrError *err);
/* Takes leave of every link, waiting up to `patience` seconds for that to arrive. It calls none of
 * the callbacks. */
void orr_host_destroy(OrrHost *host, double patience);
uint16_t orr_host_port(const OrrHost *host);
/* Takes in what has arrived, up to a bound, and sends what is waiting. */
void orr_host_serve(OrrHost *host);
void orr_host_flush(OrrHost *host);

/* Whether only this machine can reach the address. It fails for one that cannot be found. */
bool orr_address_is_loopback(const char *address, bool *out, OrrError *err);

OrrPipe orr_link_pipe(OrrLink *link);
void **orr_link_user(OrrLink *link);
const char *orr_link_address(const OrrLink *link); /* "127.0.0.1:50312" */
/* Tells the other end why, and calls `on_close`. */
void orr_link_drop(OrrLink *link, OrrParting why);
