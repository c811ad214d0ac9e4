/* What a server and a client say to each other once they are linked. docs/networking.md has the
 * order of it. */
#pragma once
#include "net/transport/events.h"
#include "platform/files.h"
#include "scene/view/view.h"

enum {
    ORR_PROTOCOL_VERSION = 2,
    ORR_DEFAULT_PORT = 7477,
    ORR_TICK_RATE = 30,
    ORR_PACKET_BYTES = 1200,
    ORR_ACK_SPAN = 256, /* Packets that one acknowledgement tells of. */
    ORR_CHUNK_BYTES = 32 << 10,
    ORR_HASH_BYTES = 32,
    ORR_MAX_OFFERED_FILES = 1000000,
    /* What a client may send in a second. It may save up five seconds' worth. */
    ORR_CLIENT_MESSAGES = 5000,
    ORR_CLIENT_BYTES = 2 << 20,
};

#define ORR_TICK_SECONDS (1.0 / ORR_TICK_RATE)

typedef struct OrrNetworkDesc {
    const char *address; /* A name or an IPv4 address: to listen on, or to connect to. */
    uint16_t port;       /* To listen, 0 takes any that is free. */
    const char *key;     /* NULL: none. It must outlive whatever is given it. */
    int64_t rate;        /* A server's: kilobits a second for each client. */
} OrrNetworkDesc;

/* The first three are the OrrDelivery of events. */
typedef enum OrrChannel {
    ORR_CHANNEL_CONTROL = ORR_UNRELIABLE + 1,
    ORR_CHANNEL_STATE, /* Unreliable: ghosts one way, and acknowledgements the other. */
    ORR_CHANNEL_COUNT,
} OrrChannel;

static inline bool orr_channel_is_reliable(int channel) {
    return channel != ORR_UNRELIABLE && channel != ORR_CHANNEL_STATE;
}

/* The way to the other end. */
typedef struct OrrPipe {
    void *user;
    /* Returns about how many bytes that puts on the network, headers included. */
    size_t (*send)(void *user, int channel, const void *data, size_t size);
    size_t (*backlog)(void *user); /* Bytes that were sent, and have not been acknowledged. */
} OrrPipe;

/* Sends what the wire holds, and empties it. */
size_t orr_pipe_send(const OrrPipe *pipe, int channel, OrrWire *wire);

/* Why a link ended. The numbers are part of the protocol. */
typedef enum OrrDisconnectReason {
    ORR_DISCONNECT_SILENT,
    ORR_DISCONNECT_CLOSED,
    ORR_DISCONNECT_VERSION,
    ORR_DISCONNECT_NEEDS_KEY,
    ORR_DISCONNECT_HAS_NO_KEY,
    ORR_DISCONNECT_WRONG_KEY,
    ORR_DISCONNECT_FULL,
    ORR_DISCONNECT_MALFORMED,
    ORR_DISCONNECT_FLOOD,
    ORR_DISCONNECT_STALLED,
    ORR_DISCONNECT_COUNT,
    ORR_DISCONNECT_NONE = ORR_DISCONNECT_COUNT, /* It goes on. */
} OrrDisconnectReason;

const char *orr_disconnect_reason_text(OrrDisconnectReason disconnect_reason);

typedef enum OrrMessageKind {
    ORR_MESSAGE_JOIN,      /* Client: `number` is its schema's hash. */
    ORR_MESSAGE_DATABLOCK, /* Server: one of an offer. Its files follow. */
    ORR_MESSAGE_FILE,
    ORR_MESSAGE_RETIRE,    /* Server: a datablock that nothing uses now. */
    ORR_MESSAGE_OFFER_END, /* Server: `name` is the client script's, or empty. */
    ORR_MESSAGE_WANT,      /* Client: `bytes` has a bit for each of the offer's files. */
    ORR_MESSAGE_CHUNK,     /* Server: the next bytes of the wanted files. */
    ORR_MESSAGE_READY,     /* Client: the offer is checked and loaded. */
    ORR_MESSAGE_OBJECTS,   /* Server: `number` ghosts are coming. */
    ORR_MESSAGE_START,     /* Server: they have all been acknowledged. */
    ORR_MESSAGE_STARTED,   /* Client: its script is set up. */
    ORR_MESSAGE_STOP,      /* Server: the scene has begun again, and START will follow. */
    ORR_MESSAGE_STOPPED,   /* Client: its script has ended, so its ghosts may go. */
    ORR_MESSAGE_FRAMING,   /* Server: what to look at while there is no camera. */
} OrrMessageKind;

/* Where a datablock's contents are. */
typedef enum OrrBlockSource {
    ORR_BLOCK_FILES,     /* In the file of its name, and any others that this names. */
    ORR_BLOCK_GENERATED, /* In one nameless file: see net/datablocks/generated.h. */
    ORR_BLOCK_PART,      /* In the model that its name begins with. */
    ORR_BLOCK_ALIAS,     /* It is a second name for a file. One nameless file holds the first. */
} OrrBlockSource;

/* Of the control channel. Each kind uses only some members. */
typedef struct OrrMessage {
    OrrMessageKind kind;
    uint64_t number;     /* A datablock's, a file's size, or as the kind says. */
    uint32_t asset_kind; /* As the store numbers them. */
    OrrBlockSource source;
    OrrPath name;
    uint8_t hash[ORR_HASH_BYTES];
    OrrString bytes;
    OrrFraming framing;
} OrrMessage;

void orr_wire_message(OrrWire *wire, OrrMessage *message);
void orr_pipe_say(const OrrPipe *pipe, OrrMessage *message);

/* It heads each packet of updates. */
typedef struct OrrPacketHeader {
    uint32_t sequence; /* From 1. */
    uint64_t stamp;    /* Milliseconds of the server's own clock. */
    double time;       /* The scene's. */
    float pace;        /* Of the scene's time; 0 while it is paused. */
} OrrPacketHeader;

void orr_wire_header(OrrWire *wire, OrrPacketHeader *header);

/* No packet up to `newest` will be used after this. */
typedef struct OrrAck {
    uint32_t newest;
    bool was_used[ORR_ACK_SPAN]; /* By sequence, modulo the span. */
} OrrAck;

void orr_wire_ack(OrrWire *wire, OrrAck *ack);

void orr_content_hash(const void *data, size_t size, uint8_t out[ORR_HASH_BYTES]);
