#include "net/replication/clocks.h"

#include <math.h>

#define LEAST_LAG 0.03
#define MOST_LATENESS 0.5

void orr_clocks_sync(OrrClocks *clocks, const OrrPacketHeader *header, double now) {
    double offset = orr_header_seconds(header) - now;
    if (!clocks->is_set)
        *clocks = (OrrClocks){true, offset, .local = now, .shown = orr_header_seconds(header),
                              .scene = header->time};
    clocks->offset = fmax(clocks->offset, offset);
    clocks->lateness = fmax(clocks->lateness, fmin(clocks->offset - offset, MOST_LATENESS));
    if (header->sequence != clocks->newest.sequence + 1)
        clocks->lost_at = orr_header_seconds(header);
    clocks->newest = *header;
}

double orr_clocks_advance(OrrClocks *clocks, double now) {
    double dt = clocks->is_set ? now - clocks->local : 0, pace = clocks->newest.pace;
    clocks->local = now;
    /* Both are forgotten slowly, since two clocks drift and a route may change. */
    clocks->offset -= dt * 0.005;
    clocks->lateness *= exp(-dt / 3);
    clocks->shown = now + clocks->offset - clocks->lateness - LEAST_LAG;
    double goal = clocks->newest.time +
                  (clocks->shown - ORR_TICK_SECONDS - orr_header_seconds(&clocks->newest)) * pace;
    clocks->scene += dt * pace;
    double gap = goal - clocks->scene;
    clocks->scene += fabs(gap) >= pace * 0.5 ? gap : gap * fmin(dt / ORR_CATCH_UP_SECONDS, 1);
    return dt;
}
