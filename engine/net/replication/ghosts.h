/* What one client has of the world, as far as the server knows, and what to send it next.
 *
 * Packets are not sent again. Each holds values as they are now, and when one is lost its groups
 * are marked as changed once more. So it is always safe to take a packet for lost. */
#pragma once
#include "net/datablocks/catalog.h"
#include "net/replication/change_tracker.h"
#include "net/replication/scope.h"
#include "net/transport/rate_limiter.h"

typedef struct OrrGhosts OrrGhosts;

/* What is the same for every client, during one tick. */
typedef struct OrrTick {
    const OrrCatalog *catalog;
    OrrPacketHeader header;
    double now, dt;    /* Seconds of real time. */
    uint32_t earliest; /* The first tick at which what has changed may have done so. */
    OrrWire *wire;     /* Scratch, as is the update with its values. */
    OrrUpdate *update;
} OrrTick;

OrrGhosts *orr_ghosts_create(OrrChangeTracker *tracker);
void orr_ghosts_destroy(OrrGhosts *ghosts);

/* Set its object and radius, and have its roots found, before each tick. */
OrrObserver *orr_ghosts_observer(OrrGhosts *ghosts);
/* Brings the ghosts into line with those roots and with the world. */
void orr_ghosts_prioritise(OrrGhosts *ghosts, const OrrTick *tick);
/* Sends the most pressing news that the budget allows, and tells whether that was all of it. Assets
 * numbered from `ready_end` on wait. */
bool orr_ghosts_send(OrrGhosts *ghosts, const OrrTick *tick, uint32_t ready_end,
                     OrrRateLimiter *budget, const OrrPipe *pipe);
/* False if it tells of a packet that was never sent. */
bool orr_ghosts_acknowledge(OrrGhosts *ghosts, const OrrAck *ack, double now);

/* After a scan, notes each ghost of which the client has any news yet to hear. Those then go
 * before all others. */
void orr_ghosts_begin_loading(OrrGhosts *ghosts, double now);
/* How many of them have not been acknowledged. */
size_t orr_ghosts_unloaded(const OrrGhosts *ghosts);

typedef enum OrrPresence { ORR_GHOST_ABSENT, ORR_GHOST_COMING, ORR_GHOST_PRESENT } OrrPresence;

OrrPresence orr_ghosts_presence(const OrrGhosts *ghosts, OrrEntity entity);
