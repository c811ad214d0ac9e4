/* Plays an input to a "server" or a "client", behind the model fuzzers' entry point. A
 * "drawing-client" draws each frame too. ends.h gives the form of an input. */
#include "../invariants.h"
#include "../models/readers.h"
#include "ends.h"
#include "net/transport/cipher.h"
#include "scene/query/query.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TICKS = 48 };

/* An engine takes longer to make than an input to run, and libFuzzer passes no state. */
static End bench; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

static void clear_bench(void) {
    end_destroy(&bench);
}

const OrrSchema *fuzzed_schema(const char *format) {
    OrrError err = {0};
    if (bench.engine)
        return &bench.schema;
    require(orr_secret_init(&(OrrSecret){0}, NULL, NULL, &err), "libsodium", err.message);
    end_create(&bench, strcmp(format, "server") == 0 ? "main.lua" : NULL);
    if (strcmp(format, "drawing-client") == 0)
        require(orr_engine_use_surface(bench.engine, orr_surface_open_headless(&err), &err),
                "a surface", err.message);
    atexit(clear_bench);
    return &bench.schema;
}

static size_t discard(ORR_UNUSED void *user, ORR_UNUSED int channel, ORR_UNUSED const void *data,
                      size_t size) {
    return size;
}

/* Stretching a key takes too long to do for each input, so only a server has one. */
static void take_greeting(OrrString greeting) {
    for (int has_key = 0; has_key < 2; has_key++) {
        OrrWire answer = {0};
        OrrCipher seal = {0};
        OrrDisconnectReason why =
            orr_cipher_answer(&seal, &(OrrSecret){.is_set = has_key}, greeting, &answer);
        require(seal.is_open == (why == ORR_DISCONNECT_NONE), "only a sound greeting opens", "");
        require(!seal.is_open || seal.is_keyed == has_key, "no greeting turns the key off", "");
        orr_wire_free(&answer);
    }
    orr_cipher_take_answer(&(OrrCipher){0}, NULL, greeting);
}

static OrrUnsealed open_copy(OrrCipher *seal, int channel, const void *data, size_t size) {
    OrrBytes copy = orr_bytes_copy((OrrBytes){(uint8_t *)data, size});
    OrrUnsealed result = orr_cipher_open(seal, channel, copy.data, size, &(OrrString){0});
    orr_bytes_free(&copy);
    return result;
}

static void take_sealed(OrrString bytes) {
    uint8_t *sealed = orr_alloc(bytes.length + ORR_CIPHER_OVERHEAD, 1);
    OrrCipher seal = {.is_open = true, .is_keyed = true, .sending = {1}, .receiving = {1}};
    for (int channel = 0; channel < ORR_CHANNEL_COUNT; channel++) {
        size_t size = orr_cipher_close(&seal, channel, bytes.text, bytes.length, sealed);
        require(open_copy(&seal, channel, bytes.text, bytes.length) == ORR_FORGED &&
                    open_copy(&seal, (channel + 1) % ORR_CHANNEL_COUNT, sealed, size) == ORR_FORGED,
                "only what was sealed for a channel opens on it", "");
        require(open_copy(&seal, channel, sealed, size) == ORR_UNSEALED, "that opens", "");
        require(open_copy(&seal, channel, sealed, size) != ORR_UNSEALED, "it opens once", "");
    }
    free(sealed);
}

/* False if the record is for an engine. */
static bool take_sealing(Record record) {
    if ((record.kind & RECORD_KINDS) == RECORD_GREETING)
        take_greeting(record.bytes);
    if ((record.kind & RECORD_KINDS) == RECORD_SEALED)
        take_sealed(record.bytes);
    return (record.kind & RECORD_KINDS) > RECORD_TICK;
}

static double span_of(Record tick) {
    return (1.0 + (tick.bytes.length ? (uint8_t)tick.bytes.text[0] : 0)) / ORR_TICK_RATE;
}

/* A copy, so that reading past a message's end is noticed. */
static bool hear(OrrSession *session, Record record, OrrError *err) {
    char *copy = memcpy(orr_alloc(ORR_MAX(record.bytes.length, 1), 1), record.bytes.text,
                        record.bytes.length);
    OrrString message = {copy, record.bytes.length};
    int channel = (int)(record.kind & RECORD_KINDS);
    OrrDisconnectReason why =
        session ? orr_session_receive(session, channel, message)
                : orr_client_receive(orr_engine_client(bench.engine), channel, message);
    free(copy);
    return why == ORR_DISCONNECT_NONE ||
           ORR_FAIL(err, ORR_ERROR_FORMAT, "%s", orr_disconnect_reason_text(why));
}

static bool play_to_server(OrrString rest, OrrError *err) {
    OrrSession *sessions[2] = {0};
    bool ok = true;
    int ticks = 0;
    server_start(&bench);
    for (Record record; ticks < MOST_TICKS && take_record(&rest, &record);) {
        OrrSession **session = &sessions[(record.kind & RECORD_OTHER) != 0];
        if (take_sealing(record))
            continue;
        if ((record.kind & RECORD_KINDS) == RECORD_TICK) {
            server_tick(&bench, span_of(record));
            ticks++;
            continue;
        }
        if (!*session)
            *session = orr_server_add(bench.server, (OrrPipe){NULL, discard, no_backlog});
        if (!hear(*session, record, err)) {
            orr_session_remove(*session);
            *session = NULL;
            ok = false;
        }
    }
    return ok;
}

/* Gives a file the size and the hash of the next chunk in `chunks`. */
static Record mend_file(Record record, OrrString *chunks, OrrWire *mended) {
    OrrMessage file, chunk;
    if ((record.kind & RECORD_OTHER) || !read_message(record, &file) ||
        file.kind != ORR_MESSAGE_FILE)
        return record;
    for (Record later; take_record(chunks, &later);) {
        if (!read_message(later, &chunk) || chunk.kind != ORR_MESSAGE_CHUNK)
            continue;
        file.number = chunk.bytes.length;
        orr_content_hash(chunk.bytes.text, chunk.bytes.length, file.hash);
        mended->at = 0;
        orr_wire_message(mended, &file);
        return (Record){record.kind, orr_wire_written(mended)};
    }
    return record;
}

static void look_at_world(void) {
    OrrSimulation *simulation = bench.engine->simulation;
    OrrWorld *world = simulation->world;
    OrrError err = {0};
    OrrHit hit;
    for (uint32_t at = world->nodes[0].first_child; at; at = world->nodes[at].next_sibling)
        orr_query_bounds(world, simulation->assets, orr_entity_at(world, at), (OrrTimeCheck){0});
    orr_query_raycast(world, simulation->assets, NULL, (float[]){0.2F, 0.2F, 5},
                      (float[]){0, 0, -1}, 100, &(OrrQueryFilter){0}, (OrrTimeCheck){0}, &hit);
    require(!bench.engine->renderer || orr_engine_draw(bench.engine, &err), "it is drawn",
            err.message);
}

static bool play_to_client(OrrString rest, OrrError *err) {
    OrrString chunks = rest;
    OrrWire mended = {0};
    bool ok = true, has_news = false;
    int ticks = 0;
    client_start(&bench, (OrrPipe){NULL, discard, no_backlog});
    for (Record record; ok && ticks < MOST_TICKS && take_record(&rest, &record);) {
        if (take_sealing(record))
            continue;
        if ((record.kind & RECORD_KINDS) != RECORD_TICK) {
            ok = hear(NULL, mend_file(record, &chunks, &mended), err);
            has_news = true;
            continue;
        }
        ticks++;
        if ((ok = client_tick(&bench, span_of(record), err)) && has_news &&
            bench.engine->is_started)
            look_at_world();
        has_news = false;
    }
    orr_wire_free(&mended);
    return ok;
}

bool read_input(const char *format, const uint8_t *data, size_t size, OrrError *err) {
    OrrString input = {(const char *)data, size};
    OrrError broken = {0};
    fuzzed_schema(format);
    bool ok = (strcmp(format, "server") == 0 ? play_to_server : play_to_client)(input, err);
    require(check_invariants(bench.engine, &broken), "the engine stays sound", broken.message);
    return ok;
}
