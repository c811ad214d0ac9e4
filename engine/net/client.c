#include "net/client.h"
#include "net/replication/replica.h"
#include "net/transport/link.h"
#include "platform/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define REORDER_SECONDS 0.07 /* A packet waits so long for one that should have come before it. */

/* Events keep well within the server's limit, which a burst after a delay might otherwise pass. */
#define SHARE_OF_LIMIT 0.9
#define SAVED_SECONDS 2.5
#define DRAIN_SECONDS (ORR_LONGEST_LEAVE_SECONDS - 1.0) /* The rest is for the last to arrive. */

enum { LARGEST_PACKET = 64 << 10, MOST_BACKLOG = 1 << 20 };

typedef struct Early {
    OrrBytes packet;
    double arrived;
} Early;

struct OrrClient {
    OrrClientDesc desc;
    OrrEndpoint *host;
    OrrPipe pipe;
    char server[300];
    OrrSchema schema;
    OrrDownload download;
    OrrReplica *replica;
    OrrLoadPhase phase;
    bool is_stopped, is_leaving;
    double drained_for; /* Seconds. */
    OrrFraming framing;
    size_t expected_objects;
    OrrError fault; /* Why the connection has ended. */
    double now, acked_at;
    double paid_until; /* When the events that have been sent would have gone at the limit. */
    OrrAck ack;
    bool owes_ack;
    Early early[ORR_ACK_SPAN]; /* By sequence. */
    size_t early_count;
};

void orr_client_open(OrrClient *client, OrrPipe pipe) {
    client->pipe = pipe;
    orr_pipe_say(&pipe, &(OrrMessage){ORR_MESSAGE_JOIN, .number = client->schema.hash});
}

/* Moves on by one sequence, using its packet if that has come. */
static bool use_next(OrrClient *client) {
    uint32_t place = ++client->ack.newest % ORR_ACK_SPAN;
    OrrBytes *packet = &client->early[place].packet;
    OrrPacketResult fate = ORR_PACKET_EARLY;
    if (packet->data) {
        fate = orr_replica_apply(
            client->replica, (OrrString){(const char *)packet->data, packet->size}, client->now);
        client->early_count--;
    }
    orr_bytes_free(packet);
    client->ack.was_used[place] = fate == ORR_PACKET_USED;
    client->owes_ack = true;
    return fate != ORR_PACKET_MALFORMED;
}

static bool has_waited_enough(const OrrClient *client) {
    for (size_t i = 0; client->early_count && i < ORR_ACK_SPAN; i++)
        if (client->early[i].packet.data &&
            client->now - client->early[i].arrived >= REORDER_SECONDS)
            return true;
    return false;
}

static bool use_packets(OrrClient *client) {
    while (client->early[(client->ack.newest + 1) % ORR_ACK_SPAN].packet.data ||
           has_waited_enough(client))
        if (!use_next(client))
            return false;
    return true;
}

static bool take_packet(OrrClient *client, OrrString packet) {
    OrrWire wire = orr_wire_reader(packet.text, packet.length);
    OrrPacketHeader header = {0};
    orr_wire_header(&wire, &header);
    if (wire.has_failed || packet.length > LARGEST_PACKET)
        return false;
    if (header.sequence <= client->ack.newest)
        return true;
    for (int i = 0; i < ORR_ACK_SPAN && header.sequence - client->ack.newest > ORR_ACK_SPAN; i++)
        if (!use_next(client))
            return false;
    if (header.sequence - client->ack.newest > ORR_ACK_SPAN)
        client->ack.newest = header.sequence - ORR_ACK_SPAN;
    Early *early = &client->early[header.sequence % ORR_ACK_SPAN];
    if (!early->packet.data) {
        *early =
            (Early){orr_bytes_copy((OrrBytes){(uint8_t *)packet.text, packet.length}), client->now};
        client->early_count++;
    }
    return use_packets(client);
}

static bool take_datablocks(OrrClient *client, const OrrMessage *message) {
    OrrDownload *download = &client->download;
    client->phase = ORR_MAX(client->phase, ORR_LOAD_DATABLOCKS);
    if (!orr_download_receive(download, message, &client->pipe))
        return download->is_full &&
               ORR_FAIL(&client->fault, ORR_ERROR_LIMIT,
                        "%s offers more than the %zu MB of datablocks that a client may hold",
                        client->server, ORR_MAX_DOWNLOADED / ORR_MB);
    if (download->state != ORR_DOWNLOAD_COMPLETE)
        return true;
    orr_download_unpack(download);
    client->desc.on_files(client->desc.user, download->client_script.text);
    OrrError err;
    return orr_download_finish(download, &client->pipe, &err) ||
           ORR_FAIL(&client->fault, ORR_ERROR_FORMAT, "%s sent a datablock that cannot be used: %s",
                    client->server, err.message);
}

static bool take_message(OrrClient *client, OrrWire *wire) {
    OrrMessage message = {0};
    orr_wire_message(wire, &message);
    if (!orr_wire_is_done(wire))
        return false;
    if (message.kind == ORR_MESSAGE_OBJECTS && client->phase == ORR_LOAD_DATABLOCKS) {
        client->phase = ORR_LOAD_OBJECTS;
        client->expected_objects = message.number;
    } else if (message.kind == ORR_MESSAGE_START &&
               (client->phase == ORR_LOAD_OBJECTS || client->is_stopped)) {
        client->is_stopped = false;
        client->phase = ORR_LOAD_DONE;
        orr_client_show(client, client->now, 0);
        client->desc.on_start(client->desc.user, client->download.client_script.text);
        orr_pipe_say(&client->pipe, &(OrrMessage){.kind = ORR_MESSAGE_STARTED});
    } else if (message.kind == ORR_MESSAGE_STOP && client->phase == ORR_LOAD_DONE &&
               !client->is_stopped) {
        client->is_stopped = true;
        client->desc.on_stop(client->desc.user);
        orr_pipe_say(&client->pipe, &(OrrMessage){.kind = ORR_MESSAGE_STOPPED});
    } else if (message.kind == ORR_MESSAGE_FRAMING) {
        client->framing = message.framing;
    } else {
        return take_datablocks(client, &message);
    }
    return true;
}

static bool take_event(OrrClient *client, OrrWire *wire) {
    OrrEvent event = {0};
    orr_wire_event(wire, &event, &(OrrTranslator){orr_replica_from_server, client->replica});
    bool ok = client->phase == ORR_LOAD_DONE && orr_wire_is_done(wire);
    if (ok)
        client->desc.on_event(client->desc.user, &event);
    orr_event_free(&event);
    return ok;
}

OrrDisconnectReason orr_client_receive(OrrClient *client, int channel, OrrString message) {
    OrrWire wire = orr_wire_reader(message.text, message.length);
    bool ok = channel == ORR_CHANNEL_STATE     ? take_packet(client, message)
              : channel == ORR_CHANNEL_CONTROL ? take_message(client, &wire)
                                               : take_event(client, &wire);
    return ok ? ORR_DISCONNECT_NONE : ORR_DISCONNECT_MALFORMED;
}

static void on_open(void *client, OrrLink *link) {
    orr_client_open(client, orr_link_pipe(link));
}

static OrrDisconnectReason on_message(void *user, ORR_UNUSED OrrLink *link, int channel,
                                      OrrString message) {
    OrrClient *client = user;
    return client->is_leaving ? ORR_DISCONNECT_NONE : orr_client_receive(client, channel, message);
}

static void on_close(void *user, ORR_UNUSED OrrLink *link, OrrDisconnectReason why) {
    OrrClient *client = user;
    bool had_joined = client->phase != ORR_LOAD_CONNECTING;
    client->pipe = (OrrPipe){0};
    if (!client->fault.code)
        orr_error_set(
            &client->fault, ORR_ERROR_SYSTEM, "%s %s: %s",
            had_joined ? "lost the connection to the server at" : "cannot connect to the server at",
            client->server,
            !had_joined && why == ORR_DISCONNECT_SILENT ? "nothing answers there"
                                                        : orr_disconnect_reason_text(why));
}

OrrClient *orr_client_create(const OrrClientDesc *desc, OrrError *err) {
    OrrClient *client = orr_alloc(1, sizeof *client);
    const char *address = desc->network.address;
    OrrEndpointDesc host = {.network = desc->network,
                            .user = client,
                            .on_open = on_open,
                            .on_message = on_message,
                            .on_close = on_close};
    client->desc = *desc;
    client->download = (OrrDownload){desc->assets, desc->pack, .host = address};
    snprintf(client->server, sizeof client->server, "%.256s:%u", address ? address : "",
             desc->network.port);
    orr_schema_init(&client->schema, desc->world);
    if (address && !(client->host = orr_endpoint_create(&host, err))) {
        orr_client_destroy(client);
        return NULL;
    }
    client->replica = orr_replica_create(desc->world, &client->schema, &client->download,
                                         desc->destroy, desc->user);
    return client;
}

void orr_client_destroy(OrrClient *client) {
    if (!client)
        return;
    orr_endpoint_destroy(client->host, ORR_LONGEST_LEAVE_SECONDS - client->drained_for);
    for (size_t i = 0; i < ORR_ACK_SPAN; i++)
        orr_bytes_free(&client->early[i].packet);
    orr_replica_destroy(client->replica);
    orr_download_free(&client->download);
    orr_schema_free(&client->schema);
    free(client);
}

static void send_event(OrrClient *client, const OrrQueuedEvent *event) {
    OrrWire wire = {0};
    size_t values =
        orr_event_translate(orr_queued_event_bytes(event),
                            &(OrrTranslator){orr_replica_to_server, client->replica}, &wire);
    double cost = fmax(1.0 / ORR_CLIENT_MESSAGES, (double)orr_wire_size(&wire) / ORR_CLIENT_BYTES) +
                  (double)values / ORR_CLIENT_BYTES;
    client->paid_until = fmax(client->paid_until, client->now) + cost / SHARE_OF_LIMIT;
    if (values && !wire.has_failed)
        orr_pipe_send(&client->pipe, (int)event->delivery, &wire);
    orr_wire_free(&wire);
}

static void send_news(OrrClient *client, OrrEventQueue *outbox) {
    OrrWire wire = {0};
    size_t sent = 0;
    while (sent < outbox->list.count && client->paid_until < client->now + SAVED_SECONDS &&
           client->pipe.backlog(client->pipe.user) < MOST_BACKLOG)
        send_event(client, &outbox->list.items[sent++]);
    orr_event_queue_drop(outbox, 0, sent);
    if (client->owes_ack && client->now - client->acked_at >= ORR_TICK_SECONDS * 0.9) {
        orr_wire_ack(&wire, &client->ack);
        orr_pipe_send(&client->pipe, ORR_CHANNEL_STATE, &wire);
        client->owes_ack = false;
        client->acked_at = client->now;
    }
    orr_wire_free(&wire);
}

bool orr_client_poll(OrrClient *client, double now, OrrEventQueue *outbox, OrrError *err) {
    client->now = now;
    if (client->host && !client->fault.code)
        orr_endpoint_serve(client->host);
    if (!client->fault.code && !use_packets(client))
        on_close(client, NULL, ORR_DISCONNECT_MALFORMED);
    if (client->fault.code) {
        *err = client->fault;
        return false;
    }
    orr_replica_mend_settings(client->replica);
    if (client->pipe.send)
        send_news(client, outbox);
    if (client->host)
        orr_endpoint_flush(client->host);
    return true;
}

size_t orr_client_drain(OrrClient *client, OrrEventQueue *outbox) {
    double start = orr_clock_now();
    client->is_leaving = true;
    while (client->host && client->pipe.send && !client->fault.code && outbox->list.count) {
        client->now = orr_clock_now();
        if ((client->drained_for = client->now - start) >= DRAIN_SECONDS)
            return outbox->list.count;
        send_news(client, outbox);
        orr_endpoint_serve(client->host);
        orr_clock_sleep(0.002);
    }
    return 0;
}

void orr_client_restore(void *client, OrrWorld *world) {
    orr_replica_restore(((OrrClient *)client)->replica, world);
}

OrrFraming orr_client_framing(const OrrClient *client) {
    return client->framing;
}

void orr_client_show(OrrClient *client, double now, double lead) {
    orr_replica_show(client->replica, now, lead);
}

bool orr_client_owns(void *client, OrrEntity entity) {
    return orr_replica_owns(((const OrrClient *)client)->replica, entity);
}

OrrLoadProgress orr_client_progress(const OrrClient *client) {
    const OrrDownload *download = &client->download;
    bool has_blocks = client->phase >= ORR_LOAD_OBJECTS;
    return (OrrLoadProgress){
        client->phase, has_blocks ? orr_replica_count(client->replica) : download->received_bytes,
        has_blocks ? client->expected_objects : download->wanted_bytes, download->all_bytes,
        download->cached_count};
}
