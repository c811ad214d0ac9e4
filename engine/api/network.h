/* What scripts know of the network. */
#pragma once
#include "net/server.h"

typedef struct OrrScriptClient {
    uint32_t client;
    uint32_t connection; /* Which of the times that OnConnect has run for it. */
    OrrEntity object;
    float radius;
} OrrScriptClient;

/* The clients that scripts have been told of. It is part of the simulation, so after a restart or a
 * rewind it differs from who is connected, and scripts are told the difference. */
typedef struct OrrScriptClients {
    OrrScriptClient members[ORR_MAX_CLIENTS];
    size_t count;
} OrrScriptClients;

OrrScriptClient *orr_script_clients_find(OrrScriptClients *clients, uint32_t client); /* Or NULL. */

extern const OrrCallback orr_connect_callback, orr_disconnect_callback, orr_scope_query_callback,
    orr_event_callback;
