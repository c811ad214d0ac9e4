#include "net/transport/protocol.h"

#include <math.h>
#include <sodium.h>

size_t orr_pipe_send(const OrrPipe *pipe, int channel, OrrWire *wire) {
    size_t cost = pipe->send(pipe->user, channel, wire->bytes.items, orr_wire_size(wire));
    wire->at = 0;
    return cost;
}

const char *orr_disconnect_reason_text(OrrDisconnectReason disconnect_reason) {
    static const char *const texts[ORR_DISCONNECT_COUNT] = {
        [ORR_DISCONNECT_SILENT] = "it stopped answering",
        [ORR_DISCONNECT_CLOSED] = "it closed the connection",
        [ORR_DISCONNECT_VERSION] = "the two ends run different versions of Orrery",
        [ORR_DISCONNECT_NEEDS_KEY] = "the server needs a key (--key)",
        [ORR_DISCONNECT_HAS_NO_KEY] = "a key was given, but the server has none",
        [ORR_DISCONNECT_WRONG_KEY] = "the key is wrong",
        [ORR_DISCONNECT_FULL] = "the server is full",
        [ORR_DISCONNECT_MALFORMED] = "a packet was malformed",
        [ORR_DISCONNECT_FLOOD] = "the client sent more than its limit",
        [ORR_DISCONNECT_STALLED] = "too many events were waiting to be delivered",
    };
    return texts[disconnect_reason];
}

static void wire_framing(OrrWire *wire, OrrFraming *framing) {
    framing->radius = orr_wire_float(wire, framing->radius);
    orr_wire_require(wire, isfinite(framing->radius) && framing->radius >= 0);
    for (int axis = 0; axis < 3 && framing->radius > 0; axis++) {
        float *parts[] = {&framing->box.min[axis], &framing->centre[axis], &framing->box.max[axis]};
        for (size_t i = 0; i < ORR_COUNT(parts); i++) {
            *parts[i] = orr_wire_float(wire, *parts[i]);
            orr_wire_require(wire, isfinite(*parts[i]));
        }
    }
}

void orr_wire_message(OrrWire *wire, OrrMessage *message) {
    enum { NUMBER = 1, NAME = 2, KINDS = 4, HASH = 8, BYTES = 16, FRAMING = 32 };
    static const uint8_t members[] = {[ORR_MESSAGE_JOIN] = NUMBER,
                                      [ORR_MESSAGE_DATABLOCK] = NUMBER | NAME | KINDS,
                                      [ORR_MESSAGE_FILE] = NUMBER | NAME | HASH,
                                      [ORR_MESSAGE_RETIRE] = NUMBER,
                                      [ORR_MESSAGE_OFFER_END] = NAME,
                                      [ORR_MESSAGE_WANT] = BYTES,
                                      [ORR_MESSAGE_CHUNK] = BYTES,
                                      [ORR_MESSAGE_OBJECTS] = NUMBER,
                                      [ORR_MESSAGE_FRAMING] = FRAMING};
    message->kind = (OrrMessageKind)orr_wire_count(wire, message->kind, ORR_COUNT(members) - 1);
    unsigned has = members[message->kind];
    if (has & NUMBER)
        message->number = orr_wire_number(wire, message->number, UINT64_MAX);
    if (has & KINDS) {
        message->asset_kind = (uint32_t)orr_wire_count(wire, message->asset_kind, UINT32_MAX);
        message->source = (OrrBlockSource)orr_wire_count(wire, message->source, ORR_BLOCK_ALIAS);
    }
    if (has & NAME)
        orr_wire_text(wire, message->name.text, sizeof message->name.text);
    if (has & HASH)
        orr_wire_block(wire, message->hash, sizeof message->hash);
    if (has & BYTES)
        message->bytes = orr_wire_bytes(wire, message->bytes, ORR_MAX_OFFERED_FILES / 8 + 1);
    if (has & FRAMING)
        wire_framing(wire, &message->framing);
}

void orr_pipe_say(const OrrPipe *pipe, OrrMessage *message) {
    OrrWire wire = {0};
    orr_wire_message(&wire, message);
    orr_pipe_send(pipe, ORR_CHANNEL_CONTROL, &wire);
    orr_wire_free(&wire);
}

void orr_wire_header(OrrWire *wire, OrrPacketHeader *header) {
    header->sequence = (uint32_t)orr_wire_number(wire, header->sequence, UINT32_MAX - 1);
    header->stamp = orr_wire_number(wire, header->stamp, 1ULL << 48);
    header->time = orr_wire_double(wire, header->time);
    header->pace = orr_wire_float(wire, header->pace);
    orr_wire_require(wire, fabs(header->time) < 1e18 && fabsf(header->pace) < 1e12F);
}

/* As runs, newest first, of used and of lost packets in turn. */
void orr_wire_ack(OrrWire *wire, OrrAck *ack) {
    ack->newest = (uint32_t)orr_wire_number(wire, ack->newest, UINT32_MAX - 1);
    bool is_used = true;
    for (uint32_t done = 0; done < ORR_ACK_SPAN && !wire->has_failed; is_used = !is_used) {
        uint32_t run = 0;
        while (done + run < ORR_ACK_SPAN &&
               ack->was_used[(ack->newest - done - run) % ORR_ACK_SPAN] == is_used)
            run++;
        run = (uint32_t)orr_wire_count(wire, run, ORR_ACK_SPAN - done);
        for (; run; run--, done++)
            ack->was_used[(ack->newest - done) % ORR_ACK_SPAN] = is_used;
    }
}

void orr_content_hash(const void *data, size_t size, uint8_t out[ORR_HASH_BYTES]) {
    crypto_generichash(out, ORR_HASH_BYTES, data, size, NULL, 0);
}
