/* The server's clocks, as a client follows them. */
#pragma once
#include "net/transport/protocol.h"

/* For a time that is being shown to ease to where it should be. */
#define ORR_CATCH_UP_SECONDS 0.3

/* Zeroed is new. */
typedef struct OrrClocks {
    bool is_set;
    double offset;   /* Of the server's clock from ours, at best. */
    double lateness; /* How much later than that a packet may come. */
    double lost_at;  /* The server's time at the last packet that followed a lost one. */
    OrrPacketHeader newest;
    double local;
    double shown; /* The server's time that is being shown, in seconds. */
    double scene; /* And the scene's. */
} OrrClocks;

void orr_clocks_sync(OrrClocks *clocks, const OrrPacketHeader *header, double now);
/* Returns how much real time has passed. */
double orr_clocks_advance(OrrClocks *clocks, double now);

static inline double orr_header_seconds(const OrrPacketHeader *header) {
    return (double)header->stamp / 1000;
}
