/* Joins an engine's scripts to a server. */
#include "platform/clock.h"
#include "runtime/network.h"
#include "runtime/simulation/net_events.h"
#include "runtime/timeline/timeline.h"
#include "script/lint.h"

#include <stdlib.h>

/* One run of OnConnect for a client, and the events that it sent to that client. */
typedef struct Meeting {
    uint32_t number;
    OrrLetters greeting;
} Meeting;

/* A seek may undo a meeting in the past, and bring back the one that history has. */
typedef struct Guest {
    uint32_t client;
    uint32_t meeting; /* The one that its script was set up for. */
    Meeting recorded, tentative;
} Guest;

typedef struct Serving {
    OrrNetwork network;
    OrrEngine *engine;
    OrrServer *server;
    OrrLetters outbox;
    OrrText tiding;
    OrrSight sights[ORR_MAX_CLIENTS];
    ORR_ARRAY(Guest) guests;
    uint32_t meeting_count;
    double next_tick, framed_at;
    bool is_closing;

    /* Holds the client script and what that names, and nothing of the server's own. */
    OrrSimulation *bench;
    OrrAssetId bench_script; /* In the scene's store. */
    uint64_t bench_checks;   /* The engine's `file_checks` when it was filled. */
} Serving;

static void tell(Serving *serving, OrrTidingHeading heading, OrrString event) {
    orr_tiding_write(&serving->tiding, heading, event);
    orr_engine_tell(serving->engine, serving->tiding.data, serving->tiding.length);
}

static void tell_of(Serving *serving, OrrTiding kind, uint32_t client) {
    tell(serving, (OrrTidingHeading){kind, .client = client}, (OrrString){"", 0});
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

static void copy_letters(OrrLetters *to, const OrrLetters *from, size_t first, uint32_t client) {
    for (size_t i = first; i < from->list.count; i++) {
        const OrrLetter *letter = &from->list.items[i];
        if (!letter->to || letter->to == client)
            orr_letters_add(to, client, letter->delivery, orr_letter_text(letter));
    }
}

static void free_guest(Guest *guest) {
    orr_letters_free(&guest->recorded.greeting);
    orr_letters_free(&guest->tentative.greeting);
}

static void update_guests(Serving *serving, const uint32_t *clients, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < serving->guests.count; i++) {
        if (has_client(clients, count, serving->guests.items[i].client))
            serving->guests.items[kept++] = serving->guests.items[i];
        else
            free_guest(&serving->guests.items[i]);
    }
    serving->guests.count = kept;
    for (size_t i = 0; i < count && serving->guests.count < count; i++) {
        size_t place = 0;
        while (place < kept && serving->guests.items[place].client != clients[i])
            place++;
        if (place == kept)
            ORR_PUSH(serving->guests, (Guest){.client = clients[i]});
    }
}

static void meet(Serving *serving, Guest *guest) {
    const OrrTimeline *timeline = serving->engine->timeline;
    const OrrListener *listener =
        orr_audience_find(&serving->engine->simulation->frame->audience, guest->client);
    size_t waiting = serving->outbox.list.count;
    if (!listener) {
        orr_server_meet(serving->server, guest->client);
        guest->meeting = guest->tentative.number = ++serving->meeting_count;
        tell(serving, (OrrTidingHeading){ORR_TIDING_CONNECT, guest->client, guest->meeting},
             (OrrString){"", 0});
        orr_letters_free(&guest->tentative.greeting);
        if (timeline)
            copy_letters(&guest->tentative.greeting, &serving->outbox, waiting, guest->client);
    } else if (listener->meeting != guest->meeting) {
        orr_server_meet(serving->server, guest->client);
        guest->meeting = listener->meeting;
        if (guest->meeting == guest->recorded.number)
            copy_letters(&serving->outbox, &guest->recorded.greeting, 0, guest->client);
    }
    if (timeline && guest->meeting == guest->tentative.number &&
        !orr_timeline_has_tentative(timeline)) {
        orr_letters_free(&guest->recorded.greeting);
        guest->recorded = guest->tentative;
        guest->tentative = (Meeting){0};
    }
}

/* A callback may restart the scene, which forgets everyone; the next call then catches up. */
static void update_audience(Serving *serving) {
    OrrAudience *audience = &serving->engine->simulation->frame->audience;
    uint32_t clients[ORR_MAX_CLIENTS];
    size_t count = orr_server_clients(serving->server, clients);
    for (size_t i = audience->count; i-- > 0;) {
        uint32_t client = audience->listeners[i].client;
        if (i >= audience->count || has_client(clients, count, client))
            continue;
        if (owes_events(serving))
            orr_timeline_tell_owed(serving->engine->timeline, client);
        tell_of(serving, ORR_TIDING_DISCONNECT, client);
    }
    update_guests(serving, clients, count);
    for (size_t i = 0; i < serving->guests.count; i++)
        meet(serving, &serving->guests.items[i]);
}

static void tell_owed_events(Serving *serving) {
    if (!owes_events(serving))
        return;
    update_audience(serving);
    orr_timeline_tell_owed(serving->engine->timeline, 0);
}

static void on_event(void *user, uint32_t client, OrrString packed) {
    Serving *serving = user;
    tell_owed_events(serving);
    if (!orr_audience_find(&serving->engine->simulation->frame->audience, client))
        update_audience(serving);
    tell(serving, (OrrTidingHeading){ORR_TIDING_EVENT, .client = client}, packed);
}

static bool uses_asset(void *serving, OrrAssetId id) {
    return orr_scripts_use_asset(((Serving *)serving)->engine->simulation->scripts, id);
}

/* Only a texture can have a handle that is garbage. */
static void collect_handles(void *serving) {
    const OrrSimulation *simulation = ((Serving *)serving)->engine->simulation;
    for (OrrAssetId id = ORR_FIRST_LOADED_ASSET; id < orr_assets_end(simulation->assets); id++) {
        const OrrAsset *asset = orr_assets_get(simulation->assets, id);
        if (asset && asset->kind == ORR_ASSET_TEXTURE &&
            !orr_world_uses_asset(simulation->world, id) && uses_asset(serving, id)) {
            orr_scripts_collect(simulation->scripts);
            return;
        }
    }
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
            tell_of(serving, ORR_TIDING_QUERY, sight->client);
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
    frame.file_checks = serving->engine->file_checks;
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
    if (serving->server && serving->engine->simulation->frame->audience.count) /* Last words. */
        tick(serving, orr_clock_now(), true);
    serving->engine->simulation->api.outbox = NULL;
    orr_server_destroy(serving->server);
    orr_simulation_destroy(serving->bench);
    for (size_t i = 0; i < ORR_MAX_CLIENTS; i++)
        free(serving->sights[i].extras.items);
    for (size_t i = 0; i < serving->guests.count; i++)
        free_guest(&serving->guests.items[i]);
    free(serving->guests.items);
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
                            .on_event = on_event,
                            .uses_asset = uses_asset,
                            .before_review = collect_handles};
    if (!(serving->server = orr_server_create(&server, err)))
        return false;
    orr_log(&simulation->log, ORR_LOG_INFO, "serving on %s:%u", desc->address,
            orr_server_port(serving->server));
    return true;
}
