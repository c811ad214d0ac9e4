/* Joins an engine's scripts to a server. */
#include "platform/clock.h"
#include "runtime/network.h"
#include "runtime/tidings.h"
#include "script/inspect.h"

#include <stdlib.h>

typedef struct Serving {
    OrrNetwork network;
    OrrEngine *engine;
    OrrServer *server;
    OrrLetters outbox;
    OrrText tiding;
    OrrSight sights[ORR_MAX_CLIENTS];
    double next_tick, framed_at;
    bool is_closing;

    /* Holds the client script and what that names, and nothing of the server's own. */
    OrrSimulation *bench;
    OrrAssetId bench_script; /* In the scene's store. */
    uint64_t bench_checks;   /* The engine's `file_checks` when it was filled. */
} Serving;

static void tell(Serving *serving, OrrTiding kind, uint32_t client, OrrString event) {
    orr_tiding_write(&serving->tiding, kind, client, event);
    orr_engine_tell(serving->engine, serving->tiding.data, serving->tiding.length);
}

static bool has_client(const uint32_t *clients, size_t count, uint32_t client) {
    for (size_t i = 0; i < count; i++)
        if (clients[i] == client)
            return true;
    return false;
}

/* A callback may restart the scene, which forgets everyone; the next call then catches up. */
static void update_audience(Serving *serving) {
    OrrAudience *audience = &serving->engine->simulation->frame->audience;
    uint32_t clients[ORR_MAX_CLIENTS];
    size_t count = orr_server_clients(serving->server, clients);
    for (size_t i = audience->count; i-- > 0;)
        if (i < audience->count && !has_client(clients, count, audience->listeners[i].client))
            tell(serving, ORR_TIDING_DISCONNECT, audience->listeners[i].client, (OrrString){"", 0});
    for (size_t i = 0; i < count; i++) {
        if (orr_audience_find(audience, clients[i]))
            continue;
        orr_server_meet(serving->server, clients[i]);
        tell(serving, ORR_TIDING_CONNECT, clients[i], (OrrString){"", 0});
    }
}

static void on_event(void *user, uint32_t client, OrrString packed) {
    Serving *serving = user;
    if (!orr_audience_find(&serving->engine->simulation->frame->audience, client))
        update_audience(serving);
    tell(serving, ORR_TIDING_EVENT, client, packed);
}

static size_t gather_sights(Serving *serving) {
    OrrSimulation *simulation = serving->engine->simulation;
    const OrrAudience *audience = &simulation->frame->audience;
    bool has_rule = orr_scripts_scene_has(simulation->scripts, &orr_scope_query_callback);
    size_t count = 0;
    for (; count < audience->count; count++) {
        OrrSight *sight = &serving->sights[count];
        sight->client = audience->listeners[count].client;
        sight->extras.count = 0;
        if (has_rule)
            tell(serving, ORR_TIDING_QUERY, sight->client, (OrrString){"", 0});
        for (size_t i = 0; has_rule && i < simulation->answers.count; i++)
            ORR_PUSH(sight->extras, simulation->answers.items[i]);
        sight->object = audience->listeners[count].object;
        sight->radius = audience->listeners[count].radius;
    }
    return ORR_MIN(count, audience->count); /* None, if a query has restarted the scene. */
}

static void ignore_file(ORR_UNUSED void *user, ORR_UNUSED const OrrAsset *source) {
}

/* Only clients run the script, so this is how its author hears of a fault. */
static void on_fault(void *log, const char *message, ORR_UNUSED const char *subject) {
    orr_log(log, ORR_LOG_WARNING, "%s (in what clients run)", message);
}

/* Returns the client script's name, or "". */
static const char *fill_bench(Serving *serving) {
    OrrEngine *engine = serving->engine;
    OrrSimulation *scene = engine->simulation;
    const OrrAssetId *file =
        orr_component_or_defaults(scene->world, ORR_ROOT, ORR_COMPONENT_CLIENT_SCRIPT);
    const OrrAsset *script = orr_assets_get(scene->assets, *file);
    if (serving->bench_script != *file || serving->bench_checks != engine->file_checks) {
        OrrError err;
        OrrAssetId id;
        OrrSimulation *bench = script ? orr_simulation_create_aside(scene, &err) : NULL;
        serving->bench_script = *file;
        serving->bench_checks = engine->file_checks;
        if (bench && orr_assets_load(bench->assets, ORR_ASSET_TEXT, NULL, script->path, &id, &err))
            orr_scripts_inspect(bench->scripts, id,
                                &(OrrInspector){&scene->log, ignore_file, on_fault, true});
        else if (script) { /* Clients go on with what they have. */
            orr_log(&scene->log, ORR_LOG_ERROR, "orrery: the client script: %s", err.message);
            orr_simulation_destroy(bench);
            return serving->bench ? script->name : "";
        }
        orr_simulation_destroy(serving->bench);
        serving->bench = bench;
    }
    return script && serving->bench ? script->name : "";
}

static void tick(Serving *serving, double now, bool is_paused) {
    OrrSimulation *simulation = serving->engine->simulation;
    serving->next_tick = ORR_MAX(serving->next_tick, now - ORR_TICK_SECONDS / 2) + ORR_TICK_SECONDS;
    if (!serving->is_closing)
        update_audience(serving);
    OrrServerFrame frame = {.now = now, .sights = serving->sights, .outbox = &serving->outbox};
    frame.is_last = serving->is_closing;
    frame.sight_count = gather_sights(serving);
    frame.client_script = fill_bench(serving);
    frame.client_assets = serving->bench ? serving->bench->assets : NULL;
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
    if (serving->server && serving->engine->simulation->frame->audience.count) /* Last words. */
        tick(serving, orr_clock_now(), true);
    serving->engine->simulation->api.outbox = NULL;
    orr_server_destroy(serving->server);
    orr_simulation_destroy(serving->bench);
    for (size_t i = 0; i < ORR_MAX_CLIENTS; i++)
        free(serving->sights[i].extras.items);
    orr_letters_free(&serving->outbox);
    orr_text_free(&serving->tiding);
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
    OrrServerDesc server = {.address = desc->address,
                            .port = desc->port,
                            .key = desc->key,
                            .rate = desc->rate,
                            .world = simulation->world,
                            .assets = simulation->assets,
                            .log = &simulation->log,
                            .user = serving,
                            .on_event = on_event};
    if (!(serving->server = orr_server_create(&server, err)))
        return false;
    orr_log(&simulation->log, ORR_LOG_INFO, "serving on %s:%u", desc->address,
            orr_server_port(serving->server));
    return true;
}
