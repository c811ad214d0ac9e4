/* Brings one client's datablocks up to date with the catalog, an offer at a time.
 * net/datablocks/download.h is the other end. */
#pragma once
#include "net/datablocks/catalog.h"

typedef struct OrrOfferedNumber {
    uint32_t number;
    bool is_generated;
    double gone_at; /* When it was first missed in the catalog, or 0. */
} OrrOfferedNumber;

/* Zeroed is new. */
typedef struct OrrUpload {
    ORR_ARRAY(OrrOfferedNumber) numbers; /* That it has been offered, and still has; rising. */
    ORR_ARRAY(OrrDatablock *) blocks;    /* Of the offer under way. */
    ORR_ARRAY(const OrrServedFile *) wanted;
    size_t next_wanted, bytes_sent;
    enum { ORR_UPLOAD_IDLE, ORR_UPLOAD_OFFERED, ORR_UPLOAD_SENDING } state;
    uint64_t revision, ready_revision; /* The last that was offered, and that it has loaded. */
    uint32_t offered_end, ready_end;   /* Numbers below these have been offered, and may be used. */
} OrrUpload;

/* Does nothing unless there is news, and the last offer is done with. */
void orr_upload_offer(OrrUpload *upload, const OrrCatalog *catalog, const OrrPipe *pipe,
                      double now);
/* As much of what is wanted as the pipe has room for. */
void orr_upload_send(OrrUpload *upload, const OrrPipe *pipe);
/* False if the message is out of place. */
bool orr_upload_receive(OrrUpload *upload, const OrrMessage *message);
void orr_upload_free(OrrUpload *upload);
