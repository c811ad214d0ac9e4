/* Joins an engine's scripts to a server. */
#include "platform/clock.h"
#include "runtime/network.h"
#include "runtime/simulation/net_events.h"
#include "runtime/timeline/timeline.h"
#include "script/lint.h"

#include <stdlib.h>

/* One run of OnConnect for a client, and the events that it sent to that client. */
typedef struct Connection {
    uint32_t number;
    OrrEventQueue greeting;
} Connection;

/* A seek may undo a connection in the past, and bring back the one that history has. */
typedef struct Peer {
    uint32_t client;
    uint32_t connection; /* The one that its script was set up for. */
    Connection recorded, tentative;
} Peer;

typedef struct Serving {
    OrrNetwork network;
    OrrEngine *engine;
    OrrServer *server;
    OrrEventQueue outbox;
    OrrText net_event;
    OrrScopeRequest scope_requests[ORR_MAX_CLIENTS];
    ORR_ARRAY(Peer) peers;
    uint32_t connection_count;
    double next_tick, framed_at;
    bool is_closing;

    /* Holds the client script and what that names, and nothing of the server's own. */
    OrrSimulation *scratch;
    OrrAssetId scratch_script; /* In the scene's store. */
    uint64_t scratch_checks;   /* The engine's `file_checks` when it was filled. */
} Serving;

static void tell(Serving *serving, OrrNetEventHeader header, OrrString event) {
    orr_net_event_write(&serving->net_event, header, event);
    orr_engine_tell(serving->engine, serving->net_event.data, serving->net_event.length);
}

static void tell_of(Serving *serving, OrrNetEvent kind, uint32_t client) {
    tell(serving, (OrrNetEventHeader){kind, .client = client}, (OrrString){"", 0});
}

static bool owes_events(const Serving *serving) {
    return serving->engine->timeline && orr_timeline_owes_events(serving->engine->timeline);
}

static bool has_client(const uint32_t *clients, size_t count, uint32_t client) {
    for (size_t i = 0; i < count; i++)
        if (clients[i] == client)
            return true;
    return false;
}

static void copy_events(OrrEventQueue *to, const OrrEventQueue *from, size_t first,
                        uint32_t client) {
    for (size_t i = first; i < from->list.count; i++) {
        const OrrQueuedEvent *event = &from->list.items[i];
        if (!event->to || event->to == client)
            orr_event_queue_add(to, client, event->delivery, orr_queued_event_bytes(event));
    }
}

static void free_peer(Peer *peer) {
    orr_event_queue_free(&peer->recorded.greeting);
    orr_event_queue_free(&peer->tentative.greeting);
}

static void update_peers(Serving *serving, const uint32_t *clients, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < serving->peers.count; i++) {
        if (has_client(clients, count, serving->peers.items[i].client))
            serving->peers.items[kept++] = serving->peers.items[i];
        else
            free_peer(&serving->peers.items[i]);
    }
    serving->peers.count = kept;
    for (size_t i = 0; i < count && serving->peers.count < count; i++) {
        size_t place = 0;
        while (place < kept && serving->peers.items[place].client != clients[i])
            place++;
        if (place == kept)
            ORR_PUSH(serving->peers, (Peer){.client = clients[i]});
    }
}

static void meet(Serving *serving, Peer *peer) {
    const OrrTimeline *timeline = serving->engine->timeline;
    const OrrScriptClient *member =
        orr_script_clients_find(&serving->engine->simulation->frame->clients, peer->client);
    size_t waiting = serving->outbox.list.count;
    if (!member) {
        orr_server_reset_client(serving->server, peer->client);
        peer->connection = peer->tentative.number = ++serving->connection_count;
        tell(serving, (OrrNetEventHeader){ORR_NET_EVENT_CONNECT, peer->client, peer->connection},
             (OrrString){"", 0});
        orr_event_queue_free(&peer->tentative.greeting);
        if (timeline)
            copy_events(&peer->tentative.greeting, &serving->outbox, waiting, peer->client);
    } else if (member->connection != peer->connection) {
        orr_server_reset_client(serving->server, peer->client);
        peer->connection = member->connection;
        if (peer->connection == peer->recorded.number)
            copy_events(&serving->outbox, &peer->recorded.greeting, 0, peer->client);
    }
    if (timeline && peer->connection == peer->tentative.number &&
        !orr_timeline_has_tentative(timeline)) {
        orr_event_queue_free(&peer->recorded.greeting);
        peer->recorded = peer->tentative;
        peer->tentative = (Connection){0};
    }
}

/* A callback may restart the scene, which forgets everyone; the next call then catches up. */
static void update_clients(Serving *serving) {
    OrrScriptClients *clients = &serving->engine->simulation->frame->clients;
    uint32_t connected[ORR_MAX_CLIENTS];
    size_t count = orr_server_clients(serving->server, connected);
    for (size_t i = clients->count; i-- > 0;) {
        uint32_t client = clients->members[i].client;
        if (i >= clients->count || has_client(connected, count, client))
            continue;
        if (owes_events(serving))
            orr_timeline_replay_pending_events(serving->engine->timeline, client);
        tell_of(serving, ORR_NET_EVENT_DISCONNECT, client);
    }
    update_peers(serving, connected, count);
    for (size_t i = 0; i < serving->peers.count; i++)
        meet(serving, &serving->peers.items[i]);
}

static void tell_owed_events(Serving *serving) {
    if (!owes_events(serving))
        return;
    update_clients(serving);
    orr_timeline_replay_pending_events(serving->engine->timeline, 0);
}

static void on_event(void *user, uint32_t client, OrrString packed) {
    Serving *serving = user;
    tell_owed_events(serving);
    if (!orr_script_clients_find(&serving->engine->simulation->frame->clients, client))
        update_clients(serving);
    tell(serving, (OrrNetEventHeader){ORR_NET_EVENT_EVENT, .client = client}, packed);
}

static bool uses_asset(void *serving, OrrAssetId id) {
    return orr_scripts_use_asset(((Serving *)serving)->engine->simulation->scripts, id);
}

/* Only a texture can have a handle that is garbage. */
static void collect_handles(void *serving) {
    const OrrSimulation *simulation = ((Serving *)serving)->engine->simulation;
    for (OrrAssetCursor at = {0}; orr_assets_next(simulation->assets, &at);) {
        if (at.asset->kind == ORR_ASSET_TEXTURE &&
            !orr_world_uses_asset(simulation->world, at.id) && uses_asset(serving, at.id)) {
            orr_scripts_collect(simulation->scripts);
            return;
        }
    }
}

static size_t gather_scope_requests(Serving *serving) {
    OrrSimulation *simulation = serving->engine->simulation;
    const OrrScriptClients *clients = &simulation->frame->clients;
    bool has_rule = orr_scripts_scene_has(simulation->scripts, &orr_scope_query_callback);
    size_t count = 0;
    for (; count < clients->count; count++) {
        OrrScopeRequest *scope_request = &serving->scope_requests[count];
        scope_request->client = clients->members[count].client;
        scope_request->extras.count = 0;
        if (has_rule)
            tell_of(serving, ORR_NET_EVENT_QUERY, scope_request->client);
        for (size_t i = 0; has_rule && i < simulation->answers.count; i++)
            ORR_PUSH(scope_request->extras, simulation->answers.items[i]);
        scope_request->object = clients->members[count].object;
        scope_request->radius = clients->members[count].radius;
    }
    return ORR_MIN(count, clients->count); /* None, if a query has restarted the scene. */
}

static void ignore_file(ORR_UNUSED void *user, ORR_UNUSED const OrrAsset *source) {
}

/* Only clients run the script, so this is how its author hears of a fault. */
static void on_fault(void *log, const char *message, ORR_UNUSED const char *subject) {
    orr_log(log, ORR_LOG_WARNING, "%s (in what clients run)", message);
}

/* Returns the client script's name, or "". */
static const char *fill_scratch(Serving *serving) {
    OrrEngine *engine = serving->engine;
    OrrSimulation *scene = engine->simulation;
    const OrrAssetId *file =
        orr_component_or_defaults(scene->world, ORR_ROOT, ORR_COMPONENT_CLIENT_SCRIPT);
    const OrrAsset *script = orr_assets_get(scene->assets, *file);
    if (serving->scratch_script != *file || serving->scratch_checks != engine->file_checks) {
        OrrError err;
        OrrAssetId id;
        OrrSimulation *scratch = script ? orr_simulation_create_scratch(scene, &err) : NULL;
        serving->scratch_script = *file;
        serving->scratch_checks = engine->file_checks;
        if (scratch &&
            orr_assets_load(scratch->assets, ORR_ASSET_TEXT, NULL, script->path, &id, &err))
            orr_scripts_inspect(
                scratch->scripts, id,
                &(OrrLinter){&scene->log, ignore_file, on_fault, .follows_shipped = true});
        else if (script) { /* Clients go on with what they have. */
            orr_log(&scene->log, ORR_LOG_ERROR, "orrery: the client script: %s", err.message);
            orr_simulation_destroy(scratch);
            return serving->scratch ? script->name : "";
        }
        orr_simulation_destroy(serving->scratch);
        serving->scratch = scratch;
    }
    return script && serving->scratch ? script->name : "";
}

static void tick(Serving *serving, double now, bool is_paused) {
    OrrSimulation *simulation = serving->engine->simulation;
    serving->next_tick = ORR_MAX(serving->next_tick, now - ORR_TICK_SECONDS / 2) + ORR_TICK_SECONDS;
    if (!serving->is_closing)
        update_clients(serving);
    OrrServerFrame frame = {
        .now = now, .scope_requests = serving->scope_requests, .outbox = &serving->outbox};
    frame.is_last = serving->is_closing;
    frame.file_checks = serving->engine->file_checks;
    frame.scope_request_count = gather_scope_requests(serving);
    frame.client_script = fill_scratch(serving);
    frame.client_assets = serving->scratch ? serving->scratch->assets : NULL;
    const OrrSceneClock *clock = orr_scripts_clock(simulation->scripts);
    frame.time = clock->time;
    frame.pace = is_paused ? 0 : (float)clock->scale;
    orr_simulation_settle(simulation);
    frame.framing = simulation->frame->framing;
    orr_server_tick(serving->server, &frame);
}

static bool before_frame(OrrNetwork *network, ORR_UNUSED double dt, ORR_UNUSED OrrError *err) {
    Serving *serving = (Serving *)network;
    orr_server_poll(serving->server, serving->framed_at = orr_clock_now());
    tell_owed_events(serving);
    return true;
}

/* A tick is stamped with the moment that its frame stands for. */
static bool after_frame(OrrNetwork *network, ORR_UNUSED OrrError *err) {
    Serving *serving = (Serving *)network;
    if (serving->framed_at >= serving->next_tick - ORR_TICK_SECONDS / 4)
        tick(serving, serving->framed_at, false);
    return true;
}

static bool idle(OrrNetwork *network, bool is_paused, ORR_UNUSED OrrError *err) {
    Serving *serving = (Serving *)network;
    double now = orr_clock_now();
    orr_server_poll(serving->server, now);
    if (is_paused && now >= serving->next_tick)
        tick(serving, now, true);
    return true;
}

static void destroy(OrrNetwork *network) {
    Serving *serving = (Serving *)network;
    serving->is_closing = true;
    if (serving->server && serving->engine->simulation->frame->clients.count) /* Last words. */
        tick(serving, orr_clock_now(), true);
    serving->engine->simulation->api.outbox = NULL;
    orr_server_destroy(serving->server);
    orr_simulation_destroy(serving->scratch);
    for (size_t i = 0; i < ORR_MAX_CLIENTS; i++)
        free(serving->scope_requests[i].extras.items);
    for (size_t i = 0; i < serving->peers.count; i++)
        free_peer(&serving->peers.items[i]);
    free(serving->peers.items);
    orr_event_queue_free(&serving->outbox);
    orr_text_free(&serving->net_event);
    free(serving);
}

bool orr_engine_serve(OrrEngine *engine, const OrrNetworkDesc *desc, OrrError *err) {
    OrrSimulation *simulation = engine->simulation;
    Serving *serving = orr_alloc(1, sizeof *serving);
    serving->network = (OrrNetwork){before_frame, after_frame, idle, destroy};
    serving->engine = engine;
    engine->network = &serving->network;
    simulation->api.outbox = &serving->outbox;
    simulation->roots.keeps_files = true;
    OrrServerDesc server = {.network = *desc,
                            .world = simulation->world,
                            .assets = simulation->assets,
                            .log = &simulation->log,
                            .user = serving,
                            .on_event = on_event,
                            .uses_asset = uses_asset,
                            .before_review = collect_handles};
    if (!(serving->server = orr_server_create(&server, err)))
        return false;
    orr_log(&simulation->log, ORR_LOG_INFO, "serving on %s:%u", desc->address,
            orr_server_port(serving->server));
    return true;
}
