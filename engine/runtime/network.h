/* An engine's part in a network, as a server or as a client. The player keeps it going. */
#pragma once
#include "net/client.h"
#include "runtime/engine.h"

struct OrrNetwork {
    /* Each is called between frames, and fails once the connection has ended. The first comes just
     * before a frame of `dt` seconds, the second just after, and the third while none is due. */
    bool (*before_frame)(OrrNetwork *network, double dt, OrrError *err);
    bool (*after_frame)(OrrNetwork *network, OrrError *err);
    bool (*idle)(OrrNetwork *network, bool is_paused, OrrError *err);
    void (*destroy)(OrrNetwork *network);
};

/* Call before the scene is set up. It logs where it is listening. */
bool orr_engine_serve(OrrEngine *engine, const OrrNetworkDesc *desc, OrrError *err);

/* For an engine that can reload and has no scene. It is started once it has loaded the server's. */
bool orr_engine_join(OrrEngine *engine, const OrrNetworkDesc *desc, OrrError *err);
OrrClient *orr_engine_client(const OrrEngine *engine); /* Of one that has done that. */
