#include "net/transport/link.h"
#include "net/transport/cipher.h"
#include "platform/clock.h"
#include "platform/streams.h"

#include <enet/enet.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADER_BYTES = 20 + 8 + 4 + 8, /* IP, UDP, and ENet's for a datagram and a command. */
    SPARE_PEERS = 64,              /* For handshakes, and to tell those who come too late. */
    MOST_EVENTS_AT_ONCE = 20000,
    SHORTEST_RESEND_CAP_MS = 300,
    SMALLEST_FRAGMENT = ENET_PROTOCOL_MINIMUM_MTU / 2,
    /* ENet walks its queues whenever it is served, so a packet counts for more than its size. */
    PACKET_BACKLOG = 64,
};

#define JUNK_SECONDS 0.01 /* Of one serving, the most that goes on datagrams with no event. */
/* Last words have so long to arrive, and more while the other end answers. */
#define LEAVE_SECONDS 1.0

struct OrrLink {
    OrrEndpoint *endpoint;
    ENetPeer *peer; /* NULL while it is not in use. */
    OrrCipher cipher;
    bool is_proven;  /* A message has come that was sealed with the right key, if there is one. */
    double deadline; /* For that. */
    size_t backlog;
    void *user;
    char address[24];
};

struct OrrEndpoint {
    OrrEndpointDesc desc;
    ENetHost *enet;
    OrrSecret secret;
    OrrLink *links; /* One for each of ENet's peers. */
    size_t next_evicted;
};

static bool resolve(const char *name, ENetAddress *out, OrrError *err) {
    return (enet_initialize() == 0 && enet_address_set_host(out, name) == 0) ||
           ORR_FAIL(err, ORR_ERROR_NOT_FOUND, "cannot find an IPv4 address for '%.200s'", name);
}

static bool is_loopback(ENetAddress address) {
    return ENET_NET_TO_HOST_32(address.host) >> 24 == 127;
}

bool orr_address_is_loopback(const char *address, bool *out, OrrError *err) {
    ENetAddress found = {0};
    bool ok = resolve(address, &found, err);
    *out = is_loopback(found);
    return ok;
}

static OrrLink *begin_link(OrrEndpoint *endpoint, ENetPeer *peer) {
    OrrLink *link = &endpoint->links[peer - endpoint->enet->peers];
    char ip[16] = "";
    *link = (OrrLink){endpoint, peer, .deadline = orr_clock_now() + ORR_CONNECT_SECONDS,
                      .backlog = link->backlog};
    enet_address_get_host_ip(&peer->address, ip, sizeof ip);
    snprintf(link->address, sizeof link->address, "%s:%u", ip, peer->address.port);
    return link;
}

static size_t payload_size(const ENetProtocol *command, int kind) {
    switch (kind) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
        return ENET_NET_TO_HOST_16(command->sendReliable.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
        return ENET_NET_TO_HOST_16(command->sendUnreliable.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
        return ENET_NET_TO_HOST_16(command->sendUnsequenced.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT:
        return ENET_NET_TO_HOST_16(command->sendFragment.dataLength);
    default:
        return 0;
    }
}

/* ENet 1.3.17 believes a fragment that says it is one of a million, and sets 128 kB aside for it
 * that no limit counts. Returning 1 has the datagram ignored. */
static int claims_too_many_fragments(ENetHost *enet, ORR_UNUSED ENetEvent *event) {
    const uint8_t *data = enet->receivedData;
    size_t end = enet->receivedDataLength;
    bool has_time = end && (data[0] << 8 & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME);
    for (size_t at = has_time ? sizeof(ENetProtocolHeader) : sizeof(enet_uint16); at < end;) {
        ENetProtocol command;
        memset(&command, 0, sizeof command);
        memcpy(&command, data + at, ORR_MIN(sizeof command, end - at));
        int kind = command.header.command & ENET_PROTOCOL_COMMAND_MASK;
        if (kind == ENET_PROTOCOL_COMMAND_NONE || kind >= ENET_PROTOCOL_COMMAND_COUNT)
            break;
        if ((kind == ENET_PROTOCOL_COMMAND_SEND_FRAGMENT ||
             kind == ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT) &&
            ENET_NET_TO_HOST_32(command.sendFragment.fragmentCount) >
                ENET_NET_TO_HOST_32(command.sendFragment.totalLength) / SMALLEST_FRAGMENT + 1)
            return 1;
        at += enet_protocol_command_size((enet_uint8)kind) + payload_size(&command, kind);
    }
    return 0;
}

OrrEndpoint *orr_endpoint_create(const OrrEndpointDesc *desc, OrrError *err) {
    ENetAddress address = {.port = desc->network.port};
    size_t count = desc->most_links ? desc->most_links + SPARE_PEERS : 1;
    OrrEndpoint *endpoint = orr_alloc(1, sizeof *endpoint);
    endpoint->desc = *desc;
    endpoint->links = orr_alloc(count, sizeof *endpoint->links);
    if (!resolve(desc->network.address, &address, err) ||
        !orr_secret_init(&endpoint->secret, desc->most_links ? desc->network.key : NULL, NULL, err))
        goto failed;
    /* A client of this machine's own server need not be open to the network. */
    ENetAddress own = {.host = is_loopback(address) ? address.host : ENET_HOST_ANY};
    if (!(endpoint->enet = enet_host_create(desc->most_links ? &address : &own, count,
                                            ORR_CHANNEL_COUNT, 0, 0))) {
        orr_socket_error_set(err);
        orr_error_prefix(err, "cannot use %.200s:%u", desc->network.address, desc->network.port);
        goto failed;
    }
    endpoint->enet->maximumPacketSize = ORR_MAX_EVENT_BYTES + ORR_CIPHER_OVERHEAD;
    endpoint->enet->maximumWaitingData = 4 * ORR_MB;
    endpoint->enet->intercept = claims_too_many_fragments;
    enet_socket_set_option(endpoint->enet->socket, ENET_SOCKOPT_RCVBUF, 4 << 20);
    if (!desc->most_links)
        begin_link(endpoint, enet_host_connect(endpoint->enet, &address, ORR_CHANNEL_COUNT, 0));
    return endpoint;
failed:
    orr_endpoint_destroy(endpoint, 0);
    return NULL;
}

/* ENet doubles its wait after each loss, so a few in a row hold a channel up for many seconds. */
static void cap_resend_waits(ENetPeer *peer) {
    enet_uint32 cap =
        ORR_MAX(peer->roundTripTime + 4 * peer->roundTripTimeVariance, SHORTEST_RESEND_CAP_MS);
    for (ENetListIterator at = enet_list_begin(&peer->sentReliableCommands);
         at != enet_list_end(&peer->sentReliableCommands); at = enet_list_next(at)) {
        ENetOutgoingCommand *command = (ENetOutgoingCommand *)at;
        if (command->roundTripTimeout > cap) {
            command->roundTripTimeout = cap;
            peer->nextTimeout = command->sentTime;
        }
    }
}

static void wait_for_leaving(OrrEndpoint *endpoint, double patience) {
    double start = orr_clock_now();
    for (bool is_wanted = true; is_wanted;) {
        ENetEvent event;
        if (enet_host_service(endpoint->enet, &event, 2) > 0 &&
            event.type == ENET_EVENT_TYPE_RECEIVE)
            enet_packet_destroy(event.packet);
        double waited = orr_clock_now() - start;
        is_wanted = false;
        for (ENetPeer *peer = endpoint->enet->peers;
             peer < endpoint->enet->peers + endpoint->enet->peerCount; peer++) {
            double silence = (endpoint->enet->serviceTime - peer->lastReceiveTime) / 1000.0;
            if (peer->state == ENET_PEER_STATE_DISCONNECT_LATER ||
                peer->state == ENET_PEER_STATE_DISCONNECTING) {
                cap_resend_waits(peer);
                is_wanted |= ORR_MIN(waited, silence) < LEAVE_SECONDS && waited < patience;
            }
        }
    }
}

void orr_endpoint_destroy(OrrEndpoint *endpoint, double patience) {
    if (!endpoint)
        return;
    for (size_t i = 0; endpoint->enet && i < endpoint->enet->peerCount; i++)
        if (endpoint->links[i].peer)
            enet_peer_disconnect_later(endpoint->links[i].peer, ORR_DISCONNECT_CLOSED);
    if (endpoint->enet)
        wait_for_leaving(endpoint, patience);
    for (size_t i = 0; endpoint->enet && i < endpoint->enet->peerCount; i++)
        enet_peer_disconnect_now(&endpoint->enet->peers[i], ORR_DISCONNECT_CLOSED);
    enet_host_destroy(endpoint->enet);
    free(endpoint->links);
    sodium_memzero(&endpoint->secret, sizeof endpoint->secret);
    free(endpoint);
}

uint16_t orr_endpoint_port(const OrrEndpoint *endpoint) {
    return endpoint->enet->address.port;
}

static void on_packet_freed(ENetPacket *packet) {
    ((OrrLink *)packet->userData)->backlog -= packet->dataLength + PACKET_BACKLOG;
}

static size_t send_packet(OrrLink *link, int channel, const void *data, size_t size,
                          bool is_sealed) {
    enet_uint32 flags = orr_channel_is_reliable(channel)
                            ? ENET_PACKET_FLAG_RELIABLE
                            : ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
    ENetPacket *packet =
        link->peer ? enet_packet_create(NULL, size + ORR_CIPHER_OVERHEAD, flags) : NULL;
    if (!packet)
        return 0;
    packet->dataLength = size = orr_cipher_close(is_sealed ? &link->cipher : &(OrrCipher){0},
                                                 channel, data, size, packet->data);
    packet->userData = link;
    packet->freeCallback = on_packet_freed;
    link->backlog += size + PACKET_BACKLOG;
    if (enet_peer_send(link->peer, (enet_uint8)channel, packet) != 0)
        enet_packet_destroy(packet);
    return size + HEADER_BYTES * (1 + size / ENET_HOST_DEFAULT_MTU);
}

static size_t send_sealed(void *link, int channel, const void *data, size_t size) {
    return send_packet(link, channel, data, size, true);
}

static size_t backlog_of(void *link) {
    return ((const OrrLink *)link)->backlog;
}

OrrPipe orr_link_pipe(OrrLink *link) {
    return (OrrPipe){link, send_sealed, backlog_of};
}

void **orr_link_user(OrrLink *link) {
    return &link->user;
}

const char *orr_link_address(const OrrLink *link) {
    return link->address;
}

static void end_link(OrrLink *link, OrrDisconnectReason why) {
    link->peer = NULL;
    link->endpoint->desc.on_close(link->endpoint->desc.user, link, why);
}

void orr_link_drop(OrrLink *link, OrrDisconnectReason why) {
    enet_peer_disconnect(link->peer, why);
    end_link(link, why);
}

static void send_greeting(OrrLink *link, OrrWire *greeting) {
    if (greeting->at)
        send_packet(link, ORR_CHANNEL_CONTROL, greeting->bytes.items, orr_wire_size(greeting),
                    false);
    orr_wire_free(greeting);
}

static void on_connect(OrrEndpoint *endpoint, ENetPeer *peer) {
    OrrLink *link = begin_link(endpoint, peer);
    OrrWire hello = {0};
    enet_peer_timeout(peer, 0, ORR_SILENCE_SECONDS * 1000, ORR_SILENCE_SECONDS * 1000);
    enet_peer_ping_interval(peer, 1000);
    /* The rate is ours to keep, so ENet is not to drop packets when the delay wavers. */
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, 1, 0);
    if (!endpoint->desc.most_links)
        orr_cipher_greet(&link->cipher, endpoint->desc.network.key, &hello);
    send_greeting(link, &hello);
}

static OrrDisconnectReason shake_hands(OrrLink *link, OrrString greeting) {
    OrrEndpoint *endpoint = link->endpoint;
    OrrWire answer = {0};
    OrrDisconnectReason disconnect_reason =
        endpoint->desc.most_links
            ? orr_cipher_answer(&link->cipher, &endpoint->secret, greeting, &answer)
            : orr_cipher_take_answer(&link->cipher, endpoint->desc.network.key, greeting);
    send_greeting(link, &answer);
    if (disconnect_reason == ORR_DISCONNECT_NONE)
        endpoint->desc.on_open(endpoint->desc.user, link);
    return disconnect_reason;
}

static OrrDisconnectReason receive(OrrLink *link, int channel, const ENetPacket *packet) {
    OrrString message = {(const char *)packet->data, packet->dataLength};
    if (!link->cipher.is_open)
        return channel == ORR_CHANNEL_CONTROL ? shake_hands(link, message)
                                              : ORR_DISCONNECT_MALFORMED;
    OrrUnsealed result =
        orr_cipher_open(&link->cipher, channel, packet->data, packet->dataLength, &message);
    if (result == ORR_FORGED)
        return link->is_proven ? ORR_DISCONNECT_MALFORMED : ORR_DISCONNECT_WRONG_KEY;
    link->is_proven = true;
    return result == ORR_REPEATED
               ? ORR_DISCONNECT_NONE
               : link->endpoint->desc.on_message(link->endpoint->desc.user, link, channel, message);
}

static void take_event(OrrEndpoint *endpoint, const ENetEvent *event) {
    OrrLink *link = &endpoint->links[event->peer - endpoint->enet->peers];
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        on_connect(endpoint, event->peer);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        OrrDisconnectReason disconnect_reason =
            link->peer ? receive(link, event->channelID, event->packet) : ORR_DISCONNECT_NONE;
        enet_packet_destroy(event->packet);
        if (disconnect_reason != ORR_DISCONNECT_NONE && link->peer)
            orr_link_drop(link, disconnect_reason);
    } else if (link->peer) {
        end_link(link, event->data < ORR_DISCONNECT_COUNT ? (OrrDisconnectReason)event->data
                                                          : ORR_DISCONNECT_MALFORMED);
    }
}

/* ENet stops reading at an empty or overlong datagram, which must not hold up those behind it. */
static bool next_event(OrrEndpoint *endpoint, ENetEvent *out, double give_up_at) {
    if (enet_host_check_events(endpoint->enet, out) > 0)
        return true;
    while (enet_host_service(endpoint->enet, out, 0) <= 0) {
        enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
        if (enet_socket_wait(endpoint->enet->socket, &condition, 0) != 0 ||
            !(condition & ENET_SOCKET_WAIT_RECEIVE) || orr_clock_now() > give_up_at)
            return false;
    }
    return true;
}

/* Handshakes that are never finished must not keep newcomers out. ENet fills the first free place,
 * so going round them evicts the oldest. */
static void evict_handshakes(OrrEndpoint *endpoint) {
    ENetHost *enet = endpoint->enet;
    size_t free_places = 0;
    for (size_t i = 0; i < enet->peerCount; i++)
        free_places += enet->peers[i].state == ENET_PEER_STATE_DISCONNECTED;
    for (size_t tries = 0; tries < enet->peerCount && free_places < SPARE_PEERS / 2; tries++) {
        size_t place = endpoint->next_evicted++ % enet->peerCount;
        OrrLink *link = &endpoint->links[place];
        if (enet->peers[place].state == ENET_PEER_STATE_DISCONNECTED ||
            (link->peer && link->is_proven))
            continue;
        enet_peer_disconnect_now(&enet->peers[place], ORR_DISCONNECT_SILENT);
        if (link->peer)
            end_link(link, ORR_DISCONNECT_SILENT);
        free_places++;
    }
}

void orr_endpoint_serve(OrrEndpoint *endpoint) {
    ENetEvent event;
    double give_up_at = orr_clock_now() + JUNK_SECONDS;
    for (int i = 0; i < MOST_EVENTS_AT_ONCE && next_event(endpoint, &event, give_up_at); i++)
        take_event(endpoint, &event);
    double now = orr_clock_now();
    for (size_t i = 0; i < endpoint->enet->peerCount; i++) {
        OrrLink *link = &endpoint->links[i];
        if (link->peer && !link->is_proven && now > link->deadline)
            orr_link_drop(link, ORR_DISCONNECT_SILENT);
        if (endpoint->enet->peers[i].state != ENET_PEER_STATE_DISCONNECTED)
            cap_resend_waits(&endpoint->enet->peers[i]);
    }
    if (endpoint->desc.most_links)
        evict_handshakes(endpoint);
}

void orr_endpoint_flush(OrrEndpoint *endpoint) {
    enet_host_flush(endpoint->enet);
}
