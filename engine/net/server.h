/* Serves a world to clients. It knows nothing of scripts: its owner asks who is connected, says
 * what each is to see, and passes events on. */
#pragma once
#include "asset/store.h"
#include "net/transport/protocol.h"
#include "world/world.h"

enum {
    ORR_MAX_CLIENTS = 256,
    ORR_DEFAULT_RATE = 4000, /* Kilobits a second. */
};

typedef struct OrrServer OrrServer;
typedef struct OrrSession OrrSession;

typedef struct OrrServerDesc {
    OrrNetworkDesc network; /* With no address, it opens no socket; sessions are added by hand. */
    OrrWorld *world;
    OrrAssets *assets; /* Its roots must keep files. */
    const OrrLog *log;
    void *user;
    /* Any entity in it that the client cannot see has become none. */
    void (*on_event)(void *user, uint32_t client, OrrString packed);
    /* An asset that the scene has stopped using is withheld once a client joins or files change.
     * `before_review` comes first. With these NULL, all that the store holds is served. */
    bool (*uses_asset)(void *user, OrrAssetId id);
    void (*before_review)(void *user);
} OrrServerDesc;

OrrServer *orr_server_create(const OrrServerDesc *desc, OrrError *err);
void orr_server_destroy(OrrServer *server);
uint16_t orr_server_port(const OrrServer *server);
/* Takes in what has arrived, and moves datablocks along. */
void orr_server_poll(OrrServer *server, double now);

/* Lists the clients that have their datablocks, oldest first. Each has a number, from 1. */
size_t orr_server_clients(const OrrServer *server, uint32_t out[ORR_MAX_CLIENTS]);
/* The scene is meeting one of those as if for the first time. If its script is running, that is
 * ended, and is set up afresh once the ghosts have followed. */
void orr_server_reset_client(OrrServer *server, uint32_t client);

/* What one of those is to see. */
typedef struct OrrScopeRequest {
    uint32_t client;
    OrrEntity object;
    float radius;
    ORR_ARRAY(OrrEntity) extras;
} OrrScopeRequest;

typedef struct OrrServerFrame {
    double now, time; /* Real time, and the scene's. */
    float pace;
    const OrrScopeRequest *scope_requests;
    size_t scope_request_count;
    OrrEventQueue *outbox;    /* It is emptied. */
    OrrAssets *client_assets; /* The client script and what that names, or NULL. */
    const char *client_script;
    uint64_t file_checks; /* Goes up whenever files may have changed. */
    bool is_last;         /* So events wait for nothing. */
    OrrFraming framing;
} OrrServerFrame;

/* Sends each client its news. The world's matrices must be current. */
void orr_server_tick(OrrServer *server, const OrrServerFrame *frame);

/* A client at the other end of a pipe. */
OrrSession *orr_server_add(OrrServer *server, OrrPipe pipe);
/* Remove the session unless this is ORR_DISCONNECT_NONE. */
OrrDisconnectReason orr_session_receive(OrrSession *session, int channel, OrrString message);
void orr_session_remove(OrrSession *session);
