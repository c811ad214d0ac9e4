#include "net/transport/rate_limiter.h"

#include <math.h>

#define LONGEST_TICK 0.25
/* Seconds. It is over one, since packets leave a varying time after their tick began. */
#define WINDOW (1 + ORR_TICK_SECONDS / 2)

enum { ENET_BYTES = 120 }; /* A second, for its own pings and acknowledgements. */

void orr_rate_limiter_refill(OrrRateLimiter *budget, double bytes_a_second, double now, double dt) {
    double limit = bytes_a_second * 0.995 - ENET_BYTES;
    dt = fmin(dt, LONGEST_TICK);
    /* A little under the limit, or else a burst would come round again every second. */
    double income = limit * 0.99 * dt / (1 + fmax(dt, ORR_TICK_SECONDS));
    double repaid = fmin(budget->debt, income / 2);
    budget->fullest = fmin(ORR_PACKET_BYTES + ORR_PACKET_OVERHEAD, limit * 0.75);
    budget->saved += income - repaid;
    double spare = fmax(budget->saved - budget->fullest - income, 0);
    budget->saved -= spare;
    budget->debt = fmax(budget->debt - repaid - spare, 0);
    budget->for_events = fmin(budget->for_events, budget->fullest / 2) + income / 2 - repaid;

    budget->newest = (budget->newest + 1) % ORR_BUDGET_TICKS;
    budget->ticks[budget->newest].at = now;
    budget->ticks[budget->newest].spent = 0;
    budget->left = limit;
    for (size_t i = 0; i < ORR_BUDGET_TICKS; i++)
        budget->left -= now - budget->ticks[i].at < WINDOW ? budget->ticks[i].spent : 0;
}

double orr_rate_limiter_room(const OrrRateLimiter *budget) {
    return fmin(budget->saved, budget->left);
}

bool orr_rate_limiter_allows(const OrrRateLimiter *budget, size_t size) {
    size_t cost = size + ORR_PACKET_OVERHEAD * (1 + size / (ORR_PACKET_BYTES + 1));
    return orr_rate_limiter_room(budget) >=
           (budget->debt > 0 ? (double)cost : fmin((double)cost, budget->fullest));
}

void orr_rate_limiter_spend(OrrRateLimiter *budget, size_t cost) {
    double paid = ORR_CLAMP(orr_rate_limiter_room(budget), 0, (double)cost);
    budget->debt += (double)cost - paid;
    budget->saved -= paid;
    budget->left -= paid;
    budget->ticks[budget->newest].spent += paid;
}
