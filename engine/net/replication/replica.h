/* A client's ghosts: its copies of the server's entities. Its own script may add to the world, and
 * may change them. */
#pragma once
#include "net/datablocks/download.h"
#include "net/replication/interpolator.h"

typedef struct OrrReplica OrrReplica;

/* `destroy` is as in OrrClientDesc. */
OrrReplica *orr_replica_create(OrrWorld *world, const OrrSchema *schema, OrrDownload *download,
                               void (*destroy)(void *user, OrrEntity entity), void *user);
void orr_replica_destroy(OrrReplica *replica);

typedef enum OrrPacketResult {
    ORR_PACKET_USED,
    ORR_PACKET_EARLY, /* It needs something that was lost, so it is to be reported as lost too. */
    ORR_PACKET_MALFORMED,
} OrrPacketResult;

/* Packets must come in order of their sequence, though some may be missing. */
OrrPacketResult orr_replica_apply(OrrReplica *replica, OrrString packet, double now);
/* As orr_interpolator_show, for every ghost. */
void orr_replica_show(OrrReplica *replica, double now, double lead);

/* Makes every ghost and the settings as the server has them, in the world or in a copy of it. */
void orr_replica_restore(OrrReplica *replica, OrrWorld *world);
/* A setting that names an entity that has gone, such as the client's own camera, goes back to what
 * the server has. */
void orr_replica_mend_settings(OrrReplica *replica);

size_t orr_replica_count(const OrrReplica *replica);
bool orr_replica_owns(const void *user, OrrEntity entity);
/* Each gives none for an entity that the other end does not know. */
OrrEntity orr_replica_from_server(void *user, OrrEntity entity);
OrrEntity orr_replica_to_server(void *replica, OrrEntity entity);
