/* Keeps what one client is sent within its rate, in every second and not just on average. */
#pragma once
#include "net/transport/protocol.h"

enum {
    ORR_PACKET_OVERHEAD = 72, /* At most: IP, UDP, ENet and the authentication tag. */
    ORR_SMALLEST_PACKET = 160,
    ORR_BUDGET_TICKS = 2 * ORR_TICK_RATE,
};

/* Zeroed is new. All amounts are bytes. */
typedef struct OrrRateLimiter {
    double saved;      /* It grows steadily, at a little under the rate. */
    double left;       /* What the last second leaves room for. */
    double fullest;    /* What saving up is sure to reach. */
    double for_events; /* They go before ghosts while this lasts. It grows at half the rate. */
    double debt;       /* For a message that was too big to save up for. */
    size_t newest;     /* Of the ticks. */
    struct {
        double at, spent;
    } ticks[ORR_BUDGET_TICKS];
} OrrRateLimiter;

/* Call at the start of each tick. */
void orr_rate_limiter_refill(OrrRateLimiter *budget, double bytes_a_second, double now, double dt);
/* What may be sent now. */
double orr_rate_limiter_room(const OrrRateLimiter *budget);
/* Whether a message may go now. One that could never fit may once the budget is full. */
bool orr_rate_limiter_allows(const OrrRateLimiter *budget, size_t size);
/* `cost` includes headers. */
void orr_rate_limiter_spend(OrrRateLimiter *budget, size_t cost);
