/* A server and a client with no sockets, and a clock that moves only when it is told to. */
#pragma once
#include "../promise.h"
#include "net/replication/update.h"
#include "runtime/network.h"

/* An input is a list of records: a byte of kind and flags, two of length, and the contents. The
 * kinds below these are channels. */
enum {
    RECORD_TICK = ORR_CHANNEL_COUNT, /* Time passes: a tick, and more by its first byte. */
    RECORD_GREETING,
    RECORD_SEALED,
    RECORD_KINDS = 7, /* A mask. */
    RECORD_OTHER = 8, /* To a server, from a second client. To a client, its hash is not mended. */
};

typedef struct Record {
    unsigned kind;
    OrrString bytes;
} Record;

/* Takes the first from `rest`. False at the end. */
bool take_record(OrrString *rest, Record *out);
void add_record(OrrText *out, Record record);
/* False unless the record is a sound message of the control channel. */
bool read_message(Record record, OrrMessage *out);

size_t no_backlog(void *user); /* For an OrrPipe. */

enum { RESTART_TICK = 19 }; /* At which a server meets its first client afresh. */

typedef struct End {
    OrrEngine *engine;
    OrrSavedState start;
    OrrSchema schema;
    double now;

    OrrServer *server;
    int ticks;
    OrrSimulation *client_files;
    OrrEventQueue outbox;
} End;

/* With the name of a script in scenes/ it is a server, and with NULL a client. */
void end_create(End *end, const char *scene);
void end_destroy(End *end);
/* Each is far quicker than a new engine. */
void server_start(End *end);
void client_start(End *end, OrrPipe pipe);
void server_tick(End *end, double dt);
bool client_tick(End *end, double dt, OrrError *err);

/* Of the engine that inputs are run on. */
const OrrSchema *fuzzed_schema(const char *format);
