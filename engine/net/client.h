/* Keeps a world in step with a server's. It knows nothing of scripts. */
#pragma once
#include "asset/store.h"
#include "net/transport/protocol.h"
#include "world/world.h"

typedef struct OrrClient OrrClient;

typedef struct OrrClientDesc {
    OrrNetworkDesc network; /* With no address, it opens no socket, and is given a pipe by hand. */
    OrrWorld *world;
    OrrAssets *assets;
    OrrPack *pack; /* The one that the store reads. */
    void *user;
    /* The pack has changed, so the store should read its files again. */
    void (*on_files)(void *user, const char *client_script);
    /* All is loaded. Events come only after this has returned. */
    void (*on_start)(void *user, const char *client_script);
    /* The server's scene has begun again, and `on_start` will follow once the ghosts have. Events
     * that were on the way may come meanwhile. */
    void (*on_stop)(void *user);
    void (*on_event)(void *user, const OrrEvent *event);
    /* Destroys a ghost, with whatever the client has put under it. */
    void (*destroy)(void *user, OrrEntity entity);
} OrrClientDesc;

OrrClient *orr_client_create(const OrrClientDesc *desc, OrrError *err);
/* Call last: it spends a few seconds at most on sending the outbox, and calls nothing. It returns
 * how many events there was no time for. */
size_t orr_client_drain(OrrClient *client, OrrEventQueue *outbox);
void orr_client_destroy(OrrClient *client);

/* Takes in what has arrived, and sends the outbox. False once the connection has ended. */
bool orr_client_poll(OrrClient *client, double now, OrrEventQueue *outbox, OrrError *err);
/* Places every ghost that moves. Rotators and animations are left `lead` seconds short. */
void orr_client_show(OrrClient *client, double now, double lead);
bool orr_client_owns(void *client, OrrEntity entity);
/* Makes every ghost and the settings as the server has them, in the world or in a copy of it. */
void orr_client_restore(void *client, OrrWorld *world);
OrrFraming orr_client_framing(const OrrClient *client); /* Empty if the server has none. */

typedef enum OrrLoadPhase {
    ORR_LOAD_CONNECTING,
    ORR_LOAD_DATABLOCKS,
    ORR_LOAD_OBJECTS,
    ORR_LOAD_DONE,
} OrrLoadPhase;

typedef struct OrrLoadProgress {
    OrrLoadPhase phase;
    size_t done, total;  /* Bytes of datablocks, or objects. */
    size_t received;     /* Bytes of all datablocks so far, */
    size_t cached_files; /* and how many files came from the cache. */
} OrrLoadProgress;

OrrLoadProgress orr_client_progress(const OrrClient *client);

/* For a client with no socket. End the connection unless receiving gives ORR_DISCONNECT_NONE. */
void orr_client_open(OrrClient *client, OrrPipe pipe);
OrrDisconnectReason orr_client_receive(OrrClient *client, int channel, OrrString message);
